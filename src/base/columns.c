#include "base/columns.h"

#include "base/base.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { LEAST_COUNTER = 5, LEAST_IDS = 10 }; // fewer rows may count up, or differ, by chance

// `words` has a space before each, and one at its end.
static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words; length && at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, word, length) == 0 && at[1 + length] == ' ') return true;
    return false;
}

// Of the heading's first and last word. They end at any other character, or as in PassengerId.
static bool has_outer_word(const char *heading, const char *words) {
    const unsigned char *text = (const unsigned char *)heading;
    size_t end = strlen(heading), first = 0;
    while (isalpha(text[first]) && !(first && islower(text[first - 1]) && isupper(text[first])))
        first++;
    while (end && ispunct(text[end - 1])) end--;
    size_t last = end;
    while (last && isalpha(text[last - 1]) &&
           !(last < end && islower(text[last - 1]) && isupper(text[last])))
        last--;
    return is_among(heading, first, words) || is_among(heading + last, end - last, words);
}

bool heading_is_for_names(const char *heading) {
    return heading && is_among(heading, strlen(heading), " id index label name ");
}

static const char file_headings[] = " file filename filepath path image img photo picture ";

bool heading_is_for_files(const char *heading) {
    return heading && (is_among(heading, strlen(heading), file_headings) ||
                       has_outer_word(heading, " filename filepath path "));
}

// What a heading says of the numbers under it: do they name the items, or measure them?
typedef enum {
    HEADING_MEASURES,
    HEADING_MAY_NAME, // if they are whole and distinct, as under "Serial No." or "userid"
    HEADING_NAMES_IF_WHOLE,
    HEADING_NAMES,
} HeadingSense;

// "Unnamed: 0" is how pandas heads an index that it has read back as data.
static HeadingSense heading_sense(const char *heading) {
    size_t length = strlen(heading);
    if (heading_is_for_names(heading) || strncmp(heading, "Unnamed: 0", 10) == 0)
        return HEADING_NAMES;
    if (has_outer_word(heading, " id identifier ") || is_among(heading, length, file_headings))
        return HEADING_NAMES_IF_WHOLE;
    return has_outer_word(heading, " idx no nr number key ") || strchr(heading, '#') ||
                   (length > 2 && !strcasecmp(heading + length - 2, "id"))
               ? HEADING_MAY_NAME
               : HEADING_MEASURES;
}

static void add_whole(Series *series, double value) {
    size_t count = series->numbers - 1;
    uint32_t hash = series->wholes[count] = (uint32_t)(int64_t)fmod(value, 0x1p32);
    for (size_t i = 0; i < count; i++) series->repeats |= series->wholes[i] == hash;
}

bool series_add(Series *series, double value, bool is_missing) {
    bool is_number = isfinite(value);
    series->skips |= !is_number || (series->seen && value != series->last + 1);
    series->falls |= !is_number || (series->seen && value <= series->last);
    series->last = value;
    if (is_missing || series->seen++ >= COLUMN_SAMPLE) return false;
    if (!is_number) return true;
    bool is_first = !series->numbers++;
    series->least = is_first ? value : MIN(series->least, value);
    series->most = is_first ? value : MAX(series->most, value);
    series->has_fractions |= value != floor(value);
    if (!series->has_fractions && !series->repeats) add_whole(series, value);
    return true;
}

bool series_is_distinct(const Series *series) {
    return series->numbers && !series->has_fractions && !series->repeats;
}

bool series_is_counter(const Series *series) {
    return !series->skips && !series->has_fractions && series->seen >= LEAST_COUNTER;
}

bool series_may_vary(const Series *series) {
    return series->least < series->most || !series->numbers || series->seen >= COLUMN_SAMPLE;
}

ColumnKind series_judge(const Series *series, const char *heading, bool leads) {
    HeadingSense sense = heading ? heading_sense(heading) : HEADING_MEASURES;
    bool is_whole = series->numbers && !series->has_fractions;
    bool is_varied = series_is_distinct(series) && series->seen >= LEAST_IDS;
    bool is_flag = series->repeats && series->least == 0 && series->most == 1;
    if (sense == HEADING_NAMES || (sense == HEADING_NAMES_IF_WHOLE && is_whole && !is_flag) ||
        (sense == HEADING_MAY_NAME && is_varied))
        return COLUMN_ID;
    // It may be an index from which rows were dropped.
    bool is_index = leads && (!heading || (is_varied && !series->falls));
    return is_index || series_is_counter(series) ? COLUMN_COUNTER : COLUMN_NUMBERS;
}
