// One ping of a multibeam, imaging, side-scan or profiling sonar, as the ghost hears it.
#ifndef GHOSTPOOL_MANAGERS_SONAR_PINGING_H
#define GHOSTPOOL_MANAGERS_SONAR_PINGING_H

#include "base/crew.h"
#include "base/sonar.h"
#include "world/outlook.h"

// All that a ping needs of the world, so that any thread may answer it.
typedef struct {
    const SonarSpec *sonar; // the scene's
    SonarPing ping;
    Pose eye; // the sonar's, in the world
    Outlook outlook;
    uint64_t seed;     // this ping's
    double absorption; // dB for each metre of the path
} Pinging;

// On the world's thread. The device is a SONAR_DEVICE, and the ping's pose and layout are sane.
void pinging_begin(Pinging *pinging, const World *world, const Ghost *ghost, const Device *device,
                   const SonarPing *ping);
void pinging_end(Pinging *pinging);

// The bytes are the same whatever the crew, which may be NULL. Free it with sonar_echo_clear.
SonarEcho pinging_listen(const Pinging *pinging, Crew *crew);
void sonar_echo_clear(SonarEcho *echo);

// A beam's place in the world; it looks along its +x.
Pose pinging_beam(const Pinging *pinging, size_t beam);

// The share of sound that a thing sends back. ID_POOL is its walls and its floor.
double pinging_reflectivity(const Pinging *pinging, uint32_t id);

// Decibels that an echo from this range gains: the receiver's, less spreading and absorption.
double pinging_gain(const Pinging *pinging, double range);

// For an echo from this range with this share of the ping's power, before any loss.
uint8_t pinging_level(const Pinging *pinging, double range, double power);

#endif
