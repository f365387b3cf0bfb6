#include "scene/rig.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "scene/modem_tap.h"
#include "scene/parts.h"
#include "scene/rig_pick.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

const char *const ROBOT_PROTOCOL_NAMES[] = {"native", "text", "ardupilot", NULL};
const char *const TAP_PROTOCOL_NAMES[] = {"ping1d", "ping360", "mavlink", "nmea", "dvl", NULL};
const char *const POSE_PROTOCOL_NAMES[] = {"mavlink", "dvl", "text", "fixed", NULL};

enum { MOST_LINKS = 4 * MOST_TAPS + 2 };

// Where a link was named. Only those that speak one protocol may name the same.
typedef struct {
    const YamlNode *node;
    const char *protocol;
    bool is_tapped; // a tap's device or client, which no other tap can have
} Use;

typedef struct {
    Yaml yaml;
    const Scene *scene;
    LinkCheck *check;
    Rig *rig;
    size_t use_count;
    Use uses[MOST_LINKS];
    bool tapped[MOST_SENSORS];
} Reader;

static bool read_link(Reader *self, const YamlNode *map, const char *key, const char *protocol,
                      bool is_tapped, char link[LINK_TEXT_SIZE]) {
    const char *text = field_text(&self->yaml, map, key);
    if (!text)
        return false;
    Use use = {yaml_find(map, key), protocol, is_tapped};
    Error error;
    if (strlen(text) >= LINK_TEXT_SIZE)
        yaml_complain(&self->yaml, use.node->place, "this link is too long; shorten its path");
    else if (!self->check(text, &error))
        yaml_complain(&self->yaml, use.node->place, "%s", error.text);
    for (const Use *other = self->uses; other < self->uses + self->use_count; other++)
        if (strcmp(other->node->text, text) == 0 &&
            (strcmp(other->protocol, protocol) != 0 || (other->is_tapped && is_tapped)))
            yaml_complain(&self->yaml, use.node->place,
                          "this link is already used on line %d; give this one its own",
                          other->node->place.line);
    self->uses[self->use_count++] = use;
    snprintf(link, LINK_TEXT_SIZE, "%s", text);
    return !self->yaml.failed;
}

static bool suits(TapProtocol protocol, SensorType type, SensorType *usual) {
    *usual = protocol == TAP_PING360 ? SENSOR_PING360
             : protocol == TAP_DVL   ? SENSOR_DVL
                                     : SENSOR_RANGE;
    return type == *usual || (protocol == TAP_MAVLINK && type == SENSOR_RING);
}

static void read_tapped_sensor(Reader *self, const YamlNode *map, TapSpec *tap) {
    Yaml *yaml = &self->yaml;
    const RobotSpec *robot = self->rig->robot;
    const char *names[MOST_SENSORS + 1] = {0};
    for (size_t i = 0; i < robot->sensor_count; i++)
        names[i] = robot->sensors[i].name;
    Place place = field_place(map, "sensor");
    if (robot->sensor_count == 0)
        yaml_complain(yaml, place, "robot '%s' has no sensors; add this one to the scene",
                      robot->name);
    int index = yaml->failed ? -1 : field_choice(yaml, map, "sensor", names, -1);
    if (index < 0)
        return;
    SensorType type = robot->sensors[index].type, usual = SENSOR_RANGE;
    if (!suits(tap->protocol, type, &usual))
        yaml_complain(
            yaml, place,
            "a %s tap cannot serve '%s', whose type is %s; give it 'type: %s' in the scene",
            TAP_PROTOCOL_NAMES[tap->protocol], names[index], SENSOR_TYPE_NAMES[type],
            SENSOR_TYPE_NAMES[usual]);
    if (self->tapped[index])
        yaml_complain(yaml, place, "'%s' has a tap already; keep one", names[index]);
    if (yaml->failed)
        return;
    self->tapped[index] = true;
    TappedSensor *sensor = &tap->sensors[tap->sensor_count++];
    *sensor = (TappedSensor){(uint32_t)index, -1, -1};
    field_whole(yaml, map, "orientation", (Span){0, 100}, &sensor->orientation);
    field_whole(yaml, map, "id", (Span){0, 255}, &sensor->id);
}

static bool names_link(const YamlNode *map, const char *key, const char *link) {
    const YamlNode *node = yaml_find(map, key);
    return strcmp(node ? node->text : "", link) == 0;
}

