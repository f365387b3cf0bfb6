#include "net/pieces.h"

#include <stdlib.h>
#include <string.h>

Gpool__Piece piece_at(const uint8_t *bytes, size_t size, size_t offset) {
    Gpool__Piece piece = GPOOL__PIECE__INIT;
    piece.size = size;
    piece.offset = offset;
    piece.data.len = size - offset < PIECE_SIZE ? size - offset : PIECE_SIZE;
    piece.data.data = (uint8_t *)bytes + offset;
    return piece;
}

void assembly_clear(Assembly *assembly) {
    free(assembly->bytes);
    *assembly = (Assembly){0};
}

const uint8_t *assembly_add(Assembly *assembly, const Gpool__Piece *piece) {
    if (!piece || piece->data.len == 0 || piece->size > LARGEST_WHOLE)
        return NULL;
    if (piece->offset == 0) {
        assembly_clear(assembly);
        if (piece->data.len == piece->size)
            return piece->data.data;
        *assembly = (Assembly){malloc(piece->size), piece->size, 0};
    }
    if (!assembly->bytes || piece->size != assembly->size || piece->offset != assembly->filled ||
        piece->data.len > assembly->size - assembly->filled) {
        assembly_clear(assembly);
        return NULL;
    }
    memcpy(assembly->bytes + assembly->filled, piece->data.data, piece->data.len);
    assembly->filled += piece->data.len;
    return assembly->filled == assembly->size ? assembly->bytes : NULL;
}
