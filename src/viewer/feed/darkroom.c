#include "viewer/feed/darkroom.h"

#include "base/clock.h"
#include "base/memory.h"
#include "host/host_state.h"
#include "managers/sonar/display.h"
#include "managers/vision/vision.h"
#include "net/sonar_messages.h"
#include "scene/any_robot.h"
#include "scene/read_sonar.h"
#include "synth/video_frame.h"
#include "world/fleet.h"

#include <string.h>

enum { FAN_SIZE = 280, CAMERA_SIDE = 160 };
static const double REST = 0.2; // seconds between two

static void forget(Gpool__RecordedPing **ping) {
    if (*ping)
        gpool__recorded_ping__free_unpacked(*ping, NULL);
    *ping = NULL;
}

void darkroom_clear(Darkroom *darkroom) {
    for (size_t i = 0; i < MOST_KEPT_PINGS; i++)
        forget(&darkroom->pings[i]);
}

// Its own place, or else a free one, or else the last.
static Gpool__RecordedPing **place_of(Darkroom *darkroom, const char *robot, const char *sensor) {
    Gpool__RecordedPing **place = darkroom->pings;
    while (place < darkroom->pings + MOST_KEPT_PINGS - 1 && *place &&
           (strcmp((*place)->robot, robot) != 0 || strcmp((*place)->ping->sensor, sensor) != 0))
        place++;
    return place;
}

void darkroom_take(Darkroom *darkroom, const Record *record) {
    const Gpool__RecordedPing *ping = (const Gpool__RecordedPing *)record->message;
    if (record->message->descriptor != &gpool__recorded_ping__descriptor || !ping->ping)
        return;
    Gpool__RecordedPing **place = place_of(darkroom, ping->robot, ping->ping->sensor);
    forget(place);
    *place = message_copy(record->message);
}

static void pose_mirror(const Feed *feed) {
    World *world = feed->mirror.world;
    const ShownFleet *shown = &feed->replica.fleet;
    world_set_tick(world, (uint64_t)(feed->world_time / world->step));
    Crowd *crowd = world->fleet->crowd ? fleet_own_crowd(world->fleet) : NULL;
    for (size_t i = 0; crowd && i < shown->count && i < world->fleet->count; i++) {
        if (shown->vehicles[i].placed)
            world->fleet->states[i].pose = shown->vehicles[i].pose;
        fleet_show(world->fleet, i, crowd);
    }
}

static void film(Feed *feed, const Ghost *ghost, const Device *camera) {
    const World *world = feed->mirror.world;
    const Lens *lens = &((const Camera *)camera->settings)->lens;
    double scale = CAMERA_SIDE / greater((double)lens->width, (double)lens->height);
    Outlook outlook = outlook_take(world, world_surroundings(world, ghost), ghost->pool);
    Viewing viewing = {&outlook, camera, .optics = world->scene->optics,
                       .shot = {ghost->pose, NAN, NAN, (size_t)ceil(scale * (double)lens->width),
                                (size_t)ceil(scale * (double)lens->height), true, FUSION_VIRTUAL}};
    viewing.lens = lens_resized(lens, viewing.shot.width, viewing.shot.height);
    GhostPicture seen = vision_render(&viewing, NULL);
    Thumbnail *small = memory_new(1, sizeof *small);
    thumbnail_of_ghost(&seen, small);
    showcase_hang(&feed->showcase, STAGE_GHOST,
                  &(Picture){small->width, small->height, PIXEL_RGB, small->pixels[0]}, feed->now);
    free(small);
    vision_free(&seen);
    outlook_release(&outlook);
}

static void sound(Feed *feed, const Ghost *ghost, const Device *device,
                  const Gpool__RecordedPing *kept) {
    const SonarSpec *spec = device->settings;
    SonarPing ping;
    SonarReal real;
    Error error;
    bool recorded = kept && strcmp(kept->ping->sensor, device->name) == 0 &&
                    read_sonar_ping(kept->ping, spec->kind, &ping, &error);
    if (!recorded)
        ping = (SonarPing){feed->world_time, feed->showcase.changes, ghost->pose, FUSION_VIRTUAL,
                           .layout = spec->layout};
    uint8_t *levels = memory_new(ping.layout.beams * ping.layout.bins + 1, 1);
    bool has_real = recorded && read_sonar_real(kept->ping, levels, &real);
    Pinging pinging;
    pinging_begin(&pinging, feed->mirror.world, ghost, device, &ping);
    SonarEcho echo = pinging_listen(&pinging, NULL);
    for (PingStage stage = STAGE_REAL; stage < PING_STAGES; stage++) {
        if (!has_real && stage != STAGE_GHOST)
            continue;
        Scan scan;
        scan_make(&scan, &pinging, &echo, has_real ? &real : NULL, stage);
        Picture picture = spec->kind == SONAR_SIDESCAN
                              ? scan_draw_row(&scan, FAN_SIZE)
                              : scan_draw_fan(&scan, FAN_SIZE, looks_down(device->mount));
        showcase_hang(&feed->showcase, stage, &picture, feed->now);
        free(picture.pixels);
        free(scan.levels);
    }
    sonar_echo_clear(&echo);
    pinging_end(&pinging);
    free(levels);
}

void darkroom_work(Darkroom *darkroom, Feed *feed, double clock) {
    const Showcase *showcase = &feed->showcase;
    const World *world = feed->mirror.world;
    const ShownFleet *fleet = &feed->replica.fleet;
    bool fresh = darkroom->changes == showcase->changes;
    AnyRobot known;
    Error error;
    if (!showcase->sensor[0] ||
        (fresh && (clock < darkroom->made + REST || darkroom->time == feed->now)) ||
        !scene_pick_any_robot(world->scene, showcase->robot, &known, &error))
        return;
    const Activity *robot = replica_find_robot(&feed->replica, known.name, 0);
    size_t vehicle = 0;
    bool is_vehicle = shown_fleet_find(fleet, known.name, &vehicle) &&
                      vehicle < world->fleet->count && fleet->vehicles[vehicle].placed;
    if (!is_vehicle && !(feed->playback && robot && robot->placed))
        return;
    Ghost ghost = {.id = is_vehicle ? world->fleet->first_id + (uint32_t)vehicle : ID_NOTHING,
                   .pool = is_vehicle ? fleet_pool_of(world, vehicle) : world->pool,
                   .pose = is_vehicle ? fleet->vehicles[vehicle].pose : robot->pose};
    name_copy(ghost.spec.name, known.name);
    pose_mirror(feed);
    const Device *camera = devices_find(known.devices, &CAMERA_KIND, showcase->sensor);
    const Device *sonar = devices_find(known.devices, &SONAR_DEVICE, showcase->sensor);
    if (camera)
        film(feed, &ghost, camera);
    else if (sonar)
        sound(feed, &ghost, sonar, *place_of(darkroom, known.name, sonar->name));
    darkroom->changes = showcase->changes;
    darkroom->time = feed->now;
    darkroom->made = clock_now();
}