// MAVLink sensors on the same two links share one tap.
static TapSpec *tap_to_join(Rig *rig, const YamlNode *map) {
    for (TapSpec *tap = rig->taps; tap < rig->taps + rig->tap_count; tap++)
        if (tap->protocol == TAP_MAVLINK && tap->client[0] &&
            names_link(map, "device", tap->device) && names_link(map, "client", tap->client))
            return tap;
    return NULL;
}

static void refuse_unless(Yaml *yaml, const YamlNode *map, const char *key, bool allowed,
                          const char *whose) {
    if (!allowed)
        fields_refuse(yaml, map, WORDS(key), whose);
}

static void read_tap(Reader *self, const YamlNode *map) {
    Yaml *yaml = &self->yaml;
    if (is_modem_tap(map, self->scene, self->rig)) {
        ModemTap *modem = read_modem_tap(yaml, map, self->scene, self->rig);
        if (modem)
            read_link(self, map, "client", "modem", true, modem->client);
        return;
    }
    if (!fields_allow(yaml, map, "a tap",
                      WORDS("sensor", "protocol", "device", "client", "output", "orientation", "id",
                            "confidence", "sound_speed", "ring", "discovery")) ||
        !fields_require(yaml, map, "sensor", "fore") ||
        !fields_require(yaml, map, "protocol", "ping1d"))
        return;
    TapProtocol protocol = (TapProtocol)field_choice(yaml, map, "protocol", TAP_PROTOCOL_NAMES, 0);
    const char *name = TAP_PROTOCOL_NAMES[protocol];
    TapSpec *tap = protocol == TAP_MAVLINK ? tap_to_join(self->rig, map) : NULL;
    if (!tap) {
        tap = &self->rig->taps[self->rig->tap_count++];
        *tap = (TapSpec){.protocol = protocol, .least_confidence = DEFAULT_LEAST_CONFIDENCE};
        read_link(self, map, "device", name, true, tap->device);
        read_link(self, map, "client", name, true, tap->client);
    }
    read_tapped_sensor(self, map, tap);
    if (yaml->failed)
        return;
    SensorType type = self->rig->robot->sensors[tap->sensors[tap->sensor_count - 1].sensor].type;
    refuse_unless(yaml, map, "output", type == SENSOR_RANGE || type == SENSOR_DVL,
                  "a tap that gives one range");
    refuse_unless(yaml, map, "discovery", protocol == TAP_PING360, "a ping360 tap");
    refuse_unless(yaml, map, "ring", type == SENSOR_RING, "a sensor of type ring");
    refuse_unless(yaml, map, "id", protocol == TAP_MAVLINK, "a mavlink tap");
    if (!yaml_find(map, "output") && !tap->output[0])
        fields_require(yaml, map, "client", "\"udpin:127.0.0.1:9090\"");
    read_link(self, map, "output", "mavlink", false, tap->output);
    read_link(self, map, "discovery", "discovery", true, tap->discovery);
    field_whole(yaml, map, "confidence", (Span){0, 100}, &tap->least_confidence);
    field_number(yaml, map, "sound_speed", (Span){1000, 2000}, &tap->sound_speed);
    tap->ring_on_body =
        field_choice(yaml, map, "ring", WORDS("message", "body"), tap->ring_on_body);
}

static bool read_sea_tap(Reader *self, const YamlNode *map) {
    _Static_assert((int)COLUMNS_LINK_SIZE == (int)LINK_TEXT_SIZE, "read_link fills them");
    Rig *rig = self->rig;
    ColumnsSpec *spec =
        read_columns_tap(&self->yaml, map, self->scene->frame,
                         scene_devices(self->scene, rig->robot->name), &rig->columns);
    if (spec) {
        read_link(self, map, "device", "columns", true, spec->device);
        read_link(self, map, "client", "columns", true, spec->client);
    }
    return spec;
}

static void refuse_vehicles_device(Reader *self, const YamlNode *map) {
    const YamlNode *protocol = yaml_find(map, "protocol");
    if (protocol && text_find(protocol->text, WORDS("video", "columns")) >= 0)
        yaml_complain(&self->yaml, protocol->place,
                      "a %s tap is for a real robot; read a virtual vehicle's sensor with a client "
                      "library",
                      protocol->text);
}

