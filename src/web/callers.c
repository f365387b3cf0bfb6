// Anyone can open a connection, so those that carry no stream must give way to newer ones.
#include "base/memory.h"
#include "web/front.h"

static void set_idle(Front *front, Caller *caller, bool is_idle) {
    if (caller->is_idle)
        TAILQ_REMOVE(&front->idle_callers, caller, link);
    if (is_idle)
        TAILQ_INSERT_TAIL(&front->idle_callers, caller, link);
    front->idle_count += (size_t)is_idle - caller->is_idle;
    caller->is_idle = is_idle;
}

void note_connection(void *context, struct MHD_Connection *connection, void **caller,
                     enum MHD_ConnectionNotificationCode event) {
    Front *front = context;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        set_idle(front, *caller, false);
        free(*caller);
        return;
    }
    while (front->idle_count >= MOST_IDLE_CALLERS) {
        Caller *oldest = TAILQ_FIRST(&front->idle_callers);
        set_idle(front, oldest, false);
        shutdown(oldest->descriptor, SHUT_RDWR);
        front->drops[WEB_DROP_CROWDED]++;
    }
    int descriptor =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    set_idle(front, *caller = memory_copy(&(Caller){.descriptor = descriptor}, sizeof(Caller)),
             true);
}

void caller_renew(Front *front, struct MHD_Connection *connection, bool is_idle) {
    set_idle(
        front,
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context,
        is_idle);
}
