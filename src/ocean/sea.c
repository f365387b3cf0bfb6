#include "ocean/sea.h"

#include "base/memory.h"
#include "base/random.h"
#include "ocean/currents.h"
#include "ocean/magnetism.h"
#include "ocean/seawater.h"

struct Sea {
    atomic_int references;
    SeaSpec spec;
    uint64_t current_seed, gust_seed;
    Waves waves;
    Fields site, supplied;
    Water reference;
    bool is_mixed; // temperature and salinity are the same everywhere
    bool has_flow_field;
};

void fields_release(Fields *fields) {
    for (size_t kind = 0; kind < FIELD_KINDS; kind++)
        sea_field_release(fields->of[kind]);
    *fields = (Fields){0};
}

static bool has_field(const Sea *sea, FieldKind kind) {
    return sea->site.of[kind] || sea->supplied.of[kind];
}

static bool sample_supply(const Sea *sea, FieldKind kind, Vec3 at, double time, double *value) {
    double found = 0;
    if (!sea->supplied.of[kind] ||
        sea_field_sample(sea->supplied.of[kind], at, time, &found) > GAP_TIME)
        return false;
    *value = found;
    return true;
}

static Gap sample_site(const Sea *sea, FieldKind kind, Vec3 at, double time, double *value) {
    const SeaField *field = sea->site.of[kind];
    return field ? sea_field_sample(field, siting_from_world(&sea->spec.siting, at), time, value)
                 : GAP_NONE;
}

// Fills in what follows from temperature and salinity.
static Water complete(const Sea *sea, double temperature, double salinity, double pressure) {
    Water water = {clamp(temperature, -3, 60), clamp(salinity, 0, 70), pressure,
                   sea->spec.sound_speed, sea->spec.density};
    if (water.sound_speed == 0)
        water.sound_speed = seawater_sound_speed(water.temperature, water.salinity, pressure);
    if (water.density == 0)
        water.density = seawater_density(water.temperature, water.salinity, pressure);
    return water;
}

// Where the origin is on land, the first value that the field has.
static double reference_value(const SeaField *field, double otherwise) {
    if (!field || sea_field_sample(field, (Vec3){0, 0, 0}, 0, &otherwise) <= GAP_DEEP)
        return otherwise;
    for (size_t i = 0; i < field->rows.count * field->columns.count; i++)
        if (!isnan(field->values[i]))
            return field->values[i];
    return otherwise;
}

// Takes its own references to the fields that a new sea points to.
static Sea *settle(Sea *sea) {
    const SeaSpec *spec = &sea->spec;
    sea->references = 1;
    for (size_t kind = 0; kind < FIELD_KINDS; kind++) {
        sea_field_retain(sea->site.of[kind]);
        sea_field_retain(sea->supplied.of[kind]);
    }
    bool has_water_field = has_field(sea, FIELD_TEMPERATURE) || has_field(sea, FIELD_SALINITY);
    if (has_water_field && spec->is_undescribed) {
        sea->spec.sound_speed = sea->spec.density = 0;
        sea->spec.has_density = true;
    }
    sea->is_mixed = !has_water_field &&
                    spec->temperatures.count + spec->salinities.count + spec->plume_count == 0;
    sea->has_flow_field = has_field(sea, FIELD_NORTHWARD) || has_field(sea, FIELD_EASTWARD) ||
                          has_field(sea, FIELD_DOWNWARD);
    sea->reference =
        complete(sea, reference_value(sea->site.of[FIELD_TEMPERATURE], spec->temperature),
                 reference_value(sea->site.of[FIELD_SALINITY], spec->salinity), 0);
    return sea;
}

Sea *sea_new(const SeaSpec *spec, uint64_t seed) {
    Sea *sea = memory_new(1, sizeof *sea);
    sea->spec = *spec;
    sea->current_seed = random_mix_text(seed, "currents");
    sea->gust_seed = random_mix_text(seed, "gusts");
    waves_make(&sea->waves, &spec->waves, random_mix_text(seed, "waves"));
    return settle(sea);
}

static Sea *with_fields(const Sea *sea, const Fields *site, const Fields *supplied) {
    Sea *copy = memory_new(1, sizeof *copy);
    copy->spec = sea->spec;
    if (sea->spec.is_undescribed) { // as it was before any field
        SeaSpec usual = sea_spec_default();
        copy->spec.sound_speed = usual.sound_speed;
        copy->spec.density = usual.density;
        copy->spec.has_density = false;
    }
    copy->current_seed = sea->current_seed;
    copy->gust_seed = sea->gust_seed;
    copy->waves = sea->waves;
    copy->site = *site;
    copy->supplied = *supplied;
    return settle(copy);
}

Sea *sea_with_site(const Sea *sea, const Fields *fields) {
    return with_fields(sea, fields, &sea->supplied);
}

Sea *sea_with_supply(const Sea *sea, const Fields *fields) {
    return with_fields(sea, &sea->site, fields);
}

Sea *sea_retain(Sea *sea) {
    sea->references++;
    return sea;
}

void sea_release(Sea *sea) {
    if (!sea || --sea->references > 0)
        return;
    fields_release(&sea->site);
    fields_release(&sea->supplied);
    free(sea);
}

const SeaSpec *sea_spec(const Sea *sea) {
    return &sea->spec;
}

const Waves *sea_waves(const Sea *sea) {
    return &sea->waves;
}

const Fields *sea_site_fields(const Sea *sea) {
    return &sea->site;
}

