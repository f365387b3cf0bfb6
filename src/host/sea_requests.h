// The disturbance manager's requests, and its part of others.
#ifndef GHOSTPOOL_HOST_SEA_REQUESTS_H
#define GHOSTPOOL_HOST_SEA_REQUESTS_H

#include "base/sea_reading.h"
#include "host/host_state.h"
#include "world/robots.h"

// For a call that has an agent.
void answer_probe(const Call *call, const Gpool__Probe *probe);
void answer_supply(const Call *call, const Gpool__Supply *supply);
void answer_taste(const Call *call, const Gpool__Taste *taste);

// The room for one robot's readings, which the message points into.
typedef struct {
    Gpool__SeaReadings message;
    SeaReading readings[MOST_SEA_SENSORS];
    Gpool__SeaReading parts[MOST_SEA_SENSORS], *pointers[MOST_SEA_SENSORS];
} SeaDraft;

// For the Sensed that answers a ghost's newest pose. NULL if there is nothing to say.
Gpool__SeaReadings *draft_sensed_sea(SeaDraft *draft, const World *world, const Ghost *ghost,
                                     const SenseReply *sensed);

// Records, as /ROBOT/sea/SENSOR, each reading that a vehicle has taken in this step.
void record_sea_readings(Recorder *recorder, const World *world, const WorldRobot *robot);
void record_sea_reading(Recorder *recorder, const char *robot, const Gpool__SeaReading *reading);

#endif
