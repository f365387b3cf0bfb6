// What localizing and aligning take in and give out, as plain values. Metres, radians and seconds,
// in the frame that the Pool is in (NED).
#ifndef GHOSTPOOL_LOCALIZE_OBSERVATION_H
#define GHOSTPOOL_LOCALIZE_OBSERVATION_H

#include "base/robot_spec.h"
#include "localize/ping_echoes.h"

typedef enum {
    OBSERVATION_RANGE, // the nearest thing in a cone
    OBSERVATION_PING,  // everything that stood out in an upright fan
} ObservationKind;

typedef struct {
    ObservationKind kind;
    double time;          // when it was measured: its stamp, less the sensor's latency
    Pose reported;        // the body's pose at that time, uncorrected
    Pose mount;           // on the body; it looks along its own +x
    double width, height; // the beam's full angles
    double sigma;         // of a range
    Echoes echoes;        // with none, the observation says nothing
} Observation;

// `reading` is as in base/sense.h. Only a hit between the sensor's `min` and `max` is kept.
Observation observation_of_range(double time, Pose reported, const SensorSpec *sensor,
                                 double reading);

// One ping of a Ping360. `bearing` turns the beam from the mount's +x towards its +y.
Observation observation_of_ping(double time, Pose reported, Pose mount, double bearing,
                                Echoes echoes);

// Any sensor's beam, from what a request says of it. `time` is the request's.
Observation observation_of_beam(double time, const SensorSpec *sensor, const SenseBeam *beam);

Pose correction_apply(Correction correction, Pose reported);

// The correction that turns by `yaw` and takes `from` to `to`, whatever their depths.
Correction correction_between(Vec3 from, Vec3 to, double yaw);

#endif
