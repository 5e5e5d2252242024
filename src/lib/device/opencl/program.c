#include "lib/device/opencl/program.h"

#include <stdio.h>
#include <string.h>

void program_describe_tuning(const Sorter *sorter, const Tuning *tuning, char *text, size_t size) {
    // Without -w, PoCL prints a count of warnings about vector ABIs on the user's stderr.
    (void)snprintf(
        text, size,
        "%s -w -D BACKEND=BACKEND_%s -D LANES=%u -D DEVICE_LANES=%u -D SPAN=%u -D TILE=%u "
        "-D GROUP=%u -D COLUMN_GROUP=%u -D SOLO_GROUP=%u "
        "-D STRIP_GROUP=%u -D TOTALS_WIDTH=%u -D TOTALS_LINES=%u -D MIRROR_WIDTH=%u "
        "-D MIRROR_LINES=%u -D MIRROR_COLUMNS=%u -D MIRROR_APRON=%u -D BLUR_WIDTH=%u -D "
        "BLUR_HEIGHT=%u",
        backend_language(&sorter->device, tuning->backend), backend_name(tuning->backend),
        tuning->lanes, tuning->device_lanes, tuning->span, tuning->tile, tuning->group,
        tuning->column_group, tuning->solo_group, tuning->strip_group, tuning->totals_width,
        tuning->totals_lines, tuning->mirror_width, tuning->mirror_lines, tuning->mirror_columns,
        tuning->mirror_apron, tuning->blur_width, tuning->blur_height);
}

// The one asked for longest ago makes way: a pyramid holds one program while it asks for another.
static OclProgram *find_or_build(Sorter *sorter, const char *source, const char *options,
                                 Error *error) {
    KeptProgram *kept = sorter->programs;
    size_t at = 0;
    while (at + 1 < KEPT_PROGRAMS && strcmp(kept[at].options, options) != 0) at++;
    KeptProgram wanted = kept[at];
    if (strcmp(wanted.options, options) != 0) {
        sorter_log(sorter, "build: %s", options);
        if (!(wanted.program = ocl_build(sorter->queue, source, options, error))) return NULL;
        (void)snprintf(wanted.options, sizeof wanted.options, "%s", options);
        ocl_program_free(kept[at].program);
        sorter->builds++;
    }
    memmove(kept + 1, kept, at * sizeof *kept);
    kept[0] = wanted;
    return wanted.program;
}

// Only mirror passes gain enough from knowing the size, and only in a long run.
static bool is_sized(const Sorter *sorter, const KernelSpec *spec, const Tuning *tuning) {
    if (sorter->settings.build == PIXSORT_BUILD_GENERAL) return false;
    return sorter->settings.build == PIXSORT_BUILD_SIZED ||
           (spec->mirrors &&
            (uint64_t)spec->width * spec->height * spec->passes >= tuning->sized_work);
}

// Vectors use no subgroups, and have one build for each shape of work-group.
static bool get_for_vectors(Sorter *sorter, const KernelSpec *spec, Program *program,
                            Error *error) {
    enum { CHUNK_PIXELS = 4 }; // a chunk is about as much work as so many pixels
    const Tuning *tuning = &program->tuning;
    uint64_t chunks = (uint64_t)spec->width * spec->height * spec->axes / CHUNK_AXES;
    program->solo = chunks * CHUNK_PIXELS <= tuning->solo_pixels;
    char text[BUILD_OPTIONS_SIZE];
    (void)snprintf(text, sizeof text, "%s -w -D SPAN=%u -D GROUP=%u",
                   backend_language(&sorter->device, PIXSORT_SUBGROUPS_OFF), tuning->span,
                   tuning->group);
    program->kernels = find_or_build(sorter, vector_source, text, error);
    if (program->kernels && sorter_narrow_groups(sorter, program->kernels))
        return program_get(sorter, spec, true, program, error);
    return program->kernels != NULL;
}

bool program_get(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                 Error *error) {
    if (!sorter_start(sorter, error)) return false;
    Tuning *tuning = &program->tuning;
    *tuning = tuning_for(&sorter->device, spec->axes ? PIXSORT_SUBGROUPS_OFF : sorter->backend,
                         sorter->device_lanes, sorter->settings.tile);
    bool sized = is_image && is_sized(sorter, spec, tuning);
    // The solo kernel has no use for subgroups or tiles, so asking for either turns it off.
    if (sorter->settings.subgroups != PIXSORT_SUBGROUPS_AUTO ||
        sorter->settings.tile != PIXSORT_TILE_AUTO)
        tuning->solo_pixels = 0;
    if (sorter->retune) sorter->retune(tuning, sorter->retune_context);
    tuning_settle(tuning, &sorter->device, spec->radius);
    if (spec->axes) return get_for_vectors(sorter, spec, program, error);
    program->solo = spec->width * spec->height <= tuning->solo_pixels && !spec->mirrors;

    char shape[BUILD_OPTIONS_SIZE - 224], size[48] = "", text[BUILD_OPTIONS_SIZE];
    program_describe_tuning(sorter, tuning, shape, sizeof shape);
    if (sized)
        (void)snprintf(size, sizeof size, "-D WIDTH=%u -D HEIGHT=%u ", spec->width, spec->height);
    bool has_solo = sized || spec->mirrors ? program->solo : tuning->solo_pixels > 0;
    (void)snprintf(text, sizeof text,
                   "%s-D RADIUS=%u -D ITERATIONS=%d -D RINGS=%d -D MIRRORS=%d -D BOXES=%d -D "
                   "WRAP=%d -D REACH=%d -D FADE=%d -D PROXIMITY=%d -D DITHER=%d -D GRAIN=%d %s",
                   size, spec->radius, has_solo ? SOLO_STEPS : 1, spec->rings, spec->mirrors,
                   spec->boxes, spec->wrap, spec->reach, spec->fade, spec->proximity, spec->dither,
                   spec->grain, shape);
    program->kernels = find_or_build(sorter, kernel_source, text, error);
    if (program->kernels && sorter_narrow_groups(sorter, program->kernels))
        return program_get(sorter, spec, is_image, program, error);
    return program->kernels != NULL;
}

bool sorter_build(Sorter *sorter, const KernelSpec *spec, Error *error) {
    Program program;
    return program_get(sorter, spec, true, &program, error);
}
