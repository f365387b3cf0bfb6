#include "net/sonar_messages.h"

#include <string.h>

enum { EXPLAINED_NUMBERS = sizeof(PoolEchoes) / sizeof(float) };

Gpool__SonarLayout draft_sonar_layout(const SonarLayout *layout) {
    Gpool__SonarLayout message = GPOOL__SONAR_LAYOUT__INIT;
    message.n_bearings = layout->beams;
    message.bearings = (float *)layout->bearings;
    message.bins = (uint32_t)layout->bins;
    message.start = layout->start;
    message.end = layout->end;
    return message;
}

bool read_sonar_layout(const Gpool__SonarLayout *message, SonarKind kind, SonarLayout *layout,
                       Error *error) {
    if (!message)
        return FAIL(error, ERROR_INPUT, "the ping has no layout");
    *layout = (SonarLayout){message->n_bearings, message->bins, message->start, message->end, {0}};
    for (size_t i = 0; i < layout->beams && i < MOST_BEAMS; i++)
        layout->bearings[i] = message->bearings[i];
    return sonar_layout_check(layout, kind, error);
}

static size_t steps_in(size_t count, size_t step) {
    return (count + step - 1) / step;
}

static void draft_real_picture(SonarPingDraft *draft, const SonarLayout *layout,
                               const uint8_t *levels) {
    size_t beam_step = 1, bin_step = 1, beams = layout->beams, bins = layout->bins;
    while (beams * bins > LARGEST_REAL_PICTURE) {
        if (beams > bins)
            beams = steps_in(layout->beams, ++beam_step);
        else
            bins = steps_in(layout->bins, ++bin_step);
    }
    memset(draft->levels, 0, beams * bins);
    for (size_t beam = 0; beam < layout->beams; beam++) {
        const uint8_t *line = levels + beam * layout->bins;
        uint8_t *kept = draft->levels + beam / beam_step * bins;
        for (size_t bin = 0; bin < layout->bins; kept++)
            for (size_t i = 0; i < bin_step && bin < layout->bins; i++, bin++)
                *kept = line[bin] > *kept ? line[bin] : *kept;
    }
    draft->message.real_levels = (ProtobufCBinaryData){beams * bins, draft->levels};
    draft->message.beam_step = (uint32_t)beam_step;
    draft->message.bin_step = (uint32_t)bin_step;
}

static size_t draft_floats(float **field, float *room, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        room[i] = (float)numbers[i];
    *field = room;
    return count;
}

Gpool__SonarPing *draft_sonar_ping(SonarPingDraft *draft, const char *sensor, const SonarPing *ping,
                                   const SonarReal *real) {
    Gpool__SonarPing *message = &draft->message;
    gpool__sonar_ping__init(message);
    draft->pose = draft_pose(ping->pose);
    draft->layout = draft_sonar_layout(&ping->layout);
    message->sensor = (char *)sensor;
    message->time = ping->time;
    message->number = ping->number;
    message->pose = &draft->pose;
    message->fusion = (Gpool__Fusion)ping->fusion;
    message->layout = &draft->layout;
    message->position_sigma = ping->doubt.position;
    message->heading_sigma = ping->doubt.heading;
    if (!real)
        return message;
    size_t beams = ping->layout.beams;
    message->n_guards = draft_floats(&message->guards, draft->guards, real->guards, beams);
    if (real->levels) {
        draft_real_picture(draft, &ping->layout, real->levels);
        return message;
    }
    message->n_real_ranges =
        draft_floats(&message->real_ranges, draft->ranges, real->ranges, beams);
    message->n_recent_hits =
        draft_floats(&message->recent_hits, draft->recent_hits, real->recent_hits, beams);
    return message;
}

static bool real_side_fits(const Gpool__SonarPing *message, const SonarLayout *layout) {
    size_t beams = layout->beams;
    if (message->n_guards != beams)
        return message->n_guards == 0;
    if (layout->bins == 0)
        return message->n_real_ranges == beams && message->n_recent_hits == beams;
    return message->beam_step > 0 && message->bin_step > 0 &&
           message->real_levels.len ==
               steps_in(beams, message->beam_step) * steps_in(layout->bins, message->bin_step);
}

