#include "agents/stage.h"
#include "agents/traffic_replay.h"
#include "base/clock.h"
#include "base/memory.h"
#include "client/transfer.h"
#include "scene/group.h"

#include <stdio.h>
#include <string.h>

static const double PATIENCE = 120; // seconds; a world may have meshes to load
// A world steps no faster, and a fast replay must not use up its team's requests.
static const double LEAST_PERIOD = 0.02;

typedef struct {
    Connection connection;
    size_t robot;
    SenseRequest next;
    bool has_next;
    double sent_at;
    uint64_t sent, answered;
} Player;

typedef struct {
    Stage stage;
    WorldStageSetup setup;
    Connection editor;
    uint64_t revision; // the recorded one that the world is at
    size_t count;
    Player *players;
    Scene *scene; // the recorded one, if the world was made from it
    TrafficReplay traffic;
} WorldStage;

static void take_answer(void *player, uint64_t id, const SenseReply *reply, double now) {
    (void)reply, (void)now;
    ((Player *)player)->answered = id;
}

static size_t prepare(Stage *stage, struct pollfd *polls, double *wake_at) {
    WorldStage *self = (WorldStage *)stage;
    for (size_t i = 0; i < self->count; i++) {
        Player *player = &self->players[i];
        *wake_at = lesser(*wake_at, connection_pump(&player->connection));
        if (player->has_next && player->connection.session.joined)
            *wake_at = lesser(*wake_at, player->sent_at + LEAST_PERIOD);
        polls[i] = (struct pollfd){channel_descriptor(player->connection.channel), POLLIN, 0};
    }
    if (self->setup.creates) {
        *wake_at = lesser(*wake_at, traffic_replay_send(&self->traffic, &self->editor.session,
                                                        self->setup.world, clock_now()));
        *wake_at = lesser(*wake_at, connection_pump(&self->editor));
    }
    return self->count;
}

static bool service(Stage *stage, const struct pollfd *polls, double now, Error *error) {
    (void)polls, (void)error;
    WorldStage *self = (WorldStage *)stage;
    for (Player *player = self->players; player < self->players + self->count; player++) {
        if (!player->has_next || now < player->sent_at + LEAST_PERIOD)
            continue;
        player->sent_at = now;
        if (session_sense(&player->connection.session, player->sent + 1, &player->next, now)) {
            player->sent++;
            player->has_next = player->next.jumped = false;
        }
    }
    return true;
}

static bool is_ready(const Stage *stage) {
    const WorldStage *self = (const WorldStage *)stage;
    for (size_t i = 0; i < self->count; i++)
        if (self->players[i].has_next || self->players[i].answered < self->players[i].sent)
            return false;
    return self->traffic.unsent == 0;
}

// They are forced, since each was allowed when it was made.
static void send_edit(WorldStage *self, Gpool__Edit edit) {
    Error error;
    edit.force = true;
    if (!connection_call(&self->editor, ASK(self->setup.world, EDIT, &edit, EDITED), 10, &error))
        notify(&NOTIFY_STDERR, "warning: an edit could not be repeated: %s", error.text);
}

static void follow_edits(WorldStage *self, const Gpool__Witness *witness) {
    if (!self->setup.creates || !witness->has_edits || witness->revision == self->revision)
        return;
    if (witness->revision == self->revision + 1 && witness->latest) {
        send_edit(self, *witness->latest);
    } else {
        Gpool__Edit reset = GPOOL__EDIT__INIT;
        reset.action = GPOOL__EDIT__ACTION__RESET;
        send_edit(self, reset);
        for (size_t i = 0; i < witness->n_edits; i++)
            send_edit(self, *witness->edits[i]);
    }
    self->revision = witness->revision;
}

static void follow_supply(WorldStage *self, const Record *record) {
    if (!self->setup.creates || record->kind != RECORD_OTHER ||
        record->message->descriptor != &gpool__supply__descriptor)
        return;
    Gpool__Supply *supply = (Gpool__Supply *)record->message;
    Error error;
    if (!connection_call(&self->editor, ASK(self->setup.world, SUPPLY, supply, DONE), 10, &error))
        notify(&NOTIFY_STDERR, "warning: a supplied field could not be repeated: %s", error.text);
}

