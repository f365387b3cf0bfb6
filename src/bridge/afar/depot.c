#include "bridge/afar/depot.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/worker.h"
#include "bridge/afar/call_ids.h"
#include "bridge/afar/kept_world.h"
#include "client/transfer.h"
#include "host/host_state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const double ASK_AGAIN_AFTER = 5, TRY_AGAIN_AFTER = 2; // seconds

typedef char Hash[HASH_TEXT_SIZE];

// Looks for a file, or adds a part to it.
typedef struct {
    Job job;
    Depot *depot;
    Gpool__File *file;
    uint64_t offset;
    ProtobufCBinaryData part;
    bool whole;
    Error error;
} Shelving;

typedef struct {
    Job job;
    Depot *depot;
    Gpool__KeptWorld *kept;
    Error error;
} Keeping;

struct Depot {
    const char *folder, *kept_path;
    char *draft; // the path of the file that is arriving
    Session *session;
    Notifier notifier;
    Worker *worker;
    size_t count, capacity;
    Hash *stocked;
    Shelving shelving; // its file is NULL unless one is being fetched
    bool is_shelving;  // the thread has it
    uint64_t request;
    double due, now;
    Keeping keeping;
    bool is_keeping, has_next;
    Gpool__KeptWorld *next;
    Error told;
};

static void warn(Depot *depot, const Error *error) {
    if (error->kind && strcmp(error->text, depot->told.text) != 0) {
        notify(&depot->notifier, "warning: %s", error->text);
        depot->told = *error;
    }
}

static bool note_stocked(void *context, const Gpool__File *file) {
    Depot *depot = context;
    depot->stocked =
        memory_reserve(depot->stocked, &depot->capacity, depot->count + 1, sizeof(Hash));
    snprintf(depot->stocked[depot->count++], sizeof(Hash), "%s", file->hash);
    return true;
}

Depot *depot_open(const char *folder, const char *kept_path, const Gpool__KeptWorld *kept,
                  Session *session, Notifier notifier) {
    Depot *depot = memory_new(1, sizeof *depot);
    *depot = (Depot){folder,  kept_path, string_format("%s/%d.part", folder, getpid()),
                     session, notifier,  .worker = worker_open()};
    kept_world_each_file(kept, note_stocked, depot);
    return depot;
}

static void drop_file(Depot *depot) {
    if (depot->shelving.file)
        gpool__file__free_unpacked(depot->shelving.file, NULL);
    depot->shelving = (Shelving){0};
}

static bool add_part(Shelving *self) {
    const Depot *depot = self->depot;
    int file = open(depot->draft,
                    O_WRONLY | O_CREAT | O_CLOEXEC | (self->offset ? O_APPEND : O_TRUNC), 0600);
    bool written = file >= 0 && file_write_all(file, self->part.data, self->part.len);
    if (!written)
        error_set(&self->error, ERROR_INPUT, "the replica lags: cannot write to the cache: %s",
                  strerror(errno));
    if (file >= 0)
        close(file);
    self->offset += self->part.len;
    return written;
}

static bool shelve(Job *job) {
    Shelving *self = (Shelving *)job;
    const Depot *depot = self->depot;
    if (!self->part.data)
        self->whole = transfer_is_cached(depot->folder, self->file);
    else if (add_part(self) && (self->offset >= self->file->size || self->part.len == 0))
        self->whole = transfer_admit(depot->folder, depot->draft, self->file, &self->error);
    return true;
}

static void finish_shelving(Job *job, bool worked) {
    (void)worked;
    Shelving *self = (Shelving *)job;
    Depot *depot = self->depot;
    free(self->part.data);
    depot->is_shelving = false;
    depot->due = self->error.kind ? depot->now + TRY_AGAIN_AFTER : 0;
    warn(depot, &self->error);
    if (self->whole)
        note_stocked(depot, self->file);
    if (self->whole || self->error.kind)
        drop_file(depot);
}

