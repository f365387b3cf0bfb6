#include "bridge/taps/discovery.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum { DATA_PORT = 12345 };

bool discovery_start(Discovery *discovery, Wire wire, const char *client, Error *error) {
    LinkSpec spec;
    uint8_t address[4] = {0};
    if (!link_spec_parse(client, &spec, error) || spec.kind != LINK_UDPIN ||
        spec.port != DATA_PORT || inet_pton(AF_INET, spec.host, address) != 1 || address[0] == 0)
        return FAIL(error, ERROR_INPUT,
                    "a Ping360 that is discovered is always on UDP port %d; make its client "
                    "udpin:ADDRESS:%d, with this computer's IPv4 address",
                    DATA_PORT, DATA_PORT);
    discovery->wire = wire;
    snprintf(discovery->reply, sizeof discovery->reply,
             "SONAR PING360\r\nBlue Robotics\r\nMAC Address:- 02-00-00-00-00-01\r\n"
             "IP Address:- %03d.%03d.%03d.%03d\r\n",
             address[0], address[1], address[2], address[3]);
    return true;
}

static void on_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now) {
    (void)datagram, (void)now;
    const Discovery *self = context;
    if (size == strlen("Discovery") && memcmp(bytes, "Discovery", size) == 0)
        self->wire.write(self->wire.context, peer, self->reply, strlen(self->reply));
}

Listener discovery_listener(Discovery *discovery) {
    return (Listener){on_data, NULL, discovery};
}
