// A program for release 0.1 that calls every function, on a world made from formats/scene-1.yaml.
// Usage: client IDENTITY WORLD SCENE
#include "include/ghostpool.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double WAIT = 20;
static const gpool_pose HERE = {0, 0, 1, 0, 0, 0};
static const double REAL[] = {9, 1, 9, INFINITY, 4};

static gpool_client *client;

static void expect(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "client.c:%d: not so: %s (%s)\n", line, what, gpool_error(client));
    exit(1);
}

#define EXPECT(holds) expect(holds, #holds, __LINE__)
#define DO(call) EXPECT((call) == GPOOL_OK)
#define NEAR(a, b) EXPECT(fabs((a) - (b)) < 0.01)
#define SAME(a, b) EXPECT(strcmp(a, b) == 0)

static void wait_a_little(void) {
    double wait = fmin(0.01, gpool_process(client));
    poll(&(struct pollfd){gpool_descriptor(client), POLLIN, 0}, 1, (int)(1000 * wait));
}

static const gpool_result *fuse(void) {
    return gpool_fuse(client, 0, &HERE, REAL, GPOOL_ALL_SENSORS);
}

static void fuse_ranges(void) {
    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.robot = "nobody";
    options.deadline = options.pose_timeout = WAIT;
    EXPECT(gpool_join(client, &options, WAIT) == GPOOL_BAD_INPUT && !gpool_is_joined(client));
    options.robot = "tb";
    DO(gpool_join(client, &options, WAIT));
    EXPECT(gpool_is_joined(client) && gpool_sensor_count(client) == 5);
    SAME(gpool_sensor_name(client, 2), "port");
    const gpool_result *result = fuse();
    NEAR(result->ranges[0], 2.5);
    NEAR(result->ranges[1], 1);
    NEAR(result->clearance, 1.5);
    NEAR(result->pose.z, 1);
    EXPECT(result->sources[0] == GPOOL_SOURCE_VIRTUAL && result->sources[1] == GPOOL_SOURCE_REAL);
    EXPECT(!result->contact && !result->lost && !result->wall_warning && result->revision > 0);
    DO(gpool_submit(client, 0, &HERE, REAL, 1 << 4));
    while (!(result = gpool_next_result(client)))
        wait_a_little();
    NEAR(result->ranges[4], 2.2);
    EXPECT(result->sources[0] == GPOOL_SOURCE_NOT_SAMPLED);
}

static void fuse_pictures(void) {
    enum { SIDE = 33, MIDDLE = SIDE * SIDE / 2 };
    static uint8_t pixels[SIDE * SIDE][4], sources[SIDE * SIDE];
    static float depths[SIDE * SIDE];
    gpool_camera *camera = NULL;
    DO(gpool_camera_open(client, "cam", WAIT, WAIT, &camera));
    NEAR(gpool_camera_describe(camera)->fx, SIDE * sqrt(3) / 2);
    gpool_frame frame = GPOOL_FRAME_DEFAULTS;
    frame.width = frame.height = SIDE;
    frame.format = GPOOL_PIXEL_BGRA;
    frame.pixels = pixels[0];
    frame.depth_metres = depths;
    frame.sources = sources;
    frame.wants_things = true;
    const gpool_frame_result *result = gpool_camera_fuse(camera, &frame);
    EXPECT(result && !result->stale && result->virtual_pixels > 0 && result->thing_count > 0);
    NEAR(depths[MIDDLE], 2.5);
    EXPECT(sources[MIDDLE] == GPOOL_SOURCE_VIRTUAL && pixels[MIDDLE][2] > pixels[MIDDLE][0]);
    size_t ball = 0;
    while (strcmp(gpool_camera_thing(camera, ball)->name, "ball") != 0)
        ball++;
    const gpool_seen_thing *seen = gpool_camera_thing(camera, ball);
    EXPECT(2 * seen->left + seen->width == SIDE);

    DO(gpool_camera_open_vehicle(client, "rov", NULL, WAIT, WAIT, &camera));
    frame.width = frame.height = gpool_camera_describe(camera)->width;
    DO(gpool_camera_submit(camera, &frame));
    while (!(result = gpool_camera_next_result(camera)))
        wait_a_little();
    EXPECT(result->status == GPOOL_OK && result->virtual_pixels == 256);
}

