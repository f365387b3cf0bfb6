// Drives a virtual vehicle ahead in lockstep, and stops it a metre short of what its first sensor
// sees.
//
//   approach SCENE VEHICLE
#include <ghostpool.h>

#include <math.h>
#include <stdio.h>

static gpool_status approach(gpool_client *client, const char *name) {
    gpool_vehicle_observe(client, name);
    gpool_status status = gpool_restart(client, GPOOL_SAME_SEED, 10);
    for (int turn = 1; status == GPOOL_OK && turn <= 300; turn++) {
        const gpool_vehicle *vehicle = gpool_vehicle_state(client, name);
        double range = vehicle->sensor_count > 0 ? vehicle->ranges[0] : NAN;
        if (turn % 50 == 0)
            printf("t %.1f: x %.2f, range %.2f\n", vehicle->time, vehicle->pose.x, range);
        gpool_vehicle_set(client, name, "heading", 0);
        gpool_vehicle_set(client, name, "speed", isnan(range) ? 0 : fmin(0.5, 0.4 * (range - 1)));
        status = gpool_step(client, 5, 10);
    }
    return status;
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: approach SCENE VEHICLE\n", stderr);
        return 2;
    }
    gpool_client *client = NULL;
    bool done = gpool_open_scene(&client, words[1], NULL) == GPOOL_OK &&
                approach(client, words[2]) == GPOOL_OK;
    if (!done)
        fprintf(stderr, "approach: %s\n", gpool_error(client));
    gpool_close(client);
    return !done;
}
