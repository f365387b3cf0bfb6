// Reads a run back, in the order that it happened. Only its attached files stay in memory. Calls
// block, and fail with ERROR_INPUT. A cut or damaged file gives all that is left of it, and has a
// `gap`.
#ifndef GHOSTPOOL_RECORD_RECORDING_H
#define GHOSTPOOL_RECORD_RECORDING_H

#include "net/packet.h"
#include "record/mcap_reader.h"
#include "record/moment.h"
#include "scene/scene.h"

typedef struct {
    RobotSpec spec;
    uint64_t samples;
} RecordedRobot;

typedef struct RecordedChannel RecordedChannel;

typedef struct {
    char *path;
    char build[64], origin[32], utc[32], scene_name[NAME_SIZE]; // "" where they are lost
    char *scene_text;                                           // NULL if it is lost
    uint64_t start, end;                                        // UTC, in nanoseconds
    double step;     // seconds in a tick of its world; 0 for the usual
    const char *gap; // the first reason why it is not whole, or NULL
    // One that came back with other sensors is listed again.
    size_t robot_count, robot_capacity;
    RecordedRobot *robots;
    Manifest *files; // the scene's and the edits'
    // Private.
    McapReader *reader;
    Notifier losses;
    bool has_seed;
    uint64_t seed;
    size_t channel_capacity;
    RecordedChannel *channels;
    Unpacker unpacker;
    Result result;
} Recording;

typedef enum {
    RECORD_END,
    RECORD_SAMPLE,
    RECORD_EVENT,
    RECORD_WITNESS, // of the edits and the company
    RECORD_EDITS,   // a witness of the edits alone, repeated in case the first was lost
    RECORD_LINK,
    RECORD_OTHER,
} RecordKind;

// What it points to lasts until the next call.
typedef struct {
    RecordKind kind;
    uint64_t utc; // nanoseconds
    double time;  // seconds since the recording's start
    const char *topic;
    union {
        const ProtobufCMessage *message;
        const Gpool__Record__Event *event;
        const Gpool__Witness *witness;
        const Gpool__Record__LinkBytes *link;
    };
    size_t robot; // a sample's
    Result *result;
} Record;

// Whether it is a regular file that is named or starts as MCAP does.
bool path_is_recording(const char *path);

// Goes through the file once, and tells `losses` of each thing that is missing. It keeps a copy of
// that notifier, for a message that later turns out to make no sense. Each attached file is held
// open, so it raises the process's limit on those.
Recording *recording_open(const char *path, const Notifier *losses, Error *error);
void recording_close(Recording *recording); // accepts NULL

// False at the end. Messages of types that this build does not know are passed over.
bool recording_next(Recording *recording, Record *record);
void recording_seek(Recording *recording, double time);

// With the seed that the run had. The caller frees it, before the recording. It can reach no file
// but those in the recording.
Scene *recording_scene(const Recording *recording, Error *error);

// The one of that name or, for NULL, the only one with samples. Of twins, the one with the most.
bool recording_pick_robot(const Recording *recording, const char *name, size_t *robot,
                          Error *error);

#endif
