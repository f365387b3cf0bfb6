// The real server and the real bridge, each as its command would run it.
#include "bridge/bridge.h"
#include "simulation/judge.h"
#include "universe/universe.h"

#include <stdio.h>

static void keep_running(void *context) {
    Service *service = context;
    while (!service->retired) {
        service->task =
            task_start(service->name, service->machine, service->main, service->context);
        task_join(service->task);
        double pause = chance(0.7) ? between(0, 0.5) : between(0.5, 4);
        task_sleep(greater(0.05, lesser(pause, service->times->calm - true_time())));
    }
}

void service_start(Service *service) {
    service->keeper = task_start("keeper", service->machine, keep_running, service);
}

void service_retire(Service *service) {
    service->retired = true;
    task_end(service->task, ENDING_ASKED);
    task_join(service->keeper);
}

void run_server(void *context) {
    const Cast *cast = context;
    UniverseSetup setup = {.folder = cast->folder,
                           .listen = SERVER_ADDRESS,
                           .dormant_after = 300,
                           .load_time = 120,
                           .world_memory = 4000,
                           .lease = 3};
    Error error;
    if (!universe_run(&setup, &error))
        violation("the server cannot start: %s", error.text);
}

static Rig *rig_of(const Site *site, const Scene *scene) {
    const Robot *robot = &site->robot;
    Rig *rig = rig_new(&scene->robots[0]);
    rig->guard = site->guard;
    rig->protocol = robot->speaks_text ? PROTOCOL_TEXT : PROTOCOL_NATIVE;
    snprintf(rig->link, sizeof rig->link, "%s", robot->cable->name);
    if (robot->pose_cable) {
        Vec3 rpy;
        robot_mark(robot, &rig->start.position, &rpy);
        rig->start.attitude = quat_from_rpy(rpy);
        rig->pose = POSE_TEXT;
        snprintf(rig->pose_link, sizeof rig->pose_link, "%s", robot->pose_cable->name);
    }
    return rig;
}

// A bridge gives up if its first try at a world fails, and is then started again.
static void run_to_the_end(Site *site, const BridgeSetup *setup) {
    Error error;
    site->has_joined = site->fusion_off = false;
    site->misplaced = site->robot.source_shift != 0;
    site->judge = judge_new(site);
    if (!(site->running = bridge_open(setup, &error))) {
        if (!task_is_dead(this_task()))
            violation("the bridge cannot start: %s", error.text);
        return;
    }
    BridgeState state = BRIDGE_STARTING;
    while (state < BRIDGE_STOPPED) {
        state = bridge_turn(site->running, NULL, &error);
        site->has_joined = state == BRIDGE_SERVING;
    }
    if (state == BRIDGE_FAILED)
        trace("gives up: %s", error.text);
    bridge_close(site->running);
    site->running = NULL;
    judge_end(site->judge);
}

void run_bridge(void *context) {
    Site *site = context;
    Error error;
    WorldSource world = {.scene = scene_parse(site->world, site->scene_text, &error),
                         .name = site->on_server ? WORLD_NAME : NULL,
                         .identity = site->member};
    if (!world.scene) {
        violation("the scene is wrong: %s", error.text);
        return;
    }
    Rig *rig = rig_of(site, world.scene);
    RobotSpec robot = rig_robot(rig);
    run_to_the_end(site, &(BridgeSetup){.world = &world,
                                        .robot = &robot,
                                        .rig = rig,
                                        .deadline = site->deadline,
                                        .pose_timeout = site->pose_timeout,
                                        .observe = judge_result,
                                        .context = site});
    free(rig);
    scene_free(world.scene);
}

bool site_is_placed(const Site *site) {
    Pose frame;
    return site->running && bridge_source_frame(site->running, &frame);
}
