// The benchmark's side of peers/mujoco.c, which $GHOSTPOOL_MUJOCO_PEER names if it was built.
#ifndef GHOSTPOOL_BENCH_PEER_H
#define GHOSTPOOL_BENCH_PEER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double position[3];
    double force, moment; // ahead, and about its upright
} PeerBody;

typedef struct {
    double seconds; // of mj_step alone
    double speed;   // of the first body
    int version, contacts, hits, warnings;
} PeerStep;

typedef struct Fleet Fleet;

typedef struct {
    bool contacts;
    double range_pitch; // degrees, of eight range finders on each body; NaN for none
    size_t every;       // it steps on only one turn in so many
    int socket;
    PeerStep last;
} Peer;

bool peer_is_built(void);

// Starts it with a body for each of the fleet's vehicles, of the same size and mass and where that
// is now. It ends with stop_children.
void peer_start(Peer *peer, const Fleet *fleet, double step, double seabed);

// For a Contender.
void peer_step(void *context, size_t turn);

#endif
