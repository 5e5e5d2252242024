// NumPy's .npy: a magic string, a version, a Python dictionary that describes an array, and then
// the array's bytes. Every system that pixsort is built for is little-endian.
#include "base/maths.h"
#include "base/parallel.h"
#include "formats/table/internal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME "NumPy array"

enum {
    VERSION_AT = sizeof NPY_MAGIC - 1,
    LENGTH_AT = VERSION_AT + 2,
    MAX_HEADER_BYTES = 1 << 20, // a plain array's has about a hundred
    NPY_MAX_DIMENSIONS = 8,
    ALIGNMENT = 64,
    BAND_ITEMS = 256, // which a thread takes at a time
};

typedef struct {
    char kind;   // b, i, u or f, as NumPy has them
    size_t size; // of a value, in bytes
    bool big_endian, fortran_order;
    size_t dimensions; // from 1
    uint64_t shape[NPY_MAX_DIMENSIONS];
} NpyHeader;

static bool take(const char **at, const char *word) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

typedef struct {
    char text[32];
} String;

static bool take_string(const char **at, String *string) {
    if (!take(at, "'") && !take(at, "\"")) return false;
    size_t length = 0;
    while (isprint((unsigned char)(*at)[length]) && (*at)[length] != (*at)[-1]) length++;
    if ((*at)[length] != (*at)[-1] || length >= sizeof string->text) return false;
    *string = (String){""};
    memcpy(string->text, *at, length);
    *at += length + 1;
    return true;
}

static bool take_tuple(const char **at, NpyHeader *header) {
    if (!take(at, "(")) return false;
    header->dimensions = 0;
    for (bool more = true; !take(at, ")"); more = take(at, ",")) {
        if (!more || !isdigit((unsigned char)**at)) return false;
        char *end;
        uint64_t length = strtoull(*at, &end, 10);
        *at = end;
        take(at, "L"); // as Python 2 wrote it
        if (header->dimensions < COUNT_OF(header->shape))
            header->shape[header->dimensions] = length;
        header->dimensions++;
    }
    return true;
}

static bool read_type(const char *type, NpyHeader *header, Error *error) {
    header->big_endian = type[0] == '>';
    const char *code = type + (type[0] && strchr("<>|=", type[0]));
    if (code[0] == 'O')
        return FAIL(error,
                    "its header says that the array holds pickled Python objects, which are "
                    "never loaded; save numbers: np.save(name, np.array(rows, dtype=float))");
    char *end = NULL;
    header->kind = code[0];
    size_t size = header->size = code[0] ? strtoul(code + 1, &end, 10) : 0;
    bool is_word = size == 2 || size == 4 || size == 8;
    bool is_number = code[0] == 'b' ? size == 1
                     : code[0] == 'f'
                         ? is_word || size == sizeof(long double)
                         : (code[0] == 'i' || code[0] == 'u') && (size == 1 || is_word);
    return (is_number && !*end) ||
           FAIL(error,
                "the array's type, '%s', is no integer, float or bool that can be read; save "
                "array.astype(float)",
                type);
}

static bool check_dimensions(size_t count, Error *error) {
    return (count >= 1 && count <= NPY_MAX_DIMENSIONS) ||
           FAIL(error, "the array has %zu dimensions; reshape it to (items, channels)", count);
}

// Reads the dictionary, whose keys may come in any order, in either kind of quotes. It refuses an
// array of a type or a shape that makes no table.
static bool parse_header(const char *text, NpyHeader *header, Error *error) {
    *header = (NpyHeader){0};
    String key, type = {""};
    bool ok = take(&text, "{"), has_type = false, has_order = false, has_shape = false;
    for (bool more = true; ok && !take(&text, "}"); more = take(&text, ",")) {
        ok = more && take_string(&text, &key) && take(&text, ":");
        if (ok && strcmp(key.text, "descr") == 0) {
            if (take(&text, "["))
                return FAIL(error, "the array has named fields; save a plain one, as made by "
                                   "numpy.lib.recfunctions.structured_to_unstructured");
            ok = has_type = take_string(&text, &type);
        } else if (ok && strcmp(key.text, "fortran_order") == 0) {
            ok = has_order = (header->fortran_order = take(&text, "True")) || take(&text, "False");
        } else {
            ok = has_shape = ok && strcmp(key.text, "shape") == 0 && take_tuple(&text, header);
        }
    }
    if (!ok || !has_type || !has_order || !has_shape)
        return refuse_damaged(NAME, "its header cannot be read", error);
    return read_type(type.text, header, error) && check_dimensions(header->dimensions, error);
}

