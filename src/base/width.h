// How many numbers the processor works on at once. A file named *_lanes.c is compiled once for each
// width, and the widest that this processor has is chosen as the program runs. Every width gives
// the same bits, so the choice changes nothing but the speed.
#ifndef GHOSTPOOL_BASE_WIDTH_H
#define GHOSTPOOL_BASE_WIDTH_H

#include <stddef.h>

enum { PLAIN_WIDTH = 1, WIDEST = 8 };

// In doubles: 2, 4 with AVX2, or 8 with AVX-512. At PLAIN_WIDTH callers use their plain code.
size_t width_in_use(void);

// For tests and benchmarks, while no other thread runs. `most` is 1, 2, 4 or 8.
void width_limit(size_t most);

// Declares a function of a *_lanes.c file, given its type, and picks the one to call.
#define FOR_EACH_WIDTH(Type, name) Type name##_2, name##_4, name##_8
#ifdef __x86_64__
#define AT_WIDTH(width, name) ((width) == 8 ? name##_8 : (width) == 4 ? name##_4 : name##_2)
#else
#define AT_WIDTH(width, name) name##_2
#endif

#endif
