#include "agents/stage.h"
#include "base/memory.h"
#include "link/link.h"
#include "protocols/text_readings.h"

#include <string.h>

typedef struct {
    Stage stage;
    LinkStageSetup setup;
    Link *link;
    TextLayout layout;
} LinkStage;

static size_t prepare(Stage *stage, struct pollfd *polls, double *wake_at) {
    return link_prepare(((LinkStage *)stage)->link, polls, wake_at);
}

// What the far end says is read and let go, so that it never has to wait.
static bool service(Stage *stage, const struct pollfd *polls, double now, Error *error) {
    (void)error;
    link_service(((LinkStage *)stage)->link, polls, now, &(LinkHandler){0});
    return true;
}

static bool is_ready(const Stage *stage) {
    const Link *link = ((const LinkStage *)stage)->link;
    return link_has_peer(link, LINK_ALL_PEERS) && link_bytes_waiting(link, LINK_ALL_PEERS) == 0;
}

// As a robot would send it to a bridge.
static void write_line(const LinkStage *self, const Result *result) {
    WrittenPose pose = frame_write_pose(self->layout.frame, result->pose);
    const double numbers[POSE_CELLS] = {result->time,    pose.position.x, pose.position.y,
                                        pose.position.z, pose.degrees.x,  pose.degrees.y,
                                        pose.degrees.z};
    char line[MOST_CELLS * (NUMBER_TEXT_SIZE + 1)], *end = line;
    for (size_t i = 0; i < POSE_CELLS; i++) {
        if (i == 0 || result->placed)
            end += text_from_number(numbers[i], 3, 6, end);
        *end++ = ',';
    }
    for (size_t i = 0; i < self->layout.count; i++) {
        const FusedReading *reading = result_reading(result, self->layout.sensors[i]);
        if (reading)
            end += text_write_range(self->setup.fused ? reading->fused.range : reading->real, end);
        else
            *end++ = '-';
        *end++ = ',';
    }
    end[-1] = '\n';
    link_write(self->link, LINK_ALL_PEERS, line, (size_t)(end - line));
}

static void show(Stage *stage, const Record *record, bool jumped, double now) {
    (void)jumped, (void)now;
    const LinkStage *self = (LinkStage *)stage;
    const LinkStageSetup *setup = &self->setup;
    if (!setup->raw && record->kind == RECORD_SAMPLE && record->robot == setup->robot)
        write_line(self, record->result);
    if (!setup->raw || record->kind != RECORD_LINK || record->link->sent != setup->raw_sent ||
        strcmp(record->link->link, setup->raw) != 0)
        return;
    if (record->link->is_break)
        link_send_break(self->link);
    else if (record->link->data.len > 0)
        link_write(self->link, LINK_ALL_PEERS, record->link->data.data, record->link->data.len);
}

static void close_stage(Stage *stage) {
    link_close(((LinkStage *)stage)->link);
    free(stage);
}

Stage *link_stage_open(const LinkStageSetup *setup, Error *error) {
    LinkStage self = {{prepare, service, is_ready, show, close_stage},
                      *setup,
                      .link = link_open(setup->link, &NOTIFY_STDERR, error)};
    if (!setup->raw)
        self.layout = text_layout(&setup->recording->robots[setup->robot].spec, setup->frame);
    return self.link ? memory_copy(&self, sizeof self) : NULL;
}
