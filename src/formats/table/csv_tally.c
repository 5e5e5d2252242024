// What each column holds: numbers, text, IDs or a counter.
#include "formats/table/internal.h"

#include <math.h>

enum { LEAST_COUNTER = 5, LEAST_IDS = 10 }; // fewer rows may count up, or differ, by chance

bool csv_refuse_ragged(size_t line, size_t fields, size_t columns, Error *error) {
    return FAIL(error,
                "line %zu has %zu field%s, and the table has %zu column%s; give every row the same "
                "count, and quote a label that holds the separator",
                line, fields, fields == 1 ? "" : "s", columns, columns == 1 ? "" : "s");
}

static void tally_whole(Tally *tally, double value) {
    size_t count = tally->counts[CONTENT_NUMBER] - 1;
    uint32_t hash = tally->wholes[count] = (uint32_t)(int64_t)fmod(value, 0x1p32);
    for (size_t i = 0; i < count; i++) tally->repeats |= tally->wholes[i] == hash;
}

static void tally_cell(CsvLayout *layout, Tally *tally, Field field) {
    if (tally->seen >= CSV_SAMPLE && tally->falls) return;
    Meaning cell = cell_meaning(field);
    bool is_number = cell.content == CONTENT_NUMBER;
    tally->skips |= !is_number || (tally->seen && cell.value != tally->last + 1);
    tally->falls |= !is_number || (tally->seen && cell.value <= tally->last);
    tally->last = cell.value;
    if (cell.content == CONTENT_MISSING || tally->seen++ >= CSV_SAMPLE) return;
    bool is_first = !tally->counts[cell.content]++;
    if (cell.content == CONTENT_LIST && is_first) tally->length = cell.length;
    if (cell.content == CONTENT_TEXT && is_first) tally->suffix = cell.suffix;
    tally->suffixed += cell.suffix && cell.suffix == tally->suffix;
    if (!is_number) return;
    tally->least = is_first ? cell.value : MIN(tally->least, cell.value);
    tally->most = is_first ? cell.value : MAX(tally->most, cell.value);
    tally->has_fractions |= cell.value != floor(cell.value);
    if (!tally->has_fractions && !tally->repeats) tally_whole(tally, cell.value);
    tally->quoted += field.quoted && !cell.mark;
    layout->has_bare_numbers |= !field.quoted;
    layout->is_padded |= field_trim(field).length < field.length;
}

bool csv_tally_record(CsvLayout *layout, const Table *table, Cursor *cursor, Error *error) {
    size_t line = cursor->line, fields = 0;
    bool overflows = false;
    for (Field field = {0}; !field.last; fields++) {
        field = cursor_take_field(cursor);
        if (field.unclosed)
            return FAIL(error,
                        "line %zu, column %zu opens a quote that is never closed; close it, or get "
                        "a complete copy",
                        line, fields + 1);
        if (fields < table->column_count)
            tally_cell(layout, &layout->tallies[fields], field);
        else
            overflows |= field_trim(field).length > 0;
    }
    return (fields >= layout->filled && !overflows) ||
           csv_refuse_ragged(line, fields, table->column_count, error);
}

// One word after every number, as in 250g, is a unit.
bool tally_is_text(const Tally *tally) {
    size_t texts = tally->counts[CONTENT_TEXT];
    return 2 * texts > MIN(tally->seen, CSV_SAMPLE) && (texts == 1 || tally->suffixed < texts);
}

bool tally_is_distinct(const Tally *tally) {
    return tally->counts[CONTENT_NUMBER] && !tally->has_fractions && !tally->repeats;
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
    HeadingSense sense = heading ? heading_sense(heading) : HEADING_MEASURES;
    bool is_whole = tally->counts[CONTENT_NUMBER] && !tally->has_fractions;
    bool is_varied = tally_is_distinct(tally) && tally->seen >= LEAST_IDS;
    bool is_flag = tally->repeats && tally->least == 0 && tally->most == 1;
    if (!tally->seen) return COLUMN_EMPTY;
    if (csv_holds_names(layout, index)) return COLUMN_TEXT;
    if (sense == HEADING_NAMES || (sense == HEADING_NAMES_IF_WHOLE && is_whole && !is_flag) ||
        (sense == HEADING_MAY_NAME && is_varied))
        return COLUMN_ID;
    // The first column of a table with a header may be an index from which rows were dropped.
    bool is_index = layout->has_header && !index && !tally->length &&
                    (!heading || (is_varied && !tally->falls));
    return is_index || tally_is_counter(tally) ? COLUMN_COUNTER : COLUMN_NUMBERS;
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
