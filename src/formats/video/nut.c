// As much of NUT, version 3, as one stream of raw frames needs. A file is a text that names the
// format, and then packets and frames. A packet is a code that starts with N, a length, its
// numbers and a checksum. A frame starts with any other byte, which picks a row of a table that
// says what its head leaves out.
#include "formats/video/internal.h"

#include <stdio.h>

static const char file_start[] = "nut/multimedia container"; // with its zero

#define MAIN_CODE "NM\x7a\x56\x1f\x5f\x04\xad"
#define STREAM_CODE "NS\x11\x40\x5b\xf2\xf9\xdb"
#define SYNC_CODE "NK\xe4\xad\xee\xca\x45\x69"
#define INFO_CODE "NI\xab\x68\xb5\x96\xba\x78"

enum { CODE_BYTES = 8, CHECKSUM_BYTES = 4, VERSION = 3, SMALL_BYTES = 4096 };

enum {
    IS_KEY = 1,
    HAS_TIME = 8,
    HAS_STREAM = 16,
    HAS_SIZE = 32,
    HAS_CHECKSUM = 64,
    HAS_SPARES = 128,
    HAS_PREFIX = 1024,
    HAS_MATCH_TIME = 2048,
    HAS_FLAGS = 4096,
};

// Reading. The pipe is ffmpeg's own, so checksums are passed over.

typedef struct {
    NutReader *nut;
    Ffmpeg *from;
    uint64_t count; // of bytes taken
} Cursor;

static uint8_t take_byte(Cursor *at) {
    uint8_t byte = 0;
    at->nut->is_broken = at->nut->is_broken || !ffmpeg_read(at->from, &byte, 1);
    at->count++;
    return byte;
}

static void pass(Cursor *at, uint64_t count) {
    while (count-- && !at->nut->is_broken) take_byte(at);
}

// Seven bits a byte, high ones first. The eighth says that more follow.
static uint64_t take(Cursor *at) {
    uint64_t number = 0;
    for (uint8_t byte = 0x80; byte & 0x80; number = number << 7 | (byte & 0x7f))
        byte = take_byte(at);
    return number;
}

// 0, 1, -1, 2, -2 and so on.
static int64_t take_signed(Cursor *at) {
    uint64_t number = take(at);
    return number & 1 ? (int64_t)(number / 2 + 1) : -(int64_t)(number / 2);
}

static Ratio take_ratio(Cursor *at) {
    uint32_t over = (uint32_t)take(at);
    return (Ratio){over, (uint32_t)take(at)};
}

// Each run of rows states its first few fields. Some of the others stay as in the run before.
static void take_codes(Cursor *at) {
    NutReader *nut = at->nut;
    struct NutCode code = {.size_step = 1};
    for (size_t row = 0; row < COUNT_OF(nut->codes) && !nut->is_broken;) {
        code.flags = take(at);
        uint64_t fields = take(at);
        if (fields > 0) code.time_step = take_signed(at);
        if (fields > 1) code.size_step = take(at);
        if (fields > 2) take(at); // the stream
        code.size = fields > 3 ? take(at) : 0;
        code.spare_count = fields > 4 ? take(at) : 0;
        uint64_t count = fields > 5 ? take(at) : code.size_step - code.size;
        if (fields > 6) take(at); // the match time
        if (fields > 7) code.prefix = take(at);
        for (; fields > 8 && !nut->is_broken; fields--) take(at);
        for (; count && row < COUNT_OF(nut->codes); row++)
            if (row != 'N') nut->codes[row] = code, code.size++, count--;
    }
}

static void take_main(Cursor *at, uint64_t end) {
    NutReader *nut = at->nut;
    nut->is_broken |= take(at) != VERSION;
    nut->is_broken |= take(at) != 1; // streams
    take(at);                        // the distance between sync points
    nut->is_broken |= take(at) != 1; // lengths of a tick
    nut->tick = take_ratio(at);
    take_codes(at);
    uint64_t count = at->count < end ? take(at) : 0;
    for (size_t i = 1; i <= MIN(count, COUNT_OF(nut->prefixes) - 1); i++) {
        nut->prefixes[i][0] = (uint8_t)take(at);
        for (size_t j = 1; j <= nut->prefixes[i][0]; j++) nut->prefixes[i][j] = take_byte(at);
    }
}

static void take_stream(Cursor *at) {
    NutReader *nut = at->nut;
    pass(at, 2);        // its number and its class
    pass(at, take(at)); // the codec
    take(at);           // which tick
    nut->time_bits = take(at) % 32;
    for (int i = 0; i < 3; i++) take(at); // the longest step in time, the delay and the flags
    pass(at, take(at));                   // the codec's data
    nut->width = (uint32_t)take(at);
    nut->height = (uint32_t)take(at);
    nut->pixel = take_ratio(at);
}

static void take_packet(Cursor *at) {
    uint8_t kind = take_byte(at);
    pass(at, CODE_BYTES - 2);
    uint64_t size = take(at);
    if (size > SMALL_BYTES) pass(at, CHECKSUM_BYTES);
    uint64_t end = at->count + size;
    if (kind == MAIN_CODE[1]) take_main(at, end - CHECKSUM_BYTES);
    if (kind == STREAM_CODE[1]) take_stream(at);
    if (kind == SYNC_CODE[1]) at->nut->time = (int64_t)take(at);
    at->nut->is_broken |= at->count > end;
    pass(at, end - at->count);
}

// A small number is only the low bits of the time that is nearest to the last.
static int64_t take_time(Cursor *at) {
    uint64_t coded = take(at), span = 1ULL << at->nut->time_bits;
    uint64_t least = (uint64_t)at->nut->time - (span - 1) / 2;
    return (int64_t)(coded >= span ? coded - span : least + (coded - least) % span);
}

