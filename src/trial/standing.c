#include "trial/standing.h"

#include "trial/verdict.h"
#include "world/replica.h"

#include <string.h>

static Mark mark_of(const Finding *finding) {
    if (finding->passed)
        return MARK_MET;
    bool in_time = strcmp(finding->check, "within") == 0 && finding->value <= finding->limit;
    return in_time || strcmp(finding->check, "reach") == 0 ? MARK_OPEN : MARK_FAILED;
}

Standing trial_standing(const Trial *trial) {
    Verdict verdict = verdict_of(trial);
    Standing standing = {.zones_reached = trial->reached,
                         .collisions = trial->collisions,
                         .least_clearance = trial->least_clearance,
                         .duration = trial->duration};
    SHOWN_TEXT(standing.doubt, verdict.doubt);
    for (size_t i = 0; i < verdict.count && i < MOST_SHOWN_CHECKS; i++) {
        CheckStanding *check = &standing.checks[standing.count++];
        SHOWN_TEXT(check->name, verdict.findings[i].check);
        SHOWN_TEXT(check->text, verdict.findings[i].text);
        check->mark = mark_of(&verdict.findings[i]);
        if (strcmp(check->name, "clearance") == 0 && isinf(verdict.findings[i].value))
            SHOWN_TEXT(check->text, "no clearance measured yet");
        if (check->mark == MARK_OPEN && strcmp(check->name, "reach") == 0)
            snprintf(check->text, sizeof check->text, "reached %zu of %zu zones; next is %s",
                     trial->reached, trial->checks->zone_count,
                     trial->checks->zones[trial->reached].name);
    }
    return standing;
}
