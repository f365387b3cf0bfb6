#include "web/feed.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "client/transfer.h"
#include "record/replica_feed.h"
#include "web/soundings.h"
#include "web/topics.h"

#include <stdio.h>

static const double FRAME_PERIOD = 0.1, WORLD_SILENCE = 2, LOAD_AGAIN_AFTER = 5;
static const uint64_t FIRST_PROBE_ID = FIRST_CALL_ID + (UINT64_C(1) << 60); // far above any call's

typedef struct {
    const FeedSetup *setup;
    FILE *output;
    double started, load_at;
    Connection connection;
    Replica replica;
    uint64_t fingerprint; // of the scene
    Outlines outlines;
    Soundings soundings;
    uint64_t probe_id; // of the last request
    json_t *told;      // for each topic, a hash of its last value
} Watcher;

// Takes over the value.
static void tell(Watcher *watcher, const char *topic, json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_int_t hash = text ? (json_int_t)(random_mix_text(0, text) >> 1) : 0;
    if (text && hash != json_integer_value(json_object_get(watcher->told, topic))) {
        fprintf(watcher->output, "%s %s\n", topic, text);
        json_object_set_new(watcher->told, topic, json_integer(hash));
    }
    free(text);
    json_decref(value);
}

static void sound(Watcher *watcher) {
    Gpool__Probe probe;
    if (!soundings_ask(&watcher->soundings, &watcher->replica, clock_now(), &probe))
        return;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = ++watcher->probe_id;
    request.body_case = GPOOL__REQUEST__BODY_PROBE;
    request.probe = &probe;
    session_send(&watcher->connection.session, &request, clock_now());
}

static void take_reply(void *context, const Gpool__Reply *reply) {
    Watcher *watcher = context;
    const char *topic = NULL;
    json_t *value = reply->id == watcher->probe_id && reply->body_case == GPOOL__REPLY__BODY_PROBED
                        ? soundings_take(&watcher->soundings, reply->probed, &topic)
                        : NULL;
    if (value)
        tell(watcher, topic, value);
    sound(watcher);
}

static void forget_soundings(Watcher *watcher) {
    static const char *const topics[] = {"site", "terrain", "currents"};
    watcher->soundings = (Soundings){0};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (json_object_get(watcher->told, topics[i]))
            tell(watcher, topics[i], json_object());
}

static void take_snapshot(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                          size_t size) {
    (void)bytes, (void)size;
    Watcher *watcher = context;
    const Gpool__Snapshot *snapshot = reply->snapshot;
    Replica *replica = &watcher->replica;
    if (snapshot->setting && snapshot->setting->fingerprint != watcher->fingerprint) {
        watcher->fingerprint = snapshot->setting->fingerprint; // another world has taken the name
        outlines_clear(&watcher->outlines);
        forget_soundings(watcher);
        replica_clear(replica);
    }
    Sight sight = {replica, snapshot, &watcher->outlines, replica->heard};
    if (!replica_take_snapshot(replica, reply, clock_now() - watcher->started))
        watcher->connection.session.revision = 0;
    if (snapshot->has_obstacles)
        outlines_choose(&watcher->outlines, snapshot);
    if (snapshot->setting)
        soundings_take_setting(&watcher->soundings, snapshot->setting);
    sound(watcher);
    bool due[] = {[EVERY_SNAPSHOT] = true,
                  [EVERY_FIFTH_SNAPSHOT] = replica->snapshots % 5 == 1,
                  [EVERY_REVISION] = snapshot->has_obstacles};
    for (const Topic *topic = TOPICS; topic->name; topic++)
        if (due[topic->cadence])
            tell(watcher, topic->name, topic->describe(&sight));
    tell(watcher, "link", json_pack("{sb ss}", "live", true, "cause", ""));
    fflush(watcher->output);
}

// With every file that the world has by now.
static Scene *open_scene(Watcher *watcher, Error *error) {
    const FeedSetup *setup = watcher->setup;
    const Handover *handover = setup->handover;
    if (handover->scene_text[0])
        return scene_parse(handover->source.scene_path, handover->scene_text, error);
    char *folder = setup->folder[0] ? string_copy(setup->folder) : transfer_cache_folder(error);
    FileList list = {0};
    Scene *scene = folder && transfer_down(&watcher->connection, setup->world, folder, &list, error)
                       ? setup->open_bundle(list.files, list.count, folder, error)
                       : NULL;
    file_list_clear(&list);
    free(folder);
    return scene;
}

static void load_meshes(Watcher *watcher) {
    Error error;
    Scene *scene = open_scene(watcher, &error);
    if (!scene) {
        watcher->load_at = clock_now() + LOAD_AGAIN_AFTER;
        return;
    }
    outlines_load(&watcher->outlines, scene);
    scene_free(scene);
    tell(watcher, "meshes", describe_meshes(&watcher->outlines));
}

static void tell_of_silence(Watcher *watcher) {
    Error *refusal = &watcher->connection.session.refusal;
    text_make_printable(refusal->text);
    const char *cause = refusal->kind                ? refusal->text
                        : watcher->replica.snapshots ? "the world does not answer"
                                                     : "the world is still loading";
    tell(watcher, "link", json_pack("{sb ss}", "live", false, "cause", cause));
    *refusal = (Error){0}; // if it still holds, the server says it again
}

bool web_feed(const FeedSetup *setup, Error *error) {
    static Watcher watcher; // it lasts as long as the process
    watcher = (Watcher){setup, memory_checked(fdopen(FEED_OUTPUT_DESCRIPTOR, "w")), clock_now(),
                        .probe_id = FIRST_PROBE_ID, .told = json_object()};
    const Identity *identity = &setup->handover->source.identity;
    Connection *connection = &watcher.connection;
    if (!connection_open(connection, identity, identity->server_key[0] ? setup->world : "", error))
        return false;
    connection->session.listener =
        (SessionListener){.snapshot = take_snapshot, .context = &watcher};
    connection->take_reply = take_reply;
    connection->context = &watcher;
    connection->session.detail = GPOOL__DETAIL__DETAIL_ROBOTS;
    session_watch(&connection->session, FRAME_PERIOD);
    for (double complained = 0; fflush(watcher.output) == 0;) {
        double due = connection_pump(connection), now = clock_now();
        if (outlines_are_missing(&watcher.outlines) && now >= watcher.load_at) {
            load_meshes(&watcher);
        } else if (now >
                   greater(watcher.started + watcher.replica.heard, complained) + WORLD_SILENCE) {
            tell_of_silence(&watcher);
            complained = now;
        } else {
            clock_poll_until(&(struct pollfd){channel_descriptor(connection->channel), POLLIN, 0},
                             1, due);
        }
    }
    return FAIL(error, ERROR_LINK, "nobody reads the feed");
}
