// The Ping1D echosounder. Its three messages with a distance are kept in agreement.
#include "bridge/taps/dialect.h"
#include "synth/paint.h"

// Messages of one ping come back to back; a profile takes 20 ms at 115200 baud.
static const double SAME_PING = 0.05;

// The device reports a plausible distance even with no lock.
static double trusted_distance(const Tap *tap, const Ping1dReading *reading) {
    bool locked =
        reading->confidence > 0 && (int)reading->confidence >= tap->setup.spec->least_confidence;
    return locked ? reading->distance : READING_INVALID;
}

// The device follows the strongest return, so the ghost's is painted as that.
static void paint_profile(const Tap *tap, uint8_t *frame, const Ping1dReading *reading,
                          double distance) {
    GhostEcho echo = {.count = reading_is_hit(distance),
                      .parts = {{(float)distance, (float)distance, 1, 1}}};
    PingSettings settings = {reading->scan_start, reading->scan_length / (double)reading->count,
                             reading->pulse * tap->sound_speed / 2, 8, tap_is_ghost_alone(tap)};
    const FusedReading *fused = &tap->parts[0];
    if (reading_was_opened(fused) && !settings.ghost_alone) {
        double scale = tap->sound_speed / tap->setup.water_sound_speed;
        erase_pool(frame + reading->first, reading->count,
                   &(Stretch){fused->wall.near * scale, INFINITY}, 1, fused->guard * scale,
                   &settings);
    }
    paint_echo(frame + reading->first, reading->count, &echo, &settings);
}

static void replace(Tap *tap, TextFrame *text, bool is_news) {
    uint8_t *frame = (uint8_t *)text->bytes;
    Ping1dReading reading;
    ping1d_read(frame, &reading);
    double distance = trusted_distance(tap, &reading);
    if (tap_replace(tap, 0, &distance)) {
        bool hit = reading_is_hit(distance); // it has no way to say "clear" but no confidence
        reading.confidence = hit ? 100 : 0;
        ping1d_write(frame, hit ? distance : tap_sensor(tap, 0)->max, reading.confidence);
        if (reading.count > 0 && reading.scan_length > 0)
            paint_profile(tap, frame, &reading, distance);
        ping_seal(frame);
    }
    if (is_news)
        tap_output(tap, 0, distance, reading.confidence);
}

static void rewrite(Tap *tap, TextFrame *frame) {
    replace(tap, frame, true);
}

static void rewrite_repeat(Tap *tap, TextFrame *frame) {
    replace(tap, frame, false);
}

static void note_sound_speed(Tap *tap, PingMessage message, uint16_t id) {
    double speed = message.id == id && message.size == 4 ? get_u32(message.payload) / 1e3 : 0;
    if (speed >= 100 && speed <= 10000)
        tap->sound_speed = speed;
}

static void from_device(Tap *tap, const uint8_t *frame, size_t size) {
    PingMessage message = ping_message(frame);
    note_sound_speed(tap, message, PING1D_SOUND_SPEED);
    Ping1dReading reading;
    if (!ping1d_read(frame, &reading)) {
        tap_pass(tap, frame, size);
        return;
    }
    double distance = trusted_distance(tap, &reading);
    unsigned kind = message.id == PING1D_DISTANCE_SIMPLE ? 1
                    : message.id == PING1D_DISTANCE      ? 2
                                                         : 4;
    RealReading real = tap_reading(tap, 0, distance, (Aim){0});
    if (tap_repeats(tap, kind, distance, 0, SAME_PING))
        tap_follow(tap, frame, size, rewrite_repeat);
    else
        tap_fuse(tap, frame, size, (Heard){.readings = &real, .count = 1}, rewrite);
}

static void from_client(Tap *tap, const uint8_t *frame, size_t size) {
    (void)size;
    note_sound_speed(tap, ping_message(frame), PING1D_SET_SOUND_SPEED);
}

// As BlueOS asks, which every firmware understands.
static double drive(Tap *tap) {
    uint8_t frame[PING_HEADER + 2];
    tap_command(tap, frame, ping_encode((PingMessage){.id = PING1D_DISTANCE_SIMPLE}, 0, frame));
    return 0.1;
}

const Dialect PING1D_DIALECT = {&PING_FRAMING, &PING1D_PLAYER, 0, from_device, from_client,
                                drive,         LINE_AUTO_BAUDS};
