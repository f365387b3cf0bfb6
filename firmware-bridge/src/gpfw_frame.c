#include "gpfw_frame.h"

#define CRC_POLYNOMIAL UINT32_C(0xEDB88320)
// The CRC-32 of any bytes followed by their own CRC-32.
#define CRC_OF_INTACT_FRAME UINT32_C(0x2144DF1C)

enum {
    CRC_BYTES = 4,
    SHORTEST_FRAME = GPFW_HEADER_BYTES + CRC_BYTES,
    OVERLONG_FRAME = SHORTEST_FRAME + GPFW_MAX_BODY_BYTES + 1,
    FULL_BLOCK_CODE = 0xFF, // the only COBS block that no zero follows
};

// Bit by bit, because a table would take a quarter of the flash allowed, or half an Uno's RAM.
static uint32_t crc_add(uint32_t crc, uint8_t byte) {
    crc = ~crc ^ byte;
    for (uint8_t bit = 0; bit < 8; bit++)
        crc = (crc >> 1) ^ ((crc & 1) ? CRC_POLYNOMIAL : 0);
    return ~crc;
}

uint32_t gpfw_read_unsigned(const uint8_t *bytes, uint8_t byte_count) {
    uint32_t value = 0;
    while (byte_count > 0)
        value = value << 8 | bytes[--byte_count];
    return value;
}

// Avoids converting a large unsigned value, which C leaves to the compiler.
int32_t gpfw_read_signed(const uint8_t *bytes, uint8_t byte_count) {
    uint32_t sign = UINT32_C(1) << (8 * byte_count - 1);
    uint32_t value = gpfw_read_unsigned(bytes, byte_count);
    return (value & sign) ? -(int32_t)(~value & (sign - 1)) - 1 : (int32_t)value;
}

void gpfw_deframer_reset(gpfw_deframer *deframer) {
    deframer->crc = 0;
    deframer->size = 0;
    deframer->block_code = 0;
    deframer->block_left = 0;
}

// Bytes that do not fit still count in the CRC, so a later version's long frame is known as one.
static void keep_byte(gpfw_deframer *deframer, uint8_t byte) {
    deframer->crc = crc_add(deframer->crc, byte);
    if (deframer->size < sizeof deframer->bytes)
        deframer->bytes[deframer->size] = byte;
    if (deframer->size < OVERLONG_FRAME)
        deframer->size++;
}

static gpfw_status close_frame(const gpfw_deframer *deframer, gpfw_frame *frame) {
    if (deframer->block_code == 0)
        return GPFW_INCOMPLETE;
    if (deframer->block_left > 0 || deframer->size < SHORTEST_FRAME)
        return GPFW_BAD_FRAMING;
    if (deframer->crc != CRC_OF_INTACT_FRAME)
        return GPFW_BAD_CRC;
    frame->version = deframer->bytes[0];
    frame->type = deframer->bytes[1];
    frame->sequence = (uint16_t)gpfw_read_unsigned(deframer->bytes + 2, 2);
    frame->body = deframer->bytes + GPFW_HEADER_BYTES;
    frame->body_size = (uint8_t)(deframer->size - SHORTEST_FRAME);
    return GPFW_OK;
}

gpfw_status gpfw_deframe(gpfw_deframer *deframer, uint8_t byte, gpfw_frame *frame) {
    if (byte == 0) {
        gpfw_status status = close_frame(deframer, frame);
        gpfw_deframer_reset(deframer);
        return status;
    }
    if (deframer->block_left > 0) {
        keep_byte(deframer, byte);
        deframer->block_left--;
    } else {
        if (deframer->block_code != 0 && deframer->block_code != FULL_BLOCK_CODE)
            keep_byte(deframer, 0);
        deframer->block_code = byte;
        deframer->block_left = (uint8_t)(byte - 1);
    }
    return GPFW_INCOMPLETE;
}

static void close_block(gpfw_framer *framer) {
    framer->wire[framer->block_start] = (uint8_t)(framer->size - framer->block_start);
    framer->block_start = framer->size;
}

void gpfw_framer_begin(gpfw_framer *framer, uint8_t *wire, uint8_t type, uint16_t sequence) {
    wire[0] = 0;
    framer->wire = wire;
    framer->crc = 0;
    framer->block_start = 1;
    framer->size = 2;
    gpfw_framer_put(framer, GPFW_VERSION, 1);
    gpfw_framer_put(framer, type, 1);
    gpfw_framer_put(framer, sequence, 2);
}

// No frame of ours is long enough to fill a COBS block.
void gpfw_framer_put(gpfw_framer *framer, uint32_t value, uint8_t byte_count) {
    for (; byte_count > 0; byte_count--, value >>= 8) {
        uint8_t byte = (uint8_t)value;
        framer->crc = crc_add(framer->crc, byte);
        if (byte == 0)
            close_block(framer);
        framer->wire[framer->size++] = byte;
    }
}

size_t gpfw_framer_end(gpfw_framer *framer) {
    gpfw_framer_put(framer, framer->crc, CRC_BYTES);
    close_block(framer);
    framer->wire[framer->size++] = 0;
    return framer->size;
}
