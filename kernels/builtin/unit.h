// What the built-in device and its kernels must agree on. Both compile this file.
//
// A unit is some of the kernels, compiled ahead of time for one instruction set. Its one function
// runs one work-group of a kernel. A work-group has one item, so no barrier is needed.
#ifndef PIXSORT_KERNEL_UNIT_H
#define PIXSORT_KERNEL_UNIT_H

// clang-format off
#define EACH_KERNEL(DO)                                                                            \
    DO(swap_near) DO(swap_polish) DO(swap_far) DO(swap_resident) DO(blur_square) DO(blur_boxes)    \
    DO(sum_columns) DO(sum_rows) DO(sum_rings) DO(totals) DO(wrap) DO(pull_goals) DO(expand)       \
    DO(vector_steps) DO(count_digits) DO(sum_counts) DO(scatter_items) DO(code_places)             \
    DO(list_places) DO(pack_plane) DO(number_places) DO(trace_origins) DO(list_pixels)             \
    DO(choose_channels) DO(paint_blocks) DO(fill_blocks) DO(halve_plane)
// clang-format on

#define KERNEL_NUMBER(name) KERNEL_##name,
enum { EACH_KERNEL(KERNEL_NUMBER) KERNEL_COUNT };

// The tuning that is compiled in.
#define UNIT_SPAN 8
#define UNIT_TOTALS_WIDTH 64
#define UNIT_BLUR_WIDTH 256
#define UNIT_BLUR_HEIGHT 4

// The work-group that the calling thread is running, and how many its launch has.
__attribute__((const)) unsigned pixsort_unit_group(void);
__attribute__((const)) unsigned pixsort_unit_groups(void);

#endif
