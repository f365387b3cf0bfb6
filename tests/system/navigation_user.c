// Prints a vehicle's navigation readings, for test_navigation.py to judge.
#include <ghostpool.h>
#include <stdio.h>

int main(int count, char **words) {
    gpool_client *client = NULL;
    if (count != 3 || gpool_open(&client, words[1], NULL, words[2]) != GPOOL_OK)
        return 2;
    printf("%d\n", gpool_navigate(client, "nobody", 20) == GPOOL_BAD_INPUT);
    gpool_status status = gpool_navigate(client, "rov", 20);
    const gpool_navigation *each = NULL;
    for (size_t i = 0; (each = gpool_navigation_reading(client, i)); i++)
        printf("%s %d %.2f %.2f %.2f %.2f\n", each->sensor, each->valid, each->force[2],
               each->depth, each->heading, each->altitude);
    gpool_close(client);
    return (int)status;
}
