// The planner, which alone reads a sort's options. It turns them and the survey into plain data for
// all that comes after.
#pragma once

#include "lib/sort/guide.h"
#include "lib/sort/map.h"
#include "lib/sort/schedule.h"
#include "lib/sort/sort.h"

typedef enum {
    KIND_SMOOTH, // a full sort, or a range of radii
    KIND_FADED,
    KIND_CLEAN,
    KIND_CLEAN_FADED,
    KIND_VECTORS,
    KIND_MANY_ITEMS, // these three are rows for vectors, which the findings choose
    KIND_FEW_AXES,
    KIND_EVEN,
    KIND_TARGET,
    KIND_FIXED
} Kind;

// For c cliques over o octaves of the radius: roots × √(c × o) + extra epochs, as a long run gains
// from both more epochs and longer ones, but at least each_octave × o.
typedef struct {
    uint8_t roots, extra, each_octave;
} EpochRule;

// The constants of a kind of sort. plan.c has the table.
typedef struct {
    uint8_t closing_share; // one pass in so many closes a shrinking radius
    uint8_t slack, heat;   // at most, in SLACK_ONE and HEAT_ONE
    uint8_t last_radius;   // in RADIUS_UNITs, unless the options give one
    uint8_t narrower;   // the first radius is less than the widest by so many tenths of an octave
    uint8_t tiny_times; // a tiny image gets so many times the usual work

    // In a pyramid, level 0 gets the effort's passes over `saving`. The top level gets `top` times
    // those, and each level between gets `growth` tenths of those of the one below.
    uint8_t top, growth, saving;
    // The levels below the top begin at this radius in pixels. They have no heat in an epoch of up
    // to `cold_passes`, and never more than `refining_heat`. Their blocks are as in Shrinking.
    uint8_t refining_radius, cold_passes, refining_heat, block_tenths, block_widths;
    EpochRule refining_epochs;

    // Vectors get `work_tenths` of the usual passes, and a heat for each `heat_halves` half passes
    // of an epoch. `centre_less` is as in Sweep. Their blocks are as above, on their one grid.
    uint8_t work_tenths, heat_halves, centre_less;
    // The goals of the last `averaged_tenths` of the epochs are averaged. The rest are as in
    // Shrinking and Polish.
    uint8_t averaged_tenths, goal_eighths;
    bool dwells;
} KindRow;

typedef struct {
    uint32_t each_octave;             // passes for each halving of the radius, on one grid
    uint32_t tiny_pixels, most_times; // a tiny image gets as much work as so many pixels would
    uint32_t level_0;                 // passes at full size, in a pyramid
    uint32_t vector_quarters;         // of the normal effort's passes, for vectors
} EffortRow;

// What is done around the passes, in order. job.c runs them, but leaves the split to the device.
typedef enum {
    STAGE_KEYS,
    STAGE_VECTORS,
    STAGE_COVERAGE,
    STAGE_TINT,
    STAGE_FLATS,
    STAGE_FADE,
    STAGE_SEAMS,
    STAGE_SURVEY,
    STAGE_ORDER,
    STAGE_MAP,
    STAGE_GUIDE,
    STAGE_RARE_COLOURS,
    STAGE_TOP_BY_COLOUR,
    STAGE_TOP_IN_PLACE,
    STAGE_KEEP_INPUT,
    STAGE_KEEP_ORDERED,
    STAGE_TURN_LINE,
    STAGE_STRAYS,
    STAGE_COUNT,
    FIRST_STAGE_AFTER = STAGE_KEEP_INPUT
} Stage;

enum { CHANGE_ONE = 1024 };

// What the stages before the passes find out.
typedef struct {
    Survey image, top; // the same if there is one level
    uint32_t depth;
    bool has_full_blocks;                 // and no others with a movable pixel
    uint32_t guide_detail[MAX_DEPTH + 1]; // for each level that the guide has a plane for
    uint32_t pins;                        // as in Shrinking
    bool has_few_axes;                    // of vectors
    uint32_t plane_percent;               // of their variance, on the first two axes
    bool is_mapped, is_even;              // they start where a map has them; see map.h
    bool follows;                         // the layout comes from the frame before,
    bool repeats;                         // which had the very same keys,
    uint32_t change;                      // or else differed by so much; see follow.c
} Findings;

// When a pyramid's pixels are assigned to its blocks.
typedef enum {
    ASSIGN_NONE,        // each block holds the pixels that it came with
    ASSIGN_FIRST,       // before the top level is sorted, as full blocks can trade places
    ASSIGN_BY_GRADIENT, // likewise, and straight by the opening's goals
    // After it is sorted: only then is it known how many pixels each of its colours needs. Its
    // colours come from a sample, or else from the job.
    ASSIGN_SAMPLE_FIRST,
    ASSIGN_TO_TOP
} Assignment;

// A sort's passes are counted by their work: four on one level are one on the next finer.
typedef struct {
    Schedule schedule;
    uint32_t first, end; // the sort's passes that stand for this level's; there may be none
} Level;

typedef struct {
    // The planner's own, with no pictures.
    SortOptions options;
    Kind kind;
    const KindRow *row;
    const EffortRow *effort;
    bool is_full;     // the radius shrinks from the widest to the finest
    bool is_confined; // a reach or a fade keeps some pixel from some place
    bool builds_up; // it starts from the picture, and goes as far as its place in a ramp of passes

    // From the options and the size.
    uint64_t seed;
    bool stages[STAGE_COUNT];
    KeySpec keys;
    GuideSpec guide;
    MapSpec map;
    KernelSpec kernels;
    uint32_t most_depth;
    bool is_free; // any pixel may start anywhere: in a block, or where another frame had its like
    bool may_follow, will_follow, may_repeat; // the frame before

    // From the findings too, as are the stages after the passes.
    uint32_t depth; // the number of the top level; level 0 is the image
    Level levels[MAX_DEPTH + 1];
    Assignment assignment;
    bool holds;            // a reach of 0 keeps every pixel where it is
    uint32_t keep_percent; // a result rougher than so much of the input is thrown away
    uint32_t strays_reach; // how far a stray may end from where it began
    bool strays_exact;     // a stray moves only to a perfect fit
} Plan;

// Plans the stages before the passes.
void plan_begin(Plan *plan, const SortOptions *options, uint32_t width, uint32_t height);

// How many held items are to draw their like to them: all of them, or none.
uint32_t plan_pins(const Plan *plan, const Survey *survey);

// The findings need no survey of the top level yet.
Assignment plan_assignment(const Plan *plan, const Findings *found);

// Plans the rest. It may be called again when the findings have changed.
void plan_complete(Plan *plan, const Findings *found);

// Its part that fills the levels, in passes.c.
void plan_levels(Plan *plan, const Findings *found);

// As plan_complete, for this count of passes in place of the options'.
void plan_for_iters(Plan *plan, const Findings *found, uint32_t iters);

static inline uint32_t plan_passes(const Plan *plan) { return plan->levels[0].end; }

// The level's own passes that are made once the sort has made `passes`, which is not 0.
static inline uint32_t level_passes_by(const Level *level, uint32_t passes) {
    if (passes >= level->end) return level->schedule.passes;
    if (passes <= level->first) return 0;
    return (uint32_t)((uint64_t)(passes - level->first) * level->schedule.passes /
                      (level->end - level->first));
}

enum { PLAN_LINE = 200 };

// Writes one of a few lines that tell the plan. Returns false once `index` is past the last.
bool plan_describe(const Plan *plan, uint32_t index, char line[PLAN_LINE]);
