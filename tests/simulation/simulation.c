#include "simulation/simulation.h"

#include "simulation/judge.h"

#include <ftw.h>
#include <stdio.h>

// Seconds after the last fault: when a person looks at the bridge, and when all must be well. The
// first is longer than the bridge needs to be sure that a clock has stepped.
static const double LOOK_AFTER = 2.5, RECOVERY = 6;
// A bridge that has never joined takes silence for a world that loads, and keeps its socket longer.
static const double FIRST_RECOVERY = 11;

static Site *draw_site(Cast *cast, const char *team, bool on_server) {
    Site *site = RUN_NEW(Site);
    site->team = team;
    site->on_server = on_server;
    snprintf(site->world, sizeof site->world, on_server ? "%s/" WORLD_NAME : "%s.yaml", team);
    site->times = &cast->times;
    site->layout = layout_draw();
    site->scene_text = layout_text(&site->layout, team);
    site->versions[site->version_count++] = (Version){site->layout.buoy, 0, INFINITY};
    site->guard = between(0.3, 3);
    site->deadline = chance(0.5) ? 0.02 : between(0.005, 0.3);
    site->pose_timeout = chance(0.5) ? 1 : between(0.4, 2);
    site->desk = machine_new(between(0.0001, 0.05));
    site->desk->orderly = true; // an edit that came twice would be made twice
    site->bridge = (Service){.machine = machine_new(between(0.02, 0.35) * site->deadline),
                             .main = run_bridge,
                             .context = site,
                             .times = &cast->times};
    snprintf(site->bridge.name, sizeof site->bridge.name, "%s's bridge", team);
    trace("%s has a deadline of %.4f s and a pose time-out of %.2f s, in\n%s", site->world,
          site->deadline, site->pose_timeout, site->scene_text);
    return site;
}

static void draw_cast(Cast *cast) {
    static const char *const teams[MOST_SITES] = {"albatross", "barracuda", "cormorant"};
    cast->server = (Service){"server", machine_new(0), run_server, cast, .times = &cast->times};
    cast->guest_desk = machine_new(between(0.0001, 0.05));
    size_t count = cast->site_count = chance(0.5) ? MOST_SITES : 2;
    for (size_t i = 0; i < count; i++)
        cast->sites[i] = draw_site(cast, teams[i], i < 2 || chance(0.25));
}

// What the manual asks of the person at the poolside, and no more.
static void tend_poolside(void *context) {
    Site *site = context;
    task_sleep_until(site->times->calm + LOOK_AFTER);
    if (site->running && site->fusion_off)
        press_key(site->bridge.task, 'f', &site->fusion_off);
    if (!site->running || (site_is_placed(site) && !site->misplaced))
        return;
    site->robot.started = true_time() + 1;
    task_sleep(0.5);
    press_key(site->bridge.task, 'm', NULL);
    count(ROBOT_PLACED);
}

static void direct(void *context) {
    Cast *cast = context;
    sockets_start(people_customs(cast));
    cables_start();
    draw_cast(cast);
    service_start(&cast->server);
    task_sleep(0.01);
    found_teams(cast);

    cast->times.calm = true_time() + (chance(0.05) ? 22 : between(3, 9));
    cast->times.recovered = cast->times.end = INFINITY;
    for (size_t i = 0; i < cast->site_count; i++) {
        robot_start(cast->sites[i]);
        service_start(&cast->sites[i]->bridge);
        task_start("person", cast->sites[i]->desk, tend_poolside, cast->sites[i]);
    }
    people_start(cast);
    raise_storm(cast);

    bool all_joined = true;
    for (size_t i = 0; i < cast->site_count; i++)
        all_joined &= cast->sites[i]->has_joined;
    cast->times.recovered = cast->times.calm + (all_joined ? RECOVERY : FIRST_RECOVERY);
    cast->times.end = cast->times.recovered + 1;
    trace("the calm begins, and all must be well by %.3f", cast->times.recovered);
    task_sleep_until(cast->times.end + 0.5);
    for (size_t i = 0; i < cast->site_count; i++)
        judge_liveness(cast->sites[i]);
    for (size_t i = 0; i < cast->site_count; i++) {
        service_retire(&cast->sites[i]->bridge);
        free(cast->sites[i]->scene_text);
    }
    service_retire(&cast->server);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void simulate(uint64_t seed, const char *folder, Tally *tally) {
    tally->hash = 0;
    tally->violation[0] = '\0';
    tally_into(tally);
    sqlite3 *disk = NULL;
    database_open(&disk);
    kernel_run(seed, direct, &(Cast){.folder = folder});
    sqlite3_close(disk);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
