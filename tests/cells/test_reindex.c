#include "lib/cells/layout.h"

#include "images.h"

static Image reverse_palette(const Image *image, uint32_t columns) {
    Image grid, reindexed;
    Error error;
    SUCCEED(reindex_lay_out(image, columns, &grid, &error));
    assert_memory_equal(grid.samples, image->palette, 4 * image->palette_size);
    for (size_t i = 0; i < image->palette_size; i++)
        memcpy(grid.samples + 4 * i, image->palette[image->palette_size - 1 - i], 4);
    SUCCEED(reindex_apply(image, &grid, &reindexed, &error));
    assert_memory_equal(reindexed.palette, grid.samples, 4 * image->palette_size);
    image_free(&grid);
    return reindexed;
}

TEST(a_new_order_looks_the_same_at_every_depth) {
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        if (formats[f].colour != COLOUR_INDEXED) continue;
        Image image = random_image(33, 29, formats[f], f);
        Image reindexed = reverse_palette(&image, f % 2 ? 1 : 10);
        REQUIRE(reindexed.depth == image.depth && reindexed.palette_size == image.palette_size);
        for (size_t i = 0; i < image_pixels(&image); i++)
            REQUIRE(same_colour(colour_at(&reindexed, i, 0), colour_at(&image, i, 0)));
        image_free(&reindexed);
        image_free(&image);
    }
}

TEST(equal_entries_stay_apart) {
    Image image = blank_image(4, 1, COLOUR_INDEXED, 2);
    image.palette_size = 4;
    memcpy(image.palette, "aaaabbbbaaaacccc", 16);
    memcpy(image.samples, (uint8_t[]){0, 1, 2, 3}, 4);
    Image reindexed = reverse_palette(&image, 1);
    assert_memory_equal(reindexed.samples, ((uint8_t[]){1, 2, 3, 0}), 4);
    for (size_t i = 0; i < 4; i++)
        assert_true(same_colour(colour_at(&reindexed, i, 0), colour_at(&image, i, 0)));
    image_free(&reindexed);
    image_free(&image);
}

int main(void) { return run_listed(NULL, NULL); }
