// Writes a run as it happens. Between opening and closing nothing here waits: what the disk cannot
// take is dropped, counted, told to the person and noted in the file. All calls are for one thread,
// and all but recorder_open accept NULL and then do nothing. `now` is the caller's clock.
#ifndef GHOSTPOOL_RECORD_RECORDER_H
#define GHOSTPOOL_RECORD_RECORDER_H

#include "record/moment.h"
#include "scene/scene.h"

typedef struct {
    const char *path; // of the file, or of a folder in which to name one; NULL for no recording
    bool overwrite;
    int descriptor;     // if not 0, an empty file to take over; the path is then only its name
    const char *origin; // the command that records; it must outlive the recorder
    uint64_t seed;      // the command's own, apart from the scene's
    bool robot_clock;   // times follow the samples', for a run that is faster than life
    bool waits;         // for the disk after all, since no robot does
} RecorderSetup;

typedef struct Recorder Recorder;

// Blocks while it creates the file. The scene must outlive it. NULL with ERROR_INPUT.
Recorder *recorder_open(const RecorderSetup *setup, const Scene *scene, Notifier notifier,
                        double now, Error *error);

// Waits while the disk takes what is queued, but only a few seconds for one that does not, unless
// it `waits`. Tells how it went. False if the recording has a gap.
bool recorder_close(Recorder *recorder);
// For a run that never began: closes it, and removes a file that it made.
void recorder_discard(Recorder *recorder);

// Sets the time of what follows, and tells of drops. Call it each turn.
void recorder_advance(Recorder *recorder, double now);

// The seconds in a tick of the world, so that a reader can tell where moving things were. 0 is the
// usual.
void recorder_note_step(Recorder *recorder, double step);

// For one that is made from a log with a gap.
void recorder_note_gap(Recorder *recorder);

uint64_t recorder_drops(const Recorder *recorder);

// Returns its number for recorder_sample. The same description gets the same number.
size_t recorder_add_robot(Recorder *recorder, const RobotSpec *robot);

void recorder_sample(Recorder *recorder, size_t robot, const Result *result);
void recorder_event(Recorder *recorder, const char *kind, const char *subject, const char *text);

// Also attaches the files that it names, if the scene's manifest or its folder has them.
void recorder_witness(Recorder *recorder, const Gpool__Witness *witness);
// Unless one of that name is there already. Another thread reads it, so it must stay.
void recorder_attach(Recorder *recorder, const char *name, const char *path);
// Whether a witness has named a file that is not attached.
bool recorder_lacks_files(const Recorder *recorder);

// Any message of record.proto, sense.proto or world.proto. A topic keeps to one type.
void recorder_message(Recorder *recorder, const char *topic, const ProtobufCMessage *message);

// A new name in the folder, from `stem` and the UTC time, for the caller to free. It blocks.
char *recording_name(const char *folder, const char *stem);

// `name` with only letters, digits, '_' and what is in `also`, for a topic or a file.
void name_make_plain(char plain[NAME_SIZE], const char *name, const char *also);

#endif
