// Between readings of the sea and their messages.
#ifndef GHOSTPOOL_NET_SEA_MESSAGES_H
#define GHOSTPOOL_NET_SEA_MESSAGES_H

#include "base/error.h"
#include "base/sea_reading.h"
#include "sea.pb-c.h"

// It borrows its arguments.
Gpool__SeaReading draft_sea_reading(const char *sensor, const SeaReading *reading);

// Leaves out types that it does not know. `message` may be NULL, for none.
void read_sea_readings(const Gpool__SeaReadings *message, double now, Anomalies *anomalies);

// The same, and tells the person when the robot leaves what the scene has data for, or returns.
void take_anomalies(const Gpool__SeaReadings *message, double now, const Notifier *notifier,
                    Anomalies *anomalies);
// That part alone. `told` is the last trouble, and `trouble` is "" for none.
void tell_place_trouble(const Notifier *notifier, const char *trouble, char told[NAME_SIZE]);

#endif
