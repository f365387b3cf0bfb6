#include "protocols/m64.h"

#include "protocols/lines.h"
#include "protocols/sentence.h"

#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 3, CHECKSUM_BYTES = 3 };

// At the comma that ends "wcq,N,".
static void find_payload(M64Reader *reader) {
    size_t count = 0, at = NAME_BYTES + 1;
    if (reader->size < at + 2 || memcmp(reader->bytes, "wcq,", at) != 0)
        return;
    for (; reader->bytes[at] >= '0' && reader->bytes[at] <= '9' && count < M64_LONGEST_LINE; at++)
        count = 10 * count + reader->bytes[at] - '0';
    if (at + 1 == reader->size && reader->size + count + CHECKSUM_BYTES < M64_LONGEST_LINE) {
        reader->payload_start = reader->size;
        reader->payload_end = reader->size + count;
    }
}

static M64Status judge_line(const M64Reader *reader, M64Command *command) {
    const char *line = (const char *)reader->bytes;
    size_t size = reader->size;
    if (size < NAME_BYTES || size == M64_LONGEST_LINE || line[0] != 'w' || line[1] != 'c')
        return M64_MALFORMED;
    const char *star = memchr(line + reader->payload_end, '*', size - reader->payload_end);
    if (star) {
        size = (size_t)(star - line);
        if (size + CHECKSUM_BYTES != reader->size ||
            line_read_hex(star + 1) != sentence_checksum(line, size))
            return M64_BAD_CHECKSUM;
    }
    size_t start = reader->payload_start ? reader->payload_start
                   : size > NAME_BYTES   ? NAME_BYTES + 1
                                         : size;
    *command = (M64Command){line[2], reader->bytes + start, size - start};
    bool whole = line[2] == 'q'
                     ? reader->payload_start && size == reader->payload_end
                     : size == NAME_BYTES || (size > NAME_BYTES && line[NAME_BYTES] == ',');
    return whole ? M64_COMMAND : M64_MALFORMED;
}

M64Status m64_read(M64Reader *reader, uint8_t byte, M64Command *command) {
    if (reader->size < reader->payload_end || (byte != '\n' && byte != '\r')) {
        if (reader->size < M64_LONGEST_LINE)
            reader->bytes[reader->size++] = byte;
        if (byte == ',' && !reader->payload_start && reader->size < M64_LONGEST_LINE)
            find_payload(reader);
        return M64_INCOMPLETE;
    }
    M64Status status = reader->size > 0 ? judge_line(reader, command) : M64_INCOMPLETE;
    reader->size = reader->payload_start = reader->payload_end = 0;
    return status;
}

size_t m64_finish(uint8_t line[M64_LONGEST_LINE], size_t size) {
    uint8_t sum = sentence_checksum((const char *)line, size);
    return size + (size_t)snprintf((char *)line + size, M64_LONGEST_LINE - size, "*%02x\n", sum);
}

size_t m64_write_packet(const uint8_t *payload, size_t size, uint8_t line[M64_LONGEST_LINE]) {
    size_t head = (size_t)snprintf((char *)line, M64_LONGEST_LINE, "wrp,%d,", M64_PAYLOAD);
    memset(line + head, 0, M64_PAYLOAD);
    memcpy(line + head, payload, size);
    return m64_finish(line, head + M64_PAYLOAD);
}

bool m64_is_idle(const uint8_t *payload, size_t size) {
    return memcmp(payload, (const uint8_t[M64_PAYLOAD]){0}, size) == 0;
}
