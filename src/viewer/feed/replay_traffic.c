#include "viewer/feed/replay_traffic.h"

#include "host/fleet_messages.h"
#include "record/replica_traffic.h"
#include "scene/any_robot.h"
#include "scene/modem.h"

#include <string.h>

static const double LIGHT_SPEED = 3e8, LONGEST_FLIGHT = 60;

void replay_traffic_start(Feed *feed, const Recording *recording, const Skim *skim, size_t stop) {
    const World *world = feed->mirror.world;
    ShownFleet *fleet = &feed->replica.fleet;
    Scratch scratch = {0};
    replica_take_groups(&feed->replica, draft_groups(world, &scratch), world->fleet->squad_count);
    scratch_clear(&scratch);
    feed->replica.post.tally = skim->tallies[stop];
    for (size_t i = 0, vehicle = 0; i < skim->track_count; i++) {
        const SkimmedTrack *track = &skim->tracks[i];
        if (!shown_fleet_find(fleet, recording->robots[i].spec.name, &vehicle))
            continue;
        for (size_t j = 0; j < track->count && track->steps[j].time < (double)stop * skim->stride;
             j++)
            shown_fleet_place(fleet, vehicle, (Pose){track->steps[j].point.position, {.w = 1}},
                              track->steps[j].point.contact, -INFINITY);
    }
}

// A bridge's recording has only the vehicles that were within reach of its robot's sensors.
static void take_nearby(ShownFleet *fleet, const Gpool__Nearby *nearby, double now) {
    for (size_t i = 0; i < nearby->n_vehicles && 7 * i + 7 <= nearby->n_hulls; i++) {
        size_t vehicle = nearby->vehicles[i];
        Pose hull;
        memcpy(&hull, nearby->hulls + 7 * i, sizeof hull);
        if (vehicle >= fleet->count || !pose_is_sane(hull))
            continue;
        Vec3 centre = fleet->groups[fleet->vehicles[vehicle].group].centre;
        hull.position = pose_apply(hull, vec_scale(centre, -1));
        shown_fleet_place(fleet, vehicle, hull, false, now);
    }
}

// A recording has no flights, but they follow from what was sent.
static void launch(Feed *feed, const Gpool__Fate *fate) {
    const Scene *scene = feed->mirror.scene;
    ShownPost *post = &feed->replica.post;
    AnyRobot sender;
    Error error;
    ShownFlight flight = {.start = fate->sent};
    const Device *device = scene_pick_any_robot(scene, fate->sender, &sender, &error)
                               ? devices_find(sender.devices, &MODEM_DEVICE, fate->modem)
                               : NULL;
    if (!device || !isfinite(fate->sent) || !feed_locate(feed, fate->sender, &flight.origin))
        return;
    const ModemSpec *modem = device->settings;
    SHOWN_TEXT(flight.sender, fate->sender);
    SHOWN_TEXT(flight.addressee, fate->addressee);
    flight.acoustic = modem->medium == MEDIUM_ACOUSTIC;
    flight.end = fate->sent + modem_airtime(modem, fate->size);
    flight.speed = flight.acoustic ? scene->sound_speed : LIGHT_SPEED;
    flight.range = lesser(modem->range, WORLD_REACH);
    if (post->flight_count == SHOWN_FLIGHTS)
        memmove(post->flights, post->flights + 1, --post->flight_count * sizeof flight);
    post->flights[post->flight_count++] = flight;
}

void replay_traffic_take(Feed *feed, const Record *record) {
    Replica *replica = &feed->replica;
    const ProtobufCMessageDescriptor *type = record->message->descriptor;
    if (type == &gpool__traffic__descriptor)
        replica_take_traffic(replica, (const Gpool__Traffic *)record->message, record->time);
    if (type == &gpool__nearby__descriptor)
        take_nearby(&replica->fleet, (const Gpool__Nearby *)record->message, record->time);
    if (record->kind == RECORD_WITNESS && record->witness->nearby)
        take_nearby(&replica->fleet, record->witness->nearby, record->time);
    if (type != &gpool__fate__descriptor)
        return;
    const Gpool__Fate *fate = (const Gpool__Fate *)record->message;
    replica_take_fate(replica, fate);
    if (fate->kind == GPOOL__FATE__KIND__SENT)
        launch(feed, fate);
}

void replay_traffic_settle(Feed *feed) {
    Replica *replica = &feed->replica;
    // Those with samples have a pose for every step, and the traffic only ten a second.
    for (size_t i = 0, vehicle = 0; i < replica->robot_count; i++) {
        const Activity *robot = replica->robots[i];
        if (robot->samples == 0 || !shown_fleet_holds(&replica->fleet, robot, &vehicle))
            continue;
        ShownVehicle *own = &replica->fleet.vehicles[vehicle];
        shown_fleet_place(&replica->fleet, vehicle, robot->pose, false, feed->now);
        own->touched_until = greater(own->touched_until, robot->touched_until);
    }
    ShownPost *post = &replica->post;
    size_t kept = 0;
    for (const ShownFlight *each = post->flights; each < post->flights + post->flight_count; each++)
        if (feed->world_time <= each->end + lesser(each->range / each->speed, LONGEST_FLIGHT))
            post->flights[kept++] = *each;
    post->flight_count = kept;
}
