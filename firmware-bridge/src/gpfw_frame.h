// The envelope of the native protocol, which is the same in every version:
//
//     0x00, COBS(version u8, type u8, sequence u16, body, CRC-32 of all that), 0x00
//
// Numbers are little-endian. gpfw_wire.h gives the bodies. The caller owns every buffer.
#ifndef GPFW_FRAME_H
#define GPFW_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPFW_VERSION 1
#define GPFW_HEADER_BYTES 4
#define GPFW_MAX_BODY_BYTES 73 // a report with a pose and sixteen ranges
#define GPFW_WIRE_BYTES(body_bytes) ((body_bytes) + 11)
#define GPFW_MAX_WIRE_BYTES GPFW_WIRE_BYTES(GPFW_MAX_BODY_BYTES)

typedef enum {
    GPFW_OK,
    GPFW_INCOMPLETE,      // no frame ends at this byte; not a failure
    GPFW_BAD_FRAMING,     // not COBS, or too short for a frame: noise, text, half a frame
    GPFW_BAD_CRC,         // shaped like a frame, but damaged
    GPFW_UNKNOWN_VERSION, // intact, from a peer that speaks another version
    GPFW_UNKNOWN_TYPE,    // intact, but not the type that this decoder reads
    GPFW_BAD_LENGTH,      // intact, but the body's size disagrees with its fields
    GPFW_STATUS_COUNT
} gpfw_status;

// A frame whose CRC is right.
typedef struct {
    const uint8_t *body; // in the deframer: valid until its next byte
    uint16_t sequence;
    uint8_t version;
    uint8_t type;
    uint8_t body_size; // GPFW_MAX_BODY_BYTES + 1 for any longer body, whose end is not kept
} gpfw_frame;

// A zeroed one is ready. Its fields are private.
typedef struct {
    uint32_t crc;
    uint8_t size;
    uint8_t block_code;
    uint8_t block_left;
    uint8_t bytes[GPFW_HEADER_BYTES + GPFW_MAX_BODY_BYTES];
} gpfw_deframer;

// Forgets a part-read frame, as after a link is reopened.
void gpfw_deframer_reset(gpfw_deframer *deframer);

// Takes one byte from the link. Returns GPFW_OK and fills `frame` when the byte ends an intact
// frame of any version; else GPFW_INCOMPLETE, GPFW_BAD_FRAMING or GPFW_BAD_CRC.
gpfw_status gpfw_deframe(gpfw_deframer *deframer, uint8_t byte, gpfw_frame *frame);

// Writes a frame straight into its wire form, so that no second buffer is needed.
typedef struct {
    uint8_t *wire;
    uint32_t crc;
    uint8_t size;
    uint8_t block_start;
} gpfw_framer;

// `wire` must hold GPFW_WIRE_BYTES of the body, which is at most GPFW_MAX_BODY_BYTES.
void gpfw_framer_begin(gpfw_framer *framer, uint8_t *wire, uint8_t type, uint16_t sequence);
// Appends the low `byte_count` bytes of `value`.
void gpfw_framer_put(gpfw_framer *framer, uint32_t value, uint8_t byte_count);
// Returns the number of bytes to send.
size_t gpfw_framer_end(gpfw_framer *framer);

// Reads back what gpfw_framer_put wrote.
uint32_t gpfw_read_unsigned(const uint8_t *bytes, uint8_t byte_count);
int32_t gpfw_read_signed(const uint8_t *bytes, uint8_t byte_count);

#ifdef __cplusplus
}
#endif

#endif
