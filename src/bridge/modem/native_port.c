// The bridge's end of firmware-bridge/src/gpfw_modem.h.
#include "base/memory.h"
#include "bridge/modem/port.h"

#include <string.h>

#define REPEAT (GPFW_MODEM_REPEAT_MS / 1000.0)

// Seconds. The same post after a longer silence is a new one, from a robot that has restarted.
static const double REMEMBERED = REPEAT * GPFW_MODEM_TRIES;
// A robot that has not said what it has taken for this long is not listening.
static const double LISTENS = 5;

typedef struct {
    ModemPort port;
    int peer;
    // The newest post.
    uint16_t sequence;
    gpfw_message post;
    gpfw_verdict verdict;
    bool is_offered; // and not yet settled
    double posted;
    // The oldest parcel.
    uint16_t taken;
    double listened, repeat_at;
    size_t done, in_flight; // of its bytes
    bool flies, landed;
} Native;

static void tell_verdict(const Native *self) {
    uint8_t wire[GPFW_MODEM_WIRE_BYTES];
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_VERDICT, self->sequence);
    gpfw_framer_put(&framer, self->verdict, 1);
    self->port.wire.write(self->port.wire.context, self->peer, wire, gpfw_framer_end(&framer));
}

static void take_post(Native *self, const gpfw_frame *frame, double now) {
    gpfw_message post = {0};
    bool fits = gpfw_decode_message(frame, &post) == GPFW_OK;
    if (frame->sequence != self->sequence || now > self->posted + REMEMBERED ||
        memcmp(&post, &self->post, sizeof post) != 0) {
        self->sequence = frame->sequence;
        self->post = post;
        self->verdict = fits ? GPFW_POST_PENDING : GPFW_POST_REFUSED;
        self->is_offered = false;
    }
    self->posted = now;
    if (self->verdict != GPFW_POST_PENDING)
        tell_verdict(self);
}

// Messages are numbered on from whatever the robot says, so either end may restart.
void native_port_take(void *port, int peer, const gpfw_frame *frame, double now) {
    Native *self = port;
    if (frame->type == GPFW_TYPE_POST) {
        self->peer = peer;
        take_post(self, frame, now);
    } else if (frame->type == GPFW_TYPE_TAKEN) {
        self->peer = peer;
        self->landed |= self->flies && frame->sequence == (uint16_t)(self->taken + 1);
        if (frame->sequence != self->taken)
            self->flies = false;
        self->taken = frame->sequence;
        self->listened = now;
    }
}

static bool offer(ModemPort *port, Gpool__Post *post, double now) {
    (void)now;
    Native *self = (Native *)port;
    post->address = self->post.peer;
    post->purpose = (Gpool__Purpose)self->post.kind;
    post->data = (ProtobufCBinaryData){self->post.size, self->post.bytes};
    return self->is_offered = self->verdict == GPFW_POST_PENDING;
}

static void settle(ModemPort *port, gpfw_verdict verdict, double now) {
    (void)now;
    Native *self = (Native *)port;
    if (!self->is_offered)
        return;
    self->is_offered = false;
    self->verdict = verdict;
    tell_verdict(self);
}

static bool hand_over(ModemPort *port, const Parcel *parcel, double now) {
    Native *self = (Native *)port;
    if (self->landed) {
        self->landed = false;
        if ((self->done += self->in_flight) == parcel->size) {
            self->done = 0;
            return true;
        }
    }
    if (now > self->listened + LISTENS)
        return false;
    if (!self->flies || now >= self->repeat_at) {
        size_t left = parcel->size - self->done;
        self->in_flight = left < GPFW_MODEM_MAX_BYTES ? left : GPFW_MODEM_MAX_BYTES;
        gpfw_message message = {
            (uint16_t)parcel->peer,
            (uint8_t)(self->in_flight < left ? GPFW_MESSAGE_PART : parcel->kind),
            (uint8_t)self->in_flight,
            {0}};
        memcpy(message.bytes, parcel->bytes + self->done, self->in_flight);
        uint8_t wire[GPFW_MODEM_WIRE_BYTES];
        if (port->wire.backlog(port->wire.context, self->peer) < REPEAT / 4) // readings come first
            port->wire.write(port->wire.context, self->peer, wire,
                             gpfw_encode_message(GPFW_TYPE_MESSAGE, (uint16_t)(self->taken + 1),
                                                 &message, wire));
        self->flies = true;
        self->repeat_at = now + REPEAT;
    }
    port->due = lesser(port->due, self->repeat_at);
    return false;
}

ModemPort *native_port_new(Wire wire, ModemLedger *ledger) {
    Native *self = memory_new(1, sizeof *self);
    self->port = (ModemPort){offer, settle, hand_over, .wire = wire, .ledger = ledger};
    self->posted = self->listened = -INFINITY;
    return &self->port;
}
