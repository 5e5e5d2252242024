// What each column of a CSV holds, and then its separator, its width and its header.
// docs/formats.md has the rules.
#include "formats/table/internal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool refuse_ragged(size_t line, size_t fields, size_t columns, Error *error) {
    return FAIL(error,
                "line %zu has %zu field%s, and the table has %zu column%s; give every row the same "
                "count, and quote a label that holds the separator",
                line, fields, fields == 1 ? "" : "s", columns, columns == 1 ? "" : "s");
}

static void tally_cell(CsvLayout *layout, Tally *tally, Field field) {
    if (series_is_settled(&tally->series)) return;
    Meaning cell = cell_meaning(field);
    bool is_number = cell.content == CONTENT_NUMBER;
    if (!series_add(&tally->series, is_number ? cell.value : NAN, cell.content == CONTENT_MISSING))
        return;
    bool is_first = !tally->counts[cell.content]++;
    if (cell.content == CONTENT_LIST && is_first) tally->length = cell.length;
    if (cell.content == CONTENT_TEXT && is_first) tally->suffix = cell.suffix;
    tally->suffixed += cell.suffix && cell.suffix == tally->suffix;
    if (!is_number) return;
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
           refuse_ragged(line, fields, table->column_count, error);
}

// One word after every number, as in 250g, is a unit.
static bool tally_is_text(const Tally *tally) {
    size_t texts = tally->counts[CONTENT_TEXT];
    return 2 * texts > MIN(tally->series.seen, CSV_SAMPLE) &&
           (texts == 1 || tally->suffixed < texts);
}

// Whether a column is text, or digits that stand for text. A writer that quotes only text shows by
// it that digits are names, as R's of rows and factors are.
static bool holds_names(const CsvLayout *layout, size_t index) {
    const Tally *own = &layout->tallies[index];
    if (!own->quoted || own->quoted < own->counts[CONTENT_NUMBER]) return tally_is_text(own);
    return layout->has_bare_numbers;
}

static ColumnKind judge_column(const CsvLayout *layout, const Table *table, size_t index) {
    const Tally *tally = &layout->tallies[index];
    if (!tally->series.seen) return COLUMN_EMPTY;
    if (holds_names(layout, index)) return COLUMN_TEXT;
    return series_judge(&tally->series, table->columns[index].heading,
                        layout->has_header && !index && !tally->length);
}

void csv_judge_columns(const CsvLayout *layout, Table *table) {
    bool varies = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const Tally *tally = &layout->tallies[i];
        TableColumn *column = &table->columns[i];
        column->kind = judge_column(layout, table, i);
        column->channels = (uint32_t)MIN(MAX(tally->length, 1), UINT32_MAX);
        varies |= column->kind == COLUMN_NUMBERS && series_may_vary(&tally->series);
    }
    // With nothing else to sort by, a counter is what was meant.
    for (size_t i = 0; !varies && i < table->column_count; i++)
        if (table->columns[i].kind == COLUMN_COUNTER &&
            (table->columns[i].heading || !layout->has_header))
            table->columns[i].kind = COLUMN_NUMBERS;
}

enum { MAX_COLUMNS = TABLE_MAX_CHANNELS + 256, ENOUGH_ROWS = 8 };

typedef struct {
    Cursor start;
    Field first;
    size_t fields, filled;
    size_t reach;    // the count of fields up to the last that is filled
    bool has_number; // or a list
    bool has_figure; // that, or what was meant for one
    bool is_comment;
    bool is_cut_oddly; // a field holds a stray quote, or is text with commas before numbers
} Record;

typedef struct {
    Record records[CSV_SAMPLE]; // with no blank ones
    size_t count;
} Sample;

static bool is_cut_oddly(Field field) {
    const char *comma = memchr(field.start, ',', field.length - 1);
    return memchr(field.start, '"', field.length) || (comma && isdigit((unsigned char)comma[1]) &&
                                                      cell_meaning(field).content == CONTENT_TEXT);
}

