#include "base/memory.h"
#include "protocols/csv_number.h"
#include "support/suite.h"

TEST(numbers_are_read_in_many_spellings) {
    const struct {
        const char *text;
        double value;
        bool ambiguous;
    } cases[] = {
        {"12", 12, false},
        {"-0,125", -0.125, false},
        {"\u22121.5", -1.5, false},
        {".5", 0.5, false},
        {"+5.", 5, false},
        {"1,5E\u221202", 0.015, false},
        {"1,234", 1.234, true},
        {"-123.456", -123.456, true},
        {"1234,567", 1234.567, false},
        {"1.234e3", 1234, false},
        {"1,234.567", 1234.567, false},
        {"1.234.567,5", 1234567.5, false},
        {"1\u202f234,5", 1234.5, false},
        {"1'234", 1234, false},
        {"Infinity", INFINITY, false},
        {"-INF", -INFINITY, false},
        {"\u2212\u221e", -INFINITY, false},
        {"1.#INF", INFINITY, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CsvNumber number;
        ck_assert_msg(csv_number_parse(cases[i].text, &number), "%s", cases[i].text);
        ck_assert_double_eq(number.value, cases[i].value);
        ck_assert_msg(number.ambiguous == cases[i].ambiguous, "%s", cases[i].text);
    }
}

TEST(a_missing_value_is_nan) {
    const char *texts[] = {"nan", "NaN", "-nan", "-nan(ind)", "NA", "#N/A", "NULL", "None"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        CsvNumber number;
        ck_assert(csv_number_parse(texts[i], &number));
        ck_assert_double_nan(number.value);
    }
}

TEST(anything_else_is_no_number) {
    const char *texts[] = {"",    "-",  ".",     "1e",        "e5",     "--1",   "1.5m",  "0x10",
                           "1 2", "5%", "1e999", "1.234.567", "1,23.4", "12:30", "1,2,3", "infra"};
    CsvNumber number;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_msg(!csv_number_parse(texts[i], &number), "%s", texts[i]);
    char endless[1000] = "";
    memset(endless, '1', sizeof endless - 1);
    ck_assert(!csv_number_parse(endless, &number));
}
