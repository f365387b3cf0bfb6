// The insides of the process that browsers talk to, for the files of this folder. It is one thread.
//
// Whatever streams is a *topic*, of which only the newest value is kept. Values are numbered in one
// count, and a stream sends those that are newer than its last. So a browser that stalls holds one
// value, and skips to the present when it reads again.
#ifndef GHOSTPOOL_WEB_FRONT_H
#define GHOSTPOOL_WEB_FRONT_H

#include "client/connection.h"
#include "web/handover.h"

#include <jansson.h>
#include <microhttpd.h>
#include <stdio.h>
#include <sys/queue.h>

enum { MOST_STREAMS = 2000, MOST_IDLE_CALLERS = 1000 };
// With room for those that have been hung up on, and are not yet closed.
enum { MOST_CONNECTIONS = MOST_STREAMS + MOST_IDLE_CALLERS + 200 };
enum { MOST_FEEDS = 256, MOST_TOPICS = 32, TOPIC_NAME_SIZE = 32 };

// Whoever owns the page counts as lost after this many seconds without a word.
#define OWNER_SILENCE 4.0

// One server-sent event, shared by counting references.
typedef struct {
    size_t references, size;
    uint64_t number;
    char topic[TOPIC_NAME_SIZE];
    char text[];
} Value;

// The one subscription to a world, for all of its browsers.
typedef struct Feed {
    LIST_ENTRY(Feed) link;
    char *world, *folder;
    Process process;
    int input; // its lines; -1 while it is not running
    char *line;
    size_t line_length, line_capacity;
    char said[256]; // last, on its standard error
    Value *values[MOST_TOPICS];
    size_t browsers;
    double watched, restart_at;
    unsigned failures; // in a row
} Feed;

typedef enum {
    ADMISSION_PENDING,
    ADMISSION_GRANTED,
    ADMISSION_UNKNOWN,
    ADMISSION_ELSEWHERE
} Admission;

// An IPv4 address, or the network of an IPv6 one.
typedef uint64_t Peer;

// A token that is in use, for as long as it is.
typedef struct Visitor {
    LIST_ENTRY(Visitor) link;
    char token[TOKEN_TEXT_SIZE];
    Peer peer; // that first brought it
    size_t exchanges;
    double due;    // when to ask about it
    double judged; // when the question was asked that settled its admission
    Admission admission;
    Gpool__Reply *answer; // the server's; NULL for a bridge's own token
    Value *status;
} Visitor;

typedef enum { ROUTE_STATUS, ROUTE_METRICS, ROUTE_EVENTS } GuardedRoute;

// A browser's connection.
typedef struct Caller {
    TAILQ_ENTRY(Caller) link;
    int descriptor;
    bool is_idle; // it carries no stream, and has not been hung up on
} Caller;

// A request that needs a token, until its response ends.
typedef struct Exchange {
    LIST_ENTRY(Exchange) link;
    struct Front *front;
    struct MHD_Connection *connection;
    GuardedRoute route;
    Visitor *visitor;
    double arrived;
    bool suspended, streaming;
    Feed *feed; // NULL for a stream of the status alone
    uint64_t sent;
    Value *sending;
    size_t offset;
} Exchange;

typedef enum {
    WEB_DROP_SKIPPED,
    WEB_DROP_STALLED,
    WEB_DROP_WRONG_TOKEN,
    WEB_DROP_CROWDED,
    WEB_DROP_FEED_ENDED,
    WEB_DROP_CAUSES,
} WebDrop;

enum { MOST_FAMILIAR = 1024 };

typedef struct Front {
    Handover *handover;
    double now;
    Connection server; // has no channel for a bridge's own world
    Visitor *asking;   // about whom the server has yet to answer
    double asked;
    bool has_newcomer; // whom judge_visitors has not yet seen
    // The last tokens that were good. They are checked like any, but never turned away unchecked.
    char familiar[MOST_FAMILIAR][TOKEN_TEXT_SIZE];
    size_t familiar_count;
    BridgeReport report;
    double reported;
    TAILQ_HEAD(, Caller) idle_callers; // the one that came, or showed a good token, last is last
    size_t idle_count;
    LIST_HEAD(, Visitor) visitors;
    LIST_HEAD(, Exchange) exchanges;
    LIST_HEAD(, Feed) feeds;
    size_t feed_count, stream_count;
    uint64_t last_number;
    uint64_t drops[WEB_DROP_CAUSES];
} Front;

static inline bool front_is_of_bridge(const Front *front) {
    return front->handover->source.kind == SITE_OF_BRIDGE;
}

// routes.c: libmicrohttpd's callbacks, whose context is the Front.
enum MHD_Result route_request(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **exchange);
void conclude_request(void *context, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode why);

// callers.c
// libmicrohttpd's callback. A connection too many ends the one that has been idle longest.
void note_connection(void *context, struct MHD_Connection *connection, void **caller,
                     enum MHD_ConnectionNotificationCode event);
// It has shown a good token, or its stream has begun or ended.
void caller_renew(Front *front, struct MHD_Connection *connection, bool is_idle);

// streams.c
// Replaces `*place`.
void value_publish(Front *front, Value **place, const char *topic, const char *json);
void value_release(Value *value); // accepts NULL
struct MHD_Response *stream_open(Exchange *exchange);
void exchange_suspend(Exchange *exchange);
// Resumes those that have something to send, or to be answered with.
void wake_exchanges(Front *front);

// visitors.c
// Has the token judged afresh. NULL if too many strangers are waiting for that.
Visitor *visitor_enter(Front *front, const char *token, Peer peer);
void visitor_leave(Front *front, Visitor *visitor);
// Asks and takes answers, and returns when to call again.
double judge_visitors(Front *front);
// Where the server keeps a world's files ("" if it does not say); NULL if they may not see it.
const char *visitor_find_world(const Front *front, const Visitor *visitor, const char *world);
// Whether their team already has as many streams as its quota has agents.
bool visitor_is_over_quota(const Front *front, const Visitor *visitor);

// feeds.c
// NULL if there are too many. A feed goes a little after its last browser has.
Feed *feed_join(Front *front, const char *world, const char *folder);
Feed *feed_find(const Front *front, const char *world);
void feed_service(Front *front, Feed *feed, bool has_lines, bool has_said);
void keep_feeds(Front *front);

// reports.c
// NULL, or what is wrong.
const char *front_trouble(const Front *front);
json_t *report_status(const Front *front, const Visitor *visitor);

// metrics.c
// Prometheus's text format, from what report_status gave.
void write_metrics(FILE *output, const json_t *status);

#endif
