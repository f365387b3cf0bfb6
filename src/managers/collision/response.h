// Keeps vehicles out of the pool's walls, the seabed, obstacles, ghosts and each other. Each works
// out its own part from how they all stand, so the result is the same for any number of threads.
#ifndef GHOSTPOOL_MANAGERS_COLLISION_RESPONSE_H
#define GHOSTPOOL_MANAGERS_COLLISION_RESPONSE_H

#include "managers/collision/neighbours.h"

// An obstacle that follows waypoints, or a ghost, as it was when the step began. Nothing moves it.
typedef struct {
    Body body;
    Vec3 velocity;
    int32_t leader; // as a drone that follows it has it, or NO_LEADER
} Passer;

// What one vehicle's contacts did to it in this step.
typedef struct {
    Vec3 position, velocity, spin; // as in VehicleState
    uint32_t touched[MOST_CONTACTS];
    float speeds[MOST_CONTACTS]; // at which each new contact closed, or -1 for an old one
} Rebound;

typedef struct {
    Vec3 centre; // of the hull, when it was measured
    float room;  // to all that stands still; 0 to measure it again
    bool near_passer, rebounds;
} Elbowroom;

typedef struct {
    const World *world;
    Crowd *crowd; // where the vehicles have just moved to
    size_t passer_count, passer_capacity;
    Passer *passers;
    Neighbours neighbours;
    Elbowroom *rooms;
    Rebound *rebounds;
    uint64_t revision; // of the view that the rooms were measured in
    atomic_bool strayed, any_rebound;
} Response;

void response_start(Response *response, const World *world);
void response_stop(Response *response);

// Before the vehicles move. It allocates only when there are more passers than ever before.
void response_begin_step(Response *response, Crowd *next);

// For each vehicle, once it has moved and been shown in that crowd; from any thread.
static inline void response_note_move(Response *response, size_t vehicle) {
    if (!neighbours_hold(&response->neighbours, vehicle, response->crowd->cubes[vehicle]))
        atomic_store_explicit(&response->strayed, true, memory_order_relaxed);
}

// After they all have. Changes their states and the crowd, and tells of each contact that begins.
void response_end_step(Response *response);

// For response.c: works out one vehicle's Rebound, and returns whether it has one.
bool rebound_find(const Response *response, size_t vehicle, bool near_still);

#endif
