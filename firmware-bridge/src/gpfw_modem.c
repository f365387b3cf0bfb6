#include "gpfw_modem.h"

// The bridge sends nothing to a robot that it has not heard this from.
#define TAKEN_PERIOD_MS UINT32_C(1000)

enum { FIX_BYTES = 20 };

size_t gpfw_encode_message(uint8_t type, uint16_t sequence, const gpfw_message *message,
                           uint8_t *wire) {
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, type, sequence);
    gpfw_framer_put(&framer, message->kind, 1);
    gpfw_framer_put(&framer, message->peer, 2);
    for (uint8_t i = 0; i < message->size; i++)
        gpfw_framer_put(&framer, message->bytes[i], 1);
    return gpfw_framer_end(&framer);
}

gpfw_status gpfw_decode_message(const gpfw_frame *frame, gpfw_message *message) {
    if (frame->body_size < GPFW_MODEM_HEAD_BYTES ||
        frame->body_size > GPFW_MODEM_HEAD_BYTES + GPFW_MODEM_MAX_BYTES)
        return GPFW_BAD_LENGTH;
    message->kind = frame->body[0];
    message->peer = (uint16_t)gpfw_read_unsigned(frame->body + 1, 2);
    message->size = (uint8_t)(frame->body_size - GPFW_MODEM_HEAD_BYTES);
    for (uint8_t i = 0; i < message->size; i++)
        message->bytes[i] = frame->body[GPFW_MODEM_HEAD_BYTES + i];
    return GPFW_OK;
}

void gpfw_modem_init(gpfw_modem *modem) {
    modem->posted_ms = modem->told_ms = 0;
    modem->sequence = modem->taken = 0;
    modem->verdict = GPFW_POST_QUEUED;
    modem->tries = 0;
    modem->holds_message = false;
    modem->owes_word = true;
    gpfw_deframer_reset(&modem->deframer);
}

static gpfw_verdict post(gpfw_modem *modem, uint8_t purpose, uint16_t to, const uint8_t *bytes,
                         uint8_t size) {
    if (modem->verdict == GPFW_POST_PENDING)
        return GPFW_POST_BUSY;
    modem->out.kind = purpose;
    modem->out.peer = to;
    modem->out.size = size;
    for (uint8_t i = 0; i < size; i++)
        modem->out.bytes[i] = bytes[i];
    modem->sequence++;
    modem->tries = 0;
    modem->verdict = GPFW_POST_PENDING;
    return GPFW_POST_PENDING;
}

gpfw_verdict gpfw_modem_send(gpfw_modem *modem, uint16_t to, const uint8_t *bytes, size_t size) {
    if (size == 0 || size > GPFW_MODEM_MAX_BYTES)
        return GPFW_POST_REFUSED;
    return post(modem, GPFW_PURPOSE_DATA, to, bytes, (uint8_t)size);
}

gpfw_verdict gpfw_modem_locate(gpfw_modem *modem, uint16_t robot) {
    return post(modem, robot == GPFW_EVERYONE ? GPFW_PURPOSE_LBL : GPFW_PURPOSE_USBL, robot, NULL,
                0);
}

gpfw_verdict gpfw_modem_verdict(const gpfw_modem *modem) {
    return (gpfw_verdict)modem->verdict;
}

size_t gpfw_modem_poll(gpfw_modem *modem, uint32_t now_ms, uint8_t *wire) {
    if (modem->verdict == GPFW_POST_PENDING &&
        (modem->tries == 0 || now_ms - modem->posted_ms >= GPFW_MODEM_REPEAT_MS)) {
        modem->posted_ms = now_ms;
        if (modem->tries++ < GPFW_MODEM_TRIES)
            return gpfw_encode_message(GPFW_TYPE_POST, modem->sequence, &modem->out, wire);
        modem->verdict = GPFW_POST_NO_ANSWER;
    }
    if (!modem->owes_word && now_ms - modem->told_ms < TAKEN_PERIOD_MS)
        return 0;
    modem->owes_word = false;
    modem->told_ms = now_ms;
    gpfw_framer framer;
    gpfw_framer_begin(&framer, wire, GPFW_TYPE_TAKEN, modem->taken);
    return gpfw_framer_end(&framer);
}

static void take_frame(gpfw_modem *modem, const gpfw_frame *frame) {
    if (frame->type == GPFW_TYPE_VERDICT && frame->body_size == 1 &&
        frame->body[0] < GPFW_POST_PENDING) {
        if (modem->verdict == GPFW_POST_PENDING && frame->sequence == modem->sequence)
            modem->verdict = frame->body[0];
    } else if (frame->type == GPFW_TYPE_MESSAGE && !modem->holds_message) {
        if (frame->sequence == (uint16_t)(modem->taken + 1))
            modem->holds_message = gpfw_decode_message(frame, &modem->in) == GPFW_OK;
        else
            modem->owes_word = true;
    }
}

void gpfw_modem_receive(gpfw_modem *modem, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        gpfw_frame frame;
        if (gpfw_deframe(&modem->deframer, bytes[i], &frame) == GPFW_OK &&
            frame.version == GPFW_VERSION)
            take_frame(modem, &frame);
    }
}

const gpfw_message *gpfw_modem_message(const gpfw_modem *modem) {
    return modem->holds_message ? &modem->in : NULL;
}

void gpfw_modem_next(gpfw_modem *modem) {
    if (!modem->holds_message)
        return;
    modem->holds_message = false;
    modem->taken++;
    modem->owes_word = true;
}

bool gpfw_message_fix(const gpfw_message *message, gpfw_fix *fix) {
    if (message->kind != GPFW_MESSAGE_FIX || message->size < FIX_BYTES)
        return false;
    for (size_t i = 0; i < 3; i++)
        fix->position_mm[i] = (int32_t)gpfw_read_unsigned(message->bytes + 4 * i, 4);
    fix->range_mm = (int32_t)gpfw_read_unsigned(message->bytes + 12, 4);
    fix->age_ms = (int32_t)gpfw_read_unsigned(message->bytes + 16, 4);
    return true;
}
