#include "formats/internal.h"

#include <string.h>

// Past the start of a text file, the letters of a signature are just part of a comment or name.
const char *probe_find(const Probe *probe, const Signature *table, size_t count) {
    for (const Signature *entry = table; entry < table + count; entry++)
        if (probe->size >= entry->offset + entry->length &&
            memcmp(probe->start + entry->offset, entry->magic, entry->length) == 0 &&
            !(entry->offset && bytes_are_text(probe->start, probe->size)))
            return entry->name;
    return NULL;
}

bool bytes_are_text(const void *data, size_t size) {
    const uint8_t *bytes = data;
    for (size_t i = 0; i < size; i++) // 0x1a ends a DOS text file
        if (bytes[i] < '\t' || (bytes[i] > '\r' && bytes[i] < 0x1a)) return false;
    return true;
}
