// ZeroMQ hides connections, so they are pieced together: each handshake gets a serial number in its
// User-Id, each message tells its descriptor, and a monitor tells which descriptors have closed.
#include "net/gate.h"

#include "base/memory.h"
#include "net/sockets.h"
#include "net/tcp_facts.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <netdb.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

const char *const GATE_DROP_NAMES[] = {"unknown key",
                                       "multipart message",
                                       "client has gone",
                                       "client is not reading",
                                       "endless message",
                                       "connection that never spoke",
                                       NULL};

enum { DESCRIPTOR_BITS = 24, SMALL_MESSAGE = 4096 };
enum {
    MOST_UNFINISHED = 2 * LARGEST_REQUEST
}; // bytes on the wire, with no message to show for them
enum {
    MOST_MUTE = 4096,
    CROWDED_SILENCE = 1
}; // with so many yet to speak, each gets only a second

// Shared with ZeroMQ's thread, which frees messages. The connection holds one byte of it.
typedef atomic_size_t Backlog;

// What is known of a connection from its acceptance on, so also before its handshake.
typedef struct {
    bool open, has_spoken;
    double since;        // 0 until gate_keep sees it
    bool spoke_lately;   // since gate_keep last looked
    int64_t mark;        // the bytes that had come when it was first seen to be quiet; 0 until then
    uint64_t overdue_at; // 0, or the turn by which a whole message of its would have been received
} Vigil;

typedef struct {
    Vigil vigil;
    uint64_t serial;
    uint64_t ended_up_to; // connections on this descriptor with such serials are over
    void *client;
    Backlog *backlog;
    uint8_t route_size, route[255];
} Slot;

struct Gate {
    void *socket, *zap, *monitor;
    Doorman doorman;
    char address[ADDRESS_SIZE];
    uint64_t serial, turns;
    size_t mute; // as gate_keep last counted
    size_t slot_count;
    Slot *slots; // by descriptor
    bool someone_left;
    uint64_t drops[GATE_DROP_CAUSES];
};

// ZeroMQ binds to numbers and interfaces, but not to host names.
static bool bind_address(void *socket, const char *address) {
    if (zmq_bind(socket, address) == 0)
        return true;
    int cause = errno;
    const char *port = strrchr(address, ':');
    char host[ADDRESS_SIZE], numeric[ADDRESS_SIZE];
    snprintf(host, sizeof host, "%.*s", (int)(port - address) - 6, address + 6);
    struct addrinfo *found = NULL;
    if (cause != ENODEV ||
        getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET}, &found) != 0) {
        errno = cause;
        return false;
    }
    snprintf(numeric, sizeof numeric, "tcp://%s%s",
             inet_ntoa(((struct sockaddr_in *)found->ai_addr)->sin_addr), port);
    freeaddrinfo(found);
    return zmq_bind(socket, numeric) == 0;
}

Gate *gate_open(void *context, const char *address, const char *secret_key, Doorman doorman,
                Error *error) {
    Gate *gate = memory_new(1, sizeof *gate);
    gate->doorman = doorman;
    gate->zap = zmq_socket(context, ZMQ_REP); // first, since without it any key gets in
    void *socket = gate->socket = zmq_socket(context, ZMQ_ROUTER);
    socket_set(socket, ZMQ_LINGER, 100);
    socket_set(socket, ZMQ_ROUTER_MANDATORY, 1);
    socket_set(socket, ZMQ_RCVHWM, 128);
    socket_set(socket, ZMQ_BACKLOG, 1024);
    socket_set(socket, ZMQ_HANDSHAKE_IVL, 10000);
    socket_set(socket, ZMQ_IPV6, strchr(address, '[') != NULL);
    gate->monitor = monitor_open(context, socket, ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_DISCONNECTED);
    size_t size = sizeof gate->address;
    if (zmq_bind(gate->zap, "inproc://zeromq.zap.01") == 0 &&
        zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &(int64_t){LARGEST_REQUEST}, sizeof(int64_t)) == 0 &&
        zmq_setsockopt(socket, ZMQ_CURVE_SERVER, &(int){1}, sizeof(int)) == 0 &&
        zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret_key, KEY_TEXT_SIZE) == 0 &&
        bind_address(socket, address) &&
        zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, gate->address, &size) == 0) {
        gate_service(gate);
        return gate;
    }
    error_set(error, ERROR_LINK, "cannot listen on %s: %s", address, zmq_strerror(errno));
    gate_close(gate);
    return NULL;
}

