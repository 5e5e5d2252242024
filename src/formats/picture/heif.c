// HEIC and AVIF, which are HEIF files of two codecs: how they are told, and what is read from
// their boxes without libheif. The boxes are those of ISO/IEC 14496-12 and 23008-12.
#include "formats/picture/heif.h"

#include <math.h>
#include <stdlib.h>

enum { BOX_HEAD = 8, LONG_BOX_HEAD = 16 };

// The first brand says what the file chiefly is. A video may list these among its others.
static bool has_brand(const Probe *probe, const char *brands) {
    for (; *brands; brands += 4)
        if (probe_has(probe, BOX_HEAD, brands, 4)) return PROBE_HAS(probe, 4, "ftyp");
    return false;
}

static bool is_sequence(const Probe *probe) {
    return has_brand(probe, "avisaviomsf1hevchevxhevmhevs");
}

static bool is_heif(const Probe *probe) {
    return has_brand(probe, "avifheicheixheimheismif1mif2miaf") || is_sequence(probe);
}

static bool is_avif(const Probe *probe) {
    for (size_t at = BOX_HEAD; at < MIN(load32(probe->start), probe->size); at += 4)
        if (PROBE_HAS(probe, at, "avi")) return true;
    return false;
}

// A box is its size, its type and its contents, which may be boxes.
typedef struct {
    uint8_t *at, *end;
} Boxes;

// Takes the next box, if all of it is there.
static bool take_box(Boxes *boxes, uint8_t **type, Boxes *contents) {
    size_t room = boxes->end - boxes->at, head = BOX_HEAD;
    if (room < head) return false;
    uint64_t size = load32(boxes->at) ? load32(boxes->at) : room;
    if (size == 1 && room >= (head = LONG_BOX_HEAD))
        size = (uint64_t)load32(boxes->at + BOX_HEAD) << 32 | load32(boxes->at + BOX_HEAD + 4);
    if (size < head || size > room) return false;
    *type = boxes->at + 4;
    *contents = (Boxes){boxes->at + head, boxes->at + size};
    boxes->at += size;
    return true;
}

// The contents of the first of this type, or none.
static Boxes find_box(Boxes boxes, const char *wanted) {
    Boxes contents;
    for (uint8_t *type; take_box(&boxes, &type, &contents);)
        if (!memcmp(type, wanted, 4)) return contents;
    return (Boxes){0};
}

static Boxes all_of(const Bytes *file) { return (Boxes){file->data, file->data + file->size}; }

// A thumbnail may come before the cut. Phones add trailers of their own, which are no boxes.
static bool is_cut_short(const Bytes *file) {
    Boxes rest = all_of(file), contents;
    for (uint8_t *type; take_box(&rest, &type, &contents);) continue;
    return !find_box(all_of(file), "mdat").at &&
           (rest.at != rest.end || !find_box(all_of(file), "meta").at);
}

// A number of 1, 2 or 4 bytes, or 0 past the end.
static uint32_t take_number(Boxes *from, size_t size) {
    uint32_t number = 0;
    for (; size && from->at < from->end; size--) number = number << 8 | *from->at++;
    return size ? 0 : number;
}

// Each picture is an item, with a number and a list of properties.

enum { MOST_PROPERTIES = 1024, MOST_ITEMS = 1 << 16 };

typedef struct {
    struct Property {
        const uint8_t *type;
        Boxes contents;
    } properties[MOST_PROPERTIES]; // the first is none
    bool is_part[MOST_ITEMS];      // of another, as a grid's tile is
    bool is_alpha[MOST_ITEMS];
    Boxes lists, links;
    size_t link_id_bytes;
    uint32_t primary;
} Index;

// Many boxes open with a version, which says how long an item's number is, and three bytes of
// flags.
static size_t id_bytes_of(uint32_t form) { return form >> 24 ? 4 : 2; }

// From one item to others.
typedef struct {
    uint8_t *type;
    uint32_t from, count;
    Boxes to;
} Link;

static bool take_link(const Index *index, Boxes *links, Link *link) {
    if (!take_box(links, &link->type, &link->to)) return false;
    link->from = take_number(&link->to, index->link_id_bytes);
    link->count = take_number(&link->to, 2);
    return true;
}

