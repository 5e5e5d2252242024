// A script seldom lists a folder in the shell's order, or spells its paths in the same way. So
// files and rows are paired in rounds: by whole paths first, and then by ever fewer of their last
// folders, each time by the exact name and then by the name without its extension.
#include "cli/task.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FOLDERS = 16, WHOLE_PATH = MAX_FOLDERS + 1, MAX_EXTENSION = 12 };

#define NO_ROW UINT32_MAX

// A path as hashes of its parts. It may come from another system, so both slashes part them.
typedef struct {
    uint64_t exact, stem;
    uint64_t folders[MAX_FOLDERS + 1]; // of the last 0, 1, 2... folders together
    uint32_t depth;                    // the count of folders
    uint32_t index;                    // of the file, or of the row
    bool is_row;
    uint64_t key; // in this round
} Name;

static uint64_t hash_part(uint64_t hash, const char *start, const char *end, bool ignores_case) {
    for (const char *at = start; at < end; at++)
        hash =
            hash_text(hash, (char[]){(char)(ignores_case ? tolower((unsigned char)*at) : *at), 0});
    return hash_text(hash, "/");
}

// A table of IDs has 123, or 123.0, for the file 000123.jpg.
static uint64_t hash_stem(const char *start, const char *end) {
    const char *digits_end = start + strspn(start, "0123456789");
    if (end - digits_end == 2 && !strncmp(digits_end, ".0", 2)) end = digits_end;
    while (digits_end >= end && end - start > 1 && *start == '0') start++;
    return hash_part(HASH_START, start, end, true);
}

static const char *part_before(const char *start, const char *end) {
    while (end > start && end[-1] != '/' && end[-1] != '\\') end--;
    return end;
}

// Digits alone, as in scan.001, are no extension.
static const char *stem_end(const char *name, const char *end) {
    bool has_letter = false;
    for (const char *at = end - 1; at > name && end - at <= MAX_EXTENSION + 1; at--) {
        if (*at == '.') return has_letter ? at : end;
        if (!isalnum((unsigned char)*at)) break;
        has_letter |= isalpha((unsigned char)*at) != 0;
    }
    return end;
}

typedef struct {
    const char *start;
    size_t length;
} Span;

static Span span_of(const char *text) { return (Span){text, strlen(text)}; }

// Without spaces at its ends, the query of a URL, or the quotes that Python prints round bytes.
static Span path_in(const char *cell) {
    static const char spaces[] = " \t\x1a"; // the last ends a DOS text file
    Span path = span_of(cell + strspn(cell, spaces));
    while (path.length && strchr(spaces, path.start[path.length - 1])) path.length--;
    if (path.length > 3 && !strncmp(path.start, "b'", 2) && path.start[path.length - 1] == '\'')
        return (Span){path.start + 2, path.length - 3};
    if (strstr(cell, "://")) path.length = MIN(path.length, strcspn(path.start, "?"));
    return path;
}

static Name read_name(Span path) {
    const char *end = path.start + path.length, *part = part_before(path.start, end);
    Name name = {.exact = hash_part(HASH_START, part, end, false),
                 .stem = hash_stem(part, stem_end(part, end))};
    while (part > path.start && name.depth < MAX_FOLDERS) {
        part = part_before(path.start, end = part - 1);
        if (part == end || (end - part == 1 && *part == '.')) continue;
        name.folders[name.depth + 1] = hash_part(name.folders[name.depth], part, end, true);
        name.depth++;
    }
    return name;
}

static int compare_names(const void *first, const void *second) {
    const Name *a = first, *b = second;
    if (a->key != b->key) return compare_uint64(&a->key, &b->key);
    if (a->is_row != b->is_row) return a->is_row - b->is_row;
    return (a->index > b->index) - (a->index < b->index);
}

typedef struct {
    uint32_t row;       // or NO_ROW
    uint32_t rivals;    // the rows that it could not be told between
    uint32_t unmatched; // its first folders, which the row's path does not have
    bool conflicts;     // the row's path has others in their place
    bool by_order;      // its row is one of several that are spelled alike
} Pairing;

typedef struct {
    const char *const *files;
    size_t count;
    uint64_t *stems;   // the files', in rising order
    Bytes names;       // those that are not paired yet
    Pairing *pairings; // by the column in hand,
    Pairing *best;     // and by the best so far
} Search;