static void fuse_pings(void) {
    gpool_sonar *sonar = NULL;
    DO(gpool_sonar_open(client, "swath", WAIT, WAIT, &sonar));
    const gpool_sonar_info *info = gpool_sonar_describe(sonar);
    SAME(info->type, "multibeam");
    EXPECT(info->beams == 3 && info->bins == 0 && info->max == 20);
    gpool_sonar_ping ping = GPOOL_SONAR_PING_DEFAULTS;
    ping.data = (const double[]){1, 4, 4};
    ping.data_size = 3 * sizeof(double);
    const gpool_sonar_result *result = gpool_sonar_fuse(sonar, &ping);
    EXPECT(result && !result->stale && result->sources[0] == GPOOL_SOURCE_REAL);
    NEAR(result->ranges[1], 2.2);
    DO(gpool_sonar_submit(sonar, &ping));
    while (!(result = gpool_sonar_next_result(sonar)))
        wait_a_little();
    NEAR(result->ranges[0], 1);
}

static void measure_the_sea(void) {
    double temperature = 25, salinity = 5, total = 4e-5;
    gpool_source source = GPOOL_SOURCE_STALE;
    while (source == GPOOL_SOURCE_STALE && fuse())
        source = gpool_fuse_ctd(client, "ctd", &temperature, &salinity);
    NEAR(temperature, 24);
    NEAR(salinity, 2);
    EXPECT(gpool_fuse_magnetometer(client, NULL, NULL, &total) != GPOOL_SOURCE_VIRTUAL);
    gpool_field field = GPOOL_FIELD_DEFAULTS;
    field.salinity = (const float[]){20};
    DO(gpool_supply(client, &field, WAIT));
    DO(gpool_probe(client, (const double[]){9, 9, 1, 9, 9, 3}, 2, NAN, WAIT));
    const gpool_conditions *deep = gpool_probe_result(client, 1);
    EXPECT(deep->ground == GPOOL_GROUND_SEA && !gpool_probe_result(client, 2));
    NEAR(deep->seabed, 3.2);
    NEAR(deep->temperature, 9);
    NEAR(deep->salinity, 20);
    NEAR(deep->wind[1], 2);
    DO(gpool_supply(client, NULL, WAIT));
}

static void count_line(void *count, const char *line) {
    *(int *)count += strstr(line, "collision") != NULL;
}

static void edit_and_watch(void) {
    int collisions = 0;
    gpool_set_log(client, count_line, &collisions);
    DO(gpool_subscribe(client, 0.25, WAIT));
    DO(gpool_add(client, "{name: buoy, shape: sphere, radius: 0.2, position: [2, 0, 1]}", false,
                 WAIT));
    NEAR(fuse()->ranges[0], 1.8);
    const gpool_snapshot *snapshot = NULL;
    do
        EXPECT((snapshot = gpool_next_snapshot(client, WAIT)));
    while (snapshot->event_count == 0 || strcmp(gpool_snapshot_event(client, 0)->kind, "add") != 0);
    SAME(gpool_snapshot_event(client, 0)->subject, "buoy");
    EXPECT(snapshot->obstacle_count == 6 && snapshot->ghost_count == 1 &&
           snapshot->vehicle_count == 3);
    NEAR(gpool_snapshot_obstacle(client, 5)->size[0], 0.4);
    SAME(gpool_snapshot_ghost(client, 0)->name, "tb");
    SAME(gpool_snapshot_vehicle(client, 2)->name, "drone-2");
    gpool_pose touching = {0.5, 0, 1, 0, 0, 0};
    EXPECT(gpool_move(client, "buoy", &touching, false, WAIT) == GPOOL_REFUSED);
    DO(gpool_move(client, "buoy", &touching, true, WAIT));
    EXPECT(fuse()->contact && collisions == 1);
    gpool_set_log(client, NULL, NULL);
    DO(gpool_remove(client, "ball", WAIT));
    DO(gpool_pause(client, true, WAIT));
    DO(gpool_reset(client, false, WAIT));
    NEAR(fuse()->ranges[0], 2.5);
}

