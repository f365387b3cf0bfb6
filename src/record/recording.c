#include "record/recording.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/process.h"
#include "base/text.h"
#include "net/messages.h"
#include "protocols/lines.h"
#include "record/mcap_attachment.h"
#include "record/mcap_bytes.h"
#include "record/mcap_repair.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define OWN_FILE "/proc/self/fd/"
#define TAILLESS "the recording's tail is missing"
#define SENSELESS "the recording has a message that makes no sense"

struct RecordedChannel {
    bool seen;
    const ProtobufCMessageDescriptor *type; // NULL if it is not known
    RecordKind kind;
    size_t robot;
    uint32_t sequence;
};

static const struct {
    const ProtobufCMessageDescriptor *type;
    RecordKind kind;
} TYPES[] = {{&gpool__record__sample__descriptor, RECORD_SAMPLE},
             {&gpool__record__event__descriptor, RECORD_EVENT},
             {&gpool__witness__descriptor, RECORD_WITNESS},
             {&gpool__record__link_bytes__descriptor, RECORD_LINK},
             {&gpool__recorded_ping__descriptor, RECORD_OTHER},
             {&gpool__traffic__descriptor, RECORD_OTHER},
             {&gpool__navigation_reading__descriptor, RECORD_OTHER},
             {&gpool__sea_reading__descriptor, RECORD_OTHER},
             {&gpool__nearby__descriptor, RECORD_OTHER},
             {&gpool__fate__descriptor, RECORD_OTHER},
             {&gpool__supply__descriptor, RECORD_OTHER},
             {&gpool__record__alignment__descriptor, RECORD_OTHER},
             {&gpool__robot__descriptor, RECORD_OTHER}};

bool path_is_recording(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char start[MCAP_MAGIC_SIZE];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool magic = read(descriptor, start, sizeof start) == sizeof start &&
                 memcmp(start, MCAP_MAGIC, sizeof start) == 0;
    close(descriptor);
    const char *ending = strrchr(path, '.');
    return magic || (ending && strcasecmp(ending, ".mcap") == 0);
}

static const char *value_of(const McapPair *pairs, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(pairs[i].key, key) == 0)
            return pairs[i].value;
    return "";
}

static void note_gap(Recording *self, const char *why) {
    if (self->gap)
        return;
    notify(&self->losses, "%s: %s", self->path, why);
    self->gap = why;
}

static bool add_robot(Recording *self, const char *hex, size_t *index) {
    _Static_assert(MOST_ROBOTS == 1000, "the text below names it");
    if (self->robot_count == MOST_ROBOTS) {
        note_gap(self, "the recording has over 1000 robots, and only the first 1000 are read");
        return false;
    }
    size_t size = strnlen(hex, LARGEST_RECORD) / 2;
    uint8_t *bytes = memory_new(size + 1, 1);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)line_read_hex(hex + 2 * i);
    RecordedRobot robot = {0};
    bool read = read_robot_message(unpack(&self->unpacker, &gpool__robot__descriptor, bytes, size),
                                   &robot.spec);
    free(bytes);
    if (!read) {
        note_gap(self, "the recording has a robot whose description makes no sense");
        return false;
    }
    self->robots =
        memory_reserve(self->robots, &self->robot_capacity, self->robot_count + 1, sizeof robot);
    *index = self->robot_count++;
    self->robots[*index] = robot;
    return true;
}

static RecordedChannel *channel_of(Recording *self, const McapItem *item) {
    size_t id = item->message.channel;
    self->channels =
        memory_reserve(self->channels, &self->channel_capacity, id + 1, sizeof *self->channels);
    RecordedChannel *own = &self->channels[id];
    const McapChannel *channel = item->channel;
    for (size_t i = 0; !own->seen && channel->schema.name && i < COUNT_OF(TYPES); i++) {
        if (strcmp(channel->schema.name, TYPES[i].type->name) != 0 ||
            (TYPES[i].kind == RECORD_SAMPLE &&
             !add_robot(self, value_of(channel->pairs, channel->pair_count, ROBOT_KEY),
                        &own->robot)))
            continue;
        own->type = TYPES[i].type;
        own->kind = strcmp(channel->topic, "/edits") == 0 && TYPES[i].kind == RECORD_WITNESS
                        ? RECORD_EDITS
                        : TYPES[i].kind;
    }
    own->seen = true;
    return own;
}

// Into memory, so that a name in the file never becomes a path and nothing is left behind.
static bool keep_file(Recording *self, const McapAttachment *attachment, Error *error) {
    const char *name = attachment->name + strlen(FILE_ATTACHMENT);
    if (manifest_find(self->files, name))
        return true;
    char bytes[1 << 16], path[32];
    int file = memfd_create("recorded", MFD_CLOEXEC);
    bool kept = file >= 0;
    for (uint64_t at = 0; kept && at < attachment->size; at += sizeof bytes) {
        size_t size = attachment->size - at < sizeof bytes ? attachment->size - at : sizeof bytes;
        kept = mcap_attachment_read(attachment, at, bytes, size, error) &&
               file_write_all(file, bytes, size);
    }
    snprintf(path, sizeof path, OWN_FILE "%d", file);
    if (file >= 0)
        manifest_add(self->files, name, path);
    return kept ||
           FAIL(error, ERROR_INPUT, "cannot unpack a file of %s: %s", self->path, strerror(errno));
}

