#include "base/base.h"
#include "formats/palette/internal.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = UINT16_MAX - 1 }; // in units, as an .ase counts them in 16 bits

const uint8_t *cursor_take(Unread *cursor, uint64_t size, Error *error) {
    if (size > cursor->left) {
        error_set(error, "the palette is truncated; get a complete copy");
        return NULL;
    }
    cursor->at += size;
    cursor->left -= size;
    return cursor->at - size;
}

// A line break in a name would start another colour in a text format. Spaces at the ends are
// dropped as there, where a blank name counts as none.
static size_t read_units(const uint8_t *from, size_t units, uint16_t *to) {
    size_t length = 0;
    for (size_t i = 0; i < units && load16(from + 2 * i); i++) {
        uint32_t unit = load16(from + 2 * i);
        if (unit < ' ' || unit == 0x7f) unit = ' ';
        if (length || unit != ' ') to[length++] = (uint16_t)unit;
    }
    while (length && to[length - 1] == ' ') length--;
    return length;
}

bool cursor_take_name(Unread *cursor, uint32_t units, Metadata *metadata, size_t *offset,
                      Error *error) {
    const uint8_t *from = cursor_take(cursor, 2 * (uint64_t)units, error);
    uint16_t *wide = from ? allocate(units, sizeof *wide, error) : NULL;
    char *name = wide ? allocate(units, 3, error) : NULL;
    size_t length = name ? read_units(from, units, wide) : 0;
    size_t size = length ? text_from_utf16(wide, length, name) : 0;
    bool ok = name &&
              (size || !length ||
               FAIL(error, "a name in the palette is not valid UTF-16; save the palette again")) &&
              swatches_keep(metadata, name, size, offset, error);
    free(wide);
    free(name);
    return ok;
}

bool append_name(Bytes *file, const char *name, size_t count_bytes, Error *error) {
    size_t size = strlen(name);
    uint16_t *wide = allocate(size + 1, sizeof *wide, error);
    if (!wide) return false;
    size_t length = text_to_utf16(name, size, wide);
    uint8_t count[4];
    store32(count, (uint32_t)length + 1);
    for (size_t i = 0; i < length; i++) store16((uint8_t *)&wide[i], wide[i]);
    bool ok = (length || FAIL(error,
                              "the name \"%.60s\" is not UTF-8; save the input as UTF-8, or "
                              "the result as .gpl",
                              name)) &&
              (length <= LONGEST_NAME ||
               FAIL(error,
                    "a name is longer than %d characters; shorten it, or save the result as "
                    ".gpl",
                    LONGEST_NAME)) &&
              bytes_append(file, count + sizeof count - count_bytes, count_bytes, error) &&
              bytes_append(file, wide, 2 * (length + 1), error);
    free(wide);
    return ok;
}

bool refuse_model(const char *model, const Metadata *metadata, Error *error) {
    return FAIL(error,
                "colour %zu is %s, which has no exact value in RGB; convert the swatches to RGB in "
                "the program that made them",
                swatch_count(&metadata->swatches) + 1, model);
}
