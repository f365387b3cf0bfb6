// Each team's files, under their hashes in a folder of its own, to which its worlds are confined.
#include "base/file.h"
#include "base/hash.h"
#include "host/host_state.h"
#include "node/state.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double PATIENCE = 10;

typedef struct {
    Job job;
    Node *node;
    unsigned sessions_ended;
    uint64_t epoch;
    char *folder;
    char *wanted, *in_use; // hashes, one after another
    double quota;          // megabytes
    Gpool__Carried *request;
    Connection connection;
    Error error;
} Fetch;

char *team_folder(const Node *node, const char *kind, uint64_t team) {
    return string_format("%s/%s/%" PRIu64, node->folder, kind, team);
}

const Gpool__AssetPart *ask_for_part(const Node *node, Connection *connection,
                                     const Gpool__FromNode *message, Error *error) {
    if (!connection->channel && !connection_open(connection, &node->setup.identity, "", error))
        return NULL;
    Error trouble; // which is written to even when all goes well
    const Gpool__Reply *reply =
        connection_call(connection, ASK(NULL, NODE, message, ASSET), PATIENCE, &trouble);
    if (!reply)
        *error = trouble;
    return reply ? reply->asset : NULL;
}

static bool has_hash(const char *path, const char *hash) {
    char found[HASH_TEXT_SIZE];
    uint64_t size = 0;
    return hash_file(path, found, &size) && strcmp(found, hash) == 0;
}

static bool download(Fetch *self, char *hash, int file) {
    Gpool__AssetPart part = GPOOL__ASSET_PART__INIT;
    part.hash = hash;
    Gpool__AssetWanted wanted = GPOOL__ASSET_WANTED__INIT;
    wanted.epoch = self->epoch;
    wanted.part = &part;
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_ASSET;
    message.asset = &wanted;
    while (self->sessions_ended == self->node->sessions_ended) {
        const Gpool__AssetPart *got =
            ask_for_part(self->node, &self->connection, &message, &self->error);
        if (!got || got->data.len == 0)
            return got;
        if (!file_write_all(file, got->data.data, got->data.len))
            return FAIL(&self->error, ERROR_LINK, "cannot write to its cache: %s", strerror(errno));
        part.offset += got->data.len;
    }
    return FAIL(&self->error, ERROR_LINK, "its lease has ended");
}

static void fetch_one(Fetch *self, char *hash) {
    char *path = string_format("%s/%s", self->folder, hash),
         *draft = string_format("%s/incoming", self->folder);
    if (!has_hash(path, hash)) {
        int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        if (file < 0)
            error_set(&self->error, ERROR_LINK, "cannot write %s: %s", draft, strerror(errno));
        else if (download(self, hash, file) && (!has_hash(draft, hash) || rename(draft, path) != 0))
            error_set(&self->error, ERROR_LINK, "a file arrived damaged");
        if (file >= 0)
            close(file);
        unlink(draft);
    }
    free(draft);
    free(path);
}

// What no running world uses is kept only as far as the team's quota goes.
static void prune(const Fetch *self) {
    DIR *folder = opendir(self->folder);
    double used = 0;
    for (int pass = 0; folder && pass < 2; pass++, rewinddir(folder)) {
        for (struct dirent *entry; (entry = readdir(folder));) {
            struct stat status;
            if (!hash_is_valid(entry->d_name) || fstatat(dirfd(folder), entry->d_name, &status, 0))
                continue;
            if (pass == 0)
                used += (double)status.st_size / 1e6;
            else if (used > self->quota && !strstr(self->in_use, entry->d_name) &&
                     unlinkat(dirfd(folder), entry->d_name, 0) == 0)
                used -= (double)status.st_size / 1e6;
        }
    }
    if (folder)
        closedir(folder);
}

static bool work(Job *job) {
    Fetch *self = (Fetch *)job;
    folder_make(self->folder, &self->error);
    for (const char *next = self->wanted; *next && !self->error.kind; next += HASH_TEXT_SIZE - 1) {
        char hash[HASH_TEXT_SIZE];
        snprintf(hash, sizeof hash, "%s", next);
        fetch_one(self, hash);
    }
    connection_close(&self->connection);
    prune(self);
    return true;
}

static void append(char **text, const char *more) {
    char *longer = string_format("%s%s", *text, more);
    free(*text);
    *text = longer;
}

static void note_in_use(Lodger *lodger, const char *hashes) {
    for (; *hashes; hashes += HASH_TEXT_SIZE - 1) {
        char hash[HASH_TEXT_SIZE];
        snprintf(hash, sizeof hash, "%s", hashes);
        if (!strstr(lodger->hashes, hash))
            append(&lodger->hashes, hash);
    }
}

// An edit goes on even without its files, for the world to refuse in its own words.
static void finish(Job *job, bool worked) {
    Fetch *self = (Fetch *)job;
    Lodger *lodger = worked && self->sessions_ended == self->node->sessions_ended
                         ? lodger_find(self->node, self->epoch)
                         : NULL;
    if (lodger && self->request) {
        if (!self->error.kind) // only files that exist, which the team's quota bounds
            note_in_use(lodger, self->wanted);
        Badge badge;
        memcpy(&badge, self->request->badge.data, sizeof badge);
        ProtobufCBinaryData data = self->request->piece->data;
        carry_to_world(self->node, lodger, &badge, data.data, data.len);
    } else if (lodger) {
        lodger_start(self->node, lodger, self->error.kind ? self->error.text : NULL);
    }
    if (self->request)
        gpool__carried__free_unpacked(self->request, NULL);
    free(self->folder);
    free(self->wanted);
    free(self->in_use);
    free(self);
}

void cache_fetch(Node *node, Lodger *lodger, Gpool__File *const *files, size_t count,
                 const Gpool__Carried *request) {
    const Gpool__RunStart *order = lodger->order;
    Fetch *fetch = memory_new(1, sizeof *fetch);
    *fetch = (Fetch){{work, finish, NULL},
                     node,
                     node->sessions_ended,
                     order->epoch,
                     team_folder(node, "assets", order->team),
                     string_copy(""),
                     string_copy(""),
                     order->disk,
                     .request = request ? message_copy(&request->base) : NULL};
    for (size_t i = 0; i < count; i++)
        if (hash_is_valid(files[i]->hash))
            append(&fetch->wanted, files[i]->hash);
    if (request)
        append(&fetch->in_use, fetch->wanted);
    else
        note_in_use(lodger, fetch->wanted);
    for (size_t i = 0; i < node->count; i++)
        if (node->lodgers[i]->order->team == order->team)
            append(&fetch->in_use, node->lodgers[i]->hashes);
    worker_add(node->fetcher, &fetch->job);
}
