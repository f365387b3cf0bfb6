// Uses all of libghostpool against a world that has the robot `a` and nothing else, and prints what
// it saw for test_library.py to judge.
#include <ghostpool.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>

static const gpool_pose HERE = {.z = 1};

static void print_result(const char *label, const gpool_result *result) {
    printf("%s %.3f %d %d\n", label, result->ranges[0], (int)result->sources[0], result->contact);
}

static void print_line(void *context, const char *line) {
    (void)context;
    printf("log %s\n", line);
}

static void fuse(gpool_client *client, const char *label, double real) {
    print_result(label, gpool_fuse(client, 0, &HERE, &real, GPOOL_ALL_SENSORS));
}

static void use_polling(gpool_client *client) {
    for (int i = 0; i < 3; i++)
        gpool_submit(client, i, &(gpool_pose){.x = 0.5 * i, .z = 1}, &(double){9}, i == 1 ? 0 : 1);
    for (int collected = 0; collected < 3;) {
        double wait = gpool_process(client);
        for (const gpool_result *result; (result = gpool_next_result(client)); collected++)
            print_result("polled", result);
        if (collected < 3)
            poll(&(struct pollfd){gpool_descriptor(client), POLLIN, 0}, 1, (int)ceil(wait * 1000));
    }
}

static void use_snapshots(gpool_client *client) {
    printf("subscribe %d\n", (int)gpool_subscribe(client, 0.05, 20));
    gpool_add(client,
              "{name: fish, shape: box, size: [1, 2, 3], waypoints: [[0, 9, 1], [50, 9, 1]]}",
              false, 20);
    while (gpool_next_snapshot(client, 20)) {
        for (size_t i = 0; gpool_snapshot_event(client, i); i++)
            printf("event %s %s\n", gpool_snapshot_event(client, i)->kind,
                   gpool_snapshot_event(client, i)->subject);
        const gpool_thing *fish = gpool_snapshot_obstacle(client, 1);
        if (fish && fish->pose.x > 0.3) {
            printf("swimming %s %s %g\n", fish->name, fish->shape, fish->size[1]);
            printf("robot %s %g\n", gpool_snapshot_ghost(client, 0)->name,
                   gpool_snapshot_ghost(client, 0)->pose.x);
            return;
        }
    }
}

int main(int count, char **words) {
    gpool_client *client = NULL;
    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.deadline = 5;
    options.robot = "nobody";
    gpool_open(&client, words[count - 2], NULL, words[count - 1]);
    gpool_status status = gpool_join(client, &options, 20);
    printf("join %d %s\n", (int)status, gpool_error(client));
    options.robot = "a";
    if (gpool_join(client, &options, 20) == GPOOL_OK) {
        printf("sensor %s\n", gpool_sensor_name(client, 0));
        printf("sensors %zu\n", gpool_sensor_count(client));
        gpool_set_log(client, print_line, NULL);
        fuse(client, "empty", 9);
        printf("add %d\n",
               (int)gpool_add(client, "{name: b, shape: sphere, radius: 0.5, position: [3, 0, 1]}",
                              false, 20));
        fuse(client, "added", 9);
        printf("near %d\n",
               (int)gpool_move(client, "b", &(gpool_pose){.x = 0.9, .z = 1}, false, 20));
        gpool_move(client, "b", &(gpool_pose){.x = 0.9, .z = 1}, true, 20);
        fuse(client, "forced", 9);
        gpool_move(client, "b", &(gpool_pose){.x = 4, .z = 1}, false, 20);
        use_polling(client);
        use_snapshots(client);
        printf("remove %d\n", (int)gpool_remove(client, "c", 20));
        printf("pause %d\n", (int)gpool_pause(client, true, 20));
        printf("reset %d\n", (int)gpool_reset(client, false, 20));
        fuse(client, "after", INFINITY);
    }
    gpool_close(client);
    return 0;
}