static void begin_shelving(Depot *depot, ProtobufCBinaryData part) {
    depot->shelving.job = (Job){shelve, finish_shelving, NULL};
    depot->shelving.depot = depot;
    depot->shelving.part = part;
    depot->is_shelving = true;
    depot->request++;
    worker_add(depot->worker, &depot->shelving.job);
}

static void ask_for_part(Depot *depot) {
    Gpool__AssetPart part = GPOOL__ASSET_PART__INIT;
    part.hash = depot->shelving.file->hash;
    part.offset = depot->shelving.offset;
    if (depot->session->joined && afar_ask(depot->session, ID_OF_PARTS + ++depot->request,
                                           GPOOL__REQUEST__BODY_GET_ASSET, &part, depot->now))
        depot->due = depot->now + ASK_AGAIN_AFTER;
}

static bool has_or_fetches(void *context, const Gpool__File *file) {
    Depot *depot = context;
    for (size_t i = 0; i < depot->count; i++)
        if (strcmp(depot->stocked[i], file->hash) == 0)
            return true;
    if (depot->is_shelving || depot->now < depot->due || !hash_is_valid(file->hash))
        return false;
    if (depot->shelving.file && strcmp(depot->shelving.file->hash, file->hash) == 0) {
        ask_for_part(depot);
    } else {
        drop_file(depot);
        depot->shelving.file = message_copy(&file->base);
        begin_shelving(depot, (ProtobufCBinaryData){0});
    }
    return false;
}

bool depot_stock(Depot *depot, const Gpool__KeptWorld *wanted, double now) {
    depot->now = now;
    return kept_world_each_file(wanted, has_or_fetches, depot);
}

bool depot_take_reply(Depot *depot, const Gpool__Reply *reply, double now) {
    if (reply->id != ID_OF_PARTS + depot->request || depot->is_shelving || !depot->shelving.file)
        return false;
    if (reply->body_case == GPOOL__REPLY__BODY_ASSET) {
        ProtobufCBinaryData part = {reply->asset->data.len,
                                    memory_new(reply->asset->data.len + 1, 1)};
        if (part.len > 0)
            memcpy(part.data, reply->asset->data.data, part.len);
        begin_shelving(depot, part);
    } else {
        depot->due = now + 0.1; // a world tells of an edit before the server has stored it
    }
    return true;
}

static bool keep(Job *job) {
    Keeping *self = (Keeping *)job;
    if (!self->kept)
        unlink(self->depot->kept_path);
    else if (!kept_world_write(self->depot->kept_path, self->kept, &self->error))
        error_prefix(&self->error, "the world is not kept for starting offline: ");
    return true;
}

static void finish_keeping(Job *job, bool worked) {
    (void)worked;
    Keeping *self = (Keeping *)job;
    warn(self->depot, &self->error);
    kept_world_free(self->kept);
    self->depot->is_keeping = false;
}

static bool ready_next(Depot *depot) {
    if (depot->is_keeping || !depot->has_next)
        return false;
    depot->keeping = (Keeping){{keep, finish_keeping, NULL}, depot, .kept = depot->next};
    depot->is_keeping = true;
    depot->has_next = false;
    depot->next = NULL;
    return true;
}

void depot_keep(Depot *depot, const Gpool__KeptWorld *kept) {
    kept_world_free(depot->next);
    depot->next = kept ? message_copy(&kept->base) : NULL;
    depot->has_next = true;
    if (ready_next(depot))
        worker_add(depot->worker, &depot->keeping.job);
}

int depot_descriptor(const Depot *depot) {
    return worker_descriptor(depot->worker);
}

void depot_service(Depot *depot) {
    worker_finish(depot->worker);
    if (ready_next(depot))
        worker_add(depot->worker, &depot->keeping.job);
}

void depot_close(Depot *depot) {
    worker_close(depot->worker);
    if (ready_next(depot))
        finish_keeping(&depot->keeping.job, keep(&depot->keeping.job));
    drop_file(depot);
    unlink(depot->draft);
    free(depot->draft);
    free(depot->stocked);
    free(depot);
}
