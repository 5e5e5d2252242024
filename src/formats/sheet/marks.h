// How a sheet's JPEG and its page show that pixsort wrote them. mark.c reads both.
#pragma once

#include "formats/internal.h"

// A JPEG's header is a run of segments: 0xff, a marker, a length that counts itself, and data.
enum { JPEG_MARKER_SCAN = 0xda, JPEG_MARKER_COMMENT = 0xfe, JPEG_SEGMENT_HEAD = 4 };

static inline size_t jpeg_segment_size(const uint8_t *segment) { return 2 + load16(segment + 2); }

// A comment with the recipe, which must be the last segment before the scan.
void mark_append_to_jpeg(Bytes *file, const char *recipe);

// A page is sealed as a palette is. Its recipe has the next line to itself.
#define MARK_PAGE_START "<!doctype html>\n<!-- A contact sheet" MARK_COMMENT
