#include "fixture.h"

#include <dirent.h>
#include <ftw.h>
#include <signal.h>

Error problem;

const Kind kinds[KIND_COUNT] = {
    {COLOUR_GREY, 1, false},    {COLOUR_GREY, 2, false},       {COLOUR_GREY, 4, false},
    {COLOUR_GREY, 8, false},    {COLOUR_GREY, 16, false},      {COLOUR_GREY, 1, true},
    {COLOUR_GREY, 2, true},     {COLOUR_GREY, 4, true},        {COLOUR_GREY, 8, true},
    {COLOUR_GREY, 16, true},    {COLOUR_INDEXED, 1, false},    {COLOUR_INDEXED, 2, false},
    {COLOUR_INDEXED, 4, false}, {COLOUR_INDEXED, 8, false},    {COLOUR_INDEXED, 1, true},
    {COLOUR_INDEXED, 2, true},  {COLOUR_INDEXED, 4, true},     {COLOUR_INDEXED, 8, true},
    {COLOUR_RGB, 8, false},     {COLOUR_RGB, 16, false},       {COLOUR_RGB, 8, true},
    {COLOUR_RGB, 16, true},     {COLOUR_GREY_ALPHA, 8, false}, {COLOUR_GREY_ALPHA, 16, false},
    {COLOUR_RGBA, 8, false},    {COLOUR_RGBA, 16, false}};

int enter_scratch(void **state) {
    char *folder = strdup("/tmp/pixsort-test-XXXXXX");
    *state = folder;
    problem = (Error){0};
    return !folder || !mkdtemp(folder) || chdir(folder) != 0 ||
           signal(SIGPIPE, SIG_IGN) == SIG_ERR || signal(SIGXFSZ, SIG_IGN) == SIG_ERR;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *walk) {
    (void)file, (void)type, (void)walk;
    return remove(path);
}

int leave_scratch(void **state) {
    int failed = chdir("/") != 0 || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0;
    free(*state);
    return failed;
}

void assert_says(const char *part) {
    if (!strstr(problem.message, part)) fail_msg("\"%s\" lacks \"%s\"", problem.message, part);
    assert_null(strchr(problem.message, '\n'));
    assert_non_null(strstr(problem.message, "; ")); // the remedy follows
}

Image make_image(uint32_t width, uint32_t height, Kind kind, uint64_t seed) {
    Random random = {seed};
    Image image = {.width = width, .height = height, .colour = kind.colour, .depth = kind.depth};
    EXPECT(image_allocate(&image, &problem));
    uint32_t top = (1U << kind.depth) - 1;
    size_t stride = width * image_pixel_bytes(&image);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < stride; x++) {
            size_t noise = random_next(&random), band = y * 4 / height;
            size_t values[] = {noise, x * y / 16 + noise % 3, x % 7 * 31, x / 9 + y + noise % 2};
            image.samples[y * stride + x] = (uint8_t)(values[band] & top);
        }
    if (kind.colour == COLOUR_INDEXED) {
        image.palette_size = top + 1;
        for (size_t i = 0; i <= top; i++)
            store32(image.palette[i],
                    (uint32_t)random_next(&random) | (kind.keyed && i <= top / 2 ? 0 : 255));
    } else if (kind.keyed) {
        image.has_clear_colour = true;
        for (size_t i = 0; i < image_channels(&image); i++)
            image.clear_colour[i] =
                kind.depth == 16 ? load16(image.samples + 2 * i) : image.samples[i];
    }
    return image;
}

void assert_same_image(const Image *a, const Image *b) {
    EXPECT(a->width == b->width && a->height == b->height);
    EXPECT(a->colour == b->colour && a->depth == b->depth);
    EXPECT(a->palette_size == b->palette_size && a->has_clear_colour == b->has_clear_colour);
    EXPECT(memcmp(a->palette, b->palette, sizeof a->palette) == 0);
    EXPECT(memcmp(a->clear_colour, b->clear_colour, sizeof a->clear_colour) == 0);
    EXPECT(memcmp(a->samples, b->samples, image_pixels(a) * image_pixel_bytes(a)) == 0);
}

