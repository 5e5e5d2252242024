#include "bench/clips.h"

#include "base/base.h"
#include "bench/clip.h"
#include "bench/inputs.h"

#include <stdio.h>

static bool print_row(pixsort_context *context, const Clip *clip, const char *name, Error *error) {
    ClipScores scores;
    if (!clip_score(context, clip, &scores, error)) return false;
    const ClipScore *together = &scores.together, *alone = &scores.alone;
    printf("  %-6s %8.2f %8.2f %8.2f %8.2f %8.2f %8.3f %8.3f %8.2f\n", name, together->jump,
           together->most_jump, alone->jump, alone->most_jump, scores.drift,
           together->distance / alone->distance, scores.most_ratio,
           together->seconds / alone->seconds);
    (void)fflush(stdout);
    return true;
}

static bool print_photograph(pixsort_context *context, Clip clip, char *const *paths,
                             Error *error) {
    static const char *const names[] = {
        [SHOT_PAN] = "pan", [SHOT_ZOOM] = "zoom", [SHOT_STILL] = "still"};
    Image scenes[2] = {{0}};
    bool ok = inputs_photograph(paths[0], 0, 0, &scenes[0], error) &&
              (!paths[1] || inputs_photograph(paths[1], 0, 0, &scenes[1], error));
    if (ok) printf("%s\n", paths[0]);
    clip.scenes[0] = clip.scenes[1] = &scenes[0];
    for (clip.shot = 0; ok && clip.shot < SHOT_COUNT; clip.shot++)
        ok = print_row(context, &clip, names[clip.shot], error);
    clip.scenes[1] = &scenes[1];
    clip.shot = SHOT_PAN;
    ok = ok && (!paths[1] || print_row(context, &clip, "cut", error));
    image_free(&scenes[0]);
    image_free(&scenes[1]);
    return ok;
}

bool clips_print(const CommandTables *tables, const pixsort_settings *device, uint32_t frames,
                 Error *error) {
    Clip clip = {.width = MAX(1920 / tables->shrink, 1),
                 .height = MAX(1080 / tables->shrink, 1),
                 .frames = frames,
                 .options.size = sizeof clip.options};
    pixsort_settings settings = *device;
    settings.size = sizeof settings;
    pixsort_context *context;
    if (pixsort_open(&settings, &context, error)) return false;
    printf("%u frames of %ux%u on %s\n%8s %8s %8s %8s %8s %8s %8s %8s %8s\n", frames, clip.width,
           clip.height, pixsort_device_name(context), "", "jump", "most", "alone", "most", "drift",
           "distance", "most", "time");
    bool ok = true;
    for (char *const *paths = tables->photographs; ok && *paths; paths++)
        ok = print_photograph(context, clip, paths, error);
    pixsort_close(context);
    return ok;
}
