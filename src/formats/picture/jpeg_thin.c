// At an eighth of its size, a block of 8x8 is its mean: the first of its 64 coefficients. Yet
// decoding the others takes most of libjpeg's time. Here their codes are only measured, several at
// a look-up, which finds the same damage. A sequential scan is then written again without them, and
// a progressive file without their scans. ITU-T T.81 has the codings, in annexes C, F and G.
#include "formats/picture/jpeg_thin.h"

#include <stdlib.h>
#include <string.h>

enum { MARKER_DHT = 0xc4, MARKER_SOS = 0xda, MARKER_DRI = 0xdd };
enum { LAST = DCTSIZE2 - 1, MOST_SCANS = 64 };

// Bits

// No block takes more, nor gives more, with what is read or written ahead.
enum { BLOCK_BYTES = 320 };

// Once filled, it has 56 bits or more. No more than 32 are dropped between fills, so there is
// always a whole code in the window.
typedef struct {
    const uint8_t *next;
    uint64_t window; // high bits first
    size_t count;
} Bits;

static inline void fill(Bits *bits) {
    uint64_t word;
    memcpy(&word, bits->next, sizeof word);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    bits->window |= word >> bits->count;
    bits->next += (63 - bits->count) / 8;
    bits->count |= 56;
}

// Filling after a look-up, and not before, keeps it off the path from one look-up to the next.
static inline void drop(Bits *bits, size_t count) {
    fill(bits);
    bits->window <<= count;
    bits->count -= count;
}

static inline size_t place(const Bits *bits, const uint8_t *start) {
    return 8 * (size_t)(bits->next - start) - bits->count;
}

typedef struct {
    uint8_t *next;
    uint64_t held; // its low `count` bits, which are fewer than 8
    size_t count;
} Writer;

// From 1 to 32 bits.
static inline void put(Writer *out, uint64_t value, size_t count) {
    out->held = out->held << count | value;
    out->count += count;
    uint64_t word = out->held << (64 - out->count);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(out->next, &word, sizeof word);
    out->next += out->count / 8;
    out->count %= 8;
}

static inline void copy(Bits *bits, size_t count, Writer *out) {
    fill(bits);
    put(out, bits->window >> (64 - count), count);
    drop(bits, count);
}

// Huffman tables

enum { LONGEST = 16, PEEK = 12, SIXTEEN_ZEROS = 0xf0 };

typedef struct {
    uint8_t length, symbol; // a length of 0 is no code
} Code;

// All the AC codes that begin within PEEK bits and end there too, up to one that ends the block.
typedef struct {
    uint8_t length; // with the bits that follow each
    uint8_t steps;  // how many coefficients they cover, plus ENDS_BLOCK; UINT8_MAX for no code
} Stride;
enum { ENDS_BLOCK = 128 };

typedef struct {
    Code codes[1 << PEEK];
    Stride strides[1 << PEEK];
    uint32_t limits[LONGEST + 1]; // 16 bits below this begin with a code of at most that length
    uint32_t firsts[LONGEST + 1]; // the place of that length's symbols
    uint8_t symbols[256];
    uint32_t end_code, end_length; // of the code that ends a block, if there is one
} Huffman;

static inline Code look_up(const Huffman *table, uint64_t window) {
    Code code = table->codes[window >> (64 - PEEK)];
    if (code.length) return code;
    uint32_t start = (uint32_t)(window >> (64 - LONGEST));
    for (uint32_t length = PEEK + 1; length <= LONGEST; length++)
        if (start < table->limits[length]) {
            uint32_t rank = (start - table->limits[length - 1]) >> (LONGEST - length);
            return (Code){length, table->symbols[table->firsts[length] + rank]};
        }
    return code;
}

static inline uint32_t zeros_of(Code code) { return code.symbol >> 4; }
static inline uint32_t size_of(Code code) { return code.symbol & 15; }
static inline bool ends_block(Code code) { return !size_of(code) && code.symbol != SIXTEEN_ZEROS; }

