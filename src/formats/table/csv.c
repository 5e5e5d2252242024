// Tables as text, in the forms that spreadsheets, pandas and NumPy save. Reading takes two passes:
// one counts the rows and learns what the columns hold, and then all cores read them.
#include "base/parallel.h"
#include "formats/table/internal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_BYTES = 1 << 18 };

typedef struct {
    Field field;
    size_t line; // from 1; 0 is no place
    const TableColumn *column;
} Place;

// A run of rows, and the first place in it of each thing that may be refused.
typedef struct {
    Cursor start;
    size_t first;
    Place fault, point, comma;
    bool mark_is_decimal; // some number shows that its point or comma is not for thousands
} Band;

typedef struct {
    CsvLayout layout;
    Band *bands;
    size_t band_count;
    Field **texts; // for each column whose text is kept, its field in each row; else NULL
    const TableOptions *options;
    Table *table;
} Reader;

// Blank rows count, so that an item's number is its row's, but not those at the end.
static bool count_rows(Reader *reader, Error *error) {
    Table *table = reader->table;
    Cursor cursor = reader->layout.body;
    size_t most_bands = (size_t)(cursor.end - cursor.at) / BAND_BYTES + 1, items = 0;
    if (!(reader->bands = allocate(most_bands, sizeof *reader->bands, error))) return false;
    for (size_t row = 0; cursor_find_record(&cursor); row++) {
        size_t count = reader->band_count;
        if (!count || cursor.at - reader->bands[count - 1].start.at >= BAND_BYTES)
            reader->bands[reader->band_count++] = (Band){.start = cursor, .first = row};
        if (cursor_take_blank_record(&cursor)) continue;
        if (row >= TABLE_MAX_ITEMS)
            return FAIL(error, "line %zu is past the limit of %d items; sort a part of them",
                        cursor.line, TABLE_MAX_ITEMS);
        if (!csv_tally_record(&reader->layout, table, &cursor, error)) return false;
        table->count = row + 1;
        items++;
    }
    table->blanks = table->count - items;
    return true;
}

// Gives false for a cell that is not what its column holds.
static bool read_cell(Band *band, const Place *place, double *values) {
    size_t channels = place->column->channels;
    Meaning cell;
    cell_read(place->field, &cell, values, channels);
    if (cell.content == CONTENT_LIST) return cell.length == channels;
    for (size_t c = 0; cell.content == CONTENT_MISSING && c < channels; c++) values[c] = NAN;
    if (cell.content != CONTENT_NUMBER) return cell.content == CONTENT_MISSING;
    *values = cell.value;
    Place *first = cell.mark == '.' ? &band->point : &band->comma;
    if (cell.mark && !first->line) *first = *place;
    band->mark_is_decimal |= cell.mark && !cell.may_be_groups;
    return channels == 1;
}

static bool read_row(const Reader *reader, Band *band, Cursor *cursor, size_t row) {
    const Table *table = reader->table;
    double *values = (double *)table->values + row * table->channels;
    table->is_blank[row] = cursor_take_blank_record(cursor);
    Place place = {.field.last = table->is_blank[row]};
    for (size_t i = 0; i < table->column_count; i++) {
        place.column = &table->columns[i];
        place.line = cursor->line;
        place.field =
            place.field.last ? (Field){.start = "", .last = true} : cursor_take_field(cursor);
        if (reader->texts[i]) reader->texts[i][row] = place.field;
        if (!place.column->is_used) continue;
        if (!read_cell(band, &place, values)) {
            band->fault = place;
            return false;
        }
        values += place.column->channels;
    }
    while (!place.field.last) place.field = cursor_take_field(cursor);
    return true;
}

static void read_band(void *context, size_t index) {
    const Reader *reader = context;
    Band *band = &reader->bands[index];
    size_t end = index + 1 < reader->band_count ? band[1].first : SIZE_MAX;
    Cursor cursor = band->start;
    for (size_t row = band->first; row < MIN(end, reader->table->count); row++)
        if (!cursor_find_record(&cursor) || !read_row(reader, band, &cursor, row)) return;
}

