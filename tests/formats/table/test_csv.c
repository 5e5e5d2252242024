#include "base/maths.h"
#include "fixture.h"
#include "formats/table/internal.h"

#include <math.h>

static bool read_text(const char *text, TableOptions options, Table *table) {
    put_text("in.csv", text);
    return table_read("in.csv", &options, table, &problem);
}

// Each item as "label:" and its values, with a bar after it. A blank row is only a bar.
static void assert_reads(const char *text, TableOptions options, const char *wanted) {
    Table table;
    CHECK(read_text(text, options, &table), "%s: %s", text, problem.message);
    Bytes got = {0};
    for (size_t i = 0; i < table.count; i++) {
        if (table.is_blank[i]) {
            bytes_print(&got, "|");
            continue;
        }
        if (table.label) bytes_print(&got, "%s:", table.label->cells[i]);
        for (size_t c = 0; c < table.channels; c++)
            bytes_print(&got, "%g%c", table_value(&table, i * table.channels + c),
                        c + 1 < table.channels ? ' ' : '|');
    }
    CHECK(got.data && strcmp((char *)got.data, wanted) == 0, "%s gave %s", text, got.data);
    bytes_free(&got);
    table_free(&table);
}

#define AUTO ((TableOptions){0})

SCRATCH_TEST(every_form_of_a_table_gives_the_same_items) {
    static const char *const plain[] = {"1.5,2\n-3,40\n",
                                        "\xef\xbb\xbfx,y\r\n1.5,2\r\n-3,40",
                                        "x;y\r1,5;2\r-3;40\r",
                                        "\n\n1.5\t2\n \n\n-3\t4e1\n\t\n",
                                        "My table\n\nx,y\n1.5,2\n-3,40\n,\n,\n",
                                        "2024 sales,\nx,y\n1.5,2\n-3,40\n",
                                        ",,Title\n,x,y\n,1.5,2\n,-3,40\n",
                                        "x,y\r\r\n1.5,2\r\r\n-3,40\r\r\n",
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

SCRATCH_TEST(a_number_of_any_length_is_rounded_as_by_strtod) {
    Random random = {1};
    for (int trial = 0; trial < 200000; trial++) {
        char text[24] = "-";
        size_t start = trial % 2, length = 1 + random_below(&random, 20);
        for (size_t i = 0; i < length; i++) text[start + i] = '0' + random_below(&random, 10);
        if (length > 1 && trial % 3) text[start + random_below(&random, length)] = '.';
        Meaning cell = cell_meaning(field_of(text));
        double wanted = strtod(text, NULL);
        CHECK(cell.content == CONTENT_NUMBER && cell.value == wanted &&
                  !signbit(cell.value) == !signbit(wanted),
              "%s", text);
    }
    static const char *const others[] = {".", "-", "-.", "1.2.3", "1-2", "--1", "1-", "1e"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        CHECK(cell_meaning(field_of(others[i])).content != CONTENT_NUMBER, "%s", others[i]);
}

SCRATCH_TEST(a_list_in_a_cell_is_channels) {
    static const char *const lists[] = {"\"[0.5, -2.5, 3]\"",
                                        "[0.5, -2.5, 3]",
                                        "[ 0.5 -2.5  3. ]",
                                        "\"[ 5.0e-01 -2.5e+00\n  3.0e+00]\"",
                                        "\"{0.5,-2.5,3}\"",
                                        "\"(0.5, -2.5, 3)\"",
                                        "\"[[0.5, -2.5, 3]]\"",
                                        "\"[np.float32(0.5), np.float32(-2.5), np.float32(3.0)]\"",
                                        "\"array([0.5, -2.5, 3.], dtype=float32)\"",
                                        "\"c(0.5, -2.5, 3)\"",
                                        "0.5 -2.5 3",
                                        "\"0.5;-2.5;3\""};
    for (size_t i = 0; i < 3 * COUNT_OF(lists); i++) {
        char text[256], separator = ",\t|"[i % 3];
        (void)snprintf(text, sizeof text, "v%cwho%cn\n%s%ca%c7\nNA%cb%c8\n", separator, separator,
                       lists[i / 3], separator, separator, separator, separator);
        assert_reads(text, AUTO, "a:0.5 -2.5 3 7|b:nan nan nan 8|");
    }
    assert_reads("who,n,v\na,0.1,0.3;0.5;0.7\nb,0.2,0.4;0.6;0.8\n", AUTO,
                 "a:0.1 0.3 0.5 0.7|b:0.2 0.4 0.6 0.8|");
    assert_reads("v\n\"[1, nan]\"\n\"[3, 4]\"\n", AUTO, "1 nan|3 4|");
    assert_reads("id x y\n7 0.5 1.5\n9 2.5 3.5\n", AUTO, "7:0.5 1.5|9:2.5 3.5|");
    assert_reads("tags,x\n\"['a', 'b']\",1\n[1] Intro,2\n", AUTO, "['a', 'b']:1|[1] Intro:2|");
}

SCRATCH_TEST(ids_and_counters_are_not_channels) {
    static const char *const ids[] = {"image_id", "PassengerId", "userID", "ID", "Item Id",
                                      "id_x",     "Unnamed: 0",  "file",   ""},
                             *const measures[] = {"humid", "ACID", "refractive_index", "idle",
                                                  "image_width"};
    char text[64];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        (void)snprintf(text, sizeof text, "%s,x\n70,5\n12,6\n", ids[i]);
        assert_reads(text, AUTO, "70:5|12:6|");
    }
    for (size_t i = 0; i < COUNT_OF(measures); i++) {
        (void)snprintf(text, sizeof text, "%s,x\n70,5\n12,6\n", measures[i]);
        assert_reads(text, AUTO, "70 5|12 6|");
    }
    assert_reads("no,has_id\n10,0\n80,1\n10,1\n", AUTO, "10 0|80 1|10 1|");
    assert_reads("x,userid\n1,9\n1,4\n1,7\n1,2\n1,8\n1,1\n1,5\n1,3\n1,6\n2,0\n", AUTO,
                 "9:1|4:1|7:1|2:1|8:1|1:1|5:1|3:1|6:1|0:2|");
    assert_reads("SEQN,x\n1,1\n2,1\n4,1\n5,1\n6,1\n8,1\n9,1\n11,1\n12,1\n15,2\n", AUTO,
                 "1:1|2:1|4:1|5:1|6:1|8:1|9:1|11:1|12:1|15:2|");
    assert_reads("who,x\n1 (3),1\n1 (2),4\n", AUTO, "1 (3):1|1 (2):4|");
    assert_reads("seat,day,x\n1A,29 Jan,1\n2b,3 May,4\n", AUTO, "1A:1|2b:4|");
    assert_reads("x,n\n5,11\n9,12\n2,13\n7,14\n1,15\n", AUTO, "11:5|12:9|13:2|14:7|15:1|");
    assert_reads("1,5\n2,9\n3,2\n4,7\n5,1\n", AUTO, "1:5|2:9|3:2|4:7|5:1|");
    assert_reads("1\n2\n3\n4\n5\n", AUTO, "1|2|3|4|5|");
    assert_reads("# id x\n7 5\n9 6\n", AUTO, "7:5|9:6|");
    assert_reads("kind,town,x\na,b,1\n", AUTO, "a:1|");
    assert_reads("kind,Name,x\na,b,1\n", AUTO, "b:1|");
}

// The x of a raster counts through the first rows, and then starts again.
SCRATCH_TEST(a_counter_counts_to_the_end) {
    Bytes text = {0};
    for (int i = 0; i < 400; i++) bytes_print(&text, "%d,%d\n", i % 200, i * i % 7);
    Table table;
    EXPECT(read_text((char *)text.data, AUTO, &table) && table.channels == 2);
    table_free(&table);
    bytes_free(&text);
}

SCRATCH_TEST(r_s_files_are_read_as_they_are) {
    static const char *const files[] = {
        "\"\",\"x\",\"y\",\"f\"\n\"4\",1.5,2,\"8\"\n\"9\",NA,40,\"6\"\n",
        "\"\";\"x\";\"y\"\n\"4\";1,5;2\n\"9\";NA;40\n",
        "\"x\" \"y\"\n\"4\" 1.5 2\n\"9\" NA 40\n",
        "\"x\" \"y\"\n\"4\" 1,5 2\n\"9\" NA 40\n",
        "\"x\",\"y\"\n\"4\",1.5,2\n\"9\",NA,40\n",
        "x\ty\n4\t1.5\t2\n9\tNA\t40\n",
        "\"1940\" \"1945\"\n\"4\" 1.5 2\n\"9\" NA 40\n",
        "\"4\" 1.5 2\n\"9\" NA 40\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) assert_reads(files[i], AUTO, "4:1.5 2|9:nan 40|");
    assert_reads("\"x\"\n\"a \\\"b\\\" c\" 1\n\"d\" 2\n", AUTO, "a \"b\" c:1|d:2|");
    assert_reads("\"C:\\a\\\",1\n", AUTO, "C:\\a\\:1|");
}

SCRATCH_TEST(numbers_are_headings_on_two_signs) {
    assert_reads("name,400,410,420\na,.5,.7,.1\n", AUTO, "a:0.5 0.7 0.1|");
    assert_reads("0,1,2\n.5,.7,.1\n", AUTO, "0.5 0.7 0.1|");
    assert_reads(",0\n0,.5\n1,.7\n", AUTO, "0:0.5|1:0.7|");
    assert_reads("age,2019,2020\n30,5,7\n", AUTO, "30 5 7|");
    assert_reads("400nm,Na,410nm\n5,7,1\n", AUTO, "5 7 1|");
    assert_reads("0,1\n1,1\n", AUTO, "0 1|1 1|");
    assert_reads("1,2,3\n4,5,6\n", AUTO, "1 2 3|4 5 6|");
    assert_reads("10,20,30\n0,255,0\n", AUTO, "10 20 30|0 255 0|");
    assert_reads("name,0,1,8\na,5,7,1\n", AUTO, "a:5 7 1|");
    assert_reads(",0,1,8\n0,5,7,1\n1,2,3,4\n", AUTO, "0:5 7 1|1:2 3 4|");
    assert_reads(",2,3\n4,5,6\n", AUTO, "nan 2 3|4 5 6|");
}

SCRATCH_TEST(an_empty_row_keeps_its_number) {
    assert_reads("x,y\n,\n1,2\n\n\"\",\n3,4\n,\n", AUTO, "|1 2||3 4|");
    assert_reads("\t\n1\t2\n\t\n3\t4\n", AUTO, "|1 2||3 4|");
    assert_reads("x\n1\n\"\"\n3\n", AUTO, "1||3|");
    assert_reads("who,x\na,1\nb,\nc,3\n", AUTO, "a:1|b:nan|c:3|");
}

SCRATCH_TEST(missing_values_are_counted) {
    Table table;
    EXPECT(read_text("x,y\n1,1\n,2\nNA,NaN\n-nan,null\n#N/A,?\n-,2\n3,5\n4,7\n", AUTO, &table));
    assert_int_equal(table.missing, 8);
    table_free(&table);
}

SCRATCH_TEST(the_user_chooses_the_channels) {
    static const char text[] = "who,a,e1,e2,2-3,id\nx,1,2,3,4,5\n";
    static const char *const cases[][2] = {
        {"E2,a", "x:1 3|"}, {"3-5", "x:2 3 4|"},  {"a:e2", "x:1 2 3|"},    {"e*", "x:2 3|"},
        {"-a", "x:2 3 4|"}, {"-a, -4", "x:2 4|"}, {"2-6,-e*", "x:1 4 5|"}, {"2-3", "x:4|"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_reads(text, (TableOptions){.channels = cases[i][0]}, cases[i][1]);
    assert_reads("T,t\n1,2\n", (TableOptions){.channels = "-t"}, "1|");
    const char *alike = "ab,B,Ab,a,AB,abc\n1,2,3,4,5,6\n";
    assert_reads(alike, (TableOptions){.channels = "aB"}, "1|");
    assert_reads(alike, (TableOptions){.channels = "AB,A,b"}, "2 4 5|");
    assert_reads(alike, (TableOptions){.channels = "AB*"}, "1 3 5 6|");
    assert_reads("x,d\n1,4 cm\n", (TableOptions){.channels = "-2"}, "1|");
    Table table;
    assert_false(read_text(text, (TableOptions){.channels = "a,b"}, &table));
    assert_says("no column is headed 'b'");
    table_free(&table);
}

SCRATCH_TEST(the_user_settles_what_is_in_doubt) {
    assert_reads("0,1\n.5,2\n", (TableOptions){.header = HEADER_YES}, "0.5 2|");
    assert_reads("0,1\n.5,2\n", (TableOptions){.header = HEADER_NO}, "0 1|0.5 2|");
    assert_reads("p,q,x\na,b,1\n", (TableOptions){.label = "Q"}, "b:1|");
    assert_reads("10,5\n20,6\n", (TableOptions){.label = "1"}, "10:5|20:6|");
    assert_reads("id,x\n10,5\n", (TableOptions){.label = "none"}, "10 5|");
    Table table;
    assert_false(read_text("x,y\n1,2\n", (TableOptions){.label = "3"}, &table));
    assert_says("a number from 1 to 2");
    table_free(&table);
}

SCRATCH_TEST(a_guess_that_could_be_wrong_comes_with_a_warning) {
    static const char *const cases[][2] = {
        {"0,1,2\n.5,.7,.1\n", "line 1 is taken as headings"},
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

SCRATCH_TEST(text_is_told_from_palettes_and_pictures) {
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
        for (TableHint hint = 0; hint <= TABLE_CERTAIN; hint++) {
            Recognised found;
            format_recognise(&probe, hint, &found, &problem);
            CHECK(!found.table == (hint < cases[i].least), "%s at %d", cases[i].text, hint);
        }
    }
}

SCRATCH_TEST(a_fault_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"1,2\r\n\r\n-inf,4\r\n", "line 3, column 1: '-inf' is infinite"},
        {"\"a\nb\",2\nc,1e999\n", "line 3, column 2: '1e999' is infinite"},
        {"a,d\n1,4.0 cm\n2,4.5 cm\n", "column 2 ('d'): '4.0 cm' is no plain number"},
        {"a,d\n1,4kg\n2,5kg\n", "'4kg' is no number; save it with no unit"},
        {"a,d\n1,12 sq ft\n2,3 sq m\n", "--label 2"},
        {"4 cm,5 cm\n6 cm,7 cm\n", "'4 cm' is no plain number"},
        {"a,\"1,234,567\"\nb,\"2,345,678\"\n", "is no plain number"},
        {"a,[1 2]\nb,[1 2 3]\n", "line 2, column 2: '[1 2 3]' has a length of 3"},
        {"a,[1 2]\nb,3\n", "'3' has a length of 1"},
        {"a,[1 2 ... 8 9]\n", "was cut short"},
        {"a\t[1,5; 2,5]\n", "could have decimal commas"},
        {"Land,1990,2000,2015\na,2100,1900,2050\n", "line 1 could be headings or an item"},
        {"a,1,2,4\nb,.5,.7,.1\n", "numbers that rise"},
        {",2.5,1\nb,3,4\n", "numbers, but no label"},
        {"10,20,30,40\n5,9,1,7\n", "line 1 could be headings or an item"},
        {"977,412\n1,2\n3,1\n2,2\n1,3\n3,3\n2,1\n1,1\n3,2\n", "numbers far from those below"},
        {"1,2,3\n4,5\n", "line 2 has 2 fields, and the table has 3"},
        {"1,2\n3,4,5\n6,7\n", "line 2 has 3 fields"},
        {"1\n3,4\n6,7\n", "line 1 has 1 field,"},
        {"x,y\n1,3,4\n2,6,7\n", "line 1 has 2 fields"},
        {"1,2\n3,0x10\n5,6\n", "'0x10' is no number"},
        {"1,2\nabc,4\n", "'abc' is no number"},
        {"1,abc\n3,4\n5,6\n", "both text and numbers"},
        {"x,y\n$5,1\n$6,2\n", "'$5' is no plain number"},
        {"a,1\n\"b,2\n", "line 2, column 1 opens a quote"},
        {"1,5;2\n3;1.000\n", "line 1 has '1,5' and line 2 has '1.000'"},
        {"\"1,234\",2\n5,6\n", "'1,234' could have a decimal comma"},
        {"x\n1,5\n2,25\n", "a heading over decimal commas"},
        {"0,1\n0.5,2\n", "numbers that rise"},
        {"", "is empty"},
        {"x,y\n", "no row of numbers"},
        {"id\n1\n", "no column is left"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Table table;
        CHECK(!read_text(cases[i][0], AUTO, &table), "%s was accepted", cases[i][0]);
        assert_says(cases[i][1]);
        table_free(&table);
    }
}

SCRATCH_TEST(a_long_table_keeps_its_order_and_its_line_numbers) {
    enum { COUNT = 40000 };
    Bytes text = {0};
    for (int i = 0; i < COUNT; i++) bytes_print(&text, "item %d,%d\n", i, i);
    Table table;
    EXPECT(read_text((char *)text.data, AUTO, &table) && table.count == COUNT);
    for (size_t i = 0; i < COUNT; i++) assert_true(table_value(&table, i) == (double)i);
    assert_string_equal(table.label->cells[COUNT - 1], "item 39999");
    table_free(&table);
    bytes_print(&text, "last,oops\n");
    assert_false(read_text((char *)text.data, AUTO, &table));
    assert_says("line 40001, column 2");
    table_free(&table);
    bytes_free(&text);
}

int main(void) { return run_listed(NULL, NULL); }
