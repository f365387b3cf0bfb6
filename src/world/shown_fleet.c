#include "world/shown_fleet.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { MOST_TRAIL_POINTS = 400000 }; // of all together

// Seconds, so that a bump is seen; and metres between two poses, beyond which it did not swim.
static const double CONTACT_HOLD = 1, LEAP = 20;

void shown_fleet_clear(ShownFleet *fleet) {
    free(fleet->groups);
    free(fleet->vehicles);
    free(fleet->trails);
    *fleet = (ShownFleet){0};
}

void shown_fleet_describe(ShownFleet *fleet, ShownGroup *groups, size_t count) {
    bool same = count == fleet->group_count;
    size_t total = 0;
    for (size_t i = 0; i < count; total += groups[i++].count) {
        groups[i].first = total;
        same = same && groups[i].count == fleet->groups[i].count &&
               strcmp(groups[i].name, fleet->groups[i].name) == 0;
    }
    free(fleet->groups);
    fleet->groups = NULL;
    if (!same) {
        shown_fleet_clear(fleet);
        fleet->count = total;
        fleet->vehicles = memory_new(total, sizeof(ShownVehicle));
        fleet->trail_length = (size_t)clamp(MOST_TRAIL_POINTS / ((double)total + 1), 1, TRAIL_KEPT);
        fleet->trails = memory_new(total * fleet->trail_length, sizeof(TrailPoint));
        for (size_t i = 0; i < count; i++)
            for (size_t member = 0; member < groups[i].count; member++)
                fleet->vehicles[groups[i].first + member].group = i;
    }
    fleet->groups = groups;
    fleet->group_count = count;
}

static TrailPoint *trail_point(const ShownFleet *fleet, size_t vehicle, uint64_t number) {
    return &fleet->trails[vehicle * fleet->trail_length + number % fleet->trail_length];
}

void shown_fleet_place(ShownFleet *fleet, size_t vehicle, Pose pose, bool contact, double now) {
    ShownVehicle *own = &fleet->vehicles[vehicle];
    bool jumped = !own->placed || vec_distance(own->pose.position, pose.position) > LEAP;
    double step = greater(TRAIL_STEP, fleet->groups[own->group].radius / 2);
    own->pose = pose;
    own->placed = true;
    if (contact)
        own->touched_until = now + CONTACT_HOLD;
    TrailPoint *last = trail_point(fleet, vehicle, own->trail_count - 1);
    if (own->trail_count > 0 && vec_distance(last->position, pose.position) < step)
        last->contact |= contact;
    else
        *trail_point(fleet, vehicle, own->trail_count++) =
            (TrailPoint){pose.position, jumped, contact};
}

const TrailPoint *shown_fleet_trail(const ShownFleet *fleet, size_t vehicle, size_t age) {
    uint64_t count = fleet->vehicles[vehicle].trail_count;
    return age < count && age < fleet->trail_length ? trail_point(fleet, vehicle, count - 1 - age)
                                                    : NULL;
}

void shown_fleet_name(const ShownFleet *fleet, size_t vehicle, char name[NAME_SIZE]) {
    const ShownGroup *group = &fleet->groups[fleet->vehicles[vehicle].group];
    size_t length = strlen(strcpy(name, group->name)); // NOLINT: both are NAME_SIZE
    if (group->count > 1)
        snprintf(name + length, NAME_SIZE - length, "-%zu", vehicle - group->first + 1);
}

bool shown_fleet_find(const ShownFleet *fleet, const char *name, size_t *vehicle) {
    for (size_t i = 0; i < fleet->group_count; i++) {
        const ShownGroup *group = &fleet->groups[i];
        size_t length = strlen(group->name);
        if (strncmp(name, group->name, length) != 0)
            continue;
        size_t member = name[length] == '-' ? strtoul(name + length + 1, NULL, 10) - 1 : 0;
        if (member >= group->count)
            continue;
        char own[NAME_SIZE];
        shown_fleet_name(fleet, *vehicle = group->first + member, own);
        if (strcmp(own, name) == 0)
            return true;
    }
    return false;
}

// A real robot may have joined under a vehicle's name, but it has a hull of its own.
bool shown_fleet_holds(const ShownFleet *fleet, const Activity *robot, size_t *vehicle) {
    return shown_fleet_find(fleet, robot->spec.name, vehicle) &&
           fleet->groups[fleet->vehicles[*vehicle].group].radius == robot->spec.radius;
}
