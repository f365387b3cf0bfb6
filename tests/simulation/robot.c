// The robot in its pool: it swims, measures walls and divers, goes blind at times, and reports by
// the firmware's codec or in text.
#include "gpfw_wire.h"
#include "simulation/judge.h"

#include <stdio.h>
#include <string.h>

enum { LINE_SIZE = 256 };
static const double POSE_PERIOD = 0.1;

typedef enum { SEES_POOL, SEES_DIVER, SEES_MULTIPATH, SEES_FOULING, SEES_NOTHING, BLIND } Sight;

static double in_steps(double value, double step) {
    return round(value / step) * step;
}

// In the steps of the native protocol, so that the bridge is told the very truth.
static void pose_after(const Robot *robot, double seconds, Vec3 *position, Vec3 *rpy) {
    double angle = seconds * robot->speed / robot->radius;
    *position = (Vec3){in_steps(robot->centre.x + robot->radius * cos(angle), 1e-3),
                       in_steps(robot->centre.y + robot->radius * sin(angle), 1e-3),
                       in_steps(robot->centre.z, 1e-3)};
    double yaw = clamp(remainder(angle + PI / 2, 2 * PI), -3.1415, 3.1415);
    *rpy = (Vec3){in_steps(0.15 * sin(seconds), 1e-4), in_steps(0.1 * sin(0.7 * seconds), 1e-4),
                  in_steps(yaw, 1e-4)};
}

void robot_mark(const Robot *robot, Vec3 *position, Vec3 *rpy) {
    pose_after(robot, 0, position, rpy);
}

static void pose_now(const Robot *robot, Vec3 *position, Vec3 *rpy) {
    pose_after(robot, greater(0, true_time() - robot->started), position, rpy);
}

static int64_t read_clock(const DeviceClock *clock) {
    return clock->offset + llround(true_time() * clock->rate * 1000);
}

static DeviceClock draw_clock(void) {
    DeviceClock clock = {.rate = 1 + between(-1e-4, 1e-4)};
    clock.offset = chance(0.15) ? (1LL << 32) - (int64_t)pick(15000) : (int64_t)pick(10000000);
    return clock;
}

static double measure(const Site *site, const Ranger *ranger, Sightline line, Sight sight) {
    double pool = pool_range(&site->layout, line);
    double range = sight == SEES_POOL        ? pool + between(-0.02, 0.02)
                   : sight == SEES_DIVER     ? between(0, lesser(pool, ranger->max))
                   : sight == SEES_MULTIPATH ? pool * between(1, 2)
                   : sight == SEES_FOULING   ? 0
                                             : INFINITY;
    range = round(greater(range, ranger->min) * 1000) / 1000;
    return sight == BLIND ? READING_INVALID : range < ranger->max ? range : READING_CLEAR;
}

static unsigned checksum(const char *text, size_t length) {
    unsigned sum = 0;
    while (length > 0)
        sum ^= (unsigned char)text[--length];
    return sum;
}

// `position` is NULL for no pose, and `report` for no ranges.
static void send_text(const Site *site, Cable *cable, int64_t stamp, const Vec3 *position, Vec3 rpy,
                      const Report *report) {
    char line[LINE_SIZE], *end = line;
    end += sprintf(end, "%.3f", (double)stamp / 1000);
    if (position)
        end += sprintf(end, ",%.3f,%.3f,%.3f,%.7f,%.7f,%.7f", position->x, position->y, position->z,
                       rpy.x / DEGREE, rpy.y / DEGREE, rpy.z / DEGREE);
    else
        end += sprintf(end, ",,,,,,");
    for (size_t i = 0; report && i < site->layout.ranger_count; i++)
        end += report->sampled[i] ? sprintf(end, ",%.3f", report->ranges[i]) : sprintf(end, ",-");
    end += sprintf(end, "*%02X\n", checksum(line, (size_t)(end - line)));
    cable_send(cable, site->robot.report_count, line, (size_t)(end - line));
}

