// Opens any kind of clip. Those that are only pictures, one after another, are read here.
#include "base/maths.h"
#include "formats/video/internal.h"

#include <stdlib.h>

Ratio ratio_reduce(uint64_t over, uint64_t under) {
    uint64_t common = integer_gcd(over, under);
    over /= common;
    under /= common;
    uint64_t excess = MAX(over, under) / INT32_MAX + 1;
    return (Ratio){(uint32_t)divide_up(over, excess), (uint32_t)divide_up(under, excess)};
}

Ratio footage_frame_time(const FootageFacts *facts) {
    uint64_t ticks = (uint64_t)(facts->count > 1 ? facts->last.start : facts->last.end);
    return ratio_reduce(MAX(ticks, 1) * facts->tick.over,
                        (MAX(facts->count, 2) - 1ULL) * facts->tick.under);
}

bool copy_text(const char *text, char **copy, Error *error) {
    return !text || (*copy = strdup(text)) || refuse_memory(error);
}

bool share_metadata(const Picture *from, Picture *to, Error *error) {
    const Metadata *metadata = &from->metadata;
    to->warning = from->warning;
    to->metadata.grey = metadata->grey;
    bytes_append(&to->metadata.chunks, metadata->chunks.data, metadata->chunks.size);
    return bytes_check(&metadata->chunks, error) && bytes_check(&to->metadata.chunks, error) &&
           copy_text(metadata->recipe, &to->metadata.recipe, error);
}

// Numbered files

typedef struct {
    Footage footage;
    const char *pattern;
    uint32_t first;
} Numbered;

// The first number from `from` on, among `count`, whose file exists or else is missing, as is
// wanted; UINT32_MAX if there is none.
static uint32_t find_number(const char *pattern, uint32_t from, uint32_t count, bool exists) {
    for (uint32_t number = from; number - from < count; number++) {
        FileFacts facts;
        char *path = pattern_fill(pattern, NULL, &number, &(Error){0});
        bool is_there = path && file_inspect(path, &facts) == 0;
        free(path);
        if (is_there == exists) return number;
    }
    return UINT32_MAX;
}

// Studios number from 1001, and an editor's frames by their place in the whole film.
static uint32_t find_first(const char *path) {
    enum { LATEST = 100000 };
    FileFacts facts;
    return pattern_check(path, &(Error){0}) && file_inspect(path, &facts) != 0
               ? find_number(path, 0, LATEST, true)
               : UINT32_MAX;
}

static bool read_numbered(Footage *footage, Picture *frame, Timing *timing, Error *error) {
    (void)timing;
    Numbered *files = (Numbered *)footage;
    char *path =
        pattern_fill(files->pattern, NULL, &(uint32_t){files->first + footage->next}, error);
    bool ok = path && (input_read(path, frame, error) ||
                       FAIL(error, "%.200s: %s", path_name(path), error->message));
    free(path);
    return ok;
}

static Footage *open_numbered(const char *pattern, uint32_t first, Error *error) {
    enum { WIDEST_GAP = 100, MOST = 1 << 30 };
    uint32_t end = find_number(pattern, first, MOST, false);
    if (find_number(pattern, end, WIDEST_GAP, true) != UINT32_MAX) {
        error_set(error,
                  "frame %u is missing, and later ones are there; supply it, or renumber them",
                  end);
        return NULL;
    }
    Numbered *files = allocate(1, sizeof *files, error);
    if (files)
        *files = (Numbered){{read_numbered, .facts = footage_untimed(end - first)}, pattern, first};
    return (Footage *)files;
}

// PNGs in a pipe

typedef struct {
    Footage footage;
    Input *input;
} Stream;

static bool read_stream(Footage *footage, Picture *frame, Timing *timing, Error *error) {
    (void)timing;
    return input_read_frame(((Stream *)footage)->input, frame, error);
}

static bool stream_has_frame(Footage *footage) {
    return input_has_frame(((Stream *)footage)->input);
}
static void close_stream(Footage *footage) { input_close(((Stream *)footage)->input); }

Footage *footage_open_stream(const char *path, Error *error) {
    Stream *stream = allocate(1, sizeof *stream, error);
    if (!stream) return NULL;
    *stream = (Stream){{read_stream, stream_has_frame, .close = close_stream},
                       input_open_frames(path, error)};
    if (stream->input) return &stream->footage;
    free(stream);
    return NULL;
}

// A still

static bool read_still(Footage *footage, Picture *frame, Timing *timing, Error *error) {
    (void)timing;
    return image_copy(&footage->shared.image, &frame->image, error);
}

Footage *footage_repeat(Picture *picture, uint32_t count, Error *error) {
    Footage *footage = allocate(1, sizeof *footage, error);
    if (footage)
        *footage = (Footage){read_still, .facts = footage_untimed(count), .shared = *picture};
    else
        picture_free(picture);
    *picture = (Picture){0};
    return footage;
}

// Any kind

static const char *extension_for(const char *path, const char *demuxer) {
    static const char *const own[] = {".gif", ".webp", ".apng"}, *const named[] = {".mov", ".mkv",
                                                                                   ".webm"};
    for (size_t i = 0; demuxer && i < COUNT_OF(own); i++)
        if (!strcmp(demuxer, own[i] + 1)) return own[i];
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (format_has_extension(path, named[i])) return named[i];
    return ".mp4";
}

bool footage_is_at(const char *path, const char **extension) {
    Reading found = {0};
    // What is wrong with a clip is for its opening to tell.
    input_find_clip(path, &found, &(Error){0});
    picture_free(&found.picture);
    if (extension) *extension = extension_for(path, found.clip.demuxer);
    return found.clip.demuxer || find_first(path) != UINT32_MAX;
}

static Footage *open_file(const char *path, Reading *found, Error *error) {
    if (!input_find_clip(path, found, error)) return NULL;
    if (!found->clip.demuxer) {
        error_set(error, "it is no longer a clip; try again once nothing is writing it");
        return NULL;
    }
    Metadata *metadata = &found->picture.metadata;
    if (!metadata->recipe) metadata->recipe = mark_read(path).recipe;
    Footage *footage = strcmp(found->clip.demuxer, "webp") ? video_open(path, &found->clip, error)
                                                           : webp_open_frames(path, error);
    if (footage && !share_metadata(&found->picture, &footage->shared, error)) {
        footage_close(footage);
        return NULL;
    }
    if (footage) footage->facts.plays = found->clip.plays;
    return footage;
}

Footage *footage_open(const char *path, Error *error) {
    uint32_t first = find_first(path);
    if (first != UINT32_MAX) return open_numbered(path, first, error);
    Reading found = {0};
    Footage *footage = open_file(path, &found, error);
    picture_free(&found.picture);
    return footage;
}

const FootageFacts *footage_facts(const Footage *footage) { return &footage->facts; }

bool footage_has_frame(Footage *footage) {
    return footage->has_frame ? footage->has_frame(footage) : footage->next < footage->facts.count;
}

bool footage_read(Footage *footage, Picture *frame, Timing *timing, Error *error) {
    *frame = (Picture){0};
    *timing = (Timing){footage->next, footage->next + 1LL};
    bool ok = share_metadata(&footage->shared, frame, error) &&
              footage->read(footage, frame, timing, error);
    footage->next++;
    return ok;
}

void footage_close(Footage *footage) {
    if (!footage) return;
    if (footage->close) footage->close(footage);
    picture_free(&footage->shared);
    free(footage);
}
