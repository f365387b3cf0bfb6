// A world's virtual vehicles: what they are, and how they stand. The fleet manager steps them, and
// is the first to step, so other managers find them as they are at the new tick. SI units and NED.
#ifndef GHOSTPOOL_WORLD_FLEET_H
#define GHOSTPOOL_WORLD_FLEET_H

#include "base/crew.h"
#include "geometry/contact.h"
#include "geometry/crowd.h"
#include "scene/group.h"
#include "vehicle/helm.h"
#include "world/world.h"

// Poses that come farther apart than this, in seconds, tell nothing of a velocity.
#define LONGEST_POSE_GAP 1.0

typedef struct Directive Directive; // see orders.h

// Where a beam sensor's reading is among its vehicle's: its time, then `parts` ranges, and then
// `delayed` such readings that its latency still holds back.
typedef struct {
    size_t offset, parts, delayed;
} ReadingSlot;

// What the vehicles of one group share.
typedef struct {
    const Group *group;
    VehicleModel *model; // for the model `kinematic`, only its name, hull and handling are set
    Convex hull;         // about the model's `hull.centre`
    double spacing;
    Directive *plans; // one for each cue
    ReadingSlot slots[MOST_SENSORS];
    size_t reading_size; // numbers for each vehicle
    double *readings;
} Squad;

enum { NO_LEADER = -1, MOST_CONTACTS = 4 };

// What steers a drone, above its autopilots.
typedef struct {
    int32_t leader; // a vehicle's index; or, counting down from -2, one of the scene's real robots
    float distance, avoid;
    bool evading; // its autopilots are making a detour, and will then go back to these:
    Guidance guidance;
    Vec3 station;
} Drone;

// What is known of a vehicle that a linked world moves.
typedef enum { AWAY_NOT, AWAY_SEEN, AWAY_BODILESS, AWAY_UNKNOWN } Away;

typedef struct {
    const Squad *squad;
    const char *name;
    Motion motion;
    bool penned;      // the pool holds it
    uint64_t driver;  // the controller that has it, in place of the scene's commands; 0 for none
    double placed_at; // when an order last gave it a pose
    Vec3 *route;      // a controller's points, which it owns
    Drone drone;
    uint32_t stuck_sensors, silent_sensors, stuck_devices, silent_devices; // a bit for each
    uint32_t collisions;                                                   // since the start
    uint32_t touched[MOST_CONTACTS];                                       // ids, or ID_NOTHING
    Away away;
    int64_t ahead; // steps that its commands' clock has gained on the fleet's, in other worlds
} Vehicle;

struct Fleet {
    size_t count, squad_count;
    uint32_t first_id; // the others' follow
    Squad *squads;     // one for each of the scene's groups
    Vehicle *vehicles;
    VehicleState *states;
    Crowd *crowd;      // their hulls as rays see them; NULL if there are none
    uint64_t showings; // counts its changes
    uint64_t epoch;    // the tick at which they started; commands are timed from it
    bool fresh;        // they have been put at their starts, and their manager has not begun
    uint64_t seed;     // of their sensors' noise
    _Atomic uint64_t placings; // counts the times that one was put somewhere
    Crew *crew;                // NULL for one thread, as in a live world; the fleet frees it
    Pool *open_water;
    bool linked; // only then may a vehicle be away or ahead
    char *names;
};

// Gives the world its fleet, even on failure: loads the models, and checks the commands against
// them. Fails with ERROR_INPUT.
bool fleet_load(World *world, const Notifier *warnings, Error *error);
void fleet_free(Fleet *fleet);

// Puts every vehicle back at its start, in good health and with no orders or controller.
void fleet_restart(World *world);
Pose fleet_start_of(const World *world, size_t vehicle);

static inline bool fleet_find_id(const Fleet *fleet, uint32_t id, size_t *vehicle) {
    *vehicle = id - fleet->first_id;
    return *vehicle < fleet->count;
}

// The scene's pool if that holds the vehicle, or else one that has only a surface.
Pool *fleet_pool_of(const World *world, size_t vehicle);
// As world_surroundings.
Surroundings fleet_surroundings(const World *world, size_t vehicle);

// The crowd, made the fleet's alone so that it can be changed.
Crowd *fleet_own_crowd(Fleet *fleet);
// Puts a vehicle's hull in a crowd, where its state has it.
void fleet_show(const Fleet *fleet, size_t vehicle, Crowd *crowd);

// Calls `work` for runs of at most VEHICLES_A_RUN vehicles, from `first` up to `end`, on the
// fleet's threads and in no order. A live world answers range requests between runs.
enum { VEHICLES_A_RUN = 64 };
typedef void FleetWork(void *context, size_t first, size_t end);
void fleet_each(const World *world, FleetWork *work, void *context);
// The same for one group, in shorter runs: for its sensors. It leaves out those that are away.
void fleet_each_of(const World *world, const Group *group, FleetWork *work, void *context);

// Whether the command's time came at the beginning of the step that is being taken.
// `ahead` is as in Vehicle.
bool fleet_cue_is_due(const World *world, const Cue *cue, int64_t ahead);

// How many samples a sensor with this rate has taken by this tick, counting the one at the start.
// It samples in each step that adds to the count.
uint64_t fleet_samples_by(const World *world, double rate, uint64_t tick);
bool fleet_samples_now(const World *world, double rate);

// A device's scheduled fault: FAULT_NONE, FAULT_STUCK or FAULT_SILENT. `device` is its index among
// the vehicle's, and `sensor` among its beams.
Fault fleet_device_fault(const Vehicle *vehicle, size_t device);
Fault fleet_sensor_fault(const Vehicle *vehicle, size_t sensor);

// A beam sensor's newest reading: when it was measured (NaN if it has given none), then its ranges.
double *fleet_reading(const Fleet *fleet, size_t vehicle, size_t sensor);
// Whether that reading came out in the last step.
bool fleet_reading_is_new(const World *world, const SensorSpec *sensor, const double *reading);
// Of one of its ranges, as in sensor_beam_mount. A ring or a scanning sonar gives a whole turn.
double fleet_part_bearing(const SensorSpec *sensor, size_t part, size_t parts);

#endif
