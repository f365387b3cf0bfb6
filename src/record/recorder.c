#include "record/recorder.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "net/messages.h"
#include "protocols/payload.h"
#include "record/mcap_bytes.h"
#include "record/mcap_repair.h"
#include "record/spool.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Seconds.
static const double CHORE_PERIOD = 1, WARNING_PERIOD = 10, CLOSING_PATIENCE = 5;

// Edits are repeated each second, so that a damaged chunk does not take them with it.
enum { LARGEST_REPEAT = 64 << 10 };
enum { MOST_RETRIES = 2, LARGEST_SAMPLE_BUT_PING = 2048 + 200 * MOST_READINGS };

typedef struct {
    char *topic, *robot; // the robot's description, or ""
    const ProtobufCMessageDescriptor *type;
    uint16_t channel; // 0 until the queue has had room for it
    uint32_t sequence;
} Topic;

struct Recorder {
    Spool *spool;
    char *path;
    const Scene *scene;
    Notifier notifier;
    RecorderSetup setup; // without its path
    bool lacks_files;
    double step, started, now, chores_due, warning_due;
    uint64_t utc, time;                                   // nanoseconds, at the start and now
    uint64_t drops, failures, messages, lost_attachments; // as last seen
    unsigned retries;
    size_t topic_count, topic_capacity;
    Topic *topics;
    Manifest *attached;
    McapBuffer packed, edits;
};

void name_make_plain(char plain[NAME_SIZE], const char *name, const char *also) {
    snprintf(plain, NAME_SIZE, "%s", name);
    for (char *at = plain; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == plain || !strchr(also, *at)))
            *at = '_';
}

char *recording_name(const char *folder, const char *stem) {
    char plain[NAME_SIZE], date[32];
    name_make_plain(plain, stem, "-");
    strftime(date, sizeof date, "%Y%m%dT%H%M%SZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    char *path = string_format("%s%s%s-%s.mcap", folder, slash, plain, date);
    for (int number = 2; access(path, F_OK) == 0; number++) {
        free(path);
        path = string_format("%s%s%s-%s_%d.mcap", folder, slash, plain, date, number);
    }
    return path;
}

static char *choose_path(const RecorderSetup *setup, const Scene *scene, Error *error) {
    const char *path = setup->path;
    struct stat status;
    if (setup->descriptor)
        return string_copy(path);
    if (path[0] && path[strlen(path) - 1] == '/' && !folder_make(path, error))
        return NULL;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return recording_name(path, scene->name);
    if (!exists || setup->overwrite)
        return string_copy(path);
    error_set(error, ERROR_INPUT,
              "%s already exists; choose another name or a folder, or give --overwrite", path);
    return NULL;
}

static void attach_scene(Recorder *self) {
    McapAttachment about = {SCENE_ATTACHMENT, "application/yaml", .log_time = self->time};
    spool_attach_owned(self->spool, &about, string_copy(self->scene->text),
                       strlen(self->scene->text));
}

static void attach_file(Recorder *self, const char *name, const char *path) {
    char *full_name = string_format(FILE_ATTACHMENT "%s", name);
    McapAttachment about = {full_name, "application/octet-stream", .log_time = self->time};
    spool_attach_file(self->spool, &about, path);
    free(full_name);
}

void recorder_note_step(Recorder *recorder, double step) {
    if (!recorder || !(step > 0))
        return;
    char seconds[NUMBER_TEXT_SIZE];
    snprintf(seconds, sizeof seconds, "%.17g", recorder->step = step);
    spool_add_metadata(recorder->spool,
                       &(McapMetadata){CLOCK_METADATA, &(McapPair){"step", seconds}, 1});
}

static void describe_run(Recorder *self) {
    const RecorderSetup *setup = &self->setup;
    char format[16], date[32], seed[24], run_seed[24];
    time_t seconds = (time_t)(self->utc / 1000000000);
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &(struct tm){0}));
    snprintf(format, sizeof format, "%d", RECORDING_FORMAT);
    snprintf(seed, sizeof seed, "%" PRIu64, self->scene->seed);
    snprintf(run_seed, sizeof run_seed, "%" PRIu64, setup->seed);
    const McapPair pairs[] = {{FORMAT_KEY, format},         {"build", RECORD_BUILD},
                              {"origin", setup->origin},    {"utc", date},
                              {"scene", self->scene->name}, {"seed", seed},
                              {"run_seed", run_seed}};
    spool_add_metadata(self->spool, &(McapMetadata){RUN_METADATA, pairs, COUNT_OF(pairs)});
    recorder_note_step(self, self->step);
    attach_scene(self);
}

