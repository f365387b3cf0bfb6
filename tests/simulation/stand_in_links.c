// The bridge's serial ports and sockets at the poolside, each with one peer.
#include "link/link.h"
#include "simulation/stand_ins.h"

#include <stdio.h>
#include <string.h>

enum { MOST_CABLES = 16 };

struct Link {
    Cable *cable;
    LinkCounters counters;
};

static Cable *cables[MOST_CABLES];
static size_t cable_count;

void cables_start(void) {
    cable_count = 0;
}

Cable *cable_new(void) {
    Cable *cable = RUN_NEW(Cable);
    snprintf(cable->name, sizeof cable->name, "cable-%zu", cable_count);
    cable->weather.latency = between(0.0002, 0.004);
    cable->inwards = (Way){.weather = &cable->weather, .fragile = true};
    cable->to_bridge = lane_new(cable);
    cable->to_bridge->closed = true;
    cable->datagrams = chance(0.5);
    return cables[cable_count++] = cable;
}

void cable_send(Cable *cable, uint64_t number, const void *bytes, size_t size) {
    way_send(&cable->inwards, cable->to_bridge, cable, number, bytes, size);
}

STAND_IN(Link *, link_open, const char *spec, const Notifier *notifier, Error *error) {
    (void)notifier;
    for (size_t i = 0; i < cable_count; i++) {
        if (strcmp(cables[i]->name, spec) == 0) {
            Link *link = RUN_NEW(Link);
            link->cable = cables[i];
            link->cable->to_bridge->closed = false;
            return link;
        }
    }
    error_set(error, ERROR_LINK, "there is no %s", spec);
    return NULL;
}

STAND_IN(void, link_close, Link *link) {
    link->cable->to_bridge->closed = true;
    lane_clear(link->cable->to_bridge);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is the real one's
STAND_IN(size_t, link_prepare, Link *link, struct pollfd *polls, double *wake_at) {
    (void)wake_at;
    polls[0] = (struct pollfd){link->cable->to_bridge->descriptor, POLLIN, 0};
    return 1;
}

// It spares the ends, so that the next message is still framed.
static void damage(Message *message) {
    message->bytes[1 + pick(message->size - 5)] ^= 1;
    count(MESSAGE_DAMAGED);
}

STAND_IN(void, link_service, Link *link, const struct pollfd *polls, double now,
         const LinkHandler *handler) {
    (void)now;
    Cable *cable = link->cable;
    Message *message = NULL;
    while (polls[0].revents && !task_is_dead(this_task()) &&
           (message = lane_take(cable->to_bridge))) {
        if (message->damaged)
            damage(message);
        size_t cut = cable->datagrams ? 0 : pick(message->size);
        if (cut > 0)
            handler->on_data(handler->context, 0, message->bytes, cut, false);
        if (!message->damaged)
            cable->given(cable->context, message);
        handler->on_data(handler->context, 0, message->bytes + cut, message->size - cut,
                         cable->datagrams);
        free(message);
    }
}

STAND_IN(bool, link_write, Link *link, int peer, const void *bytes, size_t size) {
    (void)peer;
    if (task_is_dead(this_task()))
        return false;
    hash_in(bytes, size);
    if (link->cable->written)
        link->cable->written(link->cable->context, bytes, size);
    return true;
}

STAND_IN(double, link_seconds_per_byte, const Link *link) {
    (void)link;
    return 0;
}

STAND_IN(const char *, link_name, const Link *link) {
    return link->cable->name;
}

STAND_IN(LinkKind, link_kind, const Link *link) {
    return link->cable->datagrams ? LINK_UDPIN : LINK_TCPIN;
}

STAND_IN(bool, link_has_peer, const Link *link, int peer) {
    (void)link;
    return peer <= 0;
}

STAND_IN(const LinkCounters *, link_counters, const Link *link) {
    return &link->counters;
}
