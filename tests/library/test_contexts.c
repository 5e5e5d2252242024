// Devices, contexts and threads.
#include "caller.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static uint8_t rgb[CELLS][3];

typedef struct {
    const pixsort_job *job;
    pthread_barrier_t *start;
    Origins origins;
    pixsort_status status;
    pixsort_error error;
} Worker;

static void *work(void *argument) {
    Worker *worker = argument;
    pixsort_settings settings = test_settings();
    pixsort_context *context;
    pthread_barrier_wait(worker->start);
    worker->status = pixsort_open(&settings, &context, &worker->error);
    for (int i = 0; i < 5 && worker->status == PIXSORT_OK; i++)
        worker->status = pixsort_job_run(worker->job, context, NULL, NULL, worker->origins.of, NULL,
                                         &worker->error);
    pixsort_close(context);
    return NULL;
}

// It comes first, so that the threads also race to start the OpenCL runtime.
TEST(two_threads_open_contexts_and_share_a_job) {
    pixsort_init();
    pixsort_array array = array_of(rgb, 3);
    pixsort_job *job;
    pixsort_error error;
    SUCCEED(pixsort_job_create(&array, QUICK(), &job, &error));
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, 2);
    Worker workers[2] = {{.job = job, .start = &start}, {.job = job, .start = &start}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
    pixsort_job_free(job);

    open_context(state);
    Origins alone = sort(*state, &array, QUICK());
    close_context(state);
    for (int i = 0; i < 2; i++) {
        if (workers[i].status != PIXSORT_OK) fail_msg("%s", workers[i].error.message);
        assert_true(same_origins(workers[i].origins, alone));
    }
}

static void open_listed(void *user, const pixsort_device *device) {
    uint32_t *count = user;
    assert_int_equal(device->index, (*count)++);
    assert_true(*device->platform && device->memory_bytes && strstr("gpu cpu other", device->kind));
    pixsort_settings settings = {
        .size = sizeof settings, .device = PIXSORT_DEVICE_INDEX, .device_index = device->index};
    pixsort_context *context;
    pixsort_error error;
    SUCCEED(pixsort_open(&settings, &context, &error));
    assert_string_equal(pixsort_device_name(context), device->name);
    pixsort_close(context);
}

TEST(each_listed_device_opens_by_its_index) {
    uint32_t count = 0;
    pixsort_error error;
    SUCCEED(pixsort_list_devices(open_listed, &count, &error));
    assert_true(count > 0);
}

static void count_line(void *user, pixsort_log_level level, const char *line) {
    assert_true(level <= PIXSORT_LOG_DETAIL && *line && !strchr(line, '\n'));
    *(int *)user += strncmp(line, "plan: ", 6) != 0; // each run has its plan
}

TEST(one_context_serves_many_arrays_with_one_build) {
    int lines = 0;
    pixsort_settings settings = test_settings();
    settings.log = count_line;
    settings.user = &lines;
    settings.build = PIXSORT_BUILD_GENERAL;
    pixsort_context *context;
    pixsort_error error;
    SUCCEED(pixsort_open(&settings, &context, &error));
    SUCCEED(pixsort_prepare(context, QUICK(), WIDTH, HEIGHT, &error));
    int prepared = lines;
    assert_true(prepared > 0);

    pixsort_array array = array_of(rgb, 3), other = array;
    Origins first = sort(context, &array, QUICK());
    static const uint32_t sizes[][2] = {{1, 1}, {2, 1}, {CELLS, 1}, {1, CELLS}, {17, 17}, {3, 100}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        other.width = sizes[i][0];
        other.height = sizes[i][1];
        sort(context, &other, QUICK(.seed = i));
    }
    assert_int_equal(pixsort_sort(context, &array, NULL, NULL, NULL), PIXSORT_INVALID);
    assert_true(same_origins(first, sort(context, &array, QUICK())));
    assert_int_equal(lines, prepared);
    pixsort_close(context);
}

