// What the world does for those who record it or watch it.
#include "host/fleet_messages.h"
#include "host/gallery.h"
#include "host/host_state.h"
#include "host/pacing.h"
#include "host/snapshots.h"

// `self` is left out of the company.
static Gpool__Witness *draft_witness(const Host *host, bool with_edits, const Ghost *self,
                                     Scratch *scratch) {
    const World *world = host->world;
    const Manifest *files = world->scene->files;
    Gpool__Witness *witness = draft_edits(host, scratch);
    if (!with_edits) {
        gpool__witness__init(witness);
        witness->revision = world->view->revision;
    }
    witness->files = scratch_new(scratch, with_edits ? files->count : 0, sizeof(char *));
    for (; with_edits && witness->n_files < files->count; witness->n_files++)
        witness->files[witness->n_files] = files->files[witness->n_files].name;
    witness->company = scratch_new(scratch, world->ghost_count, sizeof(void *));
    GhostDraft *drafts = scratch_new(scratch, world->ghost_count, sizeof *drafts);
    for (size_t i = 0; i < world->ghost_count; i++)
        if (world->ghosts[i] != self && world->ghosts[i]->placed)
            witness->company[witness->n_company++] = draft_ghost(&drafts[i], world->ghosts[i]);
    return witness;
}

static void send_witness(const Call *call, Gpool__Nearby *nearby, Scratch *scratch) {
    Agent *agent = call->agent;
    const World *world = call->host->world;
    bool edited = agent->witnessed_revision != world->view->revision;
    bool has_company = world->moving_count > world->mover_count + agent->ghost->placed;
    if (!agent->witness || !(edited || has_company || agent->had_company || nearby))
        return;
    Gpool__Snapshot snapshot = GPOOL__SNAPSHOT__INIT;
    snapshot.witness = draft_witness(call->host, edited, agent->ghost, scratch);
    snapshot.witness->nearby = nearby;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_SNAPSHOT;
    reply.snapshot = &snapshot;
    call_answer(&(Call){.host = call->host, .route = call->route}, &reply);
    agent->witnessed_revision = world->view->revision;
    agent->had_company = has_company;
}

void tell_witness(const Call *call, const SenseRequest *request) {
    Host *host = call->host;
    if (!call->agent->witness && !host->recorder)
        return;
    Scratch scratch = {0};
    Gpool__Nearby *nearby = draft_nearby(host->world, call->agent->ghost, request, &scratch);
    if (nearby)
        recorder_message(host->recorder, "/nearby", &nearby->base);
    send_witness(call, nearby, &scratch);
    scratch_clear(&scratch);
}

void record_edits(const Host *host) {
    if (!host->recorder)
        return;
    Scratch scratch = {0};
    recorder_witness(host->recorder, draft_witness(host, true, NULL, &scratch));
    scratch_clear(&scratch);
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
