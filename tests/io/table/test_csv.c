#include "fixture.h"

static bool read_text(const char *text, TableOptions options, Table *table) {
    put_text("in.csv", text);
    return table_read("in.csv", &options, table, &problem);
}

// Each item as "label:" and its values, with a bar after it.
static void assert_reads(const char *text, TableOptions options, const char *wanted) {
    Table table;
    CHECK(read_text(text, options, &table), "%s: %s", text, problem.message);
    Bytes got = {0};
    for (size_t i = 0; i < table.count; i++) {
        if (table.labels) EXPECT(bytes_print(&got, &problem, "%s:", table.labels[i]));
        for (size_t c = 0; c < table.channels; c++)
            EXPECT(bytes_print(&got, &problem, "%g%c", table_value(&table, i * table.channels + c),
                               c + 1 < table.channels ? ' ' : '|'));
    }
    CHECK(got.data && strcmp((char *)got.data, wanted) == 0, "%s gave %s", text, got.data);
    bytes_free(&got);
    table_free(&table);
}

#define AUTO ((TableOptions){0})

TEST(every_form_of_a_table_gives_the_same_items) {
    static const char *const plain[] = {"1.5,2\n-3,40\n",
                                        "\xef\xbb\xbfx,y\r\n1.5,2\r\n-3,40",
                                        "x;y\r1,5;2\r-3;40\r",
                                        "\n\n1.5\t2\n\t\n\n-3\t4e1\n\n",
                                        "My table\n\nx,y\n1.5,2\n,\n-3,40\n",
                                        "Title,\nx,y\n1.5,2\n-3,40\n",
                                        "Made 2 May, by me, here\nx,y\n1.5,2\n-3,40\n",
                                        "sep=;\n1,5;2\n-3;40\n",
                                        "# x y\n1.5 2\n  -3   40 \n",
                                        "# a note\n# x,y\n1.5,2\n-3,40\n",
                                        "\"1,5\",\"2\"\n\"-3\",\"+40\"\n",
                                        ",x,y,\n,1.5,2,\n,-3,40,\n",
                                        "x,y\n1.5,2,\n-3,40,\n",
                                        "1.5 , 2\n-3 , 40\n\x1a",
                                        "1.5|2\n-3|40\n"};
    static const char *const labelled[] = {"a b,1.5,2\nc,-3,40\n",
                                           "x,y,who\n1.5,2,a b\n-3,40,c\n",
                                           ",0,1\na b,1.5,2\nc,-3,40\n",
                                           ",who,x,y\n0,a b,1.5,2\n1,c,-3,40\n",
                                           "name;2019;2020\na b;1,5;2\nc;-3;40\n",
                                           "1.5, 2, a b\n-3, 40, \"c\"\n",
                                           "id,who,x,y\n7,a b,1.5,2\n9,c,-3,40\n"};
    for (size_t i = 0; i < COUNT_OF(plain); i++) assert_reads(plain[i], AUTO, "1.5 2|-3 40|");
    for (size_t i = 0; i < COUNT_OF(labelled); i++)
        assert_reads(labelled[i], AUTO, "a b:1.5 2|c:-3 40|");
    assert_reads("5\n6\n", AUTO, "5|6|");
    assert_reads("Title\nx\n5\n6\n", AUTO, "5|6|");
    assert_reads("a,5", AUTO, "a:5|");
    assert_reads("x,y\nTrue,1\nFALSE,2\n", AUTO, "1 1|0 2|");
    assert_reads(",x\n07,5\n08,6\n", AUTO, "07:5|08:6|");
    assert_reads("\"07\",5\n\"08\",6\n", AUTO, "07:5|08:6|");
    assert_reads("Label,x\n3,5\n3,6\n", AUTO, "3:5|3:6|");
    assert_reads("#f00,1\nnan,2\na;b,3\n\"q\" r,4\n,5\n", AUTO, "#f00:1|nan:2|a;b:3|\"q\" r:4|:5|");
    assert_reads("2024-01-02,1\n2024-01-03,2\n", AUTO, "2024-01-02:1|2024-01-03:2|");
}

TEST(the_user_settles_what_is_in_doubt) {
    assert_reads("0,1\n.5,2\n", (TableOptions){.header = HEADER_YES}, "0.5 2|");
    assert_reads("0,1\n.5,2\n", (TableOptions){.header = HEADER_NO}, "0 1|0.5 2|");
    assert_reads("p,q,x\na,b,1\n", (TableOptions){.label = "Q"}, "b:1|");
    assert_reads("10,5\n20,6\n", (TableOptions){.label = "1"}, "10:5|20:6|");
    assert_reads("id,x\n10,5\n", (TableOptions){.label = "none"}, "10 5|");
    Table table;
    assert_false(read_text("x,y\n1,2\n", (TableOptions){.label = "3"}, &table));
    assert_says("a number from 1 to 2");
}

