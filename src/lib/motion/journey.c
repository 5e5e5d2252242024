// A job's cells on their way to an arrangement: by travel, a slide or a glide, as suits them.
#include "lib/motion/film.h"

#include "lib/cells/layout.h"
#include "lib/motion/motion.h"

#include <stdlib.h>

struct pixsort_travel {
    // One of these, by what the cells are.
    Travel *pixels;
    Slide *streaks;
    Glide *tiles;
    Tint tint; // of the tiles
    Form form;
    Drawn frame;
};

bool journey_check(const Job *job, Error *error) {
    return !(job->cells.kinds & (PIXSORT_FOR_ROWS | PIXSORT_FOR_ENTRIES)) ||
           FAIL(error, "%s makes no frames; run the job without them",
                job->cells.kinds & PIXSORT_FOR_ROWS ? "a table" : "--reindex");
}

bool journey_find_start(const Job *job, Image *start, Error *error) {
    const Cells *cells = &job->cells;
    *start = image_borrow(cells->laid);
    return !recipe_has(job->recipe, OPTION_SHAPE) ||
           shape_centre(&cells->source, start->width, start->height, start, error);
}

static Travel *plan_travel(const Job *job, const uint32_t *origins, const uint8_t *movable,
                           Error *error) {
    const Cells *cells = &job->cells;
    bool is_poured = recipe_has(job->recipe, OPTION_SHAPE);
    const uint32_t *trips = is_poured || cells->shuffle ? NULL : origins;
    Image start = {0}, end = {0};
    Travel *travel = NULL;
    if (journey_find_start(job, &start, error) && cells_arrange(cells, origins, &end, error))
        travel = travel_create(&(TravelPlan){.start = &start,
                                             .end = &end,
                                             .movable = is_poured ? NULL : movable,
                                             .origins = trips,
                                             .scale = cells->scale},
                               error);
    image_free(&start);
    image_free(&end);
    return travel;
}

// Planning the trips counts on this, and a caller may hand over another job's origins.
static bool check_trips(const Cells *cells, const uint32_t *origins, const uint8_t *movable,
                        Error *error) {
    uint8_t *is_taken = allocate(cells_count(cells), 1, error);
    bool ok = is_taken;
    for (size_t i = 0; ok && origins && i < cells_count(cells); i++)
        ok = ((movable[i] || origins[i] == i) && !is_taken[origins[i]]++) ||
             FAIL(error,
                  "origins[%zu] repeats a cell, or moves one that must stay; pass those of this "
                  "job's run",
                  i);
    free(is_taken);
    return ok;
}

Journey *journey_create(const Job *job, const uint32_t *origins, Error *error) {
    const Cells *cells = &job->cells;
    uint8_t *movable = journey_check(job, error) ? cells_find_movable(cells, error) : NULL;
    Journey *journey = movable && check_trips(cells, origins, movable, error)
                           ? allocate(1, sizeof *journey, error)
                           : NULL;
    Segments segments = {0};
    bool ok = journey && job_trace_streaks(job, origins, &segments, error);
    if (ok && cells->kind == &tile_kind) {
        // A sheet's empty cells are no part of its picture, and so hide nothing.
        GlidePlan plan = {&cells->laid,
                          cells->tiling,
                          origins ? origins : cells->shuffle,
                          cells->kinds & PIXSORT_FOR_SHEETS ? NULL : movable,
                          cells->scale,
                          &segments};
        if (tint_copy(&cells->tint, cells->scale, &journey->tint, error))
            journey->tiles = glide_create(&plan, error);
    } else if (ok && segments.count) {
        journey->streaks = slide_create(&cells->laid, &segments, cells->scale, error);
    } else if (ok) {
        journey->pixels = plan_travel(job, origins, movable, error);
    }
    segments_free(&segments);
    free(movable);
    if (journey && (journey->tiles || journey->streaks || journey->pixels)) {
        journey->form = cells->form;
        return journey;
    }
    pixsort_travel_free(journey);
    return NULL;
}

void pixsort_travel_free(Journey *journey) {
    if (!journey) return;
    travel_free(journey->pixels);
    slide_free(journey->streaks);
    glide_free(journey->tiles);
    tint_free(&journey->tint);
    image_free(&journey->frame.image);
    free(journey);
}

const pixsort_array *journey_draw(Journey *journey, uint32_t moment, Error *error) {
    image_free(&journey->frame.image);
    journey->frame.image = image_borrow(journey->tiles     ? *glide_draw(journey->tiles, moment)
                                        : journey->streaks ? *slide_draw(journey->streaks, moment)
                                                           : *travel_draw(journey->pixels, moment));
    tint_apply(&journey->tint, &journey->frame.image);
    return drawn_show(&journey->frame, journey->form, error) ? &journey->frame.array : NULL;
}
