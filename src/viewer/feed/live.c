// A running world: a server's, a bridge's own, or one that the viewer starts from a scene file.
#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"
#include "host/beacon.h"
#include "host/bundle.h"
#include "host/own_world.h"
#include "net/route.h"
#include "record/replica_feed.h"
#include "viewer/feed/asides.h"
#include "viewer/feed/darkroom.h"
#include "viewer/feed/download.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const double PERIOD = 1.0 / 30, PEEK_PERIOD = 0.1;
static const double LOST_AFTER = 1.5, EDIT_PATIENCE = 10;

typedef struct {
    Feed feed;
    Options options;
    Identity identity;
    char *cache; // of a server's files
    Connection connection;
    double peek_at;
    Darkroom darkroom;
    Scene *own_scene; // NULL unless the viewer runs the world
    OwnWorld own;
    double look_for_bridge_at, edit_sent, opened;
    Gpool__Reply *news; // the newest snapshot with edits, until the mirror has them
    char *scene_text;   // the world's, if it has sent that
    Download *download; // the newest; may be NULL
    bool fetched_for_news, told_of_bridge, lost;
} Live;

static void forget_news(Live *live) {
    if (live->news)
        gpool__reply__free_unpacked(live->news, NULL);
    live->news = NULL;
    live->fetched_for_news = false;
}

static void take_snapshot(void *context, const Gpool__Reply *reply, const uint8_t *bytes,
                          size_t size) {
    Live *live = context;
    const Gpool__Snapshot *snapshot = reply->snapshot;
    if (!replica_take_snapshot(&live->feed.replica, reply, clock_now()))
        live->connection.session.revision = 0;
    if (snapshot->has_obstacles && (!snapshot->edits || !snapshot->setting))
        error_set(&live->connection.session.refusal, ERROR_LINK,
                  "the server is too old for the viewer; update it");
    if (!snapshot->edits || !snapshot->setting)
        return;
    if (snapshot->setting->text[0]) {
        free(live->scene_text);
        live->scene_text = string_copy(snapshot->setting->text);
    }
    forget_news(live);
    live->news = gpool__reply__unpack(NULL, size, bytes);
}

static bool connect_to(Live *live, const char *address, Error *error) {
    const char *world = live->options.world;
    if (address)
        snprintf(live->identity.server, sizeof live->identity.server, "%s", address);
    connection_close(&live->connection);
    if (!connection_open(&live->connection, &live->identity, world ? world : "", error))
        return false;
    live->connection.take_reply = asides_take_reply;
    live->connection.context = &live->feed;
    Session *session = &live->connection.session;
    session->listener = (SessionListener){.snapshot = take_snapshot, .context = live};
    session->detail = GPOOL__DETAIL__DETAIL_EDITS;
    session_watch(session, PERIOD);
    live->opened = clock_now();
    return true;
}

// With `load`, the mirror starts again from the scene that came.
static bool take_delivery(Live *live, const Delivery *delivery, bool load, Error *error) {
    Feed *feed = &live->feed;
    if (!delivery->fetched) {
        *error = delivery->error;
        return false;
    }
    feed->may_save = feed->may_edit = delivery->may_edit;
    snprintf(feed->origin, sizeof feed->origin, "%s on the server, as a %s", live->options.world,
             feed->may_edit ? "member" : "spectator");
    if (!load)
        return true;
    const FileList *list = &delivery->files;
    Scene *scene = bundle_open_scene(list->files, list->count, live->cache, error);
    return scene && mirror_load(&feed->mirror, scene, &NOTIFY_STDERR, error);
}

static bool lacks_files(const Live *live, const Gpool__Witness *edits) {
    bool lacks = false;
    for (size_t i = 0; live->cache && i < edits->n_edits; i++)
        for (size_t j = 0; !lacks && j < edits->edits[i]->n_files; j++) {
            const char *hash = edits->edits[i]->files[j]->hash;
            char *path = string_format("%s/%s", live->cache, hash);
            lacks = hash_is_valid(hash) && access(path, R_OK) != 0;
            free(path);
        }
    return lacks;
}

static bool load_sent_scene(Live *live, Error *error) {
    Scene *scene = scene_parse(live->options.file, live->scene_text ? live->scene_text : "", error);
    return scene && mirror_load(&live->feed.mirror, scene, &NOTIFY_STDERR, error);
}

