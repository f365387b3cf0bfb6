// The bridge's figures for the person at the poolside.
#ifndef GHOSTPOOL_BRIDGE_STATUS_H
#define GHOSTPOOL_BRIDGE_STATUS_H

#include "base/error.h"
#include "synth/synthesizer.h"

enum { LATENCY_SAMPLES = 256, STATUS_TEXT_SIZE = 256 };

// The figures since the last line. Start it with only `since` set.
typedef struct {
    double since;
    uint64_t poses, scans, readings, virtual_readings;
    size_t latency_count;
    double latencies[LATENCY_SAMPLES]; // the newest
    double worst_latency;
} StatusWindow;

void status_count(StatusWindow *window, const Result *result);

// Writes the line and starts a new window.
void status_line(StatusWindow *window, const char *state, const SynthesizerTotals *totals,
                 uint64_t dropped, double now, char text[STATUS_TEXT_SIZE]);

void status_add_uncertainty(Uncertainty uncertainty, char text[STATUS_TEXT_SIZE]);

// Tells the readings by source, the stale ones by cause, the contacts and the least clearance.
void status_summarise(const SynthesizerTotals *totals, const Notifier *notifier);

// Tells "`what`: 3 noise, 1 bad checksum", unless every count is 0.
void status_tell_counts(const char *what, const uint64_t *counts, const char *const *names,
                        const Notifier *notifier);

#endif
