#include "report/ros2.h"

#include "base/memory.h"
#include "record/mcap_writer.h"
#include "record/recorder.h"
#include "report/ros2_messages.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { ROS_NAME_SIZE = NAME_SIZE + 16, PATH_SIZE = 2 * ROS_NAME_SIZE + 32, RANGE_TOPICS = 3 };

typedef char RosName[ROS_NAME_SIZE];

typedef struct {
    RosName name, sensors[MOST_SENSORS];
    uint16_t odometry, ranges[MOST_SENSORS][RANGE_TOPICS];
    Pose last_pose;
    double last_time; // NaN if there is no pose to go on from
    Vec3 velocity, spin;
} RosRobot;

typedef struct {
    McapWriter *writer;
    McapBuffer buffer;
    uint16_t transforms;
    Error *error;
} Bag;

// Letters, digits and single underscores, starting with a letter. One that had to be changed gets
// its number, so that it stays apart from the others.
static void make_ros_name(RosName name, const char *text, const char *kind, size_t number,
                          bool taken) {
    size_t length = 0;
    if (!isalpha((unsigned char)text[0]))
        length = (size_t)snprintf(name, ROS_NAME_SIZE, "%s", kind);
    for (const char *at = text; *at && length < NAME_SIZE; at++)
        if (isalnum((unsigned char)*at) || name[length - 1] != '_')
            name[length++] = isalnum((unsigned char)*at) ? *at : '_';
    length -= name[length - 1] == '_';
    name[length] = '\0';
    if (taken)
        snprintf(name + length, ROS_NAME_SIZE - length, "_%zu", number);
}

static void name_robot(RosRobot *robots, size_t index, const RobotSpec *spec) {
    RosRobot *robot = &robots[index];
    robot->last_time = NAN;
    make_ros_name(robot->name, spec->name, "robot", index + 1, false);
    for (size_t i = 0; i < index; i++)
        if (strcmp(robots[i].name, robot->name) == 0)
            make_ros_name(robot->name, spec->name, "robot", index + 1, true);
    for (size_t s = 0; s < spec->sensor_count; s++) {
        const char *text = spec->sensors[s].name;
        make_ros_name(robot->sensors[s], text, "sensor", s + 1, strcmp(text, "base_link") == 0);
        for (size_t i = 0; i < s; i++)
            if (strcmp(robot->sensors[i], robot->sensors[s]) == 0)
                make_ros_name(robot->sensors[s], text, "sensor", s + 1, true);
    }
}

// From forward-right-down to forward-left-up, on both sides.
static Pose mount_to_ros(Pose mount) {
    Quat q = mount.attitude;
    return (Pose){{mount.position.x, -mount.position.y, -mount.position.z}, {q.w, q.x, -q.y, -q.z}};
}

static Pose pose_to_ros(Pose pose) {
    const Pose east_first = {.attitude = {M_SQRT1_2, 0, 0, M_SQRT1_2}};
    return (Pose){frame_convert(FRAME_ENU, pose.position),
                  pose_compose(east_first, mount_to_ros(pose)).attitude};
}

// Writes what is in the buffer, and makes the channel at its first message.
static bool publish(Bag *bag, uint16_t *channel, const char *topic, const McapSchema *schema,
                    uint64_t stamp) {
    const McapPair quality = {"offered_qos_profiles", ""};
    if (!*channel)
        *channel = mcap_writer_add_channel(
            bag->writer, &(McapChannel){topic, "cdr", *schema, &quality, 1}, bag->error);
    McapMessage message = {*channel, 0, stamp, stamp, bag->buffer.bytes, bag->buffer.size};
    return *channel && mcap_writer_add_message(bag->writer, &message, bag->error);
}

