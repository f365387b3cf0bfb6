#include "host/watch.h"

#include "base/memory.h"
#include "host/fleet_messages.h"
#include "net/messages.h"
#include "record/digest.h"
#include "record/watch_messages.h"
#include "synth/lookout.h"
#include "trial/standing.h"
#include "trial/vehicle_result.h"

#include <string.h>

// Bytes of samples in one snapshot: for one robot, and for all.
enum { ROBOT_BUDGET = 64 << 10, SNAPSHOT_BUDGET = 1 << 20 };

// A poolside that has been silent this long leaves the telling to the world.
static const double POOLSIDE_PATIENCE = 2.5;

struct Watched {
    uint32_t id; // a ghost's, or a vehicle's index
    Trial trial;
    Gauge gauge;
    Lookout lookout;
    Digest digest;
    uint64_t sample_serials[DIGEST_SAMPLES], news_serial;
    double poolside_until, samples_until; // it tells how it is doing; it sends the samples too
    Health health;
    Standing standing;
};

static void watched_free(Watched *watched) {
    digest_clear(&watched->digest);
    free(watched);
}

void watch_clear(Watch *watch) {
    for (size_t i = 0; i < watch->count; i++)
        watched_free(watch->robots[i]);
    for (size_t i = 0; i < watch->vehicle_count; i++)
        watched_free(watch->vehicles[i]);
    free(watch->robots);
    *watch = (Watch){0};
}