static void drive(void) {
    DO(gpool_set_patience(client, INFINITY));
    DO(gpool_vehicle_shares(client, "rov", (const double[]){-0.5}, 1));
    DO(gpool_vehicle_go(client, "drone-1", GPOOL_COURSE_WAYPOINTS, (const double[]){1, -9, 2}, 1));
    DO(gpool_vehicle_observe(client, "drone-2"));
    DO(gpool_restart(client, GPOOL_SAME_SEED, WAIT));
    DO(gpool_step(client, 250, WAIT));
    const gpool_vehicle *rov = gpool_vehicle_state(client, "rov");
    NEAR(rov->time, 5);
    NEAR(rov->velocity[0], -0.5);
    NEAR(rov->ranges[0], 2.2);
    EXPECT(rov->sensor_count == 1 && !rov->contact && !rov->diverged && rov->charge < 360000);
    DO(gpool_vehicle_set(client, "rov", "motor", 1));
    DO(gpool_vehicle_follow(client, "drone-2", "drone-1", 0));
    DO(gpool_vehicle_avoid(client, "drone-2", 0));
    DO(gpool_step(client, 300, WAIT));
    NEAR(gpool_vehicle_state(client, "rov")->velocity[0], 1);
    DO(gpool_vehicle_fault(client, "rov", GPOOL_FAULT_DEAD, "motor"));
    DO(gpool_vehicle_stop(client, "drone-2"));
    DO(gpool_vehicle_motion(client, "drone-1", GPOOL_MOTION_REPORTED));
    DO(gpool_vehicle_place(client, "drone-1", &(gpool_pose){0, 9, 1, 0, 0, 1}));
    DO(gpool_step(client, 300, WAIT));
    NEAR(gpool_vehicle_state(client, "rov")->velocity[0], 0);
    NEAR(gpool_vehicle_state(client, "drone-1")->pose.yaw, 1);
    DO(gpool_vehicle_release(client, "drone-2"));
}

static void read_instruments(void) {
    const gpool_ctd *ctd = NULL;
    const gpool_magnetometer *magnetometer = NULL;
    DO(gpool_navigate(client, "rov", WAIT));
    EXPECT(gpool_navigation_reading(client, 0)->type == GPOOL_INSTRUMENT_PRESSURE);
    NEAR(gpool_navigation_reading(client, 0)->depth, 1);
    DO(gpool_read_ctd(client, "rov", NULL, WAIT, &ctd));
    NEAR(ctd->temperature, 11);
    DO(gpool_read_magnetometer(client, "rov", "mag", WAIT, &magnetometer));
    NEAR(magnetometer->field[2] * 1e6, 47);
}

static void talk(void) {
    gpool_envelope envelope = GPOOL_ENVELOPE_DEFAULTS;
    envelope.vehicle = "rov";
    envelope.to = "drone-1";
    DO(gpool_subscribe(client, 0.25, WAIT));
    DO(gpool_send(client, &envelope, "hello", 5, WAIT));
    DO(gpool_step(client, 50, WAIT));
    const gpool_message *message = NULL;
    do // the scene's own packet may come first
        EXPECT((message = gpool_next_message(client, WAIT)));
    while (message->size != 5);
    EXPECT(message->kind == GPOOL_MESSAGE_DATA && memcmp(message->bytes, "hello", 5) == 0);
    SAME(message->peer, "rov");
    const gpool_snapshot *snapshot = NULL;
    do
        EXPECT((snapshot = gpool_next_snapshot(client, WAIT)));
    while (snapshot->fate_count == 0);
    SAME(gpool_snapshot_fate(client, 0)->sender, "rov");
    DO(gpool_locate(client, &envelope, WAIT));
    DO(gpool_step(client, 100, WAIT));
    EXPECT((message = gpool_next_message(client, WAIT)) && message->kind == GPOOL_MESSAGE_FIX);
    EXPECT(fabs(message->position[1] - 9) < 1 && gpool_messages_overflowed(client) == 0);
    DO(gpool_drive(client, WAIT));
}

int main(int count, char **words) {
    EXPECT(count == 4 && gpool_version_number() >= GPOOL_VERSION_NUMBER && gpool_version()[0]);
    DO(gpool_open(&client, words[1], NULL, words[2]));
    fuse_ranges();
    fuse_pictures();
    fuse_pings();
    measure_the_sea();
    edit_and_watch();
    gpool_close(client);

    gpool_scene_options options = GPOOL_SCENE_DEFAULTS;
    options.seed = 3;
    DO(gpool_open_scene(&client, words[3], &options));
    drive();
    read_instruments();
    talk();
    gpool_close(client);
    return 0;
}
