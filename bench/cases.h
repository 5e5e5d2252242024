// The commands that the benchmark times, and the files that each is given.
#pragma once

#include "bench/bench.h"

// Where a case belongs, unless it is asked for by name.
enum { ON_CPU = 1, ON_GPU = 2, ON_BOTH = ON_CPU | ON_GPU };

// A case is run once for each of its inputs.
typedef enum {
    NOISE = 1,
    FIRST_PHOTO = 2,
    OTHER_PHOTOS = 4,
    PHOTOS = FIRST_PHOTO | OTHER_PHOTOS,
    DISC = 8,
    ALL_COLOURS = 16, // shuffled, in a file
    ALLRGB = 32,      // made by the command
    BATCH = 64,       // many files of noise, each a little larger or smaller than the size
} Source;

// The last photograph or other noise at the input's size, or the first photograph as it is.
typedef enum { NO_TARGET, TARGET_ALIKE, TARGET_AS_GIVEN } Target;

// From black on the left to white on the right, or to white after a sixteenth of the width.
typedef enum { NO_FADE, FADE_RAMP, FADE_MOSTLY_WHITE } Fade;

// An ellipse, outside which the photograph is transparent, or held by a mask.
typedef enum { NO_OUTLINE, CUT_OUT, MASKED } Outline;

typedef enum {
    PLAIN,
    COLD,     // the kernel cache is empty for each run
    NEW_SIZE, // each run has a width that none had before, and is set beside one at the known width
    GROWTH,   // the time is set beside that of a square of `base`
    MEMORY,   // likewise the peak memory
    ADDED,    // the time is set beside that of the default sort, with no options or other picture
    CORES,    // the time is set beside that of one thread
    COPYING,  // the time is set beside that of --iters 0
    OPTIMUM,  // the result is set beside the best assignment
    FRAME_RATE, // it travels for MANY_FRAMES, and is set beside the same with FEW_FRAMES
} Measure;

enum { FEW_FRAMES = 3, MANY_FRAMES = 183 }; // the fewest that need the matching, and 180 more

typedef struct {
    const char *name;
    unsigned versus, figures; // the devices on which it is in the group of each name
    unsigned sources;
    uint32_t width, height; // 0 for a photograph's own
    const char *options;    // besides these two, and separated by spaces
    uint32_t radius, iters; // for a fixed radius
    Target target;
    bool guides;  // the target is given as a guide
    bool chooses; // where there is a GPU, pixsort is not told to use it
    bool jpeg;    // the input and the target are JPEGs
    bool sheet;   // the inputs are many JPEGs of the size, cut from the photograph
    bool clip;    // the inputs are the frames of a pan across the photograph
    Fade fade;
    Outline outline;
    Measure measure;
    uint32_t base;
} Case;

extern const Case CASES[];
extern const size_t CASE_COUNT;

// `pattern` is a group, or a name with wildcards.
bool case_matches(const Case *test, const char *pattern, bool on_gpu);

void cases_print(void);

// One input of one case.
typedef struct {
    const Case *test;
    Source source;
    const char *photograph, *target; // files, where the case uses them
    uint32_t width, height;          // 0 for the photograph's own
    bool is_default;                 // the case's options and fade are left out
    bool is_alone;                   // it has one thread
    uint32_t frames;                 // of travel, recorded as Y4M to the null device; or 0
} Subject;

typedef struct {
    Subject subject; // with its size filled in
    Path folder;
    Path input, output; // the first of each, if there are many
    Path target, fade, mask;
} Stage;

// Writes the inputs in a new folder of that name. `program` is a pixsort, to make all colours.
bool stage_create(const char *program, const Subject *subject, Path folder, Stage *stage,
                  Error *error);

// Adds all of pixsort's arguments but the device.
void stage_arguments(const Stage *stage, Words *words);
