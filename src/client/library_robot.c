// Driving a robot.
#include "base/clock.h"
#include "client/library.h"

_Static_assert((int)GPOOL_MOST_SENSORS == (int)MOST_SENSORS &&
                   (int)GPOOL_SOURCE_STALE == (int)SOURCE_STALE &&
                   (int)GPOOL_FUSION_OPEN == (int)FUSION_OPEN &&
                   (int)GPOOL_FUSION_VIRTUAL == (int)FUSION_VIRTUAL,
               "the public numbers are ours");

static bool ask_world(void *context, uint64_t id, const SenseRequest *request) {
    return session_sense(&((gpool_client *)context)->connection.session, id, request, clock_now());
}

static void keep_result(void *context, const Result *result) {
    gpool_client *client = context;
    gpool_result *kept = &client->results[client->results_made++ % GPOOL_MOST_RESULTS];
    kept->time = result->time;
    kept->contact = result->contact;
    kept->clearance = result->clearance;
    kept->revision = result->revision;
    Vec3 at = result->pose.position, rpy = quat_to_rpy(result->pose.attitude);
    kept->pose = result->placed ? (gpool_pose){at.x, at.y, at.z, rpy.x, rpy.y, rpy.z}
                                : (gpool_pose){NAN, NAN, NAN, NAN, NAN, NAN};
    kept->position_sigma = result->uncertainty.position;
    kept->yaw_sigma = result->uncertainty.heading;
    kept->lost = result->stale == STALE_LOST;
    kept->wall_warning = result->wall_warning;
    for (size_t i = 0; i < GPOOL_MOST_SENSORS; i++) {
        const FusedReading *reading =
            i < client->sensor_count ? result_reading(result, client->sensors[i]) : NULL;
        kept->ranges[i] = reading ? reading->fused.range : READING_INVALID;
        kept->sources[i] = reading ? (gpool_source)reading->fused.source : GPOOL_SOURCE_NOT_SAMPLED;
    }
}

static bool is_let_in(const void *client) {
    return ((const gpool_client *)client)->connection.session.joined;
}

// The answer to a gpool_join that gave up may still come.
bool gpool_is_joined(const gpool_client *client) {
    return client->synthesizer && is_let_in(client);
}

gpool_status gpool_join(gpool_client *client, const gpool_join_options *options, double timeout) {
    gpool_join_options chosen = GPOOL_JOIN_DEFAULTS;
    RobotSpec robot = {0};
    if (!client->connection.channel ||
        !library_take_struct(client, &chosen, options, "GPOOL_JOIN_DEFAULTS"))
        return GPOOL_BAD_INPUT;
    if (client->synthesizer)
        return library_misuse(client, "this client has joined already; open another");
    if (chosen.robot && chosen.robot[0] && !name_copy(robot.name, chosen.robot))
        return library_misuse(client, "that is not a robot's name");
    if ((unsigned)chosen.fusion >= FUSION_MODES)
        return library_misuse(client, "the fusion is not one of gpool_fusion");
    if (!(chosen.deadline > 0 && chosen.deadline < INFINITY && chosen.pose_timeout > 0 &&
          chosen.guard >= 0))
        return library_misuse(
            client,
            "give a finite deadline and a pose_timeout above zero, and a guard of zero or more");
    Session *session = &client->connection.session;
    session->patience = 1 + chosen.deadline;
    session_drive(session, &robot);
    gpool_status status = library_wait(client, is_let_in, timeout);
    if (status != GPOOL_OK) {
        session->driving = false;
        return status;
    }
    client->sensor_count = robot_range_sensors(&session->robot, client->sensors);
    client->synthesizer =
        synthesizer_new(&session->robot, &(SynthesizerSetup){.mode = (FusionMode)chosen.fusion,
                                                             .deadline = chosen.deadline,
                                                             .pose_timeout = chosen.pose_timeout,
                                                             .notifier = session->listener.notifier,
                                                             .ask = ask_world,
                                                             .observe = keep_result,
                                                             .context = client,
                                                             .guard = chosen.guard});
    return client->synthesizer ? GPOOL_OK : library_misuse(client, "out of memory");
}

size_t gpool_sensor_count(const gpool_client *client) {
    return client->sensor_count;
}

const char *gpool_sensor_name(const gpool_client *client, size_t sensor) {
    return sensor < client->sensor_count
               ? client->connection.session.robot.sensors[client->sensors[sensor]].name
               : NULL;
}

gpool_status gpool_submit(gpool_client *client, double time, const gpool_pose *pose,
                          const double *ranges, uint32_t sampled) {
    if (!client->synthesizer)
        return library_misuse(client, "join first");
    if (client->results_made - client->results_taken + synthesizer_pending(client->synthesizer) >=
        GPOOL_MOST_RESULTS)
        return library_misuse(client, "%d results wait; collect them with gpool_next_result",
                              GPOOL_MOST_RESULTS);
    Sample sample;
    sample_start(&sample, time);
    sample.has_pose = pose;
    if (pose)
        sample.pose = pose_from_public(pose);
    for (size_t i = 0; ranges && i < client->sensor_count; i++) {
        size_t sensor = client->sensors[i];
        if (sampled >> i & 1)
            sample.readings[sample.count++] =
                (RealReading){.sensor = (uint32_t)sensor,
                              .range = reading_from_number(
                                  ranges[i], &client->connection.session.robot.sensors[sensor])};
    }
    synthesizer_submit(client->synthesizer, &sample, clock_now(), (Recipient){0});
    return GPOOL_OK;
}

static bool has_result(const void *context) {
    const gpool_client *client = context;
    return client->results_taken < client->results_made;
}

const gpool_result *gpool_next_result(gpool_client *client) {
    return has_result(client) ? &client->results[client->results_taken++ % GPOOL_MOST_RESULTS]
                              : NULL;
}

const gpool_result *gpool_fuse(gpool_client *client, double time, const gpool_pose *pose,
                               const double *ranges, uint32_t sampled) {
    if (client->synthesizer) {
        gpool_process(client);
        synthesizer_expire(client->synthesizer, INFINITY);
    }
    client->results_taken = client->results_made;
    if (gpool_submit(client, time, pose, ranges, sampled) != GPOOL_OK)
        return NULL;
    library_process_until(client, has_result, client, INFINITY);
    return gpool_next_result(client);
}
