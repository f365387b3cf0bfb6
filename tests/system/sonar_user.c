// Fuses one ping through libghostpool, for test_sonar_clients.py:
//   sonar_user IDENTITY SONAR FUSION DEADLINE BEAMS BINS BITS BY_RANGE <real >fused
// It says "ready" and then reads the real ping, so that a test can stop the world in between.
#include <ghostpool.h>

#include <stdio.h>
#include <stdlib.h>

static double real[1 << 17];

static int fail(gpool_client *client) {
    fprintf(stderr, "%s\n", gpool_error(client));
    gpool_close(client);
    return 2;
}

int main(int count, char **words) {
    if (count != 9)
        return 1;
    gpool_client *client = NULL;
    gpool_sonar *sonar = NULL;
    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.fusion = (gpool_fusion)strtol(words[3], NULL, 10);
    options.deadline = options.pose_timeout = 20;
    if (gpool_open(&client, words[1], NULL, "w") || gpool_join(client, &options, 20) ||
        gpool_sonar_open(client, words[2], strtod(words[4], NULL), 20, &sonar))
        return fail(client);
    gpool_fuse(client, 7, &(gpool_pose){.z = 1}, NULL, 0);
    fputs("ready\n", stderr);
    gpool_sonar_ping ping = GPOOL_SONAR_PING_DEFAULTS;
    ping.time = 7;
    ping.beams = strtoul(words[5], NULL, 10);
    ping.bins = strtoul(words[6], NULL, 10);
    ping.bits = (unsigned)strtoul(words[7], NULL, 10);
    ping.by_range = words[8][0] == '1';
    ping.data_size = fread(real, 1, sizeof real, stdin);
    ping.data = ping.data_size > 0 ? real : NULL;
    const gpool_sonar_result *result = gpool_sonar_fuse(sonar, &ping);
    if (!result)
        return fail(client);
    if (result->picture)
        fwrite(result->picture, 1, result->picture_size, stdout);
    for (size_t i = 0; result->ranges && i < result->beams; i++)
        printf("%.3f %c\n", result->ranges[i], "rvs"[result->sources[i]]);
    fprintf(stderr, "%s %s\n", gpool_sonar_describe(sonar)->type,
            result->stale ? result->stale : "fused");
    gpool_close(client);
    return 0;
}
