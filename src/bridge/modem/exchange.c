// The bridge's part of the command link: the modems that it plays, and the robot's native frames.
#include "base/memory.h"
#include "bridge/fitting.h"
#include "bridge/modem/port.h"
#include "client/courier.h"
#include "protocols/bytes.h"
#include "record/format.h"
#include "scene/modem_tap.h"

#include <string.h>

// Seconds.
static const double PATIENCE = 3, RETRY = 0.25, WARNING_PERIOD = 10;
static const double LEAD = 0.2; // by which a tap's next packet is queued early, to leave no gap

enum { KINDS = GPOOL__FATE__KIND__NO_FIX + 1, FIX_NUMBERS = 5 };

typedef struct {
    const Berth *berth;
    ModemLedger ledger;
    Courier courier;
    Session *session;
    AddressName robot;
    size_t count;
    ModemPort *ports[MOST_TAPS + 1]; // the native one last
    uint64_t counts[KINDS];
} Exchange;

void ledger_drop(ModemLedger *ledger, ModemDrop cause, const char *why, double now) {
    if (ledger->drops[cause]++ > 0 && now < ledger->told_at[cause] + WARNING_PERIOD)
        return;
    ledger->told_at[cause] = now;
    notify(&ledger->notifier, "warning: modem: %s", why);
}

static Parcel *wrap(const Gpool__Fate *fate) {
    bool is_fix = fate->kind == GPOOL__FATE__KIND__FIX;
    size_t size = is_fix ? FIX_NUMBERS * sizeof(int32_t) : fate->data.len;
    Parcel *parcel = memory_new(1, sizeof *parcel + size);
    *parcel = (Parcel){is_fix                                    ? GPFW_MESSAGE_FIX
                       : fate->kind == GPOOL__FATE__KIND__NO_FIX ? GPFW_MESSAGE_NO_FIX
                                                                 : GPFW_MESSAGE_DATA,
                       fate->peer, size};
    if (fate->data.len > 0 && !is_fix)
        memcpy(parcel->bytes, fate->data.data, size);
    for (size_t i = 0; is_fix && i < FIX_NUMBERS; i++) {
        double number = i == 3                 ? fate->range
                        : i == 4               ? fate->time - fate->measured
                        : i < fate->n_position ? fate->position[i]
                                               : NAN;
        int32_t thousandths =
            fabs(number) <= 2 * WORLD_REACH ? (int32_t)lround(1000 * number) : GPFW_NOT_KNOWN;
        put_u32(parcel->bytes + i * sizeof thousandths, (uint32_t)thousandths);
    }
    return parcel;
}

// A tap has no way to tell of a fix.
static ModemPort *port_for(const Exchange *self, const Gpool__Fate *fate) {
    for (size_t i = 0; i < self->count; i++) {
        const ModemTap *tap = self->ports[i]->tap;
        if (!tap || (fate->purpose == GPOOL__PURPOSE__PURPOSE_DATA &&
                     strcmp(tap->modem->name, fate->modem) == 0))
            return self->ports[i];
    }
    return NULL;
}

static bool take(void *context, const Gpool__Fate *fate, double now) {
    Exchange *self = context;
    recorder_message(self->berth->recorder, MESSAGES_TOPIC, &fate->base);
    bool own = strcmp(fate->robot, self->robot.text) == 0,
         lost = fate->kind == GPOOL__FATE__KIND__LOST;
    if ((unsigned)fate->kind < KINDS && (own || lost))
        self->counts[fate->kind]++;
    ModemPort *port = own ? port_for(self, fate) : NULL;
    if (!port && fate->delivered && fate->purpose == GPOOL__PURPOSE__PURPOSE_DATA)
        ledger_drop(&self->ledger, MODEM_DROP_UNREAD,
                    "a message has come, but nothing plays that modem; give the rig a tap for it",
                    now);
    if (!port)
        return true;
    port->lost += lost;
    port->received += fate->delivered != 0;
    if (fate->delivered && port->next - port->first == INBOX_SIZE)
        ledger_drop(&self->ledger, MODEM_DROP_UNREAD,
                    "messages come that the robot does not read, and there is no room for more",
                    now);
    else if (fate->delivered)
        port->inbox[port->next++ % INBOX_SIZE] = wrap(fate);
    return true;
}

