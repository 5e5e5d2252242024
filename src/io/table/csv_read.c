// Two passes: one counts the items and takes their labels, and then all cores read the numbers.
#include "core/parallel.h"
#include "core/size.h"
#include "io/table/csv.h"
#include "io/table/csv_layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_BYTES = 1 << 18 };

typedef struct {
    Field field;
    size_t line, column; // from 1; a line of 0 is no place
} Place;

// A run of items, and the first place in it of each thing that may be refused.
typedef struct {
    Cursor start;
    size_t first, count;
    Place fault, point, comma;
    bool mark_is_decimal; // some number shows that its point or comma is not for thousands
} Band;

typedef struct {
    CsvLayout layout;
    Bytes bands;
    Table *table;
} Reader;

static bool survey_item(Reader *reader, Cursor *cursor, Error *error) {
    const CsvLayout *layout = &reader->layout;
    size_t line = cursor->line, fields = 0;
    bool has_surplus = false;
    for (Field field = {0}; !field.last; fields++) {
        field = cursor_take_field(cursor);
        if (field.unclosed)
            return FAIL(error,
                        "line %zu, column %zu opens a quote that is never closed; close it, or get "
                        "a complete copy",
                        line, fields + 1);
        Role role = fields < layout->count ? layout->columns[fields].role : ROLE_EMPTY;
        if (role == ROLE_EMPTY && field_trim(field).length) {
            if (fields < layout->count)
                return FAIL(error,
                            "line %zu, column %zu is filled, and empty in the rows above; fill the "
                            "column, or delete it",
                            line, fields + 1);
            has_surplus = true;
        }
        if (role == ROLE_LABEL &&
            !field_copy(layout->padded && !field.quoted ? field_trim(field) : field,
                        &reader->table->label_text, error))
            return false;
    }
    return (fields >= layout->count && !has_surplus) ||
           csv_refuse_ragged(line, fields, layout->count, error);
}

static bool survey(Reader *reader, Error *error) {
    Table *table = reader->table;
    Band *band = NULL;
    for (Cursor cursor = reader->layout.body; cursor_find_record(&cursor); table->count++) {
        if (table->count == TABLE_MAX_ITEMS)
            return FAIL(error, "line %zu is past the limit of %d items; sort a part of them",
                        cursor.line, TABLE_MAX_ITEMS);
        if (!band || cursor.at - band->start.at >= BAND_BYTES) {
            Band next = {.start = cursor, .first = table->count};
            if (!bytes_append(&reader->bands, &next, sizeof next, error)) return false;
            band = (Band *)(reader->bands.data + reader->bands.size) - 1;
        }
        band->count++;
        if (!survey_item(reader, &cursor, error)) return false;
    }
    return true;
}

static void read_band(void *context, size_t index) {
    const Reader *reader = context;
    const CsvLayout *layout = &reader->layout;
    Band *band = (Band *)reader->bands.data + index;
    Cursor cursor = band->start;
    double *value = (double *)reader->table->values + band->first * layout->channels;
    for (size_t item = 0; item < band->count && cursor_find_record(&cursor); item++) {
        Field field = {0};
        for (size_t i = 0; !field.last; i++) {
            size_t line = cursor.line;
            field = cursor_take_field(&cursor);
            if (i >= layout->count || layout->columns[i].role != ROLE_CHANNEL) continue;
            Meaning meaning = field_meaning(field);
            Place *place = meaning.content != CONTENT_NUMBER ? &band->fault
                           : meaning.mark == '.'             ? &band->point
                           : meaning.mark                    ? &band->comma
                                                             : NULL;
            if (place && !place->line) *place = (Place){field, line, i + 1};
            if (place == &band->fault) return;
            if (place && !meaning.may_be_groups) band->mark_is_decimal = true;
            *value++ = meaning.value;
        }
    }
}

