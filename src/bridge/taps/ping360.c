// The Ping360 scanning sonar. Only the samples of a ping are changed: Ping Viewer starts its scan
// again if the settings beside them are.
#include "bridge/taps/dialect.h"
#include "localize/ping_echoes.h"
#include "synth/paint.h"

enum { HIGHEST_GAIN = 2 };

// The device knows only times, so the water alone decides which sample an echo falls in.
static double metres_in(const Tap *tap, double seconds) {
    return seconds * tap->setup.water_sound_speed / 2;
}

// A reply with no samples is its only way to say nothing. Empty water would say "clear".
static void drop_samples(TextFrame *text, const Ping360Reading *ping) {
    uint8_t *frame = (uint8_t *)text->bytes;
    put_u16(frame + ping->first - 2, 0);
    put_u16(frame + 2, (uint32_t)(ping->first - PING_HEADER));
    ping_seal(frame);
    text->size = ping->first + 2;
}

static void rewrite(Tap *tap, TextFrame *text) {
    const Result *result = &tap->result;
    uint8_t *frame = (uint8_t *)text->bytes;
    Ping360Reading ping;
    ping360_read(frame, &ping);
    bool fused = !result->stale && !result->fusion_off, alone = fused && tap_is_ghost_alone(tap);
    if (tap->player_state && !fused)
        drop_samples(text, &ping);
    if (result->echo.count == 0 && result->echo.pool_count == 0 && !alone)
        return;
    PingSettings settings = {0, metres_in(tap, ping.period), metres_in(tap, ping.pulse),
                             exp2(lesser(ping.gain, HIGHEST_GAIN)), alone};
    paint_result(frame + ping.first, ping.count, result, &settings);
    ping_seal(frame);
}

static void from_device(Tap *tap, const uint8_t *frame, size_t size) {
    Ping360Reading reading;
    if (!ping360_read(frame, &reading)) {
        tap_pass(tap, frame, size);
        return;
    }
    Ping ping = {frame + reading.first, reading.count, metres_in(tap, reading.period), {0}};
    if (tap->setup.scans)
        ping.echoes = ping_echoes(ping.levels, ping.count, ping.spacing);
    RealReading real = {tap->setup.spec->sensors[0].sensor,
                        tap->player_state ? READING_INVALID : ping_first_echo(ping),
                        {.bearing = reading.bearing},
                        0};
    tap_fuse(tap, frame, size, (Heard){&real, 1, ping, 0}, rewrite);
}

// Steps round, listening as far as the pool reaches.
static double drive(Tap *tap) {
    enum { PULSE_US = 32, KILOHERTZ = 750 };
    unsigned step = tap->setup.scans ? 2 : 25; // gradians
    unsigned *angle = tap->state;
    double across = vec_length(tap->robot->pool.size);
    double reach = lesser(tap_sensor(tap, 0)->max, across > 0 ? across : 20);
    uint8_t command[14] = {[0] = 1, [12] = 1}, frame[PING_HEADER + sizeof command + 2];
    put_u16(command + 2, *angle = (*angle + step) % 400);
    put_u16(command + 4, PULSE_US);
    put_u16(command + 6,
            (uint32_t)clamp(reach / metres_in(tap, PING_MOST_SAMPLES * 25e-9), 80, 40000));
    put_u16(command + 8, KILOHERTZ);
    put_u16(command + 10, PING_MOST_SAMPLES);
    tap_command(tap, frame,
                ping_encode((PingMessage){PING360_TRANSDUCER, command, sizeof command}, 0, frame));
    // As long as Ping Viewer allows.
    return 0.2 + 0.006 * step + 2 * reach / tap->setup.water_sound_speed;
}

const Dialect PING360_DIALECT = {&PING_FRAMING, &PING360_PLAYER, sizeof(unsigned), from_device,
                                 NULL,          drive,           LINE_AUTO_BAUDS};
