// For both cmd and PowerShell.
#include "system/shell.h"

#include <stdio.h>
#include <string.h>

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
