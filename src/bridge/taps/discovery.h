// Answers Ping Viewer's search for a Ping360 on Ethernet, so that it finds the tap.
#ifndef GHOSTPOOL_BRIDGE_TAPS_DISCOVERY_H
#define GHOSTPOOL_BRIDGE_TAPS_DISCOVERY_H

#include "bridge/wire.h"

typedef struct {
    Wire wire;
    char reply[128];
} Discovery;

// `client` is the tap's link, whose address is the one announced. Fails with ERROR_INPUT unless
// that is one that Ping Viewer would reach.
bool discovery_start(Discovery *discovery, Wire wire, const char *client, Error *error);
Listener discovery_listener(Discovery *discovery);

#endif
