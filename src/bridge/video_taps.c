// The bridge's side of its video taps. Each is a process of its own, which is started again if it
// ends or hangs, and asks here for the pose and the rules of every frame. No trouble with video is
// the bridge's: the person is told, and ranges go on.
#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "bridge/fitting.h"
#include "host/video_wire.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// Seconds. GStreamer's first start on a machine reads every plug-in.
static const double LONGEST_START = 60, LONGEST_SILENCE = 10, FAREWELL = 2;
static const double RESTART_AFTER = 0.2, RETRY_AFTER = 3;

typedef struct {
    const VideoSpec *spec;
    Process process;
    int socket;     // -1 between runs
    bool serving;   // in this run
    bool was_ready; // in any
    bool failing;   // it ended without ever serving, and has said why
    double due;     // to be started, or to be given up on
    double ready_at, told_at;
    uint64_t counts[VIDEO_COUNTS], told_sent, told_fused;
    uint32_t width, height;
} VideoTap;

typedef struct {
    const Berth *berth;
    double robots_lead; // its clock less ours
    size_t count;
    VideoTap taps[MOST_VIDEO_TAPS];
} VideoTaps;

static bool launch(const VideoTaps *self, VideoTap *tap, double now, Error *error) {
    const RobotSpec *robot = synthesizer_robot(self->berth->rigging->setup.synthesizer);
    VideoSetup setup = {.spec = *tap->spec, .has_pool = robot->pool.shape != POOL_NONE};
    snprintf(setup.world, sizeof setup.world, "%s",
             world_line_reach(self->berth->world, &setup.identity));
    memcpy(setup.robot, robot->name, NAME_SIZE);
    int ends[2];
    tap->due = now + RETRY_AFTER;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) != 0)
        return FAIL(error, ERROR_LINK, "cannot start the video tap: %s", strerror(errno));
    send(ends[0], &setup, sizeof setup, MSG_NOSIGNAL);
    bool started = process_start(&tap->process, WORDS("video"), &ends[1], 1, error);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return false;
    }
    tap->socket = ends[0];
    tap->due = now + LONGEST_START;
    return true;
}

static bool open_taps(void **self, const Berth *berth, Error *error) {
    (void)error;
    const VideoSpecs *specs = &berth->setup->rig->videos;
    if (specs->count == 0)
        return true;
    VideoTaps *taps = *self = memory_new(1, sizeof *taps);
    *taps = (VideoTaps){berth, .count = specs->count};
    for (size_t i = 0; i < specs->count; i++)
        taps->taps[i] = (VideoTap){
            .spec = &specs->items[i], .socket = -1, .told_at = berth->rigging->setup.now};
    return true;
}

static void hang_up(VideoTap *tap) {
    if (tap->socket >= 0)
        close(tap->socket);
    tap->socket = -1;
}

static bool take_question(VideoTap *tap, VideoQuestion *question) {
    ssize_t size = tap->socket < 0 ? -1 : recv(tap->socket, question, sizeof *question, 0);
    if (size == 0)
        hang_up(tap);
    if (size != sizeof *question)
        return false;
    for (size_t i = 0; i < VIDEO_COUNTS; i++)
        tap->counts[i] += question->counts[i];
    tap->width = question->width;
    tap->height = question->height;
    return true;
}

static void tell_totals(const VideoTap *tap, const Notifier *notifier) {
    const char *names[VIDEO_COUNTS + 1] = {[VIDEO_FUSION_OFF] = "fusion off",
                                           [VIDEO_REFUSED] = "refused",
                                           [VIDEO_DROPPED] = "dropped for a newer one",
                                           [VIDEO_BROKEN] = "broken",
                                           [VIDEO_LABELLED] = "labelled",
                                           [VIDEO_LABEL_DROPPED] = "labels not written"};
    memcpy(names, STALE_CAUSE_NAMES, STALE_CAUSES * sizeof *names);
    names[VIDEO_FUSED] = "fused";
    char what[NAME_SIZE + 16];
    snprintf(what, sizeof what, "%s's frames", tap->spec->camera);
    status_tell_counts(what, tap->counts, names, notifier);
}

