#include "support/suite.h"
#include "sweep/design.h"
#include "sweep/slurm_client.h"

#include <stdio.h>

// The values between bars, or the complaint.
static const char *values_of(const char *parameter) {
    static Error error;
    Design design = {0};
    error = (Error){0};
    bool read = design_add_parameter(&design, parameter, &error);
    for (size_t i = 0, used = 0; read && i < design.axes[0].count; i++, used = strlen(error.text))
        snprintf(error.text + used, sizeof error.text - used, "%s%s", i ? "|" : "",
                 design.axes[0].values[i].text);
    design_clear(&design);
    return error.text;
}

TEST(ranges_hold_both_ends_and_round_numbers) {
    ck_assert_str_eq(values_of("a=-0.3..0.3:0.1"), "-0.3|-0.2|-0.1|0|0.1|0.2|0.3");
    ck_assert_str_eq(values_of("a=3..1"), "3|2|1");
    ck_assert_str_eq(values_of("a=0..1:0.4, 7,9..9"), "0|0.4|0.8|7|9");
}

TEST(values_are_yaml) {
    ck_assert_str_eq(values_of("a=[0,1],{b: c},'1..2',../x.stl,'p,q'"),
                     "[0, 1]|{b: c}|\"1..2\"|../x.stl|\"p,q\"");
}

TEST(bad_values_are_named) {
    ASSERT_CONTAINS(values_of("a="), "not a list");
    ASSERT_CONTAINS(values_of("a=[1,2"), "not a list");
    ASSERT_CONTAINS(values_of("a=1..x"), "not a range");
    ASSERT_CONTAINS(values_of("a=1...5"), "not a range");
    ASSERT_CONTAINS(values_of("a=0..1:0"), "not a range");
    ASSERT_CONTAINS(values_of("a=0..1:1e-300"), "too many");
    ASSERT_CONTAINS(values_of("a=0:1:0.25"), "FIRST..LAST:STEP");
    ASSERT_CONTAINS(values_of("a=1..3,2"), "2 is given twice");
    ASSERT_CONTAINS(values_of("seed=1"), "--seeds");
}

TEST(an_array_is_held_to_the_lower_of_slurms_two_limits) {
    ck_assert_uint_eq(slurm_read_array_limit("MaxArraySize            = 50\nMaxJobCount = 9\n"),
                      50);
    ck_assert_uint_eq(
        slurm_read_array_limit("MaxArraySize            = 100001\n"
                               "SchedulerParameters     = defer,max_array_tasks=20\n"),
        20);
}

TEST(no_option_for_sbatch_is_dropped) {
    char options[200] = "";
    for (size_t i = 0; i < 65; i++)
        memcpy(options + 3 * i, "-H ", 4);
    Error error = {0};
    SlurmArray array = {"name", "/", options, 1, 0, (const char *[]){NULL}};
    ck_assert(!slurm_submit(&array, &(unsigned long){0}, &error));
    ASSERT_CONTAINS(error.text, "the limit is 64");
}
