#include "bench/scratch.h"

#include "formats/write.h"

#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_NAME = 64, OPEN_FOLDERS = 16 };

bool scratch_open(Path *folder, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    // A path that is cut short loses its Xs, and so is refused.
    (void)snprintf(folder->text, sizeof folder->text - LONGEST_NAME, "%s/pixsort-bench-XXXXXX",
                   parent);
    return mkdtemp(folder->text) ||
           FAIL(error, "cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_close(const Path *folder) {
    nftw(folder->text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

Path scratch_path(const Path *folder, const char *format, ...) {
    Path path = *folder;
    size_t length = strlen(path.text);
    path.text[length++] = '/';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path.text + length, sizeof path.text - length, format, arguments);
    va_end(arguments);
    return path;
}

bool scratch_save(const Image *image, Path path, Error *error) {
    return save_image(image, &(SaveOptions){.path = path.text, .format = FORMAT_PNG}, error);
}