static void show(Stage *stage, const Record *record, bool jumped, double now) {
    (void)now;
    WorldStage *self = (WorldStage *)stage;
    const Result *result = record->result;
    if (self->setup.creates)
        traffic_replay_take(&self->traffic, record);
    follow_supply(self, record);
    if (record->kind == RECORD_WITNESS || record->kind == RECORD_EDITS)
        follow_edits(self, record->witness);
    // Before the first edit there is nothing to repeat, so a seek back to there shows only here.
    if (record->kind == RECORD_SAMPLE && result->revision == 1) {
        Gpool__Witness unedited = GPOOL__WITNESS__INIT;
        unedited.has_edits = true;
        unedited.revision = 1;
        follow_edits(self, &unedited);
    }
    for (Player *player = self->players; player < self->players + self->count; player++) {
        player->next.jumped |= jumped;
        if (record->kind != RECORD_SAMPLE || record->robot != player->robot || !result->placed ||
            result->stale == STALE_LOST)
            continue;
        bool breaks = player->next.jumped || result->jumped;
        moment_to_request(result, &player->next);
        player->next.jumped = breaks;
        player->has_next = true;
    }
}

static void close_stage(Stage *stage) {
    WorldStage *self = (WorldStage *)stage;
    for (size_t i = 0; i < self->count; i++)
        connection_close(&self->players[i].connection);
    connection_close(&self->editor);
    traffic_replay_clear(&self->traffic);
    scene_free(self->scene);
    free(self->players);
    free(self);
}

static bool create_world(WorldStage *self, Error *error) {
    Scene *scene = self->scene = recording_scene(self->setup.recording, error);
    return scene && connection_open(&self->editor, &self->setup.identity, "", error) &&
           transfer_create_world(&self->editor, self->setup.world, basename(scene->path),
                                 scene->text, scene->files, error);
}

static bool is_answered(const void *context) {
    const Session *session = context;
    return session->joined || session->refusal.kind;
}

static bool add_player(WorldStage *self, size_t robot, Error *error) {
    RobotSpec spec = self->setup.recording->robots[robot].spec;
    size_t vehicle = 0;
    if (self->scene && !self->setup.play_as && scene_find_vehicle(self->scene, spec.name, &vehicle))
        return true;               // it goes with the traffic
    spec.localize = LOCALIZE_NONE; // its poses are corrected already
    if (self->setup.play_as && !name_copy(spec.name, self->setup.play_as))
        return FAIL(error, ERROR_INPUT, "--play-as needs the name of one of the world's robots");
    if (spec.pool.shape == POOL_MESH) // this world may not have it, and only the hull matters
        spec.pool = (PoolSpec){.place = POSE_IDENTITY};
    spec.pool_file = (PoolFile){0};
    Player *player = &self->players[self->count++];
    player->robot = robot;
    Connection *connection = &player->connection;
    if (!connection_open(connection, &self->setup.identity, self->setup.world, error))
        return false;
    Session *session = &connection->session;
    session->listener = (SessionListener){NOTIFY_STDERR, take_answer, NULL, player};
    session_drive(session, &spec);
    if (!connection_wait(connection, is_answered, session, PATIENCE, error))
        return false;
    if (!session->joined)
        *error = session->refusal;
    return session->joined;
}

Stage *world_stage_open(const WorldStageSetup *setup, Error *error) {
    const Recording *recording = setup->recording;
    size_t robots[STAGE_POLLS], count = 0;
    bool one = setup->robot || setup->play_as || recording->robot_count <= 1;
    if (one && !recording_pick_robot(recording, setup->robot, &robots[count++], error))
        return NULL;
    for (size_t i = 0; !one && i < recording->robot_count; i++) {
        if (count == STAGE_POLLS) {
            error_set(error, ERROR_INPUT, "a replay takes %d robots at most; pick one with --robot",
                      STAGE_POLLS);
            return NULL;
        }
        Error ignored;
        count += recording_pick_robot(recording, recording->robots[i].spec.name, &robots[count],
                                      &ignored) &&
                 robots[count] == i;
    }
    WorldStage *self = memory_new(1, sizeof *self);
    self->stage = (Stage){prepare, service, is_ready, show, close_stage};
    self->setup = *setup;
    self->revision = 1;
    self->players = memory_new(count, sizeof(Player));
    bool opened = !setup->creates || create_world(self, error);
    for (size_t i = 0; opened && i < count; i++)
        opened = add_player(self, robots[i], error);
    if (opened)
        return &self->stage;
    close_stage(&self->stage);
    return NULL;
}