static void read_taps(Reader *self, const YamlNode *list) {
    Rig *rig = self->rig;
    for (size_t i = 0; i < list->count; i++) {
        const YamlNode *map = list->children[i];
        if (rig->vehicle[0])
            refuse_vehicles_device(self, map);
        if (!read_video_tap(&self->yaml, map, self->scene, rig->robot->name, self->check,
                            &rig->videos) &&
            !read_sea_tap(self, map))
            read_tap(self, map);
    }
}

static void read_pose(Reader *self, const YamlNode *root) {
    Yaml *yaml = &self->yaml;
    Rig *rig = self->rig;
    const YamlNode *map = yaml_find(root, "pose");
    if (map && map->kind == YAML_SCALAR) {
        rig->pose = (PoseProtocol)field_choice(yaml, root, "pose", POSE_PROTOCOL_NAMES, 0);
    } else if (fields_allow(yaml, map, "the pose",
                            WORDS("protocol", "link", "system", "position")) &&
               fields_require(yaml, map, "protocol", "mavlink")) {
        rig->pose = (PoseProtocol)field_choice(yaml, map, "protocol", POSE_PROTOCOL_NAMES, 0);
        field_whole(yaml, map, "system", (Span){1, 255}, &rig->system);
        rig->no_position = field_choice(yaml, map, "position", WORDS("reported", "none"), 0);
        refuse_unless(yaml, map, "link", rig->pose != POSE_FIXED, "a pose that is not fixed");
    } else if (!rig->link[0]) {
        fields_require(yaml, root, "pose", "{protocol: fixed}");
    }
    if (yaml->failed || !map || rig->pose == POSE_FIXED)
        return;
    const char *name = POSE_PROTOCOL_NAMES[rig->pose];
    if (read_link(self, map, "link", name, false, rig->pose_link))
        return;
    for (const TapSpec *tap = rig->taps; tap < rig->taps + rig->tap_count; tap++)
        if (!rig->pose_link[0] && strcmp(TAP_PROTOCOL_NAMES[tap->protocol], name) == 0)
            memcpy(rig->pose_link, tap->device, LINK_TEXT_SIZE);
    if (!rig->pose_link[0])
        fields_require(yaml, map, "link", "\"udpin:127.0.0.1:14551\"");
}

static void read_start(Reader *self, const YamlNode *map) {
    if (!fields_allow(&self->yaml, map, "the start", WORDS("position", "yaw")))
        return;
    double place[3] = {0}, yaw = 0;
    Rig *rig = self->rig;
    rig->has_start = true;
    rig->start_has_depth =
        field_numbers(&self->yaml, map, "position", A_POSITION, 2, 3, place) == 3;
    field_number(&self->yaml, map, "yaw", AN_ANGLE, &yaw);
    rig->start = pose_compose(
        rig->origin, frame_read_pose(self->scene->frame,
                                     (WrittenPose){{place[0], place[1], place[2]}, {0, 0, yaw}}));
}

// A frame, unlike a body, is turned alike in both of the ways that scenes are written.
static Pose read_frame_place(Frame frame, Pose written) {
    Quat unturned = frame_read_pose(frame, (WrittenPose){0}).attitude;
    return (Pose){{written.position.x, written.position.y, 0},
                  quat_multiply(written.attitude, quat_inverse(unturned))};
}

static void read_alignment(Reader *self, const YamlNode *map) {
    Rig *rig = self->rig;
    double place[2] = {0}, yaw = 0;
    rig->has_alignment = fields_allow(&self->yaml, map, "the alignment", WORDS("position", "yaw"));
    field_numbers(&self->yaml, map, "position", A_POSITION, 2, 2, place);
    field_number(&self->yaml, map, "yaw", AN_ANGLE, &yaw);
    Frame frame = self->scene->frame;
    Pose written = frame_read_pose(frame, (WrittenPose){{place[0], place[1], 0}, {0, 0, yaw}});
    rig->alignment = pose_compose(rig->origin, read_frame_place(frame, written));
}

// The world may have another working folder, and resolves names beside the scene.
static void find_pool_file(Reader *self, const MeshFile *mesh) {
    char *beside = path_beside(self->yaml.path, mesh->name), *path = realpath(beside, NULL);
    if (!path)
        yaml_complain(&self->yaml, mesh->place, "cannot read %s: %s; paths are relative to the rig",
                      beside, strerror(errno));
    else if (snprintf(self->rig->pool_file.path, POOL_FILE_SIZE, "%s", path) >= POOL_FILE_SIZE)
        yaml_complain(&self->yaml, mesh->place, "this file's path is too long; move it");
    self->rig->pool_file.scale = mesh->scale;
    free(path);
    free(beside);
}

