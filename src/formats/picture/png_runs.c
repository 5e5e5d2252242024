// Deflate (RFC 1951) that seeks only runs of one byte, which suits a smooth picture's filtered
// rows.
//
// zlib's Z_RLE does the same a byte at a time, and took longer than a GPU's whole sort. This seeks
// them eight bytes at a time. A shorter run would save little, as its byte has a short code.
#include "formats/picture/internal.h"

#include <stdlib.h>

enum {
    STEP = 8,
    LONGEST_RUN = 258,
    BLOCK_BYTES = UINT16_MAX, // that share one code
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    DISTANCES = 2,
    CODE_BITS = 14, // of the 15 allowed, so that four codes fit in a word beside 7 waiting bits
};

typedef struct {
    uint8_t *next;
    uint64_t waiting;
    unsigned count;
} Bits;

static inline void add(Bits *bits, uint64_t value, unsigned count) {
    bits->waiting |= value << bits->count;
    bits->count += count;
}

// To or from memory whose first byte is the lowest.
static inline uint64_t little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

// It writes eight bytes, and keeps those that are whole.
static inline void flush(Bits *bits) {
    memcpy(bits->next, &(uint64_t){little_endian(bits->waiting)}, sizeof bits->waiting);
    bits->next += bits->count / 8;
    bits->waiting >>= bits->count / 8 * 8;
    bits->count %= 8;
}

static inline void put(Bits *bits, uint64_t value, unsigned count) {
    add(bits, value, count);
    flush(bits);
}

// Huffman codes

typedef struct {
    uint32_t counts[SYMBOLS];
    uint16_t words[SYMBOLS]; // with the first bit lowest
    uint8_t lengths[SYMBOLS];
} Code;

static inline void add_symbol(Bits *bits, const Code *code, unsigned symbol) {
    add(bits, code->words[symbol], code->lengths[symbol]);
}

typedef struct {
    uint32_t weight;
    uint16_t symbol, parent;
} Node;

static int compare_nodes(const void *first, const void *second) {
    const Node *a = first, *b = second;
    return a->weight != b->weight ? (a->weight < b->weight ? -1 : 1) : a->symbol - b->symbol;
}

// The leaves are in order, and so are the joined nodes that follow them: the lightest heads one of
// the two lists. Returns the longest length.
static unsigned set_lengths(Code *code, Node *nodes, size_t leaves) {
    size_t leaf = 0, joined = leaves, root = 2 * leaves - 2;
    for (size_t made = leaves; made <= root; made++) {
        nodes[made].weight = 0;
        for (int i = 0; i < 2; i++) {
            bool is_leaf =
                leaf < leaves && (joined == made || nodes[leaf].weight <= nodes[joined].weight);
            Node *child = &nodes[is_leaf ? leaf++ : joined++];
            child->parent = (uint16_t)made;
            nodes[made].weight += child->weight;
        }
    }
    uint8_t depths[2 * SYMBOLS] = {0};
    for (size_t i = root; i--;) depths[i] = depths[nodes[i].parent] + 1;
    for (size_t i = 0; i < leaves; i++) code->lengths[nodes[i].symbol] = depths[i];
    return depths[0];
}

// At least two of the counts are above zero.
static void make_code(Code *code, unsigned most_bits) {
    Node nodes[2 * SYMBOLS];
    size_t leaves = 0;
    for (unsigned i = 0; i < SYMBOLS; i++)
        if (code->counts[i]) nodes[leaves++] = (Node){code->counts[i], .symbol = (uint16_t)i};
    qsort(nodes, leaves, sizeof *nodes, compare_nodes);
    // Overrating the rarest symbols makes the tree shallower.
    for (uint32_t least = 2; set_lengths(code, nodes, leaves) > most_bits; least *= 2)
        for (size_t i = 0; i < leaves; i++) nodes[i].weight = MAX(nodes[i].weight, least);
    for (unsigned length = 1, word = 0; length <= most_bits; length++, word *= 2) {
        for (unsigned i = 0; i < SYMBOLS; i++) {
            if (code->lengths[i] != length) continue;
            for (unsigned bit = 0; bit < length; bit++)
                code->words[i] |= (word >> bit & 1) << (length - 1 - bit);
            word++;
        }
    }
}

// A block

// A symbol, and the bits that follow it.
typedef struct {
    uint16_t symbol;
    uint8_t extra, extra_bits;
} Token;

static inline Token token_of_run(unsigned length) {
    if (length == LONGEST_RUN) return (Token){SYMBOLS - 1, 0, 0};
    unsigned past = length - 3, bits = past < 8 ? 0 : 29 - (unsigned)__builtin_clz(past);
    return (Token){END_OF_BLOCK + 1 + 4 * bits + (past >> bits), past % (1U << bits), bits};
}

