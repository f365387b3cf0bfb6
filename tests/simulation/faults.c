// The storm. Each run draws its own few kinds of fault, since some bugs show only while others are
// absent, and its own pace.
#include "simulation/cast.h"

// Far more than any robot swims, so that no gap in its poses can explain it.
static const double FRAME_JUMP = 5000;

// Mostly brief, at times long enough for every time-out.
static double draw_end(const Cast *cast) {
    double longest = chance(0.6) ? 0.8 : chance(0.7) ? 4 : 20;
    return lesser(true_time() + between(0, longest), cast->times.calm);
}

static void cast_spell(const Cast *cast, Weather *weather, size_t spell, const char *where) {
    static const char *const names[] = {"loss",   "delay",   "repeats", "reordering",
                                        "outage", "holding", "damage"};
    weather->spells[spell].until = greater(weather->spells[spell].until, draw_end(cast));
    weather->spells[spell].strength = between(0.05, 1);
    trace("%s of strength %.2f on %s until %.3f", names[spell], weather->spells[spell].strength,
          where, weather->spells[spell].until);
}

static void trouble_bridges_network(Cast *cast, Site *site) {
    cast_spell(cast, &site->bridge.machine->network, pick(DAMAGE), "the bridge's network");
}

static void trouble_peoples_network(Cast *cast, Site *site) {
    Machine *desk = chance(0.7) ? site->desk : cast->guest_desk;
    cast_spell(cast, &desk->network, pick(DAMAGE), "a desk's network");
}

static void trouble_cable(Cast *cast, Site *site) {
    Cable *cable =
        site->robot.pose_cable && chance(0.5) ? site->robot.pose_cable : site->robot.cable;
    cast_spell(cast, &cable->weather, pick(SPELLS),
               cable == site->robot.cable ? "the robot's cable" : "the pose's cable");
}

static void kill_world(Cast *cast, Site *site) {
    (void)cast;
    if (task_is_dead(world_task(site->world)))
        return;
    count(site->on_server ? WORLD_KILLED : OWN_WORLD_KILLED);
    task_end(world_task(site->world), ENDING_KILLED);
}

static void freeze(const Cast *cast, Task *task, Occurrence occurrence) {
    if (task_is_dead(task) || task->ending)
        return;
    count(occurrence);
    task->frozen_until = draw_end(cast);
}

static void freeze_world(Cast *cast, Site *site) {
    freeze(cast, world_task(site->world), WORLD_FROZEN);
}

static void freeze_server(Cast *cast, Site *site) {
    (void)site;
    freeze(cast, cast->server.task, SERVER_FROZEN);
}

static void restart(Service *service, Occurrence occurrence) {
    if (task_is_dead(service->task))
        return;
    Ending ending = (Ending)(ENDING_ASKED + pick(3));
    count(occurrence);
    if (ending == ENDING_POWER_CUT)
        count(POWER_CUT);
    task_end(service->task, ending);
}

static void restart_server(Cast *cast, Site *site) {
    (void)site;
    restart(&cast->server, SERVER_RESTARTED);
}

static void restart_bridge(Cast *cast, Site *site) {
    (void)cast;
    restart(&site->bridge, BRIDGE_RESTARTED);
}

static void stall_disk(Cast *cast, Site *site) {
    (void)site;
    cast->server.machine->disk_stalls_until = draw_end(cast);
}

// From a hundredth of a second to a hundred.
static double draw_jump(void) {
    return pow(10, between(-2, 2));
}

// As when a virtual machine has been paused. A monotonic clock cannot go back.
static void jump_machines_clock(Cast *cast, Site *site) {
    Machine *machines[] = {cast->server.machine, site->bridge.machine, site->desk};
    size_t which = pick(COUNT_OF(machines));
    double jump = draw_jump();
    machines[which]->ahead += jump;
    site->robot.clock.has_jumped |= which == 1; // as that bridge sees it
    count(MACHINE_CLOCK_JUMPED);
    trace("by %.3f s, at the %s", jump, (const char *[]){"server", "bridge", "desk"}[which]);
}

// Either way, or to zero as in a reboot.
static void jump(DeviceClock *clock, Occurrence occurrence) {
    int64_t before = clock->offset, size = llround(draw_jump() * 1000);
    clock->offset = chance(0.25)  ? -llround(true_time() * clock->rate * 1000)
                    : chance(0.5) ? before + size
                                  : before - size;
    clock->has_jumped = true;
    count(occurrence);
    trace("by %.3f s", (double)(clock->offset - before) / 1000);
}

static void jump_robots_clock(Cast *cast, Site *site) {
    (void)cast;
    jump(&site->robot.clock, ROBOT_CLOCK_JUMPED);
}

static void jump_pose_source(Cast *cast, Site *site) {
    (void)cast;
    if (!site->robot.pose_cable)
        return;
    if (chance(0.7)) {
        jump(&site->robot.source_clock, SOURCE_CLOCK_JUMPED);
        return;
    }
    site->robot.source_shift += FRAME_JUMP;
    site->misplaced |= !site_is_placed(site);
    count(SOURCE_FRAME_JUMPED);
}

static void withhold_poses(Cast *cast, Site *site) {
    site->robot.poseless_until = draw_end(cast);
}

static void press_fusion_key(Cast *cast, Site *site) {
    (void)cast;
    if (!site->running || true_time() < site->fusion_key_rests_until)
        return;
    site->fusion_key_rests_until = true_time() + 1.5;
    press_key(site->bridge.task, 'f', &site->fusion_off);
}

typedef void Fault(Cast *cast, Site *site);

// The commoner ones are here more than once.
static Fault *const FAULTS[] = {trouble_bridges_network,
                                trouble_bridges_network,
                                trouble_bridges_network,
                                trouble_peoples_network,
                                trouble_cable,
                                trouble_cable,
                                trouble_cable,
                                kill_world,
                                kill_world,
                                freeze_world,
                                freeze_server,
                                restart_server,
                                restart_bridge,
                                stall_disk,
                                jump_machines_clock,
                                jump_robots_clock,
                                jump_pose_source,
                                withhold_poses,
                                press_fusion_key};

void raise_storm(Cast *cast) {
    Fault *chosen[COUNT_OF(FAULTS)];
    size_t kinds = 1 + pick(COUNT_OF(chosen));
    for (size_t i = 0; i < kinds; i++)
        chosen[i] = FAULTS[pick(COUNT_OF(FAULTS))];
    double longest_lull = between(0.2, 1.5);
    for (;;) {
        task_sleep_until(lesser(true_time() + between(0, longest_lull), cast->times.calm));
        if (true_time() >= cast->times.calm)
            return;
        Site *site = cast->sites[pick(cast->site_count)];
        trace("a fault, at %s if anywhere", site->team);
        chosen[pick(kinds)](cast, site);
    }
}
