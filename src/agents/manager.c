#include "agents/manager.h"

#include "agents/piecework.h"
#include "base/clock.h"
#include "base/console.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/version.h"
#include "base/worker.h"
#include "client/transfer.h"
#include "host/bundle.h"
#include "host/errands.h"
#include "host/mirror.h"
#include "net/pieces.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const double OFFER_PERIOD = 0.1;
static const double LONGEST_SILENCE = 2; // before it says that the world is lost

typedef struct {
    const ManagerSetup *setup;
    Notifier notifier;
    Connection connection;
    char *cache;
    Mirror mirror;
    uint64_t run, revision;    // that the replica has; 0 until it is briefed
    Gpool__Briefing *briefing; // waiting to be taken
    Worker *worker;
    Crew *crew;
    double offered, heard;
    bool serving, has_served;
    uint64_t done;
    Error failure, told;
} RemoteManager;

typedef struct {
    Job job;
    RemoteManager *manager;
    uint64_t number;
    Piecework piecework;
    uint8_t *answer;
    size_t size;
} Assignment;

// `piece` is NULL for a plain offer.
static bool offer(RemoteManager *self, uint64_t task, Gpool__Piece *piece) {
    Gpool__Manage manage = GPOOL__MANAGE__INIT;
    manage.kind = self->setup->kind;
    manage.version = GHOSTPOOL_VERSION;
    manage.run = self->run;
    manage.revision = self->revision;
    manage.task = task;
    manage.answer = piece;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = FIRST_CALL_ID;
    request.body_case = GPOOL__REQUEST__BODY_MANAGE;
    request.manage = &manage;
    return session_send(&self->connection.session, &request, clock_now());
}

static bool work(Job *job) {
    Assignment *self = (Assignment *)job;
    self->answer = piecework_finish(&self->piecework, self->manager->crew, &self->size);
    return true;
}

static void finish(Job *job, bool worked) {
    Assignment *self = (Assignment *)job;
    for (size_t offset = 0; worked && offset < self->size; offset += PIECE_SIZE) {
        Gpool__Piece piece = piece_at(self->answer, self->size, offset);
        worked = offer(self->manager, self->number, &piece);
    }
    self->manager->done += worked;
    free(self->answer);
    free(self);
}

// The world takes back whatever goes unanswered.
static void take_work(RemoteManager *self, const Gpool__Reply *reply) {
    if (reply->revision != self->revision || worker_backlog(self->worker) >= MOST_ERRANDS)
        return;
    Assignment *assignment = memory_new(1, sizeof *assignment);
    *assignment = (Assignment){{work, finish, NULL}, self, .number = reply->task->work->number};
    if (piecework_begin(&assignment->piecework, self->mirror.world, reply->task->work))
        worker_add(self->worker, &assignment->job);
    else
        free(assignment);
}

static void tell_trouble(RemoteManager *self, const Error *trouble) {
    if (strcmp(trouble->text, self->told.text) != 0)
        notify(&self->notifier, "%s; trying again", trouble->text);
    self->told = *trouble;
}

static void take_refusal(RemoteManager *self, const Gpool__Refusal *refusal) {
    Error error;
    refusal_to_error(refusal, &error);
    bool passes = refusal->cause == CAUSE(QUOTA) || refusal->cause == CAUSE(FAILED);
    if (passes || (self->has_served && refusal->cause != CAUSE(VERSION)))
        tell_trouble(self, &error);
    else
        self->failure = error;
}

static void take_reply(void *context, const Gpool__Reply *reply) {
    RemoteManager *self = context;
    const Gpool__Task *task = reply->body_case == GPOOL__REPLY__BODY_TASK ? reply->task : NULL;
    if (reply->id != FIRST_CALL_ID)
        return;
    if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL) {
        take_refusal(self, reply->refusal);
        return;
    }
    self->heard = clock_now();
    if (task && task->body_case == GPOOL__TASK__BODY_WORK) {
        take_work(self, reply);
    } else if (task && task->body_case == GPOOL__TASK__BODY_BRIEFING && task->briefing->edits) {
        if (self->briefing)
            gpool__briefing__free_unpacked(self->briefing, NULL);
        self->briefing = message_copy(&task->briefing->base);
    } else if (!self->serving) {
        notify(&self->notifier, "%s %s's %s pictures",
               self->has_served ? "back, and making" : "ready: making", self->setup->world,
               self->setup->kind == GPOOL__MANAGE__KIND__SONAR ? "sonar" : "camera");
        self->serving = self->has_served = true;
        self->told = (Error){0};
    }
}

