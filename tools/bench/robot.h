// The robot's end of a timed round trip: a pose and eight ranges out, and the reply back.
#ifndef GHOSTPOOL_BENCH_ROBOT_H
#define GHOSTPOOL_BENCH_ROBOT_H

#include "gpfw_wire.h"

typedef struct {
    int descriptor;
    bool text;
    bool echoed; // the far end is a bare echo, so there is no reply to check
    size_t readings, virtual_readings, stale_readings;
} Robot;

// The demo's pool and obstacles, with eight beams of this many degrees.
void write_ring_scene(const char *path, int beam, int robots);

void robot_send(Robot *robot, size_t turn);
void robot_receive(Robot *robot);
// Both, for a Contender.
void robot_round_trip(void *robot, size_t turn);
// Ends the run unless a fair share of its readings were virtual.
void robot_require_fused(const Robot *robot);

// Blocks for ever, passing what comes from the pty "bare" through a ZeroMQ DEALER and back.
typedef struct {
    int pty;
    void (*connect)(void *socket);
} BareBridge;
void run_bare_bridge(const void *bare_bridge);

// Blocks for ever, sending back whatever comes to a ROUTER bound at the address.
void run_bare_world(const void *address);

#endif