static Record take_record(Cursor *cursor) {
    Record record = {.start = *cursor};
    for (Field field = {0}; !field.last;) {
        field = cursor_take_field(cursor);
        if (!record.fields++) record.first = field;
        if (!field_trim(field).length) continue;
        record.reach = record.fields;
        record.filled++;
        // With no quotes, "1 2 3 4 5" as a whole line is a row that has other separators.
        bool is_bare_line =
            record.fields == 1 && field.last && !field.quoted && *field.start != '[';
        Content content = record.has_number ? CONTENT_NUMBER : cell_meaning(field).content;
        record.has_number = content == CONTENT_NUMBER || (content == CONTENT_LIST && !is_bare_line);
        record.has_figure |= record.has_number || (content == CONTENT_UNCLEAR && !is_bare_line);
        record.is_cut_oddly |= !field.quoted && is_cut_oddly(field);
    }
    return record;
}

// Gives the separator's score: how many records it splits, with a number among the fields. A comma
// need split nothing, which serves a table of one column.
static size_t take_sample(Cursor cursor, char separator, Sample *sample) {
    size_t score = 0;
    cursor.separator = separator;
    for (sample->count = 0; sample->count < CSV_SAMPLE && cursor_find_record(&cursor);) {
        Cursor comment = cursor;
        Record record = take_record(&cursor);
        if (cursor_take_prefix(&comment, "# ") && cursor_find_record(&comment) &&
            comment.line == record.start.line) { // as NumPy writes a header
            Record words = take_record(&comment);
            if (!words.has_number) record = words;
            record.is_comment = !words.has_number;
        }
        if (record.filled) sample->records[sample->count++] = record;
        if (record.has_figure && (record.fields > 1 || separator == ','))
            score += record.is_cut_oddly ? 1 : 2;
    }
    return score;
}

// The comma comes after those that a file uses so as to have commas in its numbers. A stray one in
// a label or a title is outvoted. Labels hold spaces, so those come last.
static char choose_separator(Cursor *cursor, Sample *scratch) {
    static const char separators[] = "\t;,|";
    if (cursor_take_prefix(cursor, "sep=") && cursor->at < cursor->end) { // Excel's way to name it
        cursor->separator = *cursor->at;
        take_record(cursor);
        return cursor->separator;
    }
    size_t scores[sizeof separators] = {0}, most = 0, choice = 0;
    for (size_t i = 0; separators[i]; i++) {
        scores[i] = take_sample(*cursor, separators[i], scratch);
        most = MAX(most, scores[i]);
    }
    size_t spaced = take_sample(*cursor, ' ', scratch);
    if (spaced && 2 * most <= spaced) return ' ';
    if (!most) return ',';
    while (2 * scores[choice] <= most) choice++;
    return separators[choice];
}

// The width is that of most records that have a number. Gives 0 if none has.
static size_t count_columns(const Sample *sample, size_t *filled) {
    const Record *records = sample->records, *end = records + sample->count;
    size_t most_votes = 0, columns = 0;
    for (const Record *record = records; record < end; record++) {
        size_t votes = 0, reach = 0;
        for (const Record *other = records; other < end; other++) {
            if (other->fields != record->fields) continue;
            votes += other->has_figure;
            reach = MAX(reach, other->reach);
        }
        if (votes <= most_votes) continue;
        most_votes = votes;
        columns = record->fields;
        *filled = reach;
    }
    return columns;
}

static bool opens_with_text(const Record *record) {
    return cell_meaning(record->first).content == CONTENT_TEXT;
}

// The header, or the first item. A spreadsheet fills a title's line out with empty fields. In a
// table of one column, only the heading below it gives a title away.
static const Record *find_top(const Sample *sample, size_t filled, size_t columns) {
    const Record *record = sample->records;
    for (; record < sample->records + sample->count - 1; record++) {
        bool is_lone_heading = filled <= 2 && record->reach == filled && record[1].has_number;
        bool is_title = record->filled == 1 && !record->has_number && !is_lone_heading &&
                        (!field_trim(record->first).length ||
                         cell_meaning(record->first).content != CONTENT_MISSING);
        if (record->fields >= filled && record->reach <= columns && !is_title) break;
    }
    return record;
}