static void backlog_release(Backlog *backlog, size_t size) {
    if (atomic_fetch_sub(backlog, size) == size)
        free(backlog);
}

static void vacate(Gate *gate, Slot *slot) {
    void *client = slot->client;
    if (!client)
        return;
    slot->client = NULL;
    backlog_release(slot->backlog, 1);
    gate->doorman.departed(gate->doorman.context, client);
}

void gate_close(Gate *gate) {
    if (!gate)
        return;
    for (size_t i = 0; i < gate->slot_count; i++)
        vacate(gate, &gate->slots[i]);
    monitor_close(gate->monitor, gate->socket);
    zmq_close(gate->socket);
    zmq_close(gate->zap);
    free(gate->slots);
    free(gate);
}

const char *gate_address(const Gate *gate) {
    return gate->address;
}

const uint64_t *gate_drops(const Gate *gate) {
    return gate->drops;
}

void gate_descriptors(const Gate *gate, int descriptors[GATE_DESCRIPTORS]) {
    descriptors[0] = socket_descriptor(gate->socket);
    descriptors[1] = socket_descriptor(gate->zap);
    descriptors[2] = socket_descriptor(gate->monitor);
}

static Slot *slot_at(Gate *gate, int descriptor) {
    gate->slots =
        memory_reserve(gate->slots, &gate->slot_count, (size_t)descriptor + 1, sizeof(Slot));
    return &gate->slots[descriptor];
}

static void note_endings(Gate *gate) {
    for (int event = 0, descriptor = 0; monitor_next(gate->monitor, &event, &descriptor);) {
        Slot *slot = slot_at(gate, descriptor);
        slot->vigil = (Vigil){.open = event == ZMQ_EVENT_ACCEPTED};
        if (slot->vigil.open)
            continue;
        slot->ended_up_to = gate->serial;
        gate->someone_left = true;
    }
}

static void see_off_departed(Gate *gate) {
    while (gate->someone_left) {
        gate->someone_left = false;
        for (size_t i = 0; i < gate->slot_count; i++)
            if (gate->slots[i].serial <= gate->slots[i].ended_up_to)
                vacate(gate, &gate->slots[i]);
    }
}

// A request of ZeroMQ's authentication protocol (RFC 27) has seven frames for CURVE.
static bool answer_handshake(Gate *gate) {
    enum { VERSION, REQUEST_ID, MECHANISM = 5, KEY, FRAMES };
    uint8_t frames[FRAMES][256];
    int sizes[FRAMES] = {0}, more = 1;
    size_t more_size = sizeof more;
    for (size_t i = 0; more; i += i < KEY) {
        sizes[i] = zmq_recv(gate->zap, frames[i], sizeof frames[i], ZMQ_DONTWAIT);
        if (sizes[i] < 0)
            return false;
        zmq_getsockopt(gate->zap, ZMQ_RCVMORE, &more, &more_size);
    }
    char key[KEY_TEXT_SIZE] = "", user[KEY_TEXT_SIZE + 24];
    bool known = sizes[KEY] == 32 && zmq_z85_encode(key, frames[KEY], 32) &&
                 gate->doorman.knows(gate->doorman.context, key);
    gate->drops[GATE_DROP_UNKNOWN_KEY] += !known;
    note_endings(gate); // its descriptor's last ending must be seen before it gets its serial
    snprintf(user, sizeof user, "%s%" PRIu64, key, ++gate->serial);
    zmq_send(gate->zap, "1.0", 3, ZMQ_SNDMORE);
    zmq_send(gate->zap, frames[REQUEST_ID], (size_t)sizes[REQUEST_ID], ZMQ_SNDMORE);
    zmq_send(gate->zap, known ? "200" : "400", 3, ZMQ_SNDMORE);
    zmq_send(gate->zap, "", 0, ZMQ_SNDMORE);
    zmq_send(gate->zap, user, known ? strlen(user) : 0, ZMQ_SNDMORE);
    zmq_send(gate->zap, "", 0, 0);
    return true;
}

