// A world's process: the real host and managers, in a loop like that of host/serve.c. Its id is the
// descriptor that tells of its end, which is higher than that of any real process.
#include "host/bundle.h"
#include "host/host.h"
#include "host/world_process.h"
#include "simulation/stand_ins.h"

#include <signal.h>
#include <stdio.h>

typedef struct {
    Gpool__WorldStart *start;
    WorldPort *port;
} Launch;

static void serve(Host *host, WorldPort *port) {
    struct pollfd polls[] = {{world_port_descriptor(port), POLLIN, 0},
                             {this_task()->signals->descriptor, POLLIN, 0}};
    while (!task_is_dead(this_task())) {
        double due = host_advance(host, task_clock());
        Route route;
        Message *message = world_port_receive(port, &route);
        if (message)
            host_receive(host, &route, message->bytes, message->size, task_clock());
        else
            task_poll(polls, COUNT_OF(polls), due);
        free(message);
    }
}

static void load_and_serve(const Launch *launch) {
    const Gpool__WorldStart *start = launch->start;
    Error error;
    Scene *scene = start->folder[0]
                       ? bundle_open_scene(start->files, start->n_files, start->folder, &error)
                       : scene_parse(start->path, start->text, &error);
    World *world = scene ? world_new(scene, &NOTIFY_TRACE, &error) : NULL;
    Host *host = world
                     ? host_new(world, start, world_port_outlet(launch->port), task_clock(), &error)
                     : NULL;
    if (host) {
        serve(host, launch->port);
        host_free(host);
    } else {
        violation("the world cannot start: %s", error.text);
    }
    world_free(world);
    scene_free(scene);
}

static void run_world(void *context) {
    Launch *launch = context;
    task_poll(&(struct pollfd){this_task()->signals->descriptor, POLLIN, 0}, 1,
              task_clock() + between(0.02, 0.3));
    if (!task_is_dead(this_task()))
        load_and_serve(launch);
    gpool__world_start__free_unpacked(launch->start, NULL);
}

static bool keep_start(void *context, const uint8_t *bytes, size_t size) {
    return (((Launch *)context)->start = gpool__world_start__unpack(NULL, size, bytes));
}

STAND_IN(bool, world_process_start, Process *process, int listener, const Gpool__WorldStart *start,
         Error *error) {
    Launch *launch = RUN_NEW(Launch);
    if (task_is_dead(this_task()) || !outlet_send(&(Outlet){keep_start, launch}, &start->base))
        return FAIL(error, ERROR_LINK, "cannot start a process");
    Task *task = task_start(start->path, this_task()->machine, run_world, launch);
    task->parent = this_task();
    launch->port = world_port_take(listener, task, start->path);
    *process = (Process){.id = task->exit->descriptor, .output = task->exit->descriptor};
    return true;
}

STAND_IN(void, process_kill, const Process *process) {
    if (!process->id || task_is_dead(lane_of(process->id)->owner))
        return;
    count(WORLD_ENDED_BY_PARENT);
    task_end(lane_of(process->id)->owner, ENDING_KILLED);
}

STAND_IN(void, process_stop, Process *process) {
    if (!process->id)
        return;
    Lane *exit = lane_of(process->id);
    task_end(exit->owner, ENDING_KILLED);
    exit->closed = true;
    lane_clear(exit);
    process->id = 0;
    process->status = -SIGKILL;
}

STAND_IN(bool, process_read, Process *process, const Notifier *lines) {
    (void)lines;
    if (!lane_of(process->id)->first)
        return true;
    process_stop(process);
    return false;
}

STAND_IN(double, world_process_seconds, const Process *process) {
    (void)process;
    return 0;
}
