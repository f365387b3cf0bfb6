// Flying a virtual vehicle through its autopilots, so that every kind answers the same sticks and
// holds its heading and depth when they are let go. What happens is told to the feed's notifier.
#ifndef GHOSTPOOL_VIEWER_PILOT_H
#define GHOSTPOOL_VIEWER_PILOT_H

#include "viewer/feed/feed.h"

// A zeroed one flies nothing.
typedef struct {
    bool flying;
    char name[NAME_SIZE];
    double speed, heading, depth; // that it asks for; NaN for what the vehicle cannot do
    // Private.
    double cruise, turn_rate;
    double steered, sent; // on the machine's clock
    double seen;          // the world's time when it last steered
} Pilot;

// False if it cannot be flown. `robot` may be NULL.
bool pilot_take(Pilot *pilot, Feed *feed, const Activity *robot, double clock);
void pilot_give_back(Pilot *pilot, Feed *feed, double clock);

// `sticks` are ahead in cruising speeds, and to starboard and down from -1 to 1.
void pilot_advance(Pilot *pilot, Feed *feed, Vec3 sticks, double clock);

#endif
