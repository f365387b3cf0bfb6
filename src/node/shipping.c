// A world on a node records to the node's disk, whatever the network does. A worker sends each file
// on as it grows, and deletes it only once the server has all of it on its own disk.
#include "base/hash.h"
#include "node/state.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    PART_SIZE = 128 << 10,
    MOST_PARTS_A_TURN = 64, // of one file, so that a long one holds up no other
    // Seconds. A file's name has the second that it was made, so it stays until that is past.
    SETTLING_TIME = 2,
};

typedef struct {
    ino_t file;
    uint64_t offset; // how much of it the server has
} Progress;

// The worker's alone, but for `told`.
typedef struct Shipments {
    Job job;
    Node *node;
    bool hurried;
    size_t count;
    Progress *progress; // as the last turn left it
    Connection connection;
    Error error, told;
    uint8_t bytes[PART_SIZE];
} Shipments;

static uint64_t offset_of(const Shipments *self, ino_t file) {
    for (size_t i = 0; i < self->count; i++)
        if (self->progress[i].file == file)
            return self->progress[i].offset;
    return 0;
}

// `hash` is "" while it may still grow. Whether the server has it whole.
static bool send_file(Shipments *self, const char *path, int file, uint64_t size, char *hash,
                      uint64_t *offset) {
    Gpool__AssetPart part = GPOOL__ASSET_PART__INIT;
    part.size = size;
    part.hash = hash;
    Gpool__RecordingPart recording = GPOOL__RECORDING_PART__INIT;
    recording.name = basename(path);
    recording.team = strtoull(path + strlen(self->node->folder) + strlen("/recordings/"), NULL, 10);
    recording.part = &part;
    Gpool__FromNode message = GPOOL__FROM_NODE__INIT;
    message.body_case = GPOOL__FROM_NODE__BODY_RECORDING;
    message.recording = &recording;
    for (int i = 0; (i < MOST_PARTS_A_TURN || self->hurried) && (*offset < size || hash[0]); i++) {
        ssize_t got = pread(file, self->bytes, PART_SIZE, (off_t)*offset);
        if (got < 0)
            return FAIL(&self->error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
        part.offset = *offset;
        part.data = (ProtobufCBinaryData){(size_t)got, self->bytes};
        const Gpool__AssetPart *have =
            ask_for_part(self->node, &self->connection, &message, &self->error);
        if (!have)
            return false;
        *offset = have->offset;
        if (hash[0] && *offset == size)
            return true;
    }
    return false;
}

static Progress ship(Shipments *self, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    bool closed = file >= 0 && lockf(file, F_TEST, 0) == 0; // a world locks the file that it writes
    if (file < 0 || fstat(file, &status) != 0)
        status.st_size = 0;
    closed &= self->hurried || time(NULL) >= status.st_mtime + SETTLING_TIME;
    Progress progress = {status.st_ino, offset_of(self, status.st_ino)};
    uint64_t size = (uint64_t)status.st_size;
    char hash[HASH_TEXT_SIZE] = "";
    bool last_turn = size < progress.offset + (uint64_t)PART_SIZE * MOST_PARTS_A_TURN;
    if (closed && (last_turn || self->hurried) && !hash_file(path, hash, &size))
        closed = false;
    if (size == 0 ? closed : send_file(self, path, file, size, hash, &progress.offset)) {
        unlink(path);
        progress = (Progress){0};
    }
    if (file >= 0)
        close(file);
    return progress;
}

static char *recordings_pattern(const char *folder) {
    char *escaped = memory_new(strlen(folder) + 1, 2), *end = escaped;
    for (; *folder; *end++ = *folder++)
        if (strchr("*?[\\", *folder))
            *end++ = '\\';
    char *pattern = string_format("%s/recordings/*/*.mcap", escaped);
    free(escaped);
    return pattern;
}

static bool work(Job *job) {
    Shipments *self = (Shipments *)job;
    char *pattern = recordings_pattern(self->node->folder);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    Progress *progress = memory_new(found.gl_pathc, sizeof *progress);
    self->error = (Error){0};
    // One team's quota holds up no other's files, but a server that does not answer holds up all.
    for (size_t i = 0; i < found.gl_pathc && (!self->error.kind || self->connection.answer); i++)
        progress[i] = ship(self, found.gl_pathv[i]);
    connection_close(&self->connection);
    free(self->progress);
    self->progress = progress;
    self->count = found.gl_pathc;
    globfree(&found);
    free(pattern);
    return true;
}

static void finish(Job *job, bool worked) {
    Shipments *self = (Shipments *)job;
    if (worked && self->error.kind && strcmp(self->error.text, self->told.text) != 0)
        notify(&self->node->notifier, "recordings wait in %s/recordings: %s", self->node->folder,
               self->error.text);
    self->told = self->error;
}

void ship_recordings(Node *node) {
    if (!node->shipments)
        node->shipments = memory_new(1, sizeof(Shipments));
    node->shipments->job = (Job){work, finish, NULL};
    node->shipments->node = node;
    node->shipments->hurried = node->leaving;
    worker_add(node->shipper, &node->shipments->job);
}

void shipments_free(Node *node) {
    if (node->shipments)
        free(node->shipments->progress);
    free(node->shipments);
}
