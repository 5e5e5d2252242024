// From the colours that a palette's file lists to an image, and back.
#include "formats/palette/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What `count` colours are laid out by when nobody asks: the file's columns, or 0 for near square.
static uint32_t own_columns(const Metadata *metadata, size_t count) {
    bool fits = metadata->has_columns && count <= (size_t)metadata->columns * IMAGE_MAX_SIDE;
    return fits ? metadata->columns : 0;
}

static bool lay_out(Picture *picture, uint32_t columns, Error *error) {
    Metadata *metadata = &picture->metadata;
    const Bytes *swatches = &metadata->swatches;
    size_t count = swatch_count(swatches);
    if (columns) metadata->has_columns = false;
    Image *image = &picture->image;
    image_free(image);
    if (!columns || columns == PALETTE_NEAR_SQUARE) columns = own_columns(metadata, count);
    if (!image_size_grid(image, count, columns, error)) return false;
    bool opaque = count == image_pixels(image);
    for (size_t i = 0; i < count; i++) opaque &= swatch_at(swatches, i)->rgba[3] == 255;
    image->colour = opaque ? COLOUR_RGB : COLOUR_RGBA;
    image->depth = 8;
    if (!image_allocate(image, error)) return false;
    size_t step = image_pixel_bytes(image);
    for (size_t i = 0; i < count; i++)
        memcpy(image->samples + i * step, swatch_at(swatches, i)->rgba, step);
    return true;
}

bool palette_drop_repeats(Picture *picture, uint32_t columns, Error *error) {
    Bytes *swatches = &picture->metadata.swatches;
    ColourSet seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < swatch_count(swatches); i++) {
        Swatch swatch = *swatch_at(swatches, i);
        const uint8_t *rgba = swatch.rgba;
        size_t kept = seen.count;
        ok = colour_set_add(&seen, (Rgba){rgba[0], rgba[1], rgba[2], rgba[3]}, error);
        if (seen.count > kept) *swatch_at(swatches, kept) = swatch;
    }
    swatches->size = seen.count * sizeof(Swatch);
    colour_set_free(&seen);
    return ok && lay_out(picture, columns, error);
}

// The original swatches, sorted by colour and then by place, so that equal colours hand out their
// names in the order they came.
typedef struct {
    uint32_t colour, place;
    bool used;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->colour != b->colour) return a->colour < b->colour ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

// The first of this colour that is not yet used, or NULL.
static const Entry *take_entry(Entry *entries, size_t count, uint32_t colour) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        const Entry *entry = &entries[middle];
        if (entry->colour < colour || (entry->colour == colour && entry->used))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || entries[low].colour != colour) return NULL;
    entries[low].used = true;
    return &entries[low];
}

// Whether the visible pixels are of at most `most` colours.
static bool has_few_colours(const Image *image, size_t most) {
    ColourSet seen = {0};
    Error ignored;
    bool few = true;
    for (size_t i = 0; few && i < image_pixels(image); i++) {
        Rgba colour;
        image_read(image, i, 1, &colour);
        few = !colour.a || (colour_set_add(&seen, colour, &ignored) && seen.count <= most);
    }
    colour_set_free(&seen);
    return few;
}

static bool refuse_count(const Image *image, Format format, Error *error) {
    const char *remedy = has_few_colours(image, format->most_colours)
                             ? "add --unique to take each colour once"
                         : image_pixels(image) <= PALETTE_MAX_COLOURS
                             ? "save it as .gpl or .png"
                             : "save it as .png, or reduce the colours first";
    return FAIL(error, "%s holds at most %u colours, and there are more; %s", format->extension,
                format->most_colours, remedy);
}

// It counts a colour even if the format has no room for it.
static void list(Listing *listing, Swatch swatch, const Metadata *metadata, Format format) {
    if (listing->count++ >= format->most_colours) return;
    Listed *colour = &listing->colours[listing->count - 1];
    memcpy(colour->rgba, swatch.rgba, sizeof swatch.rgba);
    // Aseprite marks the first colour of every .act as the transparent one.
    if (metadata->format == &act_format && !format->has_alpha) colour->rgba[3] = 255;
    listing->has_alpha |= colour->rgba[3] != 255;
    if (!swatch.name)
        (void)snprintf(colour->code, sizeof colour->code, "#%06x", load32(swatch.rgba) >> 8);
    colour->name = swatch.name ? (const char *)metadata->text.data + swatch.name : colour->code;
    if (swatch.record && metadata->format == format)
        colour->record = metadata->text.data + swatch.record;
}

