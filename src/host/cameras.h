// Answers for a ghost's cameras (vision.proto). Pictures are rendered as errands.
#ifndef GHOSTPOOL_HOST_CAMERAS_H
#define GHOSTPOOL_HOST_CAMERAS_H

#include "host/host_state.h"

void answer_list_cameras(const Call *call, const Gpool__ListCameras *asked);
// For a call that has an agent.
void answer_look(const Call *call, const Gpool__Look *look);

// A video tap's call as if its robot's driver had made it, though still answered to the tap. Any
// other call is unchanged.
Call call_as_driver(const Call *call);

#endif
