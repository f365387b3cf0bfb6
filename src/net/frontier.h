// The sides of a linked world, in words.
#ifndef GHOSTPOOL_NET_FRONTIER_H
#define GHOSTPOOL_NET_FRONTIER_H

#include "border.pb-c.h"

static inline const char *side_name(int side) {
    static const char *const names[] = {"south", "north", "west", "east"};
    return names[side & 3];
}

#endif
