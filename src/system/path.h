// How the system spells a path. A function that returns an int gives 0 or an errno.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PATH_BYTES = 4096 }; // with the closing zero

// A slash is one everywhere.
bool path_is_separator(char letter);

// The last part of `path`, which is empty after a separator. What precedes it names the folder.
const char *path_name(const char *path);

// The end of that part from its last dot, or else an empty string. The dot that opens a hidden
// file's name does not count.
const char *path_extension(const char *path);

// The name that writing to `path` would replace: unlike realpath, this also follows a link whose
// target does not exist yet.
int path_follow_links(const char *path, char followed[PATH_BYTES]);

// Writes the path of `name` in the folder that holds `path`. With "." that is the folder itself.
int path_beside(const char *path, const char *name, char beside[PATH_BYTES]);

// Writes `stem` and `ending`, with a number such as -2 between them if something has that name.
int path_unused(const char *stem, const char *ending, char unused[PATH_BYTES]);

// Beside `path`, a hidden name that nothing else has, which comes from path_entropy.
int path_temporary(const char *path, char temporary[PATH_BYTES]);
int path_entropy(uint64_t *number);