// The parent's workers are still there when it forks, and the child has none of them.
TEST(a_forked_child_sorts_on_the_built_in_device) {
    enum { SIDE = 300 }; // enough to share out
    static uint8_t noise[SIDE * SIDE][3];
    static uint32_t first[SIDE * SIDE], again[2][SIDE * SIDE];
    if (!HAS_BUILTIN) skip();
    fill_with_noise(noise, sizeof noise, 2);
    pixsort_array array = array_of(noise, 3);
    array.width = array.height = SIDE;
    pixsort_settings settings = {.size = sizeof settings, .device = PIXSORT_DEVICE_BUILTIN};
    pixsort_context *inherited, *own;
    pixsort_error error;
    pixsort_set_threads(3);
    SUCCEED(pixsort_open(&settings, &inherited, &error));
    SUCCEED(pixsort_sort(inherited, &array, QUICK(), first, &error));
    pid_t child = fork();
    if (!child) {
        alarm(120);
        _exit(pixsort_sort(inherited, &array, QUICK(), again[0], NULL) ||
              pixsort_open(&settings, &own, NULL) ||
              pixsort_sort(own, &array, QUICK(), again[1], NULL) ||
              memcmp(first, again[0], sizeof first) != 0 ||
              memcmp(first, again[1], sizeof first) != 0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    pixsort_close(inherited);
    pixsort_set_threads(0);
}

static bool works_after_fork(pixsort_context *inherited, Origins wanted) {
    pixsort_array array = array_of(rgb, 3);
    pixsort_settings opencl = {.size = sizeof opencl, .device = PIXSORT_DEVICE_OPENCL};
    pixsort_context *own;
    pixsort_error error;
    Origins got;
    if (pixsort_sort(inherited, &array, QUICK(), got.of, &error) != PIXSORT_NO_RUNTIME ||
        !strstr(error.message, "forked") ||
        pixsort_open(&opencl, &own, &error) != PIXSORT_NO_RUNTIME ||
        !strstr(error.message, "forked"))
        return false;
    pixsort_close(inherited);
    setenv("POCL_DEVICES", "pthread", 0); // so that OpenCL would be asked for a GPU
    return !HAS_BUILTIN ||
           (!pixsort_open(NULL, &own, NULL) && !pixsort_sort(own, &array, QUICK(), got.of, NULL) &&
            same_origins(got, wanted));
}

TEST(a_forked_child_never_waits_for_opencl) {
    pixsort_array array = array_of(rgb, 3);
    pixsort_settings settings = test_settings();
    pixsort_context *context;
    pixsort_error error;
    if (settings.device != PIXSORT_DEVICE_OPENCL) skip();
    SUCCEED(pixsort_open(&settings, &context, &error));
    Origins wanted = sort(context, &array, QUICK());
    pid_t child = fork();
    if (!child) {
        alarm(120);
        _exit(!works_after_fork(context, wanted));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(same_origins(sort(context, &array, QUICK()), wanted));
    pixsort_close(context);
}

TEST(nothing_is_printed) {
    FILE *screen = tmpfile();
    if (!screen) abort();
    (void)fflush(NULL);
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    if (out < 0 || err < 0) abort();
    dup2(fileno(screen), STDOUT_FILENO);
    dup2(fileno(screen), STDERR_FILENO);

    pixsort_array array = array_of(rgb, 3);
    pixsort_settings settings = test_settings();
    pixsort_context *context;
    Origins origins;
    pixsort_open(&settings, &context, NULL);
    pixsort_status good = pixsort_sort(context, &array, QUICK(), origins.of, NULL);
    pixsort_status bad = pixsort_sort(context, &array, OPTIONS(.mode = 9), origins.of, NULL);
    pixsort_close(context);

    (void)fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close(out);
    close(err);
    assert_true(good == PIXSORT_OK && bad == PIXSORT_INVALID);
    assert_int_equal(lseek(fileno(screen), 0, SEEK_END), 0);
    (void)fclose(screen);
}

static double saving(const char *options, uint32_t side, uint32_t threads) {
    pixsort_error error;
    pixsort_recipe *recipe = recipe_of(options);
    pixsort_array like = {sizeof like, .width = side, .height = side};
    double seconds = -1;
    pixsort_set_threads(threads);
    SUCCEED(pixsort_recipe_gpu_saving(recipe, &like, 1, &seconds, &error));
    pixsort_set_threads(0);
    pixsort_recipe_free(recipe);
    return seconds;
}

TEST(a_gpu_saves_more_with_more_work_and_fewer_threads) {
    const double start = PIXSORT_GPU_START_SECONDS, usual = saving("", 2048, 2);
    assert_true(saving("", 1024, 16) < start && saving("", 4096, 16) > start);
    assert_true(saving("", 400, 2) < start && usual > start);
    assert_true(saving("--effort best", 2048, 2) > 10 * usual);
    assert_true(saving("--target FILE", 2048, 2) > 2 * usual);
    assert_true(saving("--radius 30", 2048, 2) > 5 * saving("--radius 3", 2048, 2));
    assert_true(saving("--time 10", 2048, 2) > 9 && saving("--time 10", 2048, 2) <= 10);
}

TEST(a_gpu_saves_by_the_cells_and_not_the_pixels) {
    assert_true(saving("--block 64", 4096, 2) < PIXSORT_GPU_START_SECONDS);
    assert_true(saving("--reindex", 4096, 2) == 0);
    assert_true(saving("--streak rows", 4096, 2) == 0);
    assert_true(saving("--iters 0", 4096, 2) == 0);
    assert_true(saving("--iters 1000000000", 16, 2) == 0);
    assert_true(saving("", 1, 2) == 0);
    assert_int_equal(pixsort_recipe_gpu_saving(NULL, NULL, 1, &(double){0}, NULL), PIXSORT_INVALID);
}

int main(void) {
    fill_with_noise(rgb, sizeof rgb, 1);
    return run_listed(NULL, NULL);
}
