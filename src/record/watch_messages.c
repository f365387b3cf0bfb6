#include "record/watch_messages.h"

#include "world/replica.h"

Gpool__Health *draft_health(HealthDraft *draft, const Health *health) {
    Gpool__Health *message = &draft->message;
    gpool__health__init(message);
    message->state = (char *)health->state;
    message->sample_rate = health->sample_rate;
    message->reading_rate = health->reading_rate;
    message->stale = health->stale;
    message->latency = health->latency;
    message->worst_latency = health->worst_latency;
    message->dropped = health->dropped;
    message->n_links = health->link_count;
    message->links = draft->link_list;
    for (size_t i = 0; i < health->link_count; i++) {
        Gpool__Health__Link *link = draft->link_list[i] = &draft->links[i];
        gpool__health__link__init(link);
        link->role = (char *)health->links[i].role;
        link->up = health->links[i].up;
        link->silence = health->links[i].silence;
        link->drops = health->links[i].drops;
    }
    return message;
}

void read_health(const Gpool__Health *message, Health *health) {
    *health = (Health){.sample_rate = message->sample_rate,
                       .reading_rate = message->reading_rate,
                       .stale = message->stale,
                       .latency = message->latency,
                       .worst_latency = message->worst_latency,
                       .dropped = message->dropped};
    SHOWN_TEXT(health->state, message->state);
    for (size_t i = 0; i < message->n_links && i < MOST_SHOWN_LINKS; i++) {
        const Gpool__Health__Link *given = message->links[i];
        LinkHealth *link = &health->links[health->link_count++];
        *link = (LinkHealth){.up = given->up, .silence = given->silence, .drops = given->drops};
        SHOWN_TEXT(link->role, given->role);
    }
}

Gpool__Standing *draft_standing(StandingDraft *draft, const Standing *standing) {
    Gpool__Standing *message = &draft->message;
    gpool__standing__init(message);
    message->doubt = (char *)standing->doubt;
    message->zones_reached = (uint32_t)standing->zones_reached;
    message->collisions = standing->collisions;
    message->least_clearance = standing->least_clearance;
    message->duration = standing->duration;
    message->n_checks = standing->count;
    message->checks = draft->check_list;
    for (size_t i = 0; i < standing->count; i++) {
        Gpool__Standing__Check *check = draft->check_list[i] = &draft->checks[i];
        gpool__standing__check__init(check);
        check->name = (char *)standing->checks[i].name;
        check->mark = (Gpool__Standing__Mark)standing->checks[i].mark;
        check->text = (char *)standing->checks[i].text;
    }
    return message;
}

void read_standing(const Gpool__Standing *message, Standing *standing) {
    *standing = (Standing){.zones_reached = message->zones_reached,
                           .collisions = message->collisions,
                           .least_clearance = message->least_clearance,
                           .duration = message->duration};
    SHOWN_TEXT(standing->doubt, message->doubt);
    for (size_t i = 0; i < message->n_checks && i < MOST_SHOWN_CHECKS; i++) {
        const Gpool__Standing__Check *given = message->checks[i];
        CheckStanding *check = &standing->checks[standing->count++];
        check->mark = (unsigned)given->mark <= MARK_FAILED ? (Mark)given->mark : MARK_OPEN;
        SHOWN_TEXT(check->name, given->name);
        SHOWN_TEXT(check->text, given->text);
    }
}