Recorder *recorder_open(const RecorderSetup *setup, const Scene *scene, Notifier notifier,
                        double now, Error *error) {
    char *path = choose_path(setup, scene, error);
    SpoolOptions options = {
        .file = {.overwrite = setup->overwrite, .descriptor = setup->descriptor}};
    Spool *spool = path ? spool_open(path, options, error) : NULL;
    if (!spool) {
        free(path);
        return NULL;
    }
    struct timespec today;
    clock_gettime(CLOCK_REALTIME, &today);
    Recorder *self = memory_new(1, sizeof *self);
    *self = (Recorder){spool,  path,           scene,      notifier,
                       *setup, .started = now, .now = now, .attached = manifest_new("")};
    self->setup.path = NULL;
    self->time = self->utc = (uint64_t)today.tv_sec * 1000000000 + (uint64_t)today.tv_nsec;
    manifest_seal(self->attached);
    describe_run(self);
    for (size_t i = 0; i < scene->files->count; i++)
        recorder_attach(self, scene->files->files[i].name, scene->files->files[i].path);
    notify(&notifier, "recording to %s", path);
    return self;
}

static size_t find_topic(Recorder *self, const char *topic, const char *robot,
                         const ProtobufCMessageDescriptor *type) {
    for (size_t i = 0; i < self->topic_count; i++)
        if (strcmp(self->topics[i].topic, topic) == 0 && strcmp(self->topics[i].robot, robot) == 0)
            return i;
    self->topics =
        memory_reserve(self->topics, &self->topic_capacity, self->topic_count + 1, sizeof(Topic));
    self->topics[self->topic_count] = (Topic){string_copy(topic), string_copy(robot), type, 0, 0};
    return self->topic_count++;
}

static void add_channel(Recorder *self, Topic *topic) {
    char format[16];
    snprintf(format, sizeof format, "%d", RECORDING_FORMAT);
    const McapPair pairs[] = {{FORMAT_KEY, format}, {ROBOT_KEY, topic->robot}};
    McapSchema schema = {topic->type->name, "protobuf", RECORD_SCHEMAS, RECORD_SCHEMAS_SIZE};
    McapChannel channel = {topic->topic, "protobuf", schema, pairs, topic->robot[0] ? 2 : 1};
    topic->channel = spool_add_channel(self->spool, &channel);
}

// The sequence also counts what is dropped, so that a reader sees the hole.
static void put(Recorder *self, size_t index, const McapBuffer *bytes) {
    Topic *topic = &self->topics[index];
    if (self->setup.waits)
        spool_wait_for_room(self->spool);
    if (!topic->channel)
        add_channel(self, topic);
    spool_add_message(self->spool, &(McapMessage){topic->channel, ++topic->sequence, self->time,
                                                  self->time, bytes->bytes, bytes->size});
}

static const McapBuffer *pack(McapBuffer *buffer, const ProtobufCMessage *message, size_t room) {
    buffer->size = 0;
    buffer->size = protobuf_c_message_pack(message, mcap_extend(buffer, room + 1));
    return buffer;
}

