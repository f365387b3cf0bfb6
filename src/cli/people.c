// invite, revoke, token, quota, keygen and accept.
#include "base/file.h"
#include "base/text.h"
#include "cli/server_options.h"
#include "net/roles.h"
#include "web/token.h"

#include <stdio.h>
#include <stdlib.h>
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

static void give_token(Identity *identity, char hash[HASH_TEXT_SIZE]) {
    token_make(identity->token);
    hash_text(identity->token, hash);
}

static void note_page(Identity *identity, const char *address) {
    identity->page[0] = '\0';
    if (address[0] && identity->token[0] && text_is_printable(address))
        token_link(address, identity->token, identity->page);
}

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

// The result borrows from both.
static Gpool__Person read_person(const char *who, Identity *theirs) {
    const char *slash = strchr(who, '/');
    Gpool__Person person = GPOOL__PERSON__INIT;
    Error ignored;
    if (identity_read(who, theirs, &ignored)) {
        person.key = theirs->public_key;
    } else if (key_is_valid(who)) {
        person.key = (char *)who;
    } else {
        snprintf(theirs->team, sizeof theirs->team, "%.*s", slash ? (int)(slash - who) : 0, who);
        person.team = theirs->team;
        person.name = (char *)(slash ? slash + 1 : who);
    }
    return person;
}

static bool revoke_person(const Arguments *arguments, Error *error) {
    Identity theirs;
    Gpool__Person person = read_person(arguments->operands[0], &theirs);
    return server_ask(arguments, ASK(NULL, REVOKE, &person, DONE), error);
}

const Command REVOKE_COMMAND = {
    "revoke",         "TEAM/NAME|KEY|FILE", 1, 1, "Shuts a person out, and cuts their connections",
    {SERVER_OPTIONS}, revoke_person};

// Fails if the server does not say, since a token that works must not be replaced by accident.
static bool check_token(Connection *connection, Identity *own, bool *works, Error *error) {
    Gpool__Visit visit = GPOOL__VISIT__INIT;
    visit.token = own->token;
    *works = connection_call(connection, ASK(NULL, VISIT, &visit, STATUS), SERVER_PATIENCE, error);
    const Gpool__Reply *answer = connection->answer;
    return *works || (answer && answer->body_case == GPOOL__REPLY__BODY_REFUSAL &&
                      answer->refusal->cause == GPOOL__REFUSAL__CAUSE__FORBIDDEN);
}

// The file is written first, so that no token is put in force and then lost.
static bool renew_token(Connection *connection, const char *path, Identity *own, const char *page,
                        Error *error) {
    char hash[HASH_TEXT_SIZE];
    give_token(own, hash);
    note_page(own, page);
    Gpool__Person person = GPOOL__PERSON__INIT;
    person.token_hash = hash;
    if (!write_identity(path, own, error) ||
        !connection_call(connection, ASK(NULL, SET_TOKEN, &person, DONE), SERVER_PATIENCE, error))
        return false;
    notify(&NOTIFY_STDERR, "wrote a new token to %s; any older one no longer works", path);
    return true;
}

static bool show_token(const Arguments *arguments, Connection *connection, Error *error) {
    const char *given = option_text(arguments, "as"),
               *path = given ? given : getenv("GHOSTPOOL_IDENTITY");
    Identity own;
    const Gpool__Reply *reply =
        connection_call(connection, ASK(NULL, STATUS, NULL, STATUS), SERVER_PATIENCE, error);
    if (!reply || !identity_read(path, &own, error))
        return false;
    char page[ADDRESS_SIZE];
    snprintf(page, sizeof page, "%s", reply->status->page);
    bool works = false;
    if (!check_token(connection, &own, &works, error))
        return false;
    if ((option_text(arguments, "new") || !works) &&
        !renew_token(connection, path, &own, page, error))
        return false;
    note_page(&own, page);
    if (!own.page[0])
        notify(&NOTIFY_STDERR,
               "the server has no page (`serve --http`), but a bridge's takes this token");
    return puts(own.page[0] && !option_text(arguments, "bare") ? own.page : own.token) >= 0;
}

static bool manage_token(const Arguments *arguments, Error *error) {
    if (!option_text(arguments, "revoke"))
        return arguments->count == 0
                   ? server_talk(arguments, show_token, error)
                   : FAIL(error, ERROR_INPUT,
                          "people get their own tokens; name someone only with --revoke");
    Identity theirs;
    Gpool__Person person = GPOOL__PERSON__INIT;
    if (arguments->count > 0)
        person = read_person(arguments->operands[0], &theirs);
    return server_ask(arguments, ASK(NULL, SET_TOKEN, &person, DONE), error);
}

const Command TOKEN_COMMAND = {
    "token",
    "[TEAM/NAME|KEY|FILE]",
    0,
    1,
    "Prints your link to the server's page, or revokes one",
    {SERVER_OPTIONS,
     {"bare", NULL, "prints the token alone, as for curl or Prometheus"},
     {"new", NULL, "replaces your token, so that the old link stops working"},
     {"revoke", NULL, "ends your token or, for an admin, that person's"}},
    manage_token};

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
                                {"disk", "MB", "uploaded files and recordings"},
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
    if (!write_identity(key, &whole, error))
        return false;
    notify(&NOTIFY_STDERR, "%s is now the identity of %s/%s", key, whole.team, whole.name);
    return true;
}

const Command ACCEPT_COMMAND = {"accept",
                                "INVITATION KEYFILE",
                                2,
                                2,
                                "Turns your own key's file into an identity",
                                .run = accept_invitation};
