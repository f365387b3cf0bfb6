#include "world/replica.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SHOWN_ROBOTS = 20000 };

void replica_clear(Replica *replica) {
    while (replica->robot_count > 0)
        replica_remove_robot(replica, replica->robot_count - 1);
    free(replica->robots);
    free(replica->obstacles);
    shown_fleet_clear(&replica->fleet);
    *replica = (Replica){0};
}

Activity *replica_find_robot(const Replica *replica, const char *name, size_t hint) {
    for (size_t i = 0; i < replica->robot_count; i++) {
        Activity *robot = replica->robots[(hint + i) % replica->robot_count];
        if (strcmp(robot->spec.name, name) == 0)
            return robot;
    }
    return NULL;
}

Activity *replica_admit_robot(Replica *replica, const char *name, size_t hint) {
    Activity *robot = replica_find_robot(replica, name, hint);
    char checked[NAME_SIZE];
    if (robot || replica->robot_count == MOST_SHOWN_ROBOTS || !name_copy(checked, name))
        return robot;
    robot = memory_new(1, sizeof *robot);
    name_copy(robot->spec.name, name);
    robot->clearance = robot->pool_clearance = NAN;
    robot->standing.least_clearance = INFINITY;
    replica->robots = memory_reserve(replica->robots, &replica->robot_capacity,
                                     replica->robot_count + 1, sizeof(Activity *));
    return replica->robots[replica->robot_count++] = robot;
}

void replica_remove_robot(Replica *replica, size_t index) {
    activity_clear(replica->robots[index]);
    free(replica->robots[index]);
    memmove(&replica->robots[index], &replica->robots[index + 1],
            (--replica->robot_count - index) * sizeof(Activity *));
}

void shown_text(char *room, size_t size, const char *text) {
    snprintf(room, size, "%s", text);
    text_make_printable(room);
}

void replica_note_event(Replica *replica, double now, double time, const char *kind,
                        const char *subject, const char *detail) {
    ReplicaEvent *event = &replica->events[replica->event_count++ % REPLICA_EVENTS];
    event->at = now;
    event->time = time;
    SHOWN_TEXT(event->kind, kind);
    SHOWN_TEXT(event->subject, subject);
    SHOWN_TEXT(event->detail, detail);
}
