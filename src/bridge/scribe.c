#include "bridge/scribe.h"

#include "base/hash.h"
#include "base/memory.h"
#include "client/transfer.h"

#include <stdio.h>

static void say(void *context, const char *line) {
    Scribe *scribe = context;
    notify(&scribe->console, "%s", line);
    recorder_event(scribe->recorder, "note", "", line);
}

Notifier scribe_notifier(Scribe *scribe) {
    return (Notifier){say, scribe};
}

// A link goes by its role, which stays the same from one poolside to the next.
static void overhear(void *recorder, const Line *line, Traffic traffic, int peer, const void *bytes,
                     size_t size) {
    Gpool__Record__LinkBytes message = GPOOL__RECORD__LINK_BYTES__INIT;
    message.link = (char *)line->role;
    message.sent = traffic != TRAFFIC_IN;
    message.is_break = traffic == TRAFFIC_BREAK;
    message.peer = peer;
    message.data = (ProtobufCBinaryData){size, (uint8_t *)bytes};
    recorder_message(recorder, "/links", &message.base);
}

bool scribe_start(Scribe *scribe, const RecorderSetup *setup, const Scene *scene,
                  const RobotSpec *robot, Switchboard *board, double now, Error *error) {
    if (!setup->path)
        return true;
    if (!(scribe->recorder = recorder_open(setup, scene, scribe->console, now, error)))
        return false;
    scribe->track = recorder_add_robot(scribe->recorder, robot);
    switchboard_tap(board, (Wiretap){overhear, scribe->recorder});
    return true;
}

void scribe_result(Scribe *scribe, const Result *result, const Tracker *tracker) {
    if (scribe->trial)
        trial_add(scribe->trial, result);
    Pose frame = tracker ? tracker->frame : POSE_IDENTITY;
    if (result->placed && (!scribe->aligned || poses_differ(frame, scribe->alignment))) {
        Gpool__Pose pose = draft_pose(scribe->alignment = frame);
        Gpool__Record__Alignment message = GPOOL__RECORD__ALIGNMENT__INIT;
        message.frame = &pose;
        recorder_message(scribe->recorder, "/alignment", &message.base);
        scribe->aligned = true;
    }
    recorder_sample(scribe->recorder, scribe->track, result);
}

void scribe_mark(Scribe *scribe) {
    char text[32];
    snprintf(text, sizeof text, "mark %u", ++scribe->marks);
    recorder_event(scribe->recorder, "mark", "", text);
    notify(&scribe->console, "%s", scribe->recorder ? text : "nothing to mark without --record");
}

static void fetch_added_files(const Scribe *scribe, const WorldSource *world) {
    Connection connection = {0};
    FileList list = {0};
    Error error;
    char *cache = transfer_cache_folder(&error);
    bool fetched = cache && connection_open(&connection, &world->identity, "", &error) &&
                   transfer_down(&connection, world->name, cache, &list, &error);
    if (!fetched)
        notify(&scribe->console, "warning: the recording lacks a mesh that was added: %s",
               error.text);
    for (size_t i = 1; fetched && i < list.count; i++) {
        char *path = string_format("%s/%s", cache, list.files[i]->hash);
        if (hash_is_valid(list.files[i]->hash))
            recorder_attach(scribe->recorder, list.files[i]->name, path);
        free(path);
    }
    file_list_clear(&list);
    connection_close(&connection);
    free(cache);
}

void scribe_close(Scribe *scribe, const WorldSource *world, bool served) {
    if (world->name && recorder_lacks_files(scribe->recorder))
        fetch_added_files(scribe, world);
    if (!served)
        recorder_discard(scribe->recorder);
    else if (!recorder_close(scribe->recorder) && scribe->trial)
        trial_note_gap(scribe->trial, "the recording has a gap: the disk was full or slow");
    scribe->recorder = NULL;
}
