// A vehicle's state as bytes, for another world of the same build. One function both packs and
// unpacks each part, so the two cannot disagree.
#ifndef GHOSTPOOL_WORLD_BAGGAGE_H
#define GHOSTPOOL_WORLD_BAGGAGE_H

#include "world/fleet.h"

typedef struct Baggage {
    bool packing;
    bool brief;  // it is only to be looked at, so its route is left out
    bool spoilt; // the bytes ran out, or made no sense
    // Packing makes `bytes`, for the caller to free. Unpacking borrows them.
    uint8_t *bytes;
    size_t size, capacity, used;
} Baggage;

void baggage_carry(Baggage *baggage, void *value, size_t size);
#define CARRY(baggage, value) baggage_carry(baggage, &(value), sizeof(value))

// A time on the world's clock. Worlds' clocks differ, so it goes as an age.
void baggage_carry_time(Baggage *baggage, const World *world, double *time);
// A sample's number, which goes likewise as how far it is behind `newest`. 0 stays 0.
void baggage_carry_number(Baggage *baggage, uint64_t newest, uint64_t *number);

// All that the fleet knows of it, but for its leader and its contacts, which name other things.
void baggage_carry_vehicle(Baggage *baggage, const World *world, size_t vehicle);

#endif
