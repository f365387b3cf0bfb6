// Which worlds there are, and who may see them.
#include "base/text.h"
#include "host/bundle.h"
#include "net/region_keys.h"
#include "net/roles.h"
#include "universe/links.h"

#include <stdio.h>
#include <string.h>

HostedWorld *world_add(Universe *universe, int64_t id, Team *team, const char *name) {
    HostedWorld *world =
        memory_copy(&(HostedWorld){.id = id, .team = team, .revision = 1}, sizeof *world);
    snprintf(world->name, sizeof world->name, "%s", name);
    snprintf(world->full_name, sizeof world->full_name, "%s/%s", team->name, name);
    return LIST_ADD(universe->worlds, world);
}

void world_add_file(HostedWorld *world, const char *name, const char *hash, uint64_t size) {
    Gpool__File file = GPOOL__FILE__INIT;
    file.name = string_copy(name);
    text_make_printable(file.name);
    file.hash = string_copy(hash);
    file.size = size;
    LIST_ADD(world->files, memory_copy(&file, sizeof file));
}

void world_forget(Universe *universe, HostedWorld *world) {
    for (size_t i = 0; i < universe->clients.count; i++)
        if (universe->clients.items[i]->world == world)
            client_leave_world(universe, universe->clients.items[i]);
    world_stop(universe, world);
    links_forget(world);
    LIST_REMOVE(universe->worlds, world);
    forget_edits(world, NULL);
    for (size_t i = 0; i < world->files.count; i++)
        gpool__file__free_unpacked(world->files.items[i], NULL);
    for (size_t i = 0; i < world->shares.count; i++)
        free(world->shares.items[i]);
    free(world->files.items);
    free(world->edits.items);
    free(world->shares.items);
    free(world);
}

static Share *share_with(const HostedWorld *world, const Team *team) {
    for (size_t i = 0; i < world->shares.count; i++)
        if (world->shares.items[i]->team == team)
            return world->shares.items[i];
    return NULL;
}

Role world_role_of(const HostedWorld *world, const Person *person) {
    if (world->on_trial)
        return ROLE(NONE);
    if (person->role == ROLE(ADMIN) || person->watches_all || person->team == world->team)
        return person->role;
    const Share *share = share_with(world, person->team);
    return !share ? ROLE(NONE) : share->role < person->role ? share->role : person->role;
}

// A bare name is only ever the person's own team's, so that nobody lands in another's by accident.
HostedWorld *world_find(const Universe *universe, const Person *person, const char *name) {
    bool full = strchr(name, '/');
    for (size_t i = 0; i < universe->worlds.count; i++) {
        HostedWorld *world = universe->worlds.items[i];
        if ((full || world->team == person->team) &&
            strcmp(full ? world->full_name : world->name, name) == 0)
            return world_role_of(world, person) ? world : NULL;
    }
    return NULL;
}

void answer_create(const Errand *errand) {
    Universe *universe = errand->universe;
    const Person *person = errand->client->person;
    const Gpool__Bundle *bundle = errand->request->create;
    const char *name = errand->request->world;
    if (!errand_check_name(errand, "world", name))
        return;
    double count = 0;
    bool taken = false;
    for (size_t i = 0; i < universe->worlds.count; i++) {
        const HostedWorld *world = universe->worlds.items[i];
        count += world->team == person->team;
        taken |= world->team == person->team && strcmp(world->name, name) == 0;
    }
    if (taken) {
        errand_refuse(errand, CAUSE(EXISTS),
                      "your team already has a world '%s'; delete it, or choose another name",
                      name);
    } else if (count + 1 > person->team->quota.worlds) {
        errand_refuse(errand, CAUSE(QUOTA),
                      "your team's quota is %g worlds; delete one, or ask the admin",
                      person->team->quota.worlds);
    } else if (!bundle_is_valid(bundle->files, bundle->n_files)) {
        errand_refuse(errand, CAUSE(MALFORMED), "a world needs 1 to %d files, each with its hash",
                      MOST_BUNDLE_FILES);
    } else {
        HostedWorld *world = world_add(universe, ++universe->last_id, person->team, name);
        for (size_t i = 0; i < bundle->n_files; i++)
            world_add_file(world, bundle->files[i]->name, bundle->files[i]->hash,
                           bundle->files[i]->size);
        world->on_trial = true;
        world->creator = errand->client->id;
        world->creator_request = errand->request->id;
        memcpy(world->created_by, person->who, sizeof world->created_by);
        if (!world_wake(universe, world))
            conclude_creation(universe, world, false);
    }
}