static bool refuse_at(Place place, const char *fault, Error *error) {
    return FAIL(error, "line %zu, column %zu: '%s' %s", place.line, place.column,
                field_excerpt(place.field).text, fault);
}

static bool refuse_field(Place place, Error *error) {
    switch (field_meaning(place.field).content) {
    case CONTENT_EMPTY:
        return FAIL(error, "line %zu, column %zu is empty; give it a number, or drop the row",
                    place.line, place.column);
    case CONTENT_MISSING:
        return refuse_at(place, "is no finite number; give it one, or drop the row", error);
    case CONTENT_DRESSED:
        return refuse_at(place,
                         "is no plain number; save it with no unit or separator of thousands, or "
                         "name its column with --label",
                         error);
    default:
        return refuse_at(place, "is no number; correct it, or name its column with --label", error);
    }
}

// Semicolons are the sign of a spreadsheet that writes decimal commas.
static bool check_bands(const Band *bands, size_t count, char separator, Table *table,
                        Error *error) {
    Place point = {0}, comma = {0};
    bool is_decimal = false;
    for (const Band *band = bands; band < bands + count; band++) {
        if (band->fault.line) return refuse_field(band->fault, error);
        if (!point.line) point = band->point;
        if (!comma.line) comma = band->comma;
        is_decimal |= band->mark_is_decimal;
    }
    if (comma.line && point.line)
        return FAIL(error,
                    "line %zu has '%s' and line %zu has '%s', so one mark may be for thousands; "
                    "save the numbers with one decimal mark and no other",
                    comma.line, field_excerpt(comma.field).text, point.line,
                    field_excerpt(point.field).text);
    if (point.line && !is_decimal && separator == ';')
        (void)snprintf(
            table->warning, sizeof table->warning,
            "'%s' on line %zu is taken to have a decimal point, and not one for thousands",
            field_excerpt(point.field).text, point.line);
    return !comma.line || is_decimal || separator == ';' ||
           refuse_at(comma,
                     "could have a decimal comma or one for thousands; save the numbers with "
                     "decimal points and no commas",
                     error);
}

static void warn_of_total(Table *table) {
    const char *last = table->labels[table->count - 1];
    Field label = {.start = last, .length = strlen(last)};
    if (field_is(label, "total") || field_is(label, "sum") || field_is(label, "grand total"))
        (void)snprintf(table->warning, sizeof table->warning,
                       "the last row, '%s', is taken as an item; delete it if it sums the rest",
                       field_excerpt(label).text);
}

static bool point_to_labels(Table *table, Error *error) {
    const char *text = (const char *)table->label_text.data;
    if (!text) return true;
    if (!(table->labels = allocate(table->count, sizeof *table->labels, error))) return false;
    for (size_t i = 0; i < table->count; i++, text += strlen(text) + 1) table->labels[i] = text;
    warn_of_total(table);
    return true;
}

static bool read_numbers(Reader *reader, Error *error) {
    Table *table = reader->table;
    table->channels = reader->layout.channels;
    table->precise = true;
    if (!table_check_size(table->count, table->channels, error) ||
        !(table->values = allocate(table->count * table->channels, sizeof(double), error)))
        return false;
    size_t bands = reader->bands.size / sizeof(Band);
    parallel_for(bands, read_band, reader);
    return check_bands((const Band *)reader->bands.data, bands, reader->layout.body.separator,
                       table, error);
}

bool csv_read(const Bytes *file, const TableOptions *options, Table *table, Error *error) {
    const uint8_t *zero = memchr(file->data, 0, file->size);
    if (zero)
        return FAIL(error, "byte %zu is zero, which no text has; save the table as CSV in UTF-8",
                    (size_t)(zero - file->data));
    Reader reader = {.table = table};
    bool ok = csv_find_layout(file, options, &reader.layout, table, error) &&
              survey(&reader, error) && read_numbers(&reader, error) &&
              point_to_labels(table, error);
    free(reader.layout.columns);
    bytes_free(&reader.bands);
    return ok;
}