static void find_strides(Huffman *table) {
    for (uint32_t start = 0; start < COUNT_OF(table->strides); start++) {
        uint32_t length = 0, steps = 0;
        while (length < PEEK && steps < DCTSIZE2) {
            Code code = table->codes[(start << length) % COUNT_OF(table->codes)];
            if (!code.length || length + code.length > PEEK) break;
            length += code.length + size_of(code);
            steps += ends_block(code) ? ENDS_BLOCK : zeros_of(code) + 1;
        }
        table->strides[start] = (Stride){length, length ? steps : UINT8_MAX};
    }
}

// `counts` are those of each length, and the symbols follow them. Gives the bytes taken, or 0.
static size_t define_table(Huffman *table, const uint8_t *counts, size_t size) {
    memset(table, 0, sizeof *table);
    uint32_t count = 0, start = 0;
    for (uint32_t length = 1; length <= LONGEST && size >= LONGEST; length++) {
        table->firsts[length] = count;
        for (uint32_t i = 0, span = 1U << (LONGEST - length); i < counts[length - 1]; i++) {
            if (count >= MIN(size - LONGEST, COUNT_OF(table->symbols)) || (start + span) >> LONGEST)
                return 0;
            Code code = {length, table->symbols[count] = counts[LONGEST + count]};
            for (uint32_t j = 0; j < span >> (LONGEST - PEEK); j++)
                table->codes[(start >> (LONGEST - PEEK)) + j] = code;
            if (!code.symbol) table->end_code = start / span, table->end_length = length;
            start += span;
            count++;
        }
        table->limits[length] = start;
    }
    return count ? LONGEST + count : 0;
}

// Blocks. Each function is false at a code that is not valid.

static inline bool pass_sequential(Bits *bits, const Huffman *table) {
    for (uint32_t last = 0;;) { // the coefficient that was passed last
        Stride stride = table->strides[bits->window >> (64 - PEEK)];
        if (last + stride.steps < LAST) {
            drop(bits, stride.length);
            last += stride.steps;
        } else if (last + stride.steps - ENDS_BLOCK < LAST && stride.steps >= ENDS_BLOCK) {
            drop(bits, stride.length);
            return true;
        } else { // a full block has no code at its end, so the stride may run into the next
            Code code = look_up(table, bits->window);
            drop(bits, code.length + size_of(code));
            if (ends_block(code) || (last += zeros_of(code) + 1) >= LAST) return code.length;
        }
    }
}

// A progressive scan's coefficients, and its count of blocks to come that have no new ones.
typedef struct {
    uint32_t first, last, idle;
} Band;

static inline void take_idle_count(Bits *bits, Code code, Band *band) {
    drop(bits, code.length);
    band->idle = (uint32_t)((bits->window >> 1 | 1ULL << 63) >> (63 - zeros_of(code)));
    drop(bits, zeros_of(code));
}

// `known` has a bit for each of the block's coefficients that is not zero.
static inline bool pass_first(Bits *bits, const Huffman *table, Band *band, uint64_t *known) {
    for (uint32_t at = band->first; !band->idle && at <= band->last; at++) {
        Code code = look_up(table, bits->window);
        if (!code.length) return false;
        if (ends_block(code)) {
            take_idle_count(bits, code, band);
            break;
        }
        if ((at += zeros_of(code)) > band->last) return false;
        *known |= (uint64_t)(size_of(code) != 0) << at;
        drop(bits, code.length + size_of(code));
    }
    return true;
}

static inline void drop_many(Bits *bits, size_t count) {
    for (; count > 32; count -= 32) drop(bits, 32);
    drop(bits, count);
}