static void read_own_pool(Reader *self, const YamlNode *map) {
    Rig *rig = self->rig;
    MeshFile mesh = {0};
    if (!map)
        return;
    rig->has_pool = true;
    rig->pool.place = POSE_IDENTITY;
    read_pool(&self->yaml, map, self->scene->frame, &rig->pool, &mesh);
    if (mesh.name)
        find_pool_file(self, &mesh);
    free(mesh.name);
    rig->origin = read_frame_place(self->scene->frame, rig->pool.place);
    rig->start = pose_compose(rig->origin, rig->start);
}

static void read_safety(Yaml *yaml, const YamlNode *root, Rig *rig) {
    const YamlNode *modes = field_list(yaml, root, "allow", 8);
    for (size_t i = 0; i < modes->count; i++) {
        int mode = fields_choose(yaml, modes->children[i], "allow", FUSION_MODE_NAMES);
        rig->allow |= mode < 0 ? 0 : 1u << mode;
    }
    field_number(yaml, root, "guard", (Span){0, 100}, &rig->guard);
    field_number(yaml, root, "pose_timeout", (Span){1e-3, 60}, &rig->pose_timeout);
    field_number(yaml, root, "deadline", (Span){1e-4, 5}, &rig->deadline);
}

static void read_rig(Reader *self, const char *robot_name) {
    Yaml *yaml = &self->yaml;
    const YamlNode *root = yaml->root;
    const char *const *keys =
        WORDS("format", "robot", "guard", "allow", "pose_timeout", "deadline", "link", "protocol",
              "pose", "start", "taps", "pool", "alignment");
    if (!fields_allow_file(yaml, "rig", RIG_FORMAT, keys))
        return;
    Error error;
    const char *name = robot_name ? robot_name : field_text(yaml, root, "robot");
    Rig *rig = self->rig = rig_pick(self->scene, name, &error);
    if (!rig) {
        yaml_complain(yaml, field_place(root, "robot"), "%s", error.text);
        return;
    }
    read_safety(yaml, root, rig);
    read_link(self, root, "link", "robot", true, rig->link);
    refuse_unless(yaml, root, "protocol", rig->link[0], "a rig with a 'link' to the robot");
    rig->protocol = (RobotProtocol)field_choice(yaml, root, "protocol", ROBOT_PROTOCOL_NAMES, 0);
    read_taps(self, field_list(yaml, root, "taps", MOST_TAPS));
    if (rig->vehicle[0]) // the rest says where a real robot is
        return;
    read_pose(self, root);
    read_own_pool(self, yaml_find(root, "pool"));
    read_start(self, yaml_find(root, "start"));
    read_alignment(self, yaml_find(root, "alignment"));
}

Rig *rig_new(const RobotSpec *robot) {
    Rig *rig = memory_new(1, sizeof *rig);
    rig->robot = robot;
    rig->guard = DEFAULT_GUARD;
    rig->allow = 1u << FUSION_MIN;
    rig->pose = POSE_FROM_ROBOT;
    rig->start = robot->start;
    rig->origin = rig->alignment = POSE_IDENTITY;
    return rig;
}

RobotSpec rig_robot(const Rig *rig) {
    RobotSpec robot = *rig->robot;
    if (rig->vehicle[0])
        name_copy(robot.name, rig->vehicle);
    if (rig->has_pool) {
        robot.pool = rig->pool;
        robot.pool_file = rig->pool_file;
    }
    return robot;
}

Rig *rig_load(const char *path, const Scene *scene, const char *robot, LinkCheck *check,
              Error *error) {
    char *text = text_file_read_all(path, YAML_LARGEST_FILE, error);
    if (!text)
        return NULL;
    Reader reader = {.scene = scene, .check = check};
    if (yaml_parse(&reader.yaml, path, text, error))
        read_rig(&reader, robot);
    yaml_free(&reader.yaml);
    free(text);
    if (!reader.yaml.failed)
        return reader.rig;
    free(reader.rig);
    return NULL;
}
