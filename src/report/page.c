#include "report/page.h"

#include "report/charts.h"
#include "report/svg.h"
#include "trial/verdict.h"

#include <inttypes.h>
#include <string.h>

static const char STYLE[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:" INK ";max-width:900px;margin:24px auto;"
    "padding:0 12px}h1{font-size:24px;margin:0 0 12px;overflow-wrap:anywhere}"
    "h2{font-size:17px;margin:28px 0 2px}p{margin:2px 0;color:#55626f}"
    "body>svg{max-width:100%;height:auto;display:block}table{border-collapse:collapse;width:100%}"
    "td,th{text-align:left;vertical-align:top;padding:3px 14px 3px 0;"
    "border-bottom:1px solid #e3e7eb}td:last-child{width:75%;overflow-wrap:anywhere}"
    "th{font-weight:400;color:#55626f;white-space:nowrap}"
    "#verdict{padding:12px 16px;border-left:8px solid #7d8b99;background:#f1f3f5;margin:12px 0}"
    "#verdict b{font-size:20px;text-transform:uppercase;margin-right:10px}"
    "#verdict.pass{border-color:#007a58;background:#e4f5ee}"
    "#verdict.fail{border-color:#b00020;background:#fdeaea}"
    "#verdict.inconclusive{border-color:#b07800;background:#fff4d6}"
    ".missed{color:#b00020;font-weight:700}";

void page_begin(FILE *page, const char *subject, const char *link, const char *scene) {
    fprintf(page,
            "<!doctype html>\n<html lang='en'><meta charset='utf-8'>\n"
            "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
            "style-src 'unsafe-inline'\">\n"
            "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
            "<style>%s</style>\n",
            STYLE);
    const char *const tags[] = {"title", "h1"};
    for (size_t i = 0; i < 2; i++) {
        fprintf(page, "<%s>", tags[i]);
        svg_escape(page, subject);
        fputs(link, page);
        svg_escape(page, scene);
        fprintf(page, "</%s>\n", tags[i]);
    }
}

static void write_verdict(FILE *page, const Review *review) {
    Verdict verdict = verdict_of(&review->trial);
    const char *name = OUTCOME_NAMES[verdict.outcome];
    fprintf(page, "<div id='verdict' class='%s'><b>%s</b> ", verdict.outcome ? name : "none", name);
    if (!verdict.outcome)
        fputs("The scene has no checks. ", page);
    if (verdict.doubt[0]) {
        fputs("This run proves little: ", page);
        svg_escape(page, verdict.doubt);
        fputs(". ", page);
    }
    if (strcmp(review->setup.recording->origin, "fuse") == 0)
        fputs("Open loop: this was fused after the fact, so the robot did not react to it. ", page);
    if (verdict.outcome)
        fprintf(page, "Judged on %s track.", review->setup.truth ? "the true" : "the ghost's");
    if (review->setup.from > 0 || review->setup.to > 0)
        fprintf(page, " Only the part from %g to %g s is judged and counted.", review->setup.from,
                review->setup.to > 0 ? review->setup.to : review->duration);
    fputs("</div>\n<table id='checks'>", page);
    for (const Finding *each = verdict.findings; each < verdict.findings + verdict.count; each++) {
        fprintf(page, "<tr><th>%s<td%s<td>", each->check,
                each->passed ? ">met" : " class='missed'>missed");
        svg_escape(page, each->text);
    }
    fputs("</table>\n", page);
}

static void write_fact(FILE *page, const char *name, const char *text) {
    fprintf(page, "<tr><th>%s<td>", name);
    svg_escape(page, text[0] ? text : "not known");
}

static void write_facts(FILE *page, const Review *review) {
    const Recording *recording = review->setup.recording;
    const Trial *trial = &review->trial;
    fputs("<h2>The run</h2><table id='facts'>", page);
    write_fact(page, "Recording", basename(recording->path));
    write_fact(page, "Started (UTC)", recording->utc);
    fprintf(page, "<tr><th>Length<td>%.1f s", review->duration);
    fprintf(page,
            "<tr><th>Readings<td>%" PRIu64 ", of which %" PRIu64 " stale and %" PRIu64
            " with fusion off",
            trial->readings, trial->stale, trial->unfused - trial->stale);
    fprintf(page, "<tr><th>Collisions<td>%" PRIu64, trial->collisions);
    if (isfinite(trial->least_clearance))
        fprintf(page, "; least clearance %.3f m", trial->least_clearance);
    if (review->compared > 0)
        fprintf(page, "<tr><th>Ghost against truth<td>%.3f m RMS",
                sqrt(review->squared_errors / (double)review->compared));
    fprintf(page, "<tr><th>Scene's seed<td>%" PRIu64, review->setup.scene->seed);
    write_fact(page, "Build", recording->build);
    fputs("</table>\n", page);
}

static void write_events(FILE *page, const Review *review) {
    fputs("<h2>Events</h2><table id='events'>", page);
    for (size_t i = 0; i < review->event_count; i++) {
        const ListedEvent *event = &review->events[i];
        fprintf(page, "<tr><th>%.1f s<td>", event->time);
        svg_escape(page, event->kind);
        fputs("<td>", page);
        svg_escape(page, event->text);
        fputc('\n', page);
    }
    fputs("</table>\n", page);
    if (review->events_left_out > 0)
        fprintf(page, "<p>%zu more are left out; <code>ghostpool export</code> gives all.</p>\n",
                review->events_left_out);
}

void page_write(FILE *page, const Review *review) {
    page_begin(page, review->rerun.ghost->spec.name, " in ", review->setup.scene->name);
    write_verdict(page, review);
    fprintf(page,
            "<h2>Track</h2><p>The real pool is blue and virtual things are orange, as the run left "
            "them. Zones are dashed, and a cross is a collision.%s</p>\n",
            review->setup.truth ? " The true track is black, and the ghost's grey." : "");
    chart_plan(page, review);
    fputs("<h2>Depth</h2>\n", page);
    chart_depth(page, review);
    fputs("<h2>Real and synthetic ranges</h2>\n", page);
    chart_ranges(page, review);
    fputs("<h2>Clearance</h2><p>From the hull to the nearest virtual thing (orange) and to the "
          "pool (blue). Upright lines are the operator's marks.</p>\n",
          page);
    chart_clearance(page, review);
    if (review->setup.recording->robots[review->setup.robot].spec.localize) {
        fputs("<h2>Uncertainty of the position</h2>\n", page);
        chart_uncertainty(page, review);
    }
    const char *origin = review->setup.recording->origin;
    if (strcmp(origin, "serve") != 0 &&
        strcmp(origin, "fuse") != 0) { // only the poolside can know it
        fputs("<h2>Latency</h2><p>How long each sample waited for the world.</p>\n", page);
        chart_latency(page, review);
    }
    talk_write(page, &review->talk, review->duration);
    write_facts(page, review);
    write_events(page, review);
    fputs("</html>\n", page);
}
