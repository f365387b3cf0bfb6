// A scene's robot by its name, whether it is real or a virtual vehicle.
#ifndef GHOSTPOOL_SCENE_ANY_ROBOT_H
#define GHOSTPOOL_SCENE_ANY_ROBOT_H

#include "scene/scene.h"

// What it points to is the scene's. A group's vehicles share it.
typedef struct {
    char name[NAME_SIZE];
    const RobotSpec *spec;
    const Devices *devices;
} AnyRobot;

// For NULL or "" it is the only real robot or, with none, the only vehicle. Fails with ERROR_INPUT.
bool scene_pick_any_robot(const Scene *scene, const char *name, AnyRobot *robot, Error *error);

#endif
