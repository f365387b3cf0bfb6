#include "base/memory.h"
#include "host/agents.h"
#include "host/border.h"
#include "host/delegates.h"
#include "host/edits.h"
#include "host/errands.h"
#include "host/following.h"
#include "host/gallery.h"
#include "host/loader.h"
#include "host/managers.h"
#include "host/pacing.h"
#include "host/post_office.h"
#include "host/snapshots.h"

Host *host_new(World *world, const Gpool__WorldStart *start, RoutedOutlet outlet, double now,
               Error *error) {
    Host *host = memory_new(1, sizeof *host);
    host->world = world;
    host->outlet = outlet;
    host->asset_folder = start->folder;
    pacing_open(host, start->step);
    post_office_open(host, now);
    following_open(host, start->follows);
    world->paused = start->paused;
    world_set_tick(world, start->tick);
    host->started = now - world_time(world);
    managers_advance(world, world->tick);
    for (size_t i = 0; i < start->n_edits; i++)
        history_add(&host->history, start->edits[i]);
    if (start->revision == 0 || loader_restore(host, start, error))
        return host;
    host_free(host);
    return NULL;
}

void host_free(Host *host) {
    loader_close(host);
    delegates_free(host);
    border_close(host);
    worker_close(host->errands);
    crew_free(host->errand_crew);
    gallery_free(host->gallery);
    pacing_close(host);
    post_office_close(host);
    following_close(host);
    unpacker_clear(&host->unpacker);
    history_clear(&host->history);
    watch_clear(&host->watch);
    for (size_t i = 0; i < host->agent_count; i++) {
        if (host->agents[i]->ghost) // a rider is not among the world's
            world_remove_ghost(host->world, host->agents[i]->ghost);
        free(host->agents[i]);
    }
    free(host->agents);
    free(host);
}

void call_answer(const Call *call, Gpool__Reply *reply) {
    reply->id = call->id;
    reply->tick = call->host->world->tick;
    reply->revision = call->host->world->view->revision;
    Gpool__FleetStatus fleet;
    Gpool__PacketTotals packets;
    if (reply->body_case == GPOOL__REPLY__BODY_DONE ||
        reply->body_case == GPOOL__REPLY__BODY_JOINED) {
        reply->fleet = draft_fleet_status(call->host, &fleet);
        reply->packets = draft_packet_totals(call->host, &packets);
    }
    routed_send(&call->host->outlet, call->route, reply);
    reply->fleet = NULL;
    reply->packets = NULL;
}

void call_refuse(const Call *call, Gpool__Refusal__Cause cause, const char *text) {
    PlainReply room;
    call_answer(call, reply_refusal(&room, cause, text));
}

void host_receive(Host *host, const Route *route, const uint8_t *bytes, size_t size, double now) {
    pacing_follow(host, now);
    Call call = {host, route, host_agent_at(host, route), 0, now};
    if (call.agent)
        call.agent->heard = now;
    PlainReply refusal;
    const Gpool__Request *request = unpack_request(&host->unpacker, bytes, size, &refusal);
    if (pacing_postpones(host, route, request, bytes, size))
        return;
    call.id = request ? request->id : refusal.reply.id;
    if (request)
        answer_request(&call, request);
    else
        call_answer(&call, &refusal.reply);
}

bool host_is_working(const Host *host) {
    return errands_backlog(host) > 0 || loader_is_busy(host);
}

double host_advance(Host *host, double now) {
    host->now = now;
    double due = pacing_advance(host, now);
    due = lesser(due, following_advance(host, now));
    due = lesser(due, border_advance(host, now));
    due = lesser(due, post_office_advance(host, now));
    due = lesser(due, delegates_advance(host, now));
    due = lesser(due, loader_advance(host, now));
    if (errands_backlog(host) > 0)
        worker_finish(host->errands);
    for (size_t i = host->agent_count; i-- > 0;) {
        Agent *agent = host->agents[i];
        if (now >= agent->heard + AGENT_SILENCE)
            host_dismiss(host, agent);
        else
            due = lesser(
                due, lesser(agent->heard + AGENT_SILENCE, subscription_advance(host, agent, now)));
    }
    return due;
}
