#include "net/messages.h"

#include <stdio.h>
#include <string.h>

Gpool__Pose draft_pose(Pose pose) {
    Vec3 p = pose.position;
    Quat q = pose.attitude;
    return (Gpool__Pose){
        PROTOBUF_C_MESSAGE_INIT(&gpool__pose__descriptor), p.x, p.y, p.z, q.w, q.x, q.y, q.z};
}

bool read_pose_message(const Gpool__Pose *message, Pose *pose) {
    *pose = POSE_IDENTITY;
    if (!message)
        return true;
    pose->position = (Vec3){message->x, message->y, message->z};
    Quat q = {message->qw, message->qx, message->qy, message->qz};
    double excess = q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z - 1;
    if (excess != -1) // one that is already of length one keeps its bits, so replays agree
        pose->attitude = fabs(excess) < 1e-12 ? q : quat_unit(q);
    return pose_is_sane(*pose);
}

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

static void draft_sensor(Gpool__Sensor *message, const SensorSpec *sensor) {
    gpool__sensor__init(message);
    message->name = (char *)sensor->name;
    message->type = (Gpool__Sensor__Type)sensor->type;
    message->width = sensor->width;
    message->height = sensor->height;
    message->min = sensor->min;
    message->max = sensor->max;
    message->latency = sensor->latency;
    message->sigma = sensor->noise.sigma;
    message->resolution = sensor->noise.resolution;
    message->dropout = sensor->noise.dropout;
    message->grazing = sensor->noise.grazing;
}

static bool read_sensor_message(const Gpool__Sensor *message, SensorSpec *sensor) {
    *sensor = (SensorSpec){
        .type = (SensorType)message->type,
        .width = message->width,
        .height = message->height,
        .min = message->min,
        .max = message->max,
        .latency = message->latency,
        .noise = {message->sigma, message->resolution, message->dropout, message->grazing}};
    return name_copy(sensor->name, message->name) && (unsigned)message->type < SENSOR_TYPES &&
           read_pose_message(message->mount, &sensor->mount) &&
           within(sensor->width, 0, WIDEST_BEAM) && within(sensor->height, 0, WIDEST_BEAM) &&
           within(sensor->min, 0, sensor->max) && within(sensor->max, 0, WORLD_REACH) &&
           within(sensor->latency, 0, 5) && within(message->sigma, 0, WORLD_REACH) &&
           within(message->resolution, 0, WORLD_REACH) && within(message->dropout, 0, 1) &&
           within(message->grazing, 0, PI / 2);
}

Gpool__Robot *draft_robot(RobotDraft *draft, const RobotSpec *robot) {
    gpool__pool__init(&draft->pool);
    draft->pool.shape = (Gpool__Pool__Shape)robot->pool.shape;
    draft->pool.length = robot->pool.size.x;
    draft->pool.width = robot->pool.size.y;
    draft->pool.depth = robot->pool.size.z;
    draft->place = draft_pose(robot->pool.place);
    draft->pool.place = &draft->place;
    draft->pool.file = (char *)robot->pool_file.path;
    draft->pool.scale = robot->pool_file.scale;
    for (size_t i = 0; i < robot->sensor_count; i++) {
        draft_sensor(draft->sensor_list[i] = &draft->sensors[i], &robot->sensors[i]);
        draft->mounts[i] = draft_pose(robot->sensors[i].mount);
        draft->sensors[i].mount = &draft->mounts[i];
    }
    draft->start = draft_pose(robot->start);
    Gpool__Robot *message = &draft->message;
    gpool__robot__init(message);
    message->name = (char *)robot->name;
    message->radius = robot->radius;
    message->start = &draft->start;
    message->fusion = (Gpool__Fusion)robot->fusion;
    message->localize = (Gpool__Localize)robot->localize;
    message->pool = &draft->pool;
    message->n_sensors = robot->sensor_count;
    message->sensors = draft->sensor_list;
    return message;
}

static bool read_pool_message(const Gpool__Pool *message, PoolSpec *pool) {
    *pool = (PoolSpec){.place = POSE_IDENTITY};
    if (!message)
        return true;
    pool->shape = (PoolShape)message->shape;
    pool->size = (Vec3){message->length, message->width, message->depth};
    double least = pool->shape == POOL_BOX || pool->shape == POOL_ROUND ? 1e-6 : 0;
    return (unsigned)message->shape <= POOL_MESH &&
           read_pose_message(message->place, &pool->place) &&
           within(message->length, least, 2 * WORLD_REACH) &&
           within(message->width, least, 2 * WORLD_REACH) &&
           within(message->depth, least, WORLD_REACH);
}

