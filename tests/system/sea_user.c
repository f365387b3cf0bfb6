// Makes every call of ghostpool/sea.h as a user would, and prints what came back.
#include <ghostpool.h>

#include <math.h>
#include <stdio.h>

static const double PATIENCE = 20;

static void print_conditions(gpool_client *client, const char *when) {
    gpool_status status = gpool_probe(client, (double[]){10, 0, 5, 900, 0, 5}, 2, NAN, PATIENCE);
    const gpool_conditions *near = gpool_probe_result(client, 0),
                           *far = gpool_probe_result(client, 1);
    printf("%s %d: seabed %.2f, %.2f C, current %.2f %.2f; far %d\n", when, status, near->seabed,
           near->temperature, near->current[0], near->current[1], far->ground);
}

int main(int count, char **words) {
    gpool_client *client = NULL;
    if (count != 3 || gpool_open(&client, words[1], NULL, words[2]) != GPOOL_OK)
        return 2;
    print_conditions(client, "scene");
    gpool_field field = GPOOL_FIELD_DEFAULTS;
    field.spacing[0] = 20;
    field.counts[0] = 2;
    field.eastward = (float[]){0, 1};
    gpool_supply(client, &field, PATIENCE);
    print_conditions(client, "supplied");
    gpool_supply(client, NULL, PATIENCE);
    print_conditions(client, "withdrawn");

    const gpool_ctd *ctd = NULL;
    const gpool_magnetometer *magnetometer = NULL;
    gpool_read_ctd(client, "auv", NULL, PATIENCE, &ctd);
    gpool_read_magnetometer(client, "auv", "mag", PATIENCE, &magnetometer);
    printf("vehicle %.2f C at %.1f m, down %.0f nT\n", ctd->temperature, ctd->depth,
           magnetometer->field[2] * 1e9);
    printf("no such sensor %d\n", gpool_read_ctd(client, "auv", "mag", PATIENCE, &ctd));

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
