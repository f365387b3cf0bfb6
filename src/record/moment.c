#include "record/moment.h"

#include "net/messages.h"
#include "synth/fusion.h"

#include <string.h>

void moment_from_request(Result *result, const SenseRequest *request) {
    memset(result, 0, offsetof(Result, readings)); // the rest is large, and mostly not in use
    result->ping = (Ping){0};
    result->echo.count = result->echo.pool_count = 0;
    result->time = request->time;
    result->placed = true;
    result->pose = request->pose;
    result->jumped = request->jumped;
    result->fusion = request->fusion;
    result->fusion_off = request->fusion_off;
    result->count = request->beam_count;
    for (size_t i = 0; i < request->beam_count; i++) {
        const SenseBeam *beam = &request->beams[i];
        result->readings[i] = (FusedReading){.sensor = beam->sensor,
                                             .real = beam->real,
                                             .aim = beam->aim,
                                             .reported = beam->pose,
                                             .guard = beam->guard,
                                             .cast = beam->pose,
                                             .number = beam->number,
                                             .recent_hit = beam->recent_hit};
    }
}

void moment_to_request(const Result *result, SenseRequest *request) {
    request->time = result->time;
    request->pose = result->pose;
    request->jumped = result->jumped;
    request->fusion = result->fusion;
    request->fusion_off = result->fusion_off;
    request->velocity = (Vec3){0};
    request->prior = (Prior){0};
    request->beam_count = result->count;
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        request->beams[i] = (SenseBeam){.sensor = reading->sensor,
                                        .number = reading->number,
                                        .pose = reading->cast,
                                        .aim = reading->aim,
                                        .real = reading->real,
                                        .recent_hit = reading->recent_hit,
                                        .guard = reading->guard};
    }
}

void moment_settle(Result *result, const RobotSpec *robot, const SenseReply *reply) {
    bool lost = reply->localized && reply->where.lost;
    if (reply->localized)
        result_locate(result, reply);
    for (size_t i = 0; i < result->count; i++) {
        FusedReading *reading = &result->readings[i];
        FusionRules rules = {result->fusion, robot->pool.shape != POOL_NONE, reading->recent_hit,
                             reading->guard};
        reading->ghost = lost ? READING_INVALID : reply->readings[i].ghost;
        reading->pool = lost ? READING_INVALID : reply->readings[i].pool;
        reading->wall = reply->readings[i].wall;
        reading->fused = (Fused){reading->real, result->fusion_off ? SOURCE_REAL : SOURCE_STALE};
        if (!lost && !result->fusion_off)
            reading->fused = fuse_reading(reading->real, reply->readings[i], &rules);
    }
    result->echo.count = result->echo.pool_count = 0;
    if (result->ping.count > 0 && !result->fusion_off && !lost)
        result->echo = reply->echo;
    result->stale = lost ? STALE_LOST : STALE_NOT;
    result->contact = reply->contact_count > 0 || reply->clearance < 0;
    result->clearance = lost ? NAN : reply->clearance;
    result->pool_clearance = lost ? NAN : reply->pool_clearance;
    result->tick = reply->tick;
    result->revision = reply->revision;
}

bool poses_differ(Pose a, Pose b) {
    Quat p = a.attitude, q = b.attitude;
    return a.position.x != b.position.x || a.position.y != b.position.y ||
           a.position.z != b.position.z || p.w != q.w || p.x != q.x || p.y != q.y || p.z != q.z;
}

static void draft_reading(MomentDraft *draft, const Result *result, size_t index) {
    const FusedReading *reading = &result->readings[index];
    Gpool__Record__Reading *message = draft->reading_list[index] = &draft->readings[index];
    *message = (Gpool__Record__Reading)GPOOL__RECORD__READING__INIT;
    message->sensor = reading->sensor;
    message->real = reading->real;
    message->ghost = reading->ghost;
    message->fused = reading->fused.range;
    message->source = (Gpool__Record__Reading__Source)reading->fused.source;
    message->pool = reading->pool;
    message->part = reading->aim.part;
    message->bearing = reading->aim.bearing;
    message->width = reading->aim.width;
    message->number = reading->number;
    message->recent_hit = isnan(reading->real) ? reading->recent_hit : 0;
    message->guard = reading->guard;
    if (result->placed && poses_differ(reading->cast, result->pose)) {
        draft->poses[index] = draft_pose(reading->cast);
        message->pose = &draft->poses[index];
    }
}

static void draft_ping(MomentDraft *draft, const Result *result) {
    Gpool__Record__Sample *message = &draft->message;
    message->ping = (ProtobufCBinaryData){result->ping.count, (uint8_t *)result->ping.levels};
    message->ping_spacing = result->ping.spacing;
    memcpy(draft->echo, result->echo.parts, result->echo.count * sizeof(EchoPart));
    message->n_echo = 4 * result->echo.count;
    message->echo = draft->echo;
    memcpy(draft->pool_echo, result->echo.pool, result->echo.pool_count * sizeof(Stretch));
    message->n_pool_echo = 2 * result->echo.pool_count;
    message->pool_echo = draft->pool_echo;
}

