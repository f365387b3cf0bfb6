// The bridge's part of the command link: the modems that it plays, and the robot's native frames.
// Nothing here waits. All calls but exchange_open accept NULL.
#ifndef GHOSTPOOL_BRIDGE_MODEM_EXCHANGE_H
#define GHOSTPOOL_BRIDGE_MODEM_EXCHANGE_H

#include "bridge/rigging.h"
#include "client/session.h"
#include "record/recorder.h"

typedef struct Exchange Exchange;

// Opens the links of the rig's modem taps, and fails as they do. `*exchange` is the caller's to
// close after the rigging, whatever happens.
bool exchange_open(Exchange **exchange, Rigging *rigging, Error *error);
void exchange_close(Exchange *exchange);

// From now on it speaks through the session, and records in the recorder, which may be NULL.
void exchange_connect(Exchange *exchange, Session *session, Recorder *recorder);

// Does what is due, and returns when to call again. Call it after the world's replies are read.
double exchange_tick(Exchange *exchange, double now);

uint64_t exchange_count_drops(const Exchange *exchange);
void exchange_tell_totals(const Exchange *exchange);

#endif
