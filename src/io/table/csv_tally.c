// What each column holds: numbers, text, IDs or a counter.
#include "core/size.h"
#include "io/table/csv_layout.h"

#include <math.h>

enum { LEAST_COUNTER = 5 }; // fewer rows may count up by chance

bool csv_refuse_ragged(size_t line, size_t fields, size_t columns, Error *error) {
    return FAIL(error,
                "line %zu has %zu field%s, and the table has %zu column%s; give every row the same "
                "count, and quote a label that holds the separator",
                line, fields, fields == 1 ? "" : "s", columns, columns == 1 ? "" : "s");
}

static void tally_cell(CsvLayout *layout, Tally *tally, Field field) {
    if (tally->seen >= CSV_SAMPLE && tally->skips) return;
    Meaning cell = cell_meaning(field);
    bool is_number = cell.content == CONTENT_NUMBER;
    tally->skips |= !is_number || (tally->seen && cell.value != tally->last + 1);
    tally->last = cell.value;
    if (cell.content == CONTENT_MISSING || tally->seen++ >= CSV_SAMPLE) return;
    bool is_first = !tally->counts[cell.content]++;
    if (cell.content == CONTENT_LIST && is_first) tally->length = cell.length;
    if (!is_number) return;
    tally->least = is_first ? cell.value : MIN(tally->least, cell.value);
    tally->most = is_first ? cell.value : MAX(tally->most, cell.value);
    tally->has_fractions |= cell.value != floor(cell.value);
    tally->quoted += field.quoted && !cell.mark;
    layout->has_bare_numbers |= !field.quoted;
    layout->is_padded |= field_trim(field).length < field.length;
}

bool csv_tally_record(CsvLayout *layout, const Table *table, Cursor *cursor, Error *error) {
    size_t line = cursor->line, fields = 0, reach = 0;
    for (Field field = {0}; !field.last; fields++) {
        field = cursor_take_field(cursor);
        if (field.unclosed)
            return FAIL(error,
                        "line %zu, column %zu opens a quote that is never closed; close it, or get "
                        "a complete copy",
                        line, fields + 1);
        if (fields < table->column_count)
            tally_cell(layout, &layout->tallies[fields], field);
        else if (field_trim(field).length)
            reach = fields + 1;
    }
    return (fields >= layout->filled && !reach) ||
           csv_refuse_ragged(line, fields, table->column_count, error);
}

bool tally_is_text(const Tally *tally) {
    return 2 * tally->counts[CONTENT_TEXT] > MIN(tally->seen, CSV_SAMPLE);
}

// A writer that quotes only text shows by it that digits are names, as R's of rows and factors are.
bool csv_holds_names(const CsvLayout *layout, size_t index) {
    const Tally *own = &layout->tallies[index];
    if (!own->quoted || own->quoted < own->counts[CONTENT_NUMBER]) return tally_is_text(own);
    return layout->has_bare_numbers;
}

bool tally_is_counter(const Tally *tally) {
    return !tally->skips && !tally->has_fractions && tally->seen >= LEAST_COUNTER;
}

static ColumnKind judge_column(const CsvLayout *layout, const Table *table, size_t index) {
    const Tally *tally = &layout->tallies[index];
    const char *heading = table->columns[index].heading;
    bool is_whole = tally->counts[CONTENT_NUMBER] && !tally->has_fractions;
    if (!tally->seen) return COLUMN_EMPTY;
    if (csv_holds_names(layout, index)) return COLUMN_TEXT;
    if (tally->length) return COLUMN_NUMBERS;
    if (heading && heading_is_for_ids(heading, is_whole)) return COLUMN_ID;
    return tally_is_counter(tally) || (layout->has_header && !index && !heading) ? COLUMN_COUNTER
                                                                                 : COLUMN_NUMBERS;
}

void csv_judge_columns(const CsvLayout *layout, Table *table) {
    bool varies = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const Tally *tally = &layout->tallies[i];
        TableColumn *column = &table->columns[i];
        column->kind = judge_column(layout, table, i);
        column->channels = (uint32_t)MIN(MAX(tally->length, 1), UINT32_MAX);
        varies |= column->kind == COLUMN_NUMBERS &&
                  (tally->least < tally->most || !tally->counts[CONTENT_NUMBER] ||
                   tally->seen >= CSV_SAMPLE);
    }
    // With nothing else to sort by, a counter is what was meant.
    for (size_t i = 0; !varies && i < table->column_count; i++)
        if (table->columns[i].kind == COLUMN_COUNTER &&
            (table->columns[i].heading || !layout->has_header))
            table->columns[i].kind = COLUMN_NUMBERS;
}
