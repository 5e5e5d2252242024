// The first records of a CSV, and what they show of its separator and its width.
#pragma once

#include "io/table/csv_fields.h"

enum { SAMPLE_RECORDS = 100 };

typedef struct {
    Cursor start;
    size_t fields;
    size_t reach;  // the count of fields up to the last that is not empty
    size_t filled; // the fields that are not empty
    size_t values; // those that are numbers, or stand for one
} Record;

typedef struct {
    Record records[SAMPLE_RECORDS];
    size_t count;
    size_t columns; // of most records that have values, less any that are empty at the end of all
} Sample;

// Refuses a file with no number near its start.
bool sample_take(const Bytes *file, Sample *sample, Error *error);
