// Ties the ether to the world.
#include "base/memory.h"
#include "geometry/beam.h"
#include "managers/command_link/link_state.h"
#include "ocean/optics.h"
#include "world/conditions.h"
#include "world/robots.h"

// A modem that lies on the seabed stands this far above it, in metres.
static const double STAND = 0.25;

Vehicle *link_vehicle(const CommandLink *link, uint32_t robot) {
    size_t real = link->world->scene->robot_count;
    return robot < real ? NULL : &link->world->fleet->vehicles[robot - real];
}

const char *command_link_name(const World *world, uint32_t robot) {
    size_t real = world->scene->robot_count;
    return robot == EVERYONE ? "all"
           : robot < real    ? world->scene->robots[robot].name
                             : world->fleet->vehicles[robot - real].name;
}

static bool find_robot(const World *world, uint32_t address, WorldRobot *robot) {
    size_t real = world->scene->robot_count;
    if (address < real)
        return world_robot_named(world, world->scene->robots[address].name, robot);
    *robot = world_robot(world, address - real);
    return true;
}

// A real robot that has given no pose, such as an operator's, is where the scene puts it.
static Presence locate(void *context, uint32_t address) {
    const CommandLink *link = context;
    WorldRobot robot;
    bool present = find_robot(link->world, address, &robot);
    if (!present || !robot.placed)
        return (Presence){.present = present, .pose = link->world->scene->robots[address].start};
    const Vehicle *vehicle = link_vehicle(link, address);
    return (Presence){!vehicle || vehicle->away != AWAY_UNKNOWN, robot.pose, robot.velocity,
                      vehicle ? vehicle->silent_devices : 0};
}

static double seabed_at(const View *view, Vec3 at) {
    double depth = NAN;
    ground_at(view, at, &depth);
    return isnan(depth) ? INFINITY : depth;
}

static Echo look_along(const Surroundings *surroundings, Vec3 from, Vec3 to) {
    Vec3 way = vec_sub(to, from);
    Vec3 rpy = {0, atan2(-way.z, hypot(way.x, way.y)), atan2(way.y, way.x)};
    Beam beam = {.pose = {from, quat_from_rpy(rpy)}, .max = vec_length(way)};
    return pose_is_sane(beam.pose) ? beam_find(&beam, surroundings, NULL)
                                   : (Echo){.range = INFINITY};
}

static bool is_clear(const Surroundings *surroundings, Vec3 from, Vec3 to) {
    return look_along(surroundings, from, to).range == INFINITY;
}

// Sound goes round whatever leaves a side of its first Fresnel zone open.
static bool blocks_sound(const World *world, const Sightline *line) {
    Surroundings still = {.fixed = world->view->space, .seabed = INFINITY};
    if (still.fixed->count == 0)
        return false;
    Vec3 from = line->from, to = line->to;
    from.z = lesser(from.z, seabed_at(world->view, from) - STAND);
    to.z = lesser(to.z, seabed_at(world->view, to) - STAND);
    double hit = look_along(&still, from, to).range, length = vec_distance(from, to);
    if (hit == INFINITY)
        return false;
    still.seabed = world->view->seabed;
    Vec3 way = vec_unit(vec_sub(to, from));
    Vec3 side = hypot(way.x, way.y) > 0 ? vec_unit((Vec3){-way.y, way.x, 0}) : (Vec3){0, 1, 0};
    const Vec3 sides[] = {side, vec_cross(way, side)};
    double radius = sqrt(line->wavelength * hit * (length - hit) / length);
    for (size_t i = 0; i < 4; i++) {
        Vec3 past = vec_along(vec_along(from, way, hit), sides[i / 2], i % 2 ? radius : -radius);
        if (past.z >= 0 && is_clear(&still, from, past) && is_clear(&still, past, to))
            return false;
    }
    return true;
}

