#include "report/review.h"

#include "base/memory.h"
#include "report/truth.h"

#include <string.h>

typedef struct {
    Review *review;
    Trial *trial, unjudged; // what happens outside the part that is judged goes to the second
    Stopwatch watch;
    double last_time, last_logged; // the last sample's, on the robot's clock and the recording's
    double first_time;
    Truth truth;
    bool truth_jumped;
} Reviewer;

static void list_event(Review *review, double time, const char *kind, const char *subject,
                       const char *text) {
    bool routine = strcmp(kind, "note") == 0; // which must not crowd out marks and collisions
    if (review->event_count >= (routine ? MOST_EVENTS_LISTED / 2 : MOST_EVENTS_LISTED)) {
        review->events_left_out++;
        return;
    }
    ListedEvent *event = &review->events[review->event_count++];
    event->time = time;
    snprintf(event->kind, sizeof event->kind, "%s", kind);
    event->text = string_format("%s%s%s", subject, subject[0] && text[0] ? ": " : "", text);
}

static double time_of(const Reviewer *self, const Record *record) {
    return self->watch.started ? self->review->duration + record->time - self->last_logged : 0;
}

static void take_event(Reviewer *self, const Record *record) {
    const Gpool__Record__Event *event = record->event;
    list_event(self->review, time_of(self, record), event->kind, event->subject, event->text);
}

static void list_warning(void *context, const char *line) {
    Review *review = context;
    list_event(review, review->duration, review->trace.count ? "truth" : "note", "", line);
}

// The truth's hull is swept through the world in the ghost's place.
static void follow_truth(Reviewer *self, double time, Vec3 position, double shown_at) {
    Review *review = self->review;
    Result step;
    Pose pose = {position, POSE_IDENTITY.attitude};
    moment_from_request(&step,
                        &(SenseRequest){.time = time, .pose = pose, .jumped = self->truth_jumped});
    rerun_fuse(&review->rerun, &step);
    trial_follow(self->trial, &step);
    step.time = shown_at;
    trace_add(&review->truth, &step);
    self->truth_jumped = false;
}

static bool judge_truth(Reviewer *self, const Result *result, bool first, Error *error) {
    Review *review = self->review;
    Truth *truth = &self->truth;
    double time = result->time;
    if (!first && time < self->last_time) {
        if (time < self->last_time - 1)
            trial_note_gap(&review->trial,
                           "the robot's clock restarted, so the truth cannot follow");
        return true;
    }
    self->last_time = time;
    self->first_time = first ? time : self->first_time;
    Vec3 position;
    bool covered = true;
    while (truth->after.time < time) {
        TruthPoint row = truth->after;
        if (row.time > self->first_time) {
            covered &= !truth_has_hole(truth);
            follow_truth(self, row.time, row.position, review->duration - (time - row.time));
        }
        if (!truth_step(truth, error))
            return false;
    }
    if (!truth_at(truth, time, &position) || !covered) {
        char why[96];
        snprintf(why, sizeof why, "the truth has no position at t = %.1f", time);
        trial_note_gap(self->trial, why);
        self->truth_jumped = true;
        return true;
    }
    follow_truth(self, time, position, review->duration);
    if (result->placed) {
        review->squared_errors += pow(vec_distance(position, result->pose.position), 2);
        review->compared++;
    }
    return true;
}

static bool take_sample(Reviewer *self, const Record *record, Error *error) {
    Review *review = self->review;
    Result *result = record->result;
    bool first = !self->watch.started;
    review->duration = stopwatch_read(&self->watch, result->time);
    self->last_logged = record->time;
    bool judged = review->duration >= review->setup.from &&
                  (review->setup.to == 0 || review->duration <= review->setup.to);
    self->trial = judged ? &review->trial : &self->unjudged;
    if (judged && review->trial.samples == 0)
        trial_continue(&review->trial, &self->unjudged);
    trial_count(self->trial, result);
    if (!review->setup.truth)
        trial_follow(self->trial, result);
    double time = result->time;
    result->time = review->duration;
    company_follow(&review->company, review->rerun.world, review->rerun.ghost->spec.name,
                   review->duration);
    trace_add(&review->trace, result);
    result->time = time;
    return !review->setup.truth || !isfinite(time) || judge_truth(self, result, first, error);
}

bool review_open(Review *review, const ReviewSetup *setup, Error *error) {
    review->setup = *setup;
    trial_start(&review->trial, &setup->scene->checks);
    Reviewer self = {.review = review};
    trial_start(&self.unjudged, &setup->scene->checks);
    Recording *recording = setup->recording;
    RerunSetup rerun = {setup->scene, recording, setup->robot, true, {list_warning, review}};
    bool fine = rerun_open(&review->rerun, &rerun, error) &&
                (!setup->truth || truth_open(&self.truth, setup->truth, setup->scene->frame,
                                             setup->truth_offset, error));
    for (Record record; fine && recording_next(recording, &record);) {
        if (rerun_take(&review->rerun, &record))
            fine = take_sample(&self, &record, error);
        if (record.kind == RECORD_EVENT)
            take_event(&self, &record);
        if (record.message->descriptor == &gpool__fate__descriptor)
            talk_add(&review->talk, (const Gpool__Fate *)record.message, setup->scene->frame,
                     time_of(&self, &record));
    }
    if (recording->gap)
        trial_note_gap(&review->trial, recording->gap);
    truth_close(&self.truth);
    return fine;
}

void review_close(Review *review) {
    rerun_close(&review->rerun);
    trace_free(&review->trace);
    company_clear(&review->company);
    trace_free(&review->truth);
    talk_clear(&review->talk);
    for (size_t i = 0; i < review->event_count; i++)
        free(review->events[i].text);
}
