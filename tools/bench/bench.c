#include "bench/bench.h"

#include "base/memory.h"
#include "base/text.h"
#include "bench/children.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static struct {
    const char *name;
    void (*run)(void);
} cases[64];
static size_t case_count;

static int misses;

void require(bool condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "bench: failed: %s\n", what);
    exit(2);
}

void write_text(const char *path, const char *format, ...) {
    FILE *file = fopen(path, "we");
    require(file, path);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fclose(file);
}

static void tell_verdict(bool met, const char *what, double figure, const char *side, double bound,
                         const char *unit) {
    printf("  %-4s %s: %.3g%s (at %s %g%s)\n", met ? "ok" : "MISS", what, figure, unit, side, bound,
           unit);
    misses += !met;
}

void judge(const char *what, double figure, double most, const char *unit) {
    tell_verdict(figure <= most, what, figure, "most", most, unit);
}

void judge_least(const char *what, double figure, double least, const char *unit) {
    tell_verdict(figure >= least, what, figure, "least", least, unit);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void bench_register(const char *name, void (*run)(void)) {
    require(case_count < COUNT_OF(cases), "finding room for a case");
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

int main(int count, char **words) {
    char folder[] = "/tmp/ghostpool-bench-XXXXXX";
    require(count > 1, "usage: bench PROGRAM [CASE...]");
    children_begin(words[1]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    require(mkdtemp(folder) && chdir(folder) == 0, "making a scratch folder");
    setenv("XDG_CACHE_HOME", folder, 1);
    bool ran = false;
    for (size_t i = 0; i < case_count; i++) {
        if (count > 2 && text_find(cases[i].name, (const char *const *)words + 2) < 0)
            continue;
        cases[i].run();
        stop_children();
        pin_to_one_core(false);
        ran = true;
    }
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    require(ran, "finding a case of that name");
    return misses > 0;
}
