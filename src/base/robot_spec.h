// A robot as a scene describes it: plain values that can be copied. Metres, radians, seconds, NED.
#ifndef GHOSTPOOL_BASE_ROBOT_SPEC_H
#define GHOSTPOOL_BASE_ROBOT_SPEC_H

#include "base/maths.h"

#include <stddef.h>

enum { NAME_SIZE = 128, MOST_SENSORS = 32, POOL_FILE_SIZE = 512 };

// Open fusion hides no real hit this near, in metres, unless the poolside says otherwise.
#define DEFAULT_GUARD 1.0

// The widest cone, as a full angle.
#define WIDEST_BEAM (179 * DEGREE)

// Of each of a DVL's beams, from its z axis.
#define DVL_TILT (22.5 * DEGREE)

// These have the same numbers on the wire.
typedef enum { FUSION_MIN, FUSION_VIRTUAL, FUSION_OPEN, FUSION_MODES } FusionMode;
typedef enum { LOCALIZE_NONE, LOCALIZE_WALLS, LOCALIZE_MODES } LocalizeMode;
typedef enum { SENSOR_RANGE, SENSOR_PING360, SENSOR_DVL, SENSOR_RING, SENSOR_TYPES } SensorType;
typedef enum { POOL_NONE, POOL_BOX, POOL_ROUND, POOL_MESH } PoolShape;

extern const char *const FUSION_MODE_NAMES[];
extern const char *const LOCALIZE_MODE_NAMES[];
extern const char *const SENSOR_TYPE_NAMES[];

// All zero for a perfect sensor.
typedef struct {
    double sigma;      // of the range
    double resolution; // ranges are multiples of this
    double dropout;    // the chance that a reading is invalid
    double grazing;    // a surface met at a shallower angle than this gives no echo
} Noise;

typedef struct {
    char name[NAME_SIZE];
    SensorType type;
    Pose mount;           // on the body; see sensor_beam_mount
    double width, height; // the cone's full angles; both 0 for a single ray
    double min, max;
    double latency; // how long before its time stamp a reading was measured
    Noise noise;
    double rate; // readings a second, on a virtual vehicle
} SensorSpec;

typedef struct {
    PoolShape shape;
    Vec3 size;  // a box's length, width and depth; a round pool's diameter (twice) and depth
    Pose place; // of the middle of the water's surface, or of a mesh's origin
} PoolSpec;

// A mesh pool that is not the scene's.
typedef struct {
    char path[POOL_FILE_SIZE]; // absolute; "" if there is none
    double scale;
} PoolFile;

typedef struct {
    char name[NAME_SIZE];
    double radius; // the hull, as a sphere
    Pose start;
    FusionMode fusion;
    LocalizeMode localize;
    PoolSpec pool;
    PoolFile pool_file;
    size_t sensor_count;
    SensorSpec sensors[MOST_SENSORS];
} RobotSpec;

// Copies a name, unless it is empty, too long or has a control character.
bool name_copy(char name[NAME_SIZE], const char *text);

// A beam's place on the body; it looks along its +x. A `range` sensor has one, along its own +x.
// The others' are turned about the sensor's z by `bearing`, and a DVL's then lean down towards z.
Pose sensor_beam_mount(const SensorSpec *sensor, double bearing);

// Fills `indices` with the `range` sensors in order, and returns how many there are.
size_t robot_range_sensors(const RobotSpec *robot, size_t indices[MOST_SENSORS]);

#endif
