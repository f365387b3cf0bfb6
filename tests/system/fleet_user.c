// Uses the rest of ghostpool/fleet.h against a server, and prints what test_drive.py checks.
#include <ghostpool.h>

#include <stdio.h>

static void show(gpool_client *client, const char *name) {
    const gpool_vehicle *v = gpool_vehicle_state(client, name);
    if (v)
        printf("%s %.3f %.3f %.3f %.3f\n", v->name, v->time, v->pose.x, v->pose.y, v->pose.z);
}

int main(int count, char **words) {
    gpool_client *client = NULL;
    if (count != 2 || gpool_open(&client, words[1], NULL, "w") != GPOOL_OK) {
        gpool_close(client);
        return 2;
    }
    gpool_vehicle_set(client, "nobody", "surge", 1);
    gpool_status status = gpool_drive(client, 20);
    printf("%d %s\n", status, gpool_error(client));

    gpool_vehicle_go(client, "k-1", GPOOL_COURSE_WAYPOINTS, (double[]){3, 10, 5, 3, 10, 7}, 2);
    gpool_vehicle_motion(client, "rov", GPOOL_MOTION_REPORTED);
    gpool_vehicle_place(client, "rov", &(gpool_pose){.x = 1, .y = 2, .z = 3});
    gpool_vehicle_observe(client, "k-2");
    bool fine = gpool_restart(client, 7, 20) == GPOOL_OK && gpool_step(client, 200, 20) == GPOOL_OK;
    // A state stays where it is while other vehicles are named.
    const gpool_vehicle *held = gpool_vehicle_state(client, "k-1");
    for (char name[] = "a"; name[0] <= 'z'; name[0]++)
        gpool_vehicle_observe(client, name);
    fine = fine && held == gpool_vehicle_state(client, "k-1");
    show(client, "k-1");
    show(client, "k-2");
    show(client, "rov");

    fine = fine && gpool_subscribe(client, 0.02, 20) == GPOOL_OK && gpool_next_snapshot(client, 20);
    for (size_t i = 0; gpool_snapshot_vehicle(client, i); i++) {
        const gpool_thing *thing = gpool_snapshot_vehicle(client, i);
        printf("%s %s %.3f %.2f\n", thing->name, thing->shape, thing->pose.z, thing->size[0]);
    }
    if (!fine)
        fprintf(stderr, "%s\n", gpool_error(client));
    gpool_close(client);
    return !fine;
}
