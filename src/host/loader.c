#include "host/loader.h"

#include "base/memory.h"
#include "host/errands.h"

#include <string.h>

static const double POLLING_PERIOD = 0.005; // seconds

// It outlives the revision that wanted it, if that gives up.
typedef struct {
    Job job;
    Shelf shelf;
    bool done, wanted;
} Load;

typedef struct {
    Revision revision; // it owns the edits
    Route route;
    uint64_t id;
    Load *load; // NULL until its turn
    double since;
} Waiting;

typedef struct Loader {
    Worker *worker;
    size_t count, capacity;
    Waiting *queue;
} Loader;

static void load_free(Load *load) {
    shelf_clear(&load->shelf);
    free(load);
}

static bool work(Job *job) {
    give_way_to_the_loop();
    shelf_load(&((Load *)job)->shelf);
    return true;
}

static void finish(Job *job, bool worked) {
    (void)worked;
    Load *load = (Load *)job;
    load->done = true;
    if (!load->wanted)
        load_free(load);
}

static Shelf wants_of(const Host *host, const Revision *revision) {
    return edits_want(&(EditSite){revision->world, host->asset_folder, NULL},
                      revision->edits->edits, revision->edits->n_edits);
}

static void begin_load(Loader *loader, Waiting *waiting, Shelf wants, double now) {
    waiting->load =
        memory_copy(&(Load){{work, finish, NULL}, wants, wants.count == 0, true}, sizeof(Load));
    waiting->since = now;
    if (!waiting->load->done)
        worker_add(loader->worker, &waiting->load->job);
}

static Waiting take_out(Loader *loader, size_t index) {
    Waiting taken = loader->queue[index];
    memmove(&loader->queue[index], &loader->queue[index + 1],
            (--loader->count - index) * sizeof taken);
    return taken;
}

static void discard(Waiting *waiting) {
    gpool__witness__free_unpacked((Gpool__Witness *)waiting->revision.edits, NULL);
    if (waiting->load && waiting->load->done)
        load_free(waiting->load);
    else if (waiting->load)
        waiting->load->wanted = false;
}

// Whether one of the first `count` is for that world.
static bool comes_after(const Loader *loader, size_t count, const World *world) {
    for (size_t i = 0; i < count; i++)
        if (loader->queue[i].revision.world == world)
            return true;
    return false;
}

// A load that has begun is left to end if the newer one may need it.
static void drop_overtaken(Host *host, const World *world, bool needs_meshes, double now) {
    Loader *loader = host->loader;
    for (size_t i = loader->count; i-- > 0;) {
        const Waiting *old = &loader->queue[i];
        if (old->revision.world != world || !old->revision.overtaken || (old->load && needs_meshes))
            continue;
        Waiting taken = take_out(loader, i);
        taken.revision.overtaken(&(Call){host, &taken.route, NULL, taken.id, now});
        discard(&taken);
    }
}

void loader_submit(const Call *call, Revision revision) {
    Host *host = call->host;
    Loader *loader = host->loader;
    Shelf wants = wants_of(host, &revision);
    if (loader && revision.overtaken)
        drop_overtaken(host, revision.world, wants.count > 0, call->now);
    bool waits = loader && comes_after(loader, loader->count, revision.world);
    if (!waits && wants.count == 0) {
        revision.make(call, &(EditSite){revision.world, host->asset_folder, NULL}, revision.edits);
        return;
    }
    if (waits) // by its turn it may want less
        shelf_clear(&wants);
    if (waits && !revision.overtaken && loader->count >= MOST_WAITING_EDITS) {
        Error error;
        error_set(&error, ERROR_LINK, "%d edits already wait for a mesh to load; try again soon",
                  MOST_WAITING_EDITS);
        call_refuse(call, CAUSE(BUSY), error.text);
        return;
    }
    if (!loader)
        loader = host->loader = memory_copy(&(Loader){.worker = worker_open()}, sizeof(Loader));
    revision.edits = message_copy(&revision.edits->base);
    loader->queue =
        memory_reserve(loader->queue, &loader->capacity, loader->count + 1, sizeof(Waiting));
    Waiting *waiting = &loader->queue[loader->count++];
    *waiting = (Waiting){revision, *call->route, call->id, .load = NULL};
    if (!waits)
        begin_load(loader, waiting, wants, call->now);
}

// One whose load has not ended gets a shelf on which every mesh has failed.
static void conclude(Host *host, Waiting waiting, double now) {
    const Revision *revision = &waiting.revision;
    Shelf failed = waiting.load->done ? (Shelf){0} : wants_of(host, revision);
    for (size_t i = 0; i < failed.count; i++)
        error_set(&failed.meshes[i].error, ERROR_INPUT,
                  "the mesh of '%s' did not load in %.0f s; use one with fewer triangles",
                  failed.meshes[i].obstacle.name, LONGEST_MESH_LOAD);
    EditSite site = {revision->world, host->asset_folder,
                     waiting.load->done ? &waiting.load->shelf : &failed};
    revision->make(&(Call){host, &waiting.route, NULL, waiting.id, now}, &site, revision->edits);
    shelf_clear(&failed);
    discard(&waiting);
}

double loader_advance(Host *host, double now) {
    Loader *loader = host->loader;
    if (!loader)
        return INFINITY;
    if (worker_backlog(loader->worker) > 0)
        worker_finish(loader->worker);
    for (size_t i = 0; i < loader->count; i++) {
        Waiting *waiting = &loader->queue[i];
        if (!waiting->load && !comes_after(loader, i, waiting->revision.world))
            begin_load(loader, waiting, wants_of(host, &waiting->revision), now);
        if (waiting->load && (waiting->load->done || now >= waiting->since + LONGEST_MESH_LOAD)) {
            conclude(host, take_out(loader, i), now);
            return now; // one at a time, so that readings get their turn
        }
    }
    return loader->count > 0 ? now + POLLING_PERIOD : INFINITY;
}

bool loader_is_busy(const Host *host) {
    return host->loader && host->loader->count > 0;
}

void loader_close(Host *host) {
    Loader *loader = host->loader;
    if (!loader)
        return;
    for (size_t i = 0; i < loader->count; i++)
        discard(&loader->queue[i]);
    worker_close(loader->worker);
    free(loader->queue);
    free(loader);
    host->loader = NULL;
}
