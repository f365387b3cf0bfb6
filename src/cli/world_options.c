#include "cli/world_options.h"

#include "base/clock.h"
#include "bridge/afar/kept_world.h"
#include "client/transfer.h"
#include "host/bundle.h"
#include "net/route.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const double OFFLINE_AFTER = 3; // seconds

// The first trip wakes the world, and does not count. That it is "not joined" is answer enough.
static bool measure_round_trip(Connection *connection, WorldSource *source, Error *error) {
    enum { TRIPS = 6 };
    double trips[TRIPS];
    size_t count = source->local ? 2 : TRIPS; // then nothing is decided by it
    for (size_t i = 0; i < count; i++) {
        double start = clock_now();
        const Gpool__Reply *reply = connection_call(
            connection, ASK(source->name, HEARTBEAT, NULL, REFUSAL), SERVER_PATIENCE, error);
        if (reply && reply->refusal->cause != GPOOL__REFUSAL__CAUSE__NOT_JOINED)
            refusal_to_error(reply->refusal, error);
        if (!reply || reply->refusal->cause != GPOOL__REFUSAL__CAUSE__NOT_JOINED)
            return false;
        trips[i] = clock_now() - start;
    }
    source->round_trip = quantile(trips + 1, count - 1, 0.5);
    return true;
}

// The edits last known stand until the world tells of its own, if they are of this scene.
static bool fetch_world(Connection *connection, WorldSource *source, Error *error) {
    FileList list = {0};
    bool fetched =
        transfer_down(connection, source->name, source->cache, &list, error) &&
        measure_round_trip(connection, source, error) &&
        (source->scene = bundle_open_scene(list.files, list.count, source->cache, error));
    Gpool__KeptWorld *fresh = fetched ? kept_world_new(list.files, list.count) : NULL;
    if (fresh && !(source->kept && kept_worlds_match(fresh, source->kept))) {
        kept_world_free(source->kept);
        source->kept = fresh;
    } else {
        kept_world_free(fresh);
    }
    file_list_clear(&list);
    return fetched;
}

static bool is_shut_out(Connection *connection) {
    const Gpool__Reply *answer = connection->answer;
    if (answer && answer->body_case == GPOOL__REPLY__BODY_REFUSAL)
        return answer->refusal->cause == CAUSE(NOT_FOUND) ||
               answer->refusal->cause == CAUSE(FORBIDDEN);
    return channel_trouble(connection->channel, &(Error){0}) == TROUBLE_KEY_REFUSED;
}

static void go_offline(WorldSource *source, const Error *cause) {
    char when[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){source->kept->heard}, &parts))
        strftime(when, sizeof when, "%Y-%m-%d %H:%M", &parts);
    notify(&NOTIFY_STDERR, "warning: %s", cause->text);
    notify(&NOTIFY_STDERR, "starting from the cache, with the world as it was at %s UTC", when);
    source->offline = true;
}

static bool reach_world(Connection *connection, WorldSource *source, Error *error) {
    Error lack = {0};
    if (source->local)
        source->kept = kept_world_read(source->kept_path, source->cache, &lack);
    // With somewhere else to turn, it does not wait long for a server that is silent.
    if ((!source->kept ||
         connection_call(connection, ASK("", HEARTBEAT, NULL, DONE), OFFLINE_AFTER, error)) &&
        fetch_world(connection, source, error))
        return true;
    Error cause = *error;
    if (cause.kind == ERROR_INPUT) // no outage: the scene or the cache's folder is at fault
        return false;
    if (is_shut_out(connection))
        unlink(source->kept_path);
    else if (source->kept)
        go_offline(source, &cause);
    else if (source->local)
        error_set(error, cause.kind, "%s. Nor can it start offline: %s", cause.text, lack.text);
    else if (access(source->kept_path, R_OK) == 0)
        error_set(error, cause.kind, "%s. With --local it would start from the cache", cause.text);
    return source->offline;
}

static bool open_far_world(WorldSource *source, Error *error) {
    if (!(source->cache = transfer_cache_folder(error)))
        return false;
    source->kept_path = kept_world_path(source->cache, &source->identity, source->name);
    Connection connection = {0};
    bool reached = connection_open(&connection, &source->identity, "", error) &&
                   reach_world(&connection, source, error);
    connection_close(&connection);
    if (reached && source->offline)
        source->scene =
            bundle_open_scene(source->kept->files, source->kept->n_files, source->cache, error);
    return source->scene;
}

bool world_source_open(const Arguments *arguments, WorldSource *source, Error *error) {
    *source = (WorldSource){.name = option_text(arguments, "world"),
                            .local = option_text(arguments, "local")};
    if ((arguments->count > 0) == (source->name != NULL))
        return FAIL(
            error, ERROR_INPUT,
            "name either a scene file, or a server's world with --as IDENTITY --world NAME");
    if (source->local && option_text(arguments, "no-local"))
        return FAIL(error, ERROR_INPUT, "give --local or --no-local, not both");
    if (source->local && !source->name)
        return FAIL(error, ERROR_INPUT,
                    "a scene file's world is beside the robot already; --local is for --world");
    if (source->name)
        return server_read_identity(arguments, &source->identity, error) &&
               open_far_world(source, error);
    source->scene = scene_load(arguments->operands[0], error);
    return source->scene;
}

bool world_source_settle(const Arguments *arguments, WorldSource *source, double deadline,
                         bool drives, Error *error) {
    if (source->local && drives)
        return FAIL(error, ERROR_INPUT,
                    "a virtual vehicle moves in the server's world, so no replica can answer for "
                    "it; leave out --local");
    source->local |= source->name && !drives && !option_text(arguments, "no-local") &&
                     deadline_for(source->round_trip) > deadline + 1e-9;
    return true;
}

void world_source_close(WorldSource *source) {
    scene_free(source->scene);
    kept_world_free(source->kept);
    free(source->cache);
    free(source->kept_path);
}
