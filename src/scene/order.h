// What a virtual vehicle is told, by a scene's `commands` or by a controller. Names are as they
// were given, and are looked up once the vehicle's model is known. Places are NED, in metres.
#ifndef GHOSTPOOL_SCENE_ORDER_H
#define GHOSTPOOL_SCENE_ORDER_H

#include "scene/device.h"

enum { MOST_SETTINGS = 32, MOST_ROUTE_POINTS = 1000, MOST_CUES = 100000 };

// These have the same numbers on the wire.
typedef enum {
    COURSE_SAME,
    COURSE_WAYPOINTS,
    COURSE_PATROL,
    COURSE_STATION,
    COURSE_FOLLOW,
    COURSE_STOP,
    COURSES,
} Course;
typedef enum { FAULT_NONE, FAULT_DEAD, FAULT_STUCK, FAULT_SILENT, FAULT_MEND, FAULTS } Fault;
extern const char *const FAULT_NAMES[]; // from FAULT_DEAD

typedef struct {
    const char *name;
    double value;
    Place place;
} Setting;

typedef struct {
    Place place;
    bool written; // its settings are in degrees and the scene's frame, not in radians and NED
    size_t setting_count;
    Setting *settings;
    Course course;
    size_t point_count;
    Vec3 *points;
    const char *leader; // whom it follows
    double distance;    // from the leader; 0 for a few lengths
    double avoid;       // how far it keeps from things; 0 for not at all, NaN for no change
    bool has_pose;      // it is put there
    Pose pose;
    Fault fault;
    const char *part; // the actuator or sensor with that fault
} Order;

// A key of a timed command that another family reads, and that its manager carries out: see
// fleet_cue_is_due. They are listed in read_cues.c.
typedef struct {
    const char *key;
    size_t settings_size;
    // `text->map` is the key's value. `devices` are the vehicle's.
    void (*read)(const DeviceText *text, const Devices *devices, void *settings);
    void (*clear)(void *settings); // frees what they point to; may be NULL
} CueKind;

// One of a scene's timed commands. It owns all that it points to.
typedef struct {
    double at, every; // seconds; `every` is 0 unless it repeats
    Order order;
    const CueKind *kind; // may be NULL
    void *settings;
} Cue;

// What a robot's own map may hold, as an order from the start.
#define DRONE_KEYS "waypoints", "patrol", "station", "follow", "distance", "speed", "avoid"

// In the scene's order, after one for the keys above. A real robot's give no orders.
typedef struct Script {
    size_t count;
    Cue *cues;
} Script;

// Reads those keys and the `commands` of a robot's map, and complains as in yaml.h.
Script script_read(const DeviceText *robot, const Devices *devices);
void script_clear(Script *script);

#endif
