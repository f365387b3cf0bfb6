#include "base/text.h"
#include "universe/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Universe *universe;
    uint64_t client;
    Team *team;
    uint8_t *bytes;
    size_t size;
} Answer;

static bool send_now(void *context, const uint8_t *bytes, size_t size) {
    const Answer *answer = context;
    return answer->universe->gate && gate_send(answer->universe->gate, answer->client, bytes, size);
}

void reply_send(Universe *universe, uint64_t client, uint64_t id, Gpool__Reply *reply) {
    reply->id = id;
    outlet_send(&(Outlet){send_now, &(Answer){.universe = universe, .client = client}},
                &reply->base);
}

void errand_answer(const Errand *errand, Gpool__Reply *reply) {
    reply_send(errand->universe, errand->client->id, errand->request->id, reply);
}

void errand_refuse(const Errand *errand, Gpool__Refusal__Cause cause, const char *format, ...) {
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    PlainReply room;
    errand_answer(errand, reply_refusal(&room, cause, text));
}

static void send_stored(void *context, bool stored) {
    Answer *answer = context;
    if (answer->team)
        answer->team->jobs--;
    if (stored)
        send_now(answer, answer->bytes, answer->size);
    free(answer->bytes);
    free(answer);
}

void reply_when_stored(Universe *universe, Change *change, uint64_t client, uint64_t id,
                       Gpool__Reply *reply) {
    PlainReply room;
    reply = reply ? reply : reply_done(&room, "");
    reply->id = id;
    const Client *asker = gate_find(universe->gate, client);
    Answer answer = {universe, client, asker ? asker->person->team : NULL,
                     memory_new(gpool__reply__get_packed_size(reply), 1), 0};
    answer.size = gpool__reply__pack(reply, answer.bytes);
    if (answer.team)
        answer.team->jobs++;
    change_commit(change, send_stored, memory_copy(&answer, sizeof answer));
}

void errand_commit(const Errand *errand, Change *change, Gpool__Reply *reply) {
    reply_when_stored(errand->universe, change, errand->client->id, errand->request->id, reply);
}

void audit(Universe *universe, const char *who, const char *action, const char *target,
           const char *detail) {
    if (worker_backlog(store_worker(universe->store)) > 10000) // the disk has failed
        return;
    Change *change = change_new(universe->store);
    change_audit(change, who, action, target, detail);
    change_commit(change, NULL, NULL);
}

bool errand_check_name(const Errand *errand, const char *what, const char *name) {
    if (name[0] && strlen(name) < SHORT_NAME_SIZE - 8 && text_is_printable(name) &&
        !strpbrk(name, "/\"\\"))
        return true;
    errand_refuse(errand, CAUSE(BAD_INPUT),
                  "'%s' cannot be the name of a %s; use 1 to %d bytes, with no "
                  "slashes or double quotes",
                  name, what, SHORT_NAME_SIZE - 9);
    return false;
}
