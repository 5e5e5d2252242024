#include "cli/options/sheets.h"

#include "formats/picture.h"
#include "formats/write.h"

static bool check_list(const Command *command, Error *error) {
    const char *list = command->sheet_list;
    TableFormat format = table_format_of_name(list);
    if (format != TABLE_CSV && format != TABLE_TSV && !output_is_stream(list))
        return FAIL(error, "--sheet-list writes text; end '%.300s' in .csv or .tsv", list);
    bool is_taken = command->given[OPTION_JSON] || output_is_stdout(command->sheet) ||
                    (command->animate && output_is_stdout(command->animate));
    return !is_taken || !output_is_stdout(list) ||
           FAIL(error, "--sheet-list cannot share stdout; name a .csv file");
}

bool sheets_check(const Command *command, Error *error) {
    const pixsort_options *sort = &command->sort;
    Format format;
    if (!format_of_output(command->sheet, FORMAT_PNG, &format, error) || format != FORMAT_PNG)
        return FAIL(error,
                    "--sheet writes a picture, and takes '%.300s' for its name; put one that ends "
                    "in .png right after --sheet",
                    command->sheet);
    if (command->features && sort->mode == PIXSORT_MODE_FIXED)
        return FAIL(error, "--features needs a radius that shrinks; use --radius A:B, or none");
    if (command->features && sort->edges == PIXSORT_EDGES_DARK)
        return FAIL(error, "--edges dark draws dark colours, and --features has none; drop one");
    return !command->sheet_list || check_list(command, error);
}
