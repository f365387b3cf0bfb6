#include "net/packet.h"

#include <stdlib.h>

bool outlet_send(const Outlet *outlet, const ProtobufCMessage *message) {
    uint8_t small[4096];
    size_t size = protobuf_c_message_get_packed_size(message);
    uint8_t *bytes = size <= sizeof small ? small : malloc(size);
    bool sent =
        bytes && outlet->send(outlet->context, bytes, protobuf_c_message_pack(message, bytes));
    if (bytes != small)
        free(bytes);
    return sent;
}

typedef struct {
    Unpacker *unpacker;
    size_t budget;
} Allowance;

static void *take(void *context, size_t size) {
    Allowance *allowance = context;
    Unpacker *unpacker = allowance->unpacker;
    size = (size + 15) & ~(size_t)15;
    if (size <= sizeof unpacker->room - unpacker->used) {
        unpacker->used += size;
        return unpacker->room + unpacker->used - size;
    }
    unpacker->spilled_bytes += size + 16;
    void **block = unpacker->spilled_bytes <= allowance->budget ? malloc(size + 16) : NULL;
    if (!block)
        return NULL;
    *block = unpacker->spilled;
    unpacker->spilled = block;
    return (uint8_t *)block + 16;
}

static void keep(void *context, void *memory) {
    (void)context, (void)memory;
}

void *unpack(Unpacker *unpacker, const ProtobufCMessageDescriptor *type, const uint8_t *bytes,
             size_t size) {
    unpacker_clear(unpacker);
    Allowance allowance = {unpacker, (1 << 20) + 32 * size};
    return protobuf_c_message_unpack(type, &(ProtobufCAllocator){take, keep, &allowance}, size,
                                     bytes);
}

void unpacker_clear(Unpacker *unpacker) {
    while (unpacker->spilled) {
        void *block = unpacker->spilled;
        unpacker->spilled = *(void **)block;
        free(block);
    }
    unpacker->used = unpacker->spilled_bytes = 0;
}
