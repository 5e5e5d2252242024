// Files, paths, drafts and consoles on Windows.
#include "system/windows/native.h"

#include <aclapi.h>
#include <bcrypt.h>
#include <io.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

int last_cause(void) {
    static const struct {
        int cause;
        DWORD codes[9]; // up to a zero
    } table[] = {
        {ENOENT,
         {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_DRIVE, ERROR_INVALID_NAME,
          ERROR_BAD_PATHNAME, ERROR_BAD_NETPATH, ERROR_BAD_NET_NAME, ERROR_NOT_READY}},
        {ENOTDIR, {ERROR_DIRECTORY}},
        {EACCES, {ERROR_ACCESS_DENIED, ERROR_NETWORK_ACCESS_DENIED}},
        {EROFS, {ERROR_WRITE_PROTECT}},
        {EBUSY,
         {ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE, ERROR_PIPE_BUSY}},
        {EEXIST, {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS}},
        {ENOSPC, {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL}},
        {EFBIG, {ERROR_FILE_TOO_LARGE}},
        {EPIPE, {ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED}},
        {ENAMETOOLONG, {ERROR_FILENAME_EXCED_RANGE, ERROR_INSUFFICIENT_BUFFER}},
        {ENOMEM, {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY}},
        {EBADF, {ERROR_INVALID_HANDLE}},
        {EINVAL, {ERROR_INVALID_FUNCTION, ERROR_INVALID_PARAMETER, ERROR_NOT_SUPPORTED}},
    };
    for (size_t i = 0; i < ARRAYSIZE(table); i++)
        for (const DWORD *code = table[i].codes; *code; code++)
            if (*code == GetLastError()) return table[i].cause;
    return EIO;
}

static int outcome(BOOL succeeded) { return succeeded ? 0 : last_cause(); }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the C library keeps handles as numbers
HANDLE handle_of(File file) { return (HANDLE)_get_osfhandle(file); }

// Takes what CreateFileW returned, even if that is a failure.
static int file_adopt(HANDLE handle, File *file) {
    *file = NO_FILE;
    if (handle == INVALID_HANDLE_VALUE) return last_cause();
    if ((*file = _open_osfhandle((intptr_t)handle, 0)) != NO_FILE) return 0;
    CloseHandle(handle);
    return EMFILE;
}

// A handle with no rights, to a file or a folder, that only answers questions.
static HANDLE open_to_inspect(const WidePath *wide) {
    return CreateFileW(wide->text, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS,
                       NULL);
}

static const wchar_t long_prefix[] = L"\\\\?\\", long_network_prefix[] = L"\\\\?\\UNC\\";

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

// Such as NUL, CON and \\.\pipe\name.
static bool path_is_device(const WidePath *wide) { return starts_with(wide->text, L"\\\\.\\"); }

int path_widen(const char *path, WidePath *wide) {
    wchar_t given[PATH_BYTES], full[PATH_BYTES];
    if (!*path) return ENOENT;
    if (strcmp(path, "/dev/null") == 0) path = "NUL"; // as the manual and the messages call it
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, given, PATH_BYTES)) return last_cause();
    DWORD length = GetFullPathNameW(given, PATH_BYTES, full, NULL);
    if (!length || length >= PATH_BYTES) return length ? ENAMETOOLONG : last_cause();
    // A folder's path must leave room for a short name of 12 letters.
    bool fits = length < MAX_PATH - 12 || starts_with(full, long_prefix);
    bool network = !fits && starts_with(full, L"\\\\");
    const wchar_t *prefix = fits ? L"" : network ? long_network_prefix : long_prefix;
    size_t skipped = network ? 2 : 0;
    wmemcpy(wide->text, prefix, wcslen(prefix));
    wmemcpy(wide->text + wcslen(prefix), full + skipped, length + 1 - skipped);
    return 0;
}

int path_narrow(const wchar_t *wide, char path[PATH_BYTES]) {
    size_t kept = 0;
    if (starts_with(wide, long_network_prefix)) {
        path[kept++] = '\\';
        wide += wcslen(long_network_prefix) - 1;
    } else if (starts_with(wide, long_prefix) && wide[4] && wide[5] == ':') {
        wide += wcslen(long_prefix);
    }
    return outcome(
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + kept, PATH_BYTES - (int)kept, NULL, NULL));
}

bool path_is_separator(char letter) { return letter == '/' || letter == '\\'; }

