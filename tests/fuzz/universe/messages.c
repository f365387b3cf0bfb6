// Two teams, a spectator, an admin and two nodes, who may all send anything, as may their worlds.
// The server must live, keep teams apart, and come back from its store as it was.
#include "base/random.h"
#include "base/text.h"
#include "base/version.h"
#include "fuzz/support/fuzz.h"
#include "fuzz/support/script.h"
#include "fuzz/universe/parts.h"
#include "universe/nodes.h"
#include "universe/stage.h"
#include "web/status_json.h"

#include <ftw.h>
#include <string.h>

// A step's `how`, modulo ACTS, is one of these. Its `who`, modulo CAST, is the admin, ann and bob
// (members of red and blue), sam (red's spectator), red's node or the shared one. The quotients
// pick a reply's badge.body, and a world or a span of time.
enum { ASK, REPLY, SETTLE, WAIT, CRASH, HANG_UP, RESTART, ACTS = 10 }; // the rest also ask
enum { CAST = 6, MOST_STEPS = 64 };
#define MARK "said by a world"
#define HASH_OF_X "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"

typedef struct {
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

static HostedWorld *running_world(const Play *play, size_t choice) {
    size_t count = play->universe->worlds.count;
    HostedWorld *world = count > 0 ? play->universe->worlds.items[choice % count] : NULL;
    return world && world->run && !world->run->held ? world : NULL;
}

static void reply(Play *play, HostedWorld *world, ScriptStep step) {
    static const char mark[] = "\xc2\x3e\x0f" MARK; // an unknown field, which is passed on
    size_t size = strlen(mark) + step.message.size;
    uint8_t *bytes = memory_new(size + 1, 1);
    memcpy(bytes, mark, sizeof mark);
    memcpy(bytes + strlen(mark), step.message.bytes, step.message.size);
    Badge badge = {play->connections[step.who % CAST], .tick = step.who, .body = step.how / ACTS};
    memset(badge.who, step.how, sizeof badge.who);
    memcpy(play->speaker, world->full_name, sizeof play->speaker);
    stage_reply(play->universe, world, badge, bytes, size);
    play->speaker[0] = '\0';
    free(bytes);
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

static void set_scene(Play *play) {
    Universe *universe = play->universe;
    stage_admit(universe, "red", "ann", ROLE(MEMBER));
    stage_admit(universe, "blue", "bob", ROLE(MEMBER));
    stage_admit(universe, "red", "sam", ROLE(SPECTATOR));
    stage_admit(universe, "red", "node", ROLE(NODE));
    stage_admit(universe, "admin", "node", ROLE(NODE));
    for (size_t i = 0; i < CAST; i++)
        memcpy(play->keys[i], universe->people.items[i]->key, KEY_TEXT_SIZE);
    stage_create(universe, connection_of(play, 1), "w");
    stage_create(universe, connection_of(play, 1), "x");
    stage_create(universe, connection_of(play, 2), "w");
    settle(play);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void act(Play *play, ScriptStep step) {
    static const double spans[] = {0.1, 0.3, 2.5, 7, 12, 70};
    HostedWorld *world = running_world(play, step.who / CAST);
    switch (step.how % ACTS) {
    case REPLY:
        if (world)
            reply(play, world, step);
        break;
    case SETTLE:
        settle(play);
        break;
    case WAIT:
        stage_wait(play->universe, spans[step.who / CAST % COUNT_OF(spans)]);
        break;
    case CRASH:
        if (world && !world->run->tenancy)
            world_ended(play->universe, world);
        break;
    case HANG_UP:
        gate_hang_up(play->universe->gate, play->connections[step.who % CAST]);
        break;
    case RESTART:
        restart(play);
        break;
    default:
        stage_request(play->universe, connection_of(play, step.who % CAST), step.message.bytes,
                      step.message.size);
    }
}

void fuzz_messages(const uint8_t *data, size_t size) {
    Play play = {.folder = string_format("%s.state", fuzz_file("universe", "", 0))};
    open_stage(&play);
    set_scene(&play);
    Bytes script = {data, size};
    ScriptStep step;
    for (size_t i = 0; i < MOST_STEPS && script_next(&script, &step); i++)
        act(&play, step);
    for (size_t actor = 0; actor < 3; actor++)
        stage_ask(play.universe, connection_of(&play, actor), "", GPOOL__REQUEST__BODY_STATUS,
                  &(Gpool__Empty)GPOOL__EMPTY__INIT);
    settle(&play);
    stage_close(play.universe);
    nftw(play.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(play.folder);
}

// A script has messages of two types, so a step that is a world's is changed by itself.
size_t mutate_messages(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char mesh[] = HASH_OF_X "/m.stl",
                      key[] = "0000000000000000000000000000000000000001";
    static const char *const words[] = {
        "w",   "x",    "red/w",  "red/x", "blue/w",       HASH_OF_X,
        "red", "blue", "admin",  "ann",   "bob",          "node",
        key,   mesh,   "a.mcap", "../up", "\xff\n\x1b\"", GHOSTPOOL_VERSION,
        NULL};
    Bytes rest = {data, size};
    ScriptStep step;
    for (size_t at = 0; script_next(&rest, &step); at = size - rest.size) {
        if (step.how % ACTS != REPLY || random_mix(seed, at) % 6 != 0)
            continue;
        uint8_t *tail = memory_copy(rest.bytes, rest.size);
        size_t changed = script_mutate(&(Grammar){&gpool__reply__descriptor, words}, data + at,
                                       size - rest.size - at, most - rest.size - at, seed);
        memcpy(data + at + changed, tail, rest.size);
        free(tail);
        return at + changed + rest.size;
    }
    return script_mutate(&(Grammar){&gpool__request__descriptor, words}, data, size, most, seed);
}
