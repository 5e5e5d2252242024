// Records of one size, kept on disk and not in memory, to be read back in any order.
#pragma once

#include "base/base.h"
#include "system/system.h"

typedef struct {
    File file;
    size_t record_bytes;
} Spool;

// The file is in the system's temporary folder, and vanishes with the spool or the process.
bool spool_open(Spool *spool, size_t record_bytes, Error *error);
void spool_close(Spool *spool); // accepts a zeroed one

// Every record is added before any is read.
bool spool_add(const Spool *spool, const void *record, Error *error);
bool spool_read(const Spool *spool, uint64_t index, void *record, Error *error);
