// What each path answers. Only the page's own files and /healthz are given without a token.
#include "base/memory.h"
#include "base/text.h"
#include "web/front.h"
#include "web/page_files.h"
#include "web/token.h"

#include <netinet/in.h>
#include <string.h>
#include <strings.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

static const char *const GUARDED_PATHS[] = {"/status", "/metrics", "/events", NULL};

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned code, const char *type,
                               struct MHD_Response *response) {
    static const char *const headers[][2] = {
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy",
         "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Accel-Buffering", "no"}, // or nginx would hold the events back
        {"X-Content-Type-Options", "nosniff"}};
    memory_checked(response);
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, "Content-Type", type);
    if (code == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (code == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", "GET, HEAD");
    enum MHD_Result queued = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return queued;
}

// Takes over the text.
static enum MHD_Result respond_with(struct MHD_Connection *connection, unsigned code,
                                    const char *type, char *text) {
    return respond(connection, code, type,
                   MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE));
}

static enum MHD_Result say(struct MHD_Connection *connection, unsigned code, const char *line) {
    return respond_with(connection, code, PLAIN_TEXT, string_format("%s\n", line));
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const char *path) {
    static const char *const endings[] = {".html", ".js", ".css", ".svg", NULL};
    static const char *const types[] = {PLAIN_TEXT, "text/html; charset=utf-8",
                                        "text/javascript; charset=utf-8", "text/css; charset=utf-8",
                                        "image/svg+xml"};
    const char *name = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    for (const BuiltIn *file = PAGE_FILES; file->name; file++)
        if (strcmp(file->name, name) == 0)
            return respond_with(connection, MHD_HTTP_OK,
                                types[text_find(strrchr(name, '.'), endings) + 1],
                                string_copy(file->text));
    return say(connection, MHD_HTTP_NOT_FOUND,
               "there is no such page; try /, /healthz, /status, /metrics or /events");
}

static enum MHD_Result send_report(const Exchange *exchange) {
    json_t *status = report_status(exchange->front, exchange->visitor);
    char *text = NULL;
    size_t size = 0;
    FILE *output = memory_checked(open_memstream(&text, &size));
    bool metrics = exchange->route == ROUTE_METRICS;
    if (metrics) {
        write_metrics(output, status);
    } else {
        json_dumpf(status, output, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
        fputc('\n', output);
    }
    fclose(output);
    json_decref(status);
    return respond_with(exchange->connection, MHD_HTTP_OK,
                        metrics ? "text/plain; version=0.0.4; charset=utf-8" : "application/json",
                        text);
}

static enum MHD_Result turn_away(Front *front, struct MHD_Connection *connection,
                                 const char *line) {
    front->drops[WEB_DROP_CROWDED]++;
    return say(connection, MHD_HTTP_TOO_MANY_REQUESTS, line);
}

_Static_assert(MOST_STREAMS == 2000 && MOST_FEEDS == 256, "the refusals name them");

static enum MHD_Result send_events(Exchange *exchange) {
    Front *front = exchange->front;
    struct MHD_Connection *connection = exchange->connection;
    const char *world = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "world");
    const char *folder = world ? visitor_find_world(front, exchange->visitor, world) : NULL;
    if (world && !folder)
        return say(connection, MHD_HTTP_NOT_FOUND, "there is no such world that you may see");
    if (visitor_is_over_quota(front, exchange->visitor))
        return turn_away(front, connection,
                         "your team has as many pages open as its quota has agents; close one");
    if (front->stream_count == MOST_STREAMS)
        return turn_away(front, connection, "2000 pages are open, which is the most; try later");
    if (world && !(exchange->feed = feed_join(front, world, folder)))
        return turn_away(front, connection,
                         "256 worlds are being watched, which is the most; try later");
    front->stream_count++;
    caller_renew(front, connection, false);
    return respond(connection, MHD_HTTP_OK, "text/event-stream", stream_open(exchange));
}

static enum MHD_Result refuse_token(Front *front, struct MHD_Connection *connection) {
    front->drops[WEB_DROP_WRONG_TOKEN]++;
    return say(connection, MHD_HTTP_UNAUTHORIZED,
               front_is_of_bridge(front)
                   ? "this needs a token that works; the bridge printed its link when it started"
                   : "this needs a token that works; `ghostpool token` prints your link");
}

static enum MHD_Result answer_judged(Exchange *exchange) {
    struct MHD_Connection *connection = exchange->connection;
    const Visitor *visitor = exchange->visitor;
    if (visitor->judged < exchange->arrived)
        return say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "the server does not answer");
    if (visitor->admission == ADMISSION_UNKNOWN)
        return refuse_token(exchange->front, connection);
    if (visitor->admission == ADMISSION_ELSEWHERE)
        return say(connection, MHD_HTTP_FORBIDDEN, "your team may not see this bridge's world");
    caller_renew(exchange->front, connection, true);
    return exchange->route == ROUTE_EVENTS ? send_events(exchange) : send_report(exchange);
}

static Peer peer_of(struct MHD_Connection *connection) {
    const struct sockaddr *address =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    if (address->sa_family == AF_INET)
        return ((const struct sockaddr_in *)address)->sin_addr.s_addr;
    const struct in6_addr *six = &((const struct sockaddr_in6 *)address)->sin6_addr;
    Peer peer = 0;
    memcpy(&peer, six->s6_addr + (IN6_IS_ADDR_V4MAPPED(six) ? sizeof peer : 0), sizeof peer);
    return peer;
}

// Every request is judged afresh, so a token stops working the moment that it is revoked.
static enum MHD_Result await_admission(Front *front, struct MHD_Connection *connection,
                                       GuardedRoute route, void **state) {
    const char *header = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Authorization");
    if (!header || strncasecmp(header, "Bearer ", 7) != 0 || !token_is_well_formed(header + 7))
        return refuse_token(front, connection);
    Visitor *visitor = visitor_enter(front, header + 7, peer_of(connection));
    if (!visitor)
        return turn_away(front, connection, "too many tokens are being checked; try again");
    Exchange *exchange = *state = memory_copy(&(Exchange){.front = front,
                                                          .connection = connection,
                                                          .route = route,
                                                          .visitor = visitor,
                                                          .arrived = front->now},
                                              sizeof *exchange);
    LIST_INSERT_HEAD(&front->exchanges, exchange, link);
    exchange_suspend(exchange);
    return MHD_YES;
}

enum MHD_Result route_request(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **exchange) {
    (void)version, (void)upload;
    Front *front = context;
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return say(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "this page only shows; use GET");
    if (!*exchange || *upload_size > 0) { // answering this early would close the connection
        *exchange = front;
        *upload_size = 0;
        return MHD_YES;
    }
    if (*exchange != front)
        return answer_judged(*exchange);
    int route = text_find(path, GUARDED_PATHS);
    if (route >= 0)
        return await_admission(front, connection, (GuardedRoute)route, exchange);
    if (strcmp(path, "/healthz") != 0)
        return send_file(connection, path);
    const char *trouble = front_trouble(front);
    return trouble ? say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, trouble)
                   : say(connection, MHD_HTTP_OK, "ok");
}

void conclude_request(void *context, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode why) {
    Front *front = context;
    Exchange *exchange = *state;
    if (!exchange || *state == front)
        return;
    front->drops[WEB_DROP_STALLED] += why == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED;
    if (exchange->streaming) {
        front->stream_count--;
        caller_renew(front, connection, true);
    }
    if (exchange->feed)
        exchange->feed->browsers--;
    value_release(exchange->sending);
    visitor_leave(front, exchange->visitor);
    LIST_REMOVE(exchange, link);
    free(exchange);
}
