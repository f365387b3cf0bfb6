// Every request passes here: its rate is checked, then who may make it, and then it is handed on.
#include "net/roles.h"
#include "universe/links.h"

#include <assert.h>

enum { MOST_JOBS_A_TEAM = 64 };

// One connection gets this share of its team's rate, so that it cannot starve its teammates.
static const double CONNECTION_SHARE = 0.25;
static const double BURST = 0.1; // seconds of the rate that may be used at once
static const double LEAST_BURST = 100;
static const double FLOOD = 2000; // refused requests a second, and the connection is cut

typedef struct {
    Gpool__Request__BodyCase kind;
    Role needs;
    bool names_world; // which must exist, and in which `needs` is judged
    bool stores;
    double cost; // in plain requests
    void (*answer)(const Errand *errand);
} Rule;

#define KIND(name) GPOOL__REQUEST__BODY_##name

static const Rule RULES[] = {
    {KIND(SENSE), ROLE(MEMBER), true, false, 1, relay_request},
    {KIND(LIST_CAMERAS), ROLE(MEMBER), true, false, 10, relay_request},
    {KIND(LOOK), ROLE(MEMBER), true, false, 5, relay_request},
    {KIND(LIST_SONARS), ROLE(MEMBER), true, false, 10, relay_request},
    {KIND(SONAR_PING), ROLE(MEMBER), true, false, 5, relay_request},
    {KIND(NAVIGATE), ROLE(SPECTATOR), true, false, 1, relay_request},
    {KIND(PROBE), ROLE(SPECTATOR), true, false, 2, relay_request},
    {KIND(SUPPLY), ROLE(MEMBER), true, false, 10, relay_request},
    {KIND(TASTE), ROLE(SPECTATOR), true, false, 1, relay_request},
    {KIND(PEEK), ROLE(SPECTATOR), true, false, 5, relay_request},
    {KIND(SHOW), ROLE(MEMBER), true, false, 2, relay_request},
    {KIND(DRIVE), ROLE(MEMBER), true, false, 1, relay_request},
    {KIND(FOLLOW), ROLE(MEMBER), true, false, 10, relay_request}, // and the world refuses it
    {KIND(POST), ROLE(MEMBER), true, false, 1, relay_request},
    {KIND(COLLECT), ROLE(MEMBER), true, false, 1, relay_request},
    {KIND(MANAGE), ROLE(MEMBER), true, false, 1, answer_manager},
    {KIND(NODE), ROLE(SPECTATOR), false, false, 10, answer_false_node},
    {KIND(HEARTBEAT), ROLE(SPECTATOR), true, false, 1, relay_request},
    {KIND(POOLSIDE), ROLE(MEMBER), true, false, 1, relay_request},
    {KIND(SUBSCRIBE), ROLE(SPECTATOR), true, false, 1, relay_request},
    {KIND(LEAVE), ROLE(SPECTATOR), true, false, 1, relay_request},
    {KIND(JOIN), ROLE(MEMBER), true, false, 10, relay_request},
    {KIND(EDIT), ROLE(MEMBER), true, true, 10, relay_request},
    {KIND(GET_BUNDLE), ROLE(SPECTATOR), true, false, 10, answer_get_bundle},
    {KIND(GET_ASSET), ROLE(SPECTATOR), true, false, 2, answer_get_asset},
    {KIND(SHARE), ROLE(MEMBER), true, true, 10, answer_share},
    {KIND(LOCK), ROLE(MEMBER), true, true, 10, answer_lock},
    {KIND(LINK), ROLE(MEMBER), true, true, 50, answer_link},
    {KIND(BORDER_NEWS), ROLE(SPECTATOR), false, false, 10, answer_false_news},
    {KIND(DELETE_WORLD), ROLE(MEMBER), true, true, 10, answer_delete},
    {KIND(CREATE), ROLE(MEMBER), false, true, 50, answer_create},
    {KIND(PUT_ASSET), ROLE(MEMBER), false, false, 2, answer_put_asset},
    {KIND(RECORDINGS), ROLE(MEMBER), false, false, 2, answer_recordings},
    {KIND(STATUS), ROLE(SPECTATOR), false, false, 10, answer_status},
    {KIND(VISIT), ROLE(SPECTATOR), false, false, 10, answer_visit},
    {KIND(SET_TOKEN), ROLE(SPECTATOR), false, true, 50, answer_set_token},
    {KIND(INVITE), ROLE(ADMIN), false, true, 10, answer_invite},
    {KIND(REVOKE), ROLE(ADMIN), false, true, 10, answer_revoke},
    {KIND(SET_QUOTA), ROLE(ADMIN), false, true, 10, answer_set_quota},
};

