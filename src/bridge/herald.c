#include "bridge/herald.h"

#include "record/watch_messages.h"
#include "trial/standing.h"
#include "world/replica.h"

#include <string.h>

static const double QUIET_PERIOD = 0.5, WATCHED_PERIOD = 0.04, NEWS_PERIOD = 0.25;
enum { REPORT_BUDGET = 48 << 10 }; // a server relays no more than 64 KiB

void herald_clear(Herald *herald) {
    digest_clear(&herald->digest);
}

void herald_take(Herald *herald, const Result *result, double now) {
    gauge_add(&herald->gauge, result);
    if (herald->audience)
        digest_add(&herald->digest, result, now);
}

static void take_stock(Health *health, Tidings tidings, double now) {
    const Switchboard *board = &tidings.rigging->board;
    bool idle = health->sample_rate == 0 && strcmp(tidings.state, "fusing") == 0;
    SHOWN_TEXT(health->state, idle ? "SILENT" : tidings.state);
    health->dropped = rigging_count_drops(tidings.rigging);
    health->link_count = board->count < MOST_SHOWN_LINKS ? board->count : MOST_SHOWN_LINKS;
    for (size_t i = 0; i < health->link_count; i++) {
        const Line *line = &board->lines[i];
        const LinkCounters *counters = link_counters(line->link);
        LinkHealth *link = &health->links[i];
        *link = (LinkHealth){.up = counters->peers > 0, .silence = now - line->heard};
        SHOWN_TEXT(link->role, line->role);
        for (size_t cause = 0; cause < LINK_DROP_CAUSES; cause++)
            link->drops += counters->drops[cause];
    }
}

double herald_advance(Herald *herald, WorldLine *world, Tidings tidings, double now) {
    bool audience = world_line_has_audience(world);
    if (now < herald->due && audience == herald->audience)
        return herald->due;
    // A reading that waits for the world must not find this in its way.
    if (synthesizer_pending(tidings.rigging->setup.synthesizer) > 0 && now < herald->due + 0.1)
        return herald->due + 0.1;
    herald->audience = audience;
    herald->due = now + (audience ? WATCHED_PERIOD : QUIET_PERIOD);
    ProtobufCBinaryData samples[DIGEST_SAMPLES];
    Gpool__Poolside report = GPOOL__POOLSIDE__INIT;
    report.has_samples = audience;
    report.samples = samples;
    report.n_samples = digest_since(&herald->digest, herald->told, REPORT_BUDGET, samples);
    herald->told = herald->digest.count;
    HealthDraft health_draft;
    StandingDraft standing_draft;
    Standing standing;
    if (now >= herald->news_due) {
        herald->news_due = now + NEWS_PERIOD;
        gauge_read(&herald->gauge, &herald->health, now);
        take_stock(&herald->health, tidings, now);
        report.health = draft_health(&health_draft, &herald->health);
        if (tidings.trial) {
            standing = trial_standing(tidings.trial);
            report.standing = draft_standing(&standing_draft, &standing);
        }
    }
    if (report.health || report.n_samples > 0)
        world_line_report(world, &report, now);
    return herald->due;
}