bool read_sonar_ping(const Gpool__SonarPing *message, SonarKind kind, SonarPing *ping,
                     Error *error) {
    ping->time = message->time;
    ping->number = message->number;
    ping->fusion = (FusionMode)message->fusion;
    ping->doubt = (Uncertainty){message->position_sigma, message->heading_sigma};
    if (!message->pose || !read_pose_message(message->pose, &ping->pose) ||
        (unsigned)ping->fusion >= FUSION_MODES || !isfinite(ping->time) ||
        !(ping->doubt.position >= 0 && ping->doubt.position <= WORLD_REACH) ||
        !(ping->doubt.heading >= 0 && ping->doubt.heading <= WORLD_REACH))
        return FAIL(error, ERROR_INPUT, "the ping's time, pose or fusion is missing or absurd");
    return read_sonar_layout(message->layout, kind, &ping->layout, error) &&
           (real_side_fits(message, &ping->layout) ||
            FAIL(error, ERROR_INPUT, "the ping's real data does not fit its %zu beams and %zu bins",
                 ping->layout.beams, ping->layout.bins));
}

bool read_sonar_real(const Gpool__SonarPing *message, uint8_t *levels, SonarReal *real) {
    size_t bins = message->layout->bins;
    real->levels = bins > 0 && message->n_guards > 0 ? levels : NULL;
    for (size_t beam = 0; beam < message->n_guards; beam++) {
        real->guards[beam] = message->guards[beam] > 0 ? message->guards[beam] : 0;
        if (bins == 0) {
            real->ranges[beam] = message->real_ranges[beam];
            real->recent_hits[beam] = message->recent_hits[beam];
            continue;
        }
        const uint8_t *kept = message->real_levels.data +
                              beam / message->beam_step * steps_in(bins, message->bin_step);
        for (size_t bin = 0; bin < bins; kept++)
            for (size_t i = 0; i < message->bin_step && bin < bins; i++, bin++)
                levels[beam * bins + bin] = *kept;
    }
    return message->n_guards > 0;
}

static size_t level_count(const SonarLayout *layout) {
    return layout->beams * (layout->bins ? layout->bins : 1);
}

Gpool__SonarEcho draft_sonar_echo(const SonarPing *ping, const SonarEcho *echo) {
    size_t beams = ping->layout.beams, count = level_count(&ping->layout);
    Gpool__SonarEcho message = GPOOL__SONAR_ECHO__INIT;
    message.levels = (ProtobufCBinaryData){count, echo->levels};
    message.shade = (ProtobufCBinaryData){echo->shade ? count : 0, echo->shade};
    message.n_ranges = message.n_pool = echo->ranges ? beams : 0;
    message.ranges = echo->ranges;
    message.pool = echo->pool;
    message.n_explained = echo->explained ? EXPLAINED_NUMBERS * beams : 0;
    message.explained = (float *)echo->explained;
    return message;
}

bool read_sonar_echo(const Gpool__SonarEcho *message, const SonarPing *ping, SonarEcho *echo) {
    const SonarLayout *layout = &ping->layout;
    size_t count = level_count(layout), ranges = layout->bins ? 0 : layout->beams;
    bool shaded = layout->bins && ping->fusion != FUSION_VIRTUAL;
    bool explains =
        ping->fusion == FUSION_OPEN && message->n_explained == EXPLAINED_NUMBERS * layout->beams;
    *echo = (SonarEcho){message->levels.data, message->shade.data, message->ranges, message->pool,
                        explains ? (PoolEchoes *)message->explained : NULL};
    for (size_t i = 0; i < message->n_ranges && i < message->n_pool; i++)
        if (message->ranges[i] < 0 || !(message->pool[i] >= 0))
            return false;
    return message->levels.len == count && (!shaded || message->shade.len == count) &&
           message->n_ranges == ranges && message->n_pool == ranges;
}