static gpfw_verdict verdict_on(const Gpool__Refusal *refusal) {
    switch (refusal->cause) {
    case GPOOL__REFUSAL__CAUSE__NOT_FOUND:
        return GPFW_POST_UNKNOWN_ADDRESS;
    case GPOOL__REFUSAL__CAUSE__BUSY:
    case GPOOL__REFUSAL__CAUSE__QUOTA:
        return GPFW_POST_QUEUE_FULL;
    case GPOOL__REFUSAL__CAUSE__NOT_JOINED:
    case GPOOL__REFUSAL__CAUSE__FAILED:
        return GPFW_POST_NO_WORLD;
    default:
        return GPFW_POST_REFUSED;
    }
}

// A tap has told its client that the packet is queued, so it keeps trying while that may help.
static void settle_port(Exchange *self, ModemPort *port, const Gpool__Reply *reply, double now) {
    port->awaited = 0;
    if (reply->body_case == GPOOL__REPLY__BODY_POSTED) {
        port->clear_at = port->tap ? now + reply->posted->clear_in - LEAD : now;
        port->settle(port, GPFW_POST_QUEUED, now);
    } else if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL) {
        gpfw_verdict verdict = verdict_on(reply->refusal);
        if (port->tap && verdict >= GPFW_POST_QUEUE_FULL) {
            port->clear_at = now + RETRY;
            return;
        }
        ledger_drop(&self->ledger, MODEM_DROP_REFUSED, reply->refusal->text, now);
        port->settle(port, verdict, now);
    }
}

static void settle(void *context, uint64_t id, const Gpool__Reply *reply, double now) {
    Exchange *self = context;
    for (size_t i = 0; i < self->count; i++)
        if (self->ports[i]->awaited == id)
            settle_port(self, self->ports[i], reply, now);
}

static bool open_tap(Exchange *self, Rigging *rigging, const ModemTap *tap, Error *error) {
    Line *line = NULL;
    if (!switchboard_open_end(&rigging->board, tap->client, tap->modem->name, "client", 0, &line,
                              error))
        return false;
    ModemPort *port =
        (tap->is_m64 ? m64_port_new : pipe_port_new)(tap, line_wire(line), &self->ledger);
    line_listen(line, port->listener);
    self->ports[self->count++] = port;
    return true;
}

static bool open_exchange(void **exchange, const Berth *berth, Error *error) {
    Rigging *rigging = berth->rigging;
    const Rig *rig = rigging->setup.rig;
    const Scene *scene = rigging->setup.scene;
    if (!devices_find(address_devices(scene, rig_address(scene, rig)), &MODEM_DEVICE, NULL))
        return true;
    Exchange *self = *exchange = memory_new(1, sizeof *self);
    self->berth = berth;
    self->ledger.notifier = rigging->setup.notifier;
    self->courier = (Courier){take, settle, self, .witness = true};
    self->robot = address_name(scene, rig_address(scene, rig));
    for (size_t i = 0; i < rig->modem_tap_count; i++)
        if (!open_tap(self, rigging, &rig->modem_taps[i], error))
            return false;
    if (rigging->port && rig->protocol == PROTOCOL_NATIVE) {
        ModemPort *port = native_port_new(robot_port_wire(rigging->port), &self->ledger);
        self->ports[self->count++] = port;
        robot_port_pass_modem(rigging->port, native_port_take, port);
    }
    return true;
}

static bool start(void *self, double now, Error *error) {
    (void)now, (void)error;
    Exchange *exchange = self;
    exchange->session = world_line_session(exchange->berth->world);
    exchange->session->courier = &exchange->courier;
    return true;
}

