// Names with fields in them: {stem}, and a counter such as %04d.
#include "formats/video/internal.h"

enum { MAX_DIGITS = 20 };

// The length of the %d or %0Nd at `text`, or 0 if there is none.
static size_t parse_counter(const char *text, int *digits) {
    size_t at = 1;
    *digits = 0;
    if (text[at] == '0')
        for (; text[at] >= '0' && text[at] <= '9' && *digits <= MAX_DIGITS; at++)
            *digits = *digits * 10 + (text[at] - '0');
    return text[at] == 'd' && *digits <= MAX_DIGITS ? at + 1 : 0;
}

bool pattern_check(const char *path, Error *error) {
    size_t counters = 0;
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 2, '%')) {
        int digits;
        if (at[1] == '%') continue;
        if (!parse_counter(at, &digits))
            return FAIL(error, "a %% in the name of numbered frames must begin %%d, %%04d or the "
                               "like; write %%%% for a percent sign");
        counters++;
    }
    return counters == 1 ||
           FAIL(error, "the name of numbered frames needs exactly one counter, as in "
                       "frames/%%04d.png; for one animated file, end it in .apng");
}

char *pattern_fill(const char *pattern, const char *stem, const uint32_t *number, Error *error) {
    Bytes path = {0};
    bytes_print(&path, "%s", "");
    for (const char *at = pattern; *at;) {
        bool field = number && *at == '%';
        if (stem && strncmp(at, STEM_FIELD, strlen(STEM_FIELD)) == 0) {
            bytes_print(&path, "%s", stem);
            at += strlen(STEM_FIELD);
        } else if (field && at[1] != '%') {
            int digits;
            at += parse_counter(at, &digits);
            bytes_print(&path, "%0*u", digits, *number);
        } else {
            bytes_print(&path, "%c", *at);
            at += field ? 2 : 1;
        }
    }
    if (!bytes_check(&path, error)) bytes_free(&path);
    return (char *)path.data;
}
