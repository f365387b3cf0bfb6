#include "trial/verdict.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdarg.h>

const char *const OUTCOME_NAMES[] = {"no verdict", "pass", "fail", "inconclusive"};

PRINTF_LIKE(6, 7)
static void find(Verdict *verdict, const char *check, bool passed, double value, double limit,
                 const char *format, ...) {
    Finding *finding = &verdict->findings[verdict->count++];
    *finding = (Finding){check, passed, value, limit, ""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->text, sizeof finding->text, format, arguments);
    va_end(arguments);
}

// A robot that sends only poses is judged by those.
static double share_of(const Trial *trial, uint64_t readings) {
    if (trial->readings > 0)
        return (double)readings / (double)trial->readings;
    return trial->samples ? (double)trial->stale_samples / (double)trial->samples : 0;
}

static void judge_course(const Trial *trial, Verdict *verdict) {
    const Checks *checks = trial->checks;
    size_t zones = checks->zone_count;
    bool arrived = trial->reached == zones;
    if (zones > 0)
        find(verdict, "reach", arrived, (double)trial->reached, (double)zones,
             "reached %zu of %zu zones in order%s%s", trial->reached, zones,
             arrived ? "" : "; missed ", arrived ? "" : checks->zones[trial->reached].name);
    double time = arrived && zones > 0 ? trial->reached_at[zones - 1] : trial->duration;
    if (!isnan(checks->within))
        find(verdict, "within", arrived && time <= checks->within, time, checks->within,
             "%s %.1f s (at most %g s)", arrived ? "took" : "had not finished after", time,
             checks->within);
}

Verdict verdict_of(const Trial *trial) {
    const Checks *checks = trial->checks;
    Verdict verdict = {0};
    double stale = share_of(trial, trial->stale), unfused = share_of(trial, trial->unfused);
    if (checks->no_collision)
        find(&verdict, "no_collision", trial->collisions == 0, (double)trial->collisions, 0,
             "%" PRIu64 " collision%s", trial->collisions, trial->collisions == 1 ? "" : "s");
    // A contact that was told late comes without its depth.
    double least = lesser(trial->least_clearance, trial->collisions ? 0 : INFINITY);
    if (!isnan(checks->clearance) && least == INFINITY)
        find(&verdict, "clearance", true, least, checks->clearance,
             "no clearance measured (at least %g m)", checks->clearance);
    else if (!isnan(checks->clearance))
        find(&verdict, "clearance", least >= checks->clearance && !trial->collisions, least,
             checks->clearance, "least clearance %.3f m (at least %g m)", least, checks->clearance);
    judge_course(trial, &verdict);
    if (!isnan(checks->stale))
        find(&verdict, "stale", stale <= checks->stale, stale, checks->stale,
             "%.2f %% of the readings stale (at most %g %%)", 100 * stale, 100 * checks->stale);

    if (trial->gap[0])
        snprintf(verdict.doubt, sizeof verdict.doubt, "%s", trial->gap);
    else if (unfused > MOST_UNFUSED)
        snprintf(verdict.doubt, sizeof verdict.doubt, "%.1f %% of the readings were not fused",
                 100 * unfused);
    else if (trial->steps == 0)
        snprintf(verdict.doubt, sizeof verdict.doubt, "the robot never had a pose");
    bool passed = true;
    for (size_t i = 0; i < verdict.count; i++)
        passed &= verdict.findings[i].passed;
    // A robot that was not shown the world is not to blame, but too much staleness is a fact.
    bool open = verdict.doubt[0] && !(stale > checks->stale);
    if (checks->any)
        verdict.outcome = open ? OUTCOME_INCONCLUSIVE : passed ? OUTCOME_PASS : OUTCOME_FAIL;
    return verdict;
}

void verdict_tell(const Verdict *verdict, const Notifier *notifier) {
    if (verdict->outcome == OUTCOME_NONE)
        return;
    notify(notifier, "verdict: %s%s%s", OUTCOME_NAMES[verdict->outcome],
           verdict->doubt[0] ? "; " : "", verdict->doubt);
    for (const Finding *each = verdict->findings; each < verdict->findings + verdict->count; each++)
        notify(notifier, "  %-4s %s", each->passed ? "ok" : "FAIL", each->text);
}

static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void verdict_write_json(FILE *output, const Trial *trial, const char *track) {
    Verdict verdict = verdict_of(trial);
    json_t *checks = json_array(), *zones = json_array();
    for (const Finding *each = verdict.findings; each < verdict.findings + verdict.count; each++)
        json_array_append_new(checks, json_pack("{sssbsososs}", "check", each->check, "passed",
                                                each->passed, "value", number(each->value), "limit",
                                                number(each->limit), "text", each->text));
    for (size_t i = 0; i < trial->checks->zone_count; i++)
        json_array_append_new(zones,
                              json_pack("{ssso}", "name", trial->checks->zones[i].name, "reached",
                                        number(i < trial->reached ? trial->reached_at[i] : NAN)));
    json_t *root = json_pack("{siss?ss?sssososIsososIso}", "format", VERDICT_FORMAT, "verdict",
                             verdict.outcome ? OUTCOME_NAMES[verdict.outcome] : NULL, "doubt",
                             verdict.doubt[0] ? verdict.doubt : NULL, "track", track, "checks",
                             checks, "zones", zones, "readings", (json_int_t)trial->readings,
                             "unfused", number(share_of(trial, trial->unfused)), "duration",
                             number(trial->duration), "collisions", (json_int_t)trial->collisions,
                             "least_clearance", number(trial->least_clearance));
    json_dumpf(root, output, JSON_REAL_PRECISION(10));
    fputc('\n', output);
    json_decref(root);
}
