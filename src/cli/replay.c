#include "agents/stage.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "bridge/keys.h"
#include "cli/server_options.h"
#include "record/playback.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { MOST_A_TURN = 64, MOST_ROLES = 64 };
static const double SLOWEST = 0.01, FASTEST = 1000;
static const double SEEK_STEP = 10, DRAINING_TIME = 2, LINGER = 0.2; // seconds

typedef struct {
    Playback playback;
    Stage *stage;
    double from, to;
    bool loops, jumped, stopped;
} Replay;

static bool check_role(Recording *recording, const char *role, Error *error) {
    char *roles[MOST_ROLES + 1] = {0}, advice[320] = "it holds none";
    size_t count = 0;
    bool found = false;
    for (Record record; !found && recording_next(recording, &record);) {
        if (record.kind != RECORD_LINK)
            continue;
        found = strcmp(record.link->link, role) == 0;
        if (count < MOST_ROLES && text_find(record.link->link, (const char **)roles) < 0)
            roles[count++] = string_copy(record.link->link);
    }
    if (count > 0)
        text_suggest(role, (const char **)roles, advice, sizeof advice);
    while (count > 0)
        free(roles[--count]);
    return found || FAIL(error, ERROR_INPUT, "the recording has no link '%s'; %s", role, advice);
}

static Stage *open_link(const Arguments *arguments, Recording *recording, Error *error) {
    bool fused = option_text(arguments, "fused");
    LinkStageSetup setup = {recording, option_text(arguments, "link"), .fused = fused,
                            .raw = option_text(arguments, "raw"), .raw_sent = fused};
    if (setup.raw)
        return check_role(recording, setup.raw, error) ? link_stage_open(&setup, error) : NULL;
    Scene *scene = recording_scene(recording, error);
    bool ready = scene && recording_pick_robot(recording, option_text(arguments, "robot"),
                                               &setup.robot, error);
    setup.frame = scene ? scene->frame : FRAME_NED;
    scene_free(scene);
    return ready ? link_stage_open(&setup, error) : NULL;
}

static Stage *open_world(const Arguments *arguments, const Recording *recording, Error *error) {
    WorldStageSetup setup = {recording, .world = option_text(arguments, "world"),
                             .creates = option_text(arguments, "create"),
                             .robot = option_text(arguments, "robot"),
                             .play_as = option_text(arguments, "play-as")};
    return server_read_identity(arguments, &setup.identity, error) ? world_stage_open(&setup, error)
                                                                   : NULL;
}

static void seek(Replay *replay, double position, double now) {
    playback_seek(&replay->playback, position, now);
    replay->jumped = true;
}

static void take_key(Replay *replay, int key, double now) {
    Playback *playback = &replay->playback;
    if (key == ' ')
        playback_pause(playback, !playback->paused, now);
    else if (key == '+' || key == '-')
        playback_set_speed(playback,
                           clamp(playback->speed * (key == '+' ? 2 : 0.5), SLOWEST, FASTEST), now);
    else if (key == '.' || key == ',')
        seek(replay, playback_position(playback, now) + (key == '.' ? 1 : -1) * SEEK_STEP, now);
    else if (key >= '0' && key <= '9')
        seek(replay, playback_length(playback) * (key - '0') / 10, now);
    else if (!(replay->stopped = key == 'q'))
        return;
    notify(&NOTIFY_STDERR, "%s at %.1f of %.1f s, speed %g",
           replay->stopped    ? "stopped"
           : playback->paused ? "paused"
                              : "playing",
           playback_position(playback, now), playback_length(playback), playback->speed);
}

// Returns whether the end has been reached.
static bool show_due(Replay *replay, double now, double *wake_at) {
    for (size_t i = 0; i < MOST_A_TURN; i++) {
        const Record *record = playback_next(&replay->playback, now, wake_at);
        if (!record || record->time > replay->to)
            return record || replay->playback.ended;
        replay->stage->show(replay->stage, record, replay->jumped, now);
        replay->jumped = false;
    }
    *wake_at = now;
    return false;
}

