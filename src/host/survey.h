// A sonar's pings in a world of this process: at the robot's start, along a track, or as a
// recording has them. Failures are ERROR_INPUT.
#ifndef GHOSTPOOL_HOST_SURVEY_H
#define GHOSTPOOL_HOST_SURVEY_H

#include "managers/sonar/pinging.h"
#include "record/recording.h"
#include "scene/any_robot.h"

typedef struct {
    const Scene *scene;
    AnyRobot robot;
    const Device *device; // a SONAR_DEVICE of that robot
    int fusion;           // a FusionMode; or -1 for each recorded ping's, and else the robot's
    double from;          // pings before this many seconds into the track are passed over
    // At most one of these: a CSV file of poses, or a recording. Between poses the sonar pings at
    // its rate, unless the recording has its pings.
    const char *csv;
    Recording *recording;
    Notifier notifier;
    // `real` is NULL unless it was recorded. False ends the survey, with or without an error.
    bool (*take)(void *context, const Pinging *pinging, const SonarReal *real, Error *error);
    void *context;
} Survey;

// Fails if there is no ping at all.
bool survey_run(const Survey *survey, Error *error);

#endif
