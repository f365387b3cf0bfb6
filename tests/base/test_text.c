#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const SHAPES[] = {"sphere", "box", "cylinder", "mesh", NULL};

TEST(a_misspelt_word_gets_the_nearest_one) {
    const char *cases[][2] = {
        {"shpere", "'sphere'"}, {"cilinder", "'cylinder'"}, {"BOX", "'box'"}, {"msh", "'mesh'"}};
    for (size_t i = 0; i < 4; i++) {
        char advice[128];
        text_suggest(cases[i][0], SHAPES, advice, sizeof advice);
        ASSERT_CONTAINS(advice, cases[i][1]);
    }
}

TEST(a_far_word_gets_the_list) {
    char advice[128];
    text_suggest("torus", SHAPES, advice, sizeof advice);
    ck_assert_str_eq(advice, "use one of: sphere, box, cylinder, mesh");
}

TEST(a_number_must_fill_its_text) {
    double number = 0;
    ck_assert(text_to_number(" -1.5e1 ", &number));
    ck_assert_double_eq(number, -15);
    ck_assert(!text_to_number("", &number));
    ck_assert(!text_to_number("1.5m", &number));
    ck_assert(!text_to_number("0x10", &number));
}

TEST(errors_cannot_steer_a_terminal) {
    Error error;
    error_set(&error, ERROR_INPUT, "no '%s'", "\033[2J");
    error_prefix(&error, "file:%d: ", 3);
    ck_assert_str_eq(error.text, "file:3: no '?[2J'");
}

TEST(numbers_are_written_as_printf_would) {
    Random random = {1};
    char ours[NUMBER_TEXT_SIZE], theirs[NUMBER_TEXT_SIZE];
    for (int i = 0; i < 10000; i++) {
        double number = random_between(&random, 0.001, 1) * pow(-10, i % 8);
        text_from_number(number, 3, 3, ours);
        snprintf(theirs, sizeof theirs, "%.3f", number);
        ck_assert_str_eq(ours, theirs);
    }
    text_from_number(-0.0001, 3, 3, ours);
    ck_assert_str_eq(ours, "0.000");
    text_from_number(1700000000.12345, 3, 6, ours);
    ck_assert_str_eq(ours, "1700000000.12345");
}

TEST(plain_decimals_are_read_to_the_bit_as_strtod_reads_them) {
    Random random = {7};
    size_t differences = 0;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        double number = NAN;
        snprintf(text, sizeof text, "%.*f", i % 14,
                 random_between(&random, -1, 1) * pow(10, i % 9));
        differences += !text_to_number(text, &number) || number != strtod(text, NULL);
    }
    ck_assert_uint_eq(differences, 0);
    const char *wrong[] = {"-", ".", "-.", "1.2.3", "1-2"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_msg(!text_to_number(wrong[i], &(double){0}), "'%s' was read", wrong[i]);
}
