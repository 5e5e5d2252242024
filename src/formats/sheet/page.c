// A sheet as one web page: page.html, page.css and page.js, with the sheet's data and tiles. Names
// reach it only percent-encoded, so no byte of one can be markup.
#include "formats/sheet/internal.h"

extern const char page_body[], page_style[], page_script[];

// The page loads nothing, and its script cannot turn text into markup.
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "   \
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"

enum { DARK = 0x18, LIGHT = 0xf0 }; // as --ground in page.css

// The embedding starts each source with a #line, which is for a C compiler.
static const char *source_of(const char *embedded) { return strchr(embedded, '\n') + 1; }

// How much of a name is the folder that holds all the files, which tells none from another.
static size_t shared_length(const SheetGrid *grid) {
    const char *first = grid->files[0];
    size_t length = strlen(first);
    for (size_t i = 1; i < grid->file_count; i++) {
        size_t same = 0;
        while (same < length && grid->files[i][same] == first[same]) same++;
        length = same;
    }
    while (length && !path_is_separator(first[length - 1])) length--;
    return length;
}

static bool append_data(Bytes *file, const SheetGrid *grid, const char *path, Error *error) {
    bytes_print(file,
                "<script type=\"application/json\" id=\"grid\">{\"columns\":%u,\"rows\":%u,"
                "\"cellWidth\":%u,\"cellHeight\":%u,\"gap\":%u,\"tileSide\":%d,\"title\":\"",
                grid->columns, grid->rows, grid->cell_width, grid->cell_height, grid->gap,
                TILE_SIDE);
    url_append_path(file, path_name(path), (size_t)(path_extension(path) - path_name(path)));
    bytes_print(file, "\",\"cells\":[");
    for (size_t i = 0; i < (size_t)grid->columns * grid->rows; i++)
        bytes_print(file, "%s%d", i ? "," : "", grid->cells[i]);
    bytes_print(file, "]}</script>\n<script type=\"text/plain\" id=\"names\">");
    size_t shared = shared_length(grid);
    for (size_t i = 0; i < grid->file_count; i++) {
        url_append_path(file, grid->files[i] + shared, strlen(grid->files[i] + shared));
        bytes_append(file, "\n", 1);
    }
    bytes_print(file, "</script>\n<script type=\"text/plain\" id=\"links\">");
    bool ok = page_append_links(file, path, grid->files, grid->file_count, error);
    bytes_print(file, "</script>\n");
    return ok;
}

// The script comes before the tiles, and shows the first of them while the rest load.
bool page_print(const Image *image, const SheetGrid *grid, const SaveOptions *options, Bytes *file,
                Error *error) {
    bool is_light = sheet_is_lost_on(image, DARK);
    bytes_print(file, MARK_PAGE_START);
    size_t sealed = file->size;
    bytes_print(file,
                "\n%s\n-->\n<html lang=\"en\" class=\"%s\">\n<head>\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
                "<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>Contact sheet</title>\n<link rel=\"icon\" href=\"data:,\">\n"
                "<style>\n%s</style>\n</head>\n<body>\n%s",
                options->comment, is_light ? "light" : "dark", source_of(page_style),
                source_of(page_body));
    if (!append_data(file, grid, options->path, error)) return false;
    bytes_print(file, "<script type=\"module\" async>\n%s</script>\n<div hidden>\n",
                source_of(page_script));
    if (!page_append_tiles(file, image, is_light ? LIGHT : DARK, error)) return false;
    bytes_print(file, "</div>\n</body>\n</html>\n");
    mark_seal(file, sealed);
    return bytes_check(file, error);
}
