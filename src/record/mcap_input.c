#include "record/mcap_input.h"

#include "base/memory.h"
#include "record/mcap_attachment.h"

#include <string.h>
#include <unistd.h>

enum { SECTOR_SIZE = 4096 };

bool mcap_input_open(McapInput *input, const char *path, Error *error) {
    McapAttachment file = {0};
    if (!mcap_attachment_open(&file, path, error))
        return false;
    *input = (McapInput){.descriptor = file.descriptor, .size = file.size};
    mcap_extend(&input->window, 0);
    return true;
}

void mcap_input_close(McapInput *input) {
    close(input->descriptor);
    free(input->window.bytes);
}

static size_t at_most(size_t size, uint64_t limit) {
    return size < limit ? size : (size_t)limit;
}

static void move_window(McapInput *input, uint64_t offset, size_t size) {
    input->window_start = offset;
    input->window.size = 0;
    input->work += size;
    uint8_t *bytes = mcap_extend(&input->window, size);
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(input->descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (got <= 0) {
            got = (ssize_t)at_most(size - done, SECTOR_SIZE - (offset + done) % SECTOR_SIZE);
            memset(bytes + done, 0, (size_t)got);
        }
        done += (size_t)got;
    }
}

McapCursor mcap_input_view(McapInput *input, uint64_t offset, size_t size) {
    if (offset >= input->size)
        return (McapCursor){.at = input->window.bytes};
    size = at_most(size, input->size - offset);
    if (offset < input->window_start || offset + size > input->window_start + input->window.size)
        move_window(input, offset, at_most(size + MCAP_WINDOW_SIZE, input->size - offset));
    return (McapCursor){.at = input->window.bytes + (offset - input->window_start), .left = size};
}

uint32_t mcap_input_crc(McapInput *input, uint32_t crc, uint64_t start, uint64_t end) {
    for (; start < end; start += MCAP_WINDOW_SIZE) {
        McapCursor piece = mcap_input_view(input, start, at_most(MCAP_WINDOW_SIZE, end - start));
        crc = mcap_crc(crc, piece.at, piece.left);
        input->work += piece.left;
    }
    return crc;
}

McapFrame mcap_input_frame(McapInput *input, uint64_t start, uint64_t limit) {
    McapCursor prefix = mcap_input_view(input, start, MCAP_PREFIX_SIZE);
    McapFrame frame = {.start = start, .body = start + MCAP_PREFIX_SIZE};
    frame.opcode = (uint8_t)mcap_take_number(&prefix, 1);
    frame.length = mcap_take_number(&prefix, 8);
    frame.fits = !prefix.overrun && frame.body <= limit && frame.length <= limit - frame.body;
    return frame;
}
