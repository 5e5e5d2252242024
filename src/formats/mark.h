// How a file shows that pixsort wrote it.
//
// A PNG has the recipe in a text chunk, and a .gpl or Paint.NET's .txt has a comment. A grid and a
// Y4M video are told by their headers. The other palettes have no room for a mark.
#pragma once

#include "formats/bytes.h"

// Whether the regular file at `path` has a mark. One that cannot be read has none.
bool mark_is_on(const char *path);

// The keywords of the text chunks that pixsort writes.
#define MARK_RECIPE "Software"
#define MARK_SOURCES "Sorted from"

// The text under `keyword` in a PNG that pixsort wrote, for the caller to free; or else NULL.
char *mark_text(const char *path, const char *keyword);

// A palette's comment ends in a checksum of all that follows it, so a list that was edited since
// is the user's. The writer prints MARK_COMMENT, and at the file's end gives the size it had then.
#define MARK_COMMENT " written by pixsort, checksum 00000000"
void mark_seal(Bytes *file, size_t comment_end);