TEST(a_guess_that_could_be_wrong_comes_with_a_warning) {
    static const char *const cases[][2] = {
        {"note,name,x\na,b,1\nc,d,2\n", "column 1 holds text or names, and is left out"},
        {"x,y\n1,a\n2,3\n3,b\n", "column 2 has numbers among its text"},
        {"0,1\n5,2\n", "line 1 counts up"},
        {"1.500;2\n3;4\n", "'1.500' on line 1"},
        {"a,1\nb,2\nTotal,3\n", "the last row, 'Total'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Table table;
        EXPECT(read_text(cases[i][0], AUTO, &table));
        CHECK(strstr(table.warning, cases[i][1]), "%s gave '%s'", cases[i][0], table.warning);
        table_free(&table);
    }
}

TEST(text_is_told_from_palettes_and_pictures) {
    static const struct {
        const char *path, *text;
        TableHint least; // at which it is a table
    } cases[] = {
        {"a.csv", "BMI,age\n21,40\n", TABLE_IF_NAMED},
        {"a.TSV", "P1\tP2\n1\t2\n", TABLE_IF_NAMED},
        {"a.csv", "#tag,1,2\n", TABLE_IF_NAMED},
        {"a.csv", "123456;1\n", TABLE_IF_NAMED},
        {"-", "1,2\n", TABLE_POSSIBLE},
        {"-", "P3\n1 1\n255\n1 2 3\n", TABLE_LIKELY},
        {"-", "ff8800\nff88\n", TABLE_LIKELY},
        {"a.csv", "123456\n654321\n", TABLE_CERTAIN},
        {"a.csv", "GIMP Palette\n1 2 3\n", TABLE_CERTAIN + 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Probe probe = {cases[i].path, (const uint8_t *)cases[i].text, strlen(cases[i].text)};
        for (TableHint hint = 0; hint <= TABLE_CERTAIN; hint++)
            CHECK(!table_format_of_content(&probe, hint) == (hint < cases[i].least), "%s at %d",
                  cases[i].text, hint);
    }
}

TEST(a_fault_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"1,2\n3,NaN\n", "line 2, column 2: 'NaN' is no finite"},
        {"nan,2\n3,4\n", "line 1, column 1: 'nan'"},
        {"1,2\r\n\r\n-inf,4\r\n", "line 3, column 1: '-inf'"},
        {"1,2\n3,1e999\n", "'1e999' is no finite"},
        {"\"a\nb\",2\nc,\n", "line 3, column 2 is empty"},
        {"1,,3\n4,5,6\n", "line 1, column 2 is empty"},
        {"1,2,3\n4,5\n", "line 2 has 2 fields, and the table has 3"},
        {"1,2\n3,4,5\n6,7\n", "line 2 has 3 fields"},
        {"1\n3,4\n6,7\n", "line 1 has 1 field,"},
        {"x,y\n1,3,4\n2,6,7\n", "line 1 has 2 fields"},
        {"1,2\n3,0x10\n5,6\n", "'0x10' is no number"},
        {"1,2\nabc,4\n", "'abc' is no number"},
        {"1,abc\n3,4\n5,6\n", "line 1 has numbers, but also text"},
        {"x,y\n$5,1\n$6,2\n", "'$5' is no plain number"},
        {"a,1\n\"b,2\n", "line 2, column 1 opens a quote"},
        {"1,5;2\n3;1.000\n", "line 1 has '1,5' and line 2 has '1.000'"},
        {"\"1,234\",2\n5,6\n", "'1,234' could have a decimal comma"},
        {"x\n1,5\n2,25\n", "a heading over decimal commas"},
        {"0,1\n0.5,2\n", "line 1 counts up"},
        {"a,b,1\nc,d,2\n", "columns 1 and 2 both hold text"},
        {"", "is empty"},
        {"x,y\n", "no row of numbers"},
        {"id\n1\n", "no channels"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Table table;
        CHECK(!read_text(cases[i][0], AUTO, &table), "%s was accepted", cases[i][0]);
        assert_says(cases[i][1]);
        table_free(&table);
    }
}

TEST(a_long_table_keeps_its_order_and_its_line_numbers) {
    enum { COUNT = 40000 };
    Bytes text = {0};
    for (int i = 0; i < COUNT; i++) EXPECT(bytes_print(&text, &problem, "item %d,%d\n", i, i));
    Table table;
    EXPECT(read_text((char *)text.data, AUTO, &table) && table.count == COUNT);
    for (size_t i = 0; i < COUNT; i++) assert_true(table_value(&table, i) == (double)i);
    assert_string_equal(table.labels[COUNT - 1], "item 39999");
    table_free(&table);
    EXPECT(bytes_print(&text, &problem, "last,oops\n"));
    assert_false(read_text((char *)text.data, AUTO, &table));
    assert_says("line 40001, column 2");
    table_free(&table);
    bytes_free(&text);
}

TEST(values_are_rounded_to_floats_unless_that_blurs_them) {
    Table table;
    EXPECT(read_text("0.1\n0.7\n", AUTO, &table));
    assert_true(!table.precise && table_value(&table, 0) == 0.1F);
    table_free(&table);
    EXPECT(read_text("0.1,1700000001,1e300\n0.7,1700000002,2e300\n", AUTO, &table));
    assert_true(table_value(&table, 0) == 0.1F && table_value(&table, 1) == 1700000001 &&
                table_value(&table, 2) == 1e300);
    table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(every_form_of_a_table_gives_the_same_items),
        IN_SCRATCH(the_user_settles_what_is_in_doubt),
        IN_SCRATCH(a_guess_that_could_be_wrong_comes_with_a_warning),
        IN_SCRATCH(text_is_told_from_palettes_and_pictures),
        IN_SCRATCH(a_fault_is_refused_with_its_place),
        IN_SCRATCH(a_long_table_keeps_its_order_and_its_line_numbers),
        IN_SCRATCH(values_are_rounded_to_floats_unless_that_blurs_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