static size_t place_of(const Watch *watch, uint32_t id) {
    size_t low = 0;
    for (size_t high = watch->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (watch->robots[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_departed(Watch *watch, const World *world) {
    size_t kept = 0;
    for (size_t i = 0; i < watch->count; i++) {
        bool present = false;
        for (size_t j = 0; !present && j < world->ghost_count; j++)
            present = world->ghosts[j]->id == watch->robots[i]->id;
        if (present)
            watch->robots[kept++] = watch->robots[i];
        else
            watched_free(watch->robots[i]);
    }
    watch->count = kept;
}

static Watched *watched_of(Watch *watch, const World *world, const Ghost *ghost, double now) {
    size_t place = place_of(watch, ghost->id);
    if (place < watch->count && watch->robots[place]->id == ghost->id)
        return watch->robots[place];
    if (watch->count >= world->ghost_count)
        forget_departed(watch, world);
    place = place_of(watch, ghost->id);
    watch->robots =
        memory_reserve(watch->robots, &watch->capacity, watch->count + 1, sizeof(Watched *));
    memmove(&watch->robots[place + 1], &watch->robots[place],
            (watch->count++ - place) * sizeof(Watched *));
    Watched *watched = watch->robots[place] = memory_new(1, sizeof *watched);
    watched->id = ghost->id;
    watched->gauge.since = now;
    trial_start(&watched->trial, checks_for(&world->scene->checks, ghost->spec.name));
    return watched;
}

static void number_samples(Watch *watch, Watched *watched, uint64_t first) {
    for (uint64_t i = first; i < watched->digest.count; i++)
        watched->sample_serials[i % DIGEST_SAMPLES] = ++watch->serial;
}

void watch_take_sense(Watch *watch, const World *world, const Ghost *ghost,
                      const SenseRequest *request, const SenseReply *reply, double now) {
    Watched *watched = watched_of(watch, world, ghost, now);
    bool wanted = watch_is_wanted(watch, now);
    if (now < (wanted ? watched->samples_until : watched->poolside_until))
        return;
    Result result;
    moment_from_request(&result, request);
    moment_settle(&result, &ghost->spec, reply);
    trial_add(&watched->trial, &result);
    if (!wanted)
        return;
    if (request->fusion != FUSION_MIN)
        lookout_take(&watched->lookout, reply, request->time, now, &(Notifier){0});
    result.wall_warning = lookout_warns(&watched->lookout, now);
    if (result.count > 0 && !result.stale && !result.fusion_off &&
        ghost->spec.sensors[result.readings[0].sensor].type == SENSOR_PING360)
        result.echo = reply->echo;
    gauge_add(&watched->gauge, &result);
    uint64_t first = watched->digest.count;
    digest_add(&watched->digest, &result, now);
    number_samples(watch, watched, first);
}

void watch_take_poolside(Watch *watch, const World *world, const Ghost *ghost,
                         const Gpool__Poolside *poolside, double now) {
    Watched *watched = watched_of(watch, world, ghost, now);
    watched->poolside_until = now + POOLSIDE_PATIENCE;
    watched->samples_until = poolside->has_samples ? watched->poolside_until : 0;
    uint64_t first = watched->digest.count;
    for (size_t i = 0; i < poolside->n_samples; i++)
        digest_add_packed(&watched->digest, poolside->samples[i]);
    number_samples(watch, watched, first);
    if (poolside->health)
        read_health(poolside->health, &watched->health);
    if (poolside->standing)
        read_standing(poolside->standing, &watched->standing);
    if (poolside->health || poolside->standing)
        watched->news_serial = ++watch->serial;
}

void watch_take_step(Watch *watch, const World *world, double now) {
    for (size_t i = 0; watch_is_wanted(watch, now) && i < watch->vehicle_count; i++) {
        Watched *watched = watch->vehicles[i];
        uint64_t first = watched->digest.count;
        Result result;
        vehicle_result(world, watched->id, false, &result);
        size_t sensor = 0;
        do {
            sensor = vehicle_readings(world, watched->id, sensor, &result);
            if (result.count > 0)
                digest_add(&watched->digest, &result, now);
        } while (sensor > 0);
        number_samples(watch, watched, first);
    }
}

// The first of each group that has beams, then the second of each, and so on.
static void choose_vehicles(Watch *watch, const Scene *scene) {
    for (size_t member = 0; member < MOST_WATCHED_VEHICLES; member++)
        for (size_t i = 0; i < scene->group_count; i++) {
            const Group *group = &scene->groups[i];
            if (member >= group->count || group->spec->sensor_count == 0 ||
                watch->vehicle_count == MOST_WATCHED_VEHICLES)
                continue;
            Watched *watched = watch->vehicles[watch->vehicle_count++] =
                memory_new(1, sizeof *watched);
            watched->id = (uint32_t)(group->first + member);
        }
}

static void refresh(Watch *watch, Watched *watched, double now) {
    Health health = {0};
    if (now < watched->poolside_until || !gauge_read(&watched->gauge, &health, now))
        return;
    watched->health = health;
    watched->standing = trial_standing(&watched->trial);
    watched->news_serial = ++watch->serial;
}

static void draft_samples(const Watched *watched, uint64_t serial, Gpool__Activity *activity,
                          size_t *budget, Scratch *scratch) {
    uint64_t count = watched->digest.count, first = count;
    while (first > 0 && count - first < DIGEST_SAMPLES &&
           watched->sample_serials[(first - 1) % DIGEST_SAMPLES] > serial)
        first--;
    if (first == count)
        return;
    activity->samples = scratch_new(scratch, DIGEST_SAMPLES, sizeof(ProtobufCBinaryData));
    activity->n_samples =
        digest_since(&watched->digest, first, *budget < ROBOT_BUDGET ? *budget : ROBOT_BUDGET,
                     activity->samples);
    for (size_t i = 0; i < activity->n_samples; i++)
        *budget -= activity->samples[i].len;
}

static bool is_a_ghosts_name(const World *world, const char *name) {
    for (size_t i = 0; i < world->ghost_count; i++)
        if (strcmp(world->ghosts[i]->spec.name, name) == 0)
            return true;
    return false;
}

static void draft_vehicles(const Watch *watch, const World *world, const Watcher *watcher,
                           Gpool__Snapshot *snapshot, size_t *budget, Scratch *scratch) {
    for (size_t i = 0; i < watch->vehicle_count; i++) {
        const Watched *watched = watch->vehicles[i];
        const char *name = world->fleet->vehicles[watched->id].name;
        if (is_a_ghosts_name(world, name))
            continue;
        Gpool__Activity *activity = snapshot->activities[snapshot->n_activities++] =
            scratch_new(scratch, 1, sizeof *activity);
        gpool__activity__init(activity);
        activity->robot = (char *)name;
        if (snapshot->has_obstacles) {
            RobotSpec *spec = scratch_new(scratch, 1, sizeof *spec);
            *spec = vehicle_as_robot(world, watched->id);
            activity->description = draft_robot(scratch_new(scratch, 1, sizeof(RobotDraft)), spec);
        }
        draft_samples(watched, watcher->serial, activity, budget, scratch);
    }
}

void watch_draft(Watch *watch, const World *world, Watcher *watcher, Gpool__Snapshot *snapshot,
                 Scratch *scratch, double now) {
    bool afresh = watcher->afresh || watcher->serial == 0;
    // What was kept for an audience that has left is old.
    if (!watch_is_wanted(watch, now))
        for (size_t i = 0; i < watch->count; i++) {
            digest_clear(&watch->robots[i]->digest);
            watch->robots[i]->gauge = (Gauge){.since = now};
        }
    for (size_t i = 0; !watch_is_wanted(watch, now) && i < watch->vehicle_count; i++)
        digest_clear(&watch->vehicles[i]->digest);
    if (watch->vehicle_count == 0)
        choose_vehicles(watch, world->scene);
    watch->wanted_until = greater(watch->wanted_until, now + watcher->period + 2);
    if (snapshot->has_obstacles)
        snapshot->setting =
            draft_setting(world, afresh && watcher->detail == GPOOL__DETAIL__DETAIL_EDITS, scratch);
    if (snapshot->n_obstacles > 0)
        draft_extents(world, snapshot, scratch);
    Gpool__Activity *activities = scratch_new(scratch, world->ghost_count, sizeof *activities);
    snapshot->n_activities = world->ghost_count;
    snapshot->activities =
        scratch_new(scratch, world->ghost_count + watch->vehicle_count, sizeof(Gpool__Activity *));
    size_t budget = SNAPSHOT_BUDGET;
    uint32_t described = afresh ? 0 : watcher->described;
    for (size_t i = 0; i < world->ghost_count; i++) {
        Ghost *ghost = world->ghosts[i];
        Watched *watched = watched_of(watch, world, ghost, now);
        Gpool__Activity *activity = snapshot->activities[i] = &activities[i];
        gpool__activity__init(activity);
        activity->robot = ghost->spec.name;
        if (ghost->id > described)
            activity->description =
                draft_robot(scratch_new(scratch, 1, sizeof(RobotDraft)), &ghost->spec);
        watcher->described = ghost->id > watcher->described ? ghost->id : watcher->described;
        refresh(watch, watched, now);
        if (watched->news_serial > (afresh ? 0 : watcher->serial)) {
            activity->health =
                draft_health(scratch_new(scratch, 1, sizeof(HealthDraft)), &watched->health);
            activity->standing =
                draft_standing(scratch_new(scratch, 1, sizeof(StandingDraft)), &watched->standing);
        }
        draft_samples(watched, watcher->serial, activity, &budget, scratch);
    }
    draft_vehicles(watch, world, watcher, snapshot, &budget, scratch);
    watcher->serial = ++watch->serial;
    watcher->afresh = false;
}
