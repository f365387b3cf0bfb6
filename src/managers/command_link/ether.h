// All of a scene's modems, and what lies between them. It goes from one event to the next, each at
// its exact time, so nothing depends on how often it is advanced but how well places are known.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_ETHER_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_ETHER_H

#include "managers/command_link/fate.h"
#include "ocean/sea.h"

// A robot, at the time to which the ether is being advanced.
typedef struct {
    bool present;
    Pose pose;
    Vec3 velocity;   // in the world's frame
    uint32_t silent; // a bit for each of its devices that is out of order
} Presence;

// The straight way between two robots' modems.
typedef struct {
    Vec3 from, to;
    uint32_t robots[2];
    double wavelength; // a wave bends round what is small beside it; 0 for light
} Sightline;

// What it points to must outlive the ether.
typedef struct {
    const Scene *scene;
    double clear_fading, fading; // of light in clear water and in the scene's, in 1/m
    Presence (*locate)(void *context, uint32_t robot);
    bool (*is_blocked)(void *context, const Sightline *line);
    double (*seabed)(void *context, Vec3 at); // its depth, or INFINITY
    // These two may call ether_send and ether_set_alarm.
    void (*tell)(void *context, const Fate *fate);
    void (*ring)(void *context, uint32_t alarm, double time);
    void *context;
} EtherSetup;

typedef struct Ether Ether;

// NULL if the scene has no modem.
Ether *ether_new(const EtherSetup *setup, double now);
void ether_free(Ether *ether);

// Does all that happens up to and at this time.
void ether_advance(Ether *ether, const Sea *sea, double time);

// INFINITY if nothing is to happen.
double ether_next_due(const Ether *ether);

// Says that a robot may have jumped, or has come.
void ether_stir(Ether *ether);

typedef struct {
    uint64_t id;
    double clear_in; // seconds until the modem has sent it, or the last of those before it
    bool full;       // it was refused only because the queue is
} Receipt;

// Queues a packet `delay` seconds from now. Fails with ERROR_INPUT. A full queue is also told as a
// fate, and after a delay only so.
bool ether_send(Ether *ether, const Envelope *envelope, const uint8_t *bytes, double delay,
                Receipt *receipt, Error *error);

void ether_set_alarm(Ether *ether, double time, uint32_t alarm);

// Where a robot is at the instant that is being told, or rung.
Vec3 ether_position(Ether *ether, uint32_t robot);

#endif
