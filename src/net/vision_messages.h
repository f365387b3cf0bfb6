// Between a camera's plain structs and protobuf's, as in messages.h.
#ifndef GHOSTPOOL_NET_VISION_MESSAGES_H
#define GHOSTPOOL_NET_VISION_MESSAGES_H

#include "base/sight.h"
#include "ghostpool.pb-c.h"

typedef struct {
    Gpool__Look message;
    Gpool__Pose pose;
} LookDraft;

// Leaves the robot and the camera unnamed.
Gpool__Look *draft_look(LookDraft *draft, const Shot *shot);
// Without a pose, the shot's is the origin.
bool read_look_message(const Gpool__Look *message, Shot *shot);

typedef struct {
    Gpool__Seen message;
    Gpool__SeenThing things[MOST_SEEN_THINGS], *thing_list[MOST_SEEN_THINGS];
} SeenDraft;

Gpool__Seen *draft_seen(SeenDraft *draft, const GhostPicture *picture);

// The picture borrows the message's arrays, and `things`.
bool read_seen_message(const Gpool__Seen *message, SeenThing things[MOST_SEEN_THINGS],
                       GhostPicture *picture);

#endif
