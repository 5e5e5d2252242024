// What a folder holds, on Windows.
#include "system/windows/native.h"

#include <stdio.h>
#include <wchar.h>

// Junctions and symbolic links stand for another name. A file in the cloud has a reparse point too.
// Wine gives no tag.
static bool is_link(const WIN32_FIND_DATAW *found) {
    return found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           (!found->dwReserved0 || IsReparseTagNameSurrogate(found->dwReserved0));
}

static HANDLE find_first(const WidePath *pattern, WIN32_FIND_DATAW *found) {
    return FindFirstFileExW(pattern->text, FindExInfoBasic, found, FindExSearchNameMatch, NULL,
                            FIND_FIRST_EX_LARGE_FETCH);
}

bool file_is_link(const char *path) {
    WidePath wide;
    WIN32_FIND_DATAW found;
    HANDLE search = path_widen(path, &wide) ? INVALID_HANDLE_VALUE : find_first(&wide, &found);
    return search != INVALID_HANDLE_VALUE && FindClose(search) && is_link(&found);
}

int folder_list(const char *path, FolderVisit *visit, void *context) {
    char name[PATH_BYTES];
    WidePath pattern;
    WIN32_FIND_DATAW found;
    if (snprintf(name, sizeof name, "%s%s*", path, *path_name(path) ? "\\" : "") >= PATH_BYTES)
        return ENAMETOOLONG;
    int cause = path_widen(name, &pattern);
    if (cause) return cause;
    HANDLE search = find_first(&pattern, &found);
    if (search == INVALID_HANDLE_VALUE) // an empty drive has not even the two dots
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_cause();
    do {
        if (wcscmp(found.cFileName, L".") == 0 || wcscmp(found.cFileName, L"..") == 0) continue;
        if ((cause = path_narrow(found.cFileName, name))) break;
        visit(context, &(FolderItem){name, is_link(&found),
                                     (found.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) != 0});
    } while (FindNextFileW(search, &found));
    if (!cause && GetLastError() != ERROR_NO_MORE_FILES) cause = last_cause();
    FindClose(search);
    return cause;
}
