// The separator, the width and the header.
#include "io/table/csv_layout.h"

#include "core/size.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = TABLE_MAX_CHANNELS + 256, ENOUGH_ROWS = 8 };

typedef struct {
    Cursor start;
    Field first;
    size_t fields, filled;
    size_t reach;    // the count of fields up to the last that is filled
    bool has_number; // or a list
    bool has_figure; // that, or what was meant for one
    bool splits_quotes, is_comment;
} Record;

typedef struct {
    Record records[CSV_SAMPLE]; // with no blank ones
    size_t count;
} Sample;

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
        record.splits_quotes |= !field.quoted && memchr(field.start, '"', field.length);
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
            score += record.splits_quotes ? 1 : 2;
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

// What the top record has above the columns that are not text.
typedef struct {
    size_t words, numbers;
    bool has_corner; // above the first column or the labels, it is empty or such as "name"
    bool is_series;  // the numbers rise by even steps, and those of the next record do not
    bool is_far;     // each is far outside its column
    bool is_whole;   // they all are, above columns that have fractions
    double first;
} Top;

static bool rises_evenly(const CsvLayout *layout, size_t columns, Cursor cursor) {
    double last = 0, step = 0;
    size_t count = 0;
    Field field = {0};
    for (size_t i = 0; !field.last && i < columns; i++) {
        Meaning cell = cell_meaning(field = cursor_take_field(&cursor));
        if (cell.content != CONTENT_NUMBER || tally_is_text(&layout->tallies[i])) continue;
        if (count == 1) step = cell.value - last;
        if (count++ && (step <= 0 || fabs(cell.value - last - step) > step / 1000)) return false;
        last = cell.value;
    }
    bool are_years = last > 1800 && last < 2200;
    return count > 2 || (count && last == (double)count - 1 && (count == 1 || step == 1)) ||
           (count == 2 && step == 1 && are_years);
}

static Top read_top(const CsvLayout *layout, size_t columns, const Record *record) {
    Top top = {.is_far = true, .is_whole = true};
    Cursor cursor = record->start;
    Field field = {0};
    double last = NAN;
    for (size_t i = 0; !field.last && i < columns; i++) {
        const Tally *tally = &layout->tallies[i];
        Meaning cell = cell_meaning(field = cursor_take_field(&cursor));
        top.has_corner |= field_is(field, "name") || field_is(field, "label") ||
                          (!i && tally->seen && !field_trim(field).length);
        if (!tally->seen || tally_is_text(tally)) continue;
        top.words += cell.content == CONTENT_TEXT ||
                     (cell.content == CONTENT_UNCLEAR && !tally->counts[CONTENT_UNCLEAR]);
        if (cell.content != CONTENT_NUMBER) continue;
        if (!top.numbers++) top.first = cell.value;
        double width = tally->most - tally->least;
        top.is_far &= tally->seen >= ENOUGH_ROWS && cell.value != last &&
                      (cell.value > tally->most + width || cell.value < tally->least - width);
        top.is_whole &= !cell.mark && tally->has_fractions;
        last = cell.value;
    }
    top.is_far &= top.numbers > 1;
    top.is_series =
        rises_evenly(layout, columns, record->start) && !rises_evenly(layout, columns, cursor);
    return top;
}

// Numbers are headings, such as years or wavelengths, on two signs of it. One leaves it in doubt.
static bool judge_header(Top top, size_t line, bool *is_header, Table *table, Error *error) {
    bool is_odd = top.is_far || (top.is_series && top.numbers > 1);
    bool is_unlike = top.numbers > 2 && top.is_whole && (top.is_far || top.first == 0);
    *is_header =
        top.words > top.numbers || (top.is_series && (top.words || top.has_corner || is_unlike));
    if (*is_header && !top.words && !top.has_corner)
        table_warn(table, "line %zu is taken as headings; add --header no if it is an item", line);
    return *is_header || !(top.words || is_odd) ||
           FAIL(error,
                "line %zu could be headings or an item, as it has %s; add --header yes or "
                "--header no",
                line,
                top.words    ? "both text and numbers above columns of numbers"
                : top.is_far ? "numbers far from those below"
                             : "numbers that count up");
}

static bool take_headings(const Record *header, size_t first, Table *table, Error *error) {
    Cursor cursor = header->start;
    Field field = {0};
    for (size_t i = first; !field.last && i < table->column_count; i++) {
        field = cursor_take_field(&cursor);
        Bytes text = {0};
        if (field_trim(field).length && !field_copy(field_trim(field), &text, error)) return false;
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
            return csv_refuse_ragged(record->start.line, record->fields, columns, error);
    }
    const Tally *tallies = layout->tallies;
    bool are_whole = columns == 2 && top->start.separator == ',' && !tally_is_text(tallies) &&
                     !tally_is_text(tallies + 1) && !tallies[0].has_fractions &&
                     !tallies[1].has_fractions;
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
    return csv_holds_names(layout, 0) ||
           (columns > 2 && (top->start.separator == ',' ? tally_is_counter(first)
                                                        : first->seen && !first->has_fractions));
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
        Cursor cursor = record->start;
        if (!csv_tally_record(layout, table, &cursor, error)) return false;
    }
    Top seen = read_top(layout, columns, top);
    bool is_short =
        header != HEADER_NO && !seen.words && has_short_header(&sample, top, layout, columns);
    top -= is_short;
    layout->has_header = is_short || header == HEADER_YES;
    if (!is_short && !header &&
        !judge_header(seen, top->start.line, &layout->has_header, table, error))
        return false;
    if (!check_above(&sample, top, layout, header, columns, error)) return false;
    memset(layout->tallies, 0, columns * sizeof *layout->tallies);

    layout->body = layout->has_header || top > sample.records ? top->start : start;
    if (!layout->has_header) return true;
    take_record(&layout->body);
    return take_headings(top, is_short, table, error);
}
