// A rig file, read and checked: one poolside's wiring. Values are in metres, radians and NED.
// docs/rigs.md has the format.
#ifndef GHOSTPOOL_SCENE_RIG_H
#define GHOSTPOOL_SCENE_RIG_H

#include "scene/rig_columns.h"
#include "scene/rig_video.h"

enum { RIG_FORMAT = 1, MOST_TAPS = 16, LINK_TEXT_SIZE = 600 };

// A Ping1D with no lock has been seen to report a confidence of up to 65.
enum { DEFAULT_LEAST_CONFIDENCE = 70 };

typedef enum { PROTOCOL_NATIVE, PROTOCOL_TEXT, PROTOCOL_ARDUPILOT } RobotProtocol;
typedef enum { TAP_PING1D, TAP_PING360, TAP_MAVLINK, TAP_NMEA, TAP_DVL } TapProtocol;
typedef enum {
    POSE_MAVLINK,
    POSE_DVL,
    POSE_TEXT,
    POSE_FIXED,
    POSE_FROM_ROBOT, // on its own link, where the rig has no `pose`
    POSE_OF_VEHICLE, // the world's, whatever the rig says
} PoseProtocol;

extern const char *const ROBOT_PROTOCOL_NAMES[];
extern const char *const TAP_PROTOCOL_NAMES[];
extern const char *const POSE_PROTOCOL_NAMES[];

typedef struct {
    uint32_t sensor; // its index in the robot
    int orientation; // MAVLink's code, or -1 to go by the sensor's mount
    int id;          // of the DISTANCE_SENSOR that is this sensor, or -1 for any
} TappedSensor;

// A link that is not given is "".
typedef struct {
    TapProtocol protocol;
    size_t sensor_count; // only a MAVLink tap has more than one
    TappedSensor sensors[MOST_SENSORS];
    char device[LINK_TEXT_SIZE], client[LINK_TEXT_SIZE], output[LINK_TEXT_SIZE];
    char discovery[LINK_TEXT_SIZE];
    double sound_speed;   // the device's setting until it tells another; 0 if not given
    int least_confidence; // percent
    bool ring_on_body;    // whatever frame its OBSTACLE_DISTANCE names
} TapSpec;

// The bridge plays this modem: see modem_tap.h.
typedef struct {
    const Device *modem;
    bool is_m64;        // or else a transparent pipe
    char to[NAME_SIZE]; // "" for all in range
    char client[LINK_TEXT_SIZE];
} ModemTap;

typedef struct {
    const RobotSpec *robot;  // the scene's
    char vehicle[NAME_SIZE]; // "" unless that is a virtual vehicle, or a group with this one
    bool has_pool;           // in place of the scene's
    PoolSpec pool;
    PoolFile pool_file;
    Pose origin; // what the rig's places count from: its own pool's middle, or the scene's origin
    double guard;
    unsigned allow;                // bit N is FusionMode N
    double pose_timeout, deadline; // seconds; 0 if not given
    char link[LINK_TEXT_SIZE];
    RobotProtocol protocol;
    PoseProtocol pose;
    char pose_link[LINK_TEXT_SIZE];
    int system; // the vehicle's MAVLink id, or 0 for the first that is heard
    bool has_start, start_has_depth;
    Pose start; // the robot's place in the scene, if none was given
    bool has_alignment;
    Pose alignment;   // the pose source's frame in the scene; `origin` if none was given
    bool no_position; // only the depth of the source's positions counts
    size_t tap_count;
    TapSpec taps[MOST_TAPS];
    VideoSpecs videos;
    ColumnsSpecs columns;
    size_t modem_tap_count;
    ModemTap modem_taps[MOST_TAPS];
} Rig;

// Judges the spelling of a link.
typedef bool LinkCheck(const char *link, Error *error);

// Each gives a rig for the caller to free(), which the scene must outlive. `robot` is a name in
// place of the rig's, or NULL. Loading gives NULL with ERROR_INPUT.
Rig *rig_load(const char *path, const Scene *scene, const char *robot, LinkCheck *check,
              Error *error);
// The scene's robot, in the rig's pool.
RobotSpec rig_robot(const Rig *rig);
// What a rig has before anything is said.
Rig *rig_new(const RobotSpec *robot);

#endif
