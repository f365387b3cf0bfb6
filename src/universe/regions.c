// Linked worlds at run time: what each is started with, and the messages between them.
#include "base/text.h"
#include "universe/ledger.h"
#include "universe/links.h"

#include <stdio.h>

static const double GREETING_PERIOD = 0.2, SCENERY_PERIOD = 0.25; // seconds

typedef struct {
    HostedWorld *world;
    uint64_t route; // of the run that the rest is about
    double heard, scenery_sent;
    Gpool__BorderStatus status;
    char trouble[512];
} Member;

typedef struct HostedRegion {
    Universe *universe;
    Ledger ledger;
    Member members[MOST_PROVINCES];
} HostedRegion;

static int compare_age(const void *a, const void *b) {
    int64_t first = (*(HostedWorld *const *)a)->id, second = (*(HostedWorld *const *)b)->id;
    return (first > second) - (first < second);
}

size_t linked_worlds(HostedWorld *world, HostedWorld **found) {
    size_t count = 1;
    found[0] = world;
    for (size_t i = 0; i < count * SIDES; i++) {
        HostedWorld *other = found[i / SIDES]->links[i % SIDES].neighbour;
        bool known = !other || count == MOST_PROVINCES;
        for (size_t j = 0; j < count; j++)
            known |= found[j] == other;
        if (!known)
            found[count++] = other;
    }
    qsort(found, count, sizeof(HostedWorld *), compare_age);
    return count;
}

void region_dissolve(HostedWorld *world) {
    HostedRegion *region = world->region;
    if (!region)
        return;
    for (size_t i = 0; i < region->ledger.provinces; i++)
        region->members[i].world->region = NULL;
    ledger_clear(&region->ledger);
    free(region);
}

static bool send_packed(void *context, const uint8_t *bytes, size_t size) {
    const HostedWorld *world = context;
    return world_send(world->region->universe, world, &(Badge){.connection = UINT64_MAX}, bytes,
                      size);
}

static void send_news(void *context, size_t province, Gpool__BorderNews *news) {
    const HostedRegion *region = context;
    HostedWorld *world = region->members[province].world;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.body_case = GPOOL__REQUEST__BODY_BORDER_NEWS;
    request.border_news = news;
    if (world->run && world->run->ready)
        region->universe->drops[DROP_WORLD_BUSY] +=
            !outlet_send(&(Outlet){send_packed, world}, &request.base);
}

static HostedRegion *region_of(Universe *universe, HostedWorld *world) {
    HostedWorld *worlds[MOST_PROVINCES];
    size_t count = world->region ? 0 : linked_worlds(world, worlds);
    if (count < 2)
        return world->region;
    HostedRegion *region = memory_new(1, sizeof *region);
    region->universe = universe;
    region->ledger = (Ledger){count, send_news, .context = region};
    for (size_t i = 0; i < count; i++) {
        region->members[i].world = worlds[i];
        worlds[i]->region = region;
    }
    return region;
}

static size_t place_of(const HostedWorld *world) {
    size_t place = 0;
    while (world->region->members[place].world != world)
        place++;
    return place;
}

static Gpool__Province *draft_province(HostedWorld *world, Gpool__WorldStart *start,
                                       Scratch *scratch) {
    struct {
        Gpool__Province message;
        LinksDraft links;
    } *draft = scratch_new(scratch, 1, sizeof *draft);
    Gpool__WorldStatus status = GPOOL__WORLD_STATUS__INIT;
    links_describe(world, &status, &draft->links);
    gpool__province__init(&draft->message);
    draft->message.name = world->name;
    draft->message.n_frontiers = status.n_frontiers;
    draft->message.frontiers = status.frontiers;
    draft->message.first_file = (uint32_t)start->n_files;
    draft->message.file_count = (uint32_t)world->files.count;
    for (size_t i = 0; i < world->files.count; i++)
        start->files[start->n_files++] = world->files.items[i];
    return &draft->message;
}

