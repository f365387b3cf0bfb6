#include "base/memory.h"
#include "protocols/csv.h"
#include "support/suite.h"

#include <unistd.h>

static const CsvColumn COLUMNS[] = {
    {"t", "s", false}, {"yaw", "deg", false}, {"fore_left", "m", true}};
static const char PLAIN[] = "0.5 -90 2|1.25 45.5 _|";

// The rows as "t yaw fore_left|" with '_' for an empty range, then any error without its path.
static const char *read_path(const char *path) {
    static char result[1024];
    FILE *output = fmemopen(result, sizeof result, "w");
    result[0] = '\0';
    Error error = {0};
    Csv *csv = csv_open(path, COLUMNS, COUNT_OF(COLUMNS), &error);
    double t = 0, yaw = 0, range = 0;
    while (csv && csv_next(csv, &error) == CSV_ROW && csv_number(csv, 0, &t, &error) &&
           csv_number(csv, 1, &yaw, &error)) {
        if (!*csv_text(csv, 2))
            fprintf(output, "%g %g _|", t, yaw);
        else if (csv_number(csv, 2, &range, &error))
            fprintf(output, "%g %g %g|", t, yaw, range);
        else
            break;
    }
    if (error.kind != ERROR_NONE) {
        ck_assert_int_eq(error.kind, ERROR_INPUT);
        ck_assert_ptr_eq(strstr(error.text, path), error.text);
        fputs(error.text + strlen(path), output);
    }
    csv_close(csv);
    fclose(output);
    return result;
}

static const char *read_text(const char *text) {
    return read_path(scratch_text("log.csv", text));
}

static void assert_each_gives(const char *cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *result = read_text(cases[i][0]);
        ASSERT_CONTAINS(result, cases[i][1]);
    }
}

TEST(every_way_of_saving_reads_alike) {
    const char *files[] = {
        "t,yaw,fore_left\n0.5,-90,2\n1.25,45.5,\n",
        "t,yaw,fore_left\r\n0.5,-90,2\r\n1.25,45.5,",
        "t,yaw,fore_left\r0.5,-90,2\r1.25,45.5,\r\x1a",
        "t;yaw;fore_left\n0,5;-90;2\n1,250;45,5;\n",
        "t\tyaw\tfore_left\n0,5\t\u221290\t2\n1,25\t45,5\t\n",
        "sep=|\nt|yaw|fore_left\n0.5|-90|2\n1.25|45.5|\n",
        "\"t\", \"yaw\",\"fore_left\"\n\"0,5\",\"-90\" ,\"2\"\n\"1,25\",\"45,5\",\"\"\n",
        " T , YAW\u00a0, Fore Left\n 0.5 ,\t-90, +2\u00a0\n1.25 , 4.55E+01 , \n",
        "t (s),Yaw [\u00b0],\"fore-left\n(metres)\"\n0.5,-90,2\n1.25,45.5,\n",
        "t,yaw,fore_left\ns,[deg],m\n0.5,-90,2\n1.25,45.5,\n",
        "t,yaw,fore_left\n-,-,\n0.5,-90,2\n1.25,45.5,\n",
        "Dive 3, 6\" pipe; t\n# see, \"notes\n\n,,\nt,yaw,fore_left\n0.5,-90,2\n1.25,45.5,\n",
        "# t,yaw,fore_left\n0.5,-90,2\n# turned, then, stopped\n#0.7,0,0\n1.25,45.5,\n#end",
        "t,yaw,fore_left\n\n0.5,-90,2\n,,\n \n1.25,45.5,\n,\n\n",
        "t,yaw,fore_left,\n0.5,-90,2,\n1.25,45.5,,note\n",
        "t,yaw,fore_left\n0.5,-90.0,2,\n1.25,45.5,,\n",
        "t,yaw,fore_left\n0.5,-90,2\n\ufeffyaw,fore_left,t\n45.5,,1.25\n",
        "n,fore_left,n,yaw,t\n#1,2,\"a,\"\"b\"\"\r\nc\",-90,0.5\n#2,,\"big\" rock,45.5,1.25\n",
        "T,t,yaw (rad),yaw (deg),fore_left\n20,0.5,0,-90,2\n21,1.25,0,45.5,\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *result = read_text(files[i]);
        ck_assert_msg(strcmp(result, PLAIN) == 0, "file %zu gave %s", i, result);
    }
}

