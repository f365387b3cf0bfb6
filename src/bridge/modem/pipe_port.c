// A transparent modem: bytes that go in at one end come out at the other.
#include "base/memory.h"
#include "bridge/modem/port.h"

#include <string.h>

// A packet that is not full leaves after this many seconds of quiet, or this many bytes' time.
static const double QUIET = 0.05, QUIET_BYTES = 4;

typedef struct {
    ModemPort port;
    size_t payload, capacity, size, offered;
    double quiet_at;
    uint8_t bytes[];
} Pipe;

static void on_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now) {
    (void)peer;
    Pipe *self = context;
    size_t room = self->capacity - self->size;
    if (size > room)
        ledger_drop(self->port.ledger, MODEM_DROP_OVERRUN,
                    "the robot writes faster than its modem sends, and the queue is full", now);
    size = size < room ? size : room;
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    self->quiet_at =
        datagram ? now : now + greater(QUIET, QUIET_BYTES * self->port.wire.seconds_per_byte);
}

static bool offer(ModemPort *port, Gpool__Post *post, double now) {
    Pipe *self = (Pipe *)port;
    if (self->size == 0)
        return false;
    if (self->size < self->payload && now < self->quiet_at) {
        port->due = lesser(port->due, self->quiet_at);
        return false;
    }
    self->offered = self->size < self->payload ? self->size : self->payload;
    post->data = (ProtobufCBinaryData){self->offered, self->bytes};
    return true;
}

static void settle(ModemPort *port, gpfw_verdict verdict, double now) {
    (void)verdict, (void)now;
    Pipe *self = (Pipe *)port;
    memmove(self->bytes, self->bytes + self->offered, self->size -= self->offered);
}

static bool hand_over(ModemPort *port, const Parcel *parcel, double now) {
    (void)now;
    wire_broadcast(&port->wire, parcel->bytes, parcel->size);
    return true;
}

static size_t unsent(const ModemPort *port) {
    return ((const Pipe *)port)->size;
}

ModemPort *pipe_port_new(const ModemTap *tap, Wire wire, ModemLedger *ledger) {
    const ModemSpec *modem = tap->modem->settings;
    size_t capacity = (size_t)modem->queue * (size_t)modem->payload;
    Pipe *self = memory_new(1, sizeof *self + capacity);
    self->port = (ModemPort){offer, settle, hand_over,        {on_data, NULL, self},
                             tap,   wire,   .ledger = ledger, .unsent = unsent};
    self->payload = (size_t)modem->payload;
    self->capacity = capacity;
    return &self->port;
}