const char *path_after_drive(const char *path) {
    const char *drive = strncmp(path, "\\\\?\\", 4) == 0 ? path + 4 : path;
    return *drive && drive[1] == ':' ? drive + 2 : drive;
}

const char *path_name(const char *path) {
    const char *name = path_after_drive(path); // C:name
    for (const char *at = name; *at; at++)
        if (path_is_separator(*at)) name = at + 1;
    return name;
}

// A link whose target is missing is itself replaced.
int path_follow_links(const char *path, char followed[PATH_BYTES]) {
    WidePath wide, final;
    int cause = path_widen(path, &wide);
    if (cause) return cause;
    HANDLE handle = open_to_inspect(&wide);
    DWORD length = 0;
    if (handle != INVALID_HANDLE_VALUE) {
        length = GetFinalPathNameByHandleW(handle, final.text, PATH_BYTES, 0);
        CloseHandle(handle);
    } else if (GetLastError() == ERROR_INVALID_NAME) { // it has one of <>"|?*, so it can never be
        return EINVAL;
    }
    return path_narrow(length && length < PATH_BYTES ? final.text : wide.text, followed);
}

int path_entropy(uint64_t *number) {
    NTSTATUS status =
        BCryptGenRandom(NULL, (UCHAR *)number, sizeof *number, BCRYPT_USE_SYSTEM_PREFERRED_RNG);
    return status >= 0 ? 0 : EIO;
}

bool terminal_is(File file) {
    DWORD mode;
    return GetConsoleMode(handle_of(file), &mode);
}

bool terminal_is_at(const char *path) {
    return _stricmp(path_name(path), "CON") == 0 || _stricmp(path_name(path), "CONOUT$") == 0;
}

int terminal_columns(File file) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(file), &screen)) return 0;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

// Bytes would be read in the console's code page, which belongs to the shell.
static int terminal_write(File file, const char *text, size_t size) {
    wchar_t *wide = size <= INT_MAX ? calloc(size + 1, sizeof *wide) : NULL;
    if (!wide) return ENOMEM;
    DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, (int)size, wide, (int)size);
    int cause = 0;
    for (DWORD done = 0, count = 0; !cause && done < length; done += count)
        cause = outcome(WriteConsoleW(handle_of(file), wide + done, length - done, &count, NULL));
    free(wide);
    return cause;
}

enum { MAX_TRANSFER = 1 << 24 }; // network drives refuse much larger ones

static int describe(HANDLE handle, FileFacts *facts) {
    *facts = (FileFacts){.kind = KIND_STREAM};
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK) return type == FILE_TYPE_UNKNOWN ? EBADF : 0;
    BY_HANDLE_FILE_INFORMATION basic;
    if (!GetFileInformationByHandle(handle, &basic)) return last_cause();
    facts->kind = basic.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_FOLDER : KIND_REGULAR;
    facts->size = (uint64_t)basic.nFileSizeHigh << 32 | basic.nFileSizeLow;
    // ReFS needs 128 bits to tell its files apart, and FAT has only the 64.
    FILE_ID_INFO long_id;
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &long_id, sizeof long_id))
        memcpy(facts->id.number, &long_id.FileId, sizeof facts->id.number);
    else
        facts->id.number[0] = (uint64_t)basic.nFileIndexHigh << 32 | basic.nFileIndexLow;
    if (file_id_known(&facts->id)) facts->id.volume = basic.dwVolumeSerialNumber;
    return 0;
}

int file_inspect(const char *path, FileFacts *facts) {
    WidePath wide;
    int cause = path_widen(path, &wide);
    if (cause) return cause;
    if (path_is_device(&wide)) { // opening a pipe would use up its server's one connection
        *facts = (FileFacts){.kind = _wcsicmp(wide.text, L"\\\\.\\NUL") ? KIND_STREAM : KIND_NULL};
        return 0;
    }
    HANDLE handle = open_to_inspect(&wide);
    if (handle == INVALID_HANDLE_VALUE) return last_cause();
    cause = describe(handle, facts);
    CloseHandle(handle);
    return cause;
}

int file_inspect_open(File file, FileFacts *facts) { return describe(handle_of(file), facts); }

