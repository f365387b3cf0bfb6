// What the kernel knows of a TCP connection that a library holds. Each is 0 if it does not say.
#ifndef GHOSTPOOL_NET_TCP_FACTS_H
#define GHOSTPOOL_NET_TCP_FACTS_H

#include <stdint.h>

int64_t tcp_bytes_arrived(int descriptor); // since it was made
int64_t tcp_bytes_unread(int descriptor);
int tcp_own_port(int descriptor);

#endif
