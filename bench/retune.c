#include "bench/retune.h"

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

#define FIELD(name)                                                                                \
    { #name "=", offsetof(Tuning, name) }

bool retune(Tuning *tuning, const char *settings) {
    static const struct {
        const char *prefix;
        size_t offset;
    } fields[] = {FIELD(group),         FIELD(column_group), FIELD(solo_group),
                  FIELD(most_groups),   FIELD(solo_pixels),  FIELD(totals_width),
                  FIELD(totals_lines),  FIELD(mirror_width), FIELD(strip_group),
                  FIELD(mirror_lines),  FIELD(blur_width),   FIELD(blur_height),
                  FIELD(mirror_columns)};
    while (*settings) {
        size_t i = 0;
        while (i < COUNT_OF(fields) &&
               strncmp(settings, fields[i].prefix, strlen(fields[i].prefix)) != 0)
            i++;
        if (i == COUNT_OF(fields)) return false;
        char *end = NULL;
        uint32_t value = (uint32_t)strtoul(settings + strlen(fields[i].prefix), &end, 10);
        if (!value) return false;
        memcpy((char *)tuning + fields[i].offset, &value, sizeof value);
        settings = end + (*end == ',');
    }
    return true;
}
