// The edits that a world keeps, for those who must make them again.
#include "base/memory.h"
#include "host/host_state.h"

#include <string.h>

void *message_copy(const ProtobufCMessage *message) {
    uint8_t *bytes = memory_new(protobuf_c_message_get_packed_size(message) + 1, 1);
    void *copy = protobuf_c_message_unpack(message->descriptor, NULL,
                                           protobuf_c_message_pack(message, bytes), bytes);
    free(bytes);
    return memory_checked(copy);
}

static bool outdates(const Gpool__Edit *edit, const Gpool__Edit *earlier) {
    return edit->action == ACTION(RESET) ||
           (strcmp(edit->name, earlier->name) == 0 &&
            (edit->action == ACTION(REMOVE) ||
             (edit->action == ACTION(MOVE) && earlier->action == ACTION(MOVE))));
}

void history_add(History *history, const Gpool__Edit *edit) {
    size_t kept = 0;
    bool was_added = false;
    for (size_t i = 0; i < history->count; i++) {
        Gpool__Edit *earlier = history->edits[i];
        // The removal of one of the scene's own obstacles stays, whatever takes its name later.
        if (!outdates(edit, earlier) ||
            (earlier->action == ACTION(REMOVE) && edit->action != ACTION(RESET))) {
            history->edits[kept++] = earlier;
            continue;
        }
        was_added |= earlier->action == ACTION(ADD);
        gpool__edit__free_unpacked(earlier, NULL);
    }
    history->edits = memory_reserve(history->edits, &history->capacity, kept + 1, sizeof(void *));
    if (edit->action == ACTION(ADD) || edit->action == ACTION(MOVE) ||
        (edit->action == ACTION(REMOVE) && !was_added))
        history->edits[kept++] = message_copy(&edit->base);
    history->count = kept;
    if (history->latest)
        gpool__edit__free_unpacked(history->latest, NULL);
    history->latest = message_copy(&edit->base);
}

void history_clear(History *history) {
    for (size_t i = 0; i < history->count; i++)
        gpool__edit__free_unpacked(history->edits[i], NULL);
    if (history->latest)
        gpool__edit__free_unpacked(history->latest, NULL);
    free(history->edits);
}

Gpool__Witness *draft_edits(const Host *host, Scratch *scratch) {
    Gpool__Witness *witness = scratch_new(scratch, 1, sizeof *witness);
    gpool__witness__init(witness);
    witness->revision = host->world->view->revision;
    witness->has_edits = true;
    witness->n_edits = host->history.count;
    witness->edits = host->history.edits;
    witness->latest = host->history.latest;
    return witness;
}
