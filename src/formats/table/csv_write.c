#include "base/base.h"
#include "formats/table/internal.h"
#include "system/system.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static bool print_label(const char *label, Bytes *file, Error *error) {
    if (is_plain(label)) return bytes_append(file, label, strlen(label), error);
    if (!bytes_reserve(file, 2 * strlen(label) + 3, error)) return false;
    file->data[file->size++] = '"';
    if (is_formula(label)) file->data[file->size++] = '\'';
    for (; *label; label++) {
        if (*label == '"') file->data[file->size++] = '"';
        file->data[file->size++] = *label;
    }
    file->data[file->size++] = '"';
    return true;
}

static bool show_label(const char *label, Bytes *file, Error *error) {
    char *shown = allocate(4 * strlen(label) + 1, 1, error);
    if (shown) text_show(label, shown);
    bool ok = shown && print_label(shown, file, error);
    free(shown);
    return ok;
}

// In the items' order, so that the lines can be set beside those of the input.
bool csv_print(const ItemGrid *grid, char separator, bool for_terminal, Bytes *file, Error *error) {
    uint32_t *places = allocate(grid->count, sizeof *places, error); // from 1
    if (!places) return false;
    for (size_t i = 0; i < (size_t)grid->width * grid->height; i++)
        if (grid->cells[i] != GRID_EMPTY) places[grid->cells[i]] = i + 1;
    bool ok = bytes_print(file, error, "label%crow%ccolumn\n", separator, separator);
    for (size_t item = 0; ok && item < grid->count; item++) {
        if (!places[item]) continue;
        uint32_t row = (places[item] - 1) / grid->width, column = (places[item] - 1) % grid->width;
        char line[48];
        int length = grid->labels ? snprintf(line, sizeof line, "%c%u%c%u\n", separator, row,
                                             separator, column)
                                  : snprintf(line, sizeof line, "%zu%c%u%c%u\n", item, separator,
                                             row, separator, column);
        ok = (!grid->labels ||
              (for_terminal ? show_label : print_label)(grid->labels[item], file, error)) &&
             bytes_append(file, line, length, error);
    }
    free(places);
    return ok;
}