// A code counts only the zeros that it passes, and each other coefficient on the way takes a bit.
static inline bool pass_refinement(Bits *bits, const Huffman *table, Band *band, uint64_t *known) {
    uint64_t within = UINT64_MAX << band->first & UINT64_MAX >> (LAST - band->last);
    uint64_t zeros = within & ~*known;
    uint32_t at = band->first;
    while (!band->idle && at <= band->last) {
        Code code = look_up(table, bits->window);
        if (!code.length || size_of(code) > 1) return false;
        if (ends_block(code)) {
            take_idle_count(bits, code, band);
            break;
        }
        // Most runs are short, and a branch on their length would be guessed wrong.
        uint32_t run = zeros_of(code);
        zeros &= zeros - (run > 0);
        zeros &= zeros - (run > 1);
        zeros &= zeros - (run > 2);
        for (uint32_t i = 3; i < run; i++) zeros &= zeros - 1;
        if (!zeros) return false;
        uint32_t end = __builtin_ctzll(zeros);
        *known |= (uint64_t)size_of(code) << end;
        drop_many(bits, code.length + size_of(code) + end - at - run);
        zeros &= zeros - 1;
        at = end + 1;
    }
    if (at <= band->last) drop_many(bits, __builtin_popcountll((*known & within) >> at));
    return true;
}

// Scans

typedef struct {
    const Huffman *dc, *ac;
    bool needs_only_means;
    uint64_t *known;         // for each block, once a scan of the rest is passed
    uint8_t depth[DCTSIZE2]; // 1 + how many low bits each coefficient lacks, or 0 if it lacks all
} Component;

typedef struct {
    const struct jpeg_decompress_struct *in;
    const uint8_t *at, *end; // in the file
    Bytes *thinned;
    Huffman tables[2][NUM_HUFF_TBLS]; // DC and AC
    Component components[MAX_COMPS_IN_SCAN];
    uint32_t interval; // how many units lie between restart markers, or 0

    // The scan in hand. A unit is T.81's MCU.
    Component *blocks[D_MAX_BLOCKS_IN_MCU];
    size_t block_count, unit_count;
    Band band;
    uint32_t high, low; // the bit at which the last scan of the band stopped, and this one does
    Bytes coded, kept;  // from one marker to the next, without the zeros that follow 0xff
} Thinning;

// Moves to the next marker, and appends the data on the way to `coded`, unless that is NULL.
static bool pass_data(Thinning *job, Bytes *coded) {
    for (const uint8_t *mark; (mark = memchr(job->at, 0xff, job->end - job->at));) {
        if (mark + 1 == job->end) break;
        if (coded) bytes_append(coded, job->at, mark - job->at + !mark[1]);
        job->at = mark[1] ? mark : mark + 2;
        if (mark[1]) return true;
    }
    return false;
}

static void append_data(Bytes *to, const uint8_t *at, const uint8_t *end) {
    for (const uint8_t *mark; (mark = memchr(at, 0xff, end - at)); at = mark + 1) {
        bytes_append(to, at, mark - at);
        bytes_append(to, "\xff", 2);
    }
    bytes_append(to, at, end - at);
}

static bool thin_units(Thinning *job, Bits bits, size_t count) {
    const uint8_t *start = job->coded.data;
    const size_t size = 8 * job->coded.size;
    if (!bytes_reserve(&job->kept, job->coded.size + 2 * count * job->block_count + BLOCK_BYTES))
        return false;
    Writer out = {.next = job->kept.data};
    while (count--)
        for (size_t i = 0; i < job->block_count; i++) {
            const Component *component = job->blocks[i];
            const Huffman *table = component->ac;
            Code mean = look_up(component->dc, bits.window);
            if (!mean.length || zeros_of(mean)) return false;
            copy(&bits, mean.length + size_of(mean), &out);
            Bits before = bits;
            if (!pass_sequential(&bits, table) || place(&bits, start) > size) return false;
            if (component->needs_only_means) {
                put(&out, table->end_code, table->end_length);
                continue;
            }
            size_t length = place(&bits, start) - place(&before, start);
            for (; length > 32; length -= 32) copy(&before, 32, &out);
            copy(&before, length, &out);
        }
    put(&out, 0x7f, 7);
    append_data(job->thinned, job->kept.data, out.next);
    return true;
}

