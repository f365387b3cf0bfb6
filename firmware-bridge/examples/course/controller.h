// Takes a BlueROV2 Heavy through scenes/course.yaml. It knows its motion and three ranges, and
// nothing of the course but the goal. It does no I/O.
#ifndef COURSE_CONTROLLER_H
#define COURSE_CONTROLLER_H

#include "gpfw_drive.h"

enum { FORE, PORT, STARBOARD, RANGES };
enum { THRUSTERS = 8 };

// A zeroed one is ready.
typedef struct {
    bool dodges_to_port;
} Controller;

// Sets the commands, and returns whether it is at the goal.
bool controller_steer(Controller *controller, const gpfw_motion *motion,
                      const uint32_t ranges_mm[RANGES], int16_t commands[THRUSTERS]);

#endif