void assert_near(const Image *image, size_t pixel, int red, int green, int blue) {
    Rgba is;
    image_read(image, pixel, 1, &is);
    CHECK(MAX(MAX(abs(is.r - 257 * red), abs(is.g - 257 * green)), abs(is.b - 257 * blue)) <=
              2 * 257,
          "got %d %d %d, wanted %d %d %d", is.r / 257, is.g / 257, is.b / 257, red, green, blue);
}

Bytes bytes_of_profile(cmsHPROFILE profile) {
    Bytes bytes = {0};
    cmsUInt32Number size = 0;
    EXPECT(cmsSaveProfileToMem(profile, NULL, &size) && bytes_reserve(&bytes, size) &&
           cmsSaveProfileToMem(profile, bytes.data, &size));
    bytes.size = size;
    cmsCloseProfile(profile);
    return bytes;
}

Bytes table_profile(cmsColorSpaceSignature space) {
    uint32_t channels = cmsChannelsOf(space), corners = 1U << channels;
    uint16_t lab[16][3]; // as version 2 encodes it
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t dark = space == cmsSigCmykData ? i : corners - 1 - i;
        lab[i][0] = !dark                 ? 0xff00
                    : dark == corners - 1 ? 0
                    : dark == corners / 2 ? 0x7f80
                                          : 0x4000;
        lab[i][1] = lab[i][2] = 0x8000;
    }
    cmsPipeline *table = cmsPipelineAlloc(NULL, channels, 3);
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(NULL, channels, NULL));
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocCLut16bit(NULL, 2, channels, 3, lab[0]));
    cmsPipelineInsertStage(table, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));
    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 2.1);
    cmsSetDeviceClass(profile, cmsSigInputClass);
    cmsSetColorSpace(profile, space);
    cmsSetPCS(profile, cmsSigLabData);
    EXPECT(cmsWriteTag(profile, cmsSigAToB0Tag, table));
    cmsPipelineFree(table);
    return bytes_of_profile(profile);
}

void put_file(const char *path, const void *data, size_t size) {
    unlink(path); // some file systems flush a file that is truncated and rewritten
    FILE *file = fopen(path, "wb");
    EXPECT(file);
    bool written = fwrite(data, 1, size, file) == size;
    EXPECT(fclose(file) == 0 && written);
}

void put_text(const char *path, const char *text) { put_file(path, text, strlen(text)); }

Bytes get_file(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    Bytes bytes = {0};
    while (!feof(file) && !ferror(file)) {
        EXPECT(bytes_reserve(&bytes, BUFSIZ + 1));
        bytes.size += fread(bytes.data + bytes.size, 1, BUFSIZ, file);
    }
    EXPECT(fclose(file) == 0 && bytes.data);
    bytes.data[bytes.size] = 0;
    return bytes;
}

void assert_file_is(const char *path, const char *text) {
    Bytes bytes = get_file(path);
    assert_string_equal((char *)bytes.data, text);
    bytes_free(&bytes);
}

void drop_mark(Bytes *file) {
    size_t length = strlen(MARK_COMMENT);
    for (uint8_t *at = file->data; at + length <= file->data + file->size; at++)
        if (memcmp(at, MARK_COMMENT, length - 8) == 0) {
            file->size -= length;
            memmove(at, at + length, (size_t)(file->data + file->size - at));
        }
}

size_t count_files(const char *folder) {
    DIR *listing = opendir(folder);
    EXPECT(listing);
    size_t count = 0;
    while (readdir(listing)) count++;
    closedir(listing);
    return count - 2;
}

Picture read_bytes(const Bytes *file) {
    put_file("input", file->data, file->size);
    Picture picture;
    EXPECT(input_read("input", &picture, &problem));
    return picture;
}

Picture read_reduced(const Bytes *file, uint32_t least_side, size_t *held_pixels) {
    put_file("input", file->data, file->size);
    InputHeader header;
    Picture picture;
    Input *input = input_open("input", (Wanted){.least_side = least_side}, &header, &problem);
    EXPECT(input && input_decode(input, &picture, &problem));
    *held_pixels = header.held_pixels;
    input_close(input);
    return picture;
}

void assert_refused(const void *data, size_t size, const char *part) {
    put_file("input", data, size);
    Picture picture;
    if (input_read("input", &picture, &problem)) fail_msg("accepted; wanted \"%s\"", part);
    assert_null(picture.image.samples);
    assert_says(part);
}

