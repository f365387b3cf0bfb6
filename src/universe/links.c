#include "universe/links.h"

#include "net/frontier.h"
#include "net/region_keys.h"

void link_add(HostedWorld *world, HostedWorld *neighbour, int side, double at) {
    world->links[side] = (WorldLink){neighbour, at};
    neighbour->links[side ^ 1] = (WorldLink){world, at};
}

static void link_remove(HostedWorld *world, int side) {
    world->links[side].neighbour->links[side ^ 1] = (WorldLink){0};
    world->links[side] = (WorldLink){0};
}

static int side_of(const HostedWorld *world, const HostedWorld *neighbour) {
    for (int side = 0; side < SIDES; side++)
        if (world->links[side].neighbour == neighbour)
            return side;
    return -1;
}

void links_rest_region(Universe *universe, HostedWorld *world) {
    HostedWorld *worlds[MOST_PROVINCES];
    for (size_t i = 0, count = linked_worlds(world, worlds); i < count; i++)
        world_rest(universe, worlds[i]);
    region_dissolve(world);
}

void links_forget(HostedWorld *world) {
    region_dissolve(world);
    for (int side = 0; side < SIDES; side++)
        if (world->links[side].neighbour)
            link_remove(world, side);
}

static bool check_side(const Errand *errand, const HostedWorld *world, int side, double at) {
    const WorldLink *taken = &world->links[side], *opposite = &world->links[side ^ 1];
    if (taken->neighbour)
        errand_refuse(errand, CAUSE(EXISTS), "'%s' already has '%s' to its %s; unlink them first",
                      world->name, taken->neighbour->name, side_name(side));
    else if (opposite->neighbour && (side % 2 ? at - opposite->at : opposite->at - at) < 1)
        errand_refuse(errand, CAUSE(BAD_INPUT),
                      "that leaves '%s' no water, as its %s border is at %g m; go at least 1 m %s "
                      "of that",
                      world->name, side_name(side ^ 1), opposite->at, side_name(side));
    else
        return true;
    return false;
}

static bool check_new_link(const Errand *errand, HostedWorld *other,
                           const Gpool__Frontier *frontier) {
    HostedWorld *world = errand->world, *worlds[MOST_PROVINCES];
    size_t count = linked_worlds(other, worlds);
    bool together = false;
    for (size_t i = 0; i < count; i++)
        together |= worlds[i] == world;
    if (other == world)
        errand_refuse(errand, CAUSE(BAD_INPUT), "a world cannot be its own neighbour");
    else if (side_of(world, other) >= 0)
        errand_refuse(errand, CAUSE(EXISTS), "'%s' and '%s' are linked already; unlink them first",
                      world->name, other->name);
    else if ((unsigned)frontier->side >= SIDES || !(fabs(frontier->at) <= WORLD_REACH))
        errand_refuse(errand, CAUSE(BAD_INPUT), "that border is on no side, or outside the world");
    else if (!together && count + linked_worlds(world, worlds) > MOST_PROVINCES)
        errand_refuse(errand, CAUSE(QUOTA), "at most %d worlds can be linked to each other",
                      MOST_PROVINCES);
    else
        return check_side(errand, world, (int)frontier->side, frontier->at) &&
               check_side(errand, other, (int)frontier->side ^ 1, frontier->at);
    return false;
}

bool may_restart_region(const Errand *errand, HostedWorld *member, bool force) {
    const Universe *universe = errand->universe;
    HostedWorld *worlds[MOST_PROVINCES];
    for (size_t i = 0, count = linked_worlds(member, worlds); i < count; i++) {
        Errand there = *errand;
        there.world = worlds[i];
        if (!errand_check_lock(&there))
            return false;
        for (size_t j = 0; !force && j < universe->clients.count; j++) {
            const Client *client = universe->clients.items[j];
            if (client->world != worlds[i] || !client->robot[0] ||
                !client_is_present(universe, client))
                continue;
            errand_refuse(errand, CAUSE(UNSAFE),
                          "that restarts '%s', where %s is driving '%s'; wait, or link or "
                          "unlink with --force",
                          worlds[i]->name, client->person->who, client->robot);
            return false;
        }
    }
    return true;
}

static HostedWorld *find_neighbour(const Errand *errand) {
    const Person *person = errand->client->person;
    const Gpool__Frontier *frontier = errand->request->link->frontier;
    const char *name = frontier ? frontier->neighbour : "";
    HostedWorld *other = world_find(errand->universe, person, name);
    if (!other)
        errand_refuse(errand, CAUSE(NOT_FOUND),
                      "there is no world '%s'; `ghostpool world list` shows those that you can see",
                      name);
    else if (other->team != errand->world->team)
        errand_refuse(errand, CAUSE(FORBIDDEN),
                      "'%s' and '%s' are different teams'; only one team's worlds can be linked",
                      errand->world->full_name, other->full_name);
    else if (person->team != other->team && person->role != ROLE(ADMIN))
        errand_refuse(errand, CAUSE(FORBIDDEN), "only the team '%s' may link or unlink its worlds",
                      other->team->name);
    else
        return other;
    return NULL;
}

void answer_link(const Errand *errand) {
    const Gpool__Link *asked = errand->request->link;
    HostedWorld *world = errand->world, *other = find_neighbour(errand);
    if (other && asked->unlink && side_of(world, other) < 0) {
        errand_refuse(errand, CAUSE(NOT_FOUND), "'%s' and '%s' are not linked", world->name,
                      other->name);
        return;
    }
    if (!other || !(asked->unlink || check_new_link(errand, other, asked->frontier)) ||
        !may_restart_region(errand, world, asked->force) ||
        !may_restart_region(errand, other, asked->force))
        return;
    links_rest_region(errand->universe, world);
    links_rest_region(errand->universe, other);
    Change *change = change_new(errand->universe->store);
    if (asked->unlink) {
        link_remove(world, side_of(world, other));
        change_add(change, "DELETE FROM links WHERE world IN (?1, ?2) AND neighbour IN (?1, ?2)",
                   "ii", world->id, other->id);
    } else {
        link_add(world, other, (int)asked->frontier->side, asked->frontier->at);
        change_add(change, "INSERT INTO links VALUES(?, ?, ?, ?)", "iiif", world->id, other->id,
                   (int64_t)asked->frontier->side, asked->frontier->at);
    }
    change_audit(change, errand->client->person->who, asked->unlink ? "unlink" : "link",
                 world->full_name, other->name);
    errand_commit(errand, change, NULL);
}

void answer_false_news(const Errand *errand) {
    errand_refuse(errand, CAUSE(FORBIDDEN), "only the server itself tells a world of its borders");
}

void links_describe(const HostedWorld *world, Gpool__WorldStatus *status, LinksDraft *draft) {
    status->frontiers = draft->list;
    status->border = region_status_of(world);
    for (int side = 0; side < SIDES; side++) {
        if (!world->links[side].neighbour)
            continue;
        Gpool__Frontier *frontier = draft->list[status->n_frontiers++] = &draft->frontiers[side];
        gpool__frontier__init(frontier);
        frontier->neighbour = world->links[side].neighbour->name;
        frontier->side = (Gpool__Frontier__Side)side;
        frontier->at = world->links[side].at;
    }
}
