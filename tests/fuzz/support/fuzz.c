#include "fuzz/support/fuzz.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[PATH_MAX];

_Noreturn void fuzz_fail(const char *property, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, property);
    abort();
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_file(const char *name, const void *data, size_t size) {
    static char path[PATH_MAX];
    if (!*folder) {
        const char *in_memory = "/dev/shm";
        snprintf(folder, sizeof folder, "%s/ghostpool-fuzz-XXXXXX",
                 access(in_memory, W_OK) == 0 ? in_memory : "/tmp");
        REQUIRE(mkdtemp(folder));
        atexit(remove_folder);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    REQUIRE(size == 0 || fwrite(data, 1, size, file) == size);
    REQUIRE(fclose(file) == 0);
    return path;
}
