// The topics that tell of virtual vehicles and of messages.
#include "web/topics.h"

enum { MOST_TOLD_FATES = 16 };

json_t *describe_fleet(const Sight *sight) {
    const ShownFleet *fleet = &sight->replica->fleet;
    json_t *groups = json_array();
    for (size_t i = 0; i < fleet->group_count; i++) {
        const ShownGroup *group = &fleet->groups[i];
        json_array_append_new(groups, json_pack("{ss ss sI ss so so}", "name", group->name, "model",
                                                group->model, "count", (json_int_t)group->count,
                                                "shape", HULL_SHAPE_NAMES[group->shape], "centre",
                                                json_point(group->centre), "size",
                                                json_point(group->size)));
    }
    return groups;
}

json_t *json_vehicle(const Replica *replica, size_t vehicle) {
    const ShownVehicle *own = &replica->fleet.vehicles[vehicle];
    char name[NAME_SIZE];
    shown_fleet_name(&replica->fleet, vehicle, name);
    return json_pack("{ss sI so so* so* so* so*}", "name", name, "group", (json_int_t)own->group,
                     "radius", json_metres(replica->fleet.groups[own->group].radius), "pose",
                     own->placed ? json_placing(own->pose) : NULL, "touching",
                     replica->heard < own->touched_until ? json_true() : NULL, "diverged",
                     own->diverged ? json_true() : NULL, "driven",
                     own->driven ? json_true() : NULL);
}

static json_t *json_flights(const ShownPost *post) {
    json_t *flights = json_array();
    for (const ShownFlight *each = post->flights; each < post->flights + post->flight_count; each++)
        json_array_append_new(
            flights,
            json_pack("{ss ss sb so so so so so}", "from", each->sender, "to", each->addressee,
                      "acoustic", each->acoustic, "origin", json_point(each->origin), "start",
                      json_metres(each->start), "end", json_metres(each->end), "speed",
                      json_metres(each->speed), "range", json_metres(each->range)));
    return flights;
}

static json_t *json_fates(const ShownPost *post) {
    json_t *fates = json_array();
    const ShownFate *fate = NULL;
    for (size_t age = 0;
         json_array_size(fates) < MOST_TOLD_FATES && (fate = shown_post_fate(post, age)); age++)
        if (fate->step != POST_SENT)
            json_array_append_new(fates, json_pack("{so ss ss ss ss ss ss}", "time",
                                                   json_metres(fate->time), "kind",
                                                   POST_STEP_NAMES[fate->step], "from", fate->from,
                                                   "to", fate->to, "medium", fate->medium, "cause",
                                                   fate->cause, "content", fate->content));
    return fates;
}

json_t *describe_messages(const Sight *sight) {
    const ShownPost *post = &sight->replica->post;
    json_t *counts = json_object(), *causes = json_object();
    for (size_t i = 0; i < POST_STEPS; i++)
        json_object_set_new(counts, POST_STEP_NAMES[i],
                            json_integer((json_int_t)post->tally.steps[i]));
    for (size_t i = 0; i < post->tally.cause_count; i++)
        json_object_set_new(causes, post->tally.causes[i].name,
                            json_integer((json_int_t)post->tally.causes[i].count));
    return json_pack("{so so so so}", "counts", counts, "causes", causes, "flights",
                     json_flights(post), "fates", json_fates(post));
}