const char *npy_kin(const Probe *probe) {
    bool is_zip = PROBE_HAS(probe, 0, "PK\3\4");
    if (is_zip &&
        (format_has_extension(probe->path, ".npz") || format_has_extension(probe->path, ".npy")))
        return "a .npz archive";
    // Protocols 2 to 5 open with their number.
    bool is_pickle =
        probe->size > 2 && probe->start[0] == 0x80 && probe->start[1] >= 2 && probe->start[1] <= 5;
    return is_pickle ? "a Python pickle, which is never loaded" : NULL;
}

// Sets `start` to the offset of the array's bytes.
static bool read_header(Source *source, NpyHeader *header, size_t *start, Error *error) {
    if (!source_need(source, LENGTH_AT + 4, NAME, error)) return false;
    const uint8_t *file = source->bytes.data;
    if (memcmp(file, NPY_MAGIC, VERSION_AT) != 0) {
        const char *kin = npy_kin(&(Probe){source->path, file, source->bytes.size});
        return FAIL(error, "this is %s; save one array with np.save", kin ? kin : "no " NAME);
    }
    uint32_t version = file[VERSION_AT];
    if (version < 1 || version > 3)
        return FAIL(error, "version %u of .npy is not supported; save it with np.save", version);
    size_t length = (version == 1 ? load16le : load32le)(file + LENGTH_AT);
    if (length > MAX_HEADER_BYTES) return refuse_damaged(NAME, "its header is too long", error);
    *start = LENGTH_AT + (version == 1 ? 2 : 4) + length;
    char *text = source_need(source, *start, NAME, error) ? allocate(length + 1, 1, error) : NULL;
    if (!text) return false;
    memcpy(text, source->bytes.data + *start - length, length);
    bool ok = parse_header(text, header, error);
    free(text);
    return ok;
}

// Which of the array's values is each item's first, and how far on from that each column is.
typedef struct {
    NpyHeader header;
    size_t item_axes;                   // the dimensions that count items; the rest count columns
    size_t strides[NPY_MAX_DIMENSIONS]; // in bytes
    const uint8_t *data;
    size_t *offsets; // for each channel
    Table *table;
} Array;

// It stops short of overflowing, at a number that is past every limit.
static uint64_t product(const uint64_t *lengths, size_t count) {
    uint64_t total = 1;
    for (size_t i = 0; i < count; i++)
        if (__builtin_mul_overflow(total, lengths[i], &total)) total = UINT64_MAX;
    return total;
}

// Batching leaves first dimensions of one, which say nothing.
static void squeeze(NpyHeader *header) {
    while (header->dimensions > 2 && header->shape[0] == 1)
        memmove(header->shape, header->shape + 1, --header->dimensions * sizeof *header->shape);
}

static bool take_shape(Array *array, bool flatten, Error *error) {
    NpyHeader *header = &array->header;
    Table *table = array->table;
    if (!flatten) squeeze(header);
    const uint64_t *shape = header->shape;
    bool is_grid = header->dimensions == 3 && shape[1] != 1 && !flatten;
    if (is_grid && MAX(shape[0], shape[1]) > PIXSORT_MAX_SIDE)
        return FAIL(error,
                    "a grid of %" PRIu64 "x%" PRIu64 " is past the limit of %u a side; add "
                    "--flatten for %" PRIu64 " items, or reshape it to (items, channels)",
                    shape[1], shape[0], PIXSORT_MAX_SIDE, shape[0]);
    size_t axes = array->item_axes = 1 + is_grid;
    uint64_t count = product(shape, axes),
             columns = product(shape + axes, header->dimensions - axes);
    if (!table_check_size(count, columns, error) ||
        !(table->columns = allocate(columns, sizeof *table->columns, error)))
        return false;
    table->count = count;
    table->column_count = columns;
    for (size_t i = 0; i < columns; i++) table->columns[i].channels = 1;
    table->height = is_grid ? shape[0] : 0;
    table->width = is_grid ? shape[1] : 0;
    table->precise = header->size > (header->kind == 'f' ? 4U : 2U);
    for (size_t i = 0; i < header->dimensions; i++)
        array->strides[i] =
            header->size * (header->fortran_order
                                ? product(shape, i)
                                : product(shape + i + 1, header->dimensions - i - 1));
    return true;
}

