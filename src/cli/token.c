#include "cli/people.h"

#include <stdio.h>
#include <stdlib.h>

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
