// invite, revoke, quota, keygen and accept.
#include "base/file.h"
#include "cli/server_options.h"
#include "net/roles.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool write_identity(const char *path, const Identity *identity, Error *error) {
    char text[IDENTITY_TEXT_SIZE];
    return file_replace(path, text, identity_format(identity, text), 0600, error);
}

// Someone's only copy of a key must not be overwritten.
static const char *new_file_path(const Arguments *arguments, Error *error) {
    const char *path = option_text(arguments, "out");
    if (!path)
        error_set(error, ERROR_INPUT, "say where the file goes, with --out FILE");
    else if (access(path, F_OK) == 0)
        error_set(error, ERROR_INPUT, "%s already exists; choose another name, or delete it", path);
    else
        return path;
    return NULL;
}

static bool send_invitation(const Arguments *arguments, Connection *connection, Error *error) {
    const char *path = new_file_path(arguments, error), *team = option_text(arguments, "team");
    const char *name = option_text(arguments, "name"), *key = option_text(arguments, "public-key");
    int role = GPOOL__ROLE__ROLE_MEMBER - 1;
    Identity admin, guest = {0};
    if (!path || !option_choice(arguments, "role", ROLE_NAMES, &role, error) ||
        !server_read_identity(arguments, &admin, error))
        return false;
    if (!team)
        return FAIL(error, ERROR_INPUT, "say which team, with --team NAME");
    if (key && !key_is_valid(key))
        return FAIL(
            error, ERROR_INPUT,
            "that is not a public key; give the 40 characters that `ghostpool keygen` printed");
    if (key)
        memcpy(guest.public_key, key, KEY_TEXT_SIZE);
    else
        identity_make_keys(guest.public_key, guest.secret_key);
    const char *file = basename(path);
    snprintf(guest.name, sizeof guest.name, "%.*s", (int)strcspn(file + 1, ".") + 1, file);
    if (!write_identity(path, &guest, error)) // first, so that no key is admitted and then lost
        return false;
    Gpool__Person person = GPOOL__PERSON__INIT;
    person.name = name ? (char *)name : guest.name;
    person.team = (char *)team;
    person.role = (Gpool__Role)(role + 1);
    person.key = guest.public_key;
    const Gpool__Reply *reply =
        connection_call(connection, ASK(NULL, INVITE, &person, INVITED), SERVER_PATIENCE, error);
    if (!reply || !reply->invited->person) {
        unlink(path);
        return false;
    }
    snprintf(guest.name, sizeof guest.name, "%s", reply->invited->person->name);
    snprintf(guest.team, sizeof guest.team, "%s", team);
    snprintf(guest.role, sizeof guest.role, "%s", role_name(person.role));
    snprintf(guest.server, sizeof guest.server, "%s", reply->invited->server);
    memcpy(guest.server_key, admin.server_key, KEY_TEXT_SIZE);
    notify(&NOTIFY_STDERR, "invited %s/%s as %s, at %s; give them %s", team, guest.name, guest.role,
           guest.server, path);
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
     {"team", "NAME", "it is made if it is new"},
     {"role", "ROLE", "member (the default), spectator or admin"},
     {"out", "FILE", "where their identity goes"},
     {"name", "NAME", "theirs (the file's name)"},
     {"public-key", "KEY", "their own, so that the file holds no secret"}},
    invite};

static bool revoke_person(const Arguments *arguments, Error *error) {
    const char *who = arguments->operands[0], *slash = strchr(who, '/');
    Identity theirs = {0};
    Gpool__Person person = GPOOL__PERSON__INIT;
    if (identity_read(who, &theirs, error)) {
        person.key = theirs.public_key;
    } else if (key_is_valid(who)) {
        person.key = (char *)who;
    } else {
        snprintf(theirs.team, sizeof theirs.team, "%.*s", slash ? (int)(slash - who) : 0, who);
        person.team = theirs.team;
        person.name = (char *)(slash ? slash + 1 : who);
    }
    return server_ask(arguments, ASK(NULL, REVOKE, &person, DONE), error);
}

const Command REVOKE_COMMAND = {
    "revoke",         "TEAM/NAME|KEY|FILE", 1, 1, "Shuts a person out, and cuts their connections",
    {SERVER_OPTIONS}, revoke_person};

static bool set_quota(const Arguments *arguments, Error *error) {
    Gpool__Quota quota = GPOOL__QUOTA__INIT;
    Gpool__Team team = GPOOL__TEAM__INIT;
    team.name = (char *)arguments->operands[0];
    team.quota = &quota;
    return option_number(arguments, "worlds", 1, 1e6, &quota.worlds, error) &&
           option_number(arguments, "agents", 1, 1e6, &quota.agents, error) &&
           option_number(arguments, "disk", 0.01, 1e9, &quota.disk, error) &&
           option_number(arguments, "cpu", 0.001, 1e4, &quota.cpu, error) &&
           option_number(arguments, "rate", 10, 1e9, &quota.rate, error) &&
           server_ask(arguments, ASK(NULL, SET_QUOTA, &team, DONE), error);
}

const Command QUOTA_COMMAND = {"quota",
                               "TEAM",
                               1,
                               1,
                               "Sets how much of the server a team may use",
                               {SERVER_OPTIONS,
                                {"worlds", "N", "worlds, dormant ones included"},
                                {"agents", "N", "robots and spectators at once"},
                                {"disk", "MB", "uploaded files"},
                                {"cpu", "CORES", "processor time of its worlds"},
                                {"rate", "N", "requests a second"}},
                               set_quota};

static bool keygen(const Arguments *arguments, Error *error) {
    const char *path = new_file_path(arguments, error);
    Identity own = {0};
    identity_make_keys(own.public_key, own.secret_key);
    return path && write_identity(path, &own, error) && puts(own.public_key) >= 0;
}

const Command KEYGEN_COMMAND = {"keygen",
                                "",
                                0,
                                0,
                                "Makes a key of your own, and prints its public half",
                                {{"out", "FILE", "where it goes"}},
                                keygen};

static bool accept_invitation(const Arguments *arguments, Error *error) {
    const char *invitation = arguments->operands[0], *key = arguments->operands[1];
    Identity whole, own;
    if (!identity_read(invitation, &whole, error) || !identity_read(key, &own, error))
        return false;
    if (!whole.server_key[0] || !own.secret_key[0] || strcmp(whole.public_key, own.public_key) != 0)
        return FAIL(error, ERROR_INPUT, "%s is not an invitation for the key in %s", invitation,
                    key);
    memcpy(whole.secret_key, own.secret_key, KEY_TEXT_SIZE);
    return write_identity(key, &whole, error);
}

const Command ACCEPT_COMMAND = {"accept",
                                "INVITATION KEYFILE",
                                2,
                                2,
                                "Turns your own key's file into an identity",
                                .run = accept_invitation};