static bool take_attachment(Recording *self, const McapAttachment *attachment, Error *error) {
    if (!self->scene_text && strcmp(attachment->name, SCENE_ATTACHMENT) == 0)
        return (self->scene_text = mcap_attachment_load(attachment, YAML_LARGEST_FILE, error));
    return strncmp(attachment->name, FILE_ATTACHMENT, strlen(FILE_ATTACHMENT)) != 0 ||
           keep_file(self, attachment, error);
}

static void copy_value(char *text, size_t size, const McapMetadata *metadata, const char *key) {
    snprintf(text, size, "%s", value_of(metadata->pairs, metadata->pair_count, key));
    text_make_printable(text);
}

// What the survey has learnt so far.
typedef struct {
    bool ended;                      // the last message is the one that ends a run
    long run_format, channel_format; // the latest of each; 0 if none is given
} Survey;

static long format_in(const McapPair *pairs, size_t count) {
    return strtol(value_of(pairs, count, FORMAT_KEY), NULL, 10);
}

static bool check_format(const Recording *self, long format, Error *error) {
    return format <= RECORDING_FORMAT ||
           FAIL(error, ERROR_INPUT,
                "%s has format %ld, and this ghostpool reads up to %d; use a newer one", self->path,
                format, RECORDING_FORMAT);
}

static void take_run(Recording *self, const McapMetadata *metadata) {
    copy_value(self->build, sizeof self->build, metadata, "build");
    copy_value(self->origin, sizeof self->origin, metadata, "origin");
    copy_value(self->utc, sizeof self->utc, metadata, "utc");
    copy_value(self->scene_name, sizeof self->scene_name, metadata, "scene");
    const char *seed = value_of(metadata->pairs, metadata->pair_count, "seed");
    self->has_seed = seed[0];
    self->seed = strtoull(seed, NULL, 10);
}

static void take_metadata(Recording *self, const McapMetadata *metadata, Survey *found) {
    const McapPair *pairs = metadata->pairs;
    if (strcmp(metadata->name, MCAP_LOSS_METADATA) == 0) {
        bool dropped = strcmp(value_of(pairs, metadata->pair_count, "cause"), "dropped") == 0;
        note_gap(self, dropped ? "the recording has a gap: the disk was full or slow"
                               : "the recording was made from one with a gap");
    } else if (strcmp(metadata->name, CLOCK_METADATA) == 0) {
        double step = strtod(value_of(pairs, metadata->pair_count, "step"), NULL);
        self->step = step >= 1e-6 && step <= 1e3 ? step : 0;
    } else if (strcmp(metadata->name, RUN_METADATA) == 0) {
        found->run_format = format_in(pairs, metadata->pair_count);
        take_run(self, metadata);
    }
}

// NULL, and a gap, if it is too large or is not of its channel's type.
static void *unpack_message(Recording *self, const RecordedChannel *channel,
                            const McapMessage *message) {
    if (message->size > LARGEST_RECORD) {
        note_gap(self, "the recording has a message over the limit of 8 MiB");
        return NULL;
    }
    void *unpacked = unpack(&self->unpacker, channel->type, message->data, message->size);
    if (!unpacked)
        note_gap(self, SENSELESS);
    return unpacked;
}

static bool take_message(Recording *self, const McapItem *item, Survey *found, Error *error) {
    const McapMessage *message = &item->message;
    bool first =
        message->channel >= self->channel_capacity || !self->channels[message->channel].seen;
    if (first)
        found->channel_format = format_in(item->channel->pairs, item->channel->pair_count);
    if (!check_format(self, found->channel_format, error))
        return false;
    RecordedChannel *channel = channel_of(self, item);
    if (!channel->type)
        return true;
    if (message->sequence != ++channel->sequence)
        note_gap(self, "the recording has a gap: some messages are missing");
    channel->sequence = message->sequence;
    self->start = self->start < message->log_time ? self->start : message->log_time;
    self->end = self->end > message->log_time ? self->end : message->log_time;
    if (channel->kind == RECORD_SAMPLE)
        self->robots[channel->robot].samples++;
    const Gpool__Record__Event *event =
        channel->kind == RECORD_EVENT ? unpack_message(self, channel, message) : NULL;
    found->ended = event && strcmp(event->kind, "end") == 0;
    return true;
}

