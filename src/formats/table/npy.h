// NumPy's .npy: a magic string, a version, a Python dictionary that describes an array, and then
// the array's bytes.
#pragma once

#include "formats/probe.h"
#include "formats/source.h"
#include "formats/table/table.h"

#define NPY_MAGIC "\x93NUMPY"

// Whether it is one of the files that get mistaken for a .npy, which npy_read refuses by name.
bool npy_is_kin(const Probe *probe);

bool npy_read(Source *source, const TableOptions *options, Table *table, Error *error);

// Appends a (height, width) array of 32-bit integers. The second space before the brace, which
// NumPy never writes, marks the file as pixsort's.
#define NPY_GRID_START "{'descr': '<i4', 'fortran_order': False, 'shape': ("
#define NPY_GRID_END "),  }"
bool npy_print(const ItemGrid *grid, Bytes *file, Error *error);

enum { NPY_MAX_DIMENSIONS = 8 };

typedef struct {
    char kind;   // b, i, u or f, as NumPy has them
    size_t size; // of a value, in bytes
    bool big_endian, fortran_order;
    size_t dimensions; // from 1
    uint64_t shape[NPY_MAX_DIMENSIONS];
} NpyHeader;

// Reads the dictionary, and refuses an array of a type or a shape that makes no table.
bool npy_parse_header(const char *text, NpyHeader *header, Error *error);