// Each end looks past its own hull, so it is enough that either one reaches the other's.
static bool blocks_light(const World *world, const Sightline *line) {
    WorldRobot sender, receiver;
    if (!find_robot(world, line->robots[0], &sender) ||
        !find_robot(world, line->robots[1], &receiver))
        return false;
    Surroundings around = world_robot_surroundings(world, &sender);
    Echo echo = look_along(&around, line->from, line->to);
    return echo.range != INFINITY && echo.id != receiver.id;
}

static bool is_blocked(void *context, const Sightline *line) {
    const World *world = ((const CommandLink *)context)->world;
    return (line->wavelength > 0 ? blocks_sound : blocks_light)(world, line);
}

static double seabed(void *context, Vec3 at) {
    return seabed_at(((const CommandLink *)context)->world->view, at);
}

static void tell(void *context, const Fate *fate) {
    CommandLink *link = context;
    const Eavesdropper *eavesdropper = &link->world->eavesdropper;
    if (eavesdropper->hear)
        eavesdropper->hear(eavesdropper->context, fate);
    if (fate->kind == FATE_RECEIVED && fate->packet->purpose == PURPOSE_DATA)
        drone_hear(link, fate);
}

static void ring(void *context, uint32_t alarm, double time) {
    timed_send_ring(context, alarm, time);
}

// A modem uses whichever of blue and green carries farther.
static double fading_in(Jerlov water) {
    return lesser(optics_beam_attenuation(water, LIGHT_BLUE),
                  optics_beam_attenuation(water, LIGHT_GREEN));
}

static void *start(World *world) {
    CommandLink *link = memory_new(1, sizeof *link);
    link->world = world;
    link->ether = ether_new(&(EtherSetup){world->scene, fading_in(DEFAULT_OPTICS.jerlov),
                                          fading_in(world->scene->optics.jerlov), locate,
                                          is_blocked, seabed, tell, ring, link},
                            world_time(world));
    if (!link->ether) {
        free(link);
        return NULL;
    }
    link->ears = memory_new(world->fleet->count, sizeof(struct Ear *));
    timed_sends_start(link);
    return link;
}

static void step(World *world, void *state) {
    CommandLink *link = state;
    if (world->ghost_count > 0 || link->placings != world->fleet->placings)
        ether_stir(link->ether);
    link->placings = world->fleet->placings;
    ether_advance(link->ether, world->sea, world_time(world));
}

static void stop(void *state) {
    CommandLink *link = state;
    ether_free(link->ether);
    for (size_t i = 0; i < link->world->scene->vehicle_count; i++)
        free(link->ears[i]);
    free(link->ears);
    free(link->errands);
    free(link);
}

const Manager COMMAND_LINK_MANAGER = {
    .start = start, .step = step, .stop = stop, .carry = drone_carry};

bool command_link_send(World *world, const Envelope *envelope, const uint8_t *bytes,
                       Receipt *receipt, Error *error) {
    const CommandLink *link = world_state_of(world, &COMMAND_LINK_MANAGER);
    *receipt = (Receipt){0};
    return envelope_modem(world->scene, envelope, error) &&
           (link || FAIL(error, ERROR_INPUT, "a replica carries no packets; ask its far world")) &&
           ether_send(link->ether, envelope, bytes, 0, receipt, error);
}

double command_link_next_due(const World *world) {
    const CommandLink *link = world_state_of(world, &COMMAND_LINK_MANAGER);
    return link ? ether_next_due(link->ether) : INFINITY;
}

bool link_send_text(CommandLink *link, Envelope envelope, const uint8_t *bytes, double delay) {
    Error error;
    size_t left = envelope.size;
    envelope.size = 1;
    const Device *device = envelope_modem(link->world->scene, &envelope, &error);
    bool sent = device;
    for (; sent && left > 0; left -= envelope.size, bytes += envelope.size) {
        size_t most = (size_t)((const ModemSpec *)device->settings)->payload;
        envelope.size = left < most ? left : most;
        sent = ether_send(link->ether, &envelope, bytes, delay, &(Receipt){0}, &error);
    }
    return sent;
}
