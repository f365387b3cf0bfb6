// Each team's uploaded files, kept under their hashes in a folder of its own, so that no team can
// learn what another has. A worker does the reading and writing.
#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "universe/nodes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    PART_SIZE = 128 << 10,
    BLOCK_SIZE = 4096,       // the least that a file counts for
    UNUSED_FILE_LIFE = 3600, // seconds, so that an upload can be resumed
};

typedef char Hash[HASH_TEXT_SIZE];

typedef struct {
    Job job;
    Universe *universe;
    Team *team;  // only its folder is read on the thread
    Team *asker; // NULL for a collection
    uint64_t client, request;
    Hash hash;
    uint64_t size, offset;
    uint8_t *data;
    size_t data_size;
    double quota, used; // megabytes; `used` is NaN unless it was measured
    Gpool__Refusal__Cause cause;
    Error error;
    size_t keep_count, freed_count;
    Hash *keep, *freed;
    double freed_at; // a file that was put again since then is wanted again
} AssetJob;

static bool is_listed(const char *name, Hash *hashes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, hashes[i]) == 0)
            return true;
    return false;
}

// An empty one is of a world in which no robot swam, and goes once that has let go of it.
static double measure_recordings(const Team *team) {
    DIR *folder = opendir(team->recordings);
    double used = 0;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        used += (double)status.st_size / 1e6;
        int file = status.st_size == 0 && time(NULL) > status.st_mtime + 10
                       ? openat(dirfd(folder), entry->d_name, O_RDWR | O_CLOEXEC)
                       : -1;
        if (file >= 0 && lockf(file, F_TLOCK, 0) == 0 && lseek(file, 0, SEEK_END) == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
        if (file >= 0)
            close(file);
    }
    if (folder)
        closedir(folder);
    return used;
}

static bool is_garbage(const AssetJob *self, const char *name, double put_at) {
    double life = is_listed(name, self->freed, self->freed_count) ? 0 : UNUSED_FILE_LIFE;
    return self->keep && !is_listed(name, self->keep, self->keep_count) &&
           put_at + life < self->freed_at;
}

static bool measure_and_collect(Job *job) {
    AssetJob *self = (AssetJob *)job;
    DIR *folder = opendir(self->team->folder);
    self->used = measure_recordings(self->team);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        struct stat status;
        if (fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        if (is_garbage(self, entry->d_name, seconds_of(status.st_mtim)))
            unlinkat(dirfd(folder), entry->d_name, 0);
        else
            self->used += greater(BLOCK_SIZE, (double)status.st_size) / 1e6;
    }
    if (folder)
        closedir(folder);
    return true;
}

static bool fail_on_disk(AssetJob *self) {
    self->cause = CAUSE(FAILED);
    return FAIL(&self->error, ERROR_LINK, "the server's disk failed: %s", strerror(errno));
}

static bool complete_file(AssetJob *self, int descriptor, const char *partial, const char *path) {
    Hash found;
    if (fsync(descriptor) != 0 || !hash_file(partial, found, &self->offset))
        return fail_on_disk(self);
    if (strcmp(found, self->hash) != 0) {
        unlink(partial);
        self->cause = CAUSE(MALFORMED);
        return FAIL(&self->error, ERROR_INPUT,
                    "the file does not have the hash that it was sent under");
    }
    if (rename(partial, path) != 0)
        return fail_on_disk(self);
    folder_sync(self->team->folder);
    return true;
}

