#include "host/fate_messages.h"

static char *name_or_none(const World *world, uint32_t robot) {
    return robot == EVERYONE ? "" : (char *)command_link_name(world, robot);
}

static char *medium_of(const Packet *packet) {
    return (char *)MEDIUM_NAMES[((const ModemSpec *)packet->modem->settings)->medium];
}

Gpool__Fate *draft_fate(FateDraft *draft, const World *world, const Fate *fate) {
    const Packet *packet = fate->packet;
    const Fix *fix = &fate->fix;
    *draft = (FateDraft){GPOOL__FATE__INIT, {fix->position.x, fix->position.y, fix->position.z}};
    Gpool__Fate *message = &draft->message;
    message->kind = (Gpool__Fate__Kind)fate->kind;
    message->time = fate->time;
    message->robot = name_or_none(world, fate->robot);
    message->modem = (char *)fate->modem->name;
    message->medium = medium_of(packet);
    message->cause = (char *)LOSS_NAMES[fate->cause];
    message->packet = packet->id;
    message->purpose = (Gpool__Purpose)packet->purpose;
    message->sender = name_or_none(world, packet->from);
    message->addressee = name_or_none(world, packet->to);
    message->peer = 1 + (fate->kind >= FATE_FIX ? packet->to : packet->from); // EVERYONE becomes 0
    message->size = (uint32_t)packet->size;
    if (packet->purpose == PURPOSE_DATA)
        message->data = (ProtobufCBinaryData){packet->size, (uint8_t *)packet->bytes};
    message->sent = fate->kind == FATE_REFUSED ? NAN : packet->start;
    message->distance = fate->distance;
    message->snr = fate->snr;
    message->closing = fate->closing;
    message->n_position = isnan(fix->position.x) ? 0 : 3;
    message->position = draft->position;
    message->range = fix->range;
    message->measured = fix->time;
    message->error = fix->error;
    return message;
}

Gpool__Flight *draft_flight(FlightDraft *draft, const World *world, const Packet *packet) {
    *draft =
        (FlightDraft){GPOOL__FLIGHT__INIT, {packet->origin.x, packet->origin.y, packet->origin.z}};
    Gpool__Flight *message = &draft->message;
    message->packet = packet->id;
    message->purpose = (Gpool__Purpose)packet->purpose;
    message->sender = name_or_none(world, packet->from);
    message->addressee = name_or_none(world, packet->to);
    message->medium = medium_of(packet);
    message->n_origin = 3;
    message->origin = draft->origin;
    message->start = packet->start;
    message->end = packet->end;
    message->speed = packet->speed;
    message->range = ((const ModemSpec *)packet->modem->settings)->range;
    message->size = (uint32_t)packet->size;
    return message;
}

void record_fate(Recorder *recorder, const World *world, const Fate *fate) {
    FateDraft draft;
    if (recorder)
        recorder_message(recorder, MESSAGES_TOPIC, &draft_fate(&draft, world, fate)->base);
}
