// Every file that a run reads or writes. An option that names another must be listed in claims.c.
#pragma once

#include "cli/plan/place.h"
#include "cli/plan/plan.h"

typedef enum {
    USE_INPUT,
    USE_STDOUT, // redirected to a file, and written to directly
    USE_RESULT, // from here on, a use replaces the file
    USE_RECORDING,
    USE_PARTIAL,
} Use;

typedef struct {
    char *path;         // as the user would write it
    const Entry *entry; // NULL for stdout, and for a file that an option reads
    Use use;
    FileFacts file; // zero if it does not exist yet
} Claim;

// Pipes and devices have no content to lose, and are left out. So are inputs that are missing.
typedef struct {
    Claim *list;
    Place *places; // one for each claim
    size_t count;
} Claims;

// Whatever it returns, free the claims.
bool claims_list(const Command *command, const Plan *plan, Claims *claims, Error *error);
void claims_free(Claims *claims);

// Whether `path` is, under any name, a file that the entry's sort reads; or its very input.
bool claims_is_read(const Command *command, const Entry *entry, const char *path);
bool claims_is_input(const Entry *entry, const char *path);

// How many files one recording writes.
uint32_t claims_recorded_files(const Command *command);
