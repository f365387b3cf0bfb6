#include "world/world.h"

#include "base/memory.h"
#include "base/random.h"
#include "geometry/mesh_import.h"
#include "world/fleet.h"
#include "world/load.h"
#include "world/load_sea.h"

World *world_new(const Scene *scene, const Notifier *warnings, Error *error) {
    Pool *pool = load_devices(scene, error) ? load_pool(scene, warnings, error) : NULL;
    View *view = pool ? load_view(scene, pool, warnings, error) : NULL;
    Sea *sea = view ? load_sea(scene, warnings, error) : NULL;
    if (!sea) {
        view_release(view);
        pool_release(pool);
        return NULL;
    }
    World *world = memory_new(1, sizeof *world);
    *world = (World){.scene = scene,
                     .pool = pool,
                     .first_view = view,
                     .step = WORLD_STEP,
                     .sea = sea,
                     .next_id = (uint32_t)(FIRST_BODY_ID + scene->obstacle_count)};
    world_set_view(world, view_retain(view));
    if (fleet_load(world, warnings, error))
        return world;
    world_free(world);
    return NULL;
}

void *world_state_of(const World *world, const void *manager) {
    for (size_t i = 0; i < world->state_count; i++)
        if (world->states[i].manager == manager)
            return world->states[i].state;
    return NULL;
}

void world_stop_managers(World *world) {
    while (world->state_count > 0) {
        const ManagerState *kept = &world->states[--world->state_count];
        if (kept->state)
            kept->stop(kept->state);
    }
}

void world_free(World *world) {
    if (!world)
        return;
    world_stop_managers(world);
    while (world->ghost_count > 0)
        world_remove_ghost(world, world->ghosts[0]);
    fleet_free(world->fleet);
    free(world->ghosts);
    free(world->moving);
    view_release(world->view);
    view_release(world->first_view);
    sea_release(world->sea);
    pool_release(world->pool);
    free(world);
}

static void add_moving(World *world, Body body) {
    world->moving = memory_reserve(world->moving, &world->moving_capacity, world->moving_count + 1,
                                   sizeof(Body));
    world->moving[world->moving_count++] = body;
}

static void move_movers(World *world) {
    for (size_t i = 0; i < world->mover_count; i++)
        world->moving[i].pose =
            obstacle_pose_at(view_obstacle(world->view, world->moving[i].id), world_time(world));
}

void world_set_tick(World *world, uint64_t tick) {
    if (tick == world->tick)
        return;
    world->tick = tick;
    move_movers(world);
}

void world_set_view(World *world, View *view) {
    view_release(world->view);
    world->view = view;
    world->moving_count = 0;
    for (size_t i = 0; i < view->count; i++)
        if (view->obstacles[i].waypoints.count > 0)
            add_moving(world, view->bodies[i]);
    world->mover_count = world->moving_count;
    move_movers(world);
    for (size_t i = 0; i < world->ghost_count; i++)
        if (world->ghosts[i]->placed)
            world_place_ghost(world, world->ghosts[i], world->ghosts[i]->pose);
}

static Pool *load_own_pool(const World *world, const RobotSpec *robot, Error *error) {
    if (!world->scene->files->beside &&
        !manifest_find(world->scene->files, robot->pool_file.path)) {
        error_set(error, ERROR_INPUT,
                  "a server cannot read a rig's mesh pool; put the mesh in the scene, or give the "
                  "rig's pool a 'size' or a 'radius'");
        return NULL;
    }
    Mesh mesh = {0};
    const PoolFile *file = &robot->pool_file;
    Pool *pool = mesh_import(world->scene->files, file->path, file->scale, &mesh, error)
                     ? pool_new(&robot->pool, &mesh, error)
                     : NULL;
    mesh_free(&mesh);
    if (!pool)
        error_prefix(error, "the rig's pool: ");
    return pool;
}

static Pool *pool_for(World *world, const RobotSpec *robot, Error *error) {
    const PoolSpec *spec = &robot->pool;
    if (spec->shape != POOL_MESH)
        return pool_new(spec, NULL, error);
    if (robot->pool_file.path[0])
        return load_own_pool(world, robot, error);
    if (world->pool->spec.shape == POOL_MESH)
        return pool_retain(world->pool);
    error_set(error, ERROR_INPUT, "the robot's pool is a mesh, but the scene's is not");
    return NULL;
}

Ghost *world_add_ghost(World *world, const RobotSpec *spec, Error *error) {
    Pool *pool = pool_for(world, spec, error);
    if (!pool)
        return NULL;
    Ghost *ghost = memory_new(1, sizeof *ghost);
    *ghost = (Ghost){.id = world->next_id++,
                     .spec = *spec,
                     .devices = scene_devices(world->scene, spec->name),
                     .pool = pool,
                     .hull = shape_new_sphere(spec->radius),
                     .least_clearance = INFINITY};
    uint64_t seed = random_mix_text(world->scene->seed, spec->name);
    for (size_t i = 0; i < spec->sensor_count; i++)
        ghost->noise_seeds[i] = random_mix_text(seed, spec->sensors[i].name);
    world->ghosts = memory_reserve(world->ghosts, &world->ghost_capacity, world->ghost_count + 1,
                                   sizeof(Ghost *));
    return world->ghosts[world->ghost_count++] = ghost;
}

static Body *find_moving(World *world, uint32_t id) {
    for (size_t i = 0; i < world->moving_count; i++)
        if (world->moving[i].id == id)
            return &world->moving[i];
    return NULL;
}

void world_remove_ghost(World *world, Ghost *ghost) {
    Body *hull = find_moving(world, ghost->id);
    if (hull)
        *hull = world->moving[--world->moving_count];
    for (size_t i = 0; i < world->ghost_count; i++)
        if (world->ghosts[i] == ghost)
            world->ghosts[i] = world->ghosts[--world->ghost_count];
    shape_release(ghost->hull);
    pool_release(ghost->pool);
    free(ghost->locating);
    free(ghost);
}

void world_place_body(World *world, Body body) {
    Body *placed = find_moving(world, body.id);
    if (placed)
        *placed = body;
    else
        add_moving(world, body);
}

void world_place_ghost(World *world, Ghost *ghost, Pose pose) {
    world_place_body(world, (Body){ghost->hull, pose, ghost->id});
    ghost->pose = pose;
    ghost->placed = true;
}

Surroundings world_surroundings(const World *world, const Ghost *ghost) {
    return (Surroundings){world->view->space, world->moving,       world->moving_count,
                          ghost->id,          world->view->seabed, world->fleet->crowd};
}

const char *world_name_of(const World *world, uint32_t id) {
    const Obstacle *obstacle = view_obstacle(world->view, id);
    if (obstacle)
        return obstacle->name;
    size_t vehicle = 0;
    if (fleet_find_id(world->fleet, id, &vehicle))
        return world->fleet->vehicles[vehicle].name;
    for (size_t i = 0; i < world->ghost_count; i++)
        if (world->ghosts[i]->id == id)
            return world->ghosts[i]->spec.name;
    const char *across = beyond_name(world->view->terrain.beyond, id);
    if (across)
        return across;
    return id == ID_SEABED ? "seabed" : id == ID_ICE ? "ice" : id == ID_POOL ? "pool" : "";
}