TEST(an_optional_column_may_be_absent_and_there_may_be_no_rows) {
    ck_assert_str_eq(read_text("yaw,t\n2,1\n"), "1 2 _|");
    ck_assert_str_eq(read_text("yaw,t"), "");
}

TEST(a_bad_header_is_explained) {
    const char *cases[][2] = {
        {"", ":1:1: there is no header"},
        {"1,2,3\n", "commas, semicolons or tabs: t,yaw,fore_left"},
        {"Log\nt,yaww,fore_left\n1,2,3\n",
         ":2:1: the column 'yaw' is missing; the nearest header is 'yaww'"},
        {"time;yaw;depth\n",
         "'t' is missing; add to the header, or rename from among 'time', 'depth'"},
        {"fore_left\n", "the columns 't', 'yaw' are missing"},
        {"t,yaw (rad)\n", ":1:3: 'yaw (rad)' is not in deg"},
        {"t,yaw,fore_left [mm]\n", ":1:7: 'fore_left [mm]' is not in m"},
        {"t,yaw,t\n", ":1:7: the column 't' appears twice"},
        {"t,Yaw,YAW\n", "'yaw' appears twice"},
        {"t,yaw\n1,2\nt,yaw,fore_left\n", "|:3:1: of this header and the first, only one has"},
    };
    assert_each_gives(cases, COUNT_OF(cases));
}

TEST(columns_that_differ_in_case_are_told_apart) {
    const CsvColumn columns[] = {
        {"Aft", NULL, true}, {"aft", NULL, true}, {"\u00f8st", NULL, true}};
    Error error;
    Csv *csv = csv_open(scratch_text("a.csv", "aft,\u00d8ST\n"), columns, 3, &error);
    ck_assert(!csv_has(csv, 0) && csv_has(csv, 1) && csv_has(csv, 2));
    csv_close(csv);
    ck_assert_ptr_null(csv_open(scratch_text("b.csv", "AFT\n"), columns, 3, &error));
    ASSERT_CONTAINS(error.text, "could be the column 'Aft' or 'aft'");
}

TEST(a_damaged_row_is_never_read_as_something_else) {
    const char *cases[][2] = {
        {"t,yaw,fore_left\n1,2,3\n2,4", "1 2 3|:3:4: this row has 2 cells, and the header has 3"},
        {"t,yaw,fore_left\n1.0,2,5,3\n", ":2:5: this row has 4 cells for 3 columns, so '2,5' may"},
        {"t,yaw,fore_left\n1.0,2.5,\n2.0,2,5,\n", "_|:3:5: this row has 4 cells for 3 columns"},
        {"t,yaw,fore_left,\n1.0,2,5,3\n", "'2,5' may be one number"},
        {"t;yaw\n1;2;3\n", ":2:5: this row has 3 cells, and the header has 2"},
        {"t,yaw\n1,\"2\n3,4\n", ":2:3: this quote is not closed"},
        {"t,yaw,n\n1,2,\"a\n3,4,\"b\n", ":2:5: this quote is not closed"},
        {"t,yaw\n1,\"2\"5\n", ":2:3: yaw is '\"2\"5', which is not a number"},
        {"t,yaw\n#REF!,2\n", ":2:1: t is '#REF!'"},
        {"t,yaw\n1,\n", ":2:3: yaw is empty"},
        {"n,t,yaw\r\n\"a\r\n\u00e6\u00f8\",1,north\r\n", ":3:7: yaw is 'north'"},
    };
    assert_each_gives(cases, COUNT_OF(cases));
}

