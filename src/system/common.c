// What is the same on every system.
#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? dot : name + strlen(name);
}

int path_beside(const char *path, const char *name, char beside[PATH_BYTES]) {
    int length = snprintf(beside, PATH_BYTES, "%.*s%s", (int)(path_name(path) - path), path, name);
    return length < PATH_BYTES ? 0 : ENAMETOOLONG;
}

int path_unused(const char *stem, const char *ending, char unused[PATH_BYTES]) {
    int length = snprintf(unused, PATH_BYTES, "%s%s", stem, ending);
    FileFacts facts;
    for (unsigned number = 2; length < PATH_BYTES && file_inspect(unused, &facts) == 0; number++)
        length = snprintf(unused, PATH_BYTES, "%s-%u%s", stem, number, ending);
    return length < PATH_BYTES ? 0 : ENAMETOOLONG;
}

int path_temporary(const char *path, char temporary[PATH_BYTES]) {
    uint64_t number = 0;
    int cause = path_entropy(&number);
    char name[32];
    (void)snprintf(name, sizeof name, ".pixsort-%016" PRIx64, number);
    return cause ? cause : path_beside(path, name, temporary);
}

// The length of the first character, or 0 if it is a control or is not UTF-8. A terminal that is
// not set to UTF-8 takes a stray byte from 0x80 to 0x9f for a control too.
static size_t plain_length(const char *text) {
    uint32_t code = (unsigned char)*text;
    size_t length = code < 0x80 ? 1 : text_decode(text, &code);
    return code < ' ' || (code >= 0x7f && code < 0xa0) ? 0 : length;
}

bool text_is_plain(const char *text) {
    for (size_t length; (length = plain_length(text));) text += length;
    return !*text;
}

size_t text_show(const char *text, char *to) {
    size_t used = 0;
    while (*text) {
        size_t length = plain_length(text);
        if (!length) {
            used += (size_t)snprintf(to + used, sizeof "\\x00", "\\x%02x", (unsigned char)*text++);
        } else {
            memcpy(to + used, text, length);
            used += length;
            text += length;
        }
    }
    to[used] = '\0';
    return used;
}

int thread_create(pthread_t *thread, size_t stack_bytes, void *(*body)(void *), void *context) {
    pthread_attr_t attributes;
    int cause = pthread_attr_init(&attributes);
    if (cause) return cause;
    cause = pthread_attr_setstacksize(&attributes, stack_bytes);
    if (!cause) cause = pthread_create(thread, &attributes, body, context);
    pthread_attr_destroy(&attributes);
    return cause;
}
