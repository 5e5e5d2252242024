// A second kind of device, with no OpenCL: its buffers are the host's memory, and its kernels are
// the reference's. It gets all that it sorts through DeviceOps.
#include "check.h"
#include "device.h"
#include "reference.h"
#include "scene.h"

struct DeviceBuffer {
    size_t bytes;
    uint32_t words[];
};

static struct {
    const SortJob *job; // the reference reads the options and the lists from it
    size_t buffers;     // that are not yet freed
    size_t calls, failing_call;
} plain;

static bool survives(Error *error) {
    return ++plain.calls != plain.failing_call || FAIL_AS(error, PIXSORT_DEVICE_FAILED, "as asked");
}

static bool build(Sorter *sorter, const KernelSpec *spec, bool is_image, Program *program,
                  Error *error) {
    (void)sorter, (void)spec, (void)is_image;
    // Each of these kernels does all its work whatever the shape of its launch.
    *program = (Program){.tuning = tuning_for(&(DeviceInfo){.kind = DEVICE_CPU},
                                              PIXSORT_SUBGROUPS_OFF, 1, PIXSORT_TILE_OFF)};
    return survives(error);
}

static DeviceBuffer *make_buffer(Sorter *sorter, size_t bytes, const void *contents, Error *error) {
    (void)sorter;
    if (!survives(error)) return NULL;
    DeviceBuffer *buffer = zeroed(sizeof *buffer + bytes, 1);
    buffer->bytes = bytes;
    if (contents) memcpy(buffer->words, contents, bytes);
    plain.buffers++;
    return buffer;
}

static void free_buffer(Sorter *sorter, DeviceBuffer *buffer) {
    (void)sorter;
    free(buffer);
    plain.buffers--;
}

static bool write_buffer(Sorter *sorter, DeviceBuffer *to, size_t offset, const void *from,
                         size_t bytes, Error *error) {
    (void)sorter;
    REQUIRE(offset + bytes <= to->bytes);
    memcpy((char *)to->words + offset, from, bytes);
    return survives(error);
}

static bool read_buffer(Sorter *sorter, void *to, DeviceBuffer *from, size_t bytes, Error *error) {
    (void)sorter;
    REQUIRE(bytes <= from->bytes);
    memcpy(to, from->words, bytes);
    return survives(error);
}

static bool copy_buffer(Sorter *sorter, DeviceBuffer *to, DeviceBuffer *from, size_t bytes,
                        Error *error) {
    REQUIRE(bytes <= from->bytes);
    return write_buffer(sorter, to, 0, from->words, bytes, error);
}

static bool finish(Sorter *sorter, Error *error) {
    (void)sorter;
    return survives(error);
}

static uint32_t *words_of(const DeviceArgument *argument) {
    return (*(DeviceBuffer *const *)argument->value)->words;
}

static void number_places(const Grid *grid, const DeviceArgument *arguments) {
    for (uint32_t i = 0; i < grid_pixels(grid); i++)
        words_of(&arguments[1])[index_cell(grid, i)] = index_place(grid, i);
}

static void trace_origins(const Grid *grid, const DeviceArgument *arguments) {
    for (uint32_t i = 0; i < grid_pixels(grid); i++)
        words_of(&arguments[6])[i] =
            place_index(grid, words_of(&arguments[3])[index_cell(grid, i)]);
}

static void blur_square(Reference *sort, const DeviceArgument *rest) {
    reference_goals(sort, &(Window){WINDOW_SQUARE, .square = *(const Square *)rest->value});
}

static void blur_boxes(Reference *sort, const DeviceArgument *rest) {
    reference_goals(sort, &(Window){WINDOW_BOXES, .boxes = *(const FewBoxes *)rest[0].value,
                                    .blur = *(const Blur *)rest[1].value});
}

static void totals(Reference *sort, const DeviceArgument *rest) {
    (void)rest;
    reference_goals(sort, &(Window){.kind = WINDOW_DISC});
}

static void swap_near(Reference *sort, const DeviceArgument *rest) {
    const Near *near = rest->value;
    for (uint32_t round = near->first_round; round < near->end_round; round++)
        reference_near(sort, near, round);
}

static void swap_far(Reference *sort, const DeviceArgument *rest) {
    reference_far(sort, rest->value);
}

static void swap_polish(Reference *sort, const DeviceArgument *rest) {
    reference_polish(sort, rest->value);
}

static void swap_resident(Reference *sort, const DeviceArgument *rest) {
    const Resident *resident = rest->value;
    for (uint32_t pass = resident->first_pass; pass < resident->end_pass; pass++)
        reference_resident(sort, resident, pass);
}

// Argument 0 is always the grid, and 1 the keys. The others' numbers are here, or 0 for none.
typedef struct {
    const char *name;
    void (*run)(Reference *sort, const DeviceArgument *rest);
    int goals, origins, tallies, rest;
} Kernel;

static const Kernel KERNELS[] = {
    {"blur_square", blur_square, 2, 0, 0, 3},
    {"blur_boxes", blur_boxes, 2, 0, 0, 4},
    {"totals", totals, 2, 0, 0, 3},
    {"swap_near", swap_near, 2, 3, 5, 6},
    {"swap_far", swap_far, 2, 3, 5, 6},
    {"swap_polish", swap_polish, 0, 2, 3, 4},
    {"swap_resident", swap_resident, 2, 3, 4, 5},
};

