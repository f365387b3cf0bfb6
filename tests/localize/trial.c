#include "localize/trial.h"

#include "geometry/beam.h"
#include "localize/ping_simulator.h"
#include "support/suite.h"

Pool *pool_of(PoolShape shape, Vec3 size, const Mesh *mesh) {
    Error error = {0};
    Pool *pool = pool_new(&(PoolSpec){shape, size, POSE_IDENTITY}, mesh, &error);
    ck_assert_msg(pool, "%s", error.text);
    return pool;
}

Pool *box_pool(void) {
    return pool_of(POOL_BOX, (Vec3){10, 5, 2}, NULL);
}

Pool *round_pool(void) {
    return pool_of(POOL_ROUND, (Vec3){8, 8, 2}, NULL);
}

Pool *irregular_pool(void) {
    enum { CORNERS = 7 };
    static const double outline[CORNERS][2] = {{1, 1.2},   {-0.5, 4}, {-5, 3}, {-6, -1},
                                               {-4, -3.5}, {6, -3},   {5, 1.5}};
    Mesh mesh = {0};
    for (uint32_t i = 0; i < CORNERS; i++) {
        mesh_add_vertex(&mesh, (Vec3){outline[i][0], outline[i][1], -0.3});
        mesh_add_vertex(&mesh, (Vec3){outline[i][0], outline[i][1], 2.2 + 0.06 * outline[i][0]});
    }
    for (uint32_t i = 0; i < CORNERS; i++) {
        uint32_t here = 2 * i, next = 2 * ((i + 1) % CORNERS);
        mesh_add_triangle(&mesh, here, next, next + 1);
        mesh_add_triangle(&mesh, here, next + 1, here + 1);
        if (i > 0 && i + 1 < CORNERS)
            mesh_add_triangle(&mesh, 1, here + 1, next + 1);
    }
    Pool *pool = pool_of(POOL_MESH, (Vec3){0, 0, 0}, &mesh);
    mesh_free(&mesh);
    return pool;
}

static Vec3 somewhere_in_the_water(Trial *trial) {
    Bounds bounds = trial->pool->bounds;
    Vec3 point = {0, 0, 0.1};
    do {
        point.x = random_between(&trial->random, bounds.low.x, bounds.high.x);
        point.y = random_between(&trial->random, bounds.low.y, bounds.high.y);
    } while (pool_clearance(trial->pool, point) < 1.2);
    return point;
}

void trial_start(Trial *trial, const Pool *pool, Outfit outfit, uint64_t seed) {
    bool ring = outfit == RANGE_RING;
    *trial = (Trial){.pool = pool,
                     .outfit = outfit,
                     .random = {random_mix_text(seed, "trial")},
                     .step = ring ? 0.2 : 16.0 / 400,
                     .speed = ring ? 0.3 : 0.15,
                     .beam = (double)(seed % 3) * 10 * DEGREE};
    FaultSpec spec = TYPICAL_FAULTS;
    if (!ring)
        spec = (FaultSpec){.compass_error = 20 * DEGREE};
    faults_start(&trial->faults, &spec, pool, seed);
    trial->position = somewhere_in_the_water(trial);
    trial->heading = random_between(&trial->random, -PI, PI);
    trial->phase = random_between(&trial->random, -PI, PI);
    trial->fan = random_between(&trial->random, 20, 30) * DEGREE;
    double way = random_between(&trial->random, -PI, PI);
    Vec3 mark = vec_along(trial->position, (Vec3){cos(way), sin(way), 0}, 0.5);
    trial->misplaced = correction_between(trial->position, mark, (seed & 1 ? 15 : -15) * DEGREE);
}

static double room_towards(const Trial *trial, double bearing) {
    PoolSight sight = pool_sight(trial->pool, trial->position);
    Vec3 normal, direction = {cos(trial->heading + bearing), sin(trial->heading + bearing), 0};
    return pool_exit(&sight, direction, &normal);
}

