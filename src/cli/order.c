// The order of a folder's files, which owes nothing to the system or its locale. Paths are compared
// part by part. Numbers go by their values, and case and accents only settle ties. An accent counts
// the same whether it is part of its letter or, as macOS often has it, a character of its own.
#include "cli/inputs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS = 4 };

typedef struct {
    uint16_t code, parts[MOST_PARTS]; // up to a zero
} Letter;

static const Letter letters[] = {
#include "letters.inc"
};

static int compare_letters(const void *first, const void *second) {
    return ((const Letter *)first)->code - ((const Letter *)second)->code;
}

static Letter take_apart(uint16_t code) {
    enum { SYLLABLE = 0xac00, LEAD = 0x1100, VOWEL = 0x1161, TAIL = 0x11a7 };
    enum { LEADS = 19, VOWELS = 21, TAILS = 28 };
    int index = code - SYLLABLE;
    if (index >= 0 && index < LEADS * VOWELS * TAILS)
        return (Letter){code,
                        {LEAD + index / TAILS / VOWELS, VOWEL + index / TAILS % VOWELS,
                         index % TAILS ? TAIL + index % TAILS : 0}};
    Letter own = {code, {code}};
    const Letter *row = bsearch(&own, letters, COUNT_OF(letters), sizeof own, compare_letters);
    return row ? *row : own;
}

typedef struct {
    const char *at, *end;
    Letter letter; // in hand
    size_t part;   // the next of that
} Reader;

// The next character, in lower case; 0 at the end. With a dot first, a.jpg precedes a-2.jpg.
static uint32_t next_code(Reader *reader) {
    enum { STRAY_BYTE = 0x110000 };
    if (reader->part < MOST_PARTS && reader->letter.parts[reader->part])
        return reader->letter.parts[reader->part++];
    if (reader->at == reader->end) return 0;
    uint32_t byte = (unsigned char)*reader->at, code = 0;
    size_t length = byte < 0x80 ? 1 : text_decode(reader->at, &code);
    reader->at += MAX(length, 1);
    if (byte < 0x80) return byte == '.' ? 1 : byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
    if (!length || code > UINT16_MAX) return length ? code : STRAY_BYTE + byte;
    reader->letter = take_apart((uint16_t)code);
    reader->part = 1;
    return reader->letter.parts[0];
}

static uint32_t next_letter(Reader *reader, bool heeds_accents) {
    uint32_t code;
    do code = next_code(reader);
    while (!heeds_accents && code >= 0x300 && code <= 0x36f);
    return code;
}

static bool is_digit(uint32_t code) { return code >= '0' && code <= '9'; }

// Takes the rest of a number whose first digit was just read, and gives it without its zeros.
static const char *take_number(Reader *reader) {
    const char *start = reader->at - 1;
    reader->at += strspn(reader->at, "0123456789");
    return start + strspn(start, "0");
}

static int compare_as_read(Reader a, Reader b, bool heeds_accents) {
    for (;;) {
        uint32_t one = next_letter(&a, heeds_accents), other = next_letter(&b, heeds_accents);
        if (is_digit(one) && is_digit(other)) {
            const char *first = take_number(&a), *second = take_number(&b);
            int order = (int)((a.at - first) - (b.at - second));
            if (order || (order = memcmp(first, second, (size_t)(a.at - first)))) return order;
        } else if (one != other || !one) {
            return (one > other) - (one < other);
        }
    }
}

int path_compare(const char *first, const char *second) {
    for (;;) {
        size_t one = path_next_part(&first), other = path_next_part(&second);
        if (!one || !other) return (one > 0) - (other > 0);
        int bytes = memcmp(first, second, MIN(one, other));
        if (bytes || one != other) {
            Reader a = {.at = first, first + one}, b = {.at = second, second + other};
            int order = compare_as_read(a, b, false);
            if (!order) order = compare_as_read(a, b, true);
            return order ? order : bytes ? bytes : (one > other) - (one < other);
        }
        first += one;
        second += other;
    }
}