static bool load_scene(RemoteManager *self, const FileList *files, Error *error) {
    worker_close(self->worker); // its jobs borrow from the old scene
    self->worker = worker_open();
    Scene *scene = bundle_open_scene(files->files, files->count, self->cache, error);
    return scene && mirror_load(&self->mirror, scene, &(Notifier){0}, error);
}

static bool adds_mesh(const RemoteManager *self, const Gpool__Witness *edits) {
    return edits->revision != self->mirror.edits->revision + 1 || !edits->latest ||
           edits->latest->n_files > 0;
}

// It blocks, and meanwhile the world makes its own pictures.
static void take_briefing(RemoteManager *self, const Gpool__Briefing *briefing) {
    bool afresh = briefing->run != self->run || !self->mirror.edits;
    if (!afresh && briefing->edits->revision == self->revision)
        return;
    self->revision = 0;
    FileList files = {0};
    Error error;
    if ((afresh || adds_mesh(self, briefing->edits)) &&
        !transfer_down(&self->connection, self->setup->world, self->cache, &files, &error)) {
        if (error.kind == ERROR_INPUT)
            self->failure = error;
        else
            tell_trouble(self, &error);
    } else if ((afresh && !load_scene(self, &files, &error)) ||
               !mirror_take_edits(&self->mirror, briefing->edits, self->cache, &error) ||
               !(replica_take_ids(self->mirror.world, briefing->ids, briefing->n_ids) ||
                 FAIL(&error, ERROR_LINK, "the replica's obstacles are not the world's"))) {
        self->run = 0; // the world may have changed again while its files came
        if (self->has_served)
            tell_trouble(self, &error);
        else
            self->failure = error;
    } else {
        self->run = briefing->run;
        self->revision = briefing->edits->revision;
        self->offered = -INFINITY;
    }
    file_list_clear(&files);
}

static void mind_the_line(RemoteManager *self, double now) {
    Error cause;
    Trouble trouble = channel_trouble(self->connection.channel, &cause);
    if (trouble == TROUBLE_KEY_REFUSED)
        self->failure = cause;
    if (now < self->heard + LONGEST_SILENCE)
        return;
    if (self->serving)
        notify(&self->notifier, "lost the world, which makes its own pictures meanwhile");
    self->serving = false;
    if (trouble && !self->failure.kind)
        tell_trouble(self, &cause);
}

static void serve(RemoteManager *self, int signals) {
    struct pollfd polls[] = {{signals, POLLIN, 0}, {-1, POLLIN, 0}, {-1, POLLIN, 0}};
    while (!self->failure.kind && (!polls[0].revents || signals_read(signals) == SIGUSR1)) {
        Gpool__Briefing *briefing = self->briefing;
        self->briefing = NULL;
        if (briefing) {
            take_briefing(self, briefing);
            gpool__briefing__free_unpacked(briefing, NULL);
        }
        if (worker_backlog(self->worker) > 0)
            worker_finish(self->worker);
        double now = clock_now();
        if (now >= self->offered + OFFER_PERIOD) {
            self->offered = now;
            offer(self, 0, NULL);
            mind_the_line(self, now);
        }
        double due = lesser(connection_pump(&self->connection), self->offered + OFFER_PERIOD);
        polls[1].fd = channel_descriptor(self->connection.channel);
        polls[2].fd = worker_backlog(self->worker) > 0 ? worker_descriptor(self->worker) : -1;
        clock_poll_until(polls, COUNT_OF(polls), self->briefing ? 0 : due);
    }
}

bool manager_run(const ManagerSetup *setup, Error *error) {
    int signals = signals_open();
    Console *console = console_open();
    RemoteManager *self = memory_new(1, sizeof *self);
    *self = (RemoteManager){setup,
                            console_notifier(console),
                            .cache = transfer_cache_folder(error),
                            .worker = worker_open(),
                            .crew = crew_new(setup->threads),
                            .heard = clock_now()};
    bool opened =
        self->cache && connection_open(&self->connection, &setup->identity, setup->world, error);
    if (opened) {
        self->connection.take_reply = take_reply;
        self->connection.context = self;
        self->connection.session.controls = true; // so that it says goodbye
        serve(self, signals);
    }
    worker_close(self->worker);
    if (self->has_served)
        notify(&self->notifier, "made %" PRIu64 " pictures", self->done);
    if (self->failure.kind)
        *error = self->failure;
    bool served = opened && !self->failure.kind;
    connection_close(&self->connection);
    if (self->briefing)
        gpool__briefing__free_unpacked(self->briefing, NULL);
    crew_free(self->crew);
    mirror_clear(&self->mirror);
    free(self->cache);
    free(self);
    console_close(console);
    close(signals);
    return served;
}
