#include "bridge/bridge.h"
#include "cli/robot_options.h"
#include "cli/trial_options.h"
#include "cli/view_window.h"
#include "cli/web_options.h"
#include "cli/world_options.h"
#include "protocols/ardupilot.h"

#include <stdlib.h>

static const double CHECK_SECONDS = 3;

static bool read_link_options(const Arguments *arguments, Rig *rig, Error *error) {
    int protocol = (int)rig->protocol;
    if (!option_choice(arguments, "protocol", ROBOT_PROTOCOL_NAMES, &protocol, error))
        return false;
    rig->protocol = (RobotProtocol)protocol;
    if (rig->protocol == PROTOCOL_ARDUPILOT && !rig->vehicle[0])
        return FAIL(error, ERROR_INPUT,
                    "the ardupilot protocol drives a virtual vehicle; give '%s' a 'model'",
                    rig->robot->name);
    const char *link = option_text(arguments, "link");
    if (link && option_text(arguments, "rig"))
        return FAIL(error, ERROR_INPUT,
                    "with --rig, the robot's own link goes in the rig, as 'link:'");
    if (link && snprintf(rig->link, sizeof rig->link, "%s", link) >= (int)sizeof rig->link)
        return FAIL(error, ERROR_INPUT, "the link is too long; shorten its path");
    if (!rig->link[0] && (rig->vehicle[0] ? rig->tap_count + rig->modem_tap_count == 0
                                          : rig->pose == POSE_FROM_ROBOT))
        return FAIL(
            error, ERROR_INPUT,
            "say where the robot is, as in --link serial:/dev/ttyUSB0:115200 or --rig rig.yaml");
    return true;
}

static bool read_setup(const Arguments *arguments, Rig *rig, BridgeSetup *setup, Error *error) {
    int allowed = FUSION_MIN;
    if (!option_choice(arguments, "allow", FUSION_MODE_NAMES, &allowed, error))
        return false;
    rig->allow |= 1u << allowed;
    if (rig->no_position && !setup->robot->localize)
        return FAIL(error, ERROR_INPUT,
                    "with 'position: none' only the walls can place the robot; give it 'localize: "
                    "walls' in the scene, or --localize walls");
    setup->rig = rig;
    setup->pose_timeout = rig->pose_timeout;
    setup->deadline = rig->deadline > 0 ? rig->deadline : DEFAULT_DEADLINE;
    setup->check_for = option_text(arguments, "check") ? CHECK_SECONDS : 0;
    setup->quiet = option_text(arguments, "quiet") || setup->check_for > 0;
    return option_seconds(arguments, "deadline", 5, &setup->deadline, error);
}

// Whoever wrote a server's scene is not the one who stands beside the robot.
static void keep_fusion_safe(const Arguments *arguments, const Rig *rig, RobotSpec *robot) {
    if (!option_text(arguments, "world") || option_text(arguments, "fusion") ||
        (rig->allow & 1u << robot->fusion))
        return;
    const char *mode = FUSION_MODE_NAMES[robot->fusion];
    notify(&NOTIFY_STDERR,
           "warning: the server's scene asks for fusion '%s', which can hide real things, so 'min' "
           "is used; to allow it, give --allow %s, or 'allow: [%s]' in the rig",
           mode, mode, mode);
    robot->fusion = FUSION_MIN;
}

static bool run(const Arguments *arguments, Error *error) {
    WorldSource world;
    RobotSpec robot;
    Trial trial;
    BridgeSetup setup = {.world = &world,
                         .robot = &robot,
                         .record = read_record_options(arguments),
                         .trial = &trial};
    Rig *rig = NULL;
    Bridge *bridge = NULL;
    if (world_source_open(arguments, &world, error) &&
        read_web_options(arguments, &setup.web, error) &&
        (rig = read_robot_or_vehicle_options(arguments, world.scene, &robot, error)) &&
        read_link_options(arguments, rig, error) && read_setup(arguments, rig, &setup, error) &&
        world_source_settle(arguments, &world, setup.deadline, rig->vehicle[0], error)) {
        keep_fusion_safe(arguments, rig, &robot);
        world.step = rig->protocol == PROTOCOL_ARDUPILOT ? ARDUPILOT_STEP : 0;
        // A check is of the mark and the mounts, which a correction would hide.
        setup.aligns = setup.check_for > 0 && robot.localize;
        if (setup.aligns)
            robot.localize = LOCALIZE_NONE;
        trial_start(&trial, checks_for(&world.scene->checks, robot.name));
        bridge = bridge_open(&setup, error);
    }
    BridgeState state = bridge ? BRIDGE_STARTING : BRIDGE_FAILED;
    Process viewer = {0};
    if (bridge && option_text(arguments, "view"))
        view_start(&viewer, bridge, arguments, world.scene->path, NULL);
    while (state < BRIDGE_STOPPED)
        state = bridge_turn(bridge, &viewer, error);
    process_stop(&viewer);
    bool done = state == BRIDGE_STOPPED;
    if (done && setup.check_for > 0 && !bridge_report_check(bridge, stdout))
        done =
            FAIL(error, ERROR_TRIAL, "the check failed; mend what it marks FAIL before the dive");
    bridge_close(bridge);
    if (done && setup.check_for == 0)
        done = conclude_trial(arguments, &trial, "ghost", error);
    free(rig);
    world_source_close(&world);
    return done;
}

const Command BRIDGE_COMMAND = {
    "bridge",
    "[SCENE]",
    0,
    1,
    "Fuses a robot's readings live, in a scene or a server's world",
    {{"link", "LINK", "serial:PATH:BAUD, pty:PATH, or udpin|udpout|tcpin|tcpout:HOST:PORT"},
     {"protocol", "native|text|ardupilot",
      "the link's; ardupilot drives a virtual vehicle (native)"},
     WORLD_OPTIONS,
     ROBOT_OPTIONS,
     {"allow", "open|virtual", "lets a server's scene ask for that fusion"},
     RECORD_OPTIONS,
     WEB_OPTIONS,
     VERDICT_OPTION,
     VIEW_OPTION,
     {"check", NULL, "runs for 3 s, and reports on the links, the pose and the walls"},
     {"quiet", NULL, "shows no status line"}},
    run};