static bool read_pool_file(const Gpool__Pool *message, PoolFile *file) {
    if (!message || !message->file[0])
        return true;
    file->scale = message->scale;
    return snprintf(file->path, sizeof file->path, "%s", message->file) < POOL_FILE_SIZE &&
           within(file->scale, 1e-9, WORLD_REACH);
}

bool read_robot_message(const Gpool__Robot *message, RobotSpec *robot) {
    if (!message || message->n_sensors > MOST_SENSORS)
        return false;
    *robot = (RobotSpec){.radius = message->radius,
                         .fusion = (FusionMode)message->fusion,
                         .localize = (LocalizeMode)message->localize,
                         .sensor_count = message->n_sensors};
    for (size_t i = 0; i < message->n_sensors; i++)
        if (!read_sensor_message(message->sensors[i], &robot->sensors[i]))
            return false;
    return name_copy(robot->name, message->name) && within(robot->radius, 1e-3, 1000) &&
           (unsigned)message->fusion < FUSION_MODES &&
           (unsigned)message->localize < LOCALIZE_MODES &&
           read_pool_file(message->pool, &robot->pool_file) &&
           read_pose_message(message->start, &robot->start) &&
           read_pool_message(message->pool, &robot->pool);
}

static bool same_pose(Pose a, Pose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y &&
           a.position.z == b.position.z && a.attitude.w == b.attitude.w &&
           a.attitude.x == b.attitude.x && a.attitude.y == b.attitude.y &&
           a.attitude.z == b.attitude.z;
}

Gpool__Correction draft_correction(Correction correction, Uncertainty doubt) {
    return (Gpool__Correction){PROTOBUF_C_MESSAGE_INIT(&gpool__correction__descriptor),
                               correction.x,
                               correction.y,
                               correction.yaw,
                               doubt.position,
                               doubt.heading};
}

bool read_correction(const Gpool__Correction *message, Correction *correction, Uncertainty *doubt) {
    *correction = (Correction){0};
    *doubt = ROUGH_START;
    if (!message)
        return true;
    *correction = (Correction){message->x, message->y, message->yaw};
    *doubt = (Uncertainty){message->position_sigma, message->heading_sigma};
    return isfinite(message->x + message->y + message->yaw) && doubt->position >= 0 &&
           doubt->heading >= 0;
}

// A robot that is not localized has no placing.
static Gpool__Prior *draft_prior(SenseDraft *draft, const Prior *prior) {
    if (prior->placing == 0)
        return NULL;
    draft->correction = draft_correction(prior->correction, prior->uncertainty);
    draft->prior =
        (Gpool__Prior){PROTOBUF_C_MESSAGE_INIT(&gpool__prior__descriptor), prior->placing,
                       &draft->correction, prior->compass, prior->no_position};
    return &draft->prior;
}

static bool read_prior(const Gpool__Prior *message, Prior *prior) {
    *prior = (Prior){.placing = message ? message->placing : 0,
                     .compass = message && message->compass,
                     .no_position = message && message->no_position};
    return read_correction(message ? message->correction : NULL, &prior->correction,
                           &prior->uncertainty);
}

static bool read_heard(const Gpool__Beam *message, Echoes *heard) {
    if (message->n_heard > MOST_ECHOES)
        return false;
    for (heard->count = 0; heard->count < message->n_heard; heard->count++)
        if (!within(heard->ranges[heard->count] = message->heard[heard->count], 0, WORLD_REACH))
            return false;
    return true;
}