static void take_frame_head(Cursor *at, struct NutCode code) {
    NutReader *nut = at->nut;
    if (code.flags & HAS_FLAGS) code.flags ^= take(at);
    if (code.flags & HAS_STREAM) take(at);
    nut->time = code.flags & HAS_TIME ? take_time(at) : nut->time + code.time_step;
    nut->size = code.size + (code.flags & HAS_SIZE ? code.size_step * take(at) : 0);
    if (code.flags & HAS_MATCH_TIME) take(at);
    if (code.flags & HAS_PREFIX) code.prefix = take(at);
    if (code.flags & HAS_SPARES) code.spare_count = take(at);
    for (; code.spare_count && !nut->is_broken; code.spare_count--) take(at);
    if (code.flags & HAS_CHECKSUM) pass(at, CHECKSUM_BYTES);
    // A small frame may leave out its first bytes, if the main header has them.
    nut->prefix =
        nut->prefixes[nut->size > SMALL_BYTES ? 0 : code.prefix % COUNT_OF(nut->prefixes)];
    nut->is_broken |= !nut->tick.over || !nut->tick.under || nut->prefix[0] > nut->size;
}

bool nut_find_frame(NutReader *nut, Ffmpeg *from) {
    Cursor at = {nut, from, 0};
    if (!nut->width) pass(&at, sizeof file_start);
    for (uint8_t first; !nut->is_broken && ffmpeg_read(from, &first, 1); take_packet(&at)) {
        if (first == 'N') continue;
        take_frame_head(&at, nut->codes[first]);
        return !nut->is_broken;
    }
    return false;
}

bool nut_read_frame(NutReader *nut, Ffmpeg *from, Image *frame) {
    size_t known = nut->prefix[0];
    nut->is_broken = nut->size != frame_bytes(frame) ||
                     !ffmpeg_read(from, frame->samples + known, nut->size - known);
    if (!nut->is_broken) memcpy(frame->samples, nut->prefix + 1, known);
    return !nut->is_broken;
}

// Writing. Every frame has a sync point, and states its time and its size.

enum { TIME_BITS = 1 };

static void put(Bytes *out, uint64_t number) {
    for (uint32_t shift = ceil_log2(number + 1) / 7 * 7; shift; shift -= 7)
        bytes_append_number(out, 0x80 | (number >> shift & 0x7f), 1);
    bytes_append_number(out, number & 0x7f, 1);
}

static void put_all(Bytes *out, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) put(out, numbers[i]);
}

#define PUT(out, ...) put_all(out, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static void put_text(Bytes *out, const char *text, size_t length) {
    put(out, length);
    bytes_append(out, text, length);
}

// Of all from `start` on. Unlike PNG's CRC, it takes the high bit first and inverts nothing.
static void put_checksum(Bytes *out, size_t start) {
    uint32_t sum = 0;
    for (size_t i = start; i < out->size; i++) {
        sum ^= (uint32_t)out->data[i] << 24;
        for (int bit = 0; bit < 8; bit++) sum = sum << 1 ^ (sum >> 31 ? 0x04c11db7 : 0);
    }
    bytes_append_number(out, sum, CHECKSUM_BYTES);
}

// Frees `body`, which is small.
static void put_packet(Bytes *out, const char *code, Bytes *body) {
    put_checksum(body, 0);
    bytes_append(out, code, CODE_BYTES);
    put_text(out, (char *)body->data, body->size);
    out->failed |= body->failed;
    bytes_free(body);
}

void nut_append_header(Bytes *out, const Image *frame, uint32_t unit, Ratio usual) {
    static const char codecs[2][2][5] = {{"RGB\x18", "RGBA"}, {"0RGB", "@RBA"}};
    static const char rate_name[] = "r_frame_rate";
    enum { FLAGS = IS_KEY | HAS_TIME | HAS_SIZE | HAS_CHECKSUM, TEXT_FOLLOWS = 2 };
    Bytes body = {0};
    bytes_append(out, file_start, sizeof file_start);

    PUT(&body, VERSION, 1, SMALL_BYTES, 1, 1, unit);
    PUT(&body, FLAGS, 6, 0, 1, 0, 0, 0, 255, 0); // one run of rows, and no prefixes
    put_packet(out, MAIN_CODE, &body);

    PUT(&body, 0, 0); // the first stream is video
    put_text(&body, codecs[frame->depth == 16][frame->colour == COLOUR_RGBA], 4);
    PUT(&body, 0, TIME_BITS, 1, 0, 0, 0, frame->width, frame->height, 0, 0, 0);
    put_packet(out, STREAM_CODE, &body);

    // Without this, ffmpeg would guess the rate from the first few frames.
    char rate[24];
    PUT(&body, 1, 0, 0, 0, 1); // one fact about the whole of that stream
    put_text(&body, rate_name, strlen(rate_name));
    put(&body, TEXT_FOLLOWS);
    put_text(&body, rate, (size_t)snprintf(rate, sizeof rate, "%u/%u", usual.under, usual.over));
    put_packet(out, INFO_CODE, &body);
}

void nut_append_frame_head(Bytes *out, const Image *frame, int64_t time) {
    Bytes body = {0};
    PUT(&body, (uint64_t)time, 0);
    put_packet(out, SYNC_CODE, &body);
    size_t start = out->size;
    PUT(out, 0, (uint64_t)time + (1 << TIME_BITS), frame_bytes(frame));
    put_checksum(out, start);
}