static const McapBuffer *pack_any(McapBuffer *buffer, const ProtobufCMessage *message) {
    return pack(buffer, message, protobuf_c_message_get_packed_size(message));
}

void recorder_message(Recorder *recorder, const char *topic, const ProtobufCMessage *message) {
    if (recorder)
        put(recorder, find_topic(recorder, topic, "", message->descriptor),
            pack_any(&recorder->packed, message));
}

size_t recorder_add_robot(Recorder *recorder, const RobotSpec *robot) {
    if (!recorder)
        return 0;
    RobotDraft draft;
    recorder_message(recorder, "/robots", &draft_robot(&draft, robot)->base);
    char *hex = memory_new(2 * recorder->packed.size + 1, 1);
    payload_as_hex(recorder->packed.bytes, recorder->packed.size, hex);
    char plain[NAME_SIZE], topic[NAME_SIZE + 16];
    name_make_plain(plain, robot->name, "-");
    snprintf(topic, sizeof topic, "/%s/samples", plain);
    size_t index = find_topic(recorder, topic, hex, &gpool__record__sample__descriptor);
    free(hex);
    return index;
}

static void set_time(Recorder *self, double seconds) {
    if (seconds >= 0 && seconds < 1e9 && self->utc + (uint64_t)(seconds * 1e9) > self->time)
        self->time = self->utc + (uint64_t)(seconds * 1e9);
}

void recorder_sample(Recorder *recorder, size_t robot, const Result *result) {
    if (!recorder)
        return;
    if (recorder->setup.robot_clock)
        set_time(recorder, result->time);
    MomentDraft draft;
    // Measuring it first would double the cost.
    put(recorder, robot,
        pack(&recorder->packed, &draft_moment(&draft, result)->base,
             LARGEST_SAMPLE_BUT_PING + result->ping.count));
}

void recorder_event(Recorder *recorder, const char *kind, const char *subject, const char *text) {
    char printable[1024];
    snprintf(printable, sizeof printable, "%s", text);
    text_make_printable(printable);
    Gpool__Record__Event event = GPOOL__RECORD__EVENT__INIT;
    event.kind = (char *)kind;
    event.subject = (char *)subject;
    event.text = printable;
    recorder_message(recorder, "/events", &event.base);
}

void recorder_attach(Recorder *recorder, const char *name, const char *path) {
    if (!recorder || manifest_find(recorder->attached, name))
        return;
    manifest_add(recorder->attached, name, path);
    attach_file(recorder, name, path);
}

// Asking an open manifest would touch the disk, and a sealed one has only what is at hand.
static void attach_named(Recorder *self, const char *name) {
    Manifest *files = self->scene->files;
    char *beside = files->beside ? path_beside(files->beside, name) : NULL;
    const char *path = beside ? beside : manifest_find(files, name);
    if (path)
        recorder_attach(self, name, path);
    self->lacks_files |= !path;
    free(beside);
}

void recorder_witness(Recorder *recorder, const Gpool__Witness *witness) {
    if (!recorder)
        return;
    for (size_t i = 0; i < witness->n_files; i++)
        attach_named(recorder, witness->files[i]);
    recorder_message(recorder, "/world", &witness->base);
    if (!witness->has_edits)
        return;
    Gpool__Witness repeat = *witness;
    repeat.n_company = repeat.n_files = 0;
    if (witness->revision <= 1 || pack_any(&recorder->edits, &repeat.base)->size > LARGEST_REPEAT)
        recorder->edits.size = 0;
}

bool recorder_lacks_files(const Recorder *recorder) {
    return recorder && recorder->lacks_files;
}

static uint64_t count_drops(const SpoolStatus *status) {
    return status->dropped_queue + status->dropped_disk + status->dropped_source;
}

