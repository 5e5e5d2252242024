// Turns marks into pixels. A gap shows the nearest traveller, and what may not move covers all.
#include "lib/motion/scene.h"

#include "base/base.h"

enum {
    TASK_PIXELS = 1 << 14,
    STRIDE_GROWTH = 2, // far rows are searched sparsely, so that a wide gap costs little
    CRACK = 2,         // a gap this near to a traveller is filled from it, whatever its depth
    RIM_SHARE = 16,    // of the width and height together: how far a moving outline bridges gaps
};

typedef struct {
    const Travel *travel;
    uint32_t time, task_rows;
    uint64_t rim; // squared
    Warp warp;
} Developing;

typedef struct {
    uint64_t distance; // squared
    Mark mark;
} Nearest;

static void search_row(const Travel *travel, uint32_t x, size_t y, uint64_t rows_away,
                       Nearest *nearest) {
    const Mark *row = travel->canvas + y * travel->frame.width;
    if (!row[x]) return;
    int64_t column = row[x] >= travel->least_mark ? x : row[x] - 1;
    uint64_t distance = rows_away * rows_away + (uint64_t)((column - x) * (column - x));
    if (distance > (uint64_t)CRACK * CRACK * travel->scale * travel->scale)
        distance *= (uint64_t)mark_reluctance(row[column]) * mark_reluctance(row[column]);
    if (distance < nearest->distance) *nearest = (Nearest){distance, row[column]};
}

// Gives 0 if none is nearer than the root of `limit`.
static Mark nearest_mark(const Travel *travel, uint32_t x, uint32_t y, uint64_t limit) {
    Nearest nearest = {limit, 0};
    uint32_t rows = travel->frame.height;
    search_row(travel, x, y, 0, &nearest);
    for (uint64_t away = 1; away * away < nearest.distance && away < rows;
         away += 1 + away / STRIDE_GROWTH) {
        if (away <= y) search_row(travel, x, y - away, away, &nearest);
        if (y + away < rows) search_row(travel, x, y + away, away, &nearest);
    }
    return nearest.mark;
}

// For what choose_row cannot settle at once. The warp has brought x, y of the canvas to `place`.
static __attribute__((noinline)) uint32_t choose_pixel(const Developing *job, uint32_t x,
                                                       uint32_t y, uint32_t place) {
    const Travel *travel = job->travel;
    uint32_t in_end = travel->width * travel->height + place;
    uint8_t roles = travel->roles[place];
    if (!roles && !travel->outline_moves) return in_end;
    Mark mark = nearest_mark(travel, x, y, roles == ROLE_BOTH ? UINT64_MAX : job->rim + 1);
    if (mark) return mark & (travel->least_mark - 1);
    return roles & ROLE_ARRIVES ? place : in_end; // transparent, if either is
}

// Sets the index, among the pixels of both ends, of each that row `y` of the frame shows.
static void choose_row(const Developing *job, uint32_t y, uint32_t *restrict chosen) {
    const Travel *travel = job->travel;
    uint32_t width = travel->frame.width, scale = travel->scale, first = y / scale * travel->width;
    if (job->time % TIME_END == 0) {
        if (job->time) first += travel->width * travel->height;
        for (uint32_t x = 0; x < width; x++) chosen[x] = first + x / scale;
        return;
    }
    uint16_t columns[IMAGE_MAX_SIDE];
    uint32_t row = warp_row(&job->warp, y, width, travel->frame.height, columns);
    const Mark *marks = travel->canvas + (size_t)row * width, least = travel->least_mark;
    const uint8_t *roles = travel->roles + first;
    for (uint32_t x = 0; x < width; x++) {
        uint32_t across = scale > 1 ? x / scale : x;
        Mark mark = marks[columns[x]];
        chosen[x] = mark >= least && roles[across]
                        ? mark & (least - 1)
                        : choose_pixel(job, columns[x], row, first + across);
    }
}

static void develop_rows(void *context, size_t task) {
    const Developing *job = context;
    const Image *frame = &job->travel->frame;
    size_t row_bytes = frame->width * image_pixel_bytes(frame), top = task * job->task_rows;
    for (size_t y = top; y < MIN(top + job->task_rows, frame->height); y++) {
        uint32_t chosen[IMAGE_MAX_SIDE];
        choose_row(job, y, chosen);
        image_gather(&job->travel->ends, chosen, frame->width, frame->samples + y * row_bytes);
    }
}

void develop_frame(const Travel *travel, uint32_t time) {
    const Image *frame = &travel->frame;
    uint64_t rim = (uint64_t)(frame->width + frame->height) * MIN(time, TIME_END - time) /
                   ((uint64_t)RIM_SHARE * TIME_END);
    Developing job = {travel, time, divide_up(TASK_PIXELS, frame->width), rim * rim,
                      spread_warp(&travel->spread, time)};
    parallel_for(divide_up(frame->height, job.task_rows), develop_rows, &job);
}