// The header gives the code's lengths, in a code of their own. The only distance in use is 1,
// whose code is a 0 bit. A second makes that code complete, as some decoders insist.
static void put_header(Bits *bits, const Code *code, bool is_last) {
    enum { DYNAMIC = 2, FEW_ZEROS = 17, MANY_ZEROS = 18, MOST_ZEROS = 138, LENGTH_CODE_BITS = 7 };
    static const uint8_t order[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    Token tokens[SYMBOLS + DISTANCES];
    size_t count = 0;
    for (unsigned i = 0, zeros; i < SYMBOLS; i += zeros < 3 ? 1 : zeros) {
        for (zeros = 0; zeros < MIN(SYMBOLS - i, MOST_ZEROS) && !code->lengths[i + zeros];) zeros++;
        tokens[count++] = zeros < 3    ? (Token){code->lengths[i], 0, 0}
                          : zeros < 11 ? (Token){FEW_ZEROS, zeros - 3, 3}
                                       : (Token){MANY_ZEROS, zeros - 11, 7};
    }
    for (int i = 0; i < DISTANCES; i++) tokens[count++] = (Token){1, 0, 0};
    Code lengths = {0};
    for (size_t i = 0; i < count; i++) lengths.counts[tokens[i].symbol]++;
    make_code(&lengths, LENGTH_CODE_BITS);
    put(bits, is_last | DYNAMIC << 1, 3);
    put(bits, SYMBOLS - 257, 5);
    put(bits, DISTANCES - 1, 5);
    put(bits, COUNT_OF(order) - 4, 4);
    for (size_t i = 0; i < COUNT_OF(order); i++) put(bits, lengths.lengths[order[i]], 3);
    for (size_t i = 0; i < count; i++) {
        add_symbol(bits, &lengths, tokens[i].symbol);
        put(bits, tokens[i].extra, tokens[i].extra_bits);
    }
}

// For each byte of a step, how it differs from the one before.
static inline uint64_t changes_at(const uint8_t *at) {
    uint64_t own, before;
    memcpy(&own, at, STEP);
    memcpy(&before, at - 1, STEP);
    return little_endian(own ^ before);
}

// The literals before the next run, which is at least a step long, or else before the end.
static inline size_t measure_literals(const uint8_t *start, const uint8_t *end) {
    for (const uint8_t *at = start; end - at >= 2 * STEP; at += STEP) {
        uint64_t changes = changes_at(at);
        const uint8_t *after = changes ? at + STEP - __builtin_clzll(changes) / 8 : at;
        if (!changes_at(after)) return (size_t)(after - start);
    }
    return (size_t)(end - start);
}

static inline size_t measure_run(const uint8_t *at, const uint8_t *end) {
    size_t length = 0, most = MIN((size_t)(end - at), LONGEST_RUN);
    while (length + STEP <= most && !changes_at(at + length)) length += STEP;
    while (length < most && at[length] == at[-1]) length++;
    return length;
}

typedef struct {
    uint16_t literals, run; // which follows them, and is 0 only in the last piece
} Piece;

// Cuts a block into pieces, and counts their symbols.
static void cut(const uint8_t *at, const uint8_t *end, Piece *piece, Code *code) {
    uint32_t counts[4][256] = {0}; // several, so that like bytes need not wait for each other
    for (size_t first = 1;; first = 0, piece++) { // a run needs a byte before it
        size_t literals = first + measure_literals(at + first, end), i = 0;
        for (; i + 4 <= literals; i += 4)
            for (size_t j = 0; j < 4; j++) counts[j][at[i + j]]++;
        for (; i < literals; i++) counts[0][at[i]]++;
        *piece = (Piece){literals, measure_run(at + literals, end)};
        if (!piece->run) break;
        code->counts[token_of_run(piece->run).symbol]++;
        at += literals + piece->run;
    }
    for (size_t j = 0; j < 4; j++)
        for (size_t byte = 0; byte < 256; byte++) code->counts[byte] += counts[j][byte];
    code->counts[END_OF_BLOCK]++;
}

static Bits put_pieces(Bits bits, const uint8_t *at, const Piece *piece, const Code *code) {
    for (;; at += piece++->run) {
        const uint8_t *end = at + piece->literals;
        for (; end - at >= 4; flush(&bits))
            for (int i = 0; i < 4; i++) add_symbol(&bits, code, *at++);
        while (at < end) add_symbol(&bits, code, *at++);
        flush(&bits);
        Token token = piece->run ? token_of_run(piece->run) : (Token){END_OF_BLOCK, 0, 0};
        add_symbol(&bits, code, token.symbol);
        put(&bits, token.extra, token.extra_bits + (piece->run > 0U)); // with the distance
        if (!piece->run) return bits;
    }
}

// No byte takes over two, and a header's lengths take at most one each.
size_t png_runs_bound(size_t size) { return 2 * size + (size / BLOCK_BYTES + 1) * 2 * SYMBOLS; }

size_t png_pack_runs(const uint8_t *bytes, size_t size, bool is_last, uint8_t *stream) {
    Bits bits = {.next = stream};
    for (const uint8_t *at = bytes, *end; at < bytes + size; at = end) {
        end = at + MIN(bytes + size - at, BLOCK_BYTES);
        Code code = {0};
        Piece pieces[BLOCK_BYTES / STEP + 1];
        cut(at, end, pieces, &code);
        make_code(&code, CODE_BITS);
        put_header(&bits, &code, is_last && end == bytes + size);
        bits = put_pieces(bits, at, pieces, &code);
    }
    // An empty stored block ends on a whole byte, where another stream can follow.
    if (!is_last) put(&bits, 0, 3);
    put(&bits, 0, -bits.count % 8);
    if (!is_last) put(&bits, 0xffff0000, 32);
    return (size_t)(bits.next - stream);
}
