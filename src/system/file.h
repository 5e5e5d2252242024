// Files, folders and the standard streams. Names are UTF-8 where the system's are not bytes, and
// data is never translated. A function that returns an int gives 0 or an errno.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef EDQUOT // Windows reports a quota as a full disk
#define EDQUOT (-1)
#endif

typedef int File;
enum { NO_FILE = -1, STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

typedef enum {
    KIND_REGULAR,
    KIND_FOLDER,
    KIND_NULL,   // the device that drops what it is given
    KIND_STREAM, // any other device, a pipe, or a file that has no name left
} FileKind;

// The same under each of a file's names. All zero where the system cannot tell.
typedef struct {
    uint64_t volume, number[2];
} FileId;

typedef struct {
    FileKind kind;
    FileId id;
    uint64_t size;
} FileFacts;

// Follows links, and never waits for a pipe's other end.
int file_inspect(const char *path, FileFacts *facts);
int file_inspect_open(File file, FileFacts *facts);

static inline bool file_id_known(const FileId *id) {
    return id->volume || id->number[0] || id->number[1];
}

static inline bool file_id_equal(const FileId *a, const FileId *b) {
    return file_id_known(a) && a->volume == b->volume && a->number[0] == b->number[0] &&
           a->number[1] == b->number[1];
}

// On failure these leave NO_FILE in `file`.
int file_open_to_read(const char *path, File *file);
int file_open_stream(const char *path, File *file); // to write, and it may wait for a reader
int file_create_new(const char *path, File *file);  // EEXIST if the name is taken
int file_create_temporary(File *file); // to write and read; it vanishes when it is closed
int file_duplicate(File original, File *file);

// The variable that names the folder for temporary files.
extern const char temporary_variable[];

// Whether writing would be allowed, found without opening or writing.
int file_check_stream(const char *path);
int file_check_standard_output(void);

// Waits for at least a byte. A `count` of 0 is the end.
int file_read(File file, void *data, size_t size, size_t *count);

// Writes all of it. What goes to a terminal is UTF-8.
int file_write(File file, const void *data, size_t size);

int file_seek(File file, uint64_t offset);
int file_seek_end(File file);

// Network file systems report failed writes here. Accepts NO_FILE.
int file_close(File file);

int file_remove(const char *path);
int folder_make(const char *path);
int folder_remove(const char *path);
