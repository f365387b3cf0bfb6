#include "host/beacon.h"

#include "base/random.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static socklen_t name_for(const char *scene_path, struct sockaddr_un *name) {
    char *whole = realpath(scene_path, NULL); // a built-in scene has only its name
    *name = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length = snprintf(name->sun_path + 1, sizeof name->sun_path - 1, "ghostpool-%016" PRIx64,
                          random_mix_text(getuid(), whole ? whole : scene_path));
    free(whole);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

static int local_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

int beacon_listen(const char *scene_path, Error *error) {
    struct sockaddr_un name;
    socklen_t size = name_for(scene_path, &name);
    int listener = local_socket();
    if (listener < 0)
        return world_listener_open(error);
    if (bind(listener, (struct sockaddr *)&name, size) == 0 && listen(listener, 64) == 0)
        return listener;
    close(listener);
    return world_listener_open(error);
}

bool beacon_find(const char *scene_path, char address[WORLD_ADDRESS_SIZE]) {
    struct sockaddr_un name;
    struct ucred owner = {0};
    socklen_t size = name_for(scene_path, &name), owner_size = sizeof owner;
    int probe = local_socket();
    if (probe < 0)
        return false;
    bool found = connect(probe, (struct sockaddr *)&name, size) == 0 &&
                 getsockopt(probe, SOL_SOCKET, SO_PEERCRED, &owner, &owner_size) == 0 &&
                 owner.uid == getuid();
    close(probe);
    snprintf(address, WORLD_ADDRESS_SIZE, "ipc://@%s", name.sun_path + 1);
    return found;
}
