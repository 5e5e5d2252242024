// The process's threads, memory and text on Linux and macOS.
#include "system/system.h"

#include <iconv.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <wchar.h>

// A thread begins with its creator's mask. A fault goes to the thread that causes it, and if it is
// blocked there, ends the process past any handler.
int thread_start_background(size_t stack_bytes, void *(*body)(void *)) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    int cause = thread_create(&thread, stack_bytes, body, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause ? cause : pthread_detach(thread);
}

void thread_on_fork(void (*in_child)(void)) { pthread_atfork(NULL, NULL, in_child); }

void memory_prefer_large_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20, before = -(uintptr_t)memory % page;
    if (bytes >= before + page)
        madvise((char *)memory + before, (bytes - before) / page * page, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

// Plain "UTF-16" would bring a byte-order mark.
#define UTF_16 (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "UTF-16BE" : "UTF-16LE")

static size_t convert(const char *from_code, const void *from, size_t size, const char *to_code,
                      void *to, size_t room) {
    iconv_t converter = iconv_open(to_code, from_code);
    if ((intptr_t)converter == -1) return 0;
    char *in = (char *)from, *out = to;
    size_t left = room, changed = iconv(converter, &in, &size, &out, &left);
    iconv_close(converter);
    return changed ? 0 : room - left;
}

size_t text_from_utf16(const uint16_t *text, size_t length, char *to) {
    return convert(UTF_16, text, 2 * length, "UTF-8", to, 3 * length);
}

size_t text_to_utf16(const char *text, size_t length, uint16_t *to) {
    return convert("UTF-8", text, length, UTF_16, to, 2 * length) / 2;
}

#ifdef __APPLE__
static const char utf8_locale_name[] = "en_US.UTF-8";
#else
static const char utf8_locale_name[] = "C.UTF-8";
#endif
static locale_t utf8;

static void find_locale(void) { utf8 = newlocale(LC_CTYPE_MASK, utf8_locale_name, (locale_t)0); }

// The locale is this call's alone: on macOS it would make isspace accept parts of characters.
size_t text_decode(const char *text, uint32_t *code) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_locale);
    locale_t before = uselocale(utf8);
    wchar_t wide = 0;
    size_t most = strnlen(text, 4), length = mbrtowc(&wide, text, most, &(mbstate_t){0});
    uselocale(before);
    *code = (uint32_t)wide;
    return length > most || *code > 0x10ffff ? 0 : length; // the failure values are huge
}
