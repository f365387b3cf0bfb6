#include "cli/web_options.h"

bool read_web_options(const Arguments *arguments, WebOptions *options, Error *error) {
    *options =
        (WebOptions){option_text(arguments, "http"), option_text(arguments, "tls-cert"),
                     option_text(arguments, "tls-key"), option_text(arguments, "http-insecure"),
                     option_text(arguments, "http-public")};
    if (options->listen)
        return listener_plan(options, &(WebAddress){0}, error);
    if (options->certificate || options->key || options->insecure || options->public_address)
        return FAIL(error, ERROR_INPUT, "say where the page is served, with --http HOST:PORT");
    return true;
}
