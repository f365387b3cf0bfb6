// The status that one visitor gets.
#include "base/memory.h"
#include "base/version.h"
#include "web/front.h"
#include "web/status_json.h"

static const char *const DROP_NAMES[] = {"update skipped", "stalled browser cut off",
                                         "wrong token",    "too many at once",
                                         "feed ended",     NULL};

static bool bridge_is_silent(const Front *front) {
    return front->now > front->reported + OWNER_SILENCE / 2;
}

const char *front_trouble(const Front *front) {
    if (!front_is_of_bridge(front))
        return front->now > front->server.session.heard + OWNER_SILENCE
                   ? "the server does not answer"
                   : NULL;
    return bridge_is_silent(front) ? "the bridge does not answer"
           : !front->report.joined ? "the bridge has no world"
                                   : NULL;
}

static json_t *json_counts(const uint64_t *counts, const char *const *names) {
    json_t *object = json_object();
    for (size_t i = 0; names[i]; i++)
        json_object_set_new(object, names[i], json_integer((json_int_t)counts[i]));
    return object;
}

static json_t *json_bridge(const Front *front) {
    const BridgeReport *report = &front->report;
    const SynthesizerTotals *totals = &report->totals;
    // A number that is not finite makes no value, and so is null.
    return json_pack("{ss ss sI sI so so sI so? so? sI sf}", "robot", front->handover->source.robot,
                     "state", bridge_is_silent(front) ? "NO BRIDGE" : report->state, "samples",
                     (json_int_t)totals->samples, "poses", (json_int_t)totals->poses, "readings",
                     json_counts(totals->readings, SOURCE_NAMES), "stale",
                     json_counts(totals->stale + 1, STALE_CAUSE_NAMES + 1), "contacts",
                     (json_int_t)totals->contacts, "least_clearance",
                     json_real(totals->least_clearance), "least_pool_clearance",
                     json_real(totals->least_pool_clearance), "dropped",
                     (json_int_t)report->dropped, "latency", report->waited);
}

static json_t *json_bridge_status(const Front *front) {
    return json_pack("{ss so s[{ss ss}]}", "version", GHOSTPOOL_VERSION, "bridge",
                     json_bridge(front), "worlds", "id", front->handover->source.world, "state",
                     front->report.joined ? "running" : "lost");
}

json_t *report_status(const Front *front, const Visitor *visitor) {
    bool of_bridge = front_is_of_bridge(front);
    json_t *status = memory_checked(of_bridge ? json_bridge_status(front)
                                              : json_status(visitor->answer->status));
    json_t *worlds = json_object_get(status, "worlds");
    for (size_t i = 0; i < json_array_size(worlds); i++) {
        json_t *world = json_array_get(worlds, i);
        if (!of_bridge) {
            const Gpool__WorldStatus *listed = visitor->answer->status->worlds[i];
            json_object_set_new(world, "id", json_sprintf("%s/%s", listed->team, listed->name));
        }
        const Feed *feed = feed_find(front, json_string_value(json_object_get(world, "id")));
        json_object_set_new(world, "browsers", json_integer(feed ? (json_int_t)feed->browsers : 0));
    }
    if (of_bridge || visitor->answer->status->you->role == GPOOL__ROLE__ROLE_ADMIN)
        json_object_set_new(status, "web_drops", json_counts(front->drops, DROP_NAMES));
    return status;
}
