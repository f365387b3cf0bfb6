// Makes a host the replica of a far world: its clock, edits, vehicles and other robots are as a
// bridge's Follow requests tell. What moves is extrapolated, and is gone after a second with no
// news.
#ifndef GHOSTPOOL_HOST_FOLLOWING_H
#define GHOSTPOOL_HOST_FOLLOWING_H

#include "host/host_state.h"

// Before the managers start. The rest do no harm to a host that does not follow.
void following_open(Host *host, bool follows);
void following_close(Host *host);

void answer_follow(const Call *call, const Gpool__Follow *follow);

// Moves the others on, and returns when to call again.
double following_advance(Host *host, double now);

// The far world's obstacles, with those that are held back. NULL unless a replica has had edits.
const View *following_far_view(const Host *host);

#endif
