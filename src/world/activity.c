#include "world/activity.h"

#include "base/memory.h"
#include "synth/paint.h"

#include <string.h>

// So that an alarm of one sample is seen.
static const double ALARM_HOLD = 1;
// A sonar that steps further than this many rows has jumped, and leaves the rest as it was.
enum { WIDEST_STEP = 26 };

static void forget_readings(Activity *activity) {
    for (size_t i = 0; i < MOST_SENSORS; i++) {
        if (activity->sensors[i]) {
            free(activity->sensors[i]->beams);
            free(activity->sensors[i]->sweep);
        }
        free(activity->sensors[i]);
        activity->sensors[i] = NULL;
    }
}

void activity_clear(Activity *activity) {
    forget_readings(activity);
    free(activity->trail);
    *activity = (Activity){0};
}

void activity_describe(Activity *activity, const RobotSpec *spec) {
    bool same = spec->sensor_count == activity->spec.sensor_count;
    for (size_t i = 0; same && i < spec->sensor_count; i++)
        same = spec->sensors[i].type == activity->spec.sensors[i].type &&
               strcmp(spec->sensors[i].name, activity->spec.sensors[i].name) == 0;
    if (!same)
        forget_readings(activity);
    activity->spec = *spec;
    activity->described = true;
    if (activity->samples == 0)
        activity->fusion = spec->fusion;
}

void activity_place(Activity *activity, Pose pose, bool jumped, bool contact) {
    activity->pose = pose;
    activity->placed = true;
    if (!activity->trail)
        activity->trail = memory_new(TRAIL_KEPT, sizeof(TrailPoint));
    TrailPoint *last = &activity->trail[(activity->trail_count + TRAIL_KEPT - 1) % TRAIL_KEPT];
    if (activity->trail_count > 0 && vec_distance(last->position, pose.position) < TRAIL_STEP)
        last->contact |= contact;
    else
        activity->trail[activity->trail_count++ % TRAIL_KEPT] =
            (TrailPoint){pose.position, jumped, contact};
}

// Without the real samples, the ghost's echo is shown against silence.
static double heard_levels(const Result *result, const RobotSpec *robot, uint8_t *levels,
                           size_t *count) {
    const Ping *ping = &result->ping;
    if (ping->count > 0 && ping->spacing > 0 && ping->spacing < 1e3) {
        *count = ping->count < MOST_PAINTED_SAMPLES ? ping->count : MOST_PAINTED_SAMPLES;
        memcpy(levels, ping->levels, *count);
        return ping->spacing;
    }
    double max = robot->sensors[result->readings[0].sensor].max;
    double across = result->fusion == FUSION_OPEN ? 0 : vec_length(robot->pool.size);
    double spacing = (across > 0 ? lesser(max, across) : max) / SWEEP_CELLS;
    *count = SWEEP_CELLS;
    memset(levels, 0, SWEEP_CELLS);
    double cell = result->readings[0].real / spacing;
    if (cell >= 0 && cell < SWEEP_CELLS)
        levels[(size_t)cell] = 255;
    return spacing;
}

static void paint_row(Sweep *sweep, size_t row, const Result *result, const RobotSpec *robot) {
    uint8_t real[MOST_PAINTED_SAMPLES], fused[MOST_PAINTED_SAMPLES];
    size_t count = 0;
    double spacing = heard_levels(result, robot, real, &count), reach = spacing * (double)count;
    PingSettings settings = {0, spacing, greater(0.05, spacing), 1,
                             result->fusion == FUSION_VIRTUAL && !result->stale &&
                                 !result->fusion_off};
    memcpy(fused, real, count);
    paint_result(fused, count, result, &settings);
    if (fabs(reach - sweep->reach) > 0.01 * reach)
        memset(sweep->cells, 0, sizeof sweep->cells);
    sweep->reach = reach;
    for (size_t cell = 0; cell < SWEEP_CELLS; cell++) {
        size_t loudest = cell * count / SWEEP_CELLS;
        for (size_t i = loudest; i < (cell + 1) * count / SWEEP_CELLS; i++)
            loudest = fused[i] > fused[loudest] ? i : loudest;
        sweep->cells[row][cell].level = fused[loudest];
        sweep->cells[row][cell].ghostly = fused[loudest] > real[loudest] ? 255 : 0;
    }
}