// It starts once someone is there to hear it, and ends once they have all of it.
static bool play(Replay *replay, int signals, Keys *keys, Error *error) {
    Stage *stage = replay->stage;
    bool started = false;
    double ended_at = INFINITY;
    while (!replay->stopped) {
        double now = clock_now(), wake_at = now + LINGER;
        if (!started && (started = stage->is_ready(stage)))
            seek(replay, replay->from, now);
        if (started && isinf(ended_at) && show_due(replay, now, &wake_at))
            ended_at = now;
        if (now >= ended_at + (stage->is_ready(stage) ? LINGER : DRAINING_TIME)) {
            if (!replay->loops)
                break;
            started = false;
            ended_at = INFINITY;
        }
        struct pollfd polls[2 + STAGE_POLLS] = {{signals, POLLIN, 0},
                                                {keys->descriptor, POLLIN, 0}};
        size_t count = stage->prepare(stage, polls + 2, &wake_at);
        clock_poll_until(polls, 2 + count, wake_at);
        now = clock_now();
        if (polls[0].revents)
            take_key(replay, signals_read(signals) == SIGUSR1 ? ' ' : 'q', now);
        if (polls[1].revents)
            take_key(replay, keys_read(keys), now);
        if (!stage->service(stage, polls + 2, now, error))
            return false;
    }
    return true;
}

static bool run(const Arguments *arguments, Error *error) {
    Replay replay = {.to = INFINITY, .loops = option_text(arguments, "loop")};
    double speed = 1;
    bool to_link = option_text(arguments, "link");
    if (to_link == (option_text(arguments, "world") != NULL))
        return FAIL(error, ERROR_INPUT,
                    "say where it plays: --link LINK, or --as IDENTITY --world NAME");
    if (!option_number(arguments, "speed", SLOWEST, FASTEST, &speed, error) ||
        !option_number(arguments, "from", 0, 1e9, &replay.from, error) ||
        !option_number(arguments, "to", replay.from, 1e9, &replay.to, error))
        return false;
    Recording *recording = recording_open(arguments->operands[0], &NOTIFY_STDERR, error);
    if (!recording)
        return false;
    playback_start(&replay.playback, recording, speed, clock_now());
    double length = playback_length(&replay.playback);
    int signals = signals_open();
    if (replay.from > length)
        error_set(error, ERROR_INPUT, "--from is past the end; the recording lasts %.1f s", length);
    else
        replay.stage = to_link ? open_link(arguments, recording, error)
                               : open_world(arguments, recording, error);
    bool done = replay.stage;
    if (done) {
        Keys keys;
        keys_open(&keys);
        notify(&NOTIFY_STDERR, "ready: replaying %.1f s%s", length,
               keys.descriptor < 0 ? "" : " (keys: space pause, + - speed, , . 0-9 seek, q quit)");
        done = play(&replay, signals, &keys, error);
        keys_close(&keys);
        replay.stage->close(replay.stage);
    }
    close(signals);
    recording_close(recording);
    return done;
}

const Command REPLAY_COMMAND = {
    "replay",
    "RECORDING",
    1,
    1,
    "Plays a recording into a server's world, or out of a link",
    {{"world", "NAME", "the world in which its robots swim again"},
     SERVER_OPTIONS,
     {"create", NULL, "makes that world from the recorded scene, and repeats the edits"},
     {"play-as", "NAME", "the world's robot that it stands in for"},
     {"link", "LINK", "sends the pose and the real ranges as text, as a robot would"},
     {"raw", "ROLE", "sends the bytes that came in on that recorded link instead"},
     {"fused", NULL, "sends what the robot got: fused ranges, or the bytes that went out"},
     {"robot", "NAME", "which robot, if the recording has several"},
     {"speed", "FACTOR", "1 is as it happened"},
     {"from", "SECONDS", "where it starts"},
     {"to", "SECONDS", "where it ends"},
     {"loop", NULL, "starts again at the end"}},
    run};
