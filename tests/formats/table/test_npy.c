#include "fixture.h"

#include <math.h>

static TableOptions options;

static bool read_array(int version, const char *header, const void *data, size_t size,
                       Table *table) {
    Bytes file = {0};
    uint8_t length[4];
    store32le(length, strlen(header));
    bytes_print(&file, "\x93NUMPY%c%c", version, 0);
    bytes_append(&file, length, version == 1 ? 2 : 4);
    bytes_print(&file, "%s", header);
    bytes_append(&file, data, size);
    put_file("in.npy", file.data, file.size);
    bytes_free(&file);
    return table_read("in.npy", &options, table, &problem);
}

#define HEADER(type, order, shape)                                                                 \
    "{'descr': '" type "', 'fortran_order': " order ", 'shape': (" shape "), }\n"

SCRATCH_TEST(every_type_is_read_in_both_byte_orders) {
    static const struct {
        const char *type, *big_endian;
        double value;
    } cases[] = {
        {"b1", "\2", 1},
        {"u1", "\xfe", 254},
        {"i1", "\xfe", -2},
        {"u2", "\xff\xfe", 65534},
        {"i2", "\xff\xfe", -2},
        {"u4", "\x80\0\0\0", 0x1p31},
        {"i4", "\xff\xff\xfe\0", -512},
        {"u8", "\x80\0\0\0\0\0\0\0", 0x1p63},
        {"i8", "\x80\0\0\0\0\0\0\0", -0x1p63},
        {"f2", "\xc1\0", -2.5},
        {"f2", "\x7b\xff", 65504},
        {"f2", "\0\3", 0x3p-24},
        {"f4", "\xc0\x20\0\0", -2.5},
        {"f8", "\xc0\4\0\0\0\0\0\0", -2.5},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        size_t size = cases[i / 2].type[1] - '0';
        char header[80], data[8];
        for (size_t b = 0; b < size; b++)
            data[b] = cases[i / 2].big_endian[i % 2 ? b : size - 1 - b];
        (void)snprintf(header, sizeof header, HEADER("%c%s", "False", "1,"), "<>"[i % 2],
                       cases[i / 2].type);
        Table table;
        EXPECT(read_array(1 + i % 3, header, data, size, &table));
        CHECK(table_value(&table, 0) == cases[i / 2].value, "%s", header);
        table_free(&table);
    }
}

SCRATCH_TEST(items_are_in_row_order_whatever_the_order_in_memory) {
    static const struct {
        const char *header;
        uint8_t data[12];
        uint32_t width, channels;
        bool flatten;
    } cases[] = {
        {HEADER("|u1", "True", "12,"), {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 0, 1, false},
        {HEADER("|u1", "True", "4, 3"), {0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11}, 0, 3, false},
        {HEADER("|u1", "True", "2, 3, 2"), {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, 3, 2, false},
        {HEADER("|u1", "True", "2, 3, 2"), {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, 0, 6, true},
        {HEADER("|u1", "True", "1, 2, 3, 2"), {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, 3, 2, false},
        {HEADER("|u1", "True", "2, 3, 2, 1"), {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, 0, 6, false},
        {HEADER("|u1", "True", "2, 1, 3, 2"), {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, 0, 6, false},
        {HEADER("|u1", "True", "4, 1, 3"), {0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11}, 0, 3, false},
        {"{\"shape\":(2L,3L,2L),\"fortran_order\":False,\"descr\":\"u1\"}",
         {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
         3,
         2,
         false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Table table;
        options.flatten = cases[i].flatten;
        EXPECT(read_array(1, cases[i].header, cases[i].data, 12, &table));
        assert_int_equal(table.width, cases[i].width);
        assert_int_equal(table.channels, cases[i].channels);
        for (size_t v = 0; v < 12; v++) assert_true(table_value(&table, v) == (double)v);
        table_free(&table);
    }
}

SCRATCH_TEST(chosen_columns_are_read_and_nan_is_missing) {
    const float data[] = {1, 2, 3, 4, 5, NAN};
    Table table;
    options.channels = "-2";
    EXPECT(read_array(1, HEADER("<f4", "False", "2, 3"), data, sizeof data, &table));
    options.channels = NULL;
    assert_true(table.channels == 2 && table.missing == 1);
    assert_true(table_value(&table, 1) == 3 && table_value(&table, 2) == 4);
    table_free(&table);
}

SCRATCH_TEST(a_bad_array_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {HEADER(">f2", "False", "2, 2"), "item 1, column 0 (counting from 0) is infinite"},
        {HEADER(">f2", "True", "2, 2"), "item 0, column 1 (counting from 0) is infinite"},
        {HEADER("<f4", "False", "3,"), "truncated"},
        {HEADER("|O", "False", "2,"), "pickled"},
        {HEADER("<c8", "False", "1,"), "'<c8', is no integer"},
        {HEADER("<U2", "False", "1,"), "'<U2', is no integer"},
        {HEADER("|u1", "False", ""), "0 dimensions"},
        {HEADER("|u1", "False", "1, 1, 1, 1, 1, 1, 2, 2, 2"), "9 dimensions"},
        {HEADER("|u1", "False", "0, 3"), "no items"},
        {HEADER("|u1", "False", "3, 0"), "no channels"},
        {HEADER("|u1", "False", "16777217,"), "16777217 items are past the limit"},
        {HEADER("|u1", "False", "1, 65537"), "65537 channels are past the limit"},
        {HEADER("|u1", "False", "2, 4294967296, 4294967296, 2"), "channels are past the limit"},
        {HEADER("|u1", "False", "4294967296, 4294967296, 1"), "65535 a side"},
        {HEADER("<f8", "False", "16777216, 65536"), "limit of 2 GiB"},
        {HEADER("|u1", "False", "-1,"), "damaged"},
        {"{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (2,)}", "named fields"},
        {"{'descr': '|u1', 'shape': (2,)}", "damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Table table;
        const char *data =
            strstr(cases[i][0], "f2") ? "\0\0\0\0\x7c\0\0\0" : "\0\0\0\0\x7f\xc0\0\0";
        CHECK(!read_array(1, cases[i][0], data, 8, &table), "%s was accepted", cases[i][0]);
        assert_says(cases[i][1]);
        table_free(&table);
    }
}

SCRATCH_TEST(pickles_and_archives_are_refused_by_name) {
    Table table;
    put_file("in.npy", "\x80\4\x95\5\0\0\0\0\0\0\0]\x94.", 14);
    assert_false(table_read("in.npy", NULL, &table, &problem));
    assert_says("Python pickle");
    put_file("in.npz", "PK\3\4\x14\0\0\0\0\0\0\0", 12);
    assert_false(table_read("in.npz", NULL, &table, &problem));
    assert_says(".npz archive");
}

SCRATCH_TEST(a_grid_is_written_as_numpy_writes_it) {
    ItemGrid grid = {(const int32_t[]){1, 0, GRID_EMPTY}, 3, 1, 2, NULL};
    Output *output = table_save_uncommitted(&grid, "out.npy", TABLE_NPY, &problem);
    EXPECT(output && output_commit(output, NULL, &problem));
    static const char start[] =
        "\x93NUMPY\1\0v\0{'descr': '<i4', 'fortran_order': False, 'shape': (1, 3),  } ";
    Bytes file = get_file("out.npy");
    assert_int_equal(file.size, 140);
    assert_memory_equal(file.data, start, sizeof start - 1);
    assert_memory_equal(file.data + 126, " \n\1\0\0\0\0\0\0\0\xff\xff\xff\xff", 14);
    bytes_free(&file);
}

int main(void) { return run_listed(NULL, NULL); }
