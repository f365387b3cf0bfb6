// Two teams, a spectator, an admin and two nodes, who may all send anything, as may their worlds.
// The server must live, keep teams apart, and come back from its store as it was.
#include "base/text.h"
#include "base/version.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/universe/parts.h"
#include "universe/nodes.h"
#include "universe/stage.h"
#include "web/status_json.h"

#include <ftw.h>
#include <string.h>

enum { CAST = 6, MOST_STEPS = 200, REQUEST_ID = 7 };
#define MARK "said by a world"

typedef struct {
    Choices choices;
    char *folder;
    Universe *universe;
    char keys[CAST][KEY_TEXT_SIZE];
    uint64_t connections[CAST];
    char speaker[NAME_SIZE]; // the world that is replying, if any
} Play;

static bool may_know(const Person *person, const HostedWorld *world) {
    bool shared = false;
    for (size_t i = 0; i < world->shares.count; i++)
        shared |= world->shares.items[i]->team == person->team && world->shares.items[i]->role;
    return person->role > 0 &&
           (shared || person->team == world->team || person->role == ROLE(ADMIN));
}

static HostedWorld *world_named(const Play *play, const char *full_name) {
    for (size_t i = 0; i < play->universe->worlds.count; i++)
        if (strcmp(play->universe->worlds.items[i]->full_name, full_name) == 0)
            return play->universe->worlds.items[i];
    return NULL;
}

static void check_status(const Play *play, const Person *person, const Gpool__Status *status) {
    REQUIRE(status_is_whole(status));
    json_t *json = json_status(status);
    REQUIRE(json_array_size(json_object_get(json, "worlds")) == status->n_worlds);
    REQUIRE(json_array_size(json_object_get(json, "nodes")) == status->n_nodes);
    json_decref(json);
    if (strcmp(status->you->key, person->key) != 0) // it showed another's token
        return;
    for (size_t i = 0; i < status->n_worlds; i++) {
        const Gpool__WorldStatus *world = status->worlds[i];
        char name[2 * NAME_SIZE];
        snprintf(name, sizeof name, "%s/%s", world->team, world->name);
        REQUIRE(may_know(person, world_named(play, name)));
        REQUIRE(text_is_printable(world->cause));
        REQUIRE(!world->border || text_is_printable(world->border->trouble));
        for (size_t j = 0; j < world->n_agents; j++)
            REQUIRE(text_is_printable(world->agents[j]->robot));
    }
    for (size_t i = 0; person->role != ROLE(ADMIN) && i < status->n_people; i++)
        REQUIRE(strcmp(status->people[i]->team, person->team->name) == 0);
}

static void to_client(void *context, const Client *client, const uint8_t *bytes, size_t size) {
    const Play *play = context;
    const Person *person = client->person;
    if (memmem(bytes, size, MARK, strlen(MARK))) {
        // One that the store has held back was judged when the world sent it.
        REQUIRE(person->role != ROLE(NODE));
        REQUIRE(!play->speaker[0] || may_know(person, world_named(play, play->speaker)));
        return;
    }
    Gpool__Reply *reply = gpool__reply__unpack(NULL, size, bytes);
    REQUIRE(reply);
    if (reply->body_case == GPOOL__REPLY__BODY_STATUS)
        check_status(play, person, reply->status);
    if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL)
        REQUIRE(text_is_printable(reply->refusal->text));
    if (reply->body_case == GPOOL__REPLY__BODY_NODE) {
        REQUIRE(person->role == ROLE(NODE));
        if (reply->node->body_case == GPOOL__TO_NODE__BODY_START)
            REQUIRE(strcmp(person->team->name, "admin") == 0 ||
                    world_named(play, reply->node->start->start->path)->team == person->team);
    }
    gpool__reply__free_unpacked(reply, NULL);
}

static void to_world(void *context, const HostedWorld *world, const Badge *badge,
                     const uint8_t *bytes, size_t size) {
    const Play *play = context;
    Gpool__Request *request = gpool__request__unpack(NULL, size, bytes);
    REQUIRE(request);
    const Client *client = gate_find(play->universe->gate, badge->connection);
    // The universe's own have no id. What was held for a new run was judged when it came.
    if (client && request->id && world->run->started < play->universe->now)
        REQUIRE(may_know(client->person, world) &&
                (request->body_case != GPOOL__REQUEST__BODY_EDIT ||
                 client->person->role >= ROLE(MEMBER)));
    gpool__request__free_unpacked(request, NULL);
}

static uint64_t connection_of(Play *play, size_t actor) {
    if (!gate_find(play->universe->gate, play->connections[actor]))
        play->connections[actor] = stage_connect(play->universe, play->keys[actor]);
    return play->connections[actor];
}