// Each gets a moment to finish its files, and only then are its counts whole.
static void close_taps(void *self) {
    VideoTaps *taps = self;
    const Notifier *notifier = &taps->berth->rigging->setup.notifier;
    double limit = clock_now() + FAREWELL;
    for (VideoTap *tap = taps->taps; tap < taps->taps + taps->count; tap++)
        shutdown(tap->socket, SHUT_WR);
    for (VideoTap *tap = taps->taps; tap < taps->taps + taps->count; tap++) {
        struct pollfd said = {tap->process.output, POLLIN, 0};
        while (tap->process.id && clock_now() < limit && clock_poll_until(&said, 1, limit) > 0)
            process_read(&tap->process, notifier);
        process_stop(&tap->process);
        for (VideoQuestion last; take_question(tap, &last);)
            continue;
        hang_up(tap);
        tell_totals(tap, notifier);
    }
    free(taps);
}

static size_t prepare(const void *self, struct pollfd *polls) {
    const VideoTaps *taps = self;
    for (size_t i = 0; i < taps->count; i++) {
        const VideoTap *tap = &taps->taps[i];
        polls[2 * i] = (struct pollfd){tap->process.id ? tap->process.output : -1, POLLIN, 0};
        polls[2 * i + 1] = (struct pollfd){tap->process.id ? tap->socket : -1, POLLIN, 0};
    }
    return 2 * taps->count;
}

// Each result shows how the robot's clock runs.
static void take(void *self, const Result *result, double now) {
    if (isfinite(result->time))
        ((VideoTaps *)self)->robots_lead = result->time - (now - result->waited);
}

static double tilt_of(const VideoTaps *self, const VideoSpec *spec) {
    if (!spec->follows_tilt || !self->berth->rigging->pose)
        return NAN;
    double share = pose_source_camera_tilt(self->berth->rigging->pose);
    return spec->tilt_range[0] + share * (spec->tilt_range[1] - spec->tilt_range[0]);
}

static void answer(const VideoTaps *self, VideoTap *tap, const VideoQuestion *question,
                   double now) {
    const Rigging *rigging = self->berth->rigging;
    const Synthesizer *synthesizer = rigging->setup.synthesizer;
    double time = rigging->tracks && !rigging->tracker.setup.keeps_stamps
                      ? tracker_time(&rigging->tracker, question->arrived)
                      : question->arrived + self->robots_lead;
    VideoAnswer reply = {question->number, time,
                         synthesizer_place(synthesizer, time - tap->spec->latency, now),
                         tilt_of(self, tap->spec), !synthesizer_fusion_is_on(synthesizer)};
    if (!world_line_is_joined(self->berth->world))
        reply.placement.stale = STALE_NO_WORLD;
    send(tap->socket, &reply, sizeof reply, MSG_NOSIGNAL);
    tap->ready_at = tap->was_ready ? tap->ready_at : now;
    if (tap->failing)
        notify(&rigging->setup.notifier, "the video tap of '%s' has started", tap->spec->camera);
    tap->serving = tap->was_ready = true;
    tap->failing = false;
    tap->due = now + LONGEST_SILENCE;
}

static void take_end(VideoTap *tap, const char *cause, const Notifier *notifier, double now) {
    hang_up(tap);
    if (tap->serving)
        notify(notifier, "the video tap of '%s' ended (%s); starting it again", tap->spec->camera,
               cause);
    else if (!tap->failing)
        notify(notifier,
               "warning: the video tap of '%s' cannot start (%s), so there is NO VIDEO; "
               "it is tried again every %g s",
               tap->spec->camera, cause, RETRY_AFTER);
    tap->due = now + (tap->serving ? RESTART_AFTER : RETRY_AFTER);
    tap->failing = !tap->serving;
    tap->serving = false;
}

