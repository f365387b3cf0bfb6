// Carries requests from the server to this node's worlds, and their replies back.
#include "net/pieces.h"
#include "node/state.h"

#include <string.h>

enum { MOST_FETCHES = 256 };

void carry_to_world(Node *node, const Lodger *lodger, const Badge *badge, const void *bytes,
                    size_t size) {
    node->dropped +=
        !world_socket_send(node->to_worlds, lodger->order->epoch << 8 | 1, badge, bytes, size);
}

void carry_request(Node *node, const Gpool__Carried *carried) {
    Lodger *lodger = lodger_find(node, carried->epoch);
    Badge badge;
    if (!lodger || !carried->piece || carried->badge.len != sizeof badge) {
        node->dropped++;
        return;
    }
    memcpy(&badge, carried->badge.data, sizeof badge);
    ProtobufCBinaryData data = carried->piece->data;
    const Gpool__Request *request =
        unpack(&node->unpacker, &gpool__request__descriptor, data.data, data.len);
    if (request && request->body_case == GPOOL__REQUEST__BODY_EDIT && request->edit->n_files > 0 &&
        worker_backlog(node->fetcher) < node->count + MOST_FETCHES)
        cache_fetch(node, lodger, request->edit->files, request->edit->n_files, carried);
    else
        carry_to_world(node, lodger, &badge, data.data, data.len);
}

static bool send_in_pieces(Node *node, uint64_t epoch, Badge *badge, const uint8_t *bytes,
                           size_t size) {
    bool is_picture = badge->body == GPOOL__REPLY__BODY_SEEN ||
                      badge->body == GPOOL__REPLY__BODY_SONAR_ECHO ||
                      badge->body == GPOOL__REPLY__BODY_PICTURES;
    Gpool__Carried carried = GPOOL__CARRIED__INIT;
    carried.epoch = epoch;
    carried.badge = (ProtobufCBinaryData){sizeof *badge, (uint8_t *)badge};
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_REPLY;
    message.reply = &carried;
    for (size_t offset = 0; offset < size; offset += PIECE_SIZE) {
        Gpool__Piece piece = piece_at(bytes, size, offset);
        carried.piece = &piece;
        if (!node_tell(node, is_picture ? node->picture_line : node->line, &message))
            return false;
    }
    return true;
}

bool carry_reply(Node *node, zmq_msg_t *message) {
    uint64_t route = 0;
    Badge badge;
    if (!world_socket_receive(node->to_worlds, &route, &badge, message))
        return false;
    const Lodger *lodger = lodger_find(node, route >> 8);
    // A world must not go on with an edit that the server will never store.
    if (lodger &&
        !send_in_pieces(node, route >> 8, &badge, zmq_msg_data(message), zmq_msg_size(message)) &&
        badge.body == GPOOL__REPLY__BODY_EDITED)
        process_kill(&lodger->process);
    return true;
}
