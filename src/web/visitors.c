// Who a token is, and what they may see. The server decides, by the rules that it has for everyone.
// It is asked one question at a time and at a bounded rate, however many browsers there are.
#include "base/memory.h"
#include "net/route.h"
#include "web/front.h"
#include "web/status_json.h"
#include "web/token.h"

#include <sodium.h>
#include <string.h>

// With so many tokens waiting to be checked, an address gets only a few of as many places again.
enum { MOST_STRANGERS = 128, STRANGERS_AN_ADDRESS = 4 };

// Seconds between questions: about anyone, about one visitor, and about one who only streams.
static const double LEAST_GAP = 0.005, LEAST_OWN_GAP = 0.05, REFRESH = 0.5;
static const double LONGEST_QUESTION = 2;

static char *find_familiar(Front *front, const char token[TOKEN_TEXT_SIZE]) {
    for (size_t i = 0; i < MOST_FAMILIAR; i++)
        if (sodium_memcmp(front->familiar[i], token, TOKEN_TEXT_SIZE) == 0)
            return front->familiar[i];
    return NULL;
}

static void note_familiar(Front *front, const Visitor *visitor, bool is_good) {
    char *place = find_familiar(front, visitor->token);
    if (place && !is_good)
        sodium_memzero(place, TOKEN_TEXT_SIZE);
    else if (!place && is_good)
        memcpy(front->familiar[front->familiar_count++ % MOST_FAMILIAR], visitor->token,
               TOKEN_TEXT_SIZE);
}

Visitor *visitor_enter(Front *front, const char *token, Peer peer) {
    Visitor *visitor = NULL;
    size_t strangers = 0, neighbours = 0;
    char padded[TOKEN_TEXT_SIZE] = "";
    snprintf(padded, sizeof padded, "%s", token);
    LIST_FOREACH(visitor, &front->visitors, link) {
        if (sodium_memcmp(visitor->token, padded, sizeof padded) == 0)
            break;
        bool is_stranger = visitor->admission != ADMISSION_GRANTED;
        strangers += is_stranger;
        neighbours += is_stranger && visitor->peer == peer;
    }
    size_t places = neighbours < STRANGERS_AN_ADDRESS ? 2 * MOST_STRANGERS : MOST_STRANGERS;
    if (!visitor && strangers >= places && !find_familiar(front, padded))
        return NULL;
    if (!visitor) {
        visitor = memory_copy(&(Visitor){.peer = peer, .due = front->now, .judged = -INFINITY},
                              sizeof *visitor);
        memcpy(visitor->token, padded, sizeof padded);
        LIST_INSERT_HEAD(&front->visitors, visitor, link);
    }
    visitor->exchanges++;
    visitor->due = lesser(visitor->due, greater(front->now, visitor->judged + LEAST_OWN_GAP));
    front->has_newcomer = true;
    return visitor;
}

static void keep_answer(Visitor *visitor, Gpool__Reply *answer) {
    if (visitor->answer)
        gpool__reply__free_unpacked(visitor->answer, NULL);
    visitor->answer = answer;
}

void visitor_leave(Front *front, Visitor *visitor) {
    if (--visitor->exchanges > 0)
        return;
    if (front->asking == visitor)
        front->asking = NULL;
    LIST_REMOVE(visitor, link);
    keep_answer(visitor, NULL);
    value_release(visitor->status);
    free(visitor);
}

static const Gpool__WorldStatus *listed_world(const Visitor *visitor, const char *full_name) {
    const Gpool__Status *status = visitor->answer->status;
    for (size_t i = 0; i < status->n_worlds; i++) {
        size_t length = strlen(status->worlds[i]->team);
        if (strncmp(full_name, status->worlds[i]->team, length) == 0 && full_name[length] == '/' &&
            strcmp(full_name + length + 1, status->worlds[i]->name) == 0)
            return status->worlds[i];
    }
    return NULL;
}

const char *visitor_find_world(const Front *front, const Visitor *visitor, const char *world) {
    if (front_is_of_bridge(front))
        return strcmp(world, front->handover->source.world) == 0 ? "" : NULL;
    const Gpool__WorldStatus *listed = listed_world(visitor, world);
    return listed ? listed->folder : NULL;
}

