// The bridge in the cables of CTDs and magnetometers that print lines of numbers. A line gets the
// anomaly that came with the last pose, so it is never held for the world.
#ifndef GHOSTPOOL_BRIDGE_SEA_TAPS_H
#define GHOSTPOOL_BRIDGE_SEA_TAPS_H

#include "bridge/rigging.h"
#include "bridge/status.h"
#include "record/recorder.h"

#include <stdio.h>

typedef struct SeaTaps SeaTaps;

// For the rigging's rig, which may have none. It opens their links on the rigging's switchboard,
// so close it after that. NULL with the error, if a link cannot be opened.
SeaTaps *sea_taps_open(Rigging *rigging, Error *error);
void sea_taps_close(SeaTaps *taps); // accepts NULL

// Call it before any link is serviced. Both are borrowed, and the recorder may be NULL.
void sea_taps_attach(SeaTaps *taps, const Anomalies *anomalies, Recorder *recorder, double now);

// Does what is due, and returns when to call again.
double sea_taps_tick(SeaTaps *taps, double now);

// Adds each tap's figures since the last call.
void sea_taps_add_status(SeaTaps *taps, double now, char text[STATUS_TEXT_SIZE]);
void sea_taps_tell_totals(const SeaTaps *taps);
// As preflight_report.
bool sea_taps_report(const SeaTaps *taps, FILE *output);

#endif