Gpool__Sense *draft_sense(SenseDraft *draft, const SenseRequest *request) {
    for (size_t i = 0; i < request->beam_count; i++) {
        const SenseBeam *beam = &request->beams[i];
        gpool__beam__init(draft->beam_list[i] = &draft->beams[i]);
        draft->beams[i].sensor = beam->sensor;
        draft->beams[i].number = beam->number;
        draft->beams[i].bearing = beam->aim.bearing;
        draft->beams[i].width = beam->aim.width;
        draft->beams[i].age = beam->age;
        draft->beams[i].part = beam->aim.part;
        draft->beams[i].real = isnan(beam->real) ? 0 : beam->real;
        if (isnan(beam->real) && isfinite(beam->recent_hit))
            draft->beams[i].recent_hit = beam->recent_hit;
        if (request->fusion == FUSION_OPEN)
            draft->beams[i].guard = beam->guard;
        draft->beams[i].n_heard = beam->heard.count;
        draft->beams[i].heard = (double *)beam->heard.ranges;
        if (!same_pose(beam->pose, request->pose)) {
            draft->poses[i] = draft_pose(beam->pose);
            draft->beams[i].pose = &draft->poses[i];
        }
    }
    draft->pose = draft_pose(request->pose);
    Gpool__Sense *message = &draft->message;
    gpool__sense__init(message);
    message->time = request->time;
    message->pose = &draft->pose;
    message->jumped = request->jumped;
    message->fusion = (Gpool__Fusion)request->fusion;
    message->fusion_off = request->fusion_off;
    message->n_beams = request->beam_count;
    message->beams = draft->beam_list;
    memcpy(draft->velocity, &request->velocity, sizeof draft->velocity);
    message->n_velocity = vec_length(request->velocity) > 0 ? 3 : 0;
    message->velocity = draft->velocity;
    message->prior = draft_prior(draft, &request->prior);
    return message;
}

bool read_sense_message(const Gpool__Sense *message, const RobotSpec *robot,
                        SenseRequest *request) {
    if (!message || !message->pose || !read_pose_message(message->pose, &request->pose) ||
        message->n_beams > MOST_READINGS || (unsigned)message->fusion >= FUSION_MODES ||
        !isfinite(message->time))
        return false;
    request->time = message->time;
    request->jumped = message->jumped;
    request->fusion = (FusionMode)message->fusion;
    request->fusion_off = message->fusion_off;
    request->beam_count = message->n_beams;
    const double *v = message->velocity;
    request->velocity = message->n_velocity == 3 ? (Vec3){v[0], v[1], v[2]} : (Vec3){0};
    if (!isfinite(vec_length(request->velocity)) || !read_prior(message->prior, &request->prior))
        return false;
    for (size_t i = 0; i < message->n_beams; i++) {
        const Gpool__Beam *beam = message->beams[i];
        request->beams[i] =
            (SenseBeam){beam->sensor,
                        beam->number,
                        request->pose,
                        {beam->part, beam->bearing, beam->width},
                        beam->age,
                        .real = beam->real > 0 ? beam->real : READING_INVALID,
                        .recent_hit = beam->recent_hit > 0 ? beam->recent_hit : INFINITY,
                        .guard = beam->guard};
        if (beam->sensor >= robot->sensor_count || beam->part >= MOST_PARTS ||
            !within(beam->bearing, -2 * PI, 2 * PI) || !within(beam->width, 0, WIDEST_BEAM) ||
            !within(beam->age, 0, 60) || !read_heard(beam, &request->beams[i].heard) ||
            (beam->pose && !read_pose_message(beam->pose, &request->beams[i].pose)))
            return false;
    }
    return true;
}

static Stretch read_stretch(const double *numbers, size_t count, size_t index) {
    bool sound = 2 * index + 1 < count && within(numbers[2 * index], 0, numbers[2 * index + 1]);
    return sound ? (Stretch){numbers[2 * index], numbers[2 * index + 1]} : (Stretch){0};
}

static bool read_echo(const Gpool__Sensed *message, GhostEcho *echo) {
    echo->count = message->n_echo / 4;
    echo->pool_count = message->n_pool_echo / 2;
    if (echo->count > MOST_ECHO_PARTS || echo->pool_count > MOST_POOL_ECHOES)
        return false;
    for (size_t i = 0; i < echo->pool_count; i++)
        echo->pool[i] = read_stretch(message->pool_echo, message->n_pool_echo, i);
    for (size_t i = 0; i < echo->count; i++) {
        const float *numbers = &message->echo[4 * i];
        EchoPart part = echo->parts[i] = (EchoPart){numbers[0], numbers[1], numbers[2], numbers[3]};
        if (!within(part.near, 0, part.far) || !isfinite(part.far) ||
            !within(part.strength, 0, 1) || !within(part.cover, 0, 1))
            return false;
    }
    return true;
}

// Stretches that are all empty are left out. Returns how many numbers there are.
static size_t draft_walls(double *numbers, const SenseReply *reply) {
    bool any = false;
    for (size_t i = 0; i < reply->reading_count; i++) {
        memcpy(&numbers[2 * i], &reply->readings[i].wall, sizeof(Stretch));
        any |= reply->readings[i].wall.far > 0;
    }
    return any ? 2 * reply->reading_count : 0;
}

