// Between base/navigation.h and navigation.proto.
#ifndef GHOSTPOOL_NET_NAVIGATION_MESSAGES_H
#define GHOSTPOOL_NET_NAVIGATION_MESSAGES_H

#include "base/navigation.h"
#include "navigation.pb-c.h"

// It borrows the name and the values.
Gpool__NavigationReading draft_navigation_reading(const char *sensor, Instrument type,
                                                  const NavigationReading *reading);

// One of a type that this version does not know, or with too few values, is not valid.
NavigationReading read_navigation_reading(const Gpool__NavigationReading *message);

#endif
