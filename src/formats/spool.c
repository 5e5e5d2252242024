#include "formats/spool.h"

#include <string.h>

static bool worked(int cause, Error *error) {
    return !cause || FAIL(error, "cannot use a temporary file: %s; set %s to a folder with room",
                          strerror(cause), temporary_variable);
}

bool spool_open(Spool *spool, size_t record_bytes, Error *error) {
    spool->record_bytes = record_bytes;
    return worked(file_create_temporary(&spool->file), error);
}

void spool_close(Spool *spool) {
    if (spool->record_bytes) file_close(spool->file);
}

bool spool_add(const Spool *spool, const void *record, Error *error) {
    return worked(file_write(spool->file, record, spool->record_bytes), error);
}

bool spool_read(const Spool *spool, uint64_t index, void *record, Error *error) {
    int cause = file_seek(spool->file, index * spool->record_bytes);
    for (size_t done = 0, count = 0; !cause && done < spool->record_bytes; done += count) {
        cause = file_read(spool->file, (char *)record + done, spool->record_bytes - done, &count);
        if (!cause && !count) cause = EIO;
    }
    return worked(cause, error);
}
