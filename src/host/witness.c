// What the world does for those who record it or watch it.
#include "base/memory.h"
#include "host/fleet_messages.h"
#include "host/gallery.h"
#include "host/host_state.h"
#include "host/pacing.h"
#include "net/messages.h"

#include <string.h>

void *message_copy(const ProtobufCMessage *message) {
    uint8_t *bytes = memory_new(protobuf_c_message_get_packed_size(message) + 1, 1);
    void *copy = protobuf_c_message_unpack(message->descriptor, NULL,
                                           protobuf_c_message_pack(message, bytes), bytes);
    free(bytes);
    return memory_checked(copy);
}

static bool outdates(const Gpool__Edit *edit, const Gpool__Edit *earlier) {
    return edit->action == ACTION(RESET) ||
           (strcmp(edit->name, earlier->name) == 0 &&
            (edit->action == ACTION(REMOVE) ||
             (edit->action == ACTION(MOVE) && earlier->action == ACTION(MOVE))));
}

void history_add(Host *host, const Gpool__Edit *edit) {
    History *history = &host->history;
    size_t kept = 0;
    bool was_added = false;
    for (size_t i = 0; i < history->count; i++) {
        Gpool__Edit *earlier = history->edits[i];
        // The removal of one of the scene's own obstacles stays, whatever takes its name later.
        if (!outdates(edit, earlier) ||
            (earlier->action == ACTION(REMOVE) && edit->action != ACTION(RESET))) {
            history->edits[kept++] = earlier;
            continue;
        }
        was_added |= earlier->action == ACTION(ADD);
        gpool__edit__free_unpacked(earlier, NULL);
    }
    history->edits = memory_reserve(history->edits, &history->capacity, kept + 1, sizeof(void *));
    if (edit->action == ACTION(ADD) || edit->action == ACTION(MOVE) ||
        (edit->action == ACTION(REMOVE) && !was_added))
        history->edits[kept++] = message_copy(&edit->base);
    history->count = kept;
    if (history->latest)
        gpool__edit__free_unpacked(history->latest, NULL);
    history->latest = message_copy(&edit->base);
}

void history_clear(History *history) {
    for (size_t i = 0; i < history->count; i++)
        gpool__edit__free_unpacked(history->edits[i], NULL);
    if (history->latest)
        gpool__edit__free_unpacked(history->latest, NULL);
    free(history->edits);
}

// The caller frees its `files` and `company`. `self` is left out of the company.
static Gpool__Witness draft_witness(const Host *host, bool with_edits, const Ghost *self) {
    const World *world = host->world;
    Gpool__Witness witness = GPOOL__WITNESS__INIT;
    witness.revision = world->view->revision;
    if (with_edits) {
        witness.has_edits = true;
        witness.n_edits = host->history.count;
        witness.edits = host->history.edits;
        witness.latest = host->history.latest;
        witness.n_files = world->scene->files->count;
        witness.files = memory_new(witness.n_files, sizeof(char *));
        for (size_t i = 0; i < witness.n_files; i++)
            witness.files[i] = world->scene->files->files[i].name;
    }
    typedef struct {
        Gpool__Ghost message;
        Gpool__Pose pose;
    } GhostDraft;
    witness.company = memory_new(world->ghost_count, sizeof(void *) + sizeof(GhostDraft));
    GhostDraft *draft = (GhostDraft *)(witness.company + world->ghost_count);
    for (size_t i = 0; i < world->ghost_count; i++) {
        Ghost *ghost = world->ghosts[i];
        if (ghost == self || !ghost->placed)
            continue;
        *draft = (GhostDraft){GPOOL__GHOST__INIT, draft_pose(ghost->pose)};
        draft->message.name = ghost->spec.name;
        draft->message.radius = ghost->spec.radius;
        draft->message.pose = &draft->pose;
        witness.company[witness.n_company++] = &draft++->message;
    }
    return witness;
}

static void send_witness(const Call *call, Gpool__Nearby *nearby) {
    Agent *agent = call->agent;
    const World *world = call->host->world;
    bool edited = agent->witnessed_revision != world->view->revision;
    bool has_company = world->moving_count > world->mover_count + agent->ghost->placed;
    if (!agent->witness || !(edited || has_company || agent->had_company || nearby))
        return;
    Gpool__Witness witness = draft_witness(call->host, edited, agent->ghost);
    witness.nearby = nearby;
    Gpool__Snapshot snapshot = GPOOL__SNAPSHOT__INIT;
    snapshot.witness = &witness;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_SNAPSHOT;
    reply.snapshot = &snapshot;
    call_answer(&(Call){.host = call->host, .route = call->route}, &reply);
    agent->witnessed_revision = witness.revision;
    agent->had_company = has_company;
    free(witness.files);
    free(witness.company);
}

void tell_witness(const Call *call, const SenseRequest *request) {
    Host *host = call->host;
    if (!call->agent->witness && !host->recorder)
        return;
    Scratch scratch = {0};
    Gpool__Nearby *nearby = draft_nearby(host->world, call->agent->ghost, request, &scratch);
    if (nearby)
        recorder_message(host->recorder, "/nearby", &nearby->base);
    send_witness(call, nearby);
    scratch_clear(&scratch);
}

Gpool__Witness *draft_edits(const Host *host, Scratch *scratch) {
    Gpool__Witness *witness = scratch_new(scratch, 1, sizeof *witness);
    gpool__witness__init(witness);
    witness->revision = host->world->view->revision;
    witness->has_edits = true;
    witness->n_edits = host->history.count;
    witness->edits = host->history.edits;
    witness->latest = host->history.latest;
    return witness;
}

void record_edits(const Host *host) {
    if (!host->recorder)
        return;
    Gpool__Witness witness = draft_witness(host, true, NULL);
    recorder_witness(host->recorder, &witness);
    free(witness.files);
    free(witness.company);
}

void record_sense(const Call *call, const SenseRequest *request, const SenseReply *reply) {
    if (!call->host->recorder)
        return;
    Result result;
    moment_from_request(&result, request);
    moment_settle(&result, &call->agent->ghost->spec, reply);
    recorder_sample(call->host->recorder, call->agent->track, &result);
}

void host_record(Host *host, Recorder *recorder) {
    host->recorder = recorder;
    fleet_log_start(&host->pacing->log, recorder, host->world, 0);
    fleet_log_step(&host->pacing->log, host->world, true);
    record_edits(host);
    for (size_t i = 0; i < host->agent_count; i++) {
        Agent *agent = host->agents[i];
        if (!agent->ghost)
            continue;
        agent->track = recorder_add_robot(recorder, &agent->ghost->spec);
        recorder_event(recorder, "joined", agent->ghost->spec.name, agent->route.badge.who);
    }
}

void answer_poolside(const Call *call, const Gpool__Poolside *poolside) {
    Host *host = call->host;
    if (!call->agent || !call->agent->ghost) {
        call_refuse(call, CAUSE(NOT_JOINED), "join first");
        return;
    }
    watch_take_poolside(&host->watch, host->world, call->agent->ghost, poolside, call->now);
    Gpool__Audience audience = GPOOL__AUDIENCE__INIT;
    audience.present = watch_is_wanted(&host->watch, call->now);
    const Devices *devices = call->agent->ghost->devices;
    char *watched[MOST_SENSORS];
    audience.watched = watched;
    for (size_t i = 0; i < devices->count && audience.n_watched < MOST_SENSORS; i++)
        if (gallery_is_watched(call, devices->items[i].name))
            watched[audience.n_watched++] = (char *)devices->items[i].name;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_AUDIENCE;
    reply.audience = &audience;
    call_answer(call, &reply);
}
