// The process, its threads, its shell and its text on Windows.
#include "system/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// main's own arguments are in the user's code page, which cannot spell every name.
bool process_begin(int *count, char ***arguments) {
    for (File stream = STANDARD_INPUT; stream <= STANDARD_ERROR; stream++)
        (void)_setmode(stream, _O_BINARY);
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    bool ok = wide && (*arguments = calloc((size_t)*count + 1, sizeof **arguments));
    for (int i = 0; ok && i < *count; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        char *text = (*arguments)[i] = malloc((size_t)size);
        ok = text && WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, text, size, NULL, NULL);
    }
    LocalFree(wide);
    return ok;
}

int process_path(char path[PATH_BYTES]) {
    wchar_t wide[PATH_BYTES];
    DWORD length = GetModuleFileNameW(NULL, wide, PATH_BYTES);
    return length && length < PATH_BYTES ? path_narrow(wide, path) : ENAMETOOLONG;
}

// It takes no path with path_widen's prefix. Results up to 32 are failures.
bool process_open_document(const char *path) {
    wchar_t wide[PATH_BYTES];
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_BYTES) &&
           (INT_PTR)ShellExecuteW(NULL, NULL, wide, NULL, NULL, SW_SHOWNORMAL) > 32;
}

enum { HANGUP = 1, INTERRUPT = 2, TERMINATE = 15 }; // as POSIX numbers them

static HANDLE arrivals;
static atomic_int latest;

// Each event has a thread of its own. Any but a key ends the process when this returns, so it does
// not: Windows then allows a few seconds, in which to save.
static BOOL WINAPI on_event(DWORD event) {
    bool key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    latest = key ? INTERRUPT : event == CTRL_CLOSE_EVENT ? HANGUP : TERMINATE;
    ReleaseSemaphore(arrivals, 1, NULL);
    if (!key) Sleep(INFINITE);
    return TRUE;
}

void process_claim_stops(void) {
    arrivals = CreateSemaphoreW(NULL, 0, MAXLONG, NULL);
    if (arrivals) SetConsoleCtrlHandler(on_event, TRUE);
}

int process_await_stop(void) {
    while (WaitForSingleObject(arrivals, INFINITE) != WAIT_OBJECT_0) Sleep(INFINITE);
    return latest;
}

// ExitProcess, and so _exit, would still call each DLL's destructors.
void process_die_of(int number) {
    for (;;) TerminateProcess(GetCurrentProcess(), 128 + (UINT)number);
}

// Wildcards: Windows's shells hand * and ? to the program.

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

// Of one processor group, which has at most 64.
size_t usable_cores(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // The mask is empty for a process that spans several groups.
    return allowed ? (size_t)__builtin_popcountll(allowed) : GetActiveProcessorCount(0);
}

// Large pages need a privilege that users lack.
void memory_prefer_large_pages(void *memory, size_t bytes) { (void)memory, (void)bytes; }

uint64_t memory_bytes(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : UINT64_MAX;
}

int thread_start_background(size_t stack_bytes, void *(*body)(void *)) {
    static const wchar_t within_this_module = 0;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &within_this_module, &module);
    pthread_t thread;
    int cause = thread_create(&thread, stack_bytes, body, NULL);
    return cause ? cause : pthread_detach(thread);
}

void thread_on_fork(void (*in_child)(void)) { (void)in_child; }

// Commands to paste must suit both cmd and PowerShell.

const char shell_imagemagick[] = "magick"; // `convert` is Windows's own, and converts disks
const char shell_then[] = ", then: ";      // Windows PowerShell has no &&, and cmd no ;
const char shell_manual[] = "manual.html, beside pixsort.exe";

// cmd knows only double quotes. Within them it expands %, and PowerShell heeds $, ` and curly
// quotes. Neither takes the other's escapes.
bool shell_quote_path(const char *path, char *quoted, size_t size) {
    if (strpbrk(path, "%$`") || strstr(path, "\xe2\x80\x9c") || strstr(path, "\xe2\x80\x9d") ||
        strstr(path, "\xe2\x80\x9e"))
        return false;
    return (size_t)snprintf(quoted, size, "\"%s%s\"", strspn(path, "-+@~") ? ".\\" : "", path) <
           size;
}

size_t text_from_utf16(const uint16_t *text, size_t length, char *to) {
    return (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, (int)length, to,
                                       3 * (int)length, NULL, NULL);
}

size_t text_to_utf16(const char *text, size_t length, uint16_t *to) {
    return (size_t)MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, (int)length, to,
                                       (int)length);
}

size_t text_decode(const char *text, uint32_t *code) {
    for (int length = 1; length <= 4 && text[length - 1]; length++) {
        wchar_t units[2];
        int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, length, units, 2);
        if (!count) continue;
        *code = count == 1 ? units[0] : 0x10000 + ((units[0] & 0x3ffU) << 10 | (units[1] & 0x3ffU));
        return (size_t)length;
    }
    return 0;
}
