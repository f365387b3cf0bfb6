#include "video/labeller.h"

#include "base/memory.h"
#include "base/worker.h"
#include "record/labels.h"

#include <string.h>

enum { MOST_WAITING = 4 };

struct Labeller {
    const VideoSpec *spec;
    Notifier notifier;
    uint64_t *counts;
    Worker *worker;
    unsigned long next;
    double due;
    bool told_failure;
};

typedef struct {
    Job job;
    Labeller *labeller;
    unsigned long number;
    Labelled labelled;
    FrameResult result;
    Error error;
} LabelJob;

Labeller *labeller_open(const VideoSpec *spec, Notifier notifier, uint64_t counts[VIDEO_COUNTS],
                        Error *error) {
    unsigned long next = 0;
    if (!labels_open(spec->labels, &next, error))
        return NULL;
    return memory_copy(&(Labeller){spec, notifier, counts, worker_open(), next, -INFINITY, false},
                       sizeof(Labeller));
}

void labeller_close(Labeller *labeller) {
    if (labeller)
        worker_close(labeller->worker);
    free(labeller);
}

bool labeller_wants(Labeller *labeller, double now) {
    if (labeller && worker_backlog(labeller->worker) > 0)
        worker_finish(labeller->worker);
    return labeller && now >= labeller->due;
}

static bool write_label(Job *job) {
    LabelJob *self = (LabelJob *)job;
    labels_write(self->labeller->spec->labels, self->number, "jpg", &self->labelled, &self->error);
    return true;
}

static void finish_label(Job *job, bool worked) {
    LabelJob *self = (LabelJob *)job;
    Labeller *labeller = self->labeller;
    labeller->counts[worked && !self->error.kind ? VIDEO_LABELLED : VIDEO_LABEL_DROPPED]++;
    if (self->error.kind && !labeller->told_failure)
        notify(&labeller->notifier, "warning: %s", self->error.text);
    labeller->told_failure = self->error.kind;
    free(self->labelled.picture.pixels);
    free((uint32_t *)self->labelled.ids);
    free(self);
}

void labeller_add(Labeller *labeller, const CameraLine *line, double now) {
    double period = 1 / labeller->spec->label_rate;
    labeller->due = now < labeller->due + period ? labeller->due + period : now + period;
    if (worker_backlog(labeller->worker) >= MOST_WAITING) {
        labeller->counts[VIDEO_LABEL_DROPPED]++;
        return;
    }
    const VideoFrame *frame = &line->frame;
    size_t row = frame->width * pixel_size(PIXEL_RGBA);
    Picture picture = {frame->width, frame->height, PIXEL_RGBA, memory_new(frame->height, row)};
    for (size_t y = 0; y < frame->height; y++)
        memcpy(picture.pixels + y * row, frame->pixels + y * frame->stride, row);
    LabelJob *job = memory_new(1, sizeof *job);
    job->job = (Job){write_label, finish_label, NULL};
    job->labeller = labeller;
    job->number = labeller->next++;
    job->result = line->result;
    job->labelled =
        (Labelled){picture,
                   memory_copy(frame->ids, frame->width * frame->height * sizeof(uint32_t)),
                   job->result.thing_count,
                   job->result.things,
                   job->result.boxes,
                   labeller->spec->camera,
                   line->exposure.placement.pose};
    worker_add(labeller->worker, &job->job);
}
