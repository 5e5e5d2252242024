#include "formats/palette/internal.h"
#include "formats/table/internal.h"

#include <ctype.h>

const char *table_extension(TableFormat format) {
    return format == TABLE_NPY ? ".npy" : format == TABLE_TSV ? ".tsv" : ".csv";
}

TableFormat table_format_of_name(const char *path) {
    for (TableFormat format = TABLE_NPY; format < TABLE_FORMAT_COUNT; format++)
        if (format_has_extension(path, table_extension(format))) return format;
    return TABLE_NONE;
}

static bool has_digit(const Probe *probe) {
    for (size_t i = 0; i < probe->size; i++)
        if (isdigit(probe->start[i])) return true;
    return false;
}

// A picture or a palette is one under any name. But no picture that is read is text, whereas a
// heading such as BMI may look like a signature.
TableFormat table_format_of_content(const Probe *probe, TableHint hint) {
    if (PROBE_HAS(probe, 0, NPY_MAGIC)) return TABLE_NPY;
    TableFormat named = table_format_of_name(probe->path);
    Format format = FORMAT_PNG;
    Error ignored;
    bool is_known = format_of_content(probe, &format, &ignored);
    if (!probe->size || !bytes_are_text(probe->start, probe->size))
        return is_known ? TABLE_NONE : npy_is_kin(probe) ? TABLE_NPY : named;
    if (format_is_palette(format) && format != &hex_format) return TABLE_NONE;
    HexCensus lines = hex_take_census(probe);
    bool is_likely = (named || hint == TABLE_LIKELY) && (lines.others || !lines.colours);
    bool is_possible = format == &hex_format && lines.others && !lines.colours && has_digit(probe);
    if (hint == TABLE_CERTAIN || is_likely || (hint == TABLE_POSSIBLE && is_possible))
        return named ? named : TABLE_CSV;
    return TABLE_NONE;
}

bool table_decode(Source *source, TableFormat format, const TableOptions *options, Table *table,
                  Error *error) {
    if (!source->bytes.size) return FAIL(error, "the file is empty; give it a row for each item");
    bool ok = format == TABLE_NPY ? npy_read(source, options, table, error)
                                  : source_fill(source, SIZE_MAX, error) &&
                                        csv_read(&source->bytes, options, table, error);
    bytes_free(&source->bytes);
    return ok && table_survey(table, options, error);
}

static bool read_opened(Source *source, const TableOptions *options, Table *table, Error *error) {
    if (!source_fill(source, PROBE_BYTES, error)) return false;
    Probe probe = {source->path, source->bytes.data, MIN(source->bytes.size, PROBE_BYTES)};
    TableFormat format = table_format_of_content(&probe, TABLE_CERTAIN);
    return format ? table_decode(source, format, options, table, error)
                  : FAIL(error, "this is no table; give a .npy array, or a .csv in UTF-8");
}

bool table_read(const char *path, const TableOptions *options, Table *table, Error *error) {
    *table = (Table){0};
    Source source;
    if (!source_open(&source, path, error)) return false;
    bool ok = read_opened(&source, options ? options : &(TableOptions){0}, table, error);
    source_close(&source);
    return ok;
}

bool table_check_output(const char *path, TableFormat format, Error *error) {
    return output_check(path, error) &&
           (format != TABLE_NPY || output_check_not_terminal(path, error));
}

Output *table_save_uncommitted(const ItemGrid *grid, const char *path, TableFormat format,
                               Error *error) {
    Bytes file = {0};
    bool ok = format == TABLE_NPY ? npy_print(grid, &file, error)
                                  : csv_print(grid, format == TABLE_TSV ? '\t' : ',',
                                              output_is_terminal(path), &file, error);
    Output *output = ok ? output_open(path, error) : NULL;
    if (output && !output_write(output, file.data, file.size, error)) {
        output_discard(output);
        output = NULL;
    }
    bytes_free(&file);
    return output;
}
