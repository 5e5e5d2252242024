#include "system/process.h"

#include "system/windows/native.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdlib.h>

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
