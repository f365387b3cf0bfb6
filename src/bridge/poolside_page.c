// The bridge's page. All that it costs the bridge's loop is a report, sent without waiting.
#include "base/memory.h"
#include "bridge/fitting.h"
#include "web/site.h"

#include <string.h>

static const double REPORT_PERIOD = 0.25;

typedef struct {
    const Berth *berth;
    Site *site;
    double due;
    const char *state;          // as last reported
    double waited, last_waited; // the longest since the last report, and in the last that had any
} Page;

static bool open_page(void **self, const Berth *berth, Error *error) {
    (void)error;
    if (berth->setup->web.listen)
        *self = memory_copy(&(Page){.berth = berth}, sizeof(Page));
    return true;
}

static bool start(void *self, double now, Error *error) {
    (void)now;
    Page *page = self;
    const Berth *berth = page->berth;
    const WorldSource *world = berth->setup->world;
    SiteSource source = {SITE_OF_BRIDGE, .identity = world->identity};
    snprintf(source.robot, sizeof source.robot, "%s", berth->setup->robot->name);
    if (!world->name) {
        snprintf(source.world, sizeof source.world, "%s", world->scene->name);
        snprintf(source.scene_path, sizeof source.scene_path, "%s", world->scene->path);
        snprintf(source.identity.server, ADDRESS_SIZE, "%s", world_line_own_address(berth->world));
    } else if (strchr(world->name, '/') || !world->identity.team[0]) {
        snprintf(source.world, sizeof source.world, "%s", world->name);
    } else {
        snprintf(source.world, sizeof source.world, "%s/%s", world->identity.team, world->name);
    }
    page->site = site_open(&berth->setup->web, &source, world->name ? "" : world->scene->text,
                           berth->console, error);
    return page->site;
}

static void close_page(void *self) {
    site_close(((Page *)self)->site);
    free(self);
}

// A change of state is told at once.
static double tick(void *self, double now) {
    Page *page = self;
    const Bridge *bridge = page->berth->bridge;
    const char *state = bridge_describe_state(bridge);
    if (now < page->due && state == page->state)
        return page->due;
    if (page->waited > 0)
        page->last_waited = page->waited;
    BridgeReport report = {.joined = world_line_is_joined(page->berth->world),
                           .totals = *bridge_totals(bridge),
                           .dropped = bridge_count_drops(bridge),
                           .waited = page->last_waited};
    snprintf(report.state, sizeof report.state, "%s", state);
    site_report(page->site, &report);
    page->waited = 0;
    page->state = state;
    return page->due = now + REPORT_PERIOD;
}

static void take(void *self, const Result *result, double now) {
    (void)now;
    Page *page = self;
    page->waited = greater(page->waited, result->waited);
}

const Fitting POOLSIDE_PAGE = {open_page, start, close_page, tick, .take = take};