static bool refuse_at(const Reader *reader, Place place, const char *fault, Error *error) {
    const Table *table = reader->table;
    size_t number = (size_t)(place.column - table->columns) + 1;
    const char *heading = place.column->heading;
    return FAIL(error,
                "line %zu, column %zu%s%s%s: '%s' %s. Or make the column the label with --label "
                "%zu, or leave it out %s-%zu",
                place.line, number, heading ? " (" : "",
                heading ? column_name(table, place.column).text : "", heading ? ")" : "",
                field_excerpt(place.field).text, fault, number,
                reader->options->channels ? "by ending the list of --channels with ,"
                                          : "with --channels ",
                number);
}

static bool refuse_cell(const Reader *reader, Place place, Error *error) {
    Meaning cell = cell_meaning(place.field);
    if (cell.content == CONTENT_UNCLEAR) return refuse_at(reader, place, cell.fault, error);
    if (cell.content == CONTENT_TEXT)
        return refuse_at(reader, place,
                         cell.suffix ? "is no number; save it with no unit"
                                     : "is no number; correct it, or delete the line",
                         error);
    Error fault;
    error_set(&fault, "has a length of %zu, and others in its column of %u; make them alike",
              MAX(cell.length, 1), place.column->channels);
    return refuse_at(reader, place, fault.message, error);
}