static void take_ping(ShownSensor *sensor, const Result *result, const RobotSpec *robot) {
    Sweep *sweep = sensor->sweep ? sensor->sweep : (sensor->sweep = memory_new(1, sizeof(Sweep)));
    long turned = lround(result->readings[0].aim.bearing / (2 * PI) * SWEEP_BEARINGS);
    size_t row = (size_t)(turned + 2L * SWEEP_BEARINGS) % SWEEP_BEARINGS;
    paint_row(sweep, row, result, robot);
    size_t ahead = (row + SWEEP_BEARINGS - sweep->row) % SWEEP_BEARINGS;
    size_t step = ahead < WIDEST_STEP ? 1 : SWEEP_BEARINGS - 1;
    if (sweep->pings > 0 && ahead > 0 &&
        (ahead < WIDEST_STEP || SWEEP_BEARINGS - ahead < WIDEST_STEP))
        for (size_t between = (sweep->row + step) % SWEEP_BEARINGS; between != row;
             between = (between + step) % SWEEP_BEARINGS)
            memcpy(sweep->cells[between], sweep->cells[row], sizeof sweep->cells[row]);
    sweep->row = row;
    sweep->pings++;
}

static void take_reading(Activity *activity, const FusedReading *reading, bool placed, double now) {
    const SensorSpec *spec = &activity->spec.sensors[reading->sensor];
    ShownSensor **slot = &activity->sensors[reading->sensor];
    if (!*slot) {
        *slot = memory_new(1, sizeof **slot);
        bool single = spec->type == SENSOR_RANGE || spec->type == SENSOR_PING360;
        (*slot)->part_count = single ? 1 : MOST_PARTS;
        (*slot)->beams = memory_new((*slot)->part_count, sizeof(ShownBeam));
    }
    ShownSensor *sensor = *slot;
    Ranges ranges = {now, reading->real, reading->ghost, reading->fused};
    sensor->past[sensor->count++ % RANGES_KEPT] = ranges;
    sensor->beams[reading->aim.part % sensor->part_count] =
        (ShownBeam){true,
                    ranges,
                    placed,
                    pose_compose(reading->cast, sensor_beam_mount(spec, reading->aim.bearing)),
                    reading->aim.width > 0 ? reading->aim.width : spec->width,
                    spec->height};
}

void activity_take(Activity *activity, const Result *result, double now) {
    activity->samples++;
    activity->heard = now;
    activity->fusion = result->fusion;
    activity->stale = result->stale;
    activity->fusion_off = result->fusion_off;
    if (result->stale == STALE_NOT || result->stale == STALE_LOST) {
        activity->uncertainty = result->uncertainty;
        activity->rotation_unobservable = result->rotation_unobservable;
        activity->clearance = result->clearance;
        activity->pool_clearance = result->pool_clearance;
    }
    if (result->contact)
        activity->touched_until = now + ALARM_HOLD;
    if (result->wall_warning)
        activity->warned_until = now + ALARM_HOLD;
    if (result->placed)
        activity_place(activity, result->pose, result->jumped, result->contact);
    for (size_t i = 0; i < result->count; i++)
        take_reading(activity, &result->readings[i], result->placed, now);
    size_t first = result->count > 0 ? result->readings[0].sensor : 0;
    if (result->count > 0 && activity->spec.sensors[first].type == SENSOR_PING360)
        take_ping(activity->sensors[first], result, &activity->spec);
}

const ShownBeam *activity_nearest_beam(const Activity *activity, size_t sensor) {
    const ShownSensor *shown = activity->sensors[sensor];
    const ShownBeam *nearest = NULL;
    for (size_t i = 0; shown && i < shown->part_count; i++) {
        const ShownBeam *beam = &shown->beams[i];
        if (beam->read && (!nearest || isnan(nearest->ranges.fused.range) ||
                           beam->ranges.fused.range < nearest->ranges.fused.range))
            nearest = beam;
    }
    return nearest;
}
