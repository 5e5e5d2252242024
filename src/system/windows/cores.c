#include "system/thread.h"
#include "system/windows/native.h"

// Of one processor group, which has at most 64.
size_t usable_cores(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // The mask is empty for a process that spans several groups.
    return allowed ? (size_t)__builtin_popcountll(allowed) : GetActiveProcessorCount(0);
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
