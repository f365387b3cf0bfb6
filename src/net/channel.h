// An agent's ZeroMQ socket to a world. Nothing here waits. One thread owns it.
#ifndef GHOSTPOOL_NET_CHANNEL_H
#define GHOSTPOOL_NET_CHANNEL_H

#include "base/error.h"
#include "net/packet.h"

typedef struct Channel Channel;

// The other end need not be there yet. Fails with ERROR_INPUT for an address that is not one.
Channel *channel_open(const char *address, Error *error);
void channel_close(Channel *channel);

// Starts again with a new socket, forgetting whatever was queued in the old.
void channel_renew(Channel *channel);

// Refuses a message, rather than queue it, while there is no connection.
Outlet channel_outlet(Channel *channel);

// The next message, or false. The bytes last until the next call.
bool channel_receive(Channel *channel, const uint8_t **bytes, size_t *size);

// Becomes readable when something may have changed, but only on an edge: before waiting on it,
// receive until there is no more, after the last send. It changes with channel_renew.
int channel_descriptor(const Channel *channel);

#endif
