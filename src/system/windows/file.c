#include "system/terminal.h"
#include "system/windows/native.h"

#include <io.h>
#include <string.h>

enum { MAX_TRANSFER = 1 << 24 }; // network drives refuse much larger ones

static int describe(HANDLE handle, FileFacts *facts) {
    *facts = (FileFacts){.kind = KIND_STREAM};
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK) return type == FILE_TYPE_UNKNOWN ? EBADF : 0;
    BY_HANDLE_FILE_INFORMATION basic;
    if (!GetFileInformationByHandle(handle, &basic)) return outcome(FALSE);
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
    if (handle == INVALID_HANDLE_VALUE) return outcome(FALSE);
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
    FileFacts facts;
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
        return outcome(FALSE);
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
        if (!WriteFile(handle_of(file), at, transfer_size(size), &count, NULL))
            return outcome(FALSE);
        if (!count) Sleep(1); // the parent process has made a pipe non-blocking, and it is full
        at += count;
        size -= count;
    }
    return 0;
}

static int seek(File file, uint64_t offset, DWORD from) {
    LARGE_INTEGER distance = {.QuadPart = (LONGLONG)offset};
    return outcome(SetFilePointerEx(handle_of(file), distance, NULL, from));
}

int file_seek(File file, uint64_t offset) { return seek(file, offset, FILE_BEGIN); }
int file_seek_end(File file) { return seek(file, 0, FILE_END); }
int file_close(File file) { return file == NO_FILE || _close(file) == 0 ? 0 : EIO; }

int file_remove(const char *path) {
    WidePath wide;
    int cause = path_widen(path, &wide);
    return cause ? cause : outcome(DeleteFileW(wide.text));
}

int folder_make(const char *path) {
    WidePath wide;
    int cause = path_widen(path, &wide);
    return cause ? cause : outcome(CreateDirectoryW(wide.text, NULL));
}

int folder_remove(const char *path) {
    WidePath wide;
    int cause = path_widen(path, &wide);
    return cause ? cause : outcome(RemoveDirectoryW(wide.text));
}
