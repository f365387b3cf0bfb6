#include "host/rerun.h"

#include "host/edits.h"
#include "host/managers.h"
#include "host/offline.h"
#include "net/messages.h"
#include "net/traffic.h"
#include "world/fleet.h"

#include <string.h>

bool rerun_open(Rerun *rerun, const RerunSetup *setup, Error *error) {
    *rerun = (Rerun){*setup, world_new(setup->scene, &setup->notifier, error), .tick_time = NAN};
    if (!rerun->world)
        return false;
    if (setup->recording->step > 0)
        rerun->world->step = setup->recording->step;
    // Only now, so that a scene's own meshes are not taken for recorded ones of the same name.
    // From here on the names come from the recording, so they must reach nothing else.
    manifest_seal(setup->scene->files);
    const Manifest *files = setup->recording->files;
    for (size_t i = 0; i < files->count; i++)
        manifest_add(setup->scene->files, files->files[i].name, files->files[i].path);
    rerun->ghost =
        world_add_ghost(rerun->world, &setup->recording->robots[setup->robot].spec, error);
    return rerun->ghost;
}

void rerun_close(Rerun *rerun) {
    world_free(rerun->world);
}

static Ghost *find_ghost(const World *world, const char *name) {
    for (size_t i = 0; i < world->ghost_count; i++)
        if (strcmp(world->ghosts[i]->spec.name, name) == 0)
            return world->ghosts[i];
    return NULL;
}

static void place_other(Rerun *self, const char *name, double radius, Pose pose) {
    Ghost *ghost = find_ghost(self->world, name);
    if (!ghost && radius >= 1e-3 && radius <= 1000 && self->world->ghost_count < MOST_ROBOTS) {
        RobotSpec hull = {.radius = radius, .pool.place = POSE_IDENTITY};
        Error error;
        ghost = name_copy(hull.name, name) ? world_add_ghost(self->world, &hull, &error) : NULL;
    }
    if (ghost && ghost != self->ghost)
        world_place_ghost(self->world, ghost, pose);
}

static void take_company(Rerun *self, const Gpool__Witness *witness) {
    for (size_t i = self->world->ghost_count; i-- > 0;) {
        Ghost *ghost = self->world->ghosts[i];
        bool stays = ghost == self->ghost;
        for (size_t j = 0; !stays && j < witness->n_company; j++)
            stays = strcmp(witness->company[j]->name, ghost->spec.name) == 0;
        if (!stays)
            world_remove_ghost(self->world, ghost);
    }
    for (size_t i = 0; i < witness->n_company; i++) {
        Pose pose;
        if (read_pose_message(witness->company[i]->pose, &pose))
            place_other(self, witness->company[i]->name, witness->company[i]->radius, pose);
    }
}

static void take_edits(Rerun *self, const Record *record) {
    const Gpool__Witness *witness = record->witness;
    Recording *recording = self->setup.recording;
    Error error;
    // Nothing opens under that folder, so an edit gets only the files that are listed already.
    if (!witness->has_edits ||
        (record->kind == RECORD_EDITS && witness->revision == self->world->view->revision) ||
        apply_edits(self->world, "/dev/null", witness->edits, witness->n_edits, witness->revision,
                    &error))
        return;
    notify(&self->setup.notifier, "warning: the recorded edit at %.1f s cannot be made: %s",
           record->time, error.text);
    if (!recording->gap)
        recording->gap = "a recorded edit could not be made again";
}

static void take_departure(Rerun *self, const char *name) {
    Ghost *ghost = find_ghost(self->world, name);
    if (ghost == self->ghost)
        ghost->placed = false;
    else if (ghost)
        world_remove_ghost(self->world, ghost);
}

// A stale sample does not say what the world's clock read, so that goes on by the robot's.
static void follow_tick(Rerun *self, const Result *result) {
    if (result->stale == STALE_NOT || isnan(self->tick_time)) {
        self->known_tick = result->tick;
        self->tick_time = result->time;
    }
    double since = clamp(result->time - self->tick_time, 0, 1e9);
    uint64_t tick = self->known_tick + (uint64_t)(since / self->world->step + 1e-6);
    (self->setup.as_recorded ? world_set_tick : offline_advance)(self->world, tick);
}

