// Uses the command link through libghostpool, and prints what happens.
#include <ghostpool.h>
#include <stdio.h>
#include <string.h>

static const double PATIENCE = 20;

static void print_message(gpool_client *client) {
    const gpool_message *message = gpool_next_message(client, PATIENCE);
    if (!message)
        puts("nothing");
    else if (message->kind == GPOOL_MESSAGE_DATA)
        printf("%s: %.*s", message->peer, (int)message->size, (const char *)message->bytes);
    else
        printf("fix of %s: %.1f %.1f %.1f, %.1f m\n", message->peer, message->position[0],
               message->position[1], message->position[2], message->range);
}

static void print_fates_until_heard(gpool_client *client) {
    const gpool_snapshot *snapshot = NULL;
    for (bool heard = false; !heard && (snapshot = gpool_next_snapshot(client, PATIENCE));)
        for (size_t i = 0; !heard && i < snapshot->fate_count; i++) {
            const gpool_fate *fate = gpool_snapshot_fate(client, i);
            printf("%s at %s: %.*s, from %s to %s\n", fate->kind, fate->robot, (int)fate->size,
                   (const char *)fate->bytes, fate->sender, fate->addressee);
            heard = strcmp(fate->kind, "received") == 0;
        }
}

int main(int count, char **words) {
    gpool_client *client = NULL;
    gpool_join_options options = GPOOL_JOIN_DEFAULTS;
    options.robot = "a";
    gpool_envelope to_auv = GPOOL_ENVELOPE_DEFAULTS, misspelt = GPOOL_ENVELOPE_DEFAULTS;
    to_auv.to = "auv";
    misspelt.to = "avu";
    if (count != 3 || gpool_open(&client, words[1], NULL, words[2]) != GPOOL_OK)
        return 1;
    printf("unjoined %d\n", gpool_send(client, &to_auv, "x", 1, PATIENCE));
    if (gpool_join(client, &options, PATIENCE) != GPOOL_OK)
        return 1;
    static const char large[5000];
    printf("large %d %d\n", gpool_send(client, NULL, large, 2000, PATIENCE),
           gpool_send(client, NULL, large, sizeof large, PATIENCE));
    gpool_status status = gpool_send(client, &misspelt, "x", 1, PATIENCE);
    printf("unknown %d %s\n", status, gpool_error(client));
    printf("quiet %d\n", !gpool_next_message(client, 0));
    printf("sent %d\n", gpool_send(client, &to_auv, "report", 6, PATIENCE));
    print_message(client);
    printf("asked %d\n", gpool_locate(client, &to_auv, PATIENCE));
    print_message(client);
    if (gpool_subscribe(client, 0.02, PATIENCE) == GPOOL_OK &&
        gpool_send(client, &to_auv, "hello", 5, PATIENCE) == GPOOL_OK)
        print_fates_until_heard(client);
    gpool_close(client);
    return 0;
}