static bool pass_units(Thinning *job, Bits bits, size_t first, size_t count) {
    const Component *component = job->blocks[0];
    Band band = job->band;
    for (size_t i = first; i < first + count; i++) {
        uint64_t known = component->known[i];
        bool ok = job->high ? pass_refinement(&bits, component->ac, &band, &known)
                            : pass_first(&bits, component->ac, &band, &known);
        if (!ok || place(&bits, job->coded.data) > 8 * job->coded.size) return false;
        component->known[i] = known;
        band.idle -= band.idle > 0;
    }
    return true;
}

static bool walk_scan(Thinning *job) {
    bool rewrites = !job->in->progressive_mode;
    size_t interval = job->interval ? job->interval : job->unit_count;
    for (size_t first = 0; first < job->unit_count; first += interval) {
        if (first) {
            if (job->at[1] != JPEG_RST0 + (first / interval - 1) % 8) return false;
            if (rewrites) bytes_append(job->thinned, job->at, 2);
            job->at += 2;
        }
        Bytes *coded = &job->coded;
        coded->size = 0;
        if (!pass_data(job, coded) || !bytes_reserve(coded, BLOCK_BYTES) || coded->failed)
            return false;
        memset(coded->data + coded->size, 0, BLOCK_BYTES);
        Bits bits = {.next = coded->data};
        fill(&bits);
        size_t count = MIN(interval, job->unit_count - first);
        if (!(rewrites ? thin_units(job, bits, count) : pass_units(job, bits, first, count)))
            return false;
    }
    return true;
}

// Whether the scan gives each coefficient of its band the next bits that it lacks.
static bool advance(const Thinning *job, Component *component) {
    if (job->band.first && !component->depth[0]) return false;
    for (size_t i = job->band.first; i <= job->band.last; i++) {
        if (component->depth[i] != (job->high ? job->high + 1 : 0)) return false;
        component->depth[i] = job->low + 1;
    }
    return true;
}

static bool add_component(Thinning *job, const uint8_t *fields, bool is_alone) {
    const struct jpeg_decompress_struct *in = job->in;
    int c = 0;
    while (c < in->num_components && in->comp_info[c].component_id != fields[0]) c++;
    if (c == in->num_components) return false;
    const jpeg_component_info *info = &in->comp_info[c];
    Component *component = &job->components[c];
    uint32_t dc = fields[1] >> 4, ac = fields[1] & 15;
    if (MAX(dc, ac) >= NUM_HUFF_TBLS || !advance(job, component)) return false;
    component->dc = &job->tables[0][dc];
    component->ac = &job->tables[1][ac];
    size_t count = is_alone ? 1 : info->h_samp_factor * info->v_samp_factor;
    if (job->block_count + count > D_MAX_BLOCKS_IN_MCU) return false;
    while (count--) job->blocks[job->block_count++] = component;
    job->unit_count = is_alone ? (size_t)info->width_in_blocks * info->height_in_blocks
                               : divide_up(in->image_width, DCTSIZE * in->max_h_samp_factor) *
                                     divide_up(in->image_height, DCTSIZE * in->max_v_samp_factor);
    return in->progressive_mode || component->ac->end_length;
}

static bool begin_scan(Thinning *job, const uint8_t *header, size_t size) {
    enum { DEEPEST = 13 };
    size_t count = size ? header[0] : 0;
    if (!count || size != 4 + 2 * count) return false;
    const uint8_t *tail = header + size - 3;
    Band band = job->band = (Band){.first = tail[0], .last = tail[1]};
    job->high = tail[2] >> 4;
    job->low = tail[2] & 15;
    if (!job->in->progressive_mode) {
        job->band = (Band){.last = LAST};
        job->high = job->low = 0;
    } else if (band.first > band.last || band.last > LAST || job->low > DEEPEST ||
               (band.first ? count > 1 : band.last > 0) ||
               (job->high && job->low + 1 != job->high)) {
        return false;
    }
    job->block_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!add_component(job, header + 1 + 2 * i, count == 1)) return false;
    return true;
}

