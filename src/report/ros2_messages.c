#include "report/ros2_messages.h"

#include <string.h>

#define PART(name, fields)                                                                         \
    "================================================================================\n"           \
    "MSG: " name "\n" fields
#define XYZ "float64 x\nfloat64 y\nfloat64 z\n"
#define HEADER                                                                                     \
    PART("std_msgs/Header", "builtin_interfaces/Time stamp\nstring frame_id\n")                    \
    PART("builtin_interfaces/Time", "int32 sec\nuint32 nanosec\n")
#define VECTORS                                                                                    \
    PART("geometry_msgs/Vector3", XYZ) PART("geometry_msgs/Quaternion", XYZ "float64 w\n")

// clang-format off
static const char ODOMETRY[] =
    "std_msgs/Header header\nstring child_frame_id\n"
    "geometry_msgs/PoseWithCovariance pose\ngeometry_msgs/TwistWithCovariance twist\n"
    PART("geometry_msgs/PoseWithCovariance", "Pose pose\nfloat64[36] covariance\n")
    PART("geometry_msgs/Pose", "Point position\nQuaternion orientation\n")
    PART("geometry_msgs/Point", XYZ)
    PART("geometry_msgs/TwistWithCovariance", "Twist twist\nfloat64[36] covariance\n")
    PART("geometry_msgs/Twist", "Vector3 linear\nVector3 angular\n")
    VECTORS HEADER;

// `variance` came with Iron. It is last, so that older readers do not get to it.
static const char RANGE[] =
    "std_msgs/Header header\nuint8 ULTRASOUND=0\nuint8 INFRARED=1\nuint8 radiation_type\n"
    "float32 field_of_view\nfloat32 min_range\nfloat32 max_range\nfloat32 range\nfloat32 variance\n"
    HEADER;

static const char TRANSFORMS[] =
    "geometry_msgs/TransformStamped[] transforms\n"
    PART("geometry_msgs/TransformStamped",
         "std_msgs/Header header\nstring child_frame_id\nTransform transform\n")
    PART("geometry_msgs/Transform", "Vector3 translation\nQuaternion rotation\n")
    VECTORS HEADER;
// clang-format on

const McapSchema ROS_ODOMETRY = {"nav_msgs/msg/Odometry", "ros2msg", ODOMETRY, sizeof ODOMETRY - 1};
const McapSchema ROS_RANGE = {"sensor_msgs/msg/Range", "ros2msg", RANGE, sizeof RANGE - 1};
const McapSchema ROS_TRANSFORMS = {"tf2_msgs/msg/TFMessage", "ros2msg", TRANSFORMS,
                                   sizeof TRANSFORMS - 1};

enum { PREAMBLE_SIZE = 4 };

static void begin(McapBuffer *buffer) {
    buffer->size = 0;
    mcap_put(buffer, "\0\1\0\0", PREAMBLE_SIZE);
}

static void put_whole(McapBuffer *buffer, uint64_t number, size_t width) {
    while ((buffer->size - PREAMBLE_SIZE) % width != 0)
        mcap_put_number(buffer, 0, 1);
    mcap_put_number(buffer, number, width);
}

static void put_double(McapBuffer *buffer, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    put_whole(buffer, bits, sizeof bits);
}

static void put_float(McapBuffer *buffer, double number) {
    uint32_t bits = 0;
    memcpy(&bits, &(float){(float)number}, sizeof bits);
    put_whole(buffer, bits, sizeof bits);
}

static void put_string(McapBuffer *buffer, const char *text) {
    put_whole(buffer, strlen(text) + 1, 4);
    mcap_put(buffer, text, strlen(text) + 1);
}

static void put_vector(McapBuffer *buffer, Vec3 vector) {
    put_double(buffer, vector.x);
    put_double(buffer, vector.y);
    put_double(buffer, vector.z);
}

static void put_header(McapBuffer *buffer, uint64_t stamp, const char *frame) {
    put_whole(buffer, stamp / 1000000000, 4);
    put_whole(buffer, stamp % 1000000000, 4);
    put_string(buffer, frame);
}

static void put_transform(McapBuffer *buffer, uint64_t stamp, const RosTransform *transform) {
    Quat q = transform->pose.attitude;
    put_header(buffer, stamp, transform->parent);
    put_string(buffer, transform->child);
    put_vector(buffer, transform->pose.position);
    put_vector(buffer, (Vec3){q.x, q.y, q.z});
    put_double(buffer, q.w);
}

static void put_covariance(McapBuffer *buffer, Uncertainty sigma) {
    const double diagonal[6] = {sigma.position, sigma.position, 0, 0, 0, sigma.heading};
    for (size_t i = 0; i < 36; i++)
        put_double(buffer, i % 7 == 0 ? diagonal[i / 7] * diagonal[i / 7] : 0);
}

void ros_odometry(McapBuffer *buffer, uint64_t stamp, const RosTransform *place,
                  Uncertainty uncertainty, Vec3 velocity, Vec3 spin) {
    begin(buffer);
    put_transform(buffer, stamp, place);
    put_covariance(buffer, uncertainty);
    put_vector(buffer, velocity);
    put_vector(buffer, spin);
    put_covariance(buffer, (Uncertainty){0});
}

void ros_range(McapBuffer *buffer, uint64_t stamp, const char *frame, const SensorSpec *sensor,
               double range) {
    begin(buffer);
    put_header(buffer, stamp, frame);
    put_whole(buffer, 0, 1); // ultrasound
    put_float(buffer, sensor->width);
    put_float(buffer, sensor->min);
    put_float(buffer, sensor->max);
    put_float(buffer, range);
    put_float(buffer, sensor->noise.sigma * sensor->noise.sigma);
}

void ros_transforms(McapBuffer *buffer, uint64_t stamp, const RosTransform *transforms,
                    size_t count) {
    begin(buffer);
    put_whole(buffer, count, 4);
    for (size_t i = 0; i < count; i++)
        put_transform(buffer, stamp, &transforms[i]);
}
