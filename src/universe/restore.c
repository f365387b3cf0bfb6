// Reads the store into memory at the start, and founds a universe that is new.
#include "base/file.h"
#include "universe/links.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *text_at(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

static int64_t take_id(Universe *universe, sqlite3_stmt *row) {
    int64_t id = sqlite3_column_int64(row, 0);
    universe->last_id = id > universe->last_id ? id : universe->last_id;
    return id;
}

// Teams, people and worlds each start with their id.
static void *find_by_id(void *items, size_t count, sqlite3_stmt *row, int column) {
    for (size_t i = 0; i < count; i++)
        if (*((int64_t **)items)[i] == sqlite3_column_int64(row, column))
            return ((void **)items)[i];
    return NULL;
}
#define FIND(list, row, column) find_by_id((list).items, (list).count, row, column)

static void take_server(void *context, sqlite3_stmt *row) {
    Identity *own = &((Universe *)context)->own;
    snprintf(own->public_key, sizeof own->public_key, "%s", text_at(row, 0));
    snprintf(own->secret_key, sizeof own->secret_key, "%s", text_at(row, 1));
}

static void take_team(void *universe, sqlite3_stmt *row) {
    team_add(universe, take_id(universe, row), text_at(row, 1))->quota = (Quota){
        sqlite3_column_double(row, 2), sqlite3_column_double(row, 3), sqlite3_column_double(row, 4),
        sqlite3_column_double(row, 5), sqlite3_column_double(row, 6)};
}

static void take_person(void *context, sqlite3_stmt *row) {
    Universe *universe = context;
    Team *team = FIND(universe->teams, row, 1);
    if (team)
        person_add(universe, take_id(universe, row), team, text_at(row, 2),
                   (Role)sqlite3_column_int(row, 3), text_at(row, 4));
}

static void take_token(void *context, sqlite3_stmt *row) {
    Person *person = FIND(((Universe *)context)->people, row, 0);
    if (person)
        snprintf(person->token_hash, sizeof person->token_hash, "%s", text_at(row, 1));
}

static void take_world(void *context, sqlite3_stmt *row) {
    Universe *universe = context;
    Team *team = FIND(universe->teams, row, 1);
    if (!team)
        return;
    HostedWorld *world = world_add(universe, take_id(universe, row), team, text_at(row, 2));
    world->revision = (uint64_t)sqlite3_column_int64(row, 3);
    world->tick = (uint64_t)sqlite3_column_int64(row, 4);
    world->paused = sqlite3_column_int(row, 5);
    world->locked_by = FIND(universe->people, row, 6);
    snprintf(world->cause, sizeof world->cause, "%s", text_at(row, 7));
    world->set_aside = world->cause[0];
}

static void take_file(void *context, sqlite3_stmt *row) {
    HostedWorld *world = FIND(((Universe *)context)->worlds, row, 1);
    if (world)
        world_add_file(world, text_at(row, 2), text_at(row, 3),
                       (uint64_t)sqlite3_column_int64(row, 4));
}

static void take_edit(void *context, sqlite3_stmt *row) {
    Universe *universe = context;
    HostedWorld *world = FIND(universe->worlds, row, 1);
    if (!world)
        return;
    const uint8_t *bytes = sqlite3_column_blob(row, 2);
    StoredEdit stored = {take_id(universe, row),
                         gpool__edit__unpack(NULL, (size_t)sqlite3_column_bytes(row, 2), bytes)};
    if (stored.edit) {
        world_add_edit(world, stored);
    } else {
        world->set_aside = true;
        snprintf(world->cause, sizeof world->cause, "a stored edit is damaged");
    }
}

static void take_share(void *context, sqlite3_stmt *row) {
    Universe *universe = context;
    HostedWorld *world = FIND(universe->worlds, row, 0);
    Share share = {FIND(universe->teams, row, 1), (Role)sqlite3_column_int(row, 2)};
    if (world && share.team)
        LIST_ADD(world->shares, memory_copy(&share, sizeof share));
}

static void take_link(void *context, sqlite3_stmt *row) {
    Universe *universe = context;
    HostedWorld *world = FIND(universe->worlds, row, 0), *other = FIND(universe->worlds, row, 1);
    if (world && other)
        link_add(world, other, sqlite3_column_int(row, 2) & (SIDES - 1),
                 sqlite3_column_double(row, 3));
}