void gate_service(Gate *gate) {
    while (answer_handshake(gate))
        continue;
    note_endings(gate);
    see_off_departed(gate);
}

static Slot *live_slot(Gate *gate, uint64_t id) {
    size_t descriptor = id & ((1U << DESCRIPTOR_BITS) - 1);
    Slot *slot = descriptor < gate->slot_count ? &gate->slots[descriptor] : NULL;
    return slot && slot->serial == id >> DESCRIPTOR_BITS && slot->serial > slot->ended_up_to ? slot
                                                                                             : NULL;
}

static void *sender_of(Gate *gate, const zmq_msg_t *message, const uint8_t *route, int route_size,
                       bool multipart) {
    const char *user = zmq_msg_gets(message, "User-Id");
    int descriptor = zmq_msg_get(message, ZMQ_SRCFD);
    uint64_t serial =
        user && strlen(user) >= KEY_TEXT_SIZE ? strtoull(user + KEY_TEXT_SIZE - 1, NULL, 10) : 0;
    if (descriptor < 0 || serial <= slot_at(gate, descriptor)->ended_up_to) {
        gate->drops[GATE_DROP_DEPARTED]++;
        return NULL;
    }
    uint64_t id = serial << DESCRIPTOR_BITS | (uint64_t)descriptor;
    if (gate->slots[descriptor].serial != serial) {
        vacate(gate, &gate->slots[descriptor]);
        char key[KEY_TEXT_SIZE];
        snprintf(key, sizeof key, "%s", user);
        void *client = gate->doorman.arrived(gate->doorman.context, key, id);
        Slot *slot = &gate->slots[descriptor];
        slot->serial = serial;
        slot->client = client;
        if (client)
            atomic_init(slot->backlog = memory_new(1, sizeof(Backlog)), 1);
        memcpy(slot->route, route, slot->route_size = (uint8_t)route_size);
    }
    gate->slots[descriptor].vigil.spoke_lately = true;
    gate->drops[GATE_DROP_MULTIPART] += multipart;
    if (multipart || !gate->slots[descriptor].client)
        gate_hang_up(gate, id);
    return gate_find(gate, id);
}

// Connections take turns, and ZeroMQ looks for newly busy ones at every hundredth frame.
static uint64_t turns_a_round(const Gate *gate) {
    return gate->slot_count + 100;
}

bool gate_receive(Gate *gate, zmq_msg_t *message, void **client) {
    see_off_departed(gate);
    uint8_t route[255];
    int route_size = zmq_recv(gate->socket, route, sizeof route, ZMQ_DONTWAIT);
    gate->turns += route_size < 0 ? turns_a_round(gate) : 1;
    if (route_size < 0)
        return false;
    bool multipart = false;
    while (zmq_msg_recv(message, gate->socket, 0) >= 0 && zmq_msg_more(message))
        multipart = true;
    *client = sender_of(gate, message, route, route_size, multipart);
    return true;
}

void *gate_find(Gate *gate, uint64_t id) {
    const Slot *slot = live_slot(gate, id);
    return slot ? slot->client : NULL;
}

typedef struct {
    Backlog *backlog;
    size_t size;
    uint8_t bytes[];
} Parcel;

static void parcel_sent(void *bytes, void *context) {
    (void)bytes;
    Parcel *parcel = context;
    backlog_release(parcel->backlog, parcel->size);
    free(parcel);
}

