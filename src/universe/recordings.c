// The teams' recordings: a file for each run of a world in which a robot swam. The world's process
// writes it, and it outlives the world. A worker lists, reads, deletes and measures them.
#include "base/file.h"
#include "record/recorder.h"
#include "universe/nodes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORDINGS_ACTION(name) GPOOL__RECORDINGS__ACTION__##name

enum { PART_SIZE = 128 << 10, MOST_LISTED = 100000 };
static const double MEASURE_PERIOD = 1, FINISHING_TIME = 6; // seconds

typedef struct {
    Job job;
    Universe *universe;
    Team *team; // only its folders are read on the thread
    uint64_t client, request;
    Gpool__Recordings__Action action;
    char *name;
    Gpool__AssetPart part;
    Gpool__Bundle list;
    int failure; // an errno
} RecordingJob;

static int is_recording(const struct dirent *entry) {
    const char *ending = strrchr(entry->d_name, '.');
    return ending && strcmp(ending, ".mcap") == 0;
}

static void list_files(RecordingJob *self, int folder) {
    struct dirent **entries = NULL;
    int count = scandirat(folder, ".", &entries, is_recording, alphasort);
    self->list.files = memory_new(count > 0 ? (size_t)count : 0, sizeof(Gpool__File *));
    for (int i = 0; i < count; i++) {
        struct stat status;
        if (self->list.n_files < MOST_LISTED &&
            fstatat(folder, entries[i]->d_name, &status, 0) == 0 && status.st_size > 0) {
            Gpool__File file = GPOOL__FILE__INIT;
            file.name = string_copy(entries[i]->d_name);
            file.size = (uint64_t)status.st_size;
            self->list.files[self->list.n_files++] = memory_copy(&file, sizeof file);
        }
        free(entries[i]);
    }
    free(entries);
}

static void read_part(RecordingJob *self, int folder) {
    int file = openat(folder, self->name, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    self->part.data.data = memory_new(PART_SIZE, 1);
    ssize_t got = file < 0 || fstat(file, &status) != 0
                      ? -1
                      : pread(file, self->part.data.data, PART_SIZE, (off_t)self->part.offset);
    self->failure = got < 0 ? errno : 0;
    self->part.data.len = got > 0 ? (size_t)got : 0;
    self->part.size = (uint64_t)status.st_size;
    if (file >= 0)
        close(file);
}

// A world locks the file that it writes.
static void delete_file(RecordingJob *self, int folder) {
    int file = openat(folder, self->name, O_RDWR | O_CLOEXEC);
    if (file < 0 || lockf(file, F_TLOCK, 0) != 0 || unlinkat(folder, self->name, 0) != 0)
        self->failure = errno;
    if (file >= 0)
        close(file);
}

static bool work(Job *job) {
    RecordingJob *self = (RecordingJob *)job;
    int folder = open(self->team->recordings, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        self->failure = self->action == RECORDINGS_ACTION(LIST) ? 0 : errno;
        return true;
    }
    (self->action == RECORDINGS_ACTION(LIST)  ? list_files
     : self->action == RECORDINGS_ACTION(GET) ? read_part
                                              : delete_file)(self, folder);
    close(folder);
    return true;
}

static Gpool__Reply *make_reply(RecordingJob *self, PlainReply *room) {
    if (self->failure == ENOENT)
        return reply_refusal(room, CAUSE(NOT_FOUND),
                             "your team has no such recording; `ghostpool recordings list` shows "
                             "those that it has");
    if (self->failure == EAGAIN)
        return reply_refusal(room, CAUSE(BUSY),
                             "its world is still writing it; try again once that is dormant");
    if (self->failure)
        return reply_refusal(room, CAUSE(FAILED), strerror(self->failure));
    Gpool__Reply *reply = reply_done(room, "");
    if (self->action == RECORDINGS_ACTION(LIST)) {
        reply->body_case = GPOOL__REPLY__BODY_BUNDLE;
        reply->bundle = &self->list;
    } else if (self->action == RECORDINGS_ACTION(GET)) {
        reply->body_case = GPOOL__REPLY__BODY_ASSET;
        reply->asset = &self->part;
    }
    return reply;
}

static void finish(Job *job, bool worked) {
    RecordingJob *self = (RecordingJob *)job;
    PlainReply room;
    self->team->jobs--;
    if (worked)
        reply_send(self->universe, self->client, self->request, make_reply(self, &room));
    if (worked && self->action == RECORDINGS_ACTION(DELETE))
        measure_disk(self->universe, self->team);
    for (size_t i = 0; i < self->list.n_files; i++)
        gpool__file__free_unpacked(self->list.files[i], NULL);
    free(self->list.files);
    free(self->part.data.data);
    free(self->name);
    free(self);
}

void answer_recordings(const Errand *errand) {
    const Gpool__Recordings *asked = errand->request->recordings;
    const Person *person = errand->client->person;
    if ((unsigned)asked->action > RECORDINGS_ACTION(DELETE) || strchr(asked->name, '/') ||
        asked->name[0] == '.' || strlen(asked->name) > 255) {
        errand_refuse(errand, CAUSE(BAD_INPUT), "give a name from `ghostpool recordings list`");
        return;
    }
    RecordingJob job = {{work, finish, NULL},
                        errand->universe,
                        person->team,
                        errand->client->id,
                        errand->request->id,
                        asked->action,
                        string_copy(asked->name),
                        GPOOL__ASSET_PART__INIT,
                        GPOOL__BUNDLE__INIT,
                        0};
    job.part.offset = asked->offset;
    if (asked->action == RECORDINGS_ACTION(DELETE))
        audit(errand->universe, person->who, "ask to delete recording", asked->name, "");
    person->team->jobs++;
    worker_add(errand->universe->asset_worker, memory_copy(&job, sizeof job));
}

uint64_t recording_room(const Team *team) {
    return team->used.disk < team->quota.disk ? (uint64_t)(team->quota.disk * 1e6) : 0;
}

void let_finish(Universe *universe, Process *process) {
    kill(process->id, SIGTERM);
    kill(process->id, SIGCONT);
    Finisher finisher = {*process, universe->now + FINISHING_TIME};
    LIST_ADD(universe->finishers, memory_copy(&finisher, sizeof finisher));
    process->id = 0;
}

void keep_finishers(Universe *universe) {
    for (size_t i = universe->finishers.count; i-- > 0;) {
        Finisher *finisher = universe->finishers.items[i];
        if (universe->now > finisher->deadline)
            process_stop(&finisher->process);
        if (finisher->process.id && process_read(&finisher->process, &universe->notifier))
            continue;
        LIST_REMOVE(universe->finishers, finisher);
        free(finisher);
    }
}

void keep_recordings(Universe *universe) {
    keep_finishers(universe);
    if (!universe->setup.record || universe->now < universe->measured + MEASURE_PERIOD ||
        worker_backlog(universe->asset_worker) > 2 * universe->teams.count)
        return;
    universe->measured = universe->now;
    for (size_t t = 0; t < universe->teams.count; t++) {
        Team *team = universe->teams.items[t];
        bool running = false;
        for (size_t i = 0; i < universe->worlds.count; i++) {
            const HostedWorld *world = universe->worlds.items[i];
            if (world->team == team && world->run) {
                world_process_limit_files(&world->run->process, recording_room(team));
                running = true;
            }
        }
        if (running)
            measure_disk(universe, team);
    }
}