static void start_request(Wire *wire) {
    wire->size = 0;
    wire_add_number(wire, 1, GPOOL__PROTOCOL__PROTOCOL_VERSION);
    wire_add_number(wire, 2, REQUEST_ID);
}

static bool send_packed(void *context, const uint8_t *bytes, size_t size) {
    wire_add_bytes(context, GPOOL__REQUEST__BODY_NODE, bytes, size);
    return true;
}

static void send_from_node(Play *play, uint64_t connection, const Gpool__FromNode *message) {
    Wire wire;
    start_request(&wire);
    outlet_send(&(Outlet){send_packed, &wire}, &message->base);
    stage_request(play->universe, connection, wire.bytes, wire.size);
}

static void ask(Play *play) {
    const ProtobufCMessageDescriptor *type = &gpool__request__descriptor;
    size_t actor = choose(&play->choices, CAST);
    Wire wire;
    start_request(&wire);
    invent_field(&play->choices, &wire, &type->fields[2], 0);
    const ProtobufCFieldDescriptor *body =
        actor >= 4 ? protobuf_c_message_descriptor_get_field_by_name(type, "node")
                   : &type->fields[3 + choose(&play->choices, type->n_fields - 3)];
    invent_field(&play->choices, &wire, body, 0);
    stage_request(play->universe, connection_of(play, actor), wire.bytes, wire.size);
}

static void send_bytes(Play *play) {
    Choices *choices = &play->choices;
    uint64_t connection = connection_of(play, choose(choices, CAST));
    size_t size = choose(choices, 256), left = (size_t)(choices->end - choices->next);
    size = size < left ? size : left;
    stage_request(play->universe, connection, choices->next, size);
    choices->next += size;
}

static void report(Play *play) {
    uint64_t connection = connection_of(play, 4 + choose(&play->choices, 2));
    Gpool__RunReport run = GPOOL__RUN_REPORT__INIT;
    run.epoch = choose(&play->choices, 16);
    run.ended = choose(&play->choices, 2);
    Gpool__NodeReport offer = GPOOL__NODE_REPORT__INIT;
    offer.version = GHOSTPOOL_VERSION;
    offer.capacity = 2;
    offer.n_runs = 1;
    offer.runs = &(Gpool__RunReport *){&run};
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_REPORT;
    message.report = &offer;
    send_from_node(play, connection, &message);
}

static HostedWorld *running_world(Play *play) {
    size_t count = play->universe->worlds.count;
    HostedWorld *world =
        count > 0 ? play->universe->worlds.items[choose(&play->choices, count)] : NULL;
    return world && world->run && !world->run->held ? world : NULL;
}

static void carry_from_node(Play *play, const Tenancy *tenancy, Badge badge, const Wire *reply) {
    Gpool__Piece piece = piece_at(reply->bytes, reply->size, 0);
    Gpool__Carried carried = GPOOL__CARRIED__INIT;
    carried.epoch = tenancy->epoch;
    carried.badge = (ProtobufCBinaryData){sizeof badge, (uint8_t *)&badge};
    carried.piece = &piece;
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_REPLY;
    message.reply = &carried;
    send_from_node(play, tenancy->node->client, &message);
}

static void reply(Play *play) {
    const ProtobufCMessageDescriptor *type = &gpool__reply__descriptor;
    Choices *choices = &play->choices;
    HostedWorld *world = running_world(play);
    if (!world)
        return;
    Badge badge = {play->connections[choose(choices, CAST)], .tick = choose(choices, 256),
                   .body = choose(choices, 12)};
    memset(badge.who, (int)choose(choices, 256), sizeof badge.who);
    Wire wire;
    wire.size = 0;
    wire_add_bytes(&wire, 1000, MARK, strlen(MARK)); // an unknown field, which is passed on
    wire_add_number(&wire, 1, REQUEST_ID);
    invent_fields(choices, &wire, type, 0);
    memcpy(play->speaker, world->full_name, sizeof play->speaker);
    if (world->run->tenancy)
        carry_from_node(play, world->run->tenancy, badge, &wire);
    else
        stage_reply(play->universe, world, badge, wire.bytes, wire.size);
    play->speaker[0] = '\0';
}

static void crash(Play *play) {
    HostedWorld *world = running_world(play);
    if (world && !world->run->tenancy)
        world_ended(play->universe, world);
}

static void hang_up(Play *play) {
    gate_hang_up(play->universe->gate, play->connections[choose(&play->choices, CAST)]);
}