void region_describe(Universe *universe, HostedWorld *world, Gpool__WorldStart *start,
                     Scratch *scratch) {
    HostedRegion *region = region_of(universe, world);
    if (!region)
        return;
    size_t count = region->ledger.provinces, own = place_of(world), files = 0;
    for (size_t i = 0; i < count; i++)
        files += region->members[i].world->files.count;
    start->files = scratch_new(scratch, files, sizeof(void *));
    start->n_files = 0;
    Gpool__Region *message = start->region = scratch_new(scratch, 1, sizeof *message);
    gpool__region__init(message);
    message->own = (uint32_t)own;
    message->run = world->run->route;
    message->n_provinces = count;
    message->provinces = scratch_new(scratch, count, sizeof(void *));
    for (size_t i = own; i < own + count; i++) // its own files come first
        message->provinces[i % count] =
            draft_province(region->members[i % count].world, start, scratch);
    ledger_restart(&region->ledger, own, message, scratch);
}

static void send_scenery(HostedRegion *region, size_t to, size_t of) {
    const HostedWorld *world = region->members[of].world;
    Scratch scratch = {0};
    Gpool__Scenery scenery = GPOOL__SCENERY__INIT;
    scenery.province = (uint32_t)of;
    scenery.revision = world->revision;
    scenery.edits = scratch_new(&scratch, world->edits.count, sizeof *scenery.edits);
    for (size_t i = 0; i < world->edits.count; i++) {
        const Gpool__Edit *edit = world->edits.items[i]->edit;
        uint8_t *bytes = scratch_new(&scratch, gpool__edit__get_packed_size(edit), 1);
        scenery.edits[scenery.n_edits++] =
            (ProtobufCBinaryData){gpool__edit__pack(edit, bytes), bytes};
    }
    Gpool__BorderNews news = GPOOL__BORDER_NEWS__INIT;
    news.scenery = &scenery;
    send_news(region, to, &news);
    region->members[to].scenery_sent = region->universe->now;
    scratch_clear(&scratch);
}

void region_take_dispatch(Universe *universe, HostedWorld *world, Gpool__Dispatch *dispatch) {
    HostedRegion *region = world->region;
    if (!region || !dispatch->status)
        return;
    size_t place = place_of(world);
    Member *member = &region->members[place];
    member->route = world->run->route;
    member->heard = universe->now;
    member->status = *dispatch->status;
    member->status.base.n_unknown_fields = 0;
    snprintf(member->trouble, sizeof member->trouble, "%s", dispatch->status->trouble);
    text_make_printable(member->trouble);
    member->status.trouble = member->trouble;
    bool may_send = universe->now > member->scenery_sent + SCENERY_PERIOD;
    for (size_t i = 0; may_send && i < region->ledger.provinces && i < dispatch->n_revisions; i++)
        if (dispatch->revisions[i] && dispatch->revisions[i] < region->members[i].world->revision)
            send_scenery(region, place, i);
    ledger_take(&region->ledger, place, dispatch, universe->now);
}

Gpool__BorderStatus *region_status_of(const HostedWorld *world) {
    Member *member = world->region ? &world->region->members[place_of(world)] : NULL;
    // A run that waits to start has no route yet, and nor has a member that has never told.
    bool told = member && member->route && world->run && member->route == world->run->route;
    return told ? &member->status : NULL;
}

static void keep_region(Universe *universe, HostedRegion *region) {
    double used = -INFINITY;
    for (size_t i = 0; i < region->ledger.provinces; i++)
        if (region->members[i].world->run)
            used = greater(used, region->members[i].world->used);
    for (size_t i = 0; i < region->ledger.provinces; i++) {
        const Member *member = &region->members[i];
        HostedWorld *world = member->world;
        if (world->set_aside)
            ledger_evict(&region->ledger, i);
        else if (universe->now < used + universe->setup.dormant_after &&
                 world_wake(universe, world))
            world->used = used;
        if (world->run &&
            (member->route != world->run->route || universe->now > member->heard + GREETING_PERIOD))
            send_news(region, i, &(Gpool__BorderNews)GPOOL__BORDER_NEWS__INIT);
    }
}

void keep_regions(Universe *universe) {
    for (size_t i = 0; i < universe->worlds.count; i++) {
        const HostedWorld *world = universe->worlds.items[i];
        if (world->region && world->region->members[0].world == world)
            keep_region(universe, world->region);
    }
}