bool sea_is_supplied(const Sea *sea) {
    for (size_t kind = 0; kind < FIELD_KINDS; kind++)
        if (sea->supplied.of[kind])
            return true;
    return false;
}

bool sea_is_uniform(const Sea *sea) {
    return sea->spec.current_count == 0 && !sea->has_flow_field && sea->waves.count == 0 &&
           (sea->is_mixed || sea->spec.density > 0);
}

Gap sea_gap(const Sea *sea, FieldKind kind, Vec3 at, double time) {
    double value = 0;
    return sample_supply(sea, kind, at, time, &value) ? GAP_NONE
                                                      : sample_site(sea, kind, at, time, &value);
}

Vec3 sea_drift(const Sea *sea, Vec3 at, double time) {
    Vec3 drift = currents_at(&sea->spec, sea->reference.density, sea->current_seed, at.z, time);
    if (!sea->has_flow_field)
        return drift;
    Vec3 on_site = {0, 0, 0};
    sample_site(sea, FIELD_NORTHWARD, at, time, &on_site.x);
    sample_site(sea, FIELD_EASTWARD, at, time, &on_site.y);
    sample_site(sea, FIELD_DOWNWARD, at, time, &on_site.z);
    drift = vec_add(drift, quat_rotate(sea->spec.siting.place.attitude, on_site));
    sample_supply(sea, FIELD_NORTHWARD, at, time, &drift.x);
    sample_supply(sea, FIELD_EASTWARD, at, time, &drift.y);
    sample_supply(sea, FIELD_DOWNWARD, at, time, &drift.z);
    return drift;
}

Vec3 sea_current(const Sea *sea, Vec3 at, double time) {
    Vec3 drift = sea_drift(sea, at, time);
    return sea->waves.count ? vec_add(drift, waves_velocity(&sea->waves, at, time)) : drift;
}

// How much of the source's difference is left. What it carries past each section stays the same.
static double plume_share(const Sea *sea, const Plume *plume, Vec3 at, double time) {
    Vec3 offset = vec_sub(at, plume->source);
    double growth = 1;
    if (plume->length > 0) {
        Vec3 heading = plume->heading;
        if (vec_length(heading) == 0) {
            heading = sea_drift(sea, plume->source, time);
            heading = vec_unit((Vec3){heading.x, heading.y, 0});
        }
        double downstream = greater(0, vec_dot(offset, heading));
        offset = vec_along(offset, heading, -downstream);
        offset.z = at.z - greater(plume->source.z - plume->rise * downstream, 0);
        growth = 1 + 3 * downstream / plume->length; // of its section
    }
    double spread = (offset.x * offset.x + offset.y * offset.y) / (plume->radius * plume->radius) +
                    offset.z * offset.z / (plume->height * plume->height);
    return exp(-spread / (2 * growth)) / growth;
}

static double background(const Sea *sea, FieldKind kind, const DepthProfile *profile, double value,
                         Vec3 at, double time) {
    if (profile->count > 0)
        value = depth_profile_at(profile, at.z);
    if (!sample_supply(sea, kind, at, time, &value))
        sample_site(sea, kind, at, time, &value);
    return value;
}

static Water water_under(const Sea *sea, Vec3 at, double time, double pressure) {
    const SeaSpec *spec = &sea->spec;
    double temperature = background(sea, FIELD_TEMPERATURE, &spec->temperatures,
                                    sea->reference.temperature, at, time);
    double salinity =
        background(sea, FIELD_SALINITY, &spec->salinities, sea->reference.salinity, at, time);
    for (size_t i = 0; i < spec->plume_count; i++) {
        double share = plume_share(sea, &spec->plumes[i], at, time);
        temperature += share * spec->plumes[i].temperature;
        salinity += share * spec->plumes[i].salinity;
    }
    return complete(sea, temperature, salinity, pressure);
}

// The standard ocean's, unless this water is much lighter or heavier, as a pool's is.
static double pressure_at(const Sea *sea, double z) {
    z = clamp(z, 0, 12000);
    return fabs(sea->reference.density - 1026) < 5 ? seawater_pressure(z, sea->spec.origin.latitude)
                                                   : sea->reference.density * 9.81e-5 * z;
}

Water sea_reference_water(const Sea *sea) {
    return sea->reference;
}

Water sea_water(const Sea *sea, Vec3 at, double time) {
    return water_under(sea, at, time, pressure_at(sea, at.z));
}

double sea_sound_speed(const Sea *sea, Vec3 at, double time) {
    return sea->spec.sound_speed > 0 ? sea->spec.sound_speed : sea_water(sea, at, time).sound_speed;
}

double sea_density(const Sea *sea, Vec3 at, double time) {
    return sea->is_mixed || sea->spec.density > 0 ? sea->reference.density
                                                  : water_under(sea, at, time, 0).density;
}

double sea_surface(const Sea *sea, Vec3 at, double time) {
    return 0 - waves_lift(&sea->waves, at, time);
}

Vec3 sea_wind(const Sea *sea, double time) {
    return vec_add(sea->spec.wind, wander_at(&sea->spec.gusts, sea->gust_seed, time));
}

Vec3 sea_magnetic_anomaly(const Sea *sea, Vec3 at) {
    Vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < sea->spec.dipole_count; i++)
        sum = vec_add(sum, dipole_field(&sea->spec.dipoles[i], at));
    return sum;
}

Vec3 sea_magnetic_field(const Sea *sea, Vec3 at) {
    return vec_add(sea->spec.earth_field, sea_magnetic_anomaly(sea, at));
}