// Semicolons are the sign of a spreadsheet that writes decimal commas.
static bool check_bands(const Reader *reader, Error *error) {
    Table *table = reader->table;
    Place point = {0}, comma = {0};
    bool is_decimal = false, has_semicolons = reader->layout.body.separator == ';';
    for (const Band *band = reader->bands; band < reader->bands + reader->band_count; band++) {
        if (band->fault.line) return refuse_cell(reader, band->fault, error);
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
    if (point.line && !is_decimal && has_semicolons)
        table_warn(table,
                   "'%s' on line %zu is taken to have a decimal point, and not one for thousands",
                   field_excerpt(point.field).text, point.line);
    return !comma.line || is_decimal || has_semicolons ||
           refuse_at(reader, comma,
                     "could have a decimal comma or one for thousands; save the numbers with "
                     "decimal points and no commas",
                     error);
}

// Where numbers have spaces round them, those round a label are not part of it either.
static bool copy_texts(const Reader *reader, size_t index, Error *error) {
    const Table *table = reader->table;
    TableColumn *column = &table->columns[index];
    bool padded = reader->layout.is_padded;
    for (size_t row = 0; row < table->count; row++) {
        Field field = reader->texts[index][row];
        field_copy(padded && !field.quoted ? field_trim(field) : field, &column->text);
    }
    if (!bytes_check(&column->text, error) ||
        !(column->cells = allocate(table->count, sizeof *column->cells, error)))
        return false;
    const char *text = (const char *)column->text.data;
    for (size_t row = 0; row < table->count; row++, text += strlen(text) + 1)
        column->cells[row] = text;
    return true;
}

static void warn_of_total(Table *table) {
    Field label = field_of(table->label->cells[table->count - 1]);
    if (field_is(label, "total") || field_is(label, "sum") || field_is(label, "grand total"))
        table_warn(table, "the last row, '%s', is taken as an item; delete it if it sums the rest",
                   field_excerpt(label).text);
}

static bool read_rows(Reader *reader, Error *error) {
    Table *table = reader->table;
    table->precise = true;
    if (!(table->values = allocate(table->count * table->channels, sizeof(double), error)) ||
        !(table->is_blank = allocate(table->count, sizeof *table->is_blank, error)) ||
        !(reader->texts = allocate(table->column_count, sizeof(Field *), error)))
        return false;
    for (size_t i = 0; i < table->column_count; i++) {
        const TableColumn *column = &table->columns[i];
        bool could_name =
            column->kind == COLUMN_NUMBERS
                ? series_is_distinct(&reader->layout.tallies[i].series) && table->channels > 1
                : column->kind != COLUMN_EMPTY;
        if ((column == table->label || (reader->options->keeps_names && could_name)) &&
            !(reader->texts[i] = allocate(table->count, sizeof(Field), error)))
            return false;
    }
    parallel_for(reader->band_count, read_band, reader);
    if (!check_bands(reader, error)) return false;
    for (size_t i = 0; i < table->column_count; i++)
        if (reader->texts[i] && !copy_texts(reader, i, error)) return false;
    if (table->label) warn_of_total(table);
    return true;
}

bool csv_read(Source *source, const TableOptions *options, Table *table, Error *error) {
    if (!source_fill(source, SIZE_MAX, error)) return false;
    const Bytes *file = &source->bytes;
    const uint8_t *zero = memchr(file->data, 0, file->size);
    if (zero)
        return FAIL(error,
                    "byte %zu is zero, as in UTF-16 text or a file that is not text; save the "
                    "table as CSV in UTF-8",
                    (size_t)(zero - file->data));
    Reader reader = {.options = options, .table = table};
    bool ok = csv_find_layout(file, options->header, &reader.layout, table, error) &&
              count_rows(&reader, error);
    if (ok) csv_judge_columns(&reader.layout, table);
    ok = ok && table_choose_columns(table, options, error) && read_rows(&reader, error);
    for (size_t i = 0; reader.texts && i < table->column_count; i++) free(reader.texts[i]);
    free(reader.texts);
    free(reader.layout.tallies);
    free(reader.bands);
    return ok;
}

// Whatever a reader could split, trim, or take for a number, a comment or a formula, gets quotes.
static bool is_plain(const char *label) {
    if (!isalpha((unsigned char)*label)) return false;
    while (isalnum((unsigned char)*label) || (*label && strchr("_-./", *label))) label++;
    return !*label;
}

// Quotes do not keep a spreadsheet from running a formula, and some look for one past white space.
static bool is_formula(const char *label) {
    char first = label[strspn(label, " \t\r\n")];
    return first && strchr("=+-@", first) &&
           cell_meaning(field_of(label)).content != CONTENT_NUMBER;
}

static void quote_label(const char *label, Bytes *file) {
    if (!bytes_reserve(file, 2 * strlen(label) + 3)) return;
    file->data[file->size++] = '"';
    if (is_formula(label)) file->data[file->size++] = '\'';
    for (; *label; label++) {
        if (*label == '"') file->data[file->size++] = '"';
        file->data[file->size++] = *label;
    }
    file->data[file->size++] = '"';
}

static void print_label(const char *label, Bytes *file) {
    if (is_plain(label))
        bytes_append(file, label, strlen(label));
    else
        quote_label(label, file);
}

static void show_label(const char *label, Bytes *file) {
    char *shown = malloc(4 * strlen(label) + 1);
    file->failed |= !shown;
    if (!shown) return;
    text_show(label, shown);
    print_label(shown, file);
    free(shown);
}

// In the items' order, so that the lines can be set beside those of the input.
void csv_print(const ItemGrid *grid, char separator, bool for_terminal, Bytes *file) {
    size_t cells = (size_t)grid->width * grid->height;
    // Each item's first cell, and after those each cell's next with the same item. All are from 1.
    uint32_t *firsts = calloc(grid->count + cells, sizeof *firsts);
    file->failed |= !firsts;
    if (!firsts) return;
    uint32_t *nexts = firsts + grid->count;
    for (size_t i = cells; i--;) {
        if (grid->cells[i] == GRID_EMPTY) continue;
        nexts[i] = firsts[grid->cells[i]];
        firsts[grid->cells[i]] = i + 1;
    }
    bytes_print(file, "label%crow%ccolumn\n", separator, separator);
    for (size_t item = 0; item < grid->count; item++) {
        for (uint32_t place = firsts[item]; place; place = nexts[place - 1]) {
            if (grid->labels)
                (for_terminal ? show_label : print_label)(grid->labels[item], file);
            else
                bytes_print(file, "%zu", item);
            bytes_print(file, "%c%u%c%u\n", separator, (place - 1) / grid->width, separator,
                        (place - 1) % grid->width);
        }
    }
    free(firsts);
}
