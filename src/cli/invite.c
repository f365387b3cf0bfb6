// invite and revoke.
#include "cli/people.h"
#include "net/roles.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool send_invitation(const Arguments *arguments, Connection *connection, Error *error) {
    const char *path = new_file_path(arguments, error), *team = option_text(arguments, "team");
    const char *name = option_text(arguments, "name"), *key = option_text(arguments, "public-key");
    static const char *const choices[] = {"spectator", "member", "admin", "node", NULL};
    static const Gpool__Role roles[] = {GPOOL__ROLE__ROLE_SPECTATOR, GPOOL__ROLE__ROLE_MEMBER,
                                        GPOOL__ROLE__ROLE_ADMIN, GPOOL__ROLE__ROLE_NODE};
    int role = 1;
    Identity admin, guest = {0};
    if (!path || !option_choice(arguments, "role", choices, &role, error) ||
        !server_read_identity(arguments, &admin, error))
        return false;
    bool is_node = roles[role] == GPOOL__ROLE__ROLE_NODE;
    if (!team && is_node)
        team = "admin";
    if (!team)
        return FAIL(error, ERROR_INPUT, "say which team, with --team NAME");
    if (key && !key_is_valid(key))
        return FAIL(
            error, ERROR_INPUT,
            "that is not a public key; give the 40 characters that `ghostpool keygen` printed");
    char hash[HASH_TEXT_SIZE] = "";
    if (key) { // the file is to hold no secret, so they make their own token too
        memcpy(guest.public_key, key, KEY_TEXT_SIZE);
    } else {
        identity_make_keys(guest.public_key, guest.secret_key);
        if (!is_node)
            give_token(&guest, hash);
    }
    const char *file = basename(path);
    snprintf(guest.name, sizeof guest.name, "%.*s", (int)strcspn(file + 1, ".") + 1, file);
    if (!write_identity(path, &guest, error)) // first, so that no key is admitted and then lost
        return false;
    Gpool__Person person = GPOOL__PERSON__INIT;
    person.name = name ? (char *)name : guest.name;
    person.team = (char *)team;
    person.role = roles[role];
    person.key = guest.public_key;
    person.token_hash = hash;
    const Gpool__Reply *reply =
        connection_call(connection, ASK(NULL, INVITE, &person, INVITED), SERVER_PATIENCE, error);
    if (!reply || !reply->invited->person) {
        unlink(path);
        return reply && FAIL(error, ERROR_LINK, "the server's answer is incomplete");
    }
    snprintf(guest.name, sizeof guest.name, "%s", reply->invited->person->name);
    snprintf(guest.team, sizeof guest.team, "%s", team);
    snprintf(guest.role, sizeof guest.role, "%s", role_name(person.role));
    snprintf(guest.server, sizeof guest.server, "%s", reply->invited->server);
    memcpy(guest.server_key, admin.server_key, KEY_TEXT_SIZE);
    note_page(&guest, reply->invited->page);
    notify(&NOTIFY_STDERR, "invited %s/%s as %s, at %s; give them %s%s", team, guest.name,
           guest.role, guest.server, path,
           guest.page[0] ? ", which also has their link to the page" : "");
    return write_identity(path, &guest, error);
}

static bool invite(const Arguments *arguments, Error *error) {
    return server_talk(arguments, send_invitation, error);
}

const Command INVITE_COMMAND = {
    "invite",
    "",
    0,
    0,
    "Admits a person to a team, and writes their identity file",
    {SERVER_OPTIONS,
     {"team", "NAME", "it is made if it is new; a node with none serves every team"},
     {"role", "member|spectator|admin|node", "what they may do (member)"},
     {"out", "FILE", "where their identity goes"},
     {"name", "NAME", "theirs (the file's name)"},
     {"public-key", "KEY", "their own, so that the file holds no secret"}},
    invite};

static bool revoke_person(const Arguments *arguments, Error *error) {
    Identity theirs;
    Gpool__Person person = read_person(arguments->operands[0], &theirs);
    return server_ask(arguments, ASK(NULL, REVOKE, &person, DONE), error);
}

const Command REVOKE_COMMAND = {
    "revoke",         "TEAM/NAME|KEY|FILE", 1, 1, "Shuts a person out, and cuts their connections",
    {SERVER_OPTIONS}, revoke_person};