static void send_native(const Site *site, Vec3 position, Vec3 rpy, const Report *report) {
    gpfw_report header = {.sequence = (uint16_t)site->robot.report_count,
                          .clock_ms = (uint32_t)report->stamp};
    Vec3 mm = vec_scale(position, 1e3), turn = vec_scale(rpy, 1e4);
    gpfw_pose pose = {{(int32_t)lround(mm.x), (int32_t)lround(mm.y), (int32_t)lround(mm.z)},
                      {(int32_t)lround(turn.x), (int32_t)lround(turn.y), (int32_t)lround(turn.z)}};
    uint32_t ranges[GPFW_MAX_SENSORS] = {0};
    for (size_t i = 0; i < site->layout.ranger_count; i++) {
        double range = report->ranges[i];
        header.sampled |= (uint16_t)(report->sampled[i] << i);
        ranges[i] = isnan(range)   ? GPFW_RANGE_INVALID
                    : isinf(range) ? GPFW_RANGE_CLEAR
                                   : (uint32_t)lround(range * 1000);
    }
    uint8_t wire[GPFW_MAX_WIRE_BYTES];
    size_t size = gpfw_encode_report(&header, report->has_pose ? &pose : NULL, ranges, wire);
    cable_send(site->robot.cable, site->robot.report_count, wire, size);
}

static bool withholds_pose(const Robot *robot) {
    bool withholds = true_time() < robot->poseless_until;
    if (withholds)
        count(POSE_WITHHELD);
    return withholds;
}

static void send_report(Site *site, const Sight sights[MOST_RANGERS]) {
    Robot *robot = &site->robot;
    Vec3 position, rpy;
    pose_now(robot, &position, &rpy);
    Report *report = &robot->reports[robot->report_count];
    *report = (Report){true_time(), read_clock(&robot->clock), stance_of(position, rpy),
                       .has_pose = !robot->pose_cable && !withholds_pose(robot)};
    size_t surely_sampled = pick(site->layout.ranger_count);
    for (size_t i = 0; i < site->layout.ranger_count; i++) {
        const Ranger *ranger = &site->layout.rangers[i];
        report->sampled[i] = i == surely_sampled || chance(0.8);
        report->ranges[i] = measure(site, ranger, sightline_of(&report->stance, ranger), sights[i]);
    }
    if (!robot->speaks_text && robot->report_count > 0 && !robot->clock.has_jumped &&
        (uint32_t)report->stamp < (uint32_t)report[-1].stamp)
        count(ROBOT_CLOCK_WRAPPED);
    if (robot->speaks_text)
        send_text(site, robot->cable, report->stamp, report->has_pose ? &position : NULL, rpy,
                  report);
    else
        send_native(site, position, rpy, report);
    robot->report_count++;
}

static void swim(void *context) {
    static const Sight likely[] = {SEES_POOL,  SEES_POOL,    SEES_POOL,    SEES_POOL,
                                   SEES_DIVER, SEES_DIVER,   BLIND,        BLIND,
                                   BLIND,      SEES_NOTHING, SEES_FOULING, SEES_MULTIPATH};
    Site *site = context;
    Sight sights[MOST_RANGERS] = {0};
    double changes[MOST_RANGERS] = {0};
    while (true_time() < site->times->end && site->robot.report_count < MOST_REPORTS) {
        for (size_t i = 0; i < site->layout.ranger_count; i++) {
            if (true_time() < changes[i])
                continue;
            sights[i] = likely[pick(COUNT_OF(likely))];
            changes[i] = true_time() + between(0, sights[i] == BLIND ? 3.5 : 1);
        }
        send_report(site, sights);
        task_sleep(site->robot.period * between(0.9, 1.1));
    }
}

static void send_poses(void *context) {
    Site *site = context;
    Robot *robot = &site->robot;
    for (; true_time() < site->times->end; task_sleep(POSE_PERIOD)) {
        Vec3 position, rpy;
        pose_now(robot, &position, &rpy);
        position.x += robot->source_shift;
        if (!withholds_pose(robot))
            send_text(site, robot->pose_cable, read_clock(&robot->source_clock), &position, rpy,
                      NULL);
    }
}

