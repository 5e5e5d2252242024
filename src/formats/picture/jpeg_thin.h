// Takes out of a JPEG what a reduction to an eighth does not use, so that libjpeg has less to
// decode.
#pragma once

#include "formats/bytes.h"

#include <stdio.h>

#include <jpeglib.h>

// `in` has read the header of `file`, and has its output's size. This fills a zeroed `thinned` with
// what it can read in place of the rest, to give the same pixels. The caller frees that.
//
// It is false if there is nothing to gain, or if the file is not plainly whole and regular. libjpeg
// is then the one to judge it.
bool jpeg_thin(const struct jpeg_decompress_struct *in, const Bytes *file, Bytes *thinned);
