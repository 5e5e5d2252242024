// UTF-8, and UTF-16 in the host's byte order.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each gives the length of its result, or 0 if the text is empty or not valid. `to` has room for
// 3 * `length` bytes, or for `length` units.
size_t text_from_utf16(const uint16_t *text, size_t length, char *to);
size_t text_to_utf16(const char *text, size_t length, uint16_t *to);

// The length of the UTF-8 character that `text` starts with, or 0 if it is not valid.
size_t text_decode(const char *text, uint32_t *code);

// Copies text for a terminal, with \xNN for each byte of a control character and each that is not
// UTF-8. `to` has room for four times its length, and a zero. Gives the copy's length.
size_t text_show(const char *text, char *to);

// Whether that copy would be the text itself.
bool text_is_plain(const char *text);
