#include "system/shell.h"

#include <stdio.h>
#include <string.h>

const char shell_imagemagick[] = "convert"; // version 6 has no `magick`
const char shell_then[] = " && ";
const char shell_manual[] = "man pixsort";

bool shell_quote_path(const char *path, char *quoted, size_t size) {
    bool misleads = strspn(path, "-+@~|") || path[strcspn(path, ":/")] == ':';
    size_t length = (size_t)snprintf(quoted, size, "'%s", misleads ? "./" : "");
    for (; *path && length < size; path++)
        length +=
            (size_t)snprintf(quoted + length, size - length, *path == '\'' ? "'\\''" : "%c", *path);
    return length < size && (size_t)snprintf(quoted + length, size - length, "'") < size - length;
}