// Finds each colour's name in `metadata`, and leaves out a transparent pixel unless `metadata`
// lists its colour. `entries` has room for each that it lists.
static bool list_colours(const Image *image, const Metadata *metadata, Format format,
                         Entry *entries, Listing *listing) {
    const Bytes *known = &metadata->swatches;
    size_t count = swatch_count(known);
    for (size_t i = 0; i < count; i++)
        entries[i] = (Entry){.colour = load32(swatch_at(known, i)->rgba), .place = (uint32_t)i};
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < image_pixels(image) && listing->count <= format->most_colours; i++) {
        Rgba wide;
        image_read(image, i, 1, &wide);
        if (wide.a && (wide.r % 257 || wide.g % 257 || wide.b % 257 || wide.a % 257))
            return FAIL(listing->error,
                        "a palette cannot hold this image's 16-bit colours; save it as .png");
        Swatch swatch = {.rgba = {wide.r >> 8, wide.g >> 8, wide.b >> 8, wide.a >> 8}};
        const Entry *entry = take_entry(entries, count, load32(swatch.rgba));
        if (entry) swatch = *swatch_at(known, entry->place);
        if (entry || wide.a) list(listing, swatch, metadata, format);
    }
    // A new shape keeps only visible pixels, but a transparent colour still belongs to the palette.
    for (size_t i = 0; i < count; i++) {
        const Swatch *swatch = swatch_at(known, entries[i].place);
        if (!entries[i].used && !swatch->rgba[3]) list(listing, *swatch, metadata, format);
    }
    if (listing->count > format->most_colours) return refuse_count(image, format, listing->error);
    if (!listing->count)
        return FAIL(listing->error,
                    "the image is all transparent, so a palette would be empty; save it as .png");
    return !listing->has_alpha || format->has_alpha || metadata->format == format ||
           listing_refuse_alpha(listing, format->extension);
}

// The file's own count stands if it gave this width, though it may be 0 or more than the colours.
static uint32_t columns_to_state(const Image *image, const Metadata *metadata, size_t count) {
    Image own;
    Error ignored;
    bool stands = metadata->has_columns && own_columns(metadata, count) == metadata->columns &&
                  image_size_grid(&own, count, metadata->columns, &ignored) &&
                  own.width == image->width;
    return stands ? metadata->columns : image->width;
}

bool listing_refuse_alpha(const Listing *listing, const char *extension) {
    return FAIL(listing->error,
                "%s cannot hold these translucent colours; save it as .gpl, .pal, .txt or .png",
                extension);
}

bool palette_read(const Bytes *file, Format format, uint32_t columns, Picture *picture,
                  Error *error) {
    if (file->size > PALETTE_MAX_FILE_BYTES)
        return FAIL(error,
                    "the file is no picture, and past a palette's limit of %d MiB; give a "
                    "picture or a shorter palette",
                    PALETTE_MAX_FILE_BYTES >> 20);
    Metadata *metadata = &picture->metadata;
    metadata->format = format;
    bytes_append(&metadata->text, "", 1); // so that nothing has offset 0
    Parser parser = {{(const char *)file->data, file->size}, 0, metadata, error};
    return format->read(&parser) && bytes_check(&metadata->text, error) &&
           (metadata->swatches.size ||
            FAIL(error, "the file holds no colours; give a picture or a palette")) &&
           lay_out(picture, columns, error);
}

bool palette_print(const Image *image, const Metadata *metadata, Format format, Bytes *file,
                   Error *error) {
    static const Metadata none;
    if (!metadata) metadata = &none;
    size_t known = swatch_count(&metadata->swatches);
    size_t room = MIN(image_pixels(image) + known, format->most_colours);
    Listing listing = {allocate(room, sizeof(Listed), error), .error = error};
    if (metadata->title) listing.title = (const char *)metadata->text.data + metadata->title;
    Entry *entries = allocate(known, sizeof *entries, error);
    bool ok =
        listing.colours && entries && list_colours(image, metadata, format, entries, &listing);
    if (ok) listing.columns = columns_to_state(image, metadata, listing.count);
    ok = ok && format->write(&listing, file) && bytes_check(file, error);
    free(entries);
    free(listing.colours);
    return ok;
}
