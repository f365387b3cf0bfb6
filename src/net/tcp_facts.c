#include "net/tcp_facts.h"

#include <linux/tcp.h> // glibc's tcp_info has no count of bytes
#include <netinet/in.h>
#include <sys/ioctl.h>

int64_t tcp_bytes_arrived(int descriptor) {
    struct tcp_info facts = {0};
    getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &facts, &(socklen_t){sizeof facts});
    return (int64_t)facts.tcpi_bytes_received;
}

int64_t tcp_bytes_unread(int descriptor) {
    int count = 0;
    ioctl(descriptor, FIONREAD, &count);
    return count;
}

int tcp_own_port(int descriptor) {
    struct sockaddr_in6 name = {0}; // an IPv4 address has its port in the same place
    getsockname(descriptor, (struct sockaddr *)&name, &(socklen_t){sizeof name});
    return name.sin6_family == AF_INET || name.sin6_family == AF_INET6 ? ntohs(name.sin6_port) : 0;
}
