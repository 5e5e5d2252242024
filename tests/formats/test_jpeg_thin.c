// A JPEG that is read at an eighth of its size: thinning changes no pixel, and hides no damage.
#include "fixture.h"
#include "formats/picture/jpeg_thin.h"

#include <setjmp.h>

#include <jerror.h>

enum { WIDTH = 131, HEIGHT = 93, LEAST_SIDE = HEIGHT / 8 };

typedef struct {
    bool is_damaged, is_thinned;
    Bytes samples;
    jmp_buf escape;
} Verdict;

static void give_up(j_common_ptr common) {
    Verdict *verdict = common->client_data;
    verdict->is_damaged = true;
    longjmp(verdict->escape, 1);
}

static void on_message(j_common_ptr common, int level) {
    int code = common->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_NOT_SEQUENTIAL &&
        code != JWRN_JFIF_MAJOR)
        give_up(common);
}

static void decode(struct jpeg_decompress_struct *in, const Bytes *file, Bytes *thinned,
                   Verdict *verdict) {
    if (setjmp(verdict->escape)) return;
    jpeg_mem_src(in, file->data, file->size);
    jpeg_read_header(in, TRUE);
    if (in->image_width > 2 * WIDTH || in->image_height > 2 * HEIGHT) return;
    in->scale_denom = 8 * in->scale_num;
    in->do_block_smoothing = FALSE;
    jpeg_calc_output_dimensions(in);
    if ((verdict->is_thinned = thinned && jpeg_thin(in, file, thinned))) {
        in->src->next_input_byte = thinned->data;
        in->src->bytes_in_buffer = thinned->size;
    }
    jpeg_start_decompress(in);
    for (uint8_t row[4 * WIDTH]; in->output_scanline < in->output_height;) {
        jpeg_read_scanlines(in, (JSAMPROW[]){row}, 1);
        bytes_append(&verdict->samples, row, (size_t)in->output_width * in->output_components);
    }
}

// By libjpeg alone, unless there is a `thinned`.
static void judge(const Bytes *file, Bytes *thinned, Verdict *verdict) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct in = {.err = jpeg_std_error(&errors), .client_data = verdict};
    errors.error_exit = give_up;
    errors.emit_message = on_message;
    jpeg_create_decompress(&in);
    decode(&in, file, thinned, verdict);
    jpeg_destroy_decompress(&in);
}

// The size of what was left to decode, or 0 if the file was not thinned.
static size_t assert_agree(const Bytes *file) {
    Verdict plain = {0}, quick = {0};
    Bytes thinned = {0};
    judge(file, NULL, &plain);
    judge(file, &thinned, &quick);
    assert_int_equal(plain.is_damaged, quick.is_damaged);
    if (plain.samples.size && !plain.is_damaged)
        assert_memory_equal(plain.samples.data, quick.samples.data, plain.samples.size);
    size_t size = quick.is_thinned ? thinned.size : 0;
    bytes_free(&thinned);
    bytes_free(&plain.samples);
    bytes_free(&quick.samples);
    return size;
}

static const JpegRecipe bases[] = {{JCS_YCbCr, 2, .down = 2},     {JCS_YCbCr, 2, .down = 1},
                                   {JCS_YCbCr, 1, .down = 1},     {JCS_YCbCr, 4, .down = 1},
                                   {JCS_GRAYSCALE, 2, .down = 2}, {JCS_YCCK, 2, .down = 2}};
enum { VARIANTS = 6, KINDS = VARIANTS * COUNT_OF(bases) };

static Bytes encode(size_t index) {
    JpegRecipe recipe = bases[index / VARIANTS];
    recipe.progressive = index % 2;
    recipe.restart_interval = 5 * (index % VARIANTS == 2 || index % VARIANTS == 3);
    recipe.planar = index % VARIANTS == 4 && recipe.space == JCS_YCbCr;
    Kind kind = RGB8;
    if (recipe.space == JCS_GRAYSCALE) kind.colour = COLOUR_GREY;
    if (recipe.space == JCS_YCCK) kind.colour = COLOUR_RGBA;
    Image image = make_image(WIDTH, HEIGHT, kind, index);
    Bytes file = jpeg_by(&image, recipe);
    image_free(&image);
    return file;
}

SCRATCH_TEST(every_sampling_and_scan_order_is_thinned_to_the_same_pixels) {
    for (size_t i = 0; i < KINDS; i++) {
        Bytes file = encode(i);
        size_t size = assert_agree(&file), held;
        EXPECT(size && size < file.size / 2);
        Verdict plain = {0};
        judge(&file, NULL, &plain);
        Picture picture = read_reduced(&file, LEAST_SIDE, &held);
        assert_null(picture.warning);
        if (bases[i / VARIANTS].space != JCS_YCCK)
            assert_memory_equal(picture.image.samples, plain.samples.data, plain.samples.size);
        picture_free(&picture);
        bytes_free(&plain.samples);
        bytes_free(&file);
    }
}

SCRATCH_TEST(damage_has_the_same_outcome_either_way) {
    enum { ROUNDS = 120 };
    Random random = {1};
    size_t thinned = 0;
    for (size_t i = 0; i < KINDS; i++) {
        Bytes file = encode(i);
        for (size_t round = 0; round < ROUNDS; round++) {
            uint8_t *byte = file.data + random_next(&random) % (round % 3 ? file.size : 700);
            uint8_t before = *byte;
            *byte ^= round % 2 ? 1U << random_next(&random) % 8 : random_next(&random);
            thinned += assert_agree(&file) > 0;
            *byte = before;
        }
        for (size_t cuts = 0; cuts < 4; cuts++) {
            file.size -= 1 + random_next(&random) % (file.size / 4);
            assert_int_equal(assert_agree(&file), 0);
        }
        bytes_free(&file);
    }
    assert_in_range(thinned, KINDS * ROUNDS / 4, KINDS * ROUNDS * 9 / 10);
}

int main(void) { return run_listed(NULL, NULL); }
