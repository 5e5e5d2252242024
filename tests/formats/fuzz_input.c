// libFuzzer's entry point; the script `fuzz` beside this file builds and runs it.
#include "exercise.h"
#include "formats/write.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise(data, size);
    Error error;
    char *pattern = strndup((const char *)data, size < 64 ? size : 64);
    if (pattern && *pattern)
        free(animation_path(&(AnimationOptions){.path = pattern, .stem = "a"}, 1, &error));
    free(pattern);
    return 0;
}