static void take_traffic(const Rerun *self, const Gpool__Traffic *traffic) {
    Fleet *fleet = self->world->fleet;
    for (size_t i = 0; i < traffic_count(traffic) && traffic->first + i < fleet->count; i++) {
        Pose pose;
        if (!traffic_read_pose(traffic, i, &pose))
            continue;
        fleet->states[traffic->first + i].pose = pose;
        fleet_show(fleet, traffic->first + i, fleet_own_crowd(fleet));
    }
}

// The others were too far to matter, and nothing says where they were.
static void take_nearby(const Rerun *self, const Gpool__Nearby *nearby) {
    Fleet *fleet = self->world->fleet;
    if (!nearby || fleet->count == 0)
        return;
    Crowd *crowd = fleet_own_crowd(fleet);
    for (size_t i = 0; i < fleet->count; i++)
        crowd->cubes[i].reach = -1;
    for (size_t i = 0; i < nearby->n_vehicles && 7 * i + 7 <= nearby->n_hulls; i++) {
        size_t vehicle = nearby->vehicles[i];
        Pose pose;
        memcpy(&pose, nearby->hulls + 7 * i, sizeof pose);
        if (vehicle >= fleet->count || !pose_is_sane(pose))
            continue;
        crowd->bodies[vehicle].pose = pose;
        crowd->cubes[vehicle] =
            cube_around(pose.position, fleet->vehicles[vehicle].squad->hull.reach);
    }
    size_t vehicle = 0;
    if (strcmp(nearby->robot, self->ghost->spec.name) == 0 &&
        scene_find_vehicle(self->setup.scene, nearby->bumped_by, &vehicle))
        self->ghost->bumped_by = fleet->first_id + (uint32_t)vehicle;
}

static void take_vehicles(const Rerun *self, const Record *record) {
    if (record->kind == RECORD_WITNESS)
        take_nearby(self, record->witness->nearby);
    else if (record->kind == RECORD_OTHER &&
             record->message->descriptor == &gpool__nearby__descriptor)
        take_nearby(self, (const Gpool__Nearby *)record->message);
    else if (record->kind == RECORD_OTHER &&
             record->message->descriptor == &gpool__traffic__descriptor)
        take_traffic(self, (const Gpool__Traffic *)record->message);
}

Result *rerun_take(Rerun *rerun, const Record *record) {
    const RerunSetup *setup = &rerun->setup;
    const Result *result = record->result;
    Result *own =
        record->kind == RECORD_SAMPLE && record->robot == setup->robot ? record->result : NULL;
    if (own && own->placed)
        follow_tick(rerun, own);
    if (record->kind == RECORD_EVENT && strcmp(record->event->kind, "left") == 0)
        take_departure(rerun, record->event->subject);
    if (!setup->as_recorded)
        return own;
    take_vehicles(rerun, record);
    if (record->kind == RECORD_SAMPLE && record->robot != setup->robot && result->placed) {
        const RobotSpec *other = &setup->recording->robots[record->robot].spec;
        size_t vehicle = 0;
        if (!scene_find_vehicle(setup->scene, other->name, &vehicle))
            place_other(rerun, other->name, other->radius, result->pose);
    }
    if (record->kind == RECORD_WITNESS)
        take_company(rerun, record->witness);
    if (record->kind == RECORD_WITNESS || record->kind == RECORD_EDITS)
        take_edits(rerun, record);
    return own;
}

void rerun_fuse(Rerun *rerun, Result *result) {
    result->contact = false;
    if (!result->placed || result->stale == STALE_LOST)
        return;
    size_t vehicle = 0; // a recorded vehicle goes round again as a ghost, and must not meet itself
    if (scene_find_vehicle(rerun->setup.scene, rerun->ghost->spec.name, &vehicle))
        fleet_own_crowd(rerun->world->fleet)->cubes[vehicle].reach = -1;
    SenseRequest request;
    SenseReply reply;
    moment_to_request(result, &request);
    reply.localized = false;
    reply.where = (Whereabouts){
        .pose = result->pose, .uncertainty = result->uncertainty, .to_walls = result->to_walls};
    managers_answer_corrected(rerun->world, rerun->ghost, &request, &reply);
    moment_settle(result, &rerun->ghost->spec, &reply);
    for (size_t i = 0; i < reply.contact_count; i++)
        notify(&rerun->setup.notifier, "collision with %s at t = %.3f", reply.contacts[i],
               result->time);
}
