// Windows's shells hand * and ? to the program.
#include "system/process.h"
#include "system/windows/native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char **list;
    size_t count, room;
} Names;

static bool add(Names *names, const char *name) {
    if (names->count == names->room) {
        char **list = realloc(names->list, (names->room = 2 * names->room + 16) * sizeof *list);
        if (!list) return false;
        names->list = list;
    }
    return (names->list[names->count] = _strdup(name)) && ++names->count;
}

// Both are in upper case. As everywhere on Windows, a closing .* also matches no extension at all.
static bool matches(const wchar_t *pattern, const wchar_t *name) {
    const wchar_t *after_star = NULL, *swallowed = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            swallowed = name;
        } else if (*pattern == '?' || *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++swallowed;
        } else {
            return false;
        }
    }
    pattern += wcsspn(pattern, L"*");
    return !*pattern || wcscmp(pattern, L".*") == 0;
}

// Expands the first part of `path`, from byte `start` on, that has a wildcard, and then the rest.
static bool expand(const char *path, size_t start, Names *names) {
    const char *wildcard = strpbrk(path + start, "*?");
    FileFacts facts;
    if (!wildcard) return file_inspect(path, &facts) != 0 || add(names, path);

    const char *rest = wildcard + strcspn(wildcard, "/\\");
    char pattern[PATH_BYTES], name[PATH_BYTES], match[PATH_BYTES];
    (void)snprintf(pattern, sizeof pattern, "%.*s", (int)(rest - path), path);
    const char *part = path_name(pattern);
    WidePath wide;
    WIN32_FIND_DATAW found;
    if (path_widen(pattern, &wide) != 0) return true;
    HANDLE search = FindFirstFileW(wide.text, &found);
    if (search == INVALID_HANDLE_VALUE) return true;
    const wchar_t *wide_part = CharUpperW(wcsrchr(wide.text, '\\') + 1);
    bool ok = true;
    do {
        // As in a shell, only a dot matches a name's opening dot: ._a.png is no picture.
        bool hidden = found.cFileName[0] == '.' &&
                      (*part != '.' || !found.cFileName[wcsspn(found.cFileName, L".")]);
        if (hidden || path_narrow(found.cFileName, name) != 0) continue;
        // The search also tries each file's short name, by which a.jpg_original is a *.jpg.
        if (!matches(wide_part, CharUpperW(found.cFileName))) continue;
        int length =
            snprintf(match, sizeof match, "%.*s%s%s", (int)(part - pattern), pattern, name, rest);
        if (length < PATH_BYTES) ok = expand(match, (size_t)length - strlen(rest), names);
    } while (ok && FindNextFileW(search, &found));
    FindClose(search);
    return ok;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool process_expand_wildcards(char ***names, size_t *count, size_t patterns) {
    Names all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < *count; i++) {
        const char *name = (*names)[i];
        size_t first = all.count, start = strncmp(name, "\\\\?\\", 4) == 0 ? 4 : 0;
        if (i < patterns && strpbrk(name + start, "*?")) ok = expand(name, start, &all);
        if (all.count > first)
            qsort(all.list + first, all.count - first, sizeof *all.list, compare_names);
        else
            ok = ok && add(&all, name);
    }
    *names = all.list;
    *count = all.count;
    return ok;
}