// For the caller to free.
static Index *make_index(const Bytes *file, Error *error) {
    Index *index = allocate(1, sizeof *index, error);
    if (!index) return NULL;
    Boxes meta = find_box(all_of(file), "meta"), contents;
    take_number(&meta, 4);
    Boxes all = find_box(meta, "iprp"), properties = find_box(all, "ipco");
    index->lists = find_box(all, "ipma");
    uint8_t *type;
    for (size_t i = 1; i < MOST_PROPERTIES && take_box(&properties, &type, &contents); i++)
        index->properties[i] = (struct Property){type, contents};
    Boxes primary = find_box(meta, "pitm");
    size_t id_bytes = id_bytes_of(take_number(&primary, 4));
    index->primary = take_number(&primary, id_bytes);
    index->links = find_box(meta, "iref");
    index->link_id_bytes = id_bytes_of(take_number(&index->links, 4));
    Boxes links = index->links;
    // The primary picture is whole, even where an HDR one is made from it.
    for (Link link; take_link(index, &links, &link);)
        while (!memcmp(link.type, "dimg", 4) && link.to.at < link.to.end)
            index->is_part[take_number(&link.to, index->link_id_bytes) % MOST_ITEMS] = true;
    index->is_part[index->primary % MOST_ITEMS] = false;
    return index;
}

static double take_fraction(Boxes *from) {
    double over = (int32_t)take_number(from, 4), under = take_number(from, 4);
    return under ? over / under : 0;
}

// Whether it crops, turns or mirrors.
static bool take_property(struct Property property, HeifItem *item) {
    // EXIF's orientation, from 1, after a quarter turn to the left, and after each mirroring.
    static const uint8_t turned[] = {0, 8, 5, 6, 7, 4, 1, 2, 3};
    static const uint8_t mirrored[2][9] = {{0, 4, 3, 2, 1, 8, 7, 6, 5},
                                           {0, 2, 1, 4, 3, 6, 5, 8, 7}};
    enum { AV1_FLAGS = 2, AV1_IS_GREY = 16, HEVC_CHROMA = 16, NCLX_RANGE = 10 };
    Boxes data = property.contents;
    ptrdiff_t size = data.end - data.at;
    if (!size) return false;
    if (!memcmp(property.type, "av1C", 4))
        item->is_grey = size > AV1_FLAGS && data.at[AV1_FLAGS] & AV1_IS_GREY;
    if (!memcmp(property.type, "hvcC", 4))
        item->is_grey = size > HEVC_CHROMA && !(data.at[HEVC_CHROMA] & 3);
    if (!memcmp(property.type, "colr", 4) && size > NCLX_RANGE && !memcmp(data.at, "nclx", 4))
        item->space = (HeifSpace){true, !(data.at[NCLX_RANGE] >> 7), load16(data.at + 4),
                                  load16(data.at + 6)};
    if (!memcmp(property.type, "irot", 4)) {
        for (int i = 0; i < (*data.at & 3); i++) item->orientation = turned[item->orientation];
    } else if (!memcmp(property.type, "imir", 4)) {
        item->orientation = mirrored[*data.at & 1][item->orientation];
    } else if (!memcmp(property.type, "clap", 4)) {
        item->crop_orientation = item->orientation;
        for (size_t i = 0; i < 2; i++) item->crop_size[i] = take_fraction(&data);
        for (size_t i = 0; i < 2; i++) item->crop_shift[i] = take_fraction(&data);
    } else {
        return false;
    }
    return true;
}

static bool says_alpha(struct Property property) {
    static const char *const names[] = {"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha",
                                        "urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:avc:2015:auxid:1"};
    Boxes name = property.contents;
    take_number(&name, 4);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if ((size_t)(name.end - name.at) > strlen(names[i]) && !memcmp(property.type, "auxC", 4) &&
            !memcmp(name.at, names[i], strlen(names[i]) + 1))
            return true;
    return false;
}

