// The newest real, ghost and fused pictures of the sensors that someone watches (pictures.proto).
#ifndef GHOSTPOOL_HOST_GALLERY_H
#define GHOSTPOOL_HOST_GALLERY_H

#include "base/picture.h"
#include "host/host_state.h"

void answer_peek(const Call *call, const Gpool__Peek *peek);
// From a robot's driver.
void answer_show(const Call *call, const Gpool__Pictures *pictures);

// Whether someone watches this sensor of the caller's robot.
bool gallery_is_watched(const Call *call, const char *sensor);
// The same, but a yes comes at most ten times a second, and is a promise to make new pictures.
bool gallery_wants(const Call *call, const char *sensor);

// Takes over the pixels, which are grey or RGB. `time` is the robot's.
void gallery_hang(const Call *call, const char *sensor, double time, Gpool__Thumbnail__Stage stage,
                  Picture picture);

// For a waterfall: puts a picture of one row on top of the last, if they are as wide.
void gallery_scroll(const Call *call, const char *sensor, double time,
                    Gpool__Thumbnail__Stage stage, Picture row);

void gallery_free(struct Gallery *gallery); // accepts NULL

#endif
