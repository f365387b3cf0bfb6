#include "cli/run_messages.h"

#include "bridge/status.h"
#include "protocols/payload.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PARTICULARS = 20, MOST_WARNINGS = 3 };

typedef struct {
    size_t count;
    Particular items[MOST_PARTICULARS];
    char hex[2 * LARGEST_PAYLOAD + 1], text[LARGEST_PAYLOAD + 1];
} Particulars;

static void add_text(Particulars *all, const char *key, const char *text) {
    if (text[0])
        all->items[all->count++] = (Particular){key, text, 0};
}

static void add_number(Particulars *all, const char *key, double number) {
    if (!isnan(number))
        all->items[all->count++] = (Particular){key, NULL, number};
}

static void add_payload(Particulars *all, const Packet *packet) {
    payload_as_hex(packet->bytes, packet->size, all->hex);
    add_text(all, "hex", all->hex);
    if (payload_as_text(packet->bytes, packet->size, all->text))
        add_text(all, "text", all->text);
}

static void write_event(const RunMessages *self, const Fate *fate) {
    const World *world = self->world;
    const Packet *packet = fate->packet;
    FateDraft draft;
    const Gpool__Fate *message = draft_fate(&draft, world, fate);
    Particulars all;
    all.count = 0;
    add_text(&all, "from", message->sender);
    add_text(&all, "to", command_link_name(world, packet->to));
    add_text(&all, "cause", message->cause);
    add_text(&all, "purpose", packet->purpose ? PURPOSE_NAMES[packet->purpose] : "");
    add_number(&all, "bytes", (double)packet->size);
    add_number(&all, "packet", (double)packet->id);
    add_text(&all, "modem", message->modem);
    add_text(&all, "medium", message->medium);
    Vec3 place = frame_convert(world->scene->frame, fate->fix.position);
    const char *const keys[] = {"sent", "distance", "snr",   "closing",  "x",
                                "y",    "z",        "range", "measured", "error"};
    const double numbers[] = {message->sent,  fate->distance, fate->snr, fate->closing,
                              place.x,        place.y,        place.z,   fate->fix.range,
                              fate->fix.time, fate->fix.error};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        add_number(&all, keys[i], numbers[i]);
    if (fate->kind == FATE_RECEIVED)
        add_payload(&all, packet);
    run_output_event(self->output, &(Happening){fate->time, FATE_KIND_NAMES[fate->kind],
                                                message->robot, "", all.count, all.items});
}

// A question or an answer that gets through shows as its fix.
static void hear(void *context, const Fate *fate) {
    RunMessages *self = context;
    record_fate(self->recorder, self->world, fate);
    self->counts[fate->kind]++;
    self->losses[fate->cause] += fate->kind == FATE_LOST;
    if (fate->kind == FATE_REFUSED && self->counts[FATE_REFUSED] <= MOST_WARNINGS)
        notify(&NOTIFY_STDERR,
               "warning: at t = %.3f the modem of '%s' refused a packet, as its queue is full; "
               "send less, or give it a longer 'queue'",
               fate->time, command_link_name(self->world, fate->robot));
    if (self->output->files[RUN_EVENTS] && (fate->cause || fate_is_mail(fate)))
        write_event(self, fate);
}

void run_messages_start(RunMessages *messages, World *world, const RunOutput *output,
                        Recorder *recorder) {
    *messages = (RunMessages){.world = world, .output = output, .recorder = recorder};
    world->eavesdropper = (Eavesdropper){hear, messages};
}

void run_messages_tell_totals(const RunMessages *messages) {
    status_tell_counts("packets", messages->counts, FATE_KIND_NAMES, &NOTIFY_STDERR);
    status_tell_counts("packets lost", messages->losses, LOSS_NAMES, &NOTIFY_STDERR);
}
