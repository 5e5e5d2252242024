#include "io/table/csv_layout.h"

#include "core/size.h"
#include "io/table/csv_sample.h"

#include <stdio.h>
#include <string.h>

enum { MAX_OTHER_COLUMNS = 256, FIRST_YEAR = 1800, LAST_YEAR = 2200 };

bool csv_refuse_ragged(size_t line, size_t fields, size_t columns, Error *error) {
    return FAIL(error,
                "line %zu has %zu field%s, and the table has %zu column%s; give every row the same "
                "count, and quote a label that holds the separator",
                line, fields, fields == 1 ? "" : "s", columns, columns == 1 ? "" : "s");
}

static bool is_comment(const Record *record) { return *record->start.at == '#'; }

static bool opens_with_text(const Record *record) {
    Cursor cursor = record->start;
    return field_meaning(cursor_take_field(&cursor)).content == CONTENT_TEXT;
}

static bool is_full(const Record *record, size_t columns) {
    return record->fields >= columns && record->reach <= columns;
}

// The header or the first item. A spreadsheet fills out a title's line with empty fields, and in a
// table of one column, only the header below it gives a title away.
static const Record *find_top(const Sample *sample) {
    const Record *record = sample->records, *last = record + sample->count - 1;
    for (; record < last; record++) {
        bool is_title = record->filled == 1 && opens_with_text(record);
        bool heads_values = is_full(record + 1, sample->columns) && record[1].values;
        bool may_be_passed = is_title ? sample->columns > 1 || !heads_values
                                      : is_comment(record) && !record->values && !heads_values;
        if (is_full(record, sample->columns) && !may_be_passed) break;
    }
    return record;
}

// Writers that quote only text show by it that a first column of digits holds labels.
static bool opens_with_quoted_digits(const Record *record) {
    Cursor cursor = record->start;
    Field first = cursor_take_field(&cursor);
    return first.quoted && !first.last && !field_meaning(first).mark &&
           !cursor_take_field(&cursor).quoted;
}

// Gives whether any number has a decimal mark.
static bool count_contents(CsvLayout *layout, const Record *record) {
    Cursor cursor = record->start;
    Field field = {0};
    bool has_mark = false;
    for (Column *column = layout->columns; !field.last && column < layout->columns + layout->count;
         column++) {
        Meaning meaning = field_meaning(field = cursor_take_field(&cursor));
        if (column == layout->columns && opens_with_quoted_digits(record))
            meaning.content = CONTENT_TEXT;
        column->texts += meaning.content == CONTENT_TEXT;
        column->values += meaning.content != CONTENT_TEXT && meaning.content != CONTENT_EMPTY;
        has_mark |= meaning.mark != 0;
        layout->padded |=
            meaning.content == CONTENT_NUMBER && field_trim(field).length < field.length;
    }
    return has_mark;
}

// What the top record has above the columns that hold numbers.
typedef struct {
    size_t words, values;
    bool counts;   // the values are 0, 1, 2... as pandas heads columns with no names, or are years
    bool no_first; // the first field is empty, as above pandas's index
    bool has_name; // a field is a heading for names
} Top;

static Top read_top(CsvLayout *layout, const Record *record, bool is_alone) {
    Top top = {.counts = true};
    Cursor cursor = record->start;
    Field field = {0};
    double first = 0;
    for (size_t i = 0; !field.last && i < layout->count; i++) {
        Column *column = &layout->columns[i];
        Meaning meaning = field_meaning(column->heading = field = cursor_take_field(&cursor));
        if (meaning.content == CONTENT_EMPTY) {
            top.no_first |= !i && column->values + column->texts;
        } else if (meaning.content == CONTENT_TEXT) {
            top.has_name |= column_is_name(column);
            top.words += !is_alone && column->values >= MAX(column->texts, 1);
        } else if (column->values >= column->texts) {
            if (!top.values) first = meaning.value;
            top.counts &= meaning.content == CONTENT_NUMBER && !meaning.mark &&
                          meaning.value == first + (double)top.values;
            top.values++;
        }
    }
    top.counts &= top.values && (first == 0 || (first >= FIRST_YEAR && first <= LAST_YEAR));
    return top;
}

static bool judge_header(Top top, size_t line, bool has_decimals, bool *is_header, Table *table,
                         Error *error) {
    bool is_named = top.words || top.no_first, is_numbered = top.counts && top.values > 1;
    *is_header = (is_named && (!top.values || is_numbered)) ||
                 (top.counts && (top.no_first || top.has_name));
    if (*is_header) return true;
    if (is_named)
        return FAIL(
            error,
            "line %zu has numbers, but also %s; correct it, or add --header yes if it holds "
            "headings",
            line, top.words ? "text in a column of numbers" : "an empty field in column 1");
    if (is_numbered && has_decimals)
        return FAIL(error,
                    "line %zu counts up, so it could be headings or an item; add --header yes or "
                    "--header no",
                    line);
    if (is_numbered)
        (void)snprintf(table->warning, sizeof table->warning,
                       "line %zu counts up, and is taken as an item; add --header yes if it holds "
                       "headings",
                       line);
    return true;
}

// Nothing is passed over that could be an item, or a header of the wrong width.
static bool check_above(const Sample *sample, const Record *top, bool has_header, Error *error) {
    for (const Record *record = sample->records; record < top; record++) {
        bool is_prose = opens_with_text(record) && (has_header || record->filled == 1);
        if (!is_prose && !(is_comment(record) && !record->values))
            return csv_refuse_ragged(record->start.line, record->fields, sample->columns, error);
    }
    return true;
}

// A spreadsheet that writes 1,5 saves a lone column with no separator to show it.
static bool may_be_decimal_commas(const Sample *sample, const Record *top, bool has_decimals) {
    return top > sample->records && !is_comment(top - 1) && top[-1].fields == 1 &&
           !top[-1].values && top[-1].start.line + 1 == top->start.line &&
           top->start.separator == ',' && sample->columns == 2 && top->values == 2 && !has_decimals;
}

bool csv_find_layout(const Bytes *file, const TableOptions *options, CsvLayout *layout,
                     Table *table, Error *error) {
    *layout = (CsvLayout){0};
    Sample sample;
    if (!sample_take(file, &sample, error) ||
        (sample.columns > TABLE_MAX_CHANNELS + MAX_OTHER_COLUMNS &&
         !table_check_size(1, sample.columns, error)) ||
        !(layout->columns = allocate(sample.columns, sizeof *layout->columns, error)))
        return false;
    layout->count = sample.columns;

    const Record *top = find_top(&sample), *end = sample.records + sample.count;
    bool has_decimals = false, has_header = options->header == HEADER_YES;
    for (const Record *record = top + 1; record < end; record++)
        has_decimals |= count_contents(layout, record);
    Top seen = read_top(layout, top, top + 1 == end);
    if (!options->header && may_be_decimal_commas(&sample, top, has_decimals))
        return FAIL(error,
                    "line %zu could be a title over two columns, or a heading over decimal commas; "
                    "add --header no for the first, or write decimal points",
                    top[-1].start.line);
    if ((!options->header &&
         !judge_header(seen, top->start.line, has_decimals, &has_header, table, error)) ||
        !check_above(&sample, top, has_header, error))
        return false;

    layout->body = top->start;
    if (has_header) {
        while (!cursor_take_field(&layout->body).last) continue;
    } else {
        count_contents(layout, top);
        for (size_t i = 0; i < layout->count; i++)
            layout->columns[i].heading = (Field){.start = ""};
    }
    return csv_choose_roles(layout, has_header, options->label, table, error);
}
