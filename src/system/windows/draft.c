#include "system/draft.h"

#include "system/windows/native.h"

#include <aclapi.h>
#include <wchar.h>

// A virus scanner or an indexer holds a new file open for a moment, and so stops a rename.
enum { RENAME_TRIES = 20, RENAME_PAUSE_MILLISECONDS = 50 };

// A rename needs the right to delete, which a program that has the file open may withhold.
static int check_replaceable(const WidePath *path) {
    DWORD attributes = GetFileAttributesW(path->text);
    if (attributes == INVALID_FILE_ATTRIBUTES) return outcome(FALSE);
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
    if (!draft->named && !set_doomed(draft->file, false)) return outcome(FALSE);
    draft->named = true;
    int cause = outcome(FlushFileBuffers(handle_of(draft->file)));
    return cause == EINVAL ? 0 : cause; // a file system that has no way to sync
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
    if (file == INVALID_HANDLE_VALUE) return outcome(FALSE);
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
