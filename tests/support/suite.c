#include "support/suite.h"

#include "base/memory.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_TESTS = 512, MOST_SCRATCH_PATHS = 1024, SECONDS_A_TEST = 120 };

static struct {
    const char *file;
    const TTest *test;
} tests[MOST_TESTS];
static size_t test_count;
static char scratch_root[] = "/tmp/ghostpool-test-XXXXXX";

void suite_register(const char *file, const TTest *test) {
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count].file = file;
    tests[test_count++].test = test;
}

const char *scratch_path(const char *name) {
    static char paths[MOST_SCRATCH_PATHS][128];
    static size_t used;
    char *path = paths[used++ % MOST_SCRATCH_PATHS];
    snprintf(path, sizeof paths[0], "%s/%d", scratch_root, getpid());
    mkdir(path, 0700);
    snprintf(path, sizeof paths[0], "%s/%d/%s", scratch_root, getpid(), name);
    return path;
}

const char *scratch_file(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    fclose(file);
    return path;
}

const char *scratch_text(const char *name, const char *text) {
    return scratch_file(name, text, strlen(text));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static Suite *gather_tests(const char *name) {
    static char case_names[MOST_TESTS][64];
    Suite *suite = suite_create(name);
    TCase *test_case = NULL;
    for (size_t i = 0; i < test_count; i++) {
        if (i == 0 || strcmp(tests[i].file, tests[i - 1].file) != 0) {
            const char *file = basename(tests[i].file);
            snprintf(case_names[i], sizeof case_names[i], "%.*s", (int)strcspn(file, "."), file);
            test_case = tcase_create(case_names[i]);
            tcase_set_timeout(test_case, SECONDS_A_TEST);
            suite_add_tcase(suite, test_case);
        }
        tcase_add_test(test_case, tests[i].test);
    }
    return suite;
}

int main(int count, char **arguments) {
    (void)count;
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(gather_tests(basename(arguments[0])));
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
