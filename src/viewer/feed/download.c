#include "viewer/feed/download.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const double STATUS_PATIENCE = 10;

struct Download {
    Identity identity;
    char *world, *cache;
    Delivery delivery;
    atomic_int holders; // the thread and the caller
};

static bool may_edit(const Gpool__Status *status, const char *name) {
    const Gpool__Person *you = status->you;
    if (!you || you->role != GPOOL__ROLE__ROLE_MEMBER)
        return you && you->role == GPOOL__ROLE__ROLE_ADMIN;
    for (size_t i = 0; i < status->n_worlds; i++) {
        const Gpool__WorldStatus *world = status->worlds[i];
        char whole[2 * SHORT_NAME_SIZE];
        snprintf(whole, sizeof whole, "%s/%s", world->team, world->name);
        for (size_t j = 0; strcmp(whole, name) == 0 && j < world->n_shares; j++)
            if (strcmp(world->shares[j]->team, you->team) == 0)
                return world->shares[j]->role >= GPOOL__ROLE__ROLE_MEMBER;
    }
    return true;
}

Delivery download_now(const Identity *identity, const char *world, const char *cache) {
    Delivery delivery = {0};
    Connection connection = {0};
    const Gpool__Reply *reply = NULL;
    delivery.fetched = connection_open(&connection, identity, "", &delivery.error) &&
                       transfer_down(&connection, world, cache, &delivery.files, &delivery.error) &&
                       (reply = connection_call(&connection, ASK(NULL, STATUS, NULL, STATUS),
                                                STATUS_PATIENCE, &delivery.error));
    delivery.may_edit = delivery.fetched && may_edit(reply->status, world);
    connection_close(&connection);
    return delivery;
}

static void *fetch(void *context) {
    Download *download = context;
    download->delivery = download_now(&download->identity, download->world, download->cache);
    download_drop(download);
    return NULL;
}

Download *download_start(const Identity *identity, const char *world, const char *cache) {
    Download *download = memory_new(1, sizeof *download);
    download->identity = *identity;
    download->world = string_copy(world);
    download->cache = string_copy(cache);
    atomic_init(&download->holders, 2);
    pthread_t thread;
    if (pthread_create(&thread, NULL, fetch, download) == 0) {
        pthread_detach(thread);
    } else {
        error_set(&download->delivery.error, ERROR_LINK, "no thread can be started to fetch it");
        download->holders = 1;
    }
    return download;
}

const Delivery *download_result(const Download *download) {
    return download->holders == 1 ? &download->delivery : NULL;
}

void download_drop(Download *download) {
    if (!download || --download->holders > 0)
        return;
    file_list_clear(&download->delivery.files);
    free(download->world);
    free(download->cache);
    free(download);
}
