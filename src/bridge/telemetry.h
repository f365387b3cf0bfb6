// Reads a vehicle's telemetry log as samples for a synthesizer: one for each position, and one for
// each DISTANCE_SENSOR that faces the way of a `range` sensor. Times count from the first record.
#ifndef GHOSTPOOL_BRIDGE_TELEMETRY_H
#define GHOSTPOOL_BRIDGE_TELEMETRY_H

#include "protocols/tlog.h"
#include "scene/rig.h"
#include "synth/tracker.h"

typedef struct {
    TappedSensor tapped;
    int least_confidence;
    double sound_speed; // 0 if the rig gives none
    bool heard, heard_directly, rates_quality;
    StampClock clock;
} LoggedSensor;

typedef struct {
    const Rig *rig;
    const char *path;
    double water_sound_speed;
    Tlog log;
    Tracker tracker;
    uint8_t system;
    uint64_t positions, attitudes, unmatched;
    size_t count;
    LoggedSensor sensors[MOST_SENSORS];
} Telemetry;

// Poses go straight to the synthesizer, placed as the rig says. It borrows its arguments, and fails
// with ERROR_INPUT. Call telemetry_close whatever happens.
bool telemetry_open(Telemetry *telemetry, const char *path, const Rig *rig, const Scene *scene,
                    TrackerSetup tracking, Error *error);
void telemetry_close(Telemetry *telemetry);

// False at the end. Until a sensor is first heard, it is sampled at each position as invalid.
bool telemetry_next(Telemetry *telemetry, Sample *sample);

// Tells what was passed over. Fails with ERROR_INPUT if the log gave no pose at all.
bool telemetry_conclude(const Telemetry *telemetry, Error *error);

#endif