// A row may have no extension, or several, as a.jpg.npy does. So they come off one at a time.
static bool find_stem(const Search *search, Span path, uint64_t *stem) {
    const char *end = path.start + path.length, *name = part_before(path.start, end);
    for (const char *last = NULL; end != last; end = stem_end(name, last = end)) {
        *stem = hash_stem(name, end);
        if (bsearch(stem, search->stems, search->count, sizeof *stem, compare_uint64)) return true;
    }
    return false;
}

static void list_stems(Search *search) {
    for (size_t i = 0; i < search->count; i++)
        search->stems[i] = read_name(span_of(search->files[i])).stem;
    qsort(search->stems, search->count, sizeof *search->stems, compare_uint64);
}

// Lists the rows that have the stem of a file, and the files. Sets `any` if there is such a row,
// and else lists nothing.
static bool list_names(Search *search, const Table *table, const TableColumn *column, bool *any,
                       Error *error) {
    search->names.size = 0;
    for (size_t i = 0; i < search->count; i++) search->pairings[i] = (Pairing){.row = NO_ROW};
    for (size_t i = 0; i < table->count; i++) {
        Span path = path_in(column->cells[i]);
        uint64_t stem;
        if (!find_stem(search, path, &stem)) continue;
        Name row = read_name(path);
        row.stem = stem;
        row.index = i;
        *any = row.is_row = true;
        bytes_append(&search->names, &row, sizeof row);
    }
    for (size_t i = 0; *any && i < search->count; i++) {
        Name file = read_name(span_of(search->files[i]));
        file.index = i;
        bytes_append(&search->names, &file, sizeof file);
    }
    return bytes_check(&search->names, error);
}

static bool share_folder(const Name *names, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (names[i].folders[names[i].depth] != names->folders[names->depth]) return false;
    return true;
}

// One row serves a.jpg and a.tif alike. Rows that are spelled the same, such as each album's
// cover.jpg, go to as many files in order.
static bool pair_group(Search *search, const Name *files, size_t count, size_t rows,
                       uint32_t depth) {
    const Name *row = files + count;
    bool pairs = count && (rows == 1 ? share_folder(files, count)
                                     : rows == count && share_folder(row, rows));
    for (const Name *file = files; file < files + count; file++) {
        Pairing *pairing = &search->pairings[file->index];
        if (rows && !pairing->rivals) pairing->rivals = rows;
        if (!pairs) continue;
        *pairing = (Pairing){row->index, 0, file->depth - MIN(depth, file->depth),
                             file->depth > depth && row->depth > depth, rows > 1};
        row += rows > 1;
    }
    return pairs;
}

static void pair_round(Search *search, uint32_t depth, bool is_exact) {
    Name *names = (Name *)search->names.data;
    size_t count = search->names.size / sizeof *names, kept = 0;
    for (Name *name = names; name < names + count; name++) {
        bool sits_out = depth != WHOLE_PATH && name->depth < depth;
        name->key = sits_out ? name->is_row
                             : name->folders[MIN(depth, name->depth)] * 31 +
                                   (is_exact ? name->exact : name->stem);
    }
    if (count) qsort(names, count, sizeof *names, compare_names);
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t rows = 0;
        while (end < count && names[end].key == names[first].key) rows += names[end++].is_row;
        if (pair_group(search, names + first, end - first - rows, rows, depth)) continue;
        memmove(names + kept, names + first, (end - first) * sizeof *names);
        kept += end - first;
    }
    search->names.size = kept * sizeof *names;
}

// The tree may have moved, so the paths may differ in their first folders. But if cats/1.jpg has a
// row by that name, the row dogs/2.jpg is not that of cats/2.jpg. Gives the count that are paired.
static size_t pair_all(Search *search) {
    for (uint32_t depth = WHOLE_PATH + 1; depth--;) {
        pair_round(search, depth, true);
        pair_round(search, depth, false);
    }
    uint32_t root = UINT32_MAX;
    size_t paired = 0;
    Pairing *end = search->pairings + search->count;
    for (const Pairing *at = search->pairings; at < end; at++)
        if (at->row != NO_ROW) root = MIN(root, at->unmatched);
    for (Pairing *at = search->pairings; at < end; at++) {
        if (at->conflicts && at->unmatched > root) at->row = NO_ROW;
        paired += at->row != NO_ROW;
    }
    return paired;
}