void bucket_fill(Bucket *bucket, double rate, double depth, double now) {
    bucket->level =
        bucket->filled == 0 ? depth : lesser(depth, bucket->level + rate * (now - bucket->filled));
    bucket->filled = now;
}

static bool within_rate(Universe *universe, Client *client, double cost) {
    Team *team = client->person->team;
    double rate = team->quota.rate, own_rate = greater(rate * CONNECTION_SHARE, lesser(rate, 100));
    bucket_fill(&team->requests, rate, greater(rate * BURST, LEAST_BURST), universe->now);
    bucket_fill(&client->requests, own_rate, greater(own_rate * BURST, LEAST_BURST), universe->now);
    if (client->requests.level >= cost && team->requests.level >= cost) {
        client->requests.level -= cost;
        team->requests.level -= cost;
        team->request_count += cost;
        return true;
    }
    universe->drops[DROP_OVER_RATE]++;
    bucket_fill(&client->refusals, FLOOD, FLOOD, universe->now);
    client->refusals.level -= cost;
    if (client->refusals.level < 0) {
        universe->drops[DROP_FLOODER]++;
        gate_hang_up(universe->gate, client->id);
    }
    return false;
}

static void carry_out(Errand *errand, const Rule *rule) {
    Universe *universe = errand->universe;
    const Person *person = errand->client->person;
    const char *name = errand->request->world;
    if (rule->names_world)
        errand->world = world_find(universe, person, name);
    Role role = errand->world ? world_role_of(errand->world, person) : person->role;
    bool uses_worker = rule->stores || rule->kind == KIND(GET_ASSET) ||
                       rule->kind == KIND(PUT_ASSET) || rule->kind == KIND(RECORDINGS);
    PlainReply room;
    if (rule->kind == KIND(HEARTBEAT) && !name[0])
        errand_answer(errand, reply_done(&room, ""));
    else if (rule->names_world && !errand->world)
        errand_refuse(errand, CAUSE(NOT_FOUND),
                      "there is no world '%s'; `ghostpool world list` shows those that you can "
                      "see, and another team's is TEAM/NAME",
                      name);
    else if (role < rule->needs)
        errand_refuse(errand, CAUSE(FORBIDDEN), "that needs the role %s, and yours is %s",
                      role_name(rule->needs), role_name(role));
    else if (rule->stores && store_trouble(universe->store))
        errand_refuse(errand, CAUSE(FAILED),
                      "the server cannot write to its disk (%s); tell its admin",
                      store_trouble(universe->store));
    else if (uses_worker && person->team->jobs >= MOST_JOBS_A_TEAM)
        errand_refuse(
            errand, CAUSE(QUOTA),
            "your team has too many requests waiting for the disk; wait for their replies");
    else
        rule->answer(errand);
}

void take_request(Universe *universe, Client *client, zmq_msg_t *message) {
    PlainReply refusal;
    size_t size = zmq_msg_size(message);
    const Gpool__Request *request =
        unpack_request(&universe->unpacker, zmq_msg_data(message), size, &refusal);
    const Rule *rule = RULES;
    while (request && rule->kind != request->body_case) {
        rule++;
        assert(rule < RULES + COUNT_OF(RULES));
    }
    Errand errand = {universe, client, request, NULL, message};
    bool allowed = within_rate(universe, client, request ? rule->cost : 10);
    universe->drops[DROP_MALFORMED] += !request;
    if (!request)
        reply_send(universe, client->id, refusal.reply.id, &refusal.reply);
    else if (!allowed)
        errand_refuse(&errand, CAUSE(QUOTA),
                      "too many requests; your team's quota is %g a second, and one "
                      "connection gets a quarter of it",
                      client->person->team->quota.rate);
    else
        carry_out(&errand, rule);
}
