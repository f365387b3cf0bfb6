#include "host/cameras.h"

#include "base/memory.h"
#include "host/errands.h"
#include "host/gallery.h"
#include "managers/vision/vision.h"
#include "net/vision_messages.h"

#include <string.h>

Call call_as_driver(const Call *call) {
    Call drivers = *call;
    for (size_t i = 0; call->agent && call->agent->films && i < call->host->agent_count; i++) {
        Agent *agent = call->host->agents[i];
        if (agent->ghost && agent->ghost->id == call->agent->films)
            drivers.agent = agent;
    }
    return drivers;
}

// `robot` is "" for whichever it is.
static Ghost *filmed_ghost(const Call *call, const char *robot) {
    const Agent *driver = robot[0] ? call_as_driver(call).agent : call->agent;
    if (driver && driver->ghost && (!robot[0] || strcmp(robot, driver->ghost->spec.name) == 0))
        return driver->ghost;
    call_refuse(call, CAUSE(NOT_JOINED), "join first");
    return NULL;
}

void answer_list_cameras(const Call *call) {
    const Ghost *ghost = filmed_ghost(call, "");
    if (!ghost)
        return;
    Gpool__Camera messages[MOST_SENSORS], *list[MOST_SENSORS];
    Gpool__Cameras cameras = GPOOL__CAMERAS__INIT;
    cameras.cameras = list;
    for (size_t i = 0; i < ghost->devices->count && i < MOST_SENSORS; i++) {
        const Device *device = &ghost->devices->items[i];
        if (device->kind != &CAMERA_KIND)
            continue;
        const Lens *lens = &((const Camera *)device->settings)->lens;
        Gpool__Camera *camera = list[cameras.n_cameras++] = &messages[i];
        gpool__camera__init(camera);
        camera->name = (char *)device->name;
        camera->width = (uint32_t)lens->width;
        camera->height = (uint32_t)lens->height;
        camera->fx = lens->fx;
        camera->fy = lens->fy;
        camera->cx = lens->cx;
        camera->cy = lens->cy;
        camera->latency = device->latency;
    }
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_CAMERAS;
    reply.cameras = &cameras;
    call_answer(call, &reply);
}

typedef struct {
    HeavyErrand heavy;
    Outlook outlook;
    Viewing viewing;
    GhostPicture picture;
} LookErrand;

static void work(HeavyErrand *heavy, Crew *crew) {
    LookErrand *errand = (LookErrand *)heavy;
    errand->picture = vision_render(&errand->viewing, crew);
}

static void send_seen(const Call *call, LookErrand *errand) {
    SeenDraft draft;
    Call drivers = call_as_driver(call);
    vision_name_things(call->host->world, &errand->picture);
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.id = call->id;
    reply.tick = errand->outlook.tick; // the world may have moved on since
    reply.revision = errand->outlook.view->revision;
    reply.body_case = GPOOL__REPLY__BODY_SEEN;
    reply.seen = draft_seen(&draft, &errand->picture);
    reply.seen->watched = gallery_wants(&drivers, errand->viewing.camera->name);
    routed_send(&call->host->outlet, call->route, &reply);
}

static void finish(HeavyErrand *heavy, const Call *call) {
    LookErrand *errand = (LookErrand *)heavy;
    if (call)
        send_seen(call, errand);
    vision_free(&errand->picture);
    outlook_release(&errand->outlook);
    free(errand);
}

void answer_look(const Call *call, const Gpool__Look *look) {
    Ghost *ghost = filmed_ghost(call, look->robot);
    if (!ghost)
        return;
    const World *world = call->host->world;
    Viewing viewing = {.optics = world->scene->optics};
    if (!read_look_message(look, &viewing.shot)) {
        call_refuse(call, CAUSE(MALFORMED), "the pose is missing or absurd, or the fusion unknown");
        return;
    }
    Error error;
    const Shot *shot = &viewing.shot;
    viewing.camera = camera_pick(ghost->devices, ghost->spec.name, look->camera, &error);
    if (!viewing.camera || !camera_lens_for(viewing.camera, shot->width, shot->height,
                                            shot->rescale, &viewing.lens, &error)) {
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return;
    }
    LookErrand *errand = memory_new(1, sizeof *errand);
    *errand =
        (LookErrand){.heavy = {.work = work, .finish = finish},
                     .outlook = outlook_take(world, world_surroundings(world, ghost), ghost->pool),
                     .viewing = viewing};
    errand->viewing.outlook = &errand->outlook;
    errand_begin(call, &errand->heavy);
}
