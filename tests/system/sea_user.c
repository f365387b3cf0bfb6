// Makes every call of ghostpool/sea.h as a user would, and prints what came back.
#include <ghostpool.h>

#include <math.h>
#include <stdio.h>

static const double PATIENCE = 20;

static void print_conditions(gpool_client *client, const char *when) {
    gpool_conditions at[2] = {0};
    gpool_status status =
        gpool_probe(client, (double[]){10, 0, 5, 900, 0, 5}, 2, NAN, at, PATIENCE);
    printf("%s %d: seabed %.2f, %.2f C, current %.2f %.2f; far %d\n", when, status, at[0].seabed,
           at[0].temperature, at[0].current[0], at[0].current[1], at[1].ground);
}

int main(int count, char **words) {
    gpool_client *client = NULL;
    if (count != 3 || gpool_open(&client, words[1], NULL, words[2]) != GPOOL_OK)
        return 2;
    print_conditions(client, "scene");
    gpool_field field = {{0, 0, 0}, {20, 1, 1}, {2, 1, 1}, .eastward = (float[]){0, 1}};
    gpool_supply(client, &field, PATIENCE);
    print_conditions(client, "supplied");
    gpool_supply(client, NULL, PATIENCE);
    print_conditions(client, "withdrawn");

    gpool_ctd ctd = {0};
    gpool_magnetometer magnetometer = {0};
    gpool_read_ctd(client, "auv", NULL, &ctd, PATIENCE);
    gpool_read_magnetometer(client, "auv", "mag", &magnetometer, PATIENCE);
    printf("vehicle %.2f C at %.1f m, down %.0f nT\n", ctd.temperature, ctd.depth,
           magnetometer.field[2] * 1e9);
    printf("no such sensor %d\n", gpool_read_ctd(client, "auv", "mag", &ctd, PATIENCE));

    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.deadline = PATIENCE;
    gpool_join(client, &options, PATIENCE);
    double temperature = 27, total = 48000e-9;
    gpool_source source = gpool_fuse_ctd(client, "ctd", &temperature, NULL);
    printf("before a pose %.2f %d\n", temperature, source);
    gpool_fuse(client, 0, &(gpool_pose){0, 0, 1, 0, 0, 0}, NULL, 0);
    source = gpool_fuse_ctd(client, "ctd", &temperature, NULL);
    gpool_fuse_magnetometer(client, NULL, NULL, &total);
    printf("in the plume %.2f %d, %.0f nT\n", temperature, source, total * 1e9);
    gpool_close(client);
    return 0;
}