static void let_time_pass(Play *play) {
    static const double spans[] = {0.1, 0.3, 2.5, 7, 12, 70};
    stage_wait(play->universe, spans[choose(&play->choices, COUNT_OF(spans))]);
}

static void settle(Play *play) {
    REQUIRE(stage_settle(play->universe));
    for (size_t i = 0; i < play->universe->teams.count; i++)
        REQUIRE(play->universe->teams.items[i]->jobs == 0);
}

static void describe_world(FILE *text, const HostedWorld *world) {
    fprintf(text, "%s %llu %d %d %s %zu %zu", world->full_name, (unsigned long long)world->revision,
            world->paused, world->set_aside, world->locked_by ? world->locked_by->who : "",
            world->edits.count, world->shares.count);
    for (size_t i = 0; i < world->files.count; i++)
        fprintf(text, " %s", world->files.items[i]->name);
    for (int side = 0; side < SIDES; side++)
        fprintf(text, " %s",
                world->links[side].neighbour ? world->links[side].neighbour->name : "");
}

// All that a restart must keep.
static char *describe(const Universe *universe) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bytes, &size);
    for (size_t i = 0; i < universe->people.count; i++) {
        const Person *person = universe->people.items[i];
        if (strcmp(person->who, "admin/admin") != 0) // who is made anew if lost
            fprintf(text, "%s %d %s %g\n", person->who, person->role, person->token_hash,
                    person->team->quota.rate);
    }
    for (size_t i = 0; i < universe->worlds.count; i++)
        if (!universe->worlds.items[i]->on_trial)
            describe_world(text, universe->worlds.items[i]);
    fclose(text);
    return bytes;
}

static void open_stage(Play *play) {
    play->universe =
        stage_open(play->folder, (StageOutlets){to_client, to_world, play}, &(Error){0});
    REQUIRE(play->universe);
    memset(play->connections, 0, sizeof play->connections);
}

static void restart(Play *play) {
    settle(play);
    char *before = describe(play->universe);
    stage_close(play->universe);
    open_stage(play);
    char *after = describe(play->universe);
    REQUIRE(strcmp(before, after) == 0);
    free(before);
    free(after);
}

static void create_world(Play *play, size_t actor, const char *name) {
    Wire wire, bundle = {0}, file = {0};
    wire_add_bytes(&file, 2, HASH_OF_X, strlen(HASH_OF_X));
    wire_add_bytes(&bundle, 1, file.bytes, file.size);
    start_request(&wire);
    wire_add_bytes(&wire, 3, name, strlen(name));
    wire_add_bytes(&wire, GPOOL__REQUEST__BODY_CREATE, bundle.bytes, bundle.size);
    stage_request(play->universe, connection_of(play, actor), wire.bytes, wire.size);
    world_heard(play->universe, play->universe->worlds.items[play->universe->worlds.count - 1]);
}

static void set_scene(Play *play) {
    Universe *universe = play->universe;
    stage_admit(universe, "red", "ann", ROLE(MEMBER));
    stage_admit(universe, "blue", "bob", ROLE(MEMBER));
    stage_admit(universe, "red", "sam", ROLE(SPECTATOR));
    stage_admit(universe, "red", "node", ROLE(NODE));
    stage_admit(universe, "admin", "node", ROLE(NODE));
    for (size_t i = 0; i < CAST; i++)
        memcpy(play->keys[i], universe->people.items[i]->key, KEY_TEXT_SIZE);
    create_world(play, 1, "w");
    create_world(play, 1, "x");
    create_world(play, 2, "w");
    settle(play);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

void fuzz_messages(const uint8_t *data, size_t size) {
    static void (*const steps[])(Play *) = {
        ask,   ask,    ask,   ask,     ask,    ask,    reply,         reply,
        reply, report, crash, hang_up, settle, settle, let_time_pass, send_bytes};
    Play play = {{data, data + size},
                 .folder = string_format("%s.state", fuzz_file("universe", "", 0))};
    open_stage(&play);
    set_scene(&play);
    size_t restart_at = choose(&play.choices, 256);
    for (size_t i = 1; i < MOST_STEPS && play.choices.next < play.choices.end; i++)
        (i == restart_at ? restart : steps[choose(&play.choices, COUNT_OF(steps))])(&play);
    Wire wire;
    start_request(&wire);
    wire_add_bytes(&wire, GPOOL__REQUEST__BODY_STATUS, "", 0);
    for (size_t actor = 0; actor < 3; actor++)
        stage_request(play.universe, connection_of(&play, actor), wire.bytes, wire.size);
    settle(&play);
    stage_close(play.universe);
    nftw(play.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(play.folder);
}
