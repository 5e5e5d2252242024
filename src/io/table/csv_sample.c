#include "io/table/csv_sample.h"

#include "core/size.h"
#include "io/table/table.h"

#include <string.h>
#include <strings.h>

// A record with more fields than this is refused anyway, and need not be understood.
enum { MAX_FIELDS_READ = 2 * TABLE_MAX_CHANNELS };

static Record take_record(Cursor *cursor) {
    Record record = {.start = *cursor};
    for (Field field = {0}; !field.last;) {
        field = cursor_take_field(cursor);
        record.fields++;
        if (!field_trim(field).length) continue;
        record.reach = record.fields;
        record.filled++;
        Content content =
            record.fields > MAX_FIELDS_READ ? CONTENT_TEXT : field_meaning(field).content;
        record.values += content == CONTENT_NUMBER || content == CONTENT_MISSING;
    }
    return record;
}

// Gives the count of records that the separator splits into several fields, with a value among
// them.
static size_t try_separator(Cursor cursor, char separator, Sample *sample) {
    size_t split = 0;
    cursor.separator = separator;
    for (sample->count = 0; sample->count < SAMPLE_RECORDS && cursor_find_record(&cursor);) {
        Record record = sample->records[sample->count++] = take_record(&cursor);
        split += record.fields > 1 && record.values;
    }
    return split;
}

static size_t count_with_values(const Sample *sample) {
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++) count += sample->records[i].values != 0;
    return count;
}

// The comma comes after those that a file uses so as to have commas in its numbers, and the space
// last, since labels hold them. A stray one in a label or a title is outvoted.
static void choose_separator(Cursor cursor, Sample *sample) {
    static const char separators[] = "\t;,| ";
    size_t splits[sizeof separators] = {0}, most = 0, choice = 0;
    for (size_t i = 0; separators[i]; i++) {
        splits[i] = try_separator(cursor, separators[i], sample);
        if (separators[i] == ',') splits[i] = MAX(splits[i], count_with_values(sample));
        if (separators[i] == ' ' && most) break;
        most = MAX(most, splits[i]);
    }
    while (2 * splits[choice] <= most && most) choice++;
    try_separator(cursor, separators[choice], sample);
}

static size_t count_columns(const Sample *sample) {
    const Record *records = sample->records, *end = records + sample->count;
    size_t most_votes = 0, columns = 0;
    for (const Record *record = records; record < end; record++) {
        size_t votes = 0, reach = 0;
        for (const Record *other = records; other < end; other++) {
            if (other->fields != record->fields) continue;
            votes += other->values != 0;
            reach = MAX(reach, other->reach);
        }
        if (!record->values || votes <= most_votes) continue;
        most_votes = votes;
        columns = reach;
    }
    return columns;
}

static bool take_prefix(Cursor *cursor, const char *prefix) {
    size_t length = strlen(prefix);
    if ((size_t)(cursor->end - cursor->at) < length || strncasecmp(cursor->at, prefix, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

bool sample_take(const Bytes *file, Sample *sample, Error *error) {
    const char *text = (const char *)file->data;
    Cursor cursor = {.at = text, .end = text + file->size, .line = 1};
    take_prefix(&cursor, "\xef\xbb\xbf");
    // Excel's line "sep=;" names the separator.
    if (take_prefix(&cursor, "sep=") && cursor.at < cursor.end && strchr("\t;,|", *cursor.at))
        try_separator(cursor, *cursor.at, sample);
    else
        choose_separator(cursor, sample);
    return (sample->columns = count_columns(sample)) ||
           FAIL(error,
                "there is no row of numbers in the first %d lines; give a row for each item, with "
                "commas between plain numbers",
                SAMPLE_RECORDS);
}
