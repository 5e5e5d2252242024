// Orders lists of items on the device, and with those makes the curves that near passes follow.
#include "lib/sort/run.h"

#define ARG DEVICE_ARG

// Into how many chunks the parts are cut between them, while they are fewer than that. A chunk has
// a row of counts, which must repay its summing.
static uint32_t most_chunks(const DeviceItems *list) {
    enum { MOST = 1024, LEAST_ITEMS = 2048 };
    return MIN(MIN(list->launcher->program.tuning.most_groups, MOST),
               list->count / LEAST_ITEMS + 1);
}

DeviceItems items_make(Launcher *launcher, uint32_t count, uint32_t most_parts) {
    Sorter *sorter = launcher->sorter;
    DeviceItems list = {launcher, count,
                        .items = device_buffer(sorter, 2 * sizeof(Item) * count, NULL),
                        .parts = device_buffer(sorter, most_parts * sizeof(Part), NULL)};
    size_t rows = most_chunks(&list) * 3 / 2; // a part that is cut has a row of totals too
    list.counts = device_buffer(sorter, rows * DIGITS * sizeof(uint32_t), NULL);
    return list;
}

void items_free(DeviceItems *list) {
    void *buffers[] = {list->items, list->parts, list->counts};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) device_free(list->launcher->sorter, buffers[i]);
}

void launch_ordering(const DeviceItems *list, uint32_t parts) {
    Launcher *launcher = list->launcher;
    uint32_t chunks = MAX(most_chunks(list) / parts, 1);
    const DeviceArgument *arguments =
        DEVICE_ARGS(ARG(launcher->grid), ARG(list->items), ARG(list->parts), ARG(list->counts),
                    ARG(parts), ARG(chunks));
    if (chunks > 1) {
        launch_teams(launcher, "count_digits", (uint64_t)parts * chunks, arguments);
        launch_tasks(launcher, "sum_counts", (uint64_t)parts * DIGITS,
                     DEVICE_ARGS(ARG(launcher->grid), ARG(list->counts), ARG(parts), ARG(chunks)));
    }
    launch_teams(launcher, "scatter_items", (uint64_t)parts * chunks, arguments);
}

void launcher_pack(Launcher *launcher, DeviceBuffer **plane) {
    DeviceBuffer *packed = device_buffer(launcher->sorter, plane_bytes(&launcher->grid), NULL);
    launch_tasks(
        launcher, "pack_plane", grid_pixels(&launcher->grid),
        DEVICE_ARGS(ARG(launcher->grid), ARG(*plane), ARG(launcher->planes.homes), ARG(packed)));
    device_free(launcher->sorter, *plane);
    *plane = packed;
}

// The first curve is made from the LUT, which lies in its place, and the others from the first.
// `targets` is a plane of keys, or NULL for a curve of places.
static void make_curve(const DeviceItems *list, uint32_t curve, DeviceBuffer *targets) {
    Launcher *launcher = list->launcher;
    const Schedule *schedule = launcher->schedule;
    Planes *planes = &launcher->planes;
    uint32_t from = schedule_curve_at(schedule, 0), to = schedule_curve_at(schedule, curve);
    // Equal targets left in row order would draw stripes across a picture's flat areas.
    Random random = random_for(schedule->seed, UINT64_MAX);
    Shuffle shuffle = pairing_shuffle(&random, list->count);
    if (!targets || curve) shuffle.bits = 0;
    launch_tasks(launcher, "code_places", list->count,
                 DEVICE_ARGS(ARG(launcher->grid), ARG(planes->lists), ARG(from), ARG(curve),
                             ARG(shuffle), ARG(targets), ARG(list->items)));
    Part part = {0, list->count, list->count, .ordered_by = NO_SHIFT};
    for (uint32_t shift = 0; shift < (targets ? 3 * DIGIT_BITS : 32); shift += DIGIT_BITS) {
        part.shift = shift;
        device_write(launcher->sorter, list->parts, 0, &part, sizeof part);
        launch_ordering(list, 1);
        part = part_ordered(part);
    }
    // Packing moves the cells to fit the LUT, which then serves as the first curve.
    DeviceBuffer *homes = NULL;
    if (schedule->is_packed && !curve) {
        homes = planes->homes = device_buffer(launcher->sorter, plane_bytes(&launcher->grid), NULL);
        launch_numbering(launcher, homes);
    }
    launch_tasks(launcher, "list_places", list->count,
                 DEVICE_ARGS(ARG(launcher->grid), ARG(list->items), ARG(part), ARG(planes->lists),
                             ARG(to), ARG(homes)));
    if (homes) launcher_pack(launcher, &planes->goals);
}

void launcher_make_lists(Launcher *launcher, const SortJob *job) {
    const uint32_t *lut = job->lut;
    const Schedule *schedule = launcher->schedule;
    Sorter *sorter = launcher->sorter;
    size_t bytes = schedule->movable * sizeof *lut;
    if (!lut) return; // each buffer that a kernel is given adds to the cost of its launch
    DeviceBuffer *lists = launcher->planes.lists =
        device_buffer(sorter, schedule_curve_at(schedule, CURVES) * sizeof *lut, NULL);
    if (schedule->uses_lut) device_write(sorter, lists, 0, lut, bytes);
    if (!schedule->curves) return;
    device_write(sorter, lists, schedule_curve_at(schedule, 0) * sizeof *lut, lut, bytes);
    DeviceItems list = items_make(launcher, schedule->movable, 1);
    // The goals of vectors are no keys.
    bool of_targets = schedule->curves == CURVE_OF_TARGETS;
    DeviceBuffer *keys =
        of_targets && launcher->axes
            ? device_buffer(sorter, plane_bytes(&launcher->grid), job->keys.targets)
            : NULL;
    for (uint32_t curve = 0; curve < CURVES; curve++)
        make_curve(&list, curve, of_targets && !keys ? launcher->planes.goals : keys);
    device_free(sorter, keys);
    items_free(&list);
}
