#include "system/path.h"

#include "system/file.h"

#include <errno.h>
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