static uint32_t pack(Shade shade) {
    uint32_t key = 0;
    for (int c = 0; c < 3; c++) key |= (uint32_t)shade.channel[c] << key_shift(c);
    return key;
}

// Takes the planes into the reference's own layout, runs the kernel, and puts them back.
static void run(const Kernel *kernel, const Grid *grid, const DeviceArgument *arguments) {
    Reference sort = reference_start(plain.job);
    uint32_t *goals = kernel->goals ? words_of(&arguments[kernel->goals]) : NULL;
    uint32_t *origins = kernel->origins ? words_of(&arguments[kernel->origins]) : NULL;
    for (uint32_t i = 0; i < grid_pixels(grid); i++) {
        size_t cell = index_cell(grid, i);
        sort.pixels[i] = reference_unpack(words_of(&arguments[1])[cell]);
        if (origins)
            sort.pixels[i].origin = (Point){place_x(origins[cell]), place_y(origins[cell])};
        if (goals) sort.goals[i] = reference_unpack(goals[cell]).shade;
    }
    kernel->run(&sort, &arguments[kernel->rest]);
    for (uint32_t i = 0; i < grid_pixels(grid); i++) {
        size_t cell = index_cell(grid, i);
        Pixel pixel = sort.pixels[i];
        words_of(&arguments[1])[cell] = pack(pixel.shade) | (pixel.present ? KEY_PRESENT : 0) |
                                        (pixel.movable ? KEY_MOVABLE : 0);
        if (origins) origins[cell] = place_at(pixel.origin.x, pixel.origin.y);
        if (goals) goals[cell] = pack(sort.goals[i]);
    }
    if (kernel->tallies) *words_of(&arguments[kernel->tallies]) += (uint32_t)sort.swaps;
    reference_free(&sort);
}

static bool launch_kernel(Sorter *sorter, DeviceKernels *kernels, DeviceLaunch launch,
                          Error *error) {
    (void)sorter, (void)kernels;
    const Grid *grid = launch.arguments->value;
    // An idle launch has no stride, and the reference needs no integral image.
    if (!grid->stride || strncmp(launch.kernel, "sum_", 4) == 0) return survives(error);
    bool numbers = strcmp(launch.kernel, "number_places") == 0;
    if (numbers || strcmp(launch.kernel, "trace_origins") == 0) {
        (numbers ? number_places : trace_origins)(grid, launch.arguments);
        return survives(error);
    }
    const Kernel *kernel = KERNELS;
    while (strcmp(kernel->name, launch.kernel) != 0)
        CHECK(++kernel < KERNELS + COUNT_OF(KERNELS), "there is no kernel %s", launch.kernel);
    run(kernel, grid, launch.arguments);
    return survives(error);
}

static const DeviceOps PLAIN_OPS = {.build = build,
                                    .make_buffer = make_buffer,
                                    .free_buffer = free_buffer,
                                    .write = write_buffer,
                                    .read = read_buffer,
                                    .copy = copy_buffer,
                                    .launch = launch_kernel,
                                    .finish = finish};

static Sorter plain_sorter = {.device.ops = &PLAIN_OPS};

static void compare(Sorter *opencl, Recipe recipe, SortOptions options) {
    Scene scene = scene_make(recipe);
    options.has_iters = true;
    SortJob *job = scene_job(&scene, &options);
    plain.job = job;
    SortResult wanted = job_sort(job, opencl, NULL, NULL);
    SortResult got = job_sort(job, &plain_sorter, NULL, NULL);
    assert_memory_equal(got.origins, wanted.origins,
                        image_pixels(&scene.image) * sizeof *got.origins);
    assert_true(got.swaps > 0);
    assert_int_equal(got.swaps, wanted.swaps);
    assert_int_equal(plain.buffers, 0);
    free(got.origins);
    free(wanted.origins);
    sort_job_free(job);
    scene_free(&scene);
}

TEST(a_second_device_gives_the_same_permutation) {
    compare(*state, (Recipe){37, 23, PAINT_PHOTO, COVER_HOLES, 1}, (SortOptions){.iters = 200});
    compare(*state, (Recipe){200, 170, PAINT_NOISE, COVER_ALL, 3},
            (SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 3, .iters = 18});
}

TEST(a_failure_at_any_call_is_reported_and_leaves_nothing_behind) {
    Scene scene = scene_make((Recipe){9, 7, PAINT_NOISE, COVER_ALL, 1});
    SortJob *job = scene_job(&scene, &(SortOptions){.has_iters = true, .iters = 20});
    uint32_t origins[9 * 7];
    SortResult result = {.origins = origins};
    Error error;
    plain.job = job;
    for (plain.failing_call = 1;; plain.failing_call++) {
        plain.calls = 0;
        bool ok = sort_job_run(job, &plain_sorter, &result, &error);
        assert_int_equal(plain.buffers, 0);
        assert_int_equal(plain_sorter.failure.status, PIXSORT_OK);
        assert_int_equal(ok, plain.calls < plain.failing_call);
        if (ok) break;
        assert_string_equal(error.message, "as asked");
    }
    assert_true(plain.failing_call > 20);
    plain.failing_call = 0;
    sort_job_free(job);
    scene_free(&scene);
}

int main(void) { return run_listed(device_setup, device_teardown); }
