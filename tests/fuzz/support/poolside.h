// A real synthesizer and tracker on a clock of their own, with a stand-in for the world that
// answers when it is told to, and requires every request to be one that a world would take.
#ifndef GHOSTPOOL_TESTS_FUZZ_POOLSIDE_H
#define GHOSTPOOL_TESTS_FUZZ_POOLSIDE_H

#include "synth/tracker.h"

// The robot has one sensor of each type, whose index is its SensorType. Each reaches this far.
#define POOLSIDE_REACH 50.0

typedef struct {
    RobotSpec robot;
    Notifier notifier;
    Synthesizer *synthesizer;
    Tracker tracker;
    double now;
    double ghost; // what the world says of every beam
    size_t asked;
    struct {
        uint64_t id;
        size_t beams;
    } requests[MOST_PENDING];
} Poolside;

// It must not move until it is stopped.
void poolside_start(Poolside *poolside, FusionMode mode, LocalizeMode localize);
// Requires that every sample has had its result.
void poolside_stop(Poolside *poolside);

// Answers all that was asked. The pool lies 3 m away.
void poolside_answer(Poolside *poolside);

#endif