static int open_as(const char *path, DWORD access, DWORD creation, File *file) {
    WidePath wide;
    *file = NO_FILE;
    int cause = path_widen(path, &wide);
    if (cause) return cause;
    cause = file_adopt(CreateFileW(wide.text, access, SHARE_ALL, NULL, creation, 0, NULL), file);
    FileFacts facts = {0};
    bool folder = cause == EACCES && file_inspect(path, &facts) == 0 && facts.kind == KIND_FOLDER;
    return folder ? EISDIR : cause;
}

int file_open_to_read(const char *path, File *file) {
    return open_as(path, GENERIC_READ, OPEN_EXISTING, file);
}

int file_open_stream(const char *path, File *file) {
    return open_as(path, GENERIC_WRITE, OPEN_EXISTING, file);
}

int file_create_new(const char *path, File *file) {
    return open_as(path, GENERIC_WRITE, CREATE_NEW, file);
}

const char temporary_variable[] = "TMP";

int file_create_temporary(File *file) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    *file = NO_FILE;
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"pix", 0, path))
        return last_cause();
    return file_adopt(CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                  FILE_FLAG_DELETE_ON_CLOSE, NULL),
                      file);
}

int file_duplicate(File original, File *file) {
    return (*file = _dup(original)) == NO_FILE ? EBADF : 0;
}

// Only opening it would tell.
int file_check_stream(const char *path) {
    (void)path;
    return 0;
}

int file_check_standard_output(void) {
    return GetFileType(handle_of(STANDARD_OUTPUT)) == FILE_TYPE_UNKNOWN ? EBADF : 0;
}

static DWORD transfer_size(size_t size) { return size < MAX_TRANSFER ? (DWORD)size : MAX_TRANSFER; }

int file_read(File file, void *data, size_t size, size_t *count) {
    DWORD got = 0;
    int cause = outcome(ReadFile(handle_of(file), data, transfer_size(size), &got, NULL));
    *count = got;
    return cause == EPIPE ? 0 : cause; // that is how a pipe ends
}

int file_write(File file, const void *data, size_t size) {
    if (terminal_is(file)) return terminal_write(file, data, size);
    for (const char *at = data; size;) {
        DWORD count = 0;
        if (!WriteFile(handle_of(file), at, transfer_size(size), &count, NULL)) return last_cause();
        if (!count) Sleep(1); // the parent process has made a pipe non-blocking, and it is full
        at += count;
        size -= count;
    }
    return 0;
}

int file_seek(File file, uint64_t offset) {
    LARGE_INTEGER distance = {.QuadPart = (LONGLONG)offset};
    return outcome(SetFilePointerEx(handle_of(file), distance, NULL, FILE_BEGIN));
}

int file_close(File file) { return file == NO_FILE || _close(file) == 0 ? 0 : EIO; }

static int act_on(const char *path, BOOL(WINAPI *act)(const wchar_t *)) {
    WidePath wide;
    int cause = path_widen(path, &wide);
    return cause ? cause : outcome(act(wide.text));
}

static BOOL WINAPI make_folder(const wchar_t *path) { return CreateDirectoryW(path, NULL); }

int file_remove(const char *path) { return act_on(path, DeleteFileW); }
int folder_make(const char *path) { return act_on(path, make_folder); }
int folder_remove(const char *path) { return act_on(path, RemoveDirectoryW); }

// A virus scanner or an indexer holds a new file open for a moment, and so stops a rename.
enum { RENAME_TRIES = 20, RENAME_PAUSE_MILLISECONDS = 50 };

