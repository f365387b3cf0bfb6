// A far world tells all its edits each time. Those that the replica has made are not made again.
#include "base/memory.h"
#include "host/following.h"

#include <string.h>

static bool are_alike(const Gpool__Edit *a, const Gpool__Edit *b) {
    bool alike = a->action == b->action && strcmp(a->name, b->name) == 0 &&
                 strcmp(a->definition, b->definition) == 0 && a->n_files == b->n_files;
    for (size_t i = 0; alike && i < a->n_files; i++)
        alike = strcmp(a->files[i]->hash, b->files[i]->hash) == 0;
    return alike;
}

static bool places(const Gpool__Witness *edits, const char *name) {
    for (size_t i = edits->n_edits; i-- > 0;)
        if (edits->edits[i]->action != ACTION(ADD) && strcmp(edits->edits[i]->name, name) == 0)
            return true;
    return false;
}

// What takes the world from its history to these edits, or false if it must start from its scene.
// A move says where an obstacle starts, so making it again does no harm.
static bool list_news(const History *history, const Gpool__Witness *edits, Gpool__Edit **news,
                      size_t *count) {
    size_t next = 0;
    for (size_t i = 0; i < history->count; i++) {
        const Gpool__Edit *made = history->edits[i];
        if (made->action == ACTION(MOVE)) {
            if (!places(edits, made->name))
                return false;
            continue;
        }
        while (next < edits->n_edits && edits->edits[next]->action == ACTION(MOVE))
            news[(*count)++] = edits->edits[next++];
        if (next == edits->n_edits || !are_alike(made, edits->edits[next++]))
            return false;
    }
    while (next < edits->n_edits)
        news[(*count)++] = edits->edits[next++];
    return true;
}

static void copy_history(History *history, const Gpool__Witness *edits) {
    history_clear(history);
    *history = (History){edits->n_edits, edits->n_edits, memory_new(edits->n_edits, sizeof(void *)),
                         edits->latest ? message_copy(&edits->latest->base) : NULL};
    for (size_t i = 0; i < edits->n_edits; i++)
        history->edits[i] = message_copy(&edits->edits[i]->base);
}

bool follow_edits(Host *host, const Gpool__Witness *edits, Error *error) {
    World *world = host->world;
    Gpool__Edit **news = memory_new(edits->n_edits, sizeof(void *));
    size_t count = 0;
    bool made = (list_news(&host->history, edits, news, &count) &&
                 apply_edits_to(world, world->view, host->asset_folder, news, count,
                                edits->revision, error)) ||
                apply_edits(world, host->asset_folder, edits->edits, edits->n_edits,
                            edits->revision, error);
    free(news);
    copy_history(&host->history, edits);
    return made;
}
