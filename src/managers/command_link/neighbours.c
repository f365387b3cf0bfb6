// Modems sorted into squares as wide as their medium's longest range, so that a packet costs
// nothing at those that are far away.
#include "base/memory.h"
#include "managers/command_link/ether_state.h"

#include <string.h>

// They are sorted again after this many seconds, in which none is taken to gain this many metres.
static const double SORT_PERIOD = 1, SLACK = 100;

static uint32_t *bucket_of(const Ether *ether, Medium medium, int32_t north, int32_t east) {
    uint32_t hash = ((uint32_t)north * 0x9e3779b1U + (uint32_t)east) * 0x85ebca6bU + medium;
    return &ether->buckets[(hash ^ hash >> 16) % ether->bucket_count];
}

static void square_of(Ether *ether, Modem *modem, int32_t square[2]) {
    Vec3 at = modem_position(ether, modem);
    double size = ether->square_sizes[modem->spec->medium];
    square[0] = (int32_t)floor(clamp(at.x, -WORLD_REACH, WORLD_REACH) / size + 0.5);
    square[1] = (int32_t)floor(clamp(at.y, -WORLD_REACH, WORLD_REACH) / size + 0.5);
}

static void make_room(Ether *ether) {
    ether->bucket_count = 4 * ether->modem_count + 1;
    ether->buckets = memory_new(ether->bucket_count, sizeof(uint32_t));
    ether->found = memory_new(ether->modem_count, sizeof(uint32_t));
    for (const Modem *modem = ether->modems; modem < ether->modems + ether->modem_count; modem++) {
        double *size = &ether->square_sizes[modem->spec->medium];
        *size = greater(*size, modem->spec->range + SLACK);
    }
}

// Buckets and `next` hold an index plus one.
static void sort(Ether *ether) {
    if (!ether->buckets)
        make_room(ether);
    memset(ether->buckets, 0, ether->bucket_count * sizeof(uint32_t));
    ether->sorted_at = ether->now;
    ether->deepest = 0;
    for (uint32_t number = (uint32_t)ether->modem_count; number > 0; number--) {
        Modem *modem = &ether->modems[number - 1];
        square_of(ether, modem, modem->square);
        ether->deepest = greater(ether->deepest, modem->presence.pose.position.z);
        uint32_t *bucket =
            bucket_of(ether, modem->spec->medium, modem->square[0], modem->square[1]);
        modem->next = *bucket;
        *bucket = number;
    }
}

size_t find_neighbours(Ether *ether, Modem *modem) {
    if (ether->now >= ether->sorted_at + SORT_PERIOD)
        sort(ether);
    Medium medium = modem->spec->medium;
    int32_t middle[2];
    square_of(ether, modem, middle);
    size_t count = 0;
    for (int32_t i = 0; i < 9; i++) {
        int32_t north = middle[0] + i / 3 - 1, east = middle[1] + i % 3 - 1;
        for (uint32_t number = *bucket_of(ether, medium, north, east); number;) {
            const Modem *other = &ether->modems[number - 1];
            if (other->square[0] == north && other->square[1] == east && other != modem &&
                other->spec->medium == medium)
                ether->found[count++] = number - 1;
            number = other->next;
        }
    }
    return count;
}
