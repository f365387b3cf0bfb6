// A Water Linked DVL. Only its altitude and its beams' ranges are changed. The velocities, and the
// flags that vouch for them, steer the vehicle's own estimate of where it is.
#include "protocols/dvl.h"
#include "bridge/taps/dialect.h"

// The serial lines of one ping take 30 ms at 115200 baud, and pings are at least 66 ms apart.
static const double SAME_PING = 0.06;

// A serial altitude comes before its beams, and the velocity beside it must not wait for them. It
// is fused as four beams over a level floor, which are the parts from here on.
enum { ESTIMATED = DVL_BEAMS };

typedef struct {
    double commanded_speed;                         // until the DVL accepts or refuses it; else 0
    double beams[DVL_BEAMS], beam_times[DVL_BEAMS]; // from the last `wru` lines
} State;

static bool has_beams(const DvlRanges *ranges) {
    for (size_t i = 0; i < DVL_BEAMS; i++)
        if (ranges->beam_fields[i].at)
            return true;
    return false;
}

static void estimate_beams(DvlRanges *ranges) {
    for (size_t i = 0; i < DVL_BEAMS; i++)
        ranges->beams[i] = ranges->altitude / cos(DVL_TILT);
}

// The real altitude may give way to a greater one only if no beam still hears anything real.
static bool floor_is_gone(const Tap *tap, double altitude, size_t first_part) {
    bool opened = false;
    for (const FusedReading *part = &tap->parts[first_part];
         part < &tap->parts[first_part + DVL_BEAMS]; part++) {
        if (altitude <= part->guard * tap->sound_speed / tap->setup.water_sound_speed ||
            (reading_is_hit(part->real) && part->fused.source != SOURCE_VIRTUAL))
            return false;
        opened |= reading_was_opened(part);
    }
    return opened;
}

// A DVL with no lock may yet hear something close on one beam, which a mean would hide.
static double real_altitude(const DvlRanges *real) {
    double nearest = NAN;
    for (size_t i = 0; i < DVL_BEAMS; i++)
        nearest = fmin(nearest, real->beams[i]);
    return isnan(real->altitude) ? nearest * cos(DVL_TILT) : real->altitude;
}

// Returns the altitude that the report now has.
static double replace(const Tap *tap, TextFrame *report) {
    DvlRanges ranges;
    dvl_read_ranges(report, &ranges);
    bool estimated = !has_beams(&ranges), changed = false;
    double real = real_altitude(&ranges);
    if (estimated)
        estimate_beams(&ranges);
    for (size_t i = 0; i < DVL_BEAMS; i++)
        if (estimated || ranges.beam_fields[i].at)
            changed |= tap_replace(tap, estimated ? ESTIMATED + i : i, &ranges.beams[i]);
    if (!changed)
        return ranges.altitude;
    double altitude = dvl_altitude(ranges.beams);
    bool alone = tap_is_ghost_alone(tap) || floor_is_gone(tap, real, estimated ? ESTIMATED : 0);
    ranges.altitude = alone ? altitude : fmin(altitude, real);
    dvl_write_ranges(report, &ranges);
    return ranges.altitude;
}

static void rewrite(Tap *tap, TextFrame *report) {
    tap_output(tap, 0, replace(tap, report), 100);
}

static void rewrite_quietly(Tap *tap, TextFrame *report) {
    replace(tap, report);
}

// `wrx` repeats `wrz`, and `wrt` the four `wru`.
static bool repeats(Tap *tap, const DvlRanges *ranges) {
    State *state = tap->state;
    if (ranges->kind == 'z' || ranges->kind == 'x')
        return tap_repeats(tap, ranges->kind == 'z' ? 1 : 2, ranges->altitude, 0, SAME_PING);
    bool same = ranges->kind == 't';
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        double range = isnan(ranges->beams[i]) ? -1 : ranges->beams[i];
        same = same && range == state->beams[i] && tap->now < state->beam_times[i] + SAME_PING;
        if (ranges->kind == 'u' && ranges->beam_fields[i].at) {
            state->beams[i] = range;
            state->beam_times[i] = tap->now;
        }
    }
    return same;
}

static void note_settings(Tap *tap, const TextFrame *line) {
    State *state = tap->state;
    bool accepted = false;
    double speed = dvl_sound_speed(line);
    if (dvl_read_answer(line, "set_config", &accepted)) {
        speed = accepted ? state->commanded_speed : 0;
        state->commanded_speed = 0;
    }
    if (speed > 0)
        tap->sound_speed = speed;
}

// The DVL says how long it took over a ping, and its clock shows any delay on the way here.
static double age_of(Tap *tap, const TextFrame *report) {
    const double longest_ping = 1;
    double valid = 0, sent = 0;
    if (!dvl_read_times(report, &valid, &sent))
        return 0;
    return lesser(sent - valid, longest_ping) + stamp_clock_age(&tap->clocks[0], sent, tap->now);
}

static void from_device(Tap *tap, const uint8_t *frame, size_t size) {
    TextFrame report;
    DvlRanges ranges;
    text_frame_set(&report, frame, size);
    if (!dvl_read_ranges(&report, &ranges)) {
        note_settings(tap, &report);
        tap_pass(tap, frame, size);
        return;
    }
    if (repeats(tap, &ranges)) {
        tap_follow(tap, frame, size, rewrite_quietly);
        return;
    }
    bool estimated = !has_beams(&ranges);
    if (estimated)
        estimate_beams(&ranges);
    RealReading reals[DVL_BEAMS];
    size_t count = 0;
    for (size_t i = 0; i < DVL_BEAMS; i++) {
        Aim aim = {(uint32_t)(estimated ? ESTIMATED + i : i), dvl_bearing(i), 0};
        if (estimated || ranges.beam_fields[i].at)
            reals[count++] = tap_reading(tap, 0, ranges.beams[i], aim);
    }
    tap_fuse(tap, frame, size,
             (Heard){.readings = reals, .count = count, .age = age_of(tap, &report)},
             ranges.altitude_field.at ? rewrite : rewrite_quietly);
}

static void from_client(Tap *tap, const uint8_t *frame, size_t size) {
    TextFrame command;
    text_frame_set(&command, frame, size);
    double speed = dvl_sound_speed(&command);
    if (speed > 0)
        ((State *)tap->state)->commanded_speed = speed;
}

const Dialect DVL_DIALECT = {&DVL_FRAMING, &DVL_PLAYER, sizeof(State), from_device,
                             from_client,  NULL,        LINE_REDIALS};
