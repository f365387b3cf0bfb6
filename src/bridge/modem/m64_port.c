// Plays a Water Linked Modem-M64.
#include "base/memory.h"
#include "bridge/modem/port.h"
#include "protocols/m64.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A command that stops short for this many seconds is forgotten, or its count would eat the next.
static const double ABANDON = 1;

typedef struct {
    ModemPort port;
    char role, channel;
    M64Reader readers[LINK_MOST_PEERS];
    double heard[LINK_MOST_PEERS];
    size_t capacity;
    uint64_t first, next, offered;
    uint8_t packets[][M64_PAYLOAD];
} M64;

static bool enqueue(M64 *self, const M64Command *command) {
    if (command->size != M64_PAYLOAD || self->next - self->first == self->capacity)
        return false;
    if (!m64_is_idle(command->fields, M64_PAYLOAD))
        memcpy(self->packets[self->next++ % self->capacity], command->fields, M64_PAYLOAD);
    return true;
}

static bool configure(M64 *self, const M64Command *command) {
    const char *fields = (const char *)command->fields;
    if (command->size != 3 || (fields[0] != 'a' && fields[0] != 'b') || fields[1] != ',' ||
        fields[2] < '1' || fields[2] > '7')
        return false;
    self->role = fields[0];
    self->channel = fields[2];
    return true;
}

static int obey(M64 *self, const M64Command *command, char *line, size_t room) {
    const ModemPort *port = &self->port;
    double packets = greater((double)(port->received + port->lost), 1);
    switch (command->letter) {
    case 'v':
        return snprintf(line, room, "wrv,1,0,1");
    case 'n':
        return snprintf(line, room, "wrn,%d", M64_PAYLOAD);
    case 'c':
        return snprintf(line, room, "wrc,%c,%c", self->role, self->channel);
    case 's':
        return snprintf(line, room, "wrs,%c", configure(self, command) ? 'a' : 'n');
    case 'q':
        return snprintf(line, room, "wrq,%c", enqueue(self, command) ? 'a' : 'n');
    case 'l':
        return snprintf(line, room, "wrl,%" PRIu64, self->next - self->first);
    case 'f':
        self->first = self->next;
        return snprintf(line, room, "wrf,a");
    case 'd': // the error rate is the percentage of bits that would lose so many packets
        return snprintf(line, room, "wrd,%c,%" PRIu64 ",%" PRIu64 ",%.1f",
                        port->ledger->joined ? 'y' : 'n', port->received, port->lost,
                        100 * (1 - pow(1 - (double)port->lost / packets, 1.0 / (8 * M64_PAYLOAD))));
    default:
        return snprintf(line, room, "wr?");
    }
}

static void take_byte(M64 *self, int peer, uint8_t byte) {
    M64Command command;
    M64Status status = m64_read(&self->readers[peer], byte, &command);
    if (status == M64_INCOMPLETE)
        return;
    char line[M64_LONGEST_LINE];
    int size = status == M64_COMMAND
                   ? obey(self, &command, line, sizeof line)
                   : snprintf(line, sizeof line, "wr%c", status == M64_MALFORMED ? '?' : '!');
    self->port.wire.write(self->port.wire.context, peer, line,
                          m64_finish((uint8_t *)line, (size_t)size));
}

static void on_data(void *context, int peer, const uint8_t *bytes, size_t size, bool datagram,
                    double now) {
    (void)datagram;
    M64 *self = context;
    if (now > self->heard[peer] + ABANDON)
        self->readers[peer] = (M64Reader){0};
    self->heard[peer] = now;
    for (size_t i = 0; i < size; i++)
        take_byte(self, peer, bytes[i]);
}

static void on_peer(void *context, int peer, bool present, double now) {
    (void)present, (void)now;
    ((M64 *)context)->readers[peer] = (M64Reader){0};
}

static bool offer(ModemPort *port, Gpool__Post *post, double now) {
    (void)now;
    M64 *self = (M64 *)port;
    self->offered = self->first;
    post->data = (ProtobufCBinaryData){M64_PAYLOAD, self->packets[self->first % self->capacity]};
    return self->first < self->next;
}

static void settle(ModemPort *port, gpfw_verdict verdict, double now) {
    (void)verdict, (void)now;
    M64 *self = (M64 *)port;
    self->first += self->first == self->offered; // unless the queue was flushed meanwhile
}

// Another kind of modem on the same channel may send more than eight bytes, or fewer.
static bool hand_over(ModemPort *port, const Parcel *parcel, double now) {
    (void)now;
    for (size_t at = 0; at < parcel->size; at += M64_PAYLOAD) {
        size_t size = parcel->size - at < M64_PAYLOAD ? parcel->size - at : M64_PAYLOAD;
        uint8_t line[M64_LONGEST_LINE];
        if (!m64_is_idle(parcel->bytes + at, size))
            wire_broadcast(&port->wire, line, m64_write_packet(parcel->bytes + at, size, line));
    }
    return true;
}

static size_t unsent(const ModemPort *port) {
    const M64 *self = (const M64 *)port;
    return (self->next - self->first) * M64_PAYLOAD;
}

ModemPort *m64_port_new(const ModemTap *tap, Wire wire, ModemLedger *ledger) {
    size_t capacity = (size_t)((const ModemSpec *)tap->modem->settings)->queue;
    M64 *self = memory_new(1, sizeof *self + capacity * M64_PAYLOAD);
    self->port = (ModemPort){offer, settle, hand_over,        {on_data, on_peer, self},
                             tap,   wire,   .ledger = ledger, .unsent = unsent};
    self->role = 'a';
    self->channel = '3';
    self->capacity = capacity;
    return &self->port;
}
