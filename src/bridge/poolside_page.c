#include "bridge/poolside_page.h"

#include <stdio.h>
#include <string.h>

static const double REPORT_PERIOD = 0.25;

bool poolside_page_open(PoolsidePage *page, const WebOptions *options, const WorldSource *world,
                        const WorldLine *line, const char *robot, Notifier notifier, Error *error) {
    if (!options->listen)
        return true;
    SiteSource source = {SITE_OF_BRIDGE, .identity = world->identity};
    snprintf(source.robot, sizeof source.robot, "%s", robot);
    if (!world->name) {
        snprintf(source.world, sizeof source.world, "%s", world->scene->name);
        snprintf(source.scene_path, sizeof source.scene_path, "%s", world->scene->path);
        snprintf(source.identity.server, ADDRESS_SIZE, "%s", world_line_own_address(line));
    } else if (strchr(world->name, '/') || !world->identity.team[0]) {
        snprintf(source.world, sizeof source.world, "%s", world->name);
    } else {
        snprintf(source.world, sizeof source.world, "%s/%s", world->identity.team, world->name);
    }
    page->site =
        site_open(options, &source, world->name ? "" : world->scene->text, notifier, error);
    return page->site;
}

void poolside_page_close(PoolsidePage *page) {
    site_close(page->site);
}

void poolside_page_report(PoolsidePage *page, const char *state, bool joined,
                          const SynthesizerTotals *totals, uint64_t dropped, double now) {
    if (page->waited > 0)
        page->last_waited = page->waited;
    BridgeReport report = {
        .joined = joined, .totals = *totals, .dropped = dropped, .waited = page->last_waited};
    snprintf(report.state, sizeof report.state, "%s", state);
    site_report(page->site, &report);
    page->waited = 0;
    page->state = state;
    page->due = now + REPORT_PERIOD;
}