bool visitor_is_over_quota(const Front *front, const Visitor *visitor) {
    if (!visitor->answer)
        return false;
    const Gpool__Status *status = visitor->answer->status;
    double streams = 0;
    const Exchange *exchange = NULL;
    LIST_FOREACH(exchange, &front->exchanges, link) {
        const Gpool__Reply *theirs = exchange->visitor->answer;
        streams += exchange->streaming && theirs &&
                   strcmp(theirs->status->you->team, status->you->team) == 0;
    }
    for (size_t i = 0; i < status->n_teams; i++)
        if (strcmp(status->teams[i]->name, status->you->team) == 0)
            return streams >= status->teams[i]->quota->agents;
    return false;
}

static void settle(Front *front, Visitor *visitor, Admission admission, double asked) {
    if (visitor->admission != admission)
        note_familiar(front, visitor, admission == ADMISSION_GRANTED);
    visitor->admission = admission;
    visitor->judged = asked;
    if (admission != ADMISSION_GRANTED)
        return;
    json_t *status = report_status(front, visitor);
    char *text = memory_checked(json_dumps(status, JSON_COMPACT | JSON_REAL_PRECISION(10)));
    value_publish(front, &visitor->status, "status", text);
    free(text);
    json_decref(status);
}

static void take_answer(Front *front, Visitor *visitor, Gpool__Reply *answer) {
    bool known = answer->body_case == GPOOL__REPLY__BODY_STATUS && status_is_whole(answer->status);
    // A server from before there were tokens finds the question malformed.
    bool unknown =
        answer->body_case == GPOOL__REPLY__BODY_REFUSAL && answer->refusal->cause != CAUSE(QUOTA);
    if (known)
        keep_answer(visitor, answer);
    else
        gpool__reply__free_unpacked(answer, NULL);
    bool elsewhere =
        known && front_is_of_bridge(front) && !listed_world(visitor, front->handover->source.world);
    if (known || unknown)
        settle(front, visitor,
               unknown     ? ADMISSION_UNKNOWN
               : elsewhere ? ADMISSION_ELSEWHERE
                           : ADMISSION_GRANTED,
               front->asked);
}

static void ask_server(Front *front, Visitor *visitor) {
    Gpool__Visit visit = GPOOL__VISIT__INIT;
    visit.token = visitor->token;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = ++front->server.call_id;
    request.body_case = GPOOL__REQUEST__BODY_VISIT;
    request.visit = &visit;
    front->asked = front->now;
    bool sent = session_send(&front->server.session, &request, front->now);
    front->asking = sent ? visitor : NULL;
    visitor->due = front->now + (sent ? REFRESH : LEAST_OWN_GAP);
}

// The file is read each time, so that deleting it shuts its holders out.
static void judge_at_the_bridge(Front *front) {
    char own[TOKEN_TEXT_SIZE] = "";
    Error error;
    Visitor *visitor = NULL;
    LIST_FOREACH(visitor, &front->visitors, link) {
        if (visitor->due > front->now)
            continue;
        if (!own[0]) // on a failure it is one that nobody has
            token_keep(front->handover->token_file, own, &error);
        bool is_own = sodium_memcmp(visitor->token, own, sizeof own) == 0;
        if (is_own || !front->server.channel) {
            visitor->due = front->now + REFRESH / 2;
            settle(front, visitor, is_own ? ADMISSION_GRANTED : ADMISSION_UNKNOWN, front->now);
        }
    }
}

static Visitor *first_due(const Front *front) {
    Visitor *first = NULL, *visitor = NULL;
    LIST_FOREACH(visitor, &front->visitors, link)
    if (!first || visitor->due < first->due)
        first = visitor;
    return first;
}

static double next_question(const Front *front) {
    const Visitor *first = first_due(front);
    return first
               ? greater(first->due, front->asked + (front->asking ? LONGEST_QUESTION : LEAST_GAP))
               : INFINITY;
}

double judge_visitors(Front *front) {
    front->has_newcomer = false;
    if (front_is_of_bridge(front))
        judge_at_the_bridge(front);
    Connection *server = &front->server;
    if (!server->channel)
        return next_question(front);
    if (front->now >= next_question(front))
        ask_server(front, first_due(front));
    double due = connection_pump(server);
    if (server->answer && front->asking)
        take_answer(front, front->asking, server->answer);
    else if (server->answer)
        gpool__reply__free_unpacked(server->answer, NULL);
    if (server->answer)
        front->asking = NULL;
    server->answer = NULL;
    return lesser(due, next_question(front));
}
