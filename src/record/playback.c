#include "record/playback.h"

// Edits are repeated each second, so a seek finds them by going this much further back.
static const double LEAD = 2.5;

void playback_start(Playback *playback, Recording *recording, double speed, double now) {
    *playback = (Playback){.recording = recording, .speed = speed, .since = now};
}

double playback_position(const Playback *playback, double now) {
    return playback->position + (playback->paused ? 0 : (now - playback->since) * playback->speed);
}

double playback_length(const Playback *playback) {
    return (double)(playback->recording->end - playback->recording->start) / 1e9;
}

void playback_pause(Playback *playback, bool paused, double now) {
    playback->position = playback_position(playback, now);
    playback->since = now;
    playback->paused = paused;
}

void playback_set_speed(Playback *playback, double speed, double now) {
    playback_pause(playback, playback->paused, now);
    playback->speed = speed;
}

void playback_seek(Playback *playback, double position, double now) {
    playback->skip_until = playback->position = clamp(position, 0, playback_length(playback));
    playback->since = now;
    playback->holds_next = playback->ended = false;
    recording_seek(playback->recording, playback->position - LEAD);
}

void playback_hurry(Playback *playback, double position, double now) {
    playback->position = greater(playback_position(playback, now), position);
    playback->since = now;
}

static bool is_wanted(const Playback *playback, const Record *record) {
    return record->time >= playback->skip_until ||
           ((record->kind == RECORD_WITNESS || record->kind == RECORD_EDITS) &&
            record->witness->has_edits);
}

const Record *playback_next(Playback *playback, double now, double *wake_at) {
    Record *next = &playback->next;
    while (!playback->holds_next && !playback->ended) {
        playback->ended = !recording_next(playback->recording, next);
        playback->holds_next = !playback->ended && is_wanted(playback, next);
    }
    if (playback->ended)
        return NULL;
    double early = next->time - playback_position(playback, now);
    if (early <= 0) {
        playback->holds_next = false;
        return next;
    }
    if (!playback->paused)
        *wake_at = lesser(*wake_at, now + early / playback->speed);
    return NULL;
}