// It weaves, slips sideways, rocks and bobs, and turns away from walls.
static void swim(Trial *trial, double time) {
    double left = room_towards(trial, -0.7), right = room_towards(trial, 0.7);
    double wanted = trial->speed * 0.5 * sin(time * trial->speed * 0.6 + trial->phase);
    double ahead = room_towards(trial, 0);
    for (int side = -1; side <= 1; side += 2) // a corner that juts in can slip between the others
        ahead = lesser(ahead, room_towards(trial, 0.3 * side));
    if (lesser(ahead, lesser(left, right)) < 1.4) {
        bool turning = fabs(trial->turn_rate) > 0.6 * trial->speed;
        wanted = copysign(2 * trial->speed, turning ? trial->turn_rate : right - left);
    }
    trial->turn_rate += (wanted - trial->turn_rate) * trial->step / 0.7;
    trial->heading += trial->turn_rate * trial->step;
    double course = trial->heading + 0.3 * sin(time * 0.13 + 2 * trial->phase);
    trial->position =
        vec_along(trial->position, (Vec3){cos(course), sin(course), 0}, trial->speed * trial->step);
    trial->position.z = 0.9 + 0.3 * sin(time * 0.05 + trial->phase);
    Vec3 rpy = {3 * DEGREE * sin(time * 0.9), 3 * DEGREE * sin(time * 0.7 + 1), trial->heading};
    trial->truth = (Pose){trial->position, quat_from_rpy(rpy)};
}

// The sensors lag by one step, and the pose that was reported then goes with their ranges.
static void measure_ring(Trial *trial) {
    Pose body = faults_lagged_pose(&trial->faults);
    body.position = vec_add(body.position, trial->carried);
    for (int i = 0; i < RING_SENSORS; i++) {
        double bearing = 2 * PI * i / RING_SENSORS;
        SensorSpec sensor = {.mount = {{0.3 * cos(bearing), 0.2 * sin(bearing), 0.05},
                                       quat_from_rpy((Vec3){0, 0, bearing})},
                             .width = trial->beam,
                             .height = trial->beam,
                             .min = 0.05,
                             .max = 30};
        Beam beam = {pose_compose(body, sensor.mount), sensor.width, sensor.height, sensor.max, 0};
        double range = faults_range(&trial->faults, beam_find_pool(&beam, trial->pool).range);
        trial->observations[trial->count++] = observation_of_range(
            trial->report.time - trial->step, trial->previous_report, &sensor, range);
    }
}

static void measure_ping(Trial *trial) {
    Pose mount = {{0.15, 0, -0.15}, {1, 0, 0, 0}};
    double bearing = (double)(trial->steps % 400) * 0.9 * DEGREE;
    Pose head = pose_compose(pose_compose(trial->truth, mount),
                             (Pose){.attitude = quat_from_rpy((Vec3){0, 0, bearing})});
    uint8_t samples[PING_SAMPLES];
    simulate_ping(trial->pool, head, trial->fan, trial->phase > 0 ? 8 : 50, &trial->random,
                  samples);
    trial->observations[trial->count++] =
        observation_of_ping(trial->report.time, trial->report.pose, mount, bearing,
                            ping_echoes(samples, PING_SAMPLES, PING_STEP));
}

void trial_step(Trial *trial) {
    double time = (double)trial->steps * trial->step;
    swim(trial, time);
    Pose felt = {vec_sub(trial->truth.position, trial->carried), trial->truth.attitude};
    Pose reported = correction_apply(trial->misplaced, faults_move(&trial->faults, time, felt));
    reported.position.z += 0.01 * random_normal(&trial->random);
    bool ring = trial->outfit == RANGE_RING;
    if (!ring && trial->steps > 0)
        reported.position.x = reported.position.y = 0;
    trial->previous_report = trial->report.pose;
    trial->report = (Report){time, reported, ring};
    trial->count = 0;
    if (!ring)
        measure_ping(trial);
    else if (trial->steps % 5 == 1)
        measure_ring(trial);
    trial->steps++;
}

void trial_kidnap(Trial *trial) {
    Vec3 from = trial->position;
    while (hypot(trial->position.x - from.x, trial->position.y - from.y) < 1.5)
        trial->position = somewhere_in_the_water(trial);
    trial->position.z = from.z;
    trial->carried = vec_add(trial->carried, vec_sub(trial->position, from));
}

Fix trial_localize(const Trial *trial, Localizer *localizer) {
    return localizer_update(localizer, trial->report, trial->observations, trial->count);
}

double position_error(Pose pose, Pose truth) {
    return hypot(pose.position.x - truth.position.x, pose.position.y - truth.position.y);
}

double heading_error(Pose pose, Pose truth) {
    return fabs(angle_wrap(quat_to_rpy(pose.attitude).z - quat_to_rpy(truth.attitude).z));
}
