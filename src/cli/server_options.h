// How a command is told which server to talk to, and as whom.
#ifndef GHOSTPOOL_CLI_SERVER_OPTIONS_H
#define GHOSTPOOL_CLI_SERVER_OPTIONS_H

#include "cli/command.h"
#include "client/connection.h"

// clang-format off
#define SERVER_OPTIONS                                                          \
    {"as", "IDENTITY", "your identity file (or set GHOSTPOOL_IDENTITY)"},       \
    {"server", "tcp://HOST:PORT", "replaces the address in it, for a tunnel"}
#define FORCE_OPTION {"force", NULL, "even within 0.5 m of a live robot"}
// clang-format on

// How long a command waits for an answer, in seconds. A world may have meshes to load first.
#define SERVER_PATIENCE 120.0

bool server_read_identity(const Arguments *arguments, Identity *identity, Error *error);

// Connects, runs `talk`, and hangs up.
bool server_talk(const Arguments *arguments,
                 bool (*talk)(const Arguments *arguments, Connection *connection, Error *error),
                 Error *error);

// Asks one thing whose answer is `done`, and prints its note.
bool server_ask(const Arguments *arguments, Question question, Error *error);

#endif
