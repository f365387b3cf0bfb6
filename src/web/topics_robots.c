// The topics that tell of robots: what changes slowly, and each frame.
#include "net/messages.h"
#include "web/topics.h"

// Only so many robots have their sensors shown, so that a fleet still fits a phone's link.
enum { MOST_DETAILED = 24, MOST_SHOWN_VEHICLES = 1000 };

static json_t *json_range(double range) {
    return range == INFINITY ? json_string("clear") : json_metres(range);
}

static json_t *json_health(const Health *health) {
    json_t *links = json_array();
    for (const LinkHealth *link = health->links; link < health->links + health->link_count; link++)
        json_array_append_new(links, json_pack("{ss sb so sI}", "role", link->role, "up", link->up,
                                               "silence", json_metres(link->silence), "drops",
                                               (json_int_t)link->drops));
    return json_pack("{ss so so so? sI so}", "state", health->state, "rate",
                     json_metres(health->sample_rate), "stale", json_metres(health->stale),
                     "latency", json_real(health->latency), "dropped", (json_int_t)health->dropped,
                     "links", links);
}

static json_t *json_checks(const Standing *standing) {
    static const char *const marks[] = {"open", "met", "failed"};
    json_t *checks = json_array();
    for (size_t i = 0; i < standing->count; i++)
        json_array_append_new(checks, json_pack("{ss ss ss}", "name", standing->checks[i].name,
                                                "mark", marks[standing->checks[i].mark], "text",
                                                standing->checks[i].text));
    return checks;
}

static json_t *json_sensors(const RobotSpec *spec) {
    json_t *sensors = json_array();
    for (const SensorSpec *each = spec->sensors; each < spec->sensors + spec->sensor_count; each++)
        json_array_append_new(sensors, json_pack("{ss ss so}", "name", each->name, "type",
                                                 SENSOR_TYPE_NAMES[each->type], "max",
                                                 json_metres(each->max)));
    return sensors;
}

static bool is_detailed(const Activity *robot, size_t *detailed) {
    return robot->samples > 0 && (*detailed)++ < MOST_DETAILED;
}

json_t *describe_robots(const Sight *sight) {
    json_t *robots = json_array();
    for (size_t i = 0, detailed = 0; i < sight->replica->robot_count; i++) {
        const Activity *robot = sight->replica->robots[i];
        if (!is_detailed(robot, &detailed))
            continue;
        json_array_append_new(
            robots,
            json_pack("{ss so ss ss so so so ss}", "name", robot->spec.name, "pool",
                      json_pool(&robot->spec.pool), "driver", robot->driver, "fusion",
                      FUSION_MODE_NAMES[robot->fusion], "sensors", json_sensors(&robot->spec),
                      "health", json_health(&robot->health), "checks",
                      json_checks(&robot->standing), "doubt", robot->standing.doubt));
    }
    return robots;
}

// Of the readings since the last frame, so that a brief echo is not lost between two.
static json_t *json_nearest_reading(const ShownSensor *sensor, double since) {
    const Ranges *nearest = NULL;
    for (uint64_t i = sensor->count; i-- > 0 && sensor->count - i <= RANGES_KEPT;) {
        const Ranges *ranges = &sensor->past[i % RANGES_KEPT];
        if (nearest && ranges->at <= since)
            break;
        if (!nearest || isnan(nearest->fused.range) || ranges->fused.range < nearest->fused.range)
            nearest = ranges;
    }
    return !nearest ? json_null()
                    : json_pack("{so so so so ss}", "at", json_metres(nearest->at), "real",
                                json_range(nearest->real), "ghost", json_range(nearest->ghost),
                                "fused", json_range(nearest->fused.range), "source",
                                SOURCE_NAMES[nearest->fused.source]);
}

static void add_beams(json_t *beams, const ShownSensor *sensor, const SensorSpec *spec) {
    for (const ShownBeam *beam = sensor->beams; beam < sensor->beams + sensor->part_count; beam++)
        if (beam->read && beam->placed)
            json_array_append_new(
                beams,
                json_pack("{so so so so so so ss}", "at", json_metres(beam->ranges.at), "pose",
                          json_placing(beam->pose), "width", json_metres(beam->width), "height",
                          json_metres(beam->height), "max", json_metres(spec->max), "range",
                          json_range(beam->ranges.fused.range), "source",
                          SOURCE_NAMES[beam->ranges.fused.source]));
}

static json_t *json_senses(const Sight *sight, const Activity *robot) {
    json_t *readings = json_array(), *beams = json_array();
    for (size_t i = 0; i < robot->spec.sensor_count; i++) {
        const ShownSensor *sensor = robot->sensors[i];
        json_array_append_new(readings,
                              sensor ? json_nearest_reading(sensor, sight->before) : json_null());
        if (sensor)
            add_beams(beams, sensor, &robot->spec.sensors[i]);
    }
    return json_pack("{so ss? sb so so so so so so}", "heard", json_metres(robot->heard), "stale",
                     robot->stale ? STALE_CAUSE_NAMES[robot->stale] : NULL, "fusion_off",
                     robot->fusion_off, "sigma", json_metres(robot->uncertainty.position),
                     "heading_sigma", json_metres(robot->uncertainty.heading), "clearance",
                     json_metres(robot->clearance), "pool_clearance",
                     json_metres(robot->pool_clearance), "readings", readings, "beams", beams);
}

json_t *describe_frame(const Sight *sight) {
    const Replica *replica = sight->replica;
    json_t *movers = json_array(), *robots = json_array();
    for (size_t i = 0; i < sight->snapshot->n_movers; i++) {
        const Gpool__Mover *mover = sight->snapshot->movers[i];
        Pose pose;
        if (read_pose_message(mover->pose, &pose))
            json_array_append_new(movers,
                                  json_pack("[Io]", (json_int_t)mover->id, json_placing(pose)));
    }
    json_t *vehicles = json_array();
    for (size_t i = 0; i < replica->fleet.count && i < MOST_SHOWN_VEHICLES; i++)
        json_array_append_new(vehicles, json_vehicle(replica, i));
    for (size_t i = 0, detailed = 0, vehicle = 0; i < replica->robot_count; i++) {
        const Activity *robot = replica->robots[i];
        if (shown_fleet_holds(&replica->fleet, robot, &vehicle)) {
            if (vehicle >= MOST_SHOWN_VEHICLES)
                json_array_append_new(vehicles, json_vehicle(replica, vehicle));
            size_t place = vehicle < MOST_SHOWN_VEHICLES ? vehicle : json_array_size(vehicles) - 1;
            if (is_detailed(robot, &detailed))
                json_object_set_new(json_array_get(vehicles, place), "senses",
                                    json_senses(sight, robot));
            continue;
        }
        json_array_append_new(
            robots, json_pack("{ss so so* so* so* so*}", "name", robot->spec.name, "radius",
                              json_metres(robot->spec.radius), "pose",
                              robot->placed ? json_placing(robot->pose) : NULL, "touching",
                              replica->heard < robot->touched_until ? json_true() : NULL, "wall",
                              replica->heard < robot->warned_until ? json_true() : NULL, "senses",
                              is_detailed(robot, &detailed) ? json_senses(sight, robot) : NULL));
    }
    json_array_extend(robots, vehicles);
    json_decref(vehicles);
    return json_pack("{so sf sb sI so so}", "at", json_metres(replica->heard), "time",
                     replica->time, "paused", replica->paused, "revision",
                     (json_int_t)replica->revision, "movers", movers, "robots", robots);
}
