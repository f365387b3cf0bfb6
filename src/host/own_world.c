#include "host/own_world.h"

#include "host/loader.h"
#include "world/world.h"

#include <unistd.h>

static const double LONGEST_SILENCE = 2;

// The world gets the scene's text from here, so editing the file during a trial does not change
// what a restart loads. Its clock goes on from where it would have been.
static bool launch(OwnWorld *world, double now, Error *error) {
    Gpool__WorldStart start = GPOOL__WORLD_START__INIT;
    start.path = world->scene->path;
    start.text = world->scene->text;
    start.tick = world->has_served ? (uint64_t)((now - world->first_served) / world->step) : 0;
    start.step = world->step;
    world->started = now;
    world->answered = -INFINITY;
    return world_process_start(&world->process, world->listener,
                               world->replica ? world->replica : &start, error);
}

static bool first_launch(OwnWorld *world, double now, Error *error) {
    if (world->listener < 0)
        return false;
    world_listener_address(world->listener, world->address);
    return launch(world, now, error);
}

bool own_world_start(OwnWorld *world, const Scene *scene, int listener, double step,
                     Notifier notifier, double now, Error *error) {
    *world = (OwnWorld){scene, notifier, listener, .step = step > 0 ? step : WORLD_STEP};
    return first_launch(world, now, error);
}

bool own_world_start_replica(OwnWorld *world, const Scene *scene, const Gpool__WorldStart *start,
                             Notifier notifier, double now, Error *error) {
    *world = (OwnWorld){scene, notifier, world_listener_open(error), WORLD_STEP, .replica = start};
    return first_launch(world, now, error);
}

void own_world_reload(OwnWorld *world) {
    if (world->process.id)
        process_kill(&world->process);
}

void own_world_stop(OwnWorld *world) {
    process_stop(&world->process);
    if (world->scene && world->listener >= 0)
        close(world->listener);
}

// The first load may take as long as it needs, and tells how long the later ones should. A replica
// may since have been given more to load, all of which it loads before it first answers.
static double give_up_at(const OwnWorld *world) {
    if (!world->has_served)
        return INFINITY;
    double more = world->replica && world->answered < world->started ? LONGEST_MESH_RELOAD : 0;
    return greater(world->answered, world->started + 4 * world->load_time + more) + LONGEST_SILENCE;
}

struct pollfd own_world_prepare(const OwnWorld *world, double *wake_at) {
    *wake_at = lesser(*wake_at, world->process.id ? give_up_at(world) : world->restart_at);
    return (struct pollfd){.fd = world->process.id ? world->process.output : -1, .events = POLLIN};
}

static void plan_restart(OwnWorld *world, double now, const char *cause) {
    world->failures = now - world->started > 10 ? 1 : world->failures + 1;
    world->restart_at = now + clamp(0.5 * ((double)world->failures - 3), 0, 5);
    notify(&world->notifier, "the world ended (%s); starting it again", cause);
}

bool own_world_service(OwnWorld *world, struct pollfd polled, bool answering, double now,
                       Error *error) {
    if (answering) {
        if (!world->has_served) {
            world->load_time = now - world->started;
            world->first_served = now;
        }
        world->has_served = true;
        world->answered = now;
    }
    if (!world->process.id) {
        if (now >= world->restart_at && !launch(world, now, error))
            plan_restart(world, now, error->text);
    } else if (polled.revents && !process_read(&world->process, &world->notifier)) {
        char cause[96];
        process_describe_end(&world->process, cause, sizeof cause);
        if (!world->has_served)
            return FAIL(error, world->process.status == ERROR_INPUT ? ERROR_INPUT : ERROR_LINK,
                        "the world could not start (%s)", cause);
        plan_restart(world, now, cause);
    } else if (now >= give_up_at(world)) {
        process_kill(&world->process);
        world->answered = now;
    }
    return true;
}