void robot_start(Site *site) {
    Robot *robot = &site->robot;
    robot->speaks_text = chance(0.5);
    robot->period = chance(0.1) ? between(0.04, 0.06) : between(0.08, 0.25);
    robot->radius = between(0.8, SWIMMING_RADIUS);
    robot->centre.x = between(-1, 1) * (SWIMMING_RADIUS - robot->radius);
    robot->centre.z = between(0.5, 1.1);
    robot->speed = between(0.1, 0.7);
    robot->clock = draw_clock();
    robot->source_clock = draw_clock();
    robot->cable = cable_new();
    robot->cable->given = judge_report_given;
    robot->cable->written = judge_reply_written;
    robot->cable->context = site;
    task_start("robot", site->desk, swim, site);
    if (chance(0.7))
        return;
    robot->pose_cable = cable_new();
    robot->pose_cable->given = judge_pose_given;
    robot->pose_cable->context = site;
    task_start("pose source", site->desk, send_poses, site);
}

static bool read_native_reply(const Site *site, size_t number, const uint8_t *bytes, size_t size,
                              Fused answers[MOST_RANGERS]) {
    gpfw_deframer deframer = {0};
    gpfw_frame frame;
    gpfw_reply reply;
    gpfw_status status = GPFW_INCOMPLETE;
    for (size_t i = 0; i < size; i++)
        status = gpfw_deframe(&deframer, bytes[i], &frame);
    if (status != GPFW_OK || gpfw_decode_reply(&frame, &reply) != GPFW_OK ||
        reply.sequence != number)
        return false;
    for (size_t i = 0; i < MOST_RANGERS; i++) {
        gpfw_reading reading = gpfw_reply_reading(&frame, (uint8_t)i);
        if ((reply.sampled >> i & 1) != site->robot.reports[number].sampled[i])
            return false;
        answers[i] = (Fused){gpfw_is_hit(reading.range_mm)            ? reading.range_mm / 1000.0
                             : reading.range_mm == GPFW_RANGE_INVALID ? READING_INVALID
                                                                      : READING_CLEAR,
                             reading.source == GPFW_SOURCE_REAL      ? SOURCE_REAL
                             : reading.source == GPFW_SOURCE_VIRTUAL ? SOURCE_VIRTUAL
                                                                     : SOURCE_STALE};
    }
    return true;
}

static bool read_text_reply(const Site *site, size_t number, const uint8_t *bytes, size_t size,
                            Fused answers[MOST_RANGERS]) {
    static const char letters[] = "rvs";
    const Report *report = &site->robot.reports[number];
    char line[LINE_SIZE], *rest = line;
    snprintf(line, sizeof line, "%.*s", (int)size, (const char *)bytes);
    const char *star = strchr(line, '*');
    if (!star || strtoul(star + 1, NULL, 16) != checksum(line, (size_t)(star - line)) ||
        llround(strtod(strsep(&rest, ","), NULL) * 1000) != report->stamp)
        return false;
    for (size_t i = 0; rest && i < site->layout.ranger_count; i++)
        answers[i].range = strtod(strsep(&rest, ","), NULL);
    if (!rest || rest + site->layout.ranger_count != star)
        return false;
    for (size_t i = 0; i < site->layout.ranger_count; i++) {
        const char *letter = strchr(letters, rest[i]);
        if (report->sampled[i] ? !letter : rest[i] != '-')
            return false;
        answers[i].source = letter ? (Source)(letter - letters) : SOURCE_STALE;
    }
    return true;
}

bool robot_read_reply(const Site *site, size_t number, const uint8_t *bytes, size_t size,
                      Fused answers[MOST_RANGERS]) {
    return (site->robot.speaks_text ? read_text_reply : read_native_reply)(site, number, bytes,
                                                                           size, answers);
}
