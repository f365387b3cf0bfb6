// A controller that knows nothing of borders: it drives to and fro between x = -1 and x = 1, and
// prints what test_borders.py checks.
#include <ghostpool.h>

#include <stdio.h>
#include <time.h>

int main(int count, char **words) {
    gpool_client *client = NULL;
    bool fine = count == 2 && gpool_open(&client, words[1], NULL, "south") == GPOOL_OK;
    if (fine)
        gpool_set_patience(client, 20);
    for (int legs = 0; fine && legs < 3; nanosleep(&(struct timespec){0, 20000000}, NULL)) {
        double way = legs % 2 ? -1 : 1;
        gpool_vehicle_set(client, "rov", "surge", 4 * way);
        fine = gpool_drive(client, 20) == GPOOL_OK;
        const gpool_vehicle *state = gpool_vehicle_state(client, "rov");
        if (fine && state->pose.x * way > 1) {
            printf("%.3f\n", state->pose.x);
            legs++;
        }
    }
    if (!fine && client)
        fprintf(stderr, "%s\n", gpool_error(client));
    gpool_close(client);
    return !fine;
}