static bool append_part(AssetJob *self, const char *partial, const char *path) {
    struct stat status;
    uint64_t have = stat(partial, &status) == 0 ? (uint64_t)status.st_size : 0;
    measure_and_collect(&self->job);
    if (self->used + ((double)self->size - (double)have) / 1e6 > self->quota) {
        self->cause = CAUSE(QUOTA);
        return FAIL(
            &self->error, ERROR_LINK,
            "your team's disk quota is %g MB, and %.1f are in use; delete a world or a recording, "
            "or ask the admin",
            self->quota, self->used);
    }
    bool fits = self->offset == have && have + self->data_size <= self->size;
    self->offset = have + (fits ? self->data_size : 0);
    self->used += fits ? (double)self->data_size / 1e6 : 0;
    if (!folder_make(self->team->folder, &self->error))
        return fail_on_disk(self);
    int descriptor = open(partial, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool done =
        descriptor >= 0 && (!fits || file_write_all(descriptor, self->data, self->data_size));
    if (!done)
        fail_on_disk(self);
    else if (self->offset >= self->size)
        done = complete_file(self, descriptor, partial, path);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

static bool put_part(Job *job) {
    AssetJob *self = (AssetJob *)job;
    char *path = string_format("%s/%s", self->team->folder, self->hash),
         *partial = string_format("%s.part", path);
    if (utimensat(AT_FDCWD, path, NULL, 0) == 0) // it is here, and now is not old
        self->offset = self->size;
    else
        append_part(self, partial, path);
    self->data_size = 0;
    free(partial);
    free(path);
    return true;
}

static bool get_part(Job *job) {
    AssetJob *self = (AssetJob *)job;
    char *path = string_format("%s/%s", self->team->folder, self->hash);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    self->data = memory_new(PART_SIZE, 1);
    ssize_t got =
        descriptor < 0 ? -1 : pread(descriptor, self->data, PART_SIZE, (off_t)self->offset);
    if (got < 0)
        fail_on_disk(self);
    self->data_size = got > 0 ? (size_t)got : 0;
    if (descriptor >= 0)
        close(descriptor);
    free(path);
    return true;
}

static void finish(Job *job, bool worked) {
    AssetJob *self = (AssetJob *)job;
    if (!isnan(self->used))
        self->team->used.disk = self->used;
    if (self->asker && worked) {
        self->asker->jobs--;
        Gpool__AssetPart part = GPOOL__ASSET_PART__INIT;
        part.hash = self->hash;
        part.size = self->size;
        part.offset = self->offset;
        part.data = (ProtobufCBinaryData){self->data_size, self->data};
        PlainReply room = {.reply = GPOOL__REPLY__INIT};
        room.reply.body_case = GPOOL__REPLY__BODY_ASSET;
        room.reply.asset = &part;
        reply_send(self->universe, self->client, self->request,
                   self->error.kind ? reply_refusal(&room, self->cause, self->error.text)
                                    : &room.reply);
    }
    free(self->data);
    free(self->keep);
    free(self->freed);
    free(self);
}

static AssetJob *new_job(const Errand *errand, bool (*work)(Job *), Team *team,
                         const Gpool__AssetPart *part) {
    Team *asker = errand->client->person->team;
    AssetJob job = {{work, finish, NULL},
                    errand->universe,
                    team,
                    asker,
                    errand->client->id,
                    errand->request->id,
                    .size = part->size,
                    .offset = part->offset,
                    .quota = team->quota.disk,
                    .used = NAN};
    memcpy(job.hash, part->hash, sizeof job.hash);
    asker->jobs++;
    return memory_copy(&job, sizeof job);
}

void answer_put_asset(const Errand *errand) {
    const Gpool__AssetPart *part = errand->request->put_asset;
    if (!hash_is_valid(part->hash)) {
        errand_refuse(errand, CAUSE(MALFORMED), "a hash is 64 lower-case hexadecimal digits");
        return;
    }
    AssetJob *job = new_job(errand, put_part, errand->client->person->team, part);
    job->data = memory_copy(part->data.data, job->data_size = part->data.len);
    worker_add(errand->universe->asset_worker, &job->job);
}

void answer_team_asset(const Errand *errand, Team *team, const Gpool__AssetPart *part) {
    worker_add(errand->universe->asset_worker, &new_job(errand, get_part, team, part)->job);
}

void answer_get_asset(const Errand *errand) {
    const Gpool__AssetPart *part = errand->request->get_asset;
    const HostedWorld *world = errand->world;
    for (size_t i = 0; i < world->files.count; i++) {
        if (strcmp(world->files.items[i]->hash, part->hash) == 0) {
            Gpool__AssetPart sized = *part;
            sized.size = world->files.items[i]->size;
            answer_team_asset(errand, world->team, &sized);
            return;
        }
    }
    errand_refuse(errand, CAUSE(NOT_FOUND), "the world has no such file");
}

void answer_get_bundle(const Errand *errand) {
    Gpool__Bundle bundle = GPOOL__BUNDLE__INIT;
    bundle.n_files = errand->world->files.count;
    bundle.files = errand->world->files.items;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_BUNDLE;
    reply.bundle = &bundle;
    errand_answer(errand, &reply);
}

static Hash *add_hashes(Hash *hashes, size_t *count, const HostedWorld *world) {
    hashes = memory_checked(reallocarray(hashes, *count + world->files.count + 1, sizeof(Hash)));
    for (size_t i = 0; i < world->files.count; i++)
        snprintf(hashes[(*count)++], sizeof(Hash), "%s", world->files.items[i]->hash);
    return hashes;
}

static void start_collecting(void *context, bool stored) {
    AssetJob *job = context;
    Universe *universe = job->universe;
    if (!stored || !universe->asset_worker) {
        finish(&job->job, false);
        return;
    }
    if (team_is_editing(universe, job->team)) // a mesh that is being added may be among them
        job->freed_count = 0;
    job->keep = memory_new(1, sizeof(Hash));
    for (size_t i = 0; i < universe->worlds.count; i++)
        if (universe->worlds.items[i]->team == job->team)
            job->keep = add_hashes(job->keep, &job->keep_count, universe->worlds.items[i]);
    worker_add(universe->asset_worker, &job->job);
}

void collect_assets(Universe *universe, Team *team, const HostedWorld *freed) {
    AssetJob *job = memory_copy(
        &(AssetJob){{measure_and_collect, finish, NULL}, universe, team, .used = NAN}, sizeof *job);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now); // the clock that files are stamped by
    job->freed_at = seconds_of(now);
    if (freed)
        job->freed = add_hashes(NULL, &job->freed_count, freed);
    // Only once the store has caught up, so that no stored world is ever without its files.
    change_commit(change_new(universe->store), start_collecting, job);
}

void measure_disk(Universe *universe, Team *team) {
    AssetJob job = {{measure_and_collect, finish, NULL}, universe, team, .used = NAN};
    if (universe->asset_worker)
        worker_add(universe->asset_worker, memory_copy(&job, sizeof job));
}
