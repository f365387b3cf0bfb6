// The command link.
#include "client/courier.h"
#include "client/library.h"

#include <stdlib.h>

enum { INBOX_SIZE = 64 };

typedef struct {
    LibraryPart part;
    Courier courier;
    uint64_t first, next;
    Gpool__Fate *inbox[INBOX_SIZE], *current;
    gpool_message message;
} Inbox;

static bool take(void *context, const Gpool__Fate *fate, double now) {
    (void)now;
    Inbox *self = context;
    if (!fate->delivered)
        return true;
    uint8_t *bytes = self->next - self->first < INBOX_SIZE
                         ? malloc(gpool__fate__get_packed_size(fate) + 1)
                         : NULL;
    Gpool__Fate *copy =
        bytes ? gpool__fate__unpack(NULL, gpool__fate__pack(fate, bytes), bytes) : NULL;
    free(bytes);
    if (copy)
        self->inbox[self->next++ % INBOX_SIZE] = copy;
    return copy;
}

// Moves on to the oldest, if there is one.
static void turn_page(Inbox *self) {
    if (self->current)
        gpool__fate__free_unpacked(self->current, NULL);
    self->current = self->first < self->next ? self->inbox[self->first++ % INBOX_SIZE] : NULL;
}

static void free_inbox(LibraryPart *part) {
    Inbox *self = (Inbox *)part;
    do
        turn_page(self);
    while (self->current);
    free(self);
}

static Inbox *inbox_of(gpool_client *client) {
    Inbox *self = library_part(client, free_inbox, sizeof *self);
    if (self && !self->courier.take) {
        self->courier = (Courier){.take = take, .context = self};
        client->connection.session.courier = &self->courier;
    }
    return self;
}

static gpool_status post(gpool_client *client, const gpool_envelope *envelope, Gpool__Post *post,
                         double timeout) {
    gpool_envelope given = GPOOL_ENVELOPE_DEFAULTS;
    if (!library_take_struct(client, &given, envelope, "GPOOL_ENVELOPE_DEFAULTS") ||
        !inbox_of(client))
        return GPOOL_BAD_INPUT;
    post->addressee = given.to ? (char *)given.to : "";
    post->modem = given.modem ? (char *)given.modem : "";
    post->robot = given.vehicle ? (char *)given.vehicle : "";
    if (post->purpose == GPOOL__PURPOSE__PURPOSE_USBL && !post->addressee[0])
        post->purpose = GPOOL__PURPOSE__PURPOSE_LBL;
    gpool_status status = library_call(client, ASK(NULL, POST, post, POSTED), timeout);
    const Gpool__Reply *reply = client->connection.answer;
    return status == GPOOL_REFUSED && reply && reply->body_case == GPOOL__REPLY__BODY_REFUSAL &&
                   reply->refusal->cause == GPOOL__REFUSAL__CAUSE__NOT_FOUND
               ? GPOOL_BAD_INPUT
               : status;
}

gpool_status gpool_send(gpool_client *client, const gpool_envelope *envelope, const void *bytes,
                        size_t size, double timeout) {
    const size_t largest = 4096; // of any modem; a server would hang up on far more
    if (size > largest || (size > 0 && !bytes))
        return library_misuse(
            client, "the payload is missing or too large; no modem carries over %zu bytes",
            largest);
    Gpool__Post asked = GPOOL__POST__INIT;
    asked.data = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    return post(client, envelope, &asked, timeout);
}

gpool_status gpool_locate(gpool_client *client, const gpool_envelope *envelope, double timeout) {
    Gpool__Post asked = GPOOL__POST__INIT;
    asked.purpose = GPOOL__PURPOSE__PURPOSE_USBL;
    return post(client, envelope, &asked, timeout);
}

static gpool_message describe(const Gpool__Fate *fate) {
    bool is_data = fate->kind == GPOOL__FATE__KIND__RECEIVED;
    gpool_message message = {is_data                                ? GPOOL_MESSAGE_DATA
                             : fate->kind == GPOOL__FATE__KIND__FIX ? GPOOL_MESSAGE_FIX
                                                                    : GPOOL_MESSAGE_NO_FIX,
                             fate->time,
                             fate->robot,
                             fate->modem,
                             is_data || !fate->addressee[0] ? fate->sender : fate->addressee,
                             is_data && !fate->addressee[0],
                             fate->data.len,
                             fate->data.data,
                             fate->snr,
                             fate->closing,
                             {NAN, NAN, NAN},
                             fate->range,
                             fate->measured,
                             fate->cause};
    for (size_t i = 0; i < 3 && i < fate->n_position; i++)
        message.position[i] = fate->position[i];
    return message;
}

static bool has_mail(const void *context) {
    const Inbox *self = context;
    return self->first < self->next;
}

const gpool_message *gpool_next_message(gpool_client *client, double timeout) {
    Inbox *self = inbox_of(client);
    if (!self)
        return NULL;
    library_process_until(client, has_mail, self, timeout);
    turn_page(self);
    if (!self->current)
        return NULL;
    self->message = describe(self->current);
    return &self->message;
}

uint64_t gpool_messages_overflowed(const gpool_client *client) {
    const Courier *courier = client->connection.session.courier;
    return courier ? courier->overflowed : 0;
}

const gpool_fate *gpool_snapshot_fate(gpool_client *client, size_t index) {
    static const char *const kinds[] = {"sent", "received", "lost", "refused", "fix", "no_fix"};
    if (index >= client->snapshot.fate_count)
        return NULL;
    const Gpool__Fate *fate = client->current->snapshot->fates[index];
    bool is_known = (unsigned)fate->kind < sizeof kinds / sizeof *kinds;
    client->fate = (gpool_fate){is_known ? kinds[fate->kind] : "",
                                fate->time,
                                fate->robot,
                                fate->packet,
                                fate->sender,
                                fate->addressee,
                                fate->cause,
                                fate->data.len,
                                fate->data.data};
    return &client->fate;
}