static Gpool__Localized *draft_localized(SensedDraft *draft, const SenseReply *reply) {
    const Whereabouts *where = &reply->where;
    for (size_t i = 0; i < reply->reading_count; i++)
        *(draft->cast_list[i] = &draft->cast[i]) = draft_pose(reply->cast[i]);
    draft->pose = draft_pose(where->pose);
    draft->correction = draft_correction(where->correction, where->uncertainty);
    draft->localized = (Gpool__Localized){PROTOBUF_C_MESSAGE_INIT(&gpool__localized__descriptor),
                                          &draft->pose,
                                          &draft->correction,
                                          where->lost,
                                          where->rotation_unobservable,
                                          where->to_walls.position,
                                          where->to_walls.heading,
                                          where->jumped,
                                          reply->reading_count,
                                          draft->cast_list};
    return &draft->localized;
}

static bool read_localized(const Gpool__Localized *message, SenseReply *reply) {
    Whereabouts *where = &reply->where;
    for (size_t i = 0; i < reply->reading_count; i++)
        if (!read_pose_message(i < message->n_beams ? message->beams[i] : message->pose,
                               &reply->cast[i]))
            return false;
    where->jumped = message->jumped;
    where->lost = message->lost;
    where->to_walls = (Uncertainty){message->wall_position_sigma, message->wall_heading_sigma};
    where->rotation_unobservable = message->rotation_unobservable;
    return read_pose_message(message->pose, &where->pose) &&
           read_correction(message->correction, &where->correction, &where->uncertainty);
}

Gpool__Sensed *draft_sensed(SensedDraft *draft, const SenseReply *reply) {
    for (size_t i = 0; i < reply->reading_count; i++) {
        draft->ghost[i] = reply->readings[i].ghost;
        draft->pool[i] = reply->readings[i].pool;
    }
    for (size_t i = 0; i < reply->contact_count; i++)
        draft->contacts[i] = (char *)reply->contacts[i];
    _Static_assert(sizeof draft->echo == sizeof reply->echo.parts, "a part is four floats");
    memcpy(draft->echo, reply->echo.parts, reply->echo.count * sizeof(EchoPart));
    Gpool__Sensed *message = &draft->message;
    gpool__sensed__init(message);
    message->n_ghost = message->n_pool = reply->reading_count;
    message->ghost = draft->ghost;
    message->pool = draft->pool;
    message->clearance = reply->clearance;
    message->pool_clearance = reply->pool_clearance;
    message->least_clearance = reply->least_clearance;
    message->n_contacts = reply->contact_count;
    message->contacts = draft->contacts;
    message->n_echo = 4 * reply->echo.count;
    message->echo = draft->echo;
    message->localized = reply->localized ? draft_localized(draft, reply) : NULL;
    message->n_wall = draft_walls(draft->wall, reply);
    message->wall = draft->wall;
    memcpy(draft->pool_echo, reply->echo.pool, reply->echo.pool_count * sizeof(Stretch));
    message->n_pool_echo = 2 * reply->echo.pool_count;
    message->pool_echo = draft->pool_echo;
    message->wall_urgency = 1 / reply->wall_time;
    message->pool_depth = reply->pool_depth;
    return message;
}

bool read_sensed_message(const Gpool__Reply *message, SenseReply *reply) {
    const Gpool__Sensed *sensed = message->sensed;
    if (!sensed || sensed->n_ghost > MOST_READINGS || sensed->n_pool != sensed->n_ghost)
        return false;
    reply->tick = message->tick;
    reply->revision = message->revision;
    reply->reading_count = sensed->n_ghost;
    for (size_t i = 0; i < sensed->n_ghost; i++) {
        reply->readings[i] = (GhostReading){sensed->ghost[i], sensed->pool[i],
                                            read_stretch(sensed->wall, sensed->n_wall, i)};
        if (sensed->ghost[i] < 0 || !(sensed->pool[i] >= 0))
            return false;
    }
    reply->clearance = sensed->clearance;
    reply->pool_clearance = sensed->pool_clearance;
    reply->least_clearance = sensed->least_clearance;
    reply->contact_count = 0;
    for (size_t i = 0; i < sensed->n_contacts && i < MOST_NEW_CONTACTS; i++)
        reply->contact_count +=
            name_copy(reply->contacts[reply->contact_count], sensed->contacts[i]);
    reply->wall_time = 1 / sensed->wall_urgency;
    reply->pool_depth = sensed->pool_depth;
    reply->localized = sensed->localized;
    return (!reply->localized || read_localized(sensed->localized, reply)) &&
           read_echo(sensed, &reply->echo);
}