static void service(void *self, const struct pollfd *polls, double now) {
    VideoTaps *taps = self;
    const Notifier *notifier = &taps->berth->rigging->setup.notifier, silent = {0};
    for (size_t i = 0; i < taps->count; i++) {
        VideoTap *tap = &taps->taps[i];
        VideoQuestion question;
        Error cause;
        if (polls[2 * i + 1].revents && take_question(tap, &question))
            answer(taps, tap, &question, now);
        if (polls[2 * i].revents &&
            !process_read(&tap->process, tap->failing ? &silent : notifier)) {
            process_describe_end(&tap->process, cause.text, sizeof cause.text);
            take_end(tap, cause.text, notifier, now);
        }
    }
}

static double tick(void *self, double now) {
    VideoTaps *taps = self;
    double due = INFINITY;
    for (VideoTap *tap = taps->taps; tap < taps->taps + taps->count; tap++) {
        Error cause;
        if (now >= tap->due && tap->process.id) {
            process_kill(&tap->process);
            tap->due = now + LONGEST_SILENCE;
        } else if (now >= tap->due && !launch(taps, tap, now, &cause)) {
            take_end(tap, cause.text, &taps->berth->rigging->setup.notifier, now);
        }
        due = lesser(due, tap->due);
    }
    return due;
}

// Whether each has started, or has failed to.
static bool have_tried(const void *self) {
    const VideoTaps *taps = self;
    for (size_t i = 0; i < taps->count; i++)
        if (!taps->taps[i].was_ready && !taps->taps[i].failing)
            return false;
    return true;
}

static uint64_t frames_sent(const VideoTap *tap) {
    uint64_t sum = 0;
    for (size_t i = 0; i <= VIDEO_REFUSED; i++)
        sum += tap->counts[i];
    return sum;
}

static void add_status(void *self, double now, char text[STATUS_TEXT_SIZE]) {
    VideoTaps *taps = self;
    for (VideoTap *tap = taps->taps; tap < taps->taps + taps->count; tap++) {
        size_t length = strlen(text);
        double sent = (double)(frames_sent(tap) - tap->told_sent);
        double fused = (double)(tap->counts[VIDEO_FUSED] - tap->told_fused);
        snprintf(text + length, STATUS_TEXT_SIZE - length, "  %.16s %.0f Hz, %.0f%% fused",
                 tap->spec->camera, sent / (now - tap->told_at), 100 * fused / greater(1, sent));
        tap->told_sent = frames_sent(tap);
        tap->told_fused = tap->counts[VIDEO_FUSED];
        tap->told_at = now;
    }
}

static bool report(const void *self, double now, FILE *output) {
    const VideoTaps *taps = self;
    bool good = true;
    for (const VideoTap *tap = taps->taps; tap < taps->taps + taps->count; tap++) {
        double sent = (double)frames_sent(tap), fused = (double)tap->counts[VIDEO_FUSED];
        good &= fused > sent / 2;
        fprintf(output, "%s%s: ", fused > sent / 2 ? "ok    " : "FAIL  ", tap->spec->camera);
        if (sent == 0)
            fputs(tap->was_ready ? "no frames; check where the camera sends its video\n"
                                 : "its video tap cannot start\n",
                  output);
        else
            fprintf(output, "%ux%u at %.1f Hz, %.0f%% fused\n", tap->width, tap->height,
                    sent / (now - tap->ready_at), 100 * fused / sent);
    }
    return good;
}

const Fitting VIDEO_TAPS = {.open = open_taps,
                            .close = close_taps,
                            .tick = tick,
                            .prepare = prepare,
                            .service = service,
                            .take = take,
                            .is_ready = have_tried,
                            .add_status = add_status,
                            .report = report};
