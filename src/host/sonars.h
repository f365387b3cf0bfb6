// Answers a robot's driver about its imaging sonars (sonar.proto).
#ifndef GHOSTPOOL_HOST_SONARS_H
#define GHOSTPOOL_HOST_SONARS_H

#include "host/host_state.h"

void answer_list_sonars(const Call *call);
// The answer comes later, from an errand.
void answer_sonar_ping(const Call *call, const Gpool__SonarPing *asked);

#endif
