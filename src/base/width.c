#include "base/width.h"

static size_t limit = WIDEST;

static size_t widest_here(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return 8;
    if (__builtin_cpu_supports("avx2"))
        return 4;
#endif
    return 2;
}

size_t width_in_use(void) {
    size_t widest = widest_here();
    return widest < limit ? widest : limit;
}

void width_limit(size_t most) {
    limit = most;
}