Gpool__Record__Sample *draft_moment(MomentDraft *draft, const Result *result) {
    Gpool__Record__Sample *message = &draft->message;
    gpool__record__sample__init(message);
    for (size_t i = 0; i < result->count; i++)
        draft_reading(draft, result, i);
    if (result->placed) {
        draft->pose = draft_pose(result->pose);
        message->pose = &draft->pose;
    }
    if (result->uncertainty.position > 0) {
        draft->correction = draft_correction(result->correction, result->uncertainty);
        message->correction = &draft->correction;
    }
    message->wall_position_sigma = result->to_walls.position;
    message->wall_heading_sigma = result->to_walls.heading;
    message->time = result->time;
    message->jumped = result->jumped;
    message->fusion = (Gpool__Fusion)result->fusion;
    message->fusion_off = result->fusion_off;
    message->stale = (Gpool__Record__Sample__Stale)result->stale;
    message->contact = result->contact;
    message->wall_warning = result->wall_warning;
    message->rotation_unobservable = result->rotation_unobservable;
    message->clearance = result->clearance;
    message->pool_clearance = result->pool_clearance;
    message->tick = result->tick;
    message->revision = result->revision;
    message->waited = result->waited;
    message->n_readings = result->count;
    message->readings = draft->reading_list;
    draft_ping(draft, result);
    return message;
}

static bool read_reading(const Gpool__Record__Reading *message, const RobotSpec *robot, Pose pose,
                         FusedReading *reading) {
    Aim aim = {message->part, message->bearing, message->width};
    *reading = (FusedReading){.sensor = message->sensor,
                              .real = message->real,
                              .ghost = message->ghost,
                              .fused = {message->fused, (Source)message->source},
                              .pool = message->pool,
                              .aim = aim,
                              .guard = message->guard,
                              .cast = pose,
                              .number = message->number,
                              .recent_hit = message->recent_hit};
    return message->sensor < robot->sensor_count && (unsigned)message->source <= SOURCE_STALE &&
           aim.part < MOST_PARTS && fabs(aim.bearing) <= 2 * PI && aim.width >= 0 &&
           aim.width <= WIDEST_BEAM &&
           (!message->pose || read_pose_message(message->pose, &reading->cast));
}

static bool read_ping(const Gpool__Record__Sample *message, Result *result) {
    GhostEcho *echo = &result->echo;
    result->ping = (Ping){
        .levels = message->ping.data, .count = message->ping.len, .spacing = message->ping_spacing};
    echo->count = message->n_echo / 4;
    echo->pool_count = message->n_pool_echo / 2;
    if (echo->count > MOST_ECHO_PARTS || echo->pool_count > MOST_POOL_ECHOES)
        return false;
    if (echo->count > 0)
        memcpy(echo->parts, message->echo, echo->count * sizeof(EchoPart));
    if (echo->pool_count > 0)
        memcpy(echo->pool, message->pool_echo, echo->pool_count * sizeof(Stretch));
    return true;
}

bool read_moment(const Gpool__Record__Sample *message, const RobotSpec *robot, Result *result) {
    result->correction = (Correction){0};
    result->uncertainty = (Uncertainty){0};
    if (message->n_readings > MOST_READINGS || (unsigned)message->stale >= STALE_CAUSES ||
        (unsigned)message->fusion >= FUSION_MODES || !read_ping(message, result) ||
        !(message->wall_position_sigma >= 0 && message->wall_heading_sigma >= 0) ||
        !read_pose_message(message->pose, &result->pose) ||
        (message->pose && !isfinite(message->time)) ||
        (message->correction &&
         !read_correction(message->correction, &result->correction, &result->uncertainty)))
        return false;
    result->to_walls = (Uncertainty){message->wall_position_sigma, message->wall_heading_sigma};
    result->time = message->time;
    result->jumped = message->jumped;
    result->fusion = (FusionMode)message->fusion;
    result->count = message->n_readings;
    result->placed = message->pose != NULL;
    result->stale = (StaleCause)message->stale;
    result->fusion_off = message->fusion_off;
    result->contact = message->contact;
    result->wall_warning = message->wall_warning;
    result->rotation_unobservable = message->rotation_unobservable;
    result->clearance = message->clearance;
    result->pool_clearance = message->pool_clearance;
    result->tick = message->tick;
    result->revision = message->revision;
    result->waited = message->waited;
    for (size_t i = 0; i < result->count; i++)
        if (!read_reading(message->readings[i], robot, result->pose, &result->readings[i]))
            return false;
    return true;
}