void insert_bytes(Bytes *file, size_t offset, const void *data, size_t size) {
    EXPECT(bytes_reserve(file, size));
    memmove(file->data + offset + size, file->data + offset, file->size - offset);
    memcpy(file->data + offset, data, size);
    file->size += size;
}

void assert_carries(const Picture *picture, uint32_t across, uint32_t down) {
    const uint8_t *density = png_chunk_find(&picture->metadata.chunks, "pHYs");
    assert_non_null(png_chunk_find(&picture->metadata.chunks, "iCCP"));
    assert_int_equal(density ? load32(density + PNG_CHUNK_HEAD) : 0, across);
    assert_int_equal(density ? load32(density + PNG_CHUNK_HEAD + 4) : 0, down);
}

Bytes png_of(const Image *image, const Metadata *metadata) {
    unlink("encoded");
    EXPECT(save_image(image, &(SaveOptions){.path = "encoded", .metadata = metadata}, &problem));
    return get_file("encoded");
}

uint8_t *find_chunk(const Bytes *png, const char *type) {
    Bytes chunks = {.data = png->data + PNG_SIGNATURE_BYTES,
                    .size = png->size - PNG_SIGNATURE_BYTES};
    return png_chunk_find(&chunks, type);
}

void insert_chunk(Bytes *png, const char *before, const char *type, const void *data, size_t size) {
    Bytes chunk = {0};
    png_chunk_append(&chunk, type, data, size);
    EXPECT(find_chunk(png, before));
    insert_bytes(png, (size_t)(find_chunk(png, before) - png->data), chunk.data, chunk.size);
    bytes_free(&chunk);
}

Bytes jpeg_by(const Image *image, JpegRecipe recipe) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &data, &size);
    size_t channels = image_channels(image);
    jpeg.image_width = image->width;
    jpeg.image_height = image->height;
    jpeg.input_components = (int)channels;
    jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : channels == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, recipe.space);
    jpeg_set_quality(&jpeg, 90, TRUE);
    jpeg.comp_info[0].h_samp_factor = recipe.across;
    jpeg.comp_info[0].v_samp_factor = recipe.down;
    jpeg.restart_interval = recipe.restart_interval;
    jpeg.arith_code = recipe.arithmetic;
    if (recipe.progressive) jpeg_simple_progression(&jpeg);
    static const jpeg_scan_info scans[] = {
        {1, {0}, 0, 63, 0, 0}, {1, {1}, 0, 63, 0, 0}, {1, {2}, 0, 63, 0, 0}};
    if (recipe.planar) jpeg.scan_info = scans, jpeg.num_scans = COUNT_OF(scans);
    if (recipe.scans) jpeg.scan_info = recipe.scans, jpeg.num_scans = recipe.scan_count;
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){image->samples + y * image->width * channels}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (Bytes){data, size, .capacity = size};
}

Bytes jpeg_of(const Image *image) {
    return jpeg_by(image, (JpegRecipe){.space = JCS_YCbCr, .across = 2, .down = 2});
}

void insert_segment(Bytes *jpeg, uint8_t marker, const void *data, size_t size) {
    uint8_t head[4] = {0xff, marker};
    store16(head + 2, (uint32_t)size + 2);
    insert_bytes(jpeg, JFIF_END, data, size);
    insert_bytes(jpeg, JFIF_END, head, sizeof head);
}

Bytes exif_of(uint32_t orientation, uint32_t dpi) {
    enum { RATIOS = 8 + 2 + 3 * 12 + 4 };
    uint8_t tiff[RATIOS + 16] = {'M', 'M', 0, '*', 0, 0, 0, 8, 0, dpi ? 3 : 1};
    const uint32_t entries[3][3] = {
        {0x01120003, 1, orientation << 16}, {0x011a0005, 1, RATIOS}, {0x011b0005, 1, RATIOS + 8}};
    for (size_t i = 0; i < (dpi ? 9 : 3); i++) store32(tiff + 10 + 4 * i, entries[i / 3][i % 3]);
    const uint32_t ratios[] = {dpi * 10, 10, dpi * 2, 1};
    for (size_t i = 0; i < 4; i++) store32(tiff + RATIOS + 4 * i, ratios[i]);
    Bytes exif = {0};
    bytes_append(&exif, "Exif\0", 6);
    bytes_append(&exif, tiff, sizeof tiff);
    return exif;
}