// Velocities are not recorded, so they come from the last two poses.
static void follow_motion(RosRobot *robot, Pose pose, const Result *result) {
    double elapsed = result->time - robot->last_time;
    if (result->jumped || !(elapsed >= 0)) {
        robot->velocity = robot->spin = (Vec3){0};
    } else if (elapsed < 1e-3) {
        return;
    } else {
        Quat turn = quat_multiply(quat_inverse(robot->last_pose.attitude), pose.attitude);
        Vec3 axis = vec_scale((Vec3){turn.x, turn.y, turn.z}, turn.w < 0 ? -1 : 1);
        robot->spin =
            vec_scale(vec_unit(axis), 2 * atan2(vec_length(axis), fabs(turn.w)) / elapsed);
        robot->velocity = vec_scale(pose_unapply(pose, robot->last_pose.position), -1 / elapsed);
    }
    robot->last_pose = pose;
    robot->last_time = result->time;
}

static bool write_sample(Bag *bag, RosRobot *robot, const RobotSpec *spec, const Record *record) {
    static const char *const leaves[RANGE_TOPICS] = {"range", "real", "ghost"};
    const Result *result = record->result;
    char body[PATH_SIZE], frames[MOST_READINGS][PATH_SIZE], topic[PATH_SIZE];
    snprintf(body, sizeof body, "%s/base_link", robot->name);
    RosTransform tree[MOST_READINGS + 1] = {{"map", body, pose_to_ros(result->pose)}};
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        const SensorSpec *sensor = &spec->sensors[reading->sensor];
        int length =
            snprintf(frames[i], PATH_SIZE, "%s/%s", robot->name, robot->sensors[reading->sensor]);
        if (sensor->type == SENSOR_DVL || sensor->type == SENSOR_RING)
            snprintf(frames[i] + length, PATH_SIZE - (size_t)length, "/beam%u", reading->aim.part);
        tree[i + 1] = (RosTransform){body, frames[i],
                                     mount_to_ros(sensor_beam_mount(sensor, reading->aim.bearing))};
    }
    ros_transforms(&bag->buffer, record->utc, tree + !result->placed,
                   result->count + result->placed);
    bool fine = publish(bag, &bag->transforms, "/tf", &ROS_TRANSFORMS, record->utc);
    if (fine && result->placed) {
        follow_motion(robot, tree[0].pose, result);
        ros_odometry(&bag->buffer, record->utc, tree, result->uncertainty, robot->velocity,
                     robot->spin);
        snprintf(topic, sizeof topic, "/%s/odom", robot->name);
        fine = publish(bag, &robot->odometry, topic, &ROS_ODOMETRY, record->utc);
    }
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        const double ranges[RANGE_TOPICS] = {reading->fused.range, reading->real, reading->ghost};
        for (size_t which = 0; fine && which < RANGE_TOPICS; which++) {
            ros_range(&bag->buffer, record->utc, frames[i], &spec->sensors[reading->sensor],
                      ranges[which]);
            snprintf(topic, sizeof topic, "/%s/%s/%s", robot->name, robot->sensors[reading->sensor],
                     leaves[which]);
            fine = publish(bag, &robot->ranges[reading->sensor][which], topic, &ROS_RANGE,
                           record->utc);
        }
    }
    return fine;
}

bool ros2_export(Recording *recording, const char *path, bool overwrite, Error *error) {
    McapWriterOptions options = {.profile = "ros2", .overwrite = overwrite};
    Bag bag = {mcap_writer_open(path, options, error), .error = error};
    if (!bag.writer)
        return false;
    RosRobot *robots = memory_new(recording->robot_count, sizeof *robots);
    for (size_t i = 0; i < recording->robot_count; i++)
        name_robot(robots, i, &recording->robots[i].spec);
    bool fine = true;
    for (Record record; fine && recording_next(recording, &record);)
        if (record.kind == RECORD_SAMPLE)
            fine = write_sample(&bag, &robots[record.robot], &recording->robots[record.robot].spec,
                                &record);
    free(robots);
    free(bag.buffer.bytes);
    Error later;
    return mcap_writer_close(bag.writer, fine ? error : &later) && fine;
}
