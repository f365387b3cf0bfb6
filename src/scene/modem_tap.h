// A rig's tap whose sensor is a modem: the bridge plays it.
#ifndef GHOSTPOOL_SCENE_MODEM_TAP_H
#define GHOSTPOOL_SCENE_MODEM_TAP_H

#include "scene/address.h"
#include "scene/rig.h"

// Of the rig's robot, real or virtual.
uint32_t rig_address(const Scene *scene, const Rig *rig);

// Whether the tap names one of the robot's modems, or a modem's protocol.
bool is_modem_tap(const YamlNode *map, const Scene *scene, const Rig *rig);

// Adds it to the rig, all but its link. NULL after a complaint, as in yaml.h.
ModemTap *read_modem_tap(Yaml *yaml, const YamlNode *map, const Scene *scene, Rig *rig);

#endif
