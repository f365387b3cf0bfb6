#include "agents/stand_in.h"

#include "agents/avoider.h"
#include "base/memory.h"
#include "base/random.h"
#include "geometry/beam.h"
#include "protocols/native.h"
#include "vehicle/helm.h"

enum { STEPS_A_SCAN = 10, MOST_STEPS = 1800 };
static const double RANGE_NOISE = 0.01;

struct StandIn {
    RobotSpec robot;
    Pool *pool;
    StandInSetup setup;
    StandInState state;
    Faults faults;
    Pose misplacement; // from its dead reckoning to what it reports
    Random random;
    Avoider *avoider;
    gpfw_robot link;
    gpfw_sensor link_sensors[GPFW_MAX_SENSORS];
    uint32_t step;
    VehicleState body;
    Ambient water;
};

static Pose pose_of(const StandIn *self) {
    return self->body.pose;
}

static double heading_of(const StandIn *self) {
    return quat_to_rpy(self->body.pose.attitude).z;
}

double stand_in_finish_line(const RobotSpec *robot) {
    return -robot->start.position.x;
}

StandIn *stand_in_new(const RobotSpec *robot, Pool *pool, StandInSetup setup) {
    StandIn *self = memory_new(1, sizeof *self);
    self->robot = *robot;
    self->setup = setup;
    self->pool = pool_retain(pool);
    self->random = (Random){random_mix_text(setup.seed, robot->name)};
    Vec3 position = robot->start.position;
    position.y += random_between(&self->random, -0.3, 0.3);
    double heading = random_between(&self->random, -20, 20) * DEGREE / (setup.faulty ? 2 : 1);
    vehicle_start(setup.model, &self->body, (Pose){position, quat_from_rpy((Vec3){0, 0, heading})});
    self->water = STILL_WATER;
    self->water.density = 1000;
    self->water.current.y = random_between(&self->random, -0.01, 0.01);
    if (setup.faulty) {
        faults_start(&self->faults, &TYPICAL_FAULTS, pool, setup.seed);
        self->misplacement =
            pose_compose((Pose){robot->start.position, {.w = 1}}, pose_inverse(pose_of(self)));
    }
    self->avoider = avoider_new(pool->bounds, robot->radius, stand_in_finish_line(robot) + 0.1);
    gpfw_robot_init(&self->link, self->link_sensors, (uint8_t)robot->sensor_count);
    return self;
}

void stand_in_free(StandIn *stand_in) {
    avoider_free(stand_in->avoider);
    pool_release(stand_in->pool);
    free(stand_in);
}

static uint32_t milliseconds(const StandIn *self) {
    return self->step * (uint32_t)(STAND_IN_STEP * 1000);
}

static size_t sensors_due(const StandIn *self) {
    size_t count = self->robot.sensor_count;
    return self->step % STEPS_A_SCAN && !self->setup.scans_each_step ? 0
           : count < GPFW_MAX_SENSORS                                ? count
                                                                     : GPFW_MAX_SENSORS;
}

static double measure(StandIn *self, const SensorSpec *sensor) {
    Pose body = self->setup.faulty ? faults_lagged_pose(&self->faults) : pose_of(self);
    Beam beam = {pose_compose(body, sensor->mount), sensor->width, sensor->height, sensor->max, 0};
    double range = beam_find_pool(&beam, self->pool).range;
    return self->setup.faulty ? faults_range(&self->faults, range)
                              : range + RANGE_NOISE * random_normal(&self->random);
}

size_t stand_in_report(StandIn *stand_in, uint8_t wire[GPFW_MAX_WIRE_BYTES]) {
    StandIn *self = stand_in;
    StandInState *state = &self->state;
    *state = (StandInState){
        milliseconds(self) / 1000.0, pose_of(self), pose_of(self), sensors_due(self), {0}};
    if (self->setup.faulty)
        state->reported =
            pose_compose(self->misplacement, faults_move(&self->faults, state->time, state->truth));
    uint32_t ranges[GPFW_MAX_SENSORS];
    uint16_t sampled = 0;
    for (size_t i = 0; i < state->count; i++) {
        state->ranges[i] = measure(self, &self->robot.sensors[i]);
        ranges[i] = native_from_reading(state->ranges[i]);
        sampled |= GPFW_SENSOR_BIT(i);
    }
    gpfw_pose pose = native_from_pose(state->reported);
    return gpfw_robot_report(&self->link, milliseconds(self), &pose, sampled, ranges, wire);
}

const StandInState *stand_in_state(const StandIn *stand_in) {
    return &stand_in->state;
}

void stand_in_receive(StandIn *stand_in, const uint8_t *bytes, size_t size) {
    gpfw_robot_receive(&stand_in->link, milliseconds(stand_in), bytes, size);
}

bool stand_in_answered(const StandIn *stand_in) {
    return gpfw_robot_answered(&stand_in->link);
}

static double turn_to_avoid(StandIn *self) {
    Pose believed = self->state.reported;
    for (size_t i = 0; i < sensors_due(self); i++) {
        gpfw_reading reading = gpfw_robot_reading(&self->link, milliseconds(self), (uint8_t)i);
        avoider_hear(self->avoider, believed, &self->robot.sensors[i],
                     native_to_reading(reading.range_mm));
    }
    double heading = quat_to_rpy(believed.attitude).z;
    return avoider_heading(self->avoider, believed.position, heading) - heading;
}

// As a pilot at the poolside would steer: it weaves, and keeps turning one way until it has room.
static double turn_to_wander(const StandIn *self) {
    const double room = 1.4;
    PoolSight sight = pool_sight(self->pool, pose_of(self).position);
    double free[5], least = INFINITY;
    for (int i = 0; i < 5; i++) {
        double way = heading_of(self) + 0.35 * (i - 2);
        Vec3 normal;
        least = lesser(least, free[i] = pool_exit(&sight, (Vec3){cos(way), sin(way), 0}, &normal));
    }
    if (least > room)
        return 0.15 * sin(0.2 * self->state.time + (double)(self->setup.seed % 7));
    double turn_rate = self->body.spin.z;
    return copysign(0.8, fabs(turn_rate) > 0.15 ? turn_rate : free[4] - free[0]);
}

void stand_in_coast(StandIn *stand_in) {
    vehicle_step(stand_in->setup.model, &stand_in->body, &stand_in->water, STAND_IN_STEP);
    stand_in->step++;
}

VehicleState *stand_in_body(StandIn *stand_in) {
    return &stand_in->body;
}

gpfw_robot *stand_in_link(StandIn *stand_in) {
    return &stand_in->link;
}

bool stand_in_swim(StandIn *stand_in) {
    StandIn *self = stand_in;
    double off_course = self->setup.wander > 0 ? turn_to_wander(self) : turn_to_avoid(self);
    const VehicleModel *model = self->setup.model;
    helm_set(model, &self->body, INPUT_DEPTH, self->robot.start.position.z);
    helm_set(model, &self->body, INPUT_HEADING, heading_of(self) + off_course);
    helm_set(model, &self->body, INPUT_SPEED,
             model->handling.cruise * pow(greater(0, cos(off_course)), 3));
    bool arrived = self->state.reported.position.x > stand_in_finish_line(&self->robot) + 0.01;
    stand_in_coast(self);
    if (self->setup.wander > 0)
        return self->step * STAND_IN_STEP < self->setup.wander;
    return !arrived && self->step < MOST_STEPS;
}