// High-water marks count messages, so the bytes of large ones are counted here.
static void send_counted(Gate *gate, Backlog *backlog, const void *bytes, size_t size) {
    Parcel *parcel = memory_new(1, sizeof *parcel + size);
    parcel->backlog = backlog;
    parcel->size = size;
    memcpy(parcel->bytes, bytes, size);
    *backlog += size;
    zmq_msg_t message;
    zmq_msg_init_data(&message, parcel->bytes, size, parcel_sent, parcel);
    zmq_msg_send(&message, gate->socket, ZMQ_DONTWAIT);
    zmq_msg_close(&message);
}

bool gate_send(Gate *gate, uint64_t id, const void *bytes, size_t size) {
    note_endings(gate); // or someone else may have taken its route by now
    const Slot *slot = live_slot(gate, id);
    if (!slot || !slot->client) {
        gate->drops[GATE_DROP_DEPARTED]++;
        return false;
    }
    if (*slot->backlog > LARGEST_BACKLOG ||
        zmq_send(gate->socket, slot->route, slot->route_size, ZMQ_DONTWAIT | ZMQ_SNDMORE) < 0) {
        gate->drops[GATE_DROP_NOT_READING]++;
        return false;
    }
    if (size <= SMALL_MESSAGE)
        zmq_send(gate->socket, bytes, size, ZMQ_DONTWAIT);
    else
        send_counted(gate, slot->backlog, bytes, size);
    return true;
}

typedef struct {
    Gate *gate;
    uint64_t id;
} Addressee;

static bool send_packed(void *context, const uint8_t *bytes, size_t size) {
    const Addressee *to = context;
    return gate_send(to->gate, to->id, bytes, size);
}

bool gate_send_message(Gate *gate, uint64_t id, const ProtobufCMessage *message) {
    return outlet_send(&(Outlet){send_packed, &(Addressee){gate, id}}, message);
}

void gate_hang_up(Gate *gate, uint64_t id) {
    note_endings(gate); // or the descriptor may be someone else's by now
    Slot *slot = live_slot(gate, id);
    if (!slot)
        return;
    shutdown((int)(slot - gate->slots), SHUT_RDWR); // ZeroMQ has no call for it
    slot->ended_up_to = slot->serial;
    gate->someone_left = true;
}

static bool is_endless(const Gate *gate, Vigil *vigil, int descriptor) {
    if (vigil->overdue_at)
        return gate->turns >= vigil->overdue_at;
    int64_t arrived = tcp_bytes_arrived(descriptor);
    if (!vigil->mark)
        vigil->mark = arrived;
    if (arrived - vigil->mark > MOST_UNFINISHED &&
        arrived - vigil->mark - tcp_bytes_unread(descriptor) > MOST_UNFINISHED)
        vigil->overdue_at = gate->turns + turns_a_round(gate);
    return false;
}

static void cut(Gate *gate, int descriptor, GateDrop cause) {
    note_endings(gate);
    if (gate->slots[descriptor].vigil.since == 0) // it has just ended by itself
        return;
    gate->slots[descriptor].vigil = (Vigil){0};
    // ZeroMQ may tell of an acceptance after its ending, and the descriptor is then anything.
    if (tcp_own_port(descriptor) == strtol(strrchr(gate->address, ':') + 1, NULL, 10)) {
        gate->drops[cause]++;
        shutdown(descriptor, SHUT_RDWR);
    }
}

void gate_keep(Gate *gate, double now) {
    note_endings(gate);
    double patience = gate->mute > MOST_MUTE ? CROWDED_SILENCE : LONGEST_CLIENT_SILENCE;
    gate->mute = 0;
    for (size_t i = 0; i < gate->slot_count; i++) {
        Vigil *vigil = &gate->slots[i].vigil;
        if (!vigil->open)
            continue;
        vigil->since = vigil->since > 0 ? vigil->since : now;
        gate->mute += !vigil->has_spoken;
        if (vigil->spoke_lately)
            *vigil = (Vigil){.open = true, .has_spoken = true, .since = vigil->since};
        else if (!vigil->has_spoken && now > vigil->since + patience)
            cut(gate, (int)i, GATE_DROP_MUTE);
        else if (is_endless(gate, vigil, (int)i))
            cut(gate, (int)i, GATE_DROP_ENDLESS);
    }
}