void conclude_creation(Universe *universe, HostedWorld *world, bool loaded) {
    PlainReply room;
    if (!loaded) {
        reply_send(universe, world->creator, world->creator_request,
                   reply_refusal(&room, CAUSE(BAD_INPUT), world->cause));
        collect_assets(universe, world->team, world);
        world_forget(universe, world);
        return;
    }
    world->on_trial = false;
    Change *change = change_new(universe->store);
    change_add(change, "INSERT INTO worlds(id, team, name) VALUES(?, ?, ?)", "iit", world->id,
               world->team->id, world->name);
    for (size_t i = 0; i < world->files.count; i++)
        store_file(change, world, world->files.items[i]);
    change_audit(change, world->created_by, "create", world->full_name,
                 world->files.items[0]->name);
    reply_when_stored(universe, change, world->creator, world->creator_request,
                      reply_done(&room, world->run->said));
}

void store_file(Change *change, const HostedWorld *world, const Gpool__File *file) {
    change_add(change, "INSERT INTO files(world, name, hash, size) VALUES(?, ?, ?, ?)", "itti",
               world->id, file->name, file->hash, (int64_t)file->size);
}

static bool check_owner(const Errand *errand) {
    const Person *person = errand->client->person;
    if (person->team == errand->world->team || person->role == ROLE(ADMIN))
        return true;
    errand_refuse(errand, CAUSE(FORBIDDEN), "only the team '%s' may do that to its world",
                  errand->world->team->name);
    return false;
}

static void set_lock(HostedWorld *world, Person *person, Change *change) {
    world->locked_by = person;
    change_add(change, "UPDATE worlds SET locked_by = ? WHERE id = ?", "ii",
               person ? person->id : 0, world->id);
}

void answer_share(const Errand *errand) {
    Universe *universe = errand->universe;
    HostedWorld *world = errand->world;
    const Gpool__Share *asked = errand->request->share;
    Team *team = team_find(universe, asked->team);
    if (!check_owner(errand))
        return;
    if (!team || team == world->team || (unsigned)asked->role > ROLE(MEMBER)) {
        errand_refuse(errand, CAUSE(BAD_INPUT),
                      "cannot share with '%s'; name another team on this server, "
                      "as member or spectator",
                      asked->team);
        return;
    }
    Share *share = share_with(world, team);
    if (!share)
        share = LIST_ADD(world->shares, memory_new(1, sizeof(Share)));
    bool lowered = asked->role < share->role;
    *share = (Share){team, asked->role};
    Change *change = change_new(universe->store);
    change_add(change, "INSERT OR REPLACE INTO shares VALUES(?, ?, ?)", "iii", world->id, team->id,
               (int64_t)share->role);
    for (size_t i = 0; lowered && i < universe->clients.count; i++) {
        Client *client = universe->clients.items[i];
        if (client->world == world && client->person->team == team)
            client_leave_world(universe, client);
    }
    if (world->locked_by && world_role_of(world, world->locked_by) < ROLE(MEMBER))
        set_lock(world, NULL, change);
    char detail[2 * SHORT_NAME_SIZE];
    snprintf(detail, sizeof detail, "%s as %s", team->name, role_name(share->role));
    change_audit(change, errand->client->person->who, "share", world->full_name, detail);
    errand_commit(errand, change, NULL);
}

bool errand_check_lock(const Errand *errand) {
    const Person *holder = errand->world->locked_by;
    if (!holder || holder == errand->client->person)
        return true;
    errand_refuse(errand, CAUSE(BUSY),
                  "the world is locked by %s; wait, or end that with `world unlock --force`",
                  holder->who);
    return false;
}

void answer_lock(const Errand *errand) {
    const Gpool__Lock *asked = errand->request->lock;
    Person *person = errand->client->person;
    if (!(asked->force ? check_owner(errand) : errand_check_lock(errand)))
        return;
    Change *change = change_new(errand->universe->store);
    set_lock(errand->world, asked->locked ? person : NULL, change);
    change_audit(change, person->who, asked->locked ? "lock" : "unlock", errand->world->full_name,
                 asked->force ? "forced" : "");
    errand_commit(errand, change, NULL);
}

void answer_delete(const Errand *errand) {
    HostedWorld *world = errand->world;
    HostedWorld *linked[MOST_PROVINCES];
    bool alone = linked_worlds(world, linked) == 1;
    if (!check_owner(errand) || !may_restart_region(errand, world, alone))
        return;
    links_rest_region(errand->universe, errand->world);
    Change *change = change_new(errand->universe->store);
    change_add(change, "DELETE FROM worlds WHERE id = ?", "i", world->id);
    change_audit(change, errand->client->person->who, "delete", world->full_name, "");
    errand_commit(errand, change, NULL);
    collect_assets(errand->universe, world->team, world);
    world_forget(errand->universe, world);
}
