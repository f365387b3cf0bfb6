#include "host/loader.h"

#include "base/memory.h"
#include "host/errands.h"
#include "host/following.h"
#include "world/load.h"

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
    Load *load;        // NULL until its turn
    bool needs_worker; // known once it is the first that waits for its world
} Waiting;

typedef struct Loader {
    Worker *worker;         // NULL until the first load; it is given one at a time
    double began, deadline; // of its latest
    Shelf costs;            // of the added meshes, without their shapes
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

static Loader *loader_of(Host *host) {
    if (!host->loader)
        host->loader = memory_new(1, sizeof(Loader));
    return host->loader;
}

static EditSite site_of(const Host *host, World *world, const Shelf *shelf) {
    return (EditSite){world, host->asset_folder, shelf, following_far_view(host)};
}

static Shelf wants_of(const Host *host, const Revision *revision) {
    EditSite site = site_of(host, revision->world, NULL);
    return edits_want(&site, revision->edits->edits, revision->edits->n_edits);
}

static void note_cost(Shelf *costs, const Obstacle *obstacle, double seconds) {
    if (shelf_find(costs, obstacle))
        return;
    shelf_want(costs, obstacle_copy(obstacle));
    costs->meshes[costs->count - 1].seconds = seconds;
}

static bool is_in_use(const View *view, const Obstacle *mesh) {
    for (size_t i = 0; i < view->count; i++)
        if (same_shape(&view->obstacles[i], mesh))
            return true;
    return false;
}

// What a start would take over the added meshes. It forgets those that have gone.
static double tally_costs(Shelf *costs, const View *view) {
    double seconds = 0;
    for (size_t i = costs->count; i-- > 0;) {
        if (is_in_use(view, &costs->meshes[i].obstacle)) {
            seconds += costs->meshes[i].seconds;
            continue;
        }
        obstacle_clear(&costs->meshes[i].obstacle);
        costs->meshes[i] = costs->meshes[--costs->count];
    }
    return seconds;
}

bool loader_restore(Host *host, const Gpool__WorldStart *start, Error *error) {
    Shelf shelf = {0};
    EditSite site = site_of(host, host->world, &shelf);
    shelf = edits_want(&site, start->edits, start->n_edits);
    shelf_load(&shelf);
    for (size_t i = 0; i < shelf.count; i++)
        note_cost(&loader_of(host)->costs, &shelf.meshes[i].obstacle, shelf.meshes[i].seconds);
    bool made = apply_edits_to(&site, host->world->first_view, start->edits, start->n_edits,
                               start->revision, error);
    shelf_clear(&shelf);
    return made;
}

// A load counts until its revision is concluded, which goes by its deadline.
static bool is_loading(const Loader *loader) {
    for (size_t i = 0; i < loader->count; i++)
        if (loader->queue[i].load)
            return true;
    return loader->worker && worker_backlog(loader->worker) > 0;
}

// The worker must be idle. Another world's edits were held to the limit where they were made.
static void begin_load(Loader *loader, Waiting *waiting, Shelf wants, double now) {
    const Revision *revision = &waiting->revision;
    waiting->load = memory_copy(&(Load){{work, finish, NULL}, wants, false, true}, sizeof(Load));
    double spent = revision->overtaken ? 0 : tally_costs(&loader->costs, revision->world->view);
    loader->began = now;
    loader->deadline = now + LONGEST_MESH_LOAD - spent;
    loader->worker = loader->worker ? loader->worker : worker_open();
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
        EditSite site = site_of(host, revision.world, NULL);
        revision.make(call, &site, revision.edits);
        return;
    }
    bool begins = !waits && !is_loading(loader_of(host));
    if (!begins) // by its turn it may want less
        shelf_clear(&wants);
    if (waits && !revision.overtaken && loader->count >= MOST_WAITING_EDITS) {
        Error error;
        error_set(&error, ERROR_LINK, "%d edits already wait for a mesh to load; try again soon",
                  MOST_WAITING_EDITS);
        call_refuse(call, CAUSE(BUSY), error.text);
        return;
    }
    loader = host->loader;
    revision.edits = message_copy(&revision.edits->base);
    loader->queue =
        memory_reserve(loader->queue, &loader->capacity, loader->count + 1, sizeof(Waiting));
    Waiting *waiting = &loader->queue[loader->count++];
    *waiting = (Waiting){revision, *call->route, call->id, .load = NULL};
    if (begins)
        begin_load(loader, waiting, wants, call->now);
}

static void say_why_late(const Loader *loader, const Waiting *waiting, ShelvedMesh *mesh) {
    double allowed = greater(0, loader->deadline - loader->began);
    if (!waiting->load)
        error_set(&mesh->error, ERROR_INPUT,
                  "the mesh of '%s' cannot load until an earlier one, which took too long, has "
                  "ended; try again later",
                  mesh->obstacle.name);
    else if (allowed < LONGEST_MESH_LOAD - 1)
        error_set(&mesh->error, ERROR_INPUT,
                  "the mesh of '%s' did not load in the %.0f s left of the %.0f s that a world's "
                  "added meshes may take; remove one, or use fewer triangles",
                  mesh->obstacle.name, allowed, LONGEST_MESH_LOAD);
    else
        error_set(&mesh->error, ERROR_INPUT,
                  "the mesh of '%s' did not load in %.0f s; use one with fewer triangles",
                  mesh->obstacle.name, LONGEST_MESH_LOAD);
}

// One whose meshes have not loaded in time gets a shelf on which each has failed.
static void conclude(Host *host, Waiting waiting, double now) {
    Loader *loader = host->loader;
    const Revision *revision = &waiting.revision;
    bool loaded = waiting.load && waiting.load->done && now < loader->deadline;
    Shelf failed = loaded ? (Shelf){0} : wants_of(host, revision);
    for (size_t i = 0; i < failed.count; i++)
        say_why_late(loader, &waiting, &failed.meshes[i]);
    if (loaded && !revision->overtaken) // a single edit, with a single mesh
        note_cost(&loader->costs, &waiting.load->shelf.meshes[0].obstacle, now - loader->began);
    EditSite site = site_of(host, revision->world, loaded ? &waiting.load->shelf : &failed);
    revision->make(&(Call){host, &waiting.route, NULL, waiting.id, now}, &site, revision->edits);
    shelf_clear(&failed);
    discard(&waiting);
}

// For the first that waits for its world: begins its load if it can, and tells whether it is to be
// concluded. Nothing waits for a load that is past its deadline, as that cannot be stopped.
static bool take_turn(Host *host, Waiting *waiting, double now) {
    Loader *loader = host->loader;
    if (waiting->load)
        return waiting->load->done || now >= loader->deadline;
    if (waiting->needs_worker && is_loading(loader))
        return now >= loader->deadline;
    Shelf wants = wants_of(host, &waiting->revision);
    waiting->needs_worker = wants.count > 0;
    if (waiting->needs_worker && !is_loading(loader))
        begin_load(loader, waiting, wants, now);
    else
        shelf_clear(&wants);
    return !waiting->needs_worker;
}

double loader_advance(Host *host, double now) {
    Loader *loader = host->loader;
    if (!loader)
        return INFINITY;
    if (loader->worker && worker_backlog(loader->worker) > 0)
        worker_finish(loader->worker);
    for (size_t i = 0; i < loader->count; i++) {
        Waiting *waiting = &loader->queue[i];
        if (!comes_after(loader, i, waiting->revision.world) && take_turn(host, waiting, now)) {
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
    shelf_clear(&loader->costs);
    free(loader->queue);
    free(loader);
    host->loader = NULL;
}
