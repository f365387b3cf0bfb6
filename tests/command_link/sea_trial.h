// Runs a scene, and keeps every fate.
#ifndef GHOSTPOOL_TESTS_COMMAND_LINK_SEA_TRIAL_H
#define GHOSTPOOL_TESTS_COMMAND_LINK_SEA_TRIAL_H

#include "managers/command_link/command_link.h"
#include "support/suite.h"

// A robot that stays put, with one modem. `more` is further keys of the robot.
#define BUOY(name, position, modem, more)                                                          \
    "  - {name: " name ", model: kinematic, position: " position                                   \
    ", sensors: [{name: m, type: modem, " modem "}], " more "}\n"
#define SENDS(at, send) "commands: [{at: " at ", send: {" send "}}]"
#define SIMPLE "bitrate: 1000, range: 3000"

// Each ends the trial before it, as the end of the test does. `format` makes the scene after its
// first line.
World *trial_run(double seconds, double step, const char *format, ...) PRINTF_LIKE(3, 4);
// What is wrong with that scene.
const char *trial_complaint(const char *format, ...) PRINTF_LIKE(1, 2);

// Among the fates of one robot, or of any for NULL.
size_t trial_count(const char *robot, FateKind kind, Loss cause);
#define RECEIVED(robot) trial_count(robot, FATE_RECEIVED, LOSS_NONE)
#define LOST(robot, cause) trial_count(robot, FATE_LOST, LOSS_##cause)
// Fails the test if there is no such one.
const Fate *trial_fate(const char *robot, FateKind kind, size_t index);
// All the data that it has received.
const char *trial_heard(const char *robot);

#endif
