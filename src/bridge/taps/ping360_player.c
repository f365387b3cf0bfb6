// A Ping360 for a robot that has none. It takes as long over a ping as the real one.
#include "bridge/taps/ping_player.h"

#include <stdlib.h>

enum { SET_DEVICE_ID = 2000, RESET = 2600, AUTO_TRANSMIT = 2602, MOTOR_OFF = 2903 };
enum { TURN = 400 };

// Fitted to the times of a full turn at three ranges. The head's speed is within what clients
// allow.
static const double SECONDS_A_PING = 0.023, SECONDS_A_GRADIAN = 0.002;

// New enough that Ping Viewer asks for a stream.
static const uint8_t FIRMWARE[3] = {3, 3, 8};

typedef struct {
    unsigned mode, gain, angle, pulse, period, frequency, samples;
} Settings;

typedef struct {
    Settings settings;
    enum { IDLE, ASKED, SCANNING } activity;
    bool transmits;
    double due;
    uint8_t sector[6]; // start, stop, step and delay, as they were commanded
    int along, way;    // gradians from the sector's start, and 1 or -1
} Ping360;

static void start(Tap *tap) {
    *(Ping360 *)tap->player_state = (Ping360){.settings = {1, 0, 0, 32, 80, 740, 1024}};
}

static bool within(unsigned value, unsigned low, unsigned high) {
    return value >= low && value <= high;
}

// `rest` is the pulse, and the three fields after it.
static bool read_settings(const uint8_t *payload, unsigned angle, const uint8_t *rest,
                          Settings *read) {
    *read = (Settings){payload[0],        payload[1],       angle, get_u16(rest), get_u16(rest + 2),
                       get_u16(rest + 4), get_u16(rest + 6)};
    return read->gain <= 2 && angle < TURN && within(read->pulse, 1, 1000) &&
           within(read->period, 80, 40000) && within(read->frequency, 500, 1000) &&
           within(read->samples, 200, PING_MOST_SAMPLES);
}

static void play_data(Tap *tap, uint16_t id, bool with_samples) {
    const Ping360 *self = tap->player_state;
    const Settings *settings = &self->settings;
    uint8_t payload[PING_LARGEST_PAYLOAD] = {(uint8_t)settings->mode, (uint8_t)settings->gain};
    size_t head = id == PING360_DATA ? 14 : 20;
    unsigned count = with_samples ? settings->samples : 0;
    put_u16(payload + 2, settings->angle);
    put_u16(payload + 4, settings->pulse);
    put_u16(payload + 6, settings->period);
    put_u16(payload + 8, settings->frequency);
    memcpy(payload + 10, self->sector, head - 14);
    put_u16(payload + head - 4, settings->samples);
    put_u16(payload + head - 2, count);
    ping_fill_silence(payload + head, count, 0,
                      settings->period * 25e-9 * tap->setup.water_sound_speed / 2);
    ping_play(tap, id, payload, head + count);
}

static void aim(Tap *tap, Settings settings) {
    Ping360 *self = tap->player_state;
    int travel = abs((int)settings.angle - (int)self->settings.angle);
    self->settings = settings;
    self->due = tap->now + SECONDS_A_PING + SECONDS_A_GRADIAN * lesser(travel, TURN - travel) +
                settings.samples * settings.period * 25e-9;
}

// A whole turn goes round and round, and a sector back and forth.
static void step_on(Tap *tap) {
    Ping360 *self = tap->player_state;
    int first = get_u16(self->sector), step = self->sector[4];
    int span = (get_u16(self->sector + 2) - first + TURN) % TURN;
    int next = self->along + self->way * step;
    if (span + step < TURN && (next > span || next < 0)) {
        self->way = -self->way;
        next = (int)clamp(self->along + self->way * step, 0, span);
    }
    self->along = next % TURN;
    Settings settings = self->settings;
    settings.angle = (unsigned)(first + self->along) % TURN;
    aim(tap, settings);
    self->due += self->sector[5] / 1e3;
}

static void stop_scan(Tap *tap) {
    Ping360 *self = tap->player_state;
    if (self->activity == SCANNING)
        self->activity = IDLE;
}

static void finish_request(Tap *tap) {
    Ping360 *self = tap->player_state;
    if (self->activity == ASKED)
        play_data(tap, PING360_DATA, self->transmits);
    self->activity = IDLE;
}

static bool obey(Tap *tap, PingMessage message) {
    Ping360 *self = tap->player_state;
    const uint8_t *at = message.payload;
    Settings settings;
    if (message.id == PING360_TRANSDUCER && message.size == 14 &&
        read_settings(at, get_u16(at + 2), at + 4, &settings)) {
        finish_request(tap);
        aim(tap, settings);
        self->activity = ASKED;
        self->transmits = at[12];
    } else if (message.id == AUTO_TRANSMIT && message.size == 16 &&
               read_settings(at, get_u16(at + 10), at + 2, &settings) && get_u16(at + 12) < TURN &&
               within(at[14], 1, 10) && at[15] <= 100) {
        finish_request(tap);
        aim(tap, settings);
        memcpy(self->sector, at + 10, sizeof self->sector);
        self->activity = SCANNING;
        self->along = 0;
        self->way = 1;
    } else if (message.id == RESET && message.size == 2 && at[0] == 0) {
        start(tap);
    } else {
        return message.id == SET_DEVICE_ID;
    }
    return true;
}

static void hear(Tap *tap, const uint8_t *bytes, size_t size, bool is_frame) {
    if (!is_frame) {
        if (size == 0 || memchr(bytes, 'U', size)) // all that a pty shows of a break
            stop_scan(tap);
        return;
    }
    PingMessage message = ping_message(bytes);
    uint16_t wanted = ping_requested(message);
    if (message.id == MOTOR_OFF) {
        finish_request(tap);
        ping_play(tap, PING_ACK, bytes + 4, 2);
    } else if (wanted == PING360_DATA) {
        play_data(tap, PING360_DATA, false);
    } else if (wanted ? !ping_play_handshake(tap, wanted, FIRMWARE)
                      : message.id > PING_GENERAL_REQUEST && !obey(tap, message)) {
        ping_play_nack(tap, wanted ? wanted : message.id, "not supported, or out of range");
    }
}

static double tick(Tap *tap) {
    Ping360 *self = tap->player_state;
    if (self->activity == ASKED && tap->now >= self->due) {
        finish_request(tap);
    } else if (self->activity == SCANNING && tap->now >= self->due) {
        play_data(tap, PING360_AUTO_DATA, true);
        step_on(tap);
    }
    return self->activity == IDLE ? INFINITY : self->due;
}

const Player PING360_PLAYER = {sizeof(Ping360), start, hear, stop_scan, tick};