TEST(a_mark_that_could_group_thousands_needs_the_files_word) {
    const char *cases[][2] = {
        {"t,yaw\n1.234,1\n", "1.234 1 _|"},
        {"t;yaw\n1,234;1\n", "1.234 1 _|"},
        {"t\tyaw\n1,234\t0,5\n", "1.234 0.5 _|"},
        {"t,yaw\n\"1,234.5\",1\n", "1234.5 1 _|"},
        {"t;yaw\n0,5;0.5\n1,234;1.234\n", "|1.234 1.234 _|"},
        {"t\tyaw\n1,234\t1\n", ":2:1: t is '1,234', where the comma could mark decimals or"},
        {"t,yaw\n\"1,234\",0.5\n", ":2:1: t is '1,234', where"},
        {"t;yaw\n1.234;0,5\n", ":2:1: t is '1.234', where the point"},
        {"t;yaw\n1.234;1,234\n", ":2:7: yaw is '1,234', where"},
        {"t;yaw\n1.234;1\n2;0,5\n", ":3:3: yaw is '0,5', so the point on line 2 may have"},
    };
    assert_each_gives(cases, COUNT_OF(cases));
}

TEST(what_is_not_a_table_is_refused) {
    const char *result = read_path(scratch_file("log.xlsx", "PK\3\4\24\0\6\0\10\0\0\0!\0", 14));
    ASSERT_CONTAINS(result, "export it as CSV");
    result = read_path(scratch_file("cut.csv", "t,yaw\n1,2\n3,4\0\0\0", 16));
    ASSERT_CONTAINS(result, "1 2 _|:3:4: there is a zero byte");
    ck_assert_str_eq(read_path(scratch_path("none.csv")),
                     ": cannot open it: No such file or directory");
    ck_assert_str_eq(read_path(scratch_path(".")), ": cannot read it: Is a directory");
    static char endless[300000] = "t,yaw\n";
    memset(endless + 6, ',', sizeof endless - 7);
    result = read_text(endless);
    ASSERT_CONTAINS(result, ":2:1: this line is longer than 256 KiB");
}

TEST(a_pipe_is_read_row_by_row_and_output_keeps_up) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    dup2(ends[0], STDIN_FILENO);
    ck_assert_int_eq(write(ends[1], "t,yaw\r1,2\r", 10), 10);
    Error error;
    Csv *csv = csv_open("-", COLUMNS, COUNT_OF(COLUMNS), &error);
    char shown[8] = "";
    FILE *output = fmemopen(shown, sizeof shown, "w");
    csv_flush_before_waiting(csv, output);
    ck_assert_int_eq(csv_next(csv, &error), CSV_ROW);
    fputs(csv_text(csv, 1), output);
    ck_assert_int_eq(write(ends[1], "\n3,-\r", 5), 5);
    ck_assert_int_eq(csv_next(csv, &error), CSV_ROW);
    ck_assert_str_eq(shown, "2");
    ck_assert(!csv_fail(csv, 1, &error, "no '%s' here", csv_text(csv, 1)));
    ck_assert_str_eq(error.text, "<stdin>:3:3: no '-' here");
    close(ends[1]);
    ck_assert_int_eq(csv_next(csv, &error), CSV_END);
    csv_close(csv);
    fclose(output);
}

TEST(a_written_cell_is_quoted_and_is_no_formula) {
    const char *cases[][2] = {
        {"fore", "fore"},     {"", ""},         {"a,b", "\"a,b\""}, {"6\" pipe", "\"6\"\" pipe\""},
        {"a\nb", "\"a\nb\""}, {"#1", "\"#1\""}, {"=1+1", "'=1+1"},  {" @a;b", "\"' @a;b\""},
        {"-2+3", "'-2+3"},    {"-2.5", "-2.5"}, {"-", "-"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[32] = "";
        FILE *output = fmemopen(text, sizeof text, "w");
        csv_write_text(output, cases[i][0]);
        fclose(output);
        ck_assert_str_eq(text, cases[i][1]);
    }
}