// `kept` is the size that the result had before the scan's header.
static bool take_scan(Thinning *job, size_t kept) {
    Component *component = job->blocks[0];
    if (!job->in->progressive_mode) return walk_scan(job);
    if (job->band.first && component->needs_only_means) {
        job->thinned->size = kept;
        if (!component->known) component->known = calloc(job->unit_count, sizeof(uint64_t));
        return component->known && walk_scan(job);
    }
    const uint8_t *start = job->at;
    for (; pass_data(job, NULL); job->at += 2)
        if ((job->at[1] & ~7) != JPEG_RST0) {
            bytes_append(job->thinned, start, job->at - start);
            return true;
        }
    return false;
}

// The file

static bool define_tables(Thinning *job, const uint8_t *at, const uint8_t *end) {
    for (size_t size; at < end; at += 1 + size) {
        uint32_t kind = *at >> 4, number = *at & 15;
        if (kind > 1 || number >= NUM_HUFF_TBLS) return false;
        Huffman *table = &job->tables[kind][number];
        if (!(size = define_table(table, at + 1, end - at - 1))) return false;
        if (kind && !job->in->progressive_mode) find_strides(table);
    }
    return true;
}

static bool is_complete(const Thinning *job) {
    for (int c = 0; c < job->in->num_components; c++)
        for (size_t i = 0; i < DCTSIZE2; i++)
            if (job->components[c].depth[i] != 1) return false;
    return true;
}

// Copies one segment after another. libjpeg has already read those up to the first scan's data.
static bool walk_file(Thinning *job) {
    for (size_t scans = 0; job->end - job->at >= 2 && job->at[0] == 0xff;) {
        const uint8_t *segment = job->at, marker = segment[1];
        size_t room = job->end - segment, kept = job->thinned->size;
        if (marker == JPEG_EOI) {
            bytes_append(job->thinned, segment, 2);
            return is_complete(job);
        }
        bool has_length =
            marker >= 0xc0 && marker < 0xff && (marker < JPEG_RST0 || marker > JPEG_EOI);
        size_t size = has_length && room >= 4 ? 2 + load16(segment + 2) : 0;
        if (size < 4 || size > room) return false;
        job->at += size;
        if (scans) bytes_append(job->thinned, segment, size);
        if (marker == MARKER_DRI && size == 6) job->interval = load16(segment + 4);
        if (marker == MARKER_DHT && !define_tables(job, segment + 4, job->at)) return false;
        if (marker != MARKER_SOS) continue;
        if ((scans++ ? scans > MOST_SCANS : job->at != job->in->src->next_input_byte) ||
            !begin_scan(job, segment + 4, size - 4) || !take_scan(job, kept))
            return false;
    }
    return false;
}

// Subsampled colour is reduced less, and then needs other coefficients too.
static bool needs_only_means(const jpeg_component_info *info) {
#if JPEG_LIB_VERSION >= 70
    return info->DCT_h_scaled_size == 1 && info->DCT_v_scaled_size == 1;
#else
    return info->DCT_scaled_size == 1;
#endif
}

bool jpeg_thin(const struct jpeg_decompress_struct *in, const Bytes *file, Bytes *thinned) {
    if (in->arith_code || in->num_components > MAX_COMPS_IN_SCAN ||
        !needs_only_means(in->comp_info))
        return false;
    Thinning *job = calloc(1, sizeof *job);
    if (!job) return false;
    job->in = in;
    job->at = file->data + 2;
    job->end = file->data + file->size;
    job->thinned = thinned;
    for (int c = 0; c < in->num_components; c++)
        job->components[c].needs_only_means = needs_only_means(&in->comp_info[c]);
    bool ok = walk_file(job) && !thinned->failed;
    for (int c = 0; c < in->num_components; c++) free(job->components[c].known);
    bytes_free(&job->coded);
    bytes_free(&job->kept);
    free(job);
    return ok;
}
