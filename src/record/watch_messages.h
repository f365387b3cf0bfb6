// As net/messages.h, for proto/watch.proto: a draft borrows from what it was made from. A `read`
// cuts what is too long and makes text printable.
#ifndef GHOSTPOOL_RECORD_WATCH_MESSAGES_H
#define GHOSTPOOL_RECORD_WATCH_MESSAGES_H

#include "ghostpool.pb-c.h"
#include "world/activity.h"

typedef struct {
    Gpool__Health message;
    Gpool__Health__Link links[MOST_SHOWN_LINKS], *link_list[MOST_SHOWN_LINKS];
} HealthDraft;

Gpool__Health *draft_health(HealthDraft *draft, const Health *health);
void read_health(const Gpool__Health *message, Health *health);

typedef struct {
    Gpool__Standing message;
    Gpool__Standing__Check checks[MOST_SHOWN_CHECKS], *check_list[MOST_SHOWN_CHECKS];
} StandingDraft;

Gpool__Standing *draft_standing(StandingDraft *draft, const Standing *standing);
void read_standing(const Gpool__Standing *message, Standing *standing);

#endif