// Of element `index`, in row order, of the dimensions from `first` up to `end`.
static size_t offset_of(const Array *array, size_t index, size_t first, size_t end) {
    size_t offset = 0;
    for (size_t i = end - 1; i > first && i < end; index /= array->header.shape[i--])
        offset += index % array->header.shape[i] * array->strides[i];
    return first < end ? offset + index * array->strides[first] : 0;
}

// As in NumPy, a long double is the host's.
static double value_at(const uint8_t *at, const NpyHeader *header) {
    union {
        uint8_t bytes[sizeof(long double)];
        uint64_t whole;
        float single;
        double twice;
        long double longest;
    } value = {{0}};
    size_t size = header->size;
    for (size_t i = 0; i < size; i++) value.bytes[i] = at[header->big_endian ? size - 1 - i : i];
    if (header->kind == 'f')
        return size == 4   ? value.single
               : size == 8 ? value.twice
               : size == 2 ? double_of_half(value.whole)
                           : (double)value.longest;
    if (header->kind == 'b') return value.whole != 0;
    if (header->kind == 'u') return (double)value.whole;
    uint64_t sign = (uint64_t)1 << (8 * size - 1) % 64;
    return (double)(int64_t)((value.whole ^ sign) - sign);
}

static void convert_band(void *context, size_t band) {
    const Array *array = context;
    NpyHeader header = array->header;
    Table table = *array->table;
    // The usual types are the table's own.
    size_t copied = header.kind == 'f' && !header.big_endian ? header.size : 0;
    for (size_t item = band * BAND_ITEMS; item < MIN((band + 1) * BAND_ITEMS, table.count);
         item++) {
        const uint8_t *at = array->data + offset_of(array, item, 0, array->item_axes);
        for (size_t c = 0, to = item * table.channels; c < table.channels; c++, to++) {
            const uint8_t *from = at + array->offsets[c];
            if (copied == sizeof(float))
                memcpy((float *)table.values + to, from, sizeof(float));
            else if (copied == sizeof(double))
                memcpy((double *)table.values + to, from, sizeof(double));
            else
                table_set_value(&table, to, value_at(from, &header));
        }
    }
}

static bool convert(Array *array, Error *error) {
    Table *table = array->table;
    table->values = allocate(table->count * table->channels,
                             table->precise ? sizeof(double) : sizeof(float), error);
    if (!table->values || !(array->offsets = allocate(table->channels, sizeof(size_t), error)))
        return false;
    for (size_t i = 0, channel = 0; i < table->column_count; i++)
        if (table->columns[i].is_used)
            array->offsets[channel++] =
                offset_of(array, i, array->item_axes, array->header.dimensions);
    parallel_for(divide_up(table->count, BAND_ITEMS), convert_band, array);
    free(array->offsets);
    return true;
}

bool npy_read(Source *source, const TableOptions *options, Table *table, Error *error) {
    Array array = {.table = table};
    size_t start;
    TableOptions choice = {.channels = options->channels}; // in a batch, --label is for the CSVs
    if (!read_header(source, &array.header, &start, error) ||
        !take_shape(&array, options->flatten, error) ||
        !table_choose_columns(table, &choice, error))
        return false;
    uint64_t end = start + (uint64_t)table->count * table->column_count * array.header.size;
    if (!source_check_size(end, error) || !source_fill(source, SIZE_MAX, error)) return false;
    if (source->bytes.size < end)
        return FAIL(error,
                    "truncated " NAME ": it ends at byte %zu, and its shape needs %zu; get a "
                    "complete copy",
                    source->bytes.size, (size_t)end);
    if (source->bytes.size > end)
        table_warn(table, "%zu bytes follow the array, and are left out",
                   source->bytes.size - (size_t)end);
    array.data = source->bytes.data + start;
    return convert(&array, error);
}

void npy_print(const ItemGrid *grid, Bytes *file) {
    enum { LENGTH = 2 * ALIGNMENT - LENGTH_AT - 2 };
    char header[LENGTH];
    (void)snprintf(header, sizeof header, NPY_GRID_START "%u, %u" NPY_GRID_END, grid->height,
                   grid->width);
    bytes_print(file, NPY_MAGIC "\1%c%c%c%-*s\n", 0, LENGTH, 0, LENGTH - 1, header);
    bytes_append(file, grid->cells, (size_t)grid->width * grid->height * sizeof *grid->cells);
}
