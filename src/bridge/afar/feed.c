#include "bridge/afar/feed.h"

#include "base/memory.h"
#include "bridge/afar/call_ids.h"
#include "bridge/afar/kept_world.h"
#include "host/bundle.h"
#include "host/host_state.h"
#include "world/edit.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static const double ASK_AGAIN_AFTER = 2, HELD_PERIOD = 0.2; // seconds

static void draft_start(Feed *feed) {
    const Gpool__KeptWorld *kept = feed->kept;
    Gpool__WorldStart *start = &feed->start;
    gpool__world_start__init(start);
    start->follows = true;
    start->path = feed->setup->source->scene->path;
    start->folder = feed->setup->source->cache;
    start->n_files = kept->n_files;
    start->files = kept->files;
    start->n_edits = kept->edits->n_edits;
    start->edits = kept->edits->edits;
    start->revision = kept->edits->revision;
}

// So that a recording finds them when the replica's witness names them.
static void list_added_files(const Feed *feed) {
    const Gpool__Witness *edits = feed->kept->edits;
    for (size_t i = 0; feed->setup->recorder && i < edits->n_edits; i++) {
        Gpool__File **files = edits->edits[i]->files;
        for (size_t j = 0; j < edits->edits[i]->n_files; j++) {
            char *name = string_format("%s/%s", files[0]->hash, files[j]->name);
            char *path = string_format("%s/%s", feed->start.folder, files[j]->hash);
            manifest_add(feed->setup->source->scene->files, name, path);
            free(name);
            free(path);
        }
    }
}

bool feed_open(Feed *feed, const WorldLineSetup *setup, OwnWorld *replica, Session *near,
               Session *far, double now, Error *error) {
    const WorldSource *source = setup->source;
    *feed = (Feed){setup,
                   replica,
                   near,
                   far,
                   depot_open(source->cache, source->kept_path, source->kept, far, setup->notifier),
                   .kept = message_copy(&source->kept->base)};
    draft_start(feed);
    list_added_files(feed);
    return own_world_start_replica(replica, source->scene, &feed->start, setup->notifier, now,
                                   error);
}

void feed_close(Feed *feed) {
    if (!feed->depot)
        return;
    if (feed->worth_keeping) // for its clock
        depot_keep(feed->depot, feed->kept);
    depot_close(feed->depot);
    kept_world_free(feed->kept);
    kept_world_free(feed->coming);
}

void feed_forget(Feed *feed) {
    feed->worth_keeping = false;
    depot_keep(feed->depot, NULL);
}

static void send_follow(Feed *feed, Gpool__Follow *follow, double now) {
    follow->edits = feed->briefed ? NULL : feed->kept->edits;
    if (!feed->near->joined || !afar_ask(feed->near, follow->edits ? ID_OF_EDITS : ID_OF_NEWS,
                                         GPOOL__REQUEST__BODY_FOLLOW, follow, now))
        return;
    feed->briefed = true;
    feed->followed = now;
}

void feed_brief(Feed *feed, double now) {
    feed->briefed &= feed->near->joined;
    bool asks = feed->held[0] && now >= feed->followed + HELD_PERIOD;
    if ((feed->briefed && !asks) || !feed->near->joined)
        return;
    feed->heard = feed->heard > 0 ? feed->heard : now;
    Gpool__Follow follow = GPOOL__FOLLOW__INIT;
    follow.paused = feed->kept->paused;
    follow.time = feed->kept->time + (follow.paused ? 0 : greater(0, now - feed->heard));
    follow.age = -1;
    send_follow(feed, &follow, now);
}

static void adopt_if_stocked(Feed *feed, double now) {
    Gpool__KeptWorld *coming = feed->coming, *old = feed->kept;
    if (!coming || !feed->has_bundle || !feed->has_edits || !depot_stock(feed->depot, coming, now))
        return;
    coming->time = old->time;
    coming->paused = old->paused;
    coming->heard = old->heard;
    feed->kept = coming;
    feed->coming = NULL;
    draft_start(feed);
    list_added_files(feed);
    if (!kept_worlds_match(coming, old)) {
        notify(&feed->setup->notifier,
               "warning: the world has been made again from another scene, which the replica now "
               "loads; the robot keeps its pool and sensors%s",
               feed->setup->recorder ? ", and the recording the scene that it began with" : "");
        own_world_reload(feed->replica);
        session_lose(feed->near);
    }
    kept_world_free(old);
    feed->briefed = false;
    feed->current = feed->worth_keeping = true;
    depot_keep(feed->depot, coming);
}

