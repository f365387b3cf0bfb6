// Check, without lists to keep up: `TEST(name) { ... }` defines a test and registers it.
// Each runs in a process of its own. `CK_RUN_CASE=test_cone build/tests/geometry` runs one file.
#ifndef GHOSTPOOL_TESTS_SUITE_H
#define GHOSTPOOL_TESTS_SUITE_H

#include <check.h>
#include <math.h>
#include <string.h>

void suite_register(const char *file, const TTest *test);

#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    START_TEST(name) {                                                                             \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void) {                               \
        suite_register(__FILE__, name);                                                            \
    }                                                                                              \
    static void name##_body(void)

#define ASSERT_NEAR(actual, expected, tolerance)                                                   \
    ck_assert_double_eq_tol(actual, expected, tolerance)
#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "\"%s\" does not contain \"%s\"", text, part)

// A path in a folder that is removed after the run. The text lasts as long as the test.
const char *scratch_path(const char *name);
// Writes a file there and returns its path.
const char *scratch_file(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);

#endif
