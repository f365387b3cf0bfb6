#include "host/fleet_log.h"

#include "base/memory.h"
#include "host/fleet_messages.h"
#include "host/navigation.h"
#include "host/sea_requests.h"
#include "trial/vehicle_result.h"

// A large fleet's poses are recorded less often, to keep them to about 2 MB a second.
static const double POSE_RATE = 10, MOST_POSES_A_SECOND = 100000;
enum { VEHICLES_A_MESSAGE = 2048 };

static void add_track(FleetLog *log, const World *world, size_t vehicle) {
    RobotSpec spec = vehicle_as_robot(world, vehicle);
    log->vehicles[log->count] = vehicle;
    log->tracks[log->count++] = recorder_add_robot(log->recorder, &spec);
}

void fleet_log_start(FleetLog *log, Recorder *recorder, const World *world, size_t chosen) {
    const Scene *scene = world->scene;
    *log = (FleetLog){0};
    recorder_note_step(recorder, world->step);
    if (!recorder || world->fleet->count == 0)
        return;
    log->recorder = recorder;
    log->packed = memory_new(VEHICLES_A_MESSAGE, TRAFFIC_VEHICLE_SIZE);
    add_track(log, world, chosen);
    for (size_t member = 0; member < MOST_LOGGED_VEHICLES; member++)
        for (const Group *group = scene->groups; group < scene->groups + scene->group_count;
             group++)
            if (member < group->count && group->first + member != chosen &&
                log->count < MOST_LOGGED_VEHICLES)
                add_track(log, world, group->first + member);
}

void fleet_log_clear(FleetLog *log) {
    free(log->packed);
}

static void record_poses(const FleetLog *log, const World *world) {
    for (size_t first = 0; first < world->fleet->count; first += VEHICLES_A_MESSAGE) {
        size_t left = world->fleet->count - first;
        Gpool__Traffic traffic = draft_traffic(
            world, first, left < VEHICLES_A_MESSAGE ? left : VEHICLES_A_MESSAGE, log->packed);
        recorder_message(log->recorder, "/traffic", &traffic.base);
    }
}

void fleet_log_step(FleetLog *log, const World *world, bool last) {
    if (!log->recorder)
        return;
    if (last || fleet_samples_now(
                    world, lesser(POSE_RATE, MOST_POSES_A_SECOND / (double)world->fleet->count)))
        record_poses(log, world);
    for (size_t i = 0; i < log->count; i++) {
        if (world->fleet->vehicles[log->vehicles[i]].away)
            continue;
        Result result;
        vehicle_result(world, log->vehicles[i], true, &result);
        size_t sensor = 0;
        do {
            sensor = vehicle_readings(world, log->vehicles[i], sensor, &result);
            recorder_sample(log->recorder, log->tracks[i], &result);
        } while (sensor > 0);
        WorldRobot robot = world_robot(world, log->vehicles[i]);
        Scratch scratch = {0};
        record_navigation(log->recorder, robot.name, draft_navigation(world, &robot, &scratch),
                          log->navigated[i]);
        record_sea_readings(log->recorder, world, &robot);
        scratch_clear(&scratch);
    }
}