// Once the disk has room again. A mesh that never fits is not tried for ever.
static void attach_again(Recorder *self, const SpoolStatus *status) {
    if (status->lost_attachments == self->lost_attachments || self->retries == MOST_RETRIES)
        return;
    self->lost_attachments = status->lost_attachments;
    self->retries++;
    describe_run(self);
    for (size_t i = 0; i < self->attached->count; i++)
        attach_file(self, self->attached->files[i].name, self->attached->files[i].path);
}

static void note_drops(Recorder *self) {
    SpoolStatus status = spool_status(self->spool);
    if (status.messages > self->messages)
        attach_again(self, &status);
    self->messages = status.messages;
    bool dropped = count_drops(&status) > self->drops, failed = status.failures > self->failures;
    char count[24];
    snprintf(count, sizeof count, "%" PRIu64, self->drops = count_drops(&status));
    const McapPair pairs[] = {{"cause", "dropped"}, {"total", count}};
    if (dropped)
        spool_add_metadata(self->spool,
                           &(McapMetadata){MCAP_LOSS_METADATA, pairs, COUNT_OF(pairs)});
    if (!(dropped || failed) || self->now < self->warning_due)
        return;
    if (self->drops == 0) // it took the bytes, and failed later
        notify(&self->notifier, "warning: part of the recording may not be on the disk: %s",
               status.error.text);
    else
        notify(&self->notifier, "warning: the recording has dropped %s records: %s", count,
               failed ? status.error.text : "the disk is too slow");
    self->failures = status.failures;
    self->warning_due = self->now + WARNING_PERIOD;
}

void recorder_advance(Recorder *recorder, double now) {
    if (!recorder)
        return;
    recorder->now = now;
    if (!recorder->setup.robot_clock)
        set_time(recorder, now - recorder->started);
    if (now < recorder->chores_due)
        return;
    recorder->chores_due = now + CHORE_PERIOD;
    note_drops(recorder);
    if (recorder->edits.size > 0)
        put(recorder, find_topic(recorder, "/edits", "", &gpool__witness__descriptor),
            &recorder->edits);
}

void recorder_note_gap(Recorder *recorder) {
    const McapPair cause = {"cause", "source"};
    if (recorder)
        spool_add_metadata(recorder->spool, &(McapMetadata){MCAP_LOSS_METADATA, &cause, 1});
}

uint64_t recorder_drops(const Recorder *recorder) {
    return recorder ? recorder->drops : 0;
}

bool recorder_close(Recorder *recorder) {
    if (!recorder)
        return true;
    note_drops(recorder);
    recorder_event(recorder, "end", "", ""); // without it, a reader knows that the tail is lost
    SpoolStatus status;
    Error error;
    bool finished = spool_close(
        recorder->spool, recorder->setup.waits ? INFINITY : CLOSING_PATIENCE, &status, &error);
    if (!finished)
        notify(&recorder->notifier, "warning: the recording is cut short: %s", error.text);
    else if (status.failures > recorder->failures)
        notify(&recorder->notifier, "warning: the recording may have a gap: %s", status.error.text);
    bool small = status.bytes < 1000000;
    notify(&recorder->notifier, "recorded %" PRIu64 " messages to %s (%.1f %s); dropped %" PRIu64,
           status.messages, recorder->path, (double)status.bytes / (small ? 1e3 : 1e6),
           small ? "kB" : "MB", count_drops(&status));
    for (size_t i = 0; i < recorder->topic_count; i++) {
        free(recorder->topics[i].topic);
        free(recorder->topics[i].robot);
    }
    free(recorder->topics);
    manifest_free(recorder->attached);
    free(recorder->packed.bytes);
    free(recorder->edits.bytes);
    free(recorder->path);
    free(recorder);
    return finished && status.failures == 0 && count_drops(&status) == 0;
}

void recorder_discard(Recorder *recorder) {
    if (!recorder)
        return;
    if (!recorder->setup.overwrite && !recorder->setup.descriptor)
        unlink(recorder->path);
    recorder->notifier = (Notifier){0};
    recorder_close(recorder);
}
