// The options of the commands that serve the page.
#ifndef GHOSTPOOL_CLI_WEB_OPTIONS_H
#define GHOSTPOOL_CLI_WEB_OPTIONS_H

#include "cli/command.h"
#include "web/listener.h"

// clang-format off
#define WEB_OPTIONS                                                                     \
    {"http", "HOST:PORT", "serves a page for browsers, /healthz, /status and /metrics"}, \
    {"tls-cert", "FILE", "its certificate, in PEM; beyond loopback it needs one"},      \
    {"tls-key", "FILE", "that certificate's private key"},                              \
    {"http-insecure", NULL, "allows plain HTTP beyond loopback"},                       \
    {"http-public", "URL", "the page's address in links, as behind a proxy"}
// clang-format on

// The result borrows from the arguments. Fails with ERROR_INPUT.
bool read_web_options(const Arguments *arguments, WebOptions *options, Error *error);

#endif
