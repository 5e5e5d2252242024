#include "io/table/npy.h"

#include "core/parallel.h"
#include "core/size.h"
#include "io/format.h"
#include "io/refusal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME "NumPy array"

enum {
    VERSION_AT = sizeof NPY_MAGIC - 1,
    LENGTH_AT = VERSION_AT + 2,
    MAX_HEADER_BYTES = 1 << 20, // a plain array's has about a hundred
    ALIGNMENT = 64,
    BAND_ITEMS = 256, // which a thread takes at a time
};

static const char *kin_of(const Probe *probe) {
    bool is_zip = PROBE_HAS(probe, 0, "PK\3\4");
    if (is_zip &&
        (format_has_extension(probe->path, ".npz") || format_has_extension(probe->path, ".npy")))
        return "a .npz archive";
    // Protocols 2 to 5 open with their number.
    bool is_pickle =
        probe->size > 2 && probe->start[0] == 0x80 && probe->start[1] >= 2 && probe->start[1] <= 5;
    return is_pickle ? "a Python pickle, which is never loaded" : NULL;
}

bool npy_is_kin(const Probe *probe) { return kin_of(probe); }

// Sets `start` to the offset of the array's bytes.
static bool read_header(Source *source, NpyHeader *header, size_t *start, Error *error) {
    if (!source_need(source, LENGTH_AT + 4, NAME, error)) return false;
    const uint8_t *file = source->bytes.data;
    if (memcmp(file, NPY_MAGIC, VERSION_AT) != 0) {
        const char *kin = kin_of(&(Probe){source->path, file, source->bytes.size});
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
    bool ok = npy_parse_header(text, header, error);
    free(text);
    return ok;
}

static bool take_size(const NpyHeader *header, Table *table, Error *error) {
    const uint64_t *shape = header->shape;
    bool is_grid = header->dimensions == 3;
    if (is_grid && MAX(shape[0], shape[1]) > PIXSORT_MAX_SIDE)
        return FAIL(error,
                    "a grid of %" PRIu64 "x%" PRIu64 " is past the limit of %u a side; reshape it "
                    "to (items, channels)",
                    shape[1], shape[0], PIXSORT_MAX_SIDE);
    uint64_t count = is_grid ? shape[0] * shape[1] : shape[0];
    uint64_t channels = header->dimensions == 1 ? 1 : shape[header->dimensions - 1];
    if (!table_check_size(count, channels, error)) return false;
    table->count = count;
    table->channels = channels;
    table->height = is_grid ? shape[0] : 0;
    table->width = is_grid ? shape[1] : 0;
    table->precise = header->size > (header->kind == 'f' ? 4U : 2U);
    return true;
}

// IEEE 754's binary16: a sign, 5 bits of exponent and 10 of fraction.
static double from_half(uint16_t bits) {
    uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (double)((uint64_t)(fraction | 1024) << exponent) * 0x1p-25
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

// Every system that pixsort is built for is little-endian. As in NumPy, a long double is the
// host's.
static double value_at(const uint8_t *at, const NpyHeader *header) {
    union {
        uint8_t bytes[sizeof(long double)];
        uint64_t whole;
        float single;
        double twice;
        long double longest;
    } value = {{0}};
    size_t size = header->size;
    if (size == 4 && !header->big_endian) // the usual case, at a size that the compiler knows
        memcpy(value.bytes, at, 4);
    else
        for (size_t i = 0; i < size; i++)
            value.bytes[i] = at[header->big_endian ? size - 1 - i : i];
    if (header->kind == 'f')
        return size == 4   ? value.single
               : size == 8 ? value.twice
               : size == 2 ? from_half(value.whole)
                           : (double)value.longest;
    if (header->kind == 'b') return value.whole != 0;
    if (header->kind == 'u') return (double)value.whole;
    uint64_t sign = (uint64_t)1 << (8 * size - 1) % 64;
    return (double)(int64_t)((value.whole ^ sign) - sign);
}

typedef struct {
    const NpyHeader *header;
    const uint8_t *data;
    Table *table;
} Conversion;

// In Fortran's order the first index runs fastest, so each channel is a plane of columns.
static void convert_band(void *context, size_t band) {
    const Conversion *conversion = context;
    NpyHeader header = *conversion->header;
    Table table = *conversion->table;
    size_t step = header.size * (header.fortran_order ? table.count : 1);
    for (size_t item = band * BAND_ITEMS; item < MIN((band + 1) * BAND_ITEMS, table.count);
         item++) {
        size_t first = !header.fortran_order ? item * table.channels
                       : table.width ? item % table.width * table.height + item / table.width
                                     : item;
        const uint8_t *at = conversion->data + first * header.size;
        for (size_t c = 0, to = item * table.channels; c < table.channels; c++, to++) {
            double value = value_at(at + c * step, &header);
            if (table.precise)
                ((double *)table.values)[to] = value;
            else
                ((float *)table.values)[to] = (float)value;
        }
    }
}

static bool check_finite(const Table *table, Error *error) {
    size_t index = 0, total = table->count * table->channels;
    while (index < total && isfinite(table_value(table, index))) index++;
    if (index == total) return true;
    size_t item = index / table->channels, channel = index % table->channels;
    if (table->width)
        error_set(error, "row %zu, column %zu, channel %zu", item / table->width,
                  item % table->width, channel);
    else
        error_set(error, "row %zu, column %zu", item, channel);
    return FAIL(error, "%s (counting from 0) is %s; give it a number, or drop the item",
                error->message, isnan(table_value(table, index)) ? "NaN" : "infinite");
}

bool npy_read(Source *source, Table *table, Error *error) {
    NpyHeader header;
    size_t start;
    if (!read_header(source, &header, &start, error) || !take_size(&header, table, error))
        return false;
    size_t total = table->count * table->channels, end = start + total * header.size;
    if (!source_check_size(end, error) || !source_fill(source, SIZE_MAX, error)) return false;
    if (source->bytes.size < end)
        return FAIL(error,
                    "truncated " NAME ": it ends at byte %zu, and its shape needs %zu; get a "
                    "complete copy",
                    source->bytes.size, end);
    if (source->bytes.size > end)
        (void)snprintf(table->warning, sizeof table->warning,
                       "%zu bytes follow the array, and are left out", source->bytes.size - end);
    table->values = allocate(total, table->precise ? sizeof(double) : sizeof(float), error);
    if (!table->values) return false;
    Conversion conversion = {&header, source->bytes.data + start, table};
    parallel_for(divide_up(table->count, BAND_ITEMS), convert_band, &conversion);
    return header.kind != 'f' || check_finite(table, error);
}

bool npy_print(const ItemGrid *grid, Bytes *file, Error *error) {
    enum { LENGTH = 2 * ALIGNMENT - LENGTH_AT - 2 };
    char header[LENGTH];
    (void)snprintf(header, sizeof header,
                   "{'descr': '<i4', 'fortran_order': False, 'shape': (%u, %u), }", grid->height,
                   grid->width);
    size_t cells = (size_t)grid->width * grid->height;
    if (!bytes_print(file, error, NPY_MAGIC "\1%c%c%c%-*s\n", 0, LENGTH, 0, LENGTH - 1, header) ||
        !bytes_reserve(file, cells * sizeof *grid->cells, error))
        return false;
    for (size_t i = 0; i < cells; i++, file->size += sizeof *grid->cells)
        store32le(file->data + file->size, (uint32_t)grid->cells[i]);
    return true;
}
