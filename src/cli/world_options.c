#include "cli/world_options.h"

#include "base/clock.h"
#include "client/transfer.h"
#include "host/bundle.h"

#include <stdlib.h>

// The first trip wakes the world, and does not count. That it is "not joined" is answer enough.
static bool measure_round_trip(Connection *connection, WorldSource *source, Error *error) {
    enum { TRIPS = 6 };
    double trips[TRIPS];
    for (size_t i = 0; i < TRIPS; i++) {
        double start = clock_now();
        const Gpool__Reply *reply = connection_call(
            connection, ASK(source->name, HEARTBEAT, NULL, REFUSAL), SERVER_PATIENCE, error);
        if (reply && reply->refusal->cause != GPOOL__REFUSAL__CAUSE__NOT_JOINED)
            refusal_to_error(reply->refusal, error);
        if (!reply || reply->refusal->cause != GPOOL__REFUSAL__CAUSE__NOT_JOINED)
            return false;
        trips[i] = clock_now() - start;
    }
    source->round_trip = quantile(trips + 1, TRIPS - 1, 0.75);
    return true;
}

static bool fetch_world(WorldSource *source, Error *error) {
    Connection connection = {0};
    FileList list = {0};
    char *cache = transfer_cache_folder(error);
    bool fetched = cache && connection_open(&connection, &source->identity, "", error) &&
                   transfer_down(&connection, source->name, cache, &list, error) &&
                   (source->scene = bundle_open_scene(list.files, list.count, cache, error)) &&
                   measure_round_trip(&connection, source, error);
    file_list_clear(&list);
    connection_close(&connection);
    free(cache);
    return fetched;
}

bool world_source_open(const Arguments *arguments, WorldSource *source, Error *error) {
    *source = (WorldSource){.name = option_text(arguments, "world")};
    if ((arguments->count > 0) == (source->name != NULL))
        return FAIL(
            error, ERROR_INPUT,
            "name either a scene file, or a server's world with --as IDENTITY --world NAME");
    if (source->name)
        return server_read_identity(arguments, &source->identity, error) &&
               fetch_world(source, error);
    source->scene = scene_load(arguments->operands[0], error);
    return source->scene;
}

void world_source_close(WorldSource *source) {
    scene_free(source->scene);
}
