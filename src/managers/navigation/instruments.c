#include "managers/navigation/instruments.h"

#include "vehicle/model.h"
#include "world/swell.h"

#include <string.h>

static const double ATMOSPHERE = 101325, PASCALS_A_BAR = 1e5;

// One sample being taken.
typedef struct {
    const NavigationSettings *settings;
    const Sea *sea;
    const Truth *truth;
    Pose mount, pose; // the sensor's, on the body and in the world
    double since;     // seconds from the last
    Random random;
    InstrumentMemory *memory;
    double *values;
} Sampling;

static void put_vector(double *values, Vec3 vector) {
    values[0] = vector.x;
    values[1] = vector.y;
    values[2] = vector.z;
}

static void spoil(Sampling *self, size_t quantity, size_t axes) {
    flaws_apply(&self->settings->flaws[quantity], self->since, &self->random,
                &self->memory->wander[3 * quantity], &self->values[3 * quantity], axes);
}

static Vec3 from_world(const Sampling *self, Vec3 vector) {
    return quat_rotate(quat_inverse(self->pose.attitude), vector);
}

static Vec3 own_velocity(const Sampling *self) {
    const Truth *truth = self->truth;
    return quat_rotate(truth->pose.attitude,
                       vec_add(truth->velocity, vec_cross(truth->spin, self->mount.position)));
}

static void spoil_imu(Sampling *self) {
    for (size_t quantity = 0; quantity < 3; quantity++)
        spoil(self, quantity, 3);
    if (fabs(self->values[8]) > PI)
        self->values[8] = angle_wrap(self->values[8]);
}

// The acceleration is the mean since the last sample, so that a collision is never missed.
static void sample_imu(Sampling *self) {
    Vec3 velocity = own_velocity(self), force = {0, 0, -GRAVITY};
    if (self->since > 0)
        force = vec_along(force, vec_sub(velocity, self->memory->velocity), 1 / self->since);
    self->memory->velocity = velocity;
    put_vector(self->values, from_world(self, force));
    put_vector(self->values + 3,
               quat_rotate(quat_inverse(self->mount.attitude), self->truth->spin));
    put_vector(self->values + 6, quat_to_rpy(self->pose.attitude));
    spoil_imu(self);
}

static void sample_pressure(Sampling *self) {
    Vec3 at = self->pose.position;
    self->values[0] = greater(at.z + swell_head(self->sea, at, self->truth->time), 0);
    double depth = at.z = greater(at.z, 0);
    spoil(self, 0, 1);
    Water water = sea_water(self->sea, at, self->truth->time);
    self->values[1] = ATMOSPHERE + water.pressure * PASCALS_A_BAR +
                      water.density * GRAVITY * (self->values[0] - depth);
}

// It is compensated for tilt. Its error turns the field that it reports, so that the two agree.
static void sample_compass(Sampling *self) {
    Vec3 field = sea_magnetic_field(self->sea, self->pose.position);
    double heading = angle_wrap(quat_to_rpy(self->pose.attitude).z - atan2(field.y, field.x));
    self->values[0] = heading;
    spoil(self, 0, 1);
    Quat error = quat_from_rpy((Vec3){0, 0, heading - self->values[0]});
    self->values[0] = angle_wrap(self->values[0]);
    put_vector(self->values + 1, from_world(self, quat_rotate(error, field)));
}

static bool sample_gps(Sampling *self) {
    Vec3 at = self->pose.position;
    double *values = self->values;
    put_vector(values, at);
    spoil(self, 0, 2);
    const SeaSpec *spec = sea_spec(self->sea);
    GeoPoint fix = spec->has_origin ? geo_from_local(spec->origin, (Vec3){values[0], values[1], 0})
                                    : (GeoPoint){NAN, NAN};
    values[2] = fix.latitude;
    values[3] = fix.longitude;
    return at.z - sea_surface(self->sea, at, self->truth->time) <= self->settings->deepest;
}

void instrument_fail(NavigationReading *reading) {
    reading->valid = false;
    for (size_t i = 0; i < MOST_NAVIGATION_VALUES; i++)
        reading->values[i] = NAN;
}

void instrument_sample(const Device *device, const Sea *sea, const Truth *truth, Random random,
                       InstrumentMemory *memory, NavigationReading *reading) {
    Sampling self = {device->settings,
                     sea,
                     truth,
                     device->mount,
                     pose_compose(truth->pose, device->mount),
                     memory->sampled ? truth->time - memory->time : 0,
                     random,
                     memory,
                     reading->values};
    memory->sampled = reading->valid = true;
    memory->time = reading->time = truth->time;
    if (device->type == INSTRUMENT_IMU) {
        sample_imu(&self);
    } else if (device->type == INSTRUMENT_PRESSURE) {
        sample_pressure(&self);
    } else if (device->type == INSTRUMENT_COMPASS) {
        sample_compass(&self);
    } else if (device->type == INSTRUMENT_DVL) {
        put_vector(self.values, from_world(&self, own_velocity(&self)));
        spoil(&self, 0, 3);
    } else if (!sample_gps(&self)) {
        instrument_fail(reading);
    }
}

void imu_begin_sample(const InstrumentMemory *memory, double time, Inertial *inertial) {
    inertial->since = memory->sampled ? time - memory->time : 0;
    inertial->velocity = memory->velocity;
}

void imu_end_sample(const Device *device, double time, const Inertial *inertial, Random random,
                    InstrumentMemory *memory, NavigationReading *reading) {
    memory->sampled = reading->valid = true;
    memory->time = reading->time = time;
    memory->velocity = inertial->velocity;
    memcpy(reading->values, inertial->values, sizeof reading->values);
    Sampling self; // clearing the rest would take as long as the work
    self.settings = device->settings;
    self.since = inertial->since;
    self.random = random;
    self.memory = memory;
    self.values = reading->values;
    spoil_imu(&self);
}
