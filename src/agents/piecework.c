#include "agents/piecework.h"

#include "base/memory.h"
#include "host/rider.h"
#include "net/sonar_messages.h"
#include "net/vision_messages.h"
#include "scene/read_sonar.h"
#include "world/fleet.h"

#include <string.h>

bool replica_take_ids(World *replica, const uint32_t *ids, size_t count) {
    const View *view = replica->view;
    bool same = true, rising = count == view->count;
    for (size_t i = 0; rising && i < count; i++) {
        rising = ids[i] >= FIRST_BODY_ID && (i == 0 || ids[i] > ids[i - 1]);
        same &= ids[i] == view->bodies[i].id;
    }
    if (!rising || same)
        return rising;
    Body *bodies = memory_copy(view->bodies, count * sizeof *bodies);
    for (size_t i = 0; i < count; i++)
        bodies[i].id = ids[i];
    world_set_view(replica, view_new(view->revision, view->seabed, &view->terrain, view->obstacles,
                                     bodies, count));
    free(bodies);
    return true;
}

static bool place_company(World *replica, const Gpool__Work *work) {
    for (size_t i = 0; i < work->n_company; i++) {
        const Gpool__Hull *hull = work->company[i];
        RobotSpec spec = {.radius = hull->radius, .pool.place = POSE_IDENTITY};
        Pose pose;
        Error error;
        Ghost *ghost = read_pose_message(hull->pose, &pose) && spec.radius > 0 && spec.radius < 1e6
                           ? world_add_ghost(replica, &spec, &error)
                           : NULL;
        if (!ghost)
            return false;
        ghost->id = hull->id;
        world_place_ghost(replica, ghost, pose);
    }
    return true;
}

static bool place_vehicles(Fleet *fleet, const Gpool__Work *work) {
    Crowd *crowd = fleet->crowd ? fleet_own_crowd(fleet) : NULL;
    if (work->n_vehicles != (crowd ? 8 * crowd->count : 0))
        return false;
    for (size_t i = 0; crowd && i < crowd->count; i++) {
        Pose pose;
        memcpy(&pose, work->vehicles + 8 * i, sizeof pose);
        if (!(work->vehicles[8 * i + 7] >= 0) || !pose_is_sane(pose)) {
            crowd->cubes[i].reach = -1;
            continue;
        }
        crowd->bodies[i].pose = pose;
        crowd->cubes[i] = cube_around(pose.position, fleet->vehicles[i].squad->hull.reach);
    }
    return true;
}

static Ghost *make_asker(World *replica, const Gpool__Work *work) {
    RobotSpec spec;
    Error error;
    size_t vehicle = 0;
    if (fleet_find_id(replica->fleet, work->robot_id, &vehicle))
        return rider_new(replica, replica->fleet->vehicles[vehicle].name);
    Ghost *ghost = work->robot && read_robot_message(work->robot, &spec)
                       ? world_add_ghost(replica, &spec, &error)
                       : NULL;
    if (ghost)
        ghost->id = work->robot_id;
    return ghost;
}

static bool begin_look(Piecework *self, const World *replica, const Ghost *ghost,
                       const Gpool__Look *look) {
    Viewing *viewing = &self->viewing;
    Error error;
    *viewing = (Viewing){&self->pinging.outlook,
                         camera_pick(ghost->devices, ghost->spec.name, look->camera, &error),
                         .optics = replica->scene->optics};
    if (!viewing->camera || !read_look_message(look, &viewing->shot) ||
        !camera_lens_for(viewing->camera, viewing->shot.width, viewing->shot.height,
                         viewing->shot.rescale, &viewing->lens, &error))
        return false;
    self->pinging.outlook = outlook_take(replica, world_surroundings(replica, ghost), ghost->pool);
    return true;
}

static bool begin_ping(Piecework *self, const World *replica, const Ghost *ghost,
                       const Gpool__Work *work) {
    const Device *device = devices_find(ghost->devices, &SONAR_DEVICE, work->ping->sensor);
    SonarPing ping;
    Error error;
    if (!device || !read_sonar_ping(work->ping, (SonarKind)device->type, &ping, &error))
        return false;
    pinging_begin(&self->pinging, replica, ghost, device, &ping);
    self->pinging.absorption = work->absorption;
    return true;
}

bool piecework_begin(Piecework *piecework, World *replica, const Gpool__Work *work) {
    if (!work->body_case || !(work->step > 0 && work->step < 1e6))
        return false;
    replica->step = work->step;
    world_set_tick(replica, work->tick);
    piecework->is_ping = work->body_case == GPOOL__WORK__BODY_PING;
    Ghost *ghost = place_company(replica, work) && place_vehicles(replica->fleet, work)
                       ? make_asker(replica, work)
                       : NULL;
    bool begun = ghost && (piecework->is_ping ? begin_ping(piecework, replica, ghost, work)
                                              : begin_look(piecework, replica, ghost, work->look));
    if (ghost)
        world_remove_ghost(replica, ghost);
    while (replica->ghost_count > 0)
        world_remove_ghost(replica, replica->ghosts[0]);
    return begun;
}

static uint8_t *pack(const Gpool__Reply *reply, size_t *size) {
    uint8_t *bytes = memory_new(gpool__reply__get_packed_size(reply), 1);
    *size = gpool__reply__pack(reply, bytes);
    return bytes;
}

uint8_t *piecework_finish(Piecework *piecework, Crew *crew, size_t *size) {
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    uint8_t *bytes = NULL;
    if (piecework->is_ping) {
        SonarEcho echo = pinging_listen(&piecework->pinging, crew);
        Gpool__SonarEcho message = draft_sonar_echo(&piecework->pinging.ping, &echo);
        reply.body_case = GPOOL__REPLY__BODY_SONAR_ECHO;
        reply.sonar_echo = &message;
        bytes = pack(&reply, size);
        sonar_echo_clear(&echo);
    } else {
        SeenDraft draft;
        GhostPicture picture = vision_render(&piecework->viewing, crew);
        reply.body_case = GPOOL__REPLY__BODY_SEEN;
        reply.seen = draft_seen(&draft, &picture);
        bytes = pack(&reply, size);
        vision_free(&picture);
    }
    pinging_end(&piecework->pinging);
    return bytes;
}
