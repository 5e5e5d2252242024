// How to write a command that the user can paste into the system's shells.
#pragma once

#include <stdbool.h>
#include <stddef.h>

extern const char shell_imagemagick[]; // its converter's name
extern const char shell_then[];        // what goes between one command and the next
extern const char shell_manual[];      // how to open the manual

// Writes `path` as one argument, which a program will not take for an option, a list of files or a
// protocol. False if it does not fit, or no spelling suits every shell.
bool shell_quote_path(const char *path, char *quoted, size_t size);