static bool holds_file_names(const TableColumn *column) {
    Span first = path_in(column->cells[0]);
    const char *end = first.start + first.length;
    return column->kind != COLUMN_NUMBERS &&
           (stem_end(first.start, end) != end || heading_is_for_files(column->heading));
}

// The row numbers that pandas and R write, which match files named 1.png only by chance.
static bool is_index(const TableColumn *column) {
    bool is_unnamed = !column->heading || strncmp(column->heading, "Unnamed: ", 9) == 0;
    return is_unnamed && (!strcmp(column->cells[0], "0") || !strcmp(column->cells[0], "1"));
}

// Leaves `by` NULL if no column holds names. Else the search's best pairings are that column's.
static bool choose_column(Search *search, const Table *table, const char *label,
                          const TableColumn **by, Error *error) {
    size_t best = 0;
    list_stems(search);
    for (const TableColumn *at = table->columns; at < table->columns + table->column_count; at++) {
        if (!at->cells || (label && at != table->label)) continue;
        bool any = false;
        if (!list_names(search, table, at, &any, error)) return false;
        size_t paired = any ? pair_all(search) : 0;
        size_t score = !label && (is_index(at) || at->kind == COLUMN_NUMBERS)
                           ? paired == search->count
                       : holds_file_names(at) ? 2 * paired + 3
                                              : 2 * (paired + any);
        if (score <= best) continue;
        best = score;
        *by = at;
        memcpy(search->best, search->pairings, search->count * sizeof *search->best);
    }
    return true;
}

static bool take_rows(const Search *search, Table *table, const TableColumn *by, bool is_chosen,
                      uint32_t *rows, Error *error) {
    size_t lacking = 0, first = 0, moved = 0, ordered = 0;
    for (size_t i = 0; i < search->count; i++) {
        rows[i] = search->best[i].row;
        ordered += search->best[i].by_order;
        moved += rows[i] != i;
        if (rows[i] == NO_ROW && !lacking++) first = i;
    }
    ColumnName name = column_name(table, by);
    if (lacking && search->best[first].rivals)
        return FAIL(error,
                    "%s does not tell which row is that of %.300s; give each file one row, with "
                    "its folder",
                    name.text, search->files[first]);
    size_t number = (size_t)(by - table->columns) + 1;
    Error in_order; // with no label, a column of numbers would be sorted by
    error_set(&in_order, "--label none");
    if (by->kind != COLUMN_TEXT) error_set(&in_order, "--label none --channels -%zu", number);
    if (ordered)
        table_warn(table,
                   "%zu files share their names with others, and take their rows in order; put "
                   "their folders in %s to be sure",
                   ordered, name.text);
    if (lacking)
        return FAIL(error,
                    "%s names %zu of the %zu files, but not %.300s; add its row, or add %s to take "
                    "the rows in the files' order",
                    name.text, search->count - lacking, search->count, search->files[first],
                    in_order.message);
    return is_chosen || !is_index(by) || !moved || table->count != search->count ||
           FAIL(error,
                "%s could count the rows or name the files; add --label %zu to match by name, or "
                "%s to take the rows in order",
                name.text, number, in_order.message);
}

bool features_match(Table *table, const char *label, const char *const *files, size_t count,
                    uint32_t *rows, const TableColumn **by, Error *error) {
    Search search = {.files = files, .count = count};
    *by = NULL;
    bool ok = (search.stems = allocate(count, sizeof *search.stems, error)) &&
              (search.pairings = allocate(count, sizeof *search.pairings, error)) &&
              (search.best = allocate(count, sizeof *search.best, error)) &&
              choose_column(&search, table, label, by, error) &&
              (!*by || take_rows(&search, table, *by, label, rows, error));
    free(search.stems);
    free(search.pairings);
    free(search.best);
    bytes_free(&search.names);
    if (!ok) return false;
    if (*by) { // numbers that name every file are no measure of them
        if (!label && (*by)->is_used && table->channels > 1)
            table_leave_out(table, (size_t)(*by - table->columns));
        return true;
    }
    for (size_t i = 0; i < count; i++) rows[i] = i;
    if (table->count == count) return true;
    return FAIL(error,
                "it has %zu rows, and the sheet has %zu files; %s, or give one row for each file, "
                "in their order",
                table->count, count,
                table->height == count ? "add --flatten" : "add a column of the files' names");
}
