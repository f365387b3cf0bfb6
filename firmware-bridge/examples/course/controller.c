#include "controller.h"

enum { SURGE, SWAY, HEAVE, ROLL, PITCH, YAW, AXES };

static const float GOAL[3] = {4.5F, 0, 1.5F};
static const float CRUISE = 0.35F;                                    // m/s
static const float BLOCKED = 1.3F, NEAREST = 0.9F, WALL_ABEAM = 0.8F; // metres

// What each thruster does, as in vehicles/bluerov2.yaml.
static const float MIXER[THRUSTERS][AXES] = {
    {-1, 1, 0, 0, 0, 1}, {-1, -1, 0, 0, 0, -1}, {1, 1, 0, 0, 0, -1}, {1, -1, 0, 0, 0, 1},
    {0, 0, 1, 1, -1, 0}, {0, 0, 1, -1, -1, 0},  {0, 0, 1, 1, 1, 0},  {0, 0, 1, -1, 1, 0}};

static float within(float value, float limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

// An invalid range is 0, so a blind sensor counts as blocked.
static float metres(uint32_t range_mm) {
    return (float)range_mm / 1000;
}

// It faces north throughout. While the way is blocked it slides to one side, and at a wall it
// tries the other.
static void dodge(Controller *controller, const uint32_t ranges_mm[RANGES], float wanted[AXES]) {
    if (metres(ranges_mm[controller->dodges_to_port ? PORT : STARBOARD]) < WALL_ABEAM)
        controller->dodges_to_port = !controller->dodges_to_port;
    float fore = metres(ranges_mm[FORE]);
    if (fore < BLOCKED) {
        wanted[SURGE] = within(0.5F * (fore - NEAREST), CRUISE);
        wanted[SWAY] = controller->dodges_to_port ? -CRUISE : CRUISE;
    }
}

// A T200 gives no thrust within 7 % of rest.
static int16_t command_for(float effort) {
    float skip = effort > 0.002F ? 0.07F : effort < -0.002F ? -0.07F : 0;
    return (int16_t)(within(effort + skip, 1) * GPFW_FULL);
}

bool controller_steer(Controller *controller, const gpfw_motion *motion,
                      const uint32_t ranges_mm[RANGES], int16_t commands[THRUSTERS]) {
    static const float gains[AXES] = {1.2F, 1.2F, 1.2F, 0.03F, 0.05F, 0.08F};
    float wanted[AXES], actual[AXES];
    bool arrived = true;
    for (int axis = 0; axis < 3; axis++) {
        float gap = GOAL[axis] - (float)motion->pose.position_mm[axis] / 1000;
        arrived = arrived && gap == within(gap, 0.2F);
        wanted[axis] = within(gap, CRUISE);
        wanted[ROLL + axis] = -2 * (float)motion->pose.rpy[axis] / 10000;
        actual[axis] = (float)motion->velocity[axis] / 1000;
        actual[ROLL + axis] = (float)motion->spin[axis] / 1000;
    }
    if (wanted[SURGE] == CRUISE) // it makes for the goal's line only once it is abreast of it
        wanted[SWAY] = 0;
    dodge(controller, ranges_mm, wanted);
    for (int thruster = 0; thruster < THRUSTERS; thruster++) {
        float effort = 0;
        for (int axis = 0; axis < AXES; axis++)
            effort += MIXER[thruster][axis] * gains[axis] * (wanted[axis] - actual[axis]);
        commands[thruster] = arrived ? 0 : command_for(effort);
    }
    return arrived;
}