// The news waits for a download that began after it came, if it needs one.
static bool awaits_files(Live *live, bool same_scene) {
    if (live->download && !download_result(live->download))
        return true;
    if (!live->cache || live->fetched_for_news ||
        (same_scene && !lacks_files(live, live->news->snapshot->edits)))
        return false;
    notify(&live->feed.notifier, "fetching the world's new files");
    download_drop(live->download);
    live->download = download_start(&live->identity, live->options.world, live->cache);
    return live->fetched_for_news = true;
}

// The scene's file may have changed since the bridge read it, or a server's world been made anew.
static void take_news(Live *live) {
    Feed *feed = &live->feed;
    const Gpool__Snapshot *snapshot = live->news->snapshot;
    bool same = snapshot->setting->fingerprint == random_mix_text(0, feed->mirror.scene->text);
    if (awaits_files(live, same))
        return;
    Error error;
    bool ready = live->fetched_for_news
                     ? take_delivery(live, download_result(live->download), !same, &error)
                     : same || load_sent_scene(live, &error);
    if (!ready || !mirror_take_edits(&feed->mirror, snapshot->edits,
                                     live->cache ? live->cache : "/dev/null", &error))
        notify(&feed->notifier, "warning: some of the world cannot be shown: %s", error.text);
    feed->current = true;
    forget_news(live);
}

static void take_answer(Live *live, double clock) {
    Feed *feed = &live->feed;
    const Gpool__Reply *answer = live->connection.answer;
    bool done = answer && answer->body_case == GPOOL__REPLY__BODY_EDITED;
    // An edit is done once the mirror has it too.
    bool waits = !answer || (done && feed->mirror.world->view->revision < answer->revision);
    if (feed->edit_state != EDIT_WAITING ||
        (waits && !live->lost && clock < live->edit_sent + EDIT_PATIENCE))
        return;
    bool refused = answer && answer->body_case == GPOOL__REPLY__BODY_REFUSAL;
    bool unsafe = refused && answer->refusal->cause == CAUSE(UNSAFE);
    feed->edit_state = done ? EDIT_DONE : unsafe ? EDIT_UNSAFE : EDIT_REFUSED;
    feed->unsaved |= done && live->own_scene;
    SHOWN_TEXT(feed->edit_answer, done      ? answer->edited->name
                                  : refused ? answer->refusal->text
                                            : "no answer came, so the edit may not have been made");
}

static void send_edit(Feed *feed, const Gpool__Edit *edit, double clock) {
    Live *live = (Live *)feed;
    bool sent = connection_begin_call(&live->connection, ASK(NULL, EDIT, edit, EDITED));
    feed->edit_state = sent ? EDIT_WAITING : EDIT_REFUSED;
    SHOWN_TEXT(feed->edit_answer, "the world cannot be reached");
    live->edit_sent = clock;
}

static void send_order(Feed *feed, Gpool__VehicleOrder *order, double clock) {
    asides_drive(&((Live *)feed)->connection.session, order, clock);
}

static bool join_bridge(Live *live, const char *address, Error *error) {
    if (live->own_scene)
        own_world_stop(&live->own);
    scene_free(live->own_scene);
    live->own_scene = NULL;
    snprintf(live->feed.origin, sizeof live->feed.origin, "the bridge's world");
    return connect_to(live, address, error);
}

static bool tend_own_world(Live *live, double clock, Error *error) {
    char address[WORLD_ADDRESS_SIZE];
    double wake_at = INFINITY;
    struct pollfd polled = own_world_prepare(&live->own, &wake_at);
    poll(&polled, 1, 0);
    // It ends with us, so it is never taken for stuck while we were busy ourselves.
    if (!own_world_service(&live->own, polled, live->feed.current, clock, error))
        return false;
    if (clock < live->look_for_bridge_at || live->told_of_bridge)
        return true;
    live->look_for_bridge_at = clock + 0.5;
    if (!beacon_find(live->options.file, address))
        return true;
    live->told_of_bridge = true;
    notify(&live->feed.notifier, live->feed.unsaved
                                     ? "a bridge has started on this scene; save, and view it again"
                                     : "a bridge has started on this scene; showing its world");
    return live->feed.unsaved || join_bridge(live, address, error);
}

