// Takes in the recordings that worlds write on nodes, as they grow. Each gets its node's name and
// id, so no node can touch another's or the server's own.
#include "base/file.h"
#include "base/hash.h"
#include "record/recorder.h"
#include "universe/nodes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Job job;
    Universe *universe;
    Team *team; // only its folders are read on the thread
    uint64_t client, request;
    char *path;
    Gpool__AssetPart part; // it owns the hash and the data
    Error error;
} Delivery;

static bool append(Delivery *self, int file) {
    Gpool__AssetPart *part = &self->part;
    off_t have = lseek(file, 0, SEEK_END);
    bool follows = have >= 0 && part->offset == (uint64_t)have;
    if (have < 0 || (follows && !file_write_all(file, part->data.data, part->data.len)))
        return false;
    part->offset = (uint64_t)have + (follows ? part->data.len : 0);
    if (!part->hash[0] || part->offset < part->size)
        return true;
    // The node deletes its own once this is answered.
    char found[HASH_TEXT_SIZE];
    if (fsync(file) != 0 || !hash_file(self->path, found, &part->offset))
        return false;
    folder_sync(self->team->recordings);
    if (strcmp(found, part->hash) == 0)
        return true;
    part->offset = 0;
    return ftruncate(file, 0) == 0;
}

static bool work(Job *job) {
    Delivery *self = (Delivery *)job;
    if (!folder_make(self->team->recordings, &self->error))
        return true;
    int file = open(self->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || !append(self, file))
        error_set(&self->error, ERROR_LINK, "the server's disk failed: %s", strerror(errno));
    if (file >= 0)
        close(file);
    return true;
}

static void finish(Job *job, bool worked) {
    Delivery *self = (Delivery *)job;
    Gpool__AssetPart have = GPOOL__ASSET_PART__INIT;
    have.offset = self->part.offset;
    PlainReply room = {.reply = GPOOL__REPLY__INIT};
    room.reply.body_case = GPOOL__REPLY__BODY_ASSET;
    room.reply.asset = &have;
    if (worked)
        reply_send(self->universe, self->client, self->request,
                   self->error.kind ? reply_refusal(&room, CAUSE(FAILED), self->error.text)
                                    : &room.reply);
    if (worked && self->part.hash[0])
        measure_disk(self->universe, self->team);
    free(self->part.data.data);
    free(self->part.hash);
    free(self->path);
    free(self);
}

static Team *team_served(const Errand *errand, uint64_t id) {
    for (size_t i = 0; i < errand->universe->teams.count; i++) {
        Team *team = errand->universe->teams.items[i];
        if ((uint64_t)team->id == id && node_serves(errand->client->person, team))
            return team;
    }
    return NULL;
}

void answer_recording_part(const Errand *errand, const Gpool__RecordingPart *asked) {
    Team *team = team_served(errand, asked->team);
    const char *ending = strrchr(asked->name, '.');
    if (!team || !asked->part || !ending || strcmp(ending, ".mcap") != 0 || asked->name[0] == '.' ||
        strchr(asked->name, '/') || strlen(asked->name) > 180) {
        errand_refuse(errand, CAUSE(BAD_INPUT), "that is no recording of a team that it serves");
        return;
    }
    if (asked->part->data.len > 0 && recording_room(team) == 0) {
        errand_refuse(errand, CAUSE(QUOTA), "the team '%s' is over its disk quota", team->name);
        return;
    }
    char node[NAME_SIZE];
    const Person *person = errand->client->person;
    name_make_plain(node, person->name, "-");
    Delivery delivery = {{work, finish, NULL},
                         errand->universe,
                         team,
                         errand->client->id,
                         errand->request->id,
                         string_format("%s/%.*s.%s-%lld.mcap", team->recordings,
                                       (int)(ending - asked->name), asked->name, node,
                                       (long long)person->id),
                         .part = *asked->part};
    delivery.part.hash = string_copy(asked->part->hash);
    delivery.part.data.data = memory_copy(asked->part->data.data, asked->part->data.len);
    team->used.disk += (double)asked->part->data.len / 1e6; // until it is next measured
    worker_add(errand->universe->asset_worker, memory_copy(&delivery, sizeof delivery));
}