// Describes the item with this number. With `strips`, edits are made to point at no property.
static HeifItem walk_items(Index *index, uint32_t id, bool strips) {
    Boxes lists = index->lists;
    uint32_t form = take_number(&lists, 4);
    size_t place_bytes = form & 1 ? 2 : 1;
    HeifItem found = {.orientation = 1};
    for (take_number(&lists, 4); lists.at < lists.end;) {
        HeifItem item = {.orientation = 1};
        uint32_t own_id = take_number(&lists, id_bytes_of(form));
        bool is_part = index->is_part[own_id % MOST_ITEMS];
        for (uint32_t count = take_number(&lists, 1); count; count--) {
            uint8_t *at = lists.at;
            // The high bit marks a property as essential.
            uint32_t place = take_number(&lists, place_bytes) % (1U << (8 * place_bytes - 1));
            if (place >= MOST_PROPERTIES) continue;
            index->is_alpha[own_id % MOST_ITEMS] |= says_alpha(index->properties[place]);
            if (take_property(index->properties[place], &item) && strips && !is_part)
                memset(at, 0, place_bytes);
        }
        if (own_id == id) found = is_part ? (HeifItem){item.space, .orientation = 1} : item;
    }
    return found;
}

bool heif_describe(const Bytes *file, uint32_t id, HeifItem *item, Error *error) {
    Index *index = make_index(file, error);
    if (!index) return false;
    *item = walk_items(index, id, false);
    Boxes links = index->links;
    for (Link link; !item->space.is_stated && take_link(index, &links, &link);)
        if (link.from == id && !memcmp(link.type, "dimg", 4)) {
            item->space =
                walk_items(index, take_number(&link.to, index->link_id_bytes), false).space;
            break;
        }
    free(index);
    return true;
}

// Of what goes with a picture, only its alpha and its own metadata are read.
static void cut_links(const Index *index) {
    Boxes links = index->links;
    for (Link link; take_link(index, &links, &link);) {
        bool is_own =
            link.count == 1 && take_number(&link.to, index->link_id_bytes) == index->primary;
        if ((!memcmp(link.type, "auxl", 4) && !index->is_alpha[link.from % MOST_ITEMS]) ||
            (!memcmp(link.type, "cdsc", 4) && !is_own))
            memset(link.type, '-', 4);
    }
}

bool heif_simplify(const Bytes *file, Bytes *simple, Error *error) {
    bytes_append(simple, file->data, file->size);
    Index *index = bytes_check(simple, error) ? make_index(simple, error) : NULL;
    if (!index) return false;
    walk_items(index, 0, true);
    cut_links(index);
    free(index);
    return true;
}

// A crop is stated about the centre of the picture as it then lies.
HeifArea heif_find_crop(const HeifItem *item, uint32_t width, uint32_t height) {
    uint32_t orientation = item->crop_orientation;
    const bool is_reversed[2] = {
        orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8,
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7};
    uint32_t corner[2] = {0, 0}, sides[2] = {width, height};
    for (size_t axis = 0; orientation && axis < 2; axis++) {
        size_t stated = axis ^ (orientation >= 5);
        double whole = sides[axis], side = MIN(MAX(floor(item->crop_size[stated] + 0.5), 0), whole);
        double start = floor((whole - side) / 2 + item->crop_shift[stated]);
        start = MIN(MAX(start, 0), whole - side);
        corner[axis] = (uint32_t)(is_reversed[axis] ? whole - side - start : start);
        sides[axis] = (uint32_t)side;
    }
    return (HeifArea){corner[0], corner[1], sides[0], sides[1]};
}

static bool read_heif(Reading *reading, Error *error) {
    Source *source = reading->source;
    if (!source_fill(source, SIZE_MAX, error)) return false;
    Probe probe = source_probe(source);
    bool avif = is_avif(&probe);
    const char *name = avif ? "AVIF" : "HEIC";
    // Most sequences have a still too, for programs that do not play them.
    if (is_sequence(&probe) &&
        !(reading->takes_first && find_box(all_of(&source->bytes), "meta").at))
        return refuse_format(avif ? "animated AVIF" : "animated HEIC", CONVERT_VIDEO, source->path,
                             error);
    if (is_cut_short(&source->bytes)) return refuse_truncated(name, error);
#if HAS_HEIF
    return libheif_read(reading, avif, error);
#else
    return refuse_unequipped(name, "build pixsort with it", source->path, error);
#endif
}

const PictureFormat heif_format = {.recognises = is_heif, .read = read_heif};
