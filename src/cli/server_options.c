#include "cli/server_options.h"

#include <stdlib.h>

bool server_read_identity(const Arguments *arguments, Identity *identity, Error *error) {
    const char *path = option_text(arguments, "as");
    if (!path && !(path = getenv("GHOSTPOOL_IDENTITY")))
        return FAIL(error, ERROR_INPUT, "say who you are, with --as IDENTITY");
    return identity_load(path, option_text(arguments, "server"), identity, error);
}

static bool connect_to_server(const Arguments *arguments, Connection *connection, Error *error) {
    Identity identity;
    return server_read_identity(arguments, &identity, error) &&
           connection_open(connection, &identity, "", error);
}

bool server_talk(const Arguments *arguments,
                 bool (*talk)(const Arguments *arguments, Connection *connection, Error *error),
                 Error *error) {
    Connection connection = {0};
    bool done =
        connect_to_server(arguments, &connection, error) && talk(arguments, &connection, error);
    connection_close(&connection);
    return done;
}

bool server_ask(const Arguments *arguments, Question question, Error *error) {
    Connection connection = {0};
    const Gpool__Reply *reply = connect_to_server(arguments, &connection, error)
                                    ? connection_call(&connection, question, SERVER_PATIENCE, error)
                                    : NULL;
    if (reply && reply->body_case == GPOOL__REPLY__BODY_DONE && reply->done->note[0])
        notify(&NOTIFY_STDERR, "%s", reply->done->note);
    connection_close(&connection);
    return reply;
}