// What a record has above, or in, the columns that are not text.
typedef struct {
    size_t words, numbers;
    double first, last;
    bool has_corner; // it is empty above an index, or has a word such as "name" above text
    bool rises, is_even, has_mark;
    bool is_far;   // each number is far outside its column
    bool is_whole; // each is, above a column that has fractions
} Top;

static Top read_top(const CsvLayout *layout, size_t columns, Cursor *cursor) {
    Top top = {.rises = true, .is_even = true, .is_far = true, .is_whole = true};
    Field field = {0};
    double step = 0;
    for (size_t i = 0; !field.last; i++) {
        Meaning cell = cell_meaning(field = cursor_take_field(cursor));
        if (i >= columns || !layout->tallies[i].series.seen) continue;
        const Tally *tally = &layout->tallies[i];
        bool is_text = tally_is_text(tally),
             is_index = is_text || series_is_counter(&tally->series);
        top.has_corner |= (is_text && (field_is(field, "name") || field_is(field, "label"))) ||
                          (!i && !field_trim(field).length &&
                           (is_index || (!tally->series.skips && tally->series.least == 0)));
        if (is_text) continue;
        top.words += (cell.content == CONTENT_TEXT && !(cell.suffix && tally->suffixed)) ||
                     (cell.content == CONTENT_UNCLEAR && !tally->counts[CONTENT_UNCLEAR]);
        if (cell.content != CONTENT_NUMBER) continue;
        double width = tally->series.most - tally->series.least, rise = cell.value - top.last;
        if (top.numbers == 0) top.first = cell.value;
        if (top.numbers == 1) step = rise;
        top.rises &= !top.numbers || rise > 0;
        top.is_even &= top.rises && (!top.numbers || fabs(rise - step) <= step / 1000);
        top.is_far &=
            tally->series.seen >= ENOUGH_ROWS && (!top.numbers || rise != 0) &&
            (cell.value > tally->series.most + width || cell.value < tally->series.least - width);
        top.is_whole &= !cell.mark && tally->series.has_fractions;
        top.has_mark |= cell.mark != 0;
        top.last = cell.value;
        top.numbers++;
    }
    return top;
}

// Whether the numbers look like headings, such as years or wavelengths. A short row of an item's
// may well rise by chance.
static bool is_series(Top top, Top next) {
    if (top.numbers < 2 || !top.rises) return false;
    if (top.is_even && top.numbers > 3) return !next.is_even;
    if (top.is_even && top.first == 0 && top.last == (double)top.numbers - 1)
        return top.is_whole || (MAX(next.first, next.last) > 1 && next.first != top.last + 1);
    if (top.has_mark) return false;
    if (top.first > 1800 && top.last < 2200)
        return !next.rises || next.first < 1800 || next.last > 2200;
    return !next.rises && top.numbers > (top.is_whole ? 2 : 7);
}

// Numbers are headings on two signs of it. One leaves it in doubt.
static bool judge_header(Top top, Top next, size_t line, bool *is_header, Table *table,
                         Error *error) {
    bool rises = is_series(top, next), is_far = top.is_far && top.numbers > 1;
    bool is_unlike = top.is_whole && top.numbers > 2 && (is_far || (top.is_even && top.first == 0));
    *is_header = top.words > top.numbers || (top.has_corner && top.rises) ||
                 (rises && (top.words || is_unlike));
    if (*is_header && !top.words && !top.has_corner)
        table_warn(table, "line %zu is taken as headings; add --header no if it is an item", line);
    return *is_header || !(top.words || top.has_corner || rises || is_far) ||
           FAIL(error,
                "line %zu could be headings or an item, as it has %s; add --header yes or "
                "--header no",
                line,
                top.words        ? "both text and numbers above columns of numbers"
                : is_far         ? "numbers far from those below"
                : top.has_corner ? "numbers, but no label"
                                 : "numbers that rise");
}

static bool take_headings(const Record *header, size_t first, Table *table, Error *error) {
    Cursor cursor = header->start;
    Field field = {0};
    for (size_t i = first; !field.last && i < table->column_count; i++) {
        field = cursor_take_field(&cursor);
        Bytes text = {0};
        if (field_trim(field).length) field_copy(field_trim(field), &text);
        if (!bytes_check(&text, error)) return false;
        table->columns[i].heading = (char *)text.data;
    }
    return true;
}

