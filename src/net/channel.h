// An agent's ZeroMQ socket to a world or a server. Nothing here waits. One thread owns it.
#ifndef GHOSTPOOL_NET_CHANNEL_H
#define GHOSTPOOL_NET_CHANNEL_H

#include "net/identity.h"
#include "net/packet.h"

typedef struct Channel Channel;

// Connects to `identity->server`, with CURVE if the identity has keys. The other end need not be
// there yet. Fails with ERROR_INPUT for an address that is not one.
Channel *channel_open(const Identity *identity, Error *error);
void channel_close(Channel *channel); // accepts NULL

// Starts again with a new socket, forgetting whatever was queued in the old.
void channel_renew(Channel *channel);

// Refuses a message, rather than queue it, while there is no connection.
Outlet channel_outlet(Channel *channel);

// The next message, or false. The bytes last until the next call.
bool channel_receive(Channel *channel, const uint8_t **bytes, size_t *size);

// As socket_descriptor. It changes with channel_renew.
int channel_descriptor(const Channel *channel);

// Why the newest try at connecting failed, if that is known. It is an ERROR_LINK.
typedef enum { TROUBLE_NONE, TROUBLE_UNREACHABLE, TROUBLE_HANDSHAKE, TROUBLE_KEY_REFUSED } Trouble;
Trouble channel_trouble(Channel *channel, Error *error);

#endif