// A rename needs the right to delete, which a program that has the file open may withhold.
static int check_replaceable(const WidePath *path) {
    DWORD attributes = GetFileAttributesW(path->text);
    if (attributes == INVALID_FILE_ATTRIBUTES) return last_cause();
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return EISDIR;
    if (attributes & FILE_ATTRIBUTE_READONLY) return EACCES;
    HANDLE old = CreateFileW(path->text, DELETE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    return outcome(old != INVALID_HANDLE_VALUE && CloseHandle(old));
}

static BOOL set_doomed(File file, bool doomed) {
    FILE_DISPOSITION_INFO disposition = {doomed};
    return SetFileInformationByHandle(handle_of(file), FileDispositionInfo, &disposition,
                                      sizeof disposition);
}

int draft_create(Draft *draft, const char *destination) {
    WidePath old, path;
    int cause = path_widen(destination, &old);
    if (!cause) cause = path_widen(draft->path, &path);
    if (!cause) cause = check_replaceable(&old);
    if ((draft->is_blocked = cause == EBUSY)) cause = 0;
    if (cause && cause != ENOENT) return cause;
    // With no list of permissions to copy, as on FAT, the folder's apply.
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (!cause)
        GetNamedSecurityInfoW(old.text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                              NULL, &security.lpSecurityDescriptor);
    cause = file_adopt(CreateFileW(path.text, GENERIC_WRITE | DELETE, 0, &security, CREATE_NEW,
                                   FILE_ATTRIBUTE_NORMAL, NULL),
                       &draft->file);
    LocalFree(security.lpSecurityDescriptor);
    draft->named = !cause && !set_doomed(draft->file, true);
    return cause;
}

int draft_settle(Draft *draft) {
    if (!draft->named && !set_doomed(draft->file, false)) return last_cause();
    draft->named = true;
    int cause = outcome(FlushFileBuffers(handle_of(draft->file)));
    return cause == EINVAL ? 0 : cause; // a file system that has no way to sync
}

// No other program can open a file that is to be deleted, or that is not shared.
int draft_lend(Draft *draft, const char **name) {
    *name = draft->path;
    int cause = draft_settle(draft);
    file_close(draft->file);
    draft->file = NO_FILE;
    return cause;
}

int draft_take_back(Draft *draft) {
    WidePath path;
    int cause = path_widen(draft->path, &path);
    return cause ? cause
                 : file_adopt(CreateFileW(path.text, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING,
                                          0, NULL),
                              &draft->file);
}

static int move(const WidePath *from, const WidePath *to) {
    return outcome(
        MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
}

// The permissions were checked at the start, so a refusal means that a file is open.
static bool is_held(int cause) { return cause == EACCES || cause == EBUSY; }

// Unlike a move, this replaces a file that is open, if its reader allows deleting. It needs NTFS
// and Windows 10 of 2016.
static int move_as_posix(const WidePath *from, const WidePath *to) {
    // FileRenameInfoEx, which MinGW-w64 10 hides behind a wrong version.
    const FILE_INFO_BY_HANDLE_CLASS rename_info_ex = FileIdExtdDirectoryRestartInfo + 2;
    union {
        FILE_RENAME_INFO info;
        char room[sizeof(FILE_RENAME_INFO) + sizeof *to];
    } request = {.room = ""};
    size_t bytes = wcslen(to->text) * sizeof *to->text;
    request.info.Flags = FILE_RENAME_FLAG_REPLACE_IF_EXISTS | FILE_RENAME_FLAG_POSIX_SEMANTICS;
    request.info.FileNameLength = (DWORD)bytes;
    memcpy(request.room + offsetof(FILE_RENAME_INFO, FileName), to->text, bytes);
    HANDLE file = CreateFileW(from->text, DELETE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return last_cause();
    int cause = outcome(SetFileInformationByHandle(file, rename_info_ex, &request, sizeof request));
    CloseHandle(file);
    return cause;
}

// Elsewhere such a file can still be moved away, which leaves its name vacant for a moment.
static int move_in_two_steps(const WidePath *from, const WidePath *to, const char *to_path) {
    char path[PATH_BYTES];
    WidePath aside;
    int cause = path_temporary(to_path, path);
    if (cause || (cause = path_widen(path, &aside)) || (cause = move(to, &aside))) return cause;
    if ((cause = move(from, to)))
        move(&aside, to);
    else
        DeleteFileW(aside.text);
    return cause;
}

int file_rename(const char *from, const char *to) {
    WidePath source, target;
    int cause = path_widen(from, &source);
    if (cause || (cause = path_widen(to, &target))) return cause;
    for (int tries = 0; tries < RENAME_TRIES; tries++) {
        if (!is_held(cause = move(&source, &target))) return cause;
        if (check_replaceable(&target) == 0) {
            cause = move_as_posix(&source, &target);
            if (cause && !is_held(cause)) cause = move_in_two_steps(&source, &target, to);
            if (!is_held(cause)) return cause;
        }
        Sleep(RENAME_PAUSE_MILLISECONDS);
    }
    return EBUSY;
}

// A second name for a file that is held could not be removed again.
int file_link(const char *existing, const char *added) {
    WidePath source, target;
    int cause = path_widen(existing, &source);
    if (cause || (cause = path_widen(added, &target)) || (cause = check_replaceable(&source)))
        return cause;
    return outcome(CreateHardLinkW(target.text, source.text, NULL));
}
