#include "bridge/bridge.h"
#include "cli/robot_options.h"
#include "cli/world_options.h"

static bool read_link_options(const Arguments *arguments, BridgeSetup *setup, Error *error) {
    int protocol = PROTOCOL_NATIVE;
    if (!option_choice(arguments, "protocol", ROBOT_PROTOCOL_NAMES, &protocol, error))
        return false;
    setup->protocol = (RobotProtocol)protocol;
    setup->link = option_text(arguments, "link");
    if (!setup->link)
        return FAIL(error, ERROR_INPUT,
                    "say where the robot is, as in --link serial:/dev/ttyUSB0:115200");
    return option_seconds(arguments, "deadline", 5, &setup->deadline, error);
}

static bool run(const Arguments *arguments, Error *error) {
    WorldSource world;
    RobotSpec robot;
    BridgeSetup setup = {.world = &world,
                         .robot = &robot,
                         .deadline = DEFAULT_DEADLINE,
                         .quiet = option_text(arguments, "quiet")};
    Bridge *bridge = NULL;
    if (world_source_open(arguments, &world, error) &&
        read_robot_options(arguments, world.scene, &robot, &setup.pose_timeout, error) &&
        read_link_options(arguments, &setup, error))
        bridge = bridge_open(&setup, error);
    BridgeState state = bridge ? BRIDGE_STARTING : BRIDGE_FAILED;
    while (state < BRIDGE_STOPPED)
        state = bridge_turn(bridge, NULL, error);
    bridge_close(bridge);
    world_source_close(&world);
    return state == BRIDGE_STOPPED;
}

const Command BRIDGE_COMMAND = {
    "bridge",
    "SCENE",
    0,
    1,
    "Fuses a robot's readings live",
    {{"link", "LINK", "serial:PATH:BAUD, pty:PATH, or udpin|udpout|tcpin|tcpout:HOST:PORT"},
     {"protocol", "NAME", "native (the default) or text"},
     WORLD_OPTIONS,
     ROBOT_OPTIONS,
     {"quiet", NULL, "shows no status line"}},
    run};
