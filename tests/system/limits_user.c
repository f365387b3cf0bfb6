// Goes to each of libghostpool's limits and past it, and prints what test_limits_clients.py checks.
#include <ghostpool.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double PATIENCE = 20;

static void tell(gpool_client *client, const char *what, gpool_status status) {
    printf("%s: %s\n", what,
           status == GPOOL_OK          ? "ok"
           : status == GPOOL_BAD_INPUT ? gpool_error(client)
                                       : "?");
}

static void join_as_other_versions(gpool_client *client) {
    struct {
        gpool_join_options known;
        double newer;
    } options = {GPOOL_JOIN_DEFAULTS, 1};
    options.known.robot = "a";
    options.known.size = sizeof options;
    tell(client, "newer", gpool_join(client, &options.known, PATIENCE));
    options.known.size = 0;
    tell(client, "unsized", gpool_join(client, &options.known, PATIENCE));
    options.known.size = offsetof(gpool_join_options, guard);
    options.known.guard = NAN; // an older program has something else here
    tell(client, "older", gpool_join(client, &options.known, PATIENCE));
}

int main(int count, char **words) {
    static double places[3 * 2049];
    static char text[300 << 10];
    gpool_client *client = NULL;
    gpool_open(&client, "no.key", NULL, "w");
    tell(client, "unopened", gpool_probe(client, places, 1, NAN, PATIENCE));
    printf("waited: %d\n",
           gpool_next_snapshot(client, INFINITY) || gpool_next_message(client, INFINITY));
    gpool_close(client);

    gpool_open(&client, words[count - 1], NULL, "w");
    join_as_other_versions(client);
    tell(client, "2048 places", gpool_probe(client, places, 2048, NAN, PATIENCE));
    tell(client, "2049 places", gpool_probe(client, places, 2049, NAN, PATIENCE));
    memset(text, ' ', sizeof text - 1);
    tell(client, "300 KiB", gpool_add(client, text, false, PATIENCE));
    tell(client, "no pose", gpool_move(client, "ball", NULL, false, PATIENCE));
    int submitted = 0;
    while (gpool_submit(client, submitted, &(gpool_pose){.z = 1}, NULL, 0) == GPOOL_OK)
        submitted++;
    printf("%d samples: %s\n", submitted, gpool_error(client));
    gpool_close(client);
    return 0;
}
