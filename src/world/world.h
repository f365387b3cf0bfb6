// One running scene: a view of what stands still, and the state of what moves. Once it is made it
// reads no clock, and no file but a joining robot's own pool. One thread owns it.
#ifndef GHOSTPOOL_WORLD_WORLD_H
#define GHOSTPOOL_WORLD_WORLD_H

#include "geometry/pool.h"
#include "ocean/sea.h"
#include "world/happening.h"
#include "world/view.h"

#define WORLD_STEP 0.02 // seconds, unless a run asks for another

enum { MOST_TOUCHED = 32, MOST_MANAGERS = 12 };

// A real robot's double.
typedef struct {
    uint32_t id;
    RobotSpec spec;
    const Devices *devices; // the scene's
    Pool *pool;             // the robot's own
    Shape *hull;
    uint64_t noise_seeds[MOST_SENSORS];
    bool placed; // until its first pose it is nowhere
    Pose pose;
    struct Locating *locating; // the localize manager's: one block, freed with the ghost
    // The collision manager's.
    size_t touched_count;
    uint32_t touched[MOST_TOUCHED];
    double least_clearance;
    double swept_at; // on the world's clock
    uint64_t swept_revision;
    Vec3 velocity, paced_from; // over the ground, by its last poses; and the pose that was used
    double paced_at;           // on the robot's clock
    uint32_t bumped_by;        // a vehicle that has hit it since its last pose
} Ghost;

typedef struct Fleet Fleet; // see fleet.h

// Hears what becomes of every packet on the command link. There are too many for an Audience.
struct Fate;
typedef struct {
    void (*hear)(void *context, const struct Fate *fate); // may be NULL
    void *context;
} Eavesdropper;

// What a manager remembers.
typedef struct {
    const void *manager;
    void *state; // NULL if the scene gives it nothing to do
    void (*stop)(void *state);
} ManagerState;

typedef struct {
    const Scene *scene;      // borrowed
    Pool *pool;              // the scene's
    View *view, *first_view; // now, and as the scene has it
    Sea *sea;                // replaced when a client supplies a field, so retain it to keep it
    uint64_t tick;
    double step; // seconds; set it before the first
    bool paused;
    bool follows; // it is a replica: another world moves the vehicles and carries the packets
    uint32_t next_id;
    size_t ghost_count, ghost_capacity;
    Ghost **ghosts;
    size_t moving_count, moving_capacity;
    size_t mover_count;
    Body *moving;       // the obstacles that follow waypoints, then the placed ghosts' hulls
    size_t state_count; // 0 until the managers have started
    ManagerState states[MOST_MANAGERS];
    Fleet *fleet; // the virtual vehicles; never NULL
    Audience audience;
    Eavesdropper eavesdropper;
} World;

// Loads the scene's meshes: see load.h. The scene must outlive the world.
World *world_new(const Scene *scene, const Notifier *warnings, Error *error);
void world_free(World *world);

static inline double world_time(const World *world) {
    return (double)world->tick * world->step;
}

// The state of this Manager, or NULL.
void *world_state_of(const World *world, const void *manager);
void world_stop_managers(World *world);

// Sets the clock, and moves what follows waypoints.
void world_set_tick(World *world, uint64_t tick);

// Takes over one reference.
void world_set_view(World *world, View *view);

// The ghost is the world's. A pool of POOL_MESH is read from the robot's `pool_file`, or is else
// the scene's mesh. Fails with ERROR_INPUT if there is neither, or if a server's world is given a
// file.
Ghost *world_add_ghost(World *world, const RobotSpec *spec, Error *error);
void world_remove_ghost(World *world, Ghost *ghost);
void world_place_ghost(World *world, Ghost *ghost, Pose pose);
// Puts something else among what moves, until the view next changes. It borrows the shape.
void world_place_body(World *world, Body body);

// What the ghost can meet. It is good until the world next changes.
Surroundings world_surroundings(const World *world, const Ghost *ghost);

// The name of an obstacle, a robot, the pool or the seabed.
const char *world_name_of(const World *world, uint32_t id);

#endif
