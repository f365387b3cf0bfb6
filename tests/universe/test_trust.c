// What members, and the nodes that teams run, cannot do to the server or to other teams.
#include "base/file.h"
#include "base/version.h"
#include "support/suite.h"
#include "universe/stage.h"

#define KIND(name) GPOOL__REQUEST__BODY_##name

static Universe *universe;
static uint64_t admin, ann, bob, red_node, shared_node; // connections; ann is red's, and bob blue's
static HostedWorld *red_world;                          // on red's node
static Gpool__Reply *heard[512];                        // the last, by connection
static Gpool__Empty nothing = GPOOL__EMPTY__INIT;

static void forget(uint64_t connection) {
    if (heard[connection])
        gpool__reply__free_unpacked(heard[connection], NULL);
    heard[connection] = NULL;
}

static void to_client(void *context, const Client *client, const uint8_t *bytes, size_t size) {
    (void)context;
    forget(client->id);
    heard[client->id] = gpool__reply__unpack(NULL, size, bytes);
}

static void to_world(void *context, const HostedWorld *world, const Badge *badge,
                     const uint8_t *bytes, size_t size) {
    (void)context, (void)world, (void)badge, (void)bytes, (void)size;
}

static uint64_t bring(const char *team, const char *name, Role role) {
    return stage_connect(universe, stage_admit(universe, team, name, role)->key);
}

static void offer(uint64_t node, const char *version) {
    Gpool__NodeReport report = GPOOL__NODE_REPORT__INIT;
    report.version = (char *)version;
    report.capacity = 1;
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_REPORT;
    message.report = &report;
    stage_ask(universe, node, "", KIND(NODE), &message);
}

static void set_scene(const char *folder) {
    universe =
        stage_open(scratch_path(folder), (StageOutlets){to_client, to_world, NULL}, &(Error){0});
    admin = stage_connect(universe, universe->people.items[0]->key);
    ann = bring("red", "ann", ROLE(MEMBER));
    bob = bring("blue", "bob", ROLE(MEMBER));
    red_node = bring("red", "node", ROLE(NODE));
    shared_node = bring("admin", "node", ROLE(NODE));
    offer(red_node, GHOSTPOOL_VERSION);
    red_world = stage_create(universe, ann, "w");
    ck_assert(stage_settle(universe) && red_world->run->tenancy);
}

// Whether it arrives.
static bool world_says(uint64_t connection, Gpool__Reply *reply) {
    Badge badge = {connection, .who = "admin/admin\xff", .body = reply->body_case};
    static uint8_t bytes[1 << 20];
    forget(connection);
    stage_reply(universe, red_world, badge, bytes, gpool__reply__pack(reply, bytes));
    ck_assert(stage_settle(universe));
    return heard[connection];
}

static bool world_says_done(uint64_t connection) {
    return world_says(connection, reply_done(&(PlainReply){0}, ""));
}

static bool world_says_added(uint64_t connection, const char *definition) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.definition = (char *)definition;
    edit.action = ACTION(ADD);
    Gpool__Edited edited = GPOOL__EDITED__INIT;
    edited.replay = &edit;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_EDITED;
    reply.edited = &edited;
    return world_says(connection, &reply);
}

static void ann_asks_for_an_edit(void) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = ACTION(ADD);
    forget(ann);
    stage_ask(universe, ann, "w", KIND(EDIT), &edit);
}

static void assert_audit_has(const char *folder, const char *part) {
    char path[64];
    snprintf(path, sizeof path, "%s/audit.log", folder);
    size_t size = 0;
    char *log = file_read(scratch_path(path), 1 << 20, &size, &(Error){0});
    ASSERT_CONTAINS(log, part);
    free(log);
}

TEST(a_name_that_is_not_text_is_audited_and_ends_no_server) {
    set_scene("name");
    Gpool__Recordings asked = GPOOL__RECORDINGS__INIT;
    asked.action = GPOOL__RECORDINGS__ACTION__DELETE;
    asked.name = "r\xe9sultat.mcap";
    stage_ask(universe, ann, "", KIND(RECORDINGS), &asked);
    stage_settle(universe);
    ck_assert_int_eq(heard[ann]->refusal->cause, CAUSE(NOT_FOUND));
    assert_audit_has("name", "r?sultat.mcap");
    stage_close(universe);
}

TEST(a_world_cannot_speak_to_a_node_in_the_server_s_place) {
    set_scene("node");
    Gpool__Share share = GPOOL__SHARE__INIT;
    share.team = "admin";
    share.role = ROLE(MEMBER);
    stage_ask(universe, ann, "w", KIND(SHARE), &share);
    ck_assert(!world_says_done(shared_node));
    stage_close(universe);
}

