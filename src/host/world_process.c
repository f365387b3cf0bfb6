#include "host/world_process.h"

#include "base/file.h"
#include "net/packet.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int world_listener_open(Error *error) {
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un any = {.sun_family = AF_UNIX}; // with no name, the kernel picks one
    if (listener >= 0 && bind(listener, (struct sockaddr *)&any, sizeof any.sun_family) == 0 &&
        listen(listener, 64) == 0)
        return listener;
    error_set(error, ERROR_LINK, "cannot make a socket for the world: %s", strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

void world_listener_address(int listener, char address[WORLD_ADDRESS_SIZE]) {
    struct sockaddr_un name = {0};
    socklen_t size = sizeof name - 1;
    getsockname(listener, (struct sockaddr *)&name, &size);
    snprintf(address, WORLD_ADDRESS_SIZE, "ipc://@%s", name.sun_path + 1);
}

static bool write_packed(void *descriptor, const uint8_t *bytes, size_t size) {
    return file_write_all(*(int *)descriptor, bytes, size);
}

bool world_process_start(Process *process, int listener, const Gpool__WorldStart *start,
                         Error *error) {
    int passed = memfd_create("start", MFD_CLOEXEC);
    bool started = passed >= 0 && outlet_send(&(Outlet){write_packed, &passed}, &start->base);
    if (!started)
        error_set(error, ERROR_LINK, "cannot pass the scene to the world: %s", strerror(errno));
    else
        started = process_start(process, (const char *[]){"host", "--", start->path, NULL},
                                (int[]){listener, passed}, 2, error);
    if (passed >= 0)
        close(passed);
    return started;
}
