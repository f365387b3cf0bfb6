// An NMEA 0183 echosounder, real or played.
#include "protocols/nmea.h"
#include "bridge/taps/dialect.h"

// DBT and DPT of one ping come a few sentences apart at 4800 baud, and may be rounded to 0.1 m.
static const double SAME_PING = 0.4, ROUNDING = 0.051;
static const double PLAYED_PERIOD = 0.25;

static double replace(const Tap *tap, TextFrame *sentence) {
    double depth = NAN;
    nmea_read_depth(sentence, &depth);
    bool was_empty = isnan(depth);
    if (tap_replace(tap, 0, &depth) && (reading_is_hit(depth) || !was_empty))
        nmea_write_depth(sentence, depth);
    return depth;
}

static void rewrite(Tap *tap, TextFrame *sentence) {
    tap_output(tap, 0, replace(tap, sentence), 100);
}

static void rewrite_repeat(Tap *tap, TextFrame *sentence) {
    replace(tap, sentence);
}

static void from_device(Tap *tap, const uint8_t *frame, size_t size) {
    TextFrame sentence;
    text_frame_set(&sentence, frame, size);
    double depth = NAN;
    NmeaKind kind = nmea_read_depth(&sentence, &depth);
    RealReading real = tap_reading(tap, 0, depth, (Aim){0});
    if (kind == NMEA_OTHER)
        tap_pass(tap, frame, size);
    else if (tap_repeats(tap, 1u << kind, depth, ROUNDING, SAME_PING))
        tap_follow(tap, frame, size, rewrite_repeat);
    else
        tap_fuse(tap, frame, size, (Heard){.readings = &real, .count = 1}, rewrite);
}

static void play(Tap *tap, const char *fields) {
    TextFrame sentence;
    sentence.size = 0;
    text_frame_add(&sentence, "%s", fields);
    sentence_finish(&sentence);
    tap_play(tap, sentence.bytes, sentence.size);
}

static double tick(Tap *tap) {
    double *due = tap->player_state;
    if (tap_is_due(tap, due, PLAYED_PERIOD)) {
        play(tap, "$SDDBT,,f,,M,,F");
        play(tap, "$SDDPT,,0.00,");
    }
    return *due;
}

const Dialect NMEA_DIALECT = {
    .framing = &NMEA_FRAMING, .player = &NMEA_PLAYER, .from_device = from_device};
const Player NMEA_PLAYER = {.state_size = sizeof(double), .tick = tick};
