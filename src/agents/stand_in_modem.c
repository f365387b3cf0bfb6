#include "agents/stand_in_modem.h"

#include "protocols/payload.h"
#include "scene/address.h"

#include <string.h>

bool stand_in_modem_start(StandInModem *self, const Scene *scene, const char *saying,
                          Error *error) {
    if (!saying)
        return true;
    const char *colon = strchr(saying, ':');
    if (!colon || colon - saying >= NAME_SIZE || !colon[1] || strlen(colon) > sizeof self->text)
        return FAIL(
            error, ERROR_INPUT,
            "--say takes a robot and at most %zu bytes of text, as in 'auv:goto 20 0 5;report'",
            sizeof self->text - 1);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)(colon - saying), saying);
    for (const char *at = colon + 1; *at; at++)
        self->text[self->size++] = (uint8_t)(*at == ';' ? '\n' : *at);
    self->text[self->size++] = '\n';
    Envelope envelope = {.size = self->size};
    if (!envelope_check(scene, address_run(scene, 0), name, &envelope, error))
        return false;
    self->scene = scene;
    self->to = (uint16_t)(envelope.to + 1);
    gpfw_modem_init(&self->modem);
    return true;
}

void stand_in_modem_receive(StandInModem *self, const uint8_t *bytes, size_t size, FILE *heard) {
    if (!self->scene)
        return;
    gpfw_modem_receive(&self->modem, bytes, size);
    const gpfw_message *message = gpfw_modem_message(&self->modem);
    if (!message)
        return;
    char text[GPFW_MODEM_MAX_BYTES + 1];
    if (!payload_as_text(message->bytes, message->size, text))
        snprintf(text, sizeof text, "(%d bytes)", message->size);
    bool known = message->peer > 0 && message->peer <= address_count(self->scene);
    fprintf(heard, "%s: %s\n", known ? address_name(self->scene, message->peer - 1U).text : "?",
            text);
    fflush(heard);
    gpfw_modem_next(&self->modem);
}

bool stand_in_modem_speak(StandInModem *self, Link *link, double now, Error *error) {
    if (!self->scene)
        return true;
    gpfw_verdict verdict = gpfw_modem_verdict(&self->modem);
    if (!self->sent || verdict == GPFW_POST_NO_WORLD)
        verdict = gpfw_modem_send(&self->modem, self->to, self->text, self->size);
    self->sent = true;
    uint8_t wire[GPFW_MODEM_WIRE_BYTES];
    size_t size = gpfw_modem_poll(&self->modem, (uint32_t)(uint64_t)(now * 1000), wire);
    if (size > 0)
        link_write(link, LINK_ALL_PEERS, wire, size);
    return verdict == GPFW_POST_PENDING || verdict == GPFW_POST_QUEUED ||
           FAIL(error, ERROR_LINK,
                "the bridge did not take the stand-in's message; its own warnings say why");
}
