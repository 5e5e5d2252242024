// Other programs, run as children on Windows.
#include "system/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char ffmpeg_advice[] = "winget install ffmpeg";

enum { LINE_UNITS = 32767 }; // the longest command line

int pipe_create(File ends[2]) {
    return _pipe(ends, PIPE_BYTES, _O_BINARY | _O_NOINHERIT) == 0 ? 0 : errno;
}

// As the C library splits a line: backslashes are plain, but for those that come before a quote.
static char *append_quoted(char *to, const char *argument) {
    *to++ = '"';
    for (size_t slashes = 0;; argument++) {
        if (*argument == '"' || !*argument)
            for (slashes += *argument == '"'; slashes; slashes--) *to++ = '\\';
        if (!*argument) break;
        slashes = *argument == '\\' ? slashes + 1 : 0;
        *to++ = *argument;
    }
    *to++ = '"';
    *to++ = ' ';
    return to;
}

static int join(char *const arguments[], wchar_t wide[LINE_UNITS]) {
    size_t size = 1;
    for (char *const *at = arguments; *at; at++) size += 2 * strlen(*at) + 3;
    char *line = calloc(size, 1), *end = line;
    if (!line) return ENOMEM;
    while (*arguments) end = append_quoted(end, *arguments++);
    bool fits = MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, LINE_UNITS);
    free(line);
    return fits ? 0 : E2BIG;
}

// A handle that a child inherits, for the caller to close.
static HANDLE share(File file) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE self = GetCurrentProcess(), shared = INVALID_HANDLE_VALUE;
    if (file == NO_FILE)
        return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                           &inherited, OPEN_EXISTING, 0, NULL);
    DuplicateHandle(self, handle_of(file), self, &shared, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return shared;
}

// It has no part in the console. A name with no extension finds only an .exe, so no shell runs.
int child_start(Child *child, char *const arguments[], const File streams[3]) {
    wchar_t line[LINE_UNITS];
    int cause = join(arguments, line);
    if (cause) return cause;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = share(streams[0]),
                          .hStdOutput = share(streams[1]),
                          .hStdError = share(streams[2])};
    PROCESS_INFORMATION process = {0};
    if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start,
                        &process))
        cause = last_cause();
    HANDLE spent[] = {start.hStdInput, start.hStdOutput, start.hStdError, process.hThread};
    for (size_t i = 0; i < ARRAYSIZE(spent); i++) CloseHandle(spent[i]);
    child->handle = process.hProcess;
    return cause;
}

void child_kill(const Child *child) { TerminateProcess(child->handle, 1); }

bool child_wait(const Child *child, char fate[FATE_BYTES]) {
    DWORD status = 1;
    WaitForSingleObject(child->handle, INFINITE);
    GetExitCodeProcess(child->handle, &status);
    CloseHandle(child->handle);
    (void)snprintf(fate, FATE_BYTES, "exit status %#lx", status);
    return status == 0;
}