bool restore_state(Universe *universe, Error *error) {
    static const struct {
        const char *query;
        void (*take)(void *universe, sqlite3_stmt *row);
    } tables[] = {{"SELECT * FROM server", take_server},
                  {"SELECT * FROM teams ORDER BY id", take_team},
                  {"SELECT * FROM people ORDER BY id", take_person},
                  {"SELECT * FROM tokens", take_token},
                  {"SELECT * FROM worlds ORDER BY id", take_world},
                  {"SELECT * FROM files ORDER BY id", take_file},
                  {"SELECT * FROM edits ORDER BY id", take_edit},
                  {"SELECT * FROM shares", take_share},
                  {"SELECT * FROM links", take_link}};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (!store_read(universe->store, tables[i].query, tables[i].take, universe, error))
            return false;
    Identity *own = &universe->own;
    if (!own->secret_key[0]) {
        identity_make_keys(own->public_key, own->secret_key);
        Change *change = change_new(universe->store);
        change_add(change, "INSERT INTO server VALUES(?, ?)", "tt", own->public_key,
                   own->secret_key);
        change_commit(change, NULL, NULL);
    }
    for (size_t i = 0; i < universe->teams.count; i++)
        collect_assets(universe, universe->teams.items[i], NULL);
    return true;
}

// The admin sits at the server, so an address that means "everywhere" becomes loopback.
void local_address(const char *listening, char address[ADDRESS_SIZE]) {
    bool everywhere = strstr(listening, "//0.0.0.0:") || strstr(listening, "//[::]:");
    snprintf(address, ADDRESS_SIZE, "%s%s", everywhere ? "tcp://127.0.0.1" : "",
             everywhere ? strrchr(listening, ':') : listening);
}

static void choose_public_address(Universe *universe, const char *local) {
    const char *listening = gate_address(universe->gate);
    char host[256] = "";
    if (universe->setup.public_address)
        snprintf(universe->own.server, ADDRESS_SIZE, "%s", universe->setup.public_address);
    else if (strcmp(listening, local) != 0 && gethostname(host, sizeof host - 1) == 0)
        snprintf(universe->own.server, ADDRESS_SIZE, "tcp://%s%s", host, strrchr(listening, ':'));
    else
        snprintf(universe->own.server, ADDRESS_SIZE, "%s", listening);
}

// Whoever can write the state folder owns the server, so a lost admin.key is simply made anew.
static void found_admin(Universe *universe, Identity *admin) {
    *admin = (Identity){.name = "admin", .team = "admin", .role = "admin"};
    identity_make_keys(admin->public_key, admin->secret_key);
    memcpy(admin->server_key, universe->own.public_key, KEY_TEXT_SIZE);
    Change *change = change_new(universe->store);
    for (size_t i = universe->people.count; i-- > 0;)
        if (strcmp(universe->people.items[i]->who, "admin/admin") == 0)
            person_revoke(universe, change, universe->people.items[i]);
    change_audit(
        change, "server", "invite",
        person_admit(universe, change, admin->team, admin->name, ROLE(ADMIN), admin->public_key)
            ->who,
        "admin");
    change_commit(change, NULL, NULL);
}

bool write_admin_identity(Universe *universe, Error *error) {
    char local[ADDRESS_SIZE], *path = string_format("%s/admin.key", universe->setup.folder);
    local_address(gate_address(universe->gate), local);
    choose_public_address(universe, local);
    Identity admin;
    bool is_there = access(path, F_OK) == 0;
    if (is_there && !identity_read(path, &admin, error)) { // it may be a newer Ghostpool's
        error_prefix(error,
                     "the admin's identity cannot be used (delete it to have a new one made): ");
        free(path);
        return false;
    }
    bool is_new = !is_there || !person_find(universe, admin.public_key);
    if (is_new)
        found_admin(universe, &admin);
    bool written = !is_new && strcmp(admin.server, local) == 0;
    if (!written) {
        char text[IDENTITY_TEXT_SIZE];
        memcpy(admin.server, local, sizeof local);
        written = file_replace(path, text, identity_format(&admin, text), 0600, error);
    }
    if (written && is_new)
        notify(&universe->notifier, "wrote the admin's identity to %s", path);
    free(path);
    return written;
}
