// Steps a world's virtual vehicles: their commands, their motion, their contacts and their beams.
#ifndef GHOSTPOOL_MANAGERS_FLEET_FLEET_H
#define GHOSTPOOL_MANAGERS_FLEET_FLEET_H

#include "managers/manager.h"

extern const Manager FLEET_MANAGER;

#endif