// Either may be NULL, for what was last heard.
static void expect(Feed *feed, const Gpool__Bundle *bundle, const Gpool__Witness *edits) {
    const Gpool__KeptWorld *last = feed->coming ? feed->coming : feed->kept;
    Gpool__KeptWorld *next = bundle ? kept_world_new(bundle->files, bundle->n_files)
                                    : kept_world_new(last->files, last->n_files);
    gpool__witness__free_unpacked(next->edits, NULL);
    next->edits = message_copy(edits ? &edits->base : &last->edits->base);
    kept_world_free(feed->coming);
    feed->coming = next;
}

bool feed_take_snapshot(Feed *feed, const Gpool__Snapshot *snapshot, double age, double now) {
    Gpool__KeptWorld *kept = feed->kept;
    kept->time = snapshot->time + (snapshot->paused ? 0 : age);
    kept->paused = snapshot->paused;
    kept->heard = time(NULL);
    feed->heard = now;
    if (snapshot->edits) {
        expect(feed, NULL, snapshot->edits);
        feed->has_edits = true;
        adopt_if_stocked(feed, now);
    }
    if (!feed->current)
        return false;
    Gpool__Follow follow = GPOOL__FOLLOW__INIT;
    follow.time = snapshot->time;
    follow.paused = snapshot->paused;
    follow.age = age;
    follow.traffic = snapshot->traffic;
    follow.ghosts = memory_new(snapshot->n_ghosts, sizeof(Gpool__Ghost *));
    for (size_t i = 0; i < snapshot->n_ghosts; i++)
        if (strcmp(snapshot->ghosts[i]->name, feed->setup->robot->name) != 0)
            follow.ghosts[follow.n_ghosts++] = snapshot->ghosts[i];
    send_follow(feed, &follow, now);
    free(follow.ghosts);
    return true;
}

void feed_take_far_reply(Feed *feed, const Gpool__Reply *reply, double now) {
    if (depot_take_reply(feed->depot, reply, now)) {
        feed->fetched = now;
    } else if (reply->id == ID_OF_BUNDLE && reply->body_case == GPOOL__REPLY__BODY_BUNDLE &&
               bundle_is_valid(reply->bundle->files, reply->bundle->n_files)) {
        expect(feed, reply->bundle, NULL);
        feed->has_bundle = true;
    }
}

static void tell_held(Feed *feed, const char *held) {
    const WorldLineSetup *setup = feed->setup;
    if (strcmp(held, feed->held) == 0)
        return;
    if (held[0])
        notify(&setup->notifier,
               "warning: holding back %s, which an edit would put on the robot, until it is "
               "%.1f m clear",
               held, SAFE_EDIT_GAP);
    else
        notify(&setup->notifier, "no longer holding back %s", feed->held);
    recorder_event(setup->recorder, held[0] ? "held back" : "let in", setup->robot->name,
                   held[0] ? held : feed->held);
    snprintf(feed->held, sizeof feed->held, "%s", held);
}

void feed_take_near_reply(Feed *feed, const Gpool__Reply *reply) {
    if ((reply->id == ID_OF_EDITS || reply->id == ID_OF_NEWS) &&
        reply->body_case == GPOOL__REPLY__BODY_DONE)
        tell_held(feed, reply->done->note);
    if (reply->id == ID_OF_EDITS && reply->body_case == GPOOL__REPLY__BODY_REFUSAL)
        notify(&feed->setup->notifier, "warning: the replica lacks an edit: %s",
               reply->refusal->text);
}

void feed_advance(Feed *feed, double now) {
    if (!feed->far->joined) { // what it next joins may be another world of the same name
        feed->has_bundle = feed->has_edits = feed->current = false;
        feed->bundle_due = 0;
        return;
    }
    if (!feed->has_edits) // they may have come before it had joined
        feed->far->revision = 0;
    if (!feed->has_bundle && now >= feed->bundle_due &&
        afar_ask(feed->far, ID_OF_BUNDLE, GPOOL__REQUEST__BODY_GET_BUNDLE, NULL, now))
        feed->bundle_due = now + ASK_AGAIN_AFTER;
    adopt_if_stocked(feed, now);
}
