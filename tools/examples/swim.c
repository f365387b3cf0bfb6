// Swims north at 1 m depth until the first sensor reads under a metre. Usage: swim IDENTITY WORLD
#include <ghostpool.h>
#include <stdio.h>
#include <threads.h>

int main(int count, char **words) {
    gpool_client *client = NULL;
    if (gpool_open(&client, words[count > 1], NULL, count > 2 ? words[2] : NULL) != GPOOL_OK ||
        gpool_join(client, NULL, 10) != GPOOL_OK) {
        fprintf(stderr, "%s\n", gpool_error(client));
        gpool_close(client);
        return 1;
    }
    gpool_pose pose = {.z = 1};
    for (int step = 0;; step++) {
        double real[] = {5 - pose.x}; // your sensor's reading: here, a wall at x = 5
        const gpool_result *fused = gpool_fuse(client, step * 0.1, &pose, real, 1);
        printf("x %.2f range %.3f %s\n", pose.x, fused->ranges[0],
               fused->sources[0] == GPOOL_SOURCE_VIRTUAL ? "virtual" : "real");
        if (fused->ranges[0] < 1)
            break;
        pose.x += 0.08;
        thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    gpool_close(client);
    return 0;
}