TEST(a_world_is_heard_only_by_those_who_have_asked_its_team) {
    set_scene("asked");
    stage_create(universe, bob, "w");
    stage_settle(universe);
    ck_assert(!world_says_done(admin));
    stage_ask(universe, admin, "red/w", KIND(HEARTBEAT), &nothing);
    stage_ask(universe, admin, "blue/w", KIND(HEARTBEAT), &nothing);
    ck_assert(world_says_done(admin));
    stage_close(universe);
}

TEST(an_edit_s_answer_does_not_reach_another_team) {
    set_scene("answer");
    ann_asks_for_an_edit();
    ck_assert(!world_says_added(bob, ""));
    stage_close(universe);
}

TEST(a_world_stores_only_as_many_edits_as_were_asked_for_and_in_the_asker_s_name) {
    set_scene("edits");
    ann_asks_for_an_edit();
    ck_assert(world_says_added(ann, ""));
    ck_assert(!world_says_added(ann, ""));
    ck_assert_uint_eq(red_world->edits.count, 1);
    assert_audit_has("edits", "\"red/ann\", \"action\": \"add\"");
    stage_close(universe);
}

TEST(an_edit_that_was_refused_cannot_be_stored_later) {
    set_scene("refused");
    ann_asks_for_an_edit();
    PlainReply room;
    Gpool__Reply *refusal = reply_refusal(&room, CAUSE(BAD_INPUT), "no");
    refusal->id = 1;
    ck_assert(world_says(ann, refusal));
    ck_assert(!world_says_added(ann, ""));
    ck_assert_uint_eq(red_world->edits.count, 0);
    stage_close(universe);
}

TEST(a_world_that_starts_is_given_time_for_its_added_meshes) {
    set_scene("meshes");
    ann_asks_for_an_edit();
    ck_assert(world_says_added(ann, "{shape: mesh, file: wreck.obj}"));
    world_rest(universe, red_world);
    ck_assert(world_wake(universe, red_world));
    ck_assert(red_world->run->patient_until >= universe->now + universe->setup.load_time + 100);
    stage_close(universe);
}

TEST(a_world_s_edits_take_16_mebibytes_at_most) {
    set_scene("bytes");
    static char half_a_mebibyte[(1 << 19) + 1];
    memset(half_a_mebibyte, ' ', 1 << 19);
    for (int i = 0; i < 32; i++) {
        ann_asks_for_an_edit();
        ck_assert(!heard[ann] && world_says_added(ann, half_a_mebibyte));
    }
    ann_asks_for_an_edit();
    ck_assert(heard[ann]);
    ASSERT_CONTAINS(heard[ann]->refusal->text, "16 MiB");
    stage_close(universe);
}

TEST(a_world_that_is_making_an_edit_stays_awake_but_may_not_hang) {
    set_scene("awake");
    HostedWorld *world = stage_create(universe, bob, "w");
    Gpool__File mesh = GPOOL__FILE__INIT, *files[] = {&mesh};
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.n_files = 1;
    edit.files = files;
    stage_ask(universe, bob, "w", KIND(EDIT), &edit);
    for (int seconds = 0; seconds < 100; seconds += 5) {
        stage_wait(universe, 5);
        ck_assert(world->run);
        world_heard(universe, world);
        stage_ask(universe, bob, "", KIND(HEARTBEAT), &nothing);
    }
    stage_wait(universe, 7);
    ck_assert_str_eq(world->cause, "it stopped answering");
    stage_close(universe);
}

TEST(a_node_of_another_version_is_told_the_server_s) {
    set_scene("version");
    offer(shared_node, "99.0.0");
    ck_assert_int_eq(heard[shared_node]->refusal->cause, CAUSE(VERSION));
    ASSERT_CONTAINS(heard[shared_node]->refusal->text, GHOSTPOOL_VERSION);
    stage_close(universe);
}

TEST(a_connection_too_many_is_told_the_limit_and_then_cut) {
    set_scene("connections");
    const Client *first = gate_find(universe->gate, bob);
    uint64_t last = 0;
    for (int i = 1; i < 256 + 64; i++)
        last = stage_connect(universe, first->person->key);
    stage_ask(universe, last, "", KIND(HEARTBEAT), &nothing);
    ck_assert_int_eq(heard[last]->body_case, GPOOL__REPLY__BODY_DONE);
    uint64_t surplus = stage_connect(universe, first->person->key);
    stage_ask(universe, surplus, "", KIND(HEARTBEAT), &nothing);
    ck_assert(heard[surplus]);
    ASSERT_CONTAINS(heard[surplus]->refusal->text, "320 connections");
    stage_wait(universe, 2);
    ck_assert(!gate_find(universe->gate, surplus) && gate_find(universe->gate, last));
    stage_close(universe);
}