static bool survey(Recording *self, Error *error) {
    self->start = UINT64_MAX;
    Survey found = {0};
    bool fine = true;
    McapItem item;
    while (fine && (fine = mcap_reader_next(self->reader, &item, error)) && item.kind) {
        if (item.kind == MCAP_ITEM_MESSAGE) {
            fine = take_message(self, &item, &found, error);
        } else if (item.kind == MCAP_ITEM_ATTACHMENT) {
            fine = take_attachment(self, &item.attachment, error);
        } else if (item.kind == MCAP_ITEM_METADATA) {
            take_metadata(self, &item.metadata, &found);
        } else {
            notify(&self->losses, "%s", item.loss.text);
            if (!self->gap)
                self->gap =
                    item.loss.cause == MCAP_LOSS_TAIL ? TAILLESS : "the recording is damaged";
        }
    }
    self->start = self->start < self->end ? self->start : self->end;
    // Metadata has no CRC of its own, so a channel's word comes first.
    fine = fine && (found.channel_format || check_format(self, found.run_format, error));
    if (fine && !self->end && !self->origin[0])
        return FAIL(error, ERROR_INPUT, "%s holds no run; give a file that --record wrote",
                    self->path);
    if (fine && !found.ended)
        note_gap(self, TAILLESS);
    mcap_reader_seek(self->reader, 0);
    return fine;
}

Recording *recording_open(const char *path, const Notifier *losses, Error *error) {
    process_allow_many_files();
    Recording *self = memory_new(1, sizeof *self);
    self->path = string_copy(path);
    self->losses = *losses;
    self->files = manifest_new(path);
    manifest_seal(self->files);
    if ((self->reader = mcap_reader_open(path, error)) && survey(self, error))
        return self;
    recording_close(self);
    return NULL;
}

void recording_close(Recording *recording) {
    if (!recording)
        return;
    for (size_t i = 0; i < recording->files->count; i++)
        close((int)strtol(recording->files->files[i].path + strlen(OWN_FILE), NULL, 10));
    manifest_free(recording->files);
    mcap_reader_close(recording->reader);
    unpacker_clear(&recording->unpacker);
    free(recording->channels);
    free(recording->robots);
    free(recording->scene_text);
    free(recording->path);
    free(recording);
}

// In a damaged file a second reading can find what the first could not. That is passed over, since
// callers rely on the robots and the times that they were given.
static const RecordedChannel *surveyed_channel(const Recording *self, const McapItem *item) {
    const McapMessage *message = &item->message;
    return item->kind == MCAP_ITEM_MESSAGE && message->channel < self->channel_capacity &&
                   message->log_time >= self->start && message->log_time <= self->end
               ? &self->channels[message->channel]
               : NULL;
}

bool recording_next(Recording *recording, Record *record) {
    McapItem item;
    Error error;
    while (mcap_reader_next(recording->reader, &item, &error) && item.kind != MCAP_ITEM_END) {
        const RecordedChannel *channel = surveyed_channel(recording, &item);
        if (!channel || !channel->type)
            continue;
        void *message = unpack_message(recording, channel, &item.message);
        *record = (Record){channel->kind,
                           item.message.log_time,
                           (double)(item.message.log_time - recording->start) / 1e9,
                           item.channel->topic,
                           {message},
                           channel->robot,
                           &recording->result};
        if (message &&
            (channel->kind != RECORD_SAMPLE ||
             read_moment(message, &recording->robots[channel->robot].spec, &recording->result)))
            return true;
        note_gap(recording, SENSELESS);
    }
    record->kind = RECORD_END;
    return false;
}

void recording_seek(Recording *recording, double time) {
    mcap_reader_seek(recording->reader,
                     time > 0 ? recording->start + (uint64_t)(lesser(time, 1e9) * 1e9) : 0);
}

Scene *recording_scene(const Recording *recording, Error *error) {
    if (!recording->scene_text) {
        error_set(error, ERROR_INPUT,
                  "%s has lost its scene; `fuse` and `report --scene` take a file in its place",
                  recording->path);
        return NULL;
    }
    Scene *scene = scene_parse(recording->path, recording->scene_text, error);
    if (!scene)
        return NULL;
    name_copy(scene->name, recording->scene_name);
    if (recording->has_seed)
        scene->seed = recording->seed;
    manifest_seal(scene->files);
    const Manifest *files = recording->files;
    for (size_t i = 0; i < files->count; i++)
        manifest_add(scene->files, files->files[i].name, files->files[i].path);
    return scene;
}

bool recording_pick_robot(const Recording *recording, const char *name, size_t *robot,
                          Error *error) {
    const char **names = memory_new(recording->robot_count + 1, sizeof *names);
    size_t count = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < recording->robot_count; i++) {
        const RecordedRobot *each = &recording->robots[i];
        if (text_find(each->spec.name, names) < 0)
            names[count++] = each->spec.name;
        if ((!name || strcmp(name, each->spec.name) == 0) && each->samples > most) {
            most = each->samples;
            *robot = i;
        }
    }
    char advice[320];
    text_suggest(name ? name : "", names, advice, sizeof advice);
    free(names);
    if (count == 0)
        return FAIL(error, ERROR_INPUT, "%s holds no readings", recording->path);
    if (most == 0)
        return FAIL(error, ERROR_INPUT, "the recording has no robot '%s'; %s", name, advice);
    return name || count == 1 ||
           FAIL(error, ERROR_INPUT, "the recording has several robots; with --robot, %s", advice);
}
