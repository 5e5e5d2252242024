// What the files for Windows share. Nothing outside this folder includes windows.h.
#pragma once

#include "system/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef struct {
    wchar_t text[PATH_BYTES + 8]; // room for a prefix
} WidePath;

// These give 0 or an errno. A wide path is absolute, and free of the limit of 260 letters.
int path_widen(const char *path, WidePath *wide);
int path_narrow(const wchar_t *wide, char path[PATH_BYTES]);

// The errno nearest to GetLastError.
int last_cause(void);

HANDLE handle_of(File file);