// Nothing is passed over that could be an item, or a header of the wrong width. A spreadsheet that
// writes 1,5 saves a lone column with no separator to show it.
static bool check_above(const Sample *sample, const Record *top, const CsvLayout *layout,
                        TableHeader header, size_t columns, Error *error) {
    for (const Record *record = sample->records; record < top; record++) {
        bool is_prose = record->filled == 1 ? !record->has_number
                                            : opens_with_text(record) && layout->has_header;
        if (!is_prose && !record->is_comment)
            return refuse_ragged(record->start.line, record->fields, columns, error);
    }
    const Tally *tallies = layout->tallies;
    bool are_whole = columns == 2 && top->start.separator == ',' && !tally_is_text(tallies) &&
                     !tally_is_text(tallies + 1) && !tallies[0].series.has_fractions &&
                     !tallies[1].series.has_fractions;
    return header || layout->has_header || !are_whole || top == sample->records ||
           top[-1].fields > 1 || top[-1].start.line + 1 != top->start.line ||
           FAIL(error,
                "line %zu could be a title over two columns, or a heading over decimal commas; add "
                "--header no for the first, or write decimal points",
                top[-1].start.line);
}

// R's write.table gives the column of row names no heading. Between commas, bare digits could as
// well be the whole part of a decimal.
static bool has_short_header(const Sample *sample, const Record *top, const CsvLayout *layout,
                             size_t columns) {
    const Tally *first = layout->tallies;
    if (top == sample->records || top[-1].fields + 1 != columns || top[-1].filled + 1 != columns ||
        top[-1].start.line + 1 != top->start.line || top[-1].is_comment ||
        (top[-1].has_number && !top[-1].first.quoted))
        return false;
    return holds_names(layout, 0) ||
           (columns > 2 &&
            (top->start.separator == ',' ? series_is_counter(&first->series)
                                         : first->series.seen && !first->series.has_fractions));
}

bool csv_find_layout(const Bytes *file, TableHeader header, CsvLayout *layout, Table *table,
                     Error *error) {
    const char *text = (const char *)file->data;
    Cursor start = {.at = text, .end = text + file->size, .line = 1};
    cursor_take_prefix(&start, "\xef\xbb\xbf");
    Sample sample;
    start.separator = choose_separator(&start, &sample);
    take_sample(start, start.separator, &sample);
    size_t columns = count_columns(&sample, &layout->filled);
    if (!columns)
        return FAIL(error,
                    "there is no row of numbers in the first %d lines; give a row for each item, "
                    "with commas between plain numbers",
                    CSV_SAMPLE);
    if (layout->filled > MAX_COLUMNS) return table_check_size(1, layout->filled, error);
    columns = MIN(columns, MAX_COLUMNS);
    if (!(layout->tallies = allocate(columns, sizeof *layout->tallies, error)) ||
        !(table->columns = allocate(columns, sizeof *table->columns, error)))
        return false;
    table->column_count = columns;

    const Record *top = find_top(&sample, layout->filled, columns);
    for (const Record *record = top + 1; record < sample.records + sample.count; record++) {
        Cursor row = record->start;
        if (!csv_tally_record(layout, table, &row, error)) return false;
    }
    Cursor cursor = top->start;
    Top seen = read_top(layout, columns, &cursor), next = read_top(layout, columns, &cursor);
    bool is_short =
        header != HEADER_NO && !seen.words && has_short_header(&sample, top, layout, columns);
    top -= is_short;
    layout->has_header = is_short || header == HEADER_YES;
    if (!is_short && !header &&
        !judge_header(seen, next, top->start.line, &layout->has_header, table, error))
        return false;
    if (!check_above(&sample, top, layout, header, columns, error)) return false;
    memset(layout->tallies, 0, columns * sizeof *layout->tallies);

    layout->body = layout->has_header || top > sample.records ? top->start : start;
    if (!layout->has_header) return true;
    take_record(&layout->body);
    return take_headings(top, is_short, table, error);
}
