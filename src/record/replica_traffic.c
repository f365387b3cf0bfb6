#include "record/replica_traffic.h"

#include "base/memory.h"
#include "net/traffic.h"
#include "scene/group.h"

#include <stdio.h>
#include <string.h>

Vec3 read_shown_vector(const double *numbers, size_t count) {
    Vec3 vector = count == 3 ? (Vec3){numbers[0], numbers[1], numbers[2]} : (Vec3){0};
    return vec_length(vector) <= 4 * WORLD_REACH ? vector : (Vec3){0};
}

void replica_take_groups(Replica *replica, Gpool__VehicleGroup *const *groups, size_t count) {
    ShownGroup *shown = memory_new(count, sizeof *shown);
    size_t taken = 0;
    for (size_t total = 0; taken < count; taken++) {
        const Gpool__VehicleGroup *given = groups[taken];
        if (!given->robot || (total += given->count) > MOST_VEHICLES)
            break;
        ShownGroup *group = &shown[taken];
        SHOWN_TEXT(group->name, given->robot->name);
        SHOWN_TEXT(group->model, given->model);
        group->count = given->count;
        group->shape = (unsigned)given->shape <= HULL_MESH ? (HullShape)given->shape : HULL_BOX;
        group->centre = read_shown_vector(given->centre, given->n_centre);
        group->size = read_shown_vector(given->size, given->n_size);
        group->radius = given->robot->radius > 0 ? lesser(given->robot->radius, WORLD_REACH) : 0.3;
    }
    shown_fleet_describe(&replica->fleet, shown, taken);
}

void replica_take_traffic(Replica *replica, const Gpool__Traffic *traffic, double now) {
    ShownFleet *fleet = &replica->fleet;
    for (size_t i = 0; i < traffic_count(traffic) && traffic->first + i < fleet->count; i++) {
        unsigned marks = i < traffic->marks.len ? traffic->marks.data[i] : 0;
        Pose pose;
        if (marks & TRAFFIC_UNSEEN)
            fleet->vehicles[traffic->first + i].placed = false;
        else if (traffic_read_pose(traffic, i, &pose))
            shown_fleet_place(fleet, traffic->first + i, pose, marks & TRAFFIC_IN_CONTACT, now);
        fleet->vehicles[traffic->first + i].diverged = marks & TRAFFIC_DIVERGED;
        fleet->vehicles[traffic->first + i].driven = marks & TRAFFIC_DRIVEN;
    }
}

void replica_take_flights(Replica *replica, Gpool__Flight *const *flights, size_t count) {
    ShownPost *post = &replica->post;
    post->flight_count = 0;
    for (size_t i = count > SHOWN_FLIGHTS ? count - SHOWN_FLIGHTS : 0; i < count; i++) {
        const Gpool__Flight *given = flights[i];
        ShownFlight *flight = &post->flights[post->flight_count];
        *flight = (ShownFlight){.acoustic = strcmp(given->medium, "acoustic") == 0,
                                .origin = read_shown_vector(given->origin, given->n_origin),
                                .start = given->start,
                                .end = given->end,
                                .speed = lesser(given->speed, 3e8),
                                .range = lesser(given->range, WORLD_REACH)};
        SHOWN_TEXT(flight->sender, given->sender);
        SHOWN_TEXT(flight->addressee, given->addressee);
        post->flight_count += isfinite(given->start + given->end) && given->speed > 0;
    }
}

void post_tally_add(PostTally *tally, const Gpool__Fate *fate) {
    if ((unsigned)fate->kind >= POST_STEPS)
        return;
    tally->steps[fate->kind]++;
    char cause[POST_WORD_SIZE];
    SHOWN_TEXT(cause, fate->cause);
    size_t place = 0;
    while (place < tally->cause_count && strcmp(tally->causes[place].name, cause) != 0)
        place++;
    if (!post_step_fails((PostStep)fate->kind) || place == SHOWN_CAUSES)
        return;
    tally->cause_count += place == tally->cause_count;
    uint64_t count = tally->causes[place].count + 1;
    for (; place > 0 && tally->causes[place - 1].count < count; place--)
        tally->causes[place] = tally->causes[place - 1];
    memcpy(tally->causes[place].name, cause, sizeof cause);
    tally->causes[place].count = count;
}

static void write_content(ShownFate *shown, const Gpool__Fate *fate) {
    static const char *const purposes[] = {"", "USBL ping", "LBL ping", "answer to a ping"};
    size_t length = fate->data.len;
    while (length > 0 && strchr("\r\n", fate->data.data[length - 1]))
        length--;
    bool is_text = length > 0;
    for (size_t i = 0; i < length; i++)
        is_text &= fate->data.data[i] >= ' ' && fate->data.data[i] <= '~';
    if (shown->step == POST_FIX)
        snprintf(shown->content, sizeof shown->content,
                 isfinite(fate->range) ? "at %.1f m" : "from beacons", fate->range);
    else if (fate->purpose != GPOOL__PURPOSE__PURPOSE_DATA && (unsigned)fate->purpose < 4)
        SHOWN_TEXT(shown->content, purposes[fate->purpose]);
    else if (is_text)
        snprintf(shown->content, sizeof shown->content, "\"%.*s%s\"",
                 (int)(length < 40 ? length : 40), (const char *)fate->data.data,
                 length > 40 ? "…" : "");
    else
        snprintf(shown->content, sizeof shown->content, "%u bytes", fate->size);
}

void replica_take_fate(Replica *replica, const Gpool__Fate *fate) {
    ShownPost *post = &replica->post;
    if ((unsigned)fate->kind >= POST_STEPS || !isfinite(fate->time))
        return;
    post_tally_add(&post->tally, fate);
    ShownFate *shown = &post->fates[post->fate_count++ % SHOWN_FATES];
    *shown = (ShownFate){(PostStep)fate->kind, .time = fate->time};
    bool arrives = shown->step == POST_RECEIVED || shown->step == POST_LOST;
    SHOWN_TEXT(shown->from, fate->sender);
    SHOWN_TEXT(shown->to, arrives ? fate->robot : fate->addressee);
    SHOWN_TEXT(shown->medium, fate->medium);
    SHOWN_TEXT(shown->cause, fate->cause);
    write_content(shown, fate);
}