static void note_trouble(Live *live, double clock) {
    Feed *feed = &live->feed;
    Error *refusal = &live->connection.session.refusal;
    double silence = clock - greater(feed->replica.heard, live->opened);
    bool lost = feed->current && silence > LOST_AFTER;
    const char *what = live->cache ? "server" : live->own_scene ? "world" : "bridge";
    feed->has_ended = lost && live->options.farewell;
    if (lost != live->lost && !feed->has_ended)
        notify(&feed->notifier, lost ? "lost the %s; trying again" : "the %s is back", what);
    live->lost = lost;
    feed->trouble[0] = '\0';
    if (feed->has_ended)
        SHOWN_TEXT(feed->trouble, live->options.farewell);
    else if (lost && refusal->kind)
        SHOWN_TEXT(feed->trouble, refusal->text);
    else if (lost)
        snprintf(feed->trouble, sizeof feed->trouble,
                 "Lost the %s: this picture is %.0f s old. Trying again…", what, silence);
    else if (feed->current)
        *refusal = (Error){0};
}

static bool advance(Feed *feed, double clock, Error *error) {
    Live *live = (Live *)feed;
    if (live->own_scene && !tend_own_world(live, clock, error))
        return false;
    if (feed->current && !live->lost && clock >= live->peek_at) {
        asides_peek(&live->connection.session, &feed->showcase, clock);
        live->peek_at = clock + PEEK_PERIOD;
    }
    connection_pump(&live->connection);
    if (!feed->current && live->connection.session.refusal.kind) {
        *error = live->connection.session.refusal;
        return false;
    }
    if (!feed->current && live->options.attach && clock > live->opened + 120)
        return FAIL(error, ERROR_LINK, "no world answers at %s", live->options.attach);
    note_trouble(live, clock);
    if (live->news)
        take_news(live);
    take_answer(live, clock);
    const Replica *replica = &feed->replica;
    double since = clamp(clock - replica->heard, 0, LOST_AFTER);
    double time = replica->time + (replica->paused ? 0 : lesser(since, 0.25));
    // Jitter must not make things that move step back.
    feed->world_time = time < feed->world_time && time > feed->world_time - 0.1 && !replica->paused
                           ? feed->world_time
                           : time;
    feed->now = replica->heard + since;
    darkroom_work(&live->darkroom, feed, clock);
    return true;
}

static void close_live(Feed *feed) {
    Live *live = (Live *)feed;
    connection_close(&live->connection);
    if (live->own_scene)
        own_world_stop(&live->own);
    scene_free(live->own_scene);
    forget_news(live);
    download_drop(live->download);
    showcase_choose(&feed->showcase, "", "");
    mirror_clear(&feed->mirror);
    replica_clear(&feed->replica);
    free(live->scene_text);
    free(live->cache);
    free(live);
}

static bool open_server(Live *live, Error *error) {
    if (!identity_load(live->options.identity, live->options.server, &live->identity, error) ||
        !(live->cache = transfer_cache_folder(error)))
        return false;
    Delivery delivery = download_now(&live->identity, live->options.world, live->cache);
    bool loaded = take_delivery(live, &delivery, true, error);
    file_list_clear(&delivery.files);
    return loaded && connect_to(live, NULL, error);
}

static bool open_scene(Live *live, Error *error) {
    Feed *feed = &live->feed;
    const Options *options = &live->options;
    char address[WORLD_ADDRESS_SIZE];
    Scene *scene = scene_load(options->file, error);
    feed->may_edit = feed->may_save = true;
    if (!scene || !mirror_load(&feed->mirror, scene, &NOTIFY_STDERR, error))
        return false;
    if (options->attach || beacon_find(options->file, address))
        return join_bridge(live, options->attach ? options->attach : address, error);
    snprintf(feed->origin, sizeof feed->origin, "the scene, with no bridge");
    live->own_scene = scene_parse(scene->path, scene->text, error);
    return live->own_scene &&
           own_world_start(&live->own, live->own_scene, world_listener_open(error), 0,
                           (Notifier){0}, clock_now(), error) &&
           connect_to(live, live->own.address, error);
}

Feed *live_open(const Options *options, Notifier notifier, Error *error) {
    Live *live = memory_new(1, sizeof *live);
    live->feed.notifier = notifier;
    live->feed.replica.keeps_departed = true;
    live->feed.advance = advance;
    live->feed.edit = send_edit;
    live->feed.drive = send_order;
    live->feed.close = close_live;
    live->options = *options;
    if (options->world ? open_server(live, error) : open_scene(live, error))
        return &live->feed;
    close_live(&live->feed);
    return NULL;
}
