#include "host/cameras.h"

#include "base/memory.h"
#include "host/errands.h"
#include "host/gallery.h"
#include "managers/vision/vision.h"
#include "net/messages.h"
#include "net/pieces.h"
#include "net/vision_messages.h"
#include "world/robots.h"

Call call_as_driver(const Call *call) {
    Call drivers = *call;
    for (size_t i = 0; call->agent && call->agent->films && i < call->host->agent_count; i++) {
        Agent *agent = call->host->agents[i];
        if (agent->ghost && agent->ghost->id == call->agent->films)
            drivers.agent = agent;
    }
    return drivers;
}

// Refuses the call unless the robot is a virtual vehicle, or the caller's own.
static bool find_filmed(const Call *call, const char *name, WorldRobot *robot) {
    const World *world = call->host->world;
    const Agent *driver = name[0] ? call_as_driver(call).agent : call->agent;
    const Ghost *own = driver ? driver->ghost : NULL;
    if (name[0] ? world_robot_named(world, name, robot) && (!robot->ghost || robot->ghost == own)
                : own && world_robot_with_id(world, own->id, robot))
        return true;
    Error error;
    if (name[0] && !scene_pick_robot(world->scene, name, &error))
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
    else
        call_refuse(call, CAUSE(NOT_JOINED), "join first");
    return false;
}

void answer_list_cameras(const Call *call, const Gpool__ListCameras *asked) {
    WorldRobot robot;
    if (!find_filmed(call, asked->robot, &robot))
        return;
    Gpool__Camera messages[MOST_SENSORS], *list[MOST_SENSORS];
    Gpool__Cameras cameras = GPOOL__CAMERAS__INIT;
    cameras.cameras = list;
    for (size_t i = 0; i < robot.devices->count && i < MOST_SENSORS; i++) {
        const Device *device = &robot.devices->items[i];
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
    bool borrowed; // from the errand's answer
    SeenThing things[MOST_SEEN_THINGS];
    bool is_real; // the robot, so that its driver has pictures to show
} LookErrand;

static void work(HeavyErrand *heavy, Crew *crew) {
    LookErrand *errand = (LookErrand *)heavy;
    const Gpool__Reply *answer = heavy->answer;
    errand->borrowed = answer && answer->body_case == GPOOL__REPLY__BODY_SEEN &&
                       read_seen_message(answer->seen, errand->things, &errand->picture);
    if (!errand->borrowed)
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
    reply.seen->watched = errand->is_real && gallery_wants(&drivers, errand->viewing.camera->name);
    if (gpool__reply__get_packed_size(&reply) <= LARGEST_WHOLE)
        routed_send(&call->host->outlet, call->route, &reply);
    else // it would end the robot's connection
        call_refuse(
            call, CAUSE(BAD_INPUT),
            "the picture is too large to send, at over 64 MiB; use a smaller one, or no depth");
}

static void finish(HeavyErrand *heavy, const Call *call) {
    LookErrand *errand = (LookErrand *)heavy;
    if (call)
        send_seen(call, errand);
    if (!errand->borrowed)
        vision_free(&errand->picture);
    outlook_release(&errand->outlook);
    free(errand);
}

void answer_look(const Call *call, const Gpool__Look *look) {
    WorldRobot robot;
    if (!find_filmed(call, look->robot, &robot))
        return;
    const World *world = call->host->world;
    Viewing viewing = {.optics = world->scene->optics};
    if (!read_look_message(look, &viewing.shot) || (!look->pose && !robot.placed)) {
        call_refuse(call, CAUSE(MALFORMED), "the pose is missing or absurd, or the fusion unknown");
        return;
    }
    if (!look->pose)
        viewing.shot.pose = robot.pose;
    Error error;
    const Shot *shot = &viewing.shot;
    viewing.camera = camera_pick(robot.devices, robot.name, look->camera, &error);
    if (!viewing.camera || !camera_lens_for(viewing.camera, shot->width, shot->height,
                                            shot->rescale, &viewing.lens, &error)) {
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return;
    }
    LookErrand *errand = memory_new(1, sizeof *errand);
    *errand = (LookErrand){
        .heavy = {.work = work, .finish = finish},
        .outlook = outlook_take(world, world_robot_surroundings(world, &robot), robot.pool),
        .viewing = viewing,
        .is_real = robot.ghost};
    errand->viewing.outlook = &errand->outlook;
    Gpool__Work asked = GPOOL__WORK__INIT;
    asked.body_case = GPOOL__WORK__BODY_LOOK;
    Gpool__Look posed = *look;
    Gpool__Pose pose = draft_pose(viewing.shot.pose);
    posed.pose = look->pose ? look->pose : &pose;
    asked.look = &posed;
    asked.robot_id = errand->outlook.surroundings.own_id;
    errand_begin_or_lend(call, &errand->heavy, robot.ghost ? &robot.ghost->spec : NULL, &asked);
}