static void close_exchange(void *self) {
    Exchange *exchange = self;
    if (exchange->session)
        exchange->session->courier = NULL;
    for (size_t i = 0; i < exchange->count; i++) {
        ModemPort *port = exchange->ports[i];
        while (port->first < port->next)
            free(port->inbox[port->first++ % INBOX_SIZE]);
        free(port);
    }
    free(exchange);
}

// Returns whether it has sent a request.
static bool post_next(Exchange *self, ModemPort *port, double now) {
    if (port->awaited && now >= port->asked + PATIENCE) {
        ledger_drop(&self->ledger, MODEM_DROP_UNCONFIRMED,
                    "the world did not answer, so a packet may not have been sent", now);
        port->awaited = 0;
        port->settle(port, GPFW_POST_NO_ANSWER, now);
    }
    if (port->awaited || now < port->clear_at) {
        port->due = lesser(port->due, port->awaited ? port->asked + PATIENCE : port->clear_at);
        return false;
    }
    Gpool__Post post = GPOOL__POST__INIT;
    if (port->tap) {
        post.addressee = (char *)port->tap->to;
        post.modem = (char *)port->tap->modem->name;
    }
    if (!port->offer(port, &post, now))
        return false;
    port->asked = now;
    if (self->ledger.joined &&
        (port->awaited = courier_post(&self->courier, self->session, &post, now)))
        return true;
    if (port->tap)
        port->due = lesser(port->due, port->clear_at = now + RETRY);
    else
        port->settle(port, GPFW_POST_NO_WORLD, now);
    return false;
}

// Mail waits for a client to come.
static void hand_over(ModemPort *port, double now) {
    const Wire *wire = &port->wire;
    while (port->first < port->next && wire->has_peer(wire->context, LINK_ALL_PEERS)) {
        Parcel *parcel = port->inbox[port->first % INBOX_SIZE];
        if (!port->hand_over(port, parcel, now))
            return;
        free(parcel);
        port->first++;
    }
}

static double tick(void *self, double now) {
    Exchange *exchange = self;
    double due = INFINITY;
    for (size_t i = 0; i < exchange->count; i++) {
        exchange->ledger.joined = exchange->session->joined;
        ModemPort *port = exchange->ports[i];
        port->due = INFINITY;
        if (post_next(exchange, port, now))
            due = now; // a send can swallow the signal that a reply has come
        hand_over(port, now);
        due = lesser(due, port->due);
    }
    return due;
}

static uint64_t count_drops(const void *self) {
    const Exchange *exchange = self;
    uint64_t dropped = exchange->courier.overflowed;
    for (size_t i = 0; i < MODEM_DROP_CAUSES; i++)
        dropped += exchange->ledger.drops[i];
    return dropped;
}

static void tell_totals(const void *self) {
    const Exchange *exchange = self;
    const Notifier *notifier = &exchange->ledger.notifier;
    status_tell_counts("packets", exchange->counts,
                       WORDS("sent", "received", "lost", "refused", "fixes", "failed fixes"),
                       notifier);
    status_tell_counts("modem: dropped", exchange->ledger.drops,
                       WORDS("refused", "unconfirmed", "overrun", "unread"), notifier);
    uint64_t counts[] = {0, 0, exchange->courier.overflowed, exchange->courier.unwitnessed};
    for (ModemPort *const *port = exchange->ports; port < exchange->ports + exchange->count;
         port++) {
        counts[0] += (*port)->unsent ? (*port)->unsent(*port) : 0;
        counts[1] += (*port)->next - (*port)->first;
    }
    status_tell_counts("modem", counts,
                       WORDS("bytes not yet sent", "messages not yet read by the robot",
                             "not collected in time", "fates not counted"),
                       notifier);
}

const Fitting MODEM_EXCHANGE = {open_exchange,
                                start,
                                close_exchange,
                                tick,
                                .count_drops = count_drops,
                                .tell_totals = tell_totals};
