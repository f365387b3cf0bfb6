// A Ping1D for a robot that has none.
#include "base/memory.h"
#include "bridge/taps/ping_player.h"

enum { FIRMWARE_VERSION = 1200, GENERAL_INFO = 1210, START_STREAM = 1400, STOP_STREAM = 1401 };
enum { PROFILE_SAMPLES = 200, SHORTEST_INTERVAL_MS = 20, SHORTEST_SCAN_MM = 1000 };

static const uint8_t FIRMWARE[3] = {3, 29, 0};
static const uint16_t DISTANCES[] = {PING1D_DISTANCE_SIMPLE, PING1D_DISTANCE, PING1D_PROFILE};

typedef enum { DEVICE_ID, RANGE, AUTO, INTERVAL, GAIN, ENABLED, VOLTAGE, PULSE } Name;

static const struct {
    uint16_t get, set; // `set` is 0 for what can only be read
    uint8_t size, set_size;
    uint32_t initial;
} SETTINGS[] = {[DEVICE_ID] = {1201, 1000, 1, 1, 1},
                [RANGE] = {1204, 1001, 8, 8, 0},
                [AUTO] = {1205, 1003, 1, 1, 1},
                [INTERVAL] = {1206, 1004, 2, 2, 100},
                [GAIN] = {1207, 1005, 4, 1, 0},
                [ENABLED] = {1215, 1006, 1, 1, 1},
                [VOLTAGE] = {1202, 0, 2, 0, 5000},
                [PULSE] = {1208, 0, 2, 0, 50},
                {1213, 0, 2, 0, 3000}, // the two temperatures
                {1214, 0, 2, 0, 2500}};

typedef struct {
    uint8_t values[COUNT_OF(SETTINGS)][8];
    bool streams[COUNT_OF(DISTANCES)];
    uint32_t ping_number;
    double next_ping;
} Ping1d;

static uint32_t millimetres(double metres) {
    return (uint32_t)(metres * 1e3);
}

static void start(Tap *tap) {
    Ping1d *self = tap->player_state;
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        put_u32(self->values[i], SETTINGS[i].initial);
    put_u32(self->values[RANGE] + 4, millimetres(greater(1, tap_sensor(tap, 0)->max)));
}

// In auto mode the window follows the last distance, as the real one's does.
static void begin_ping(Tap *tap) {
    Ping1d *self = tap->player_state;
    self->ping_number++;
    double last = READING_INVALID, max = tap_sensor(tap, 0)->max;
    if (!self->values[AUTO][0])
        return;
    tap_replace(tap, 0, &last);
    put_u32(self->values[RANGE], 0);
    put_u32(self->values[RANGE] + 4,
            millimetres(reading_is_hit(last) ? ceil(2 * last + 0.5) : greater(1, max)));
}

static void play_distance(Tap *tap, uint16_t id) {
    const Ping1d *self = tap->player_state;
    uint8_t payload[26 + PROFILE_SAMPLES] = {0};
    put_u32(payload, millimetres(tap_sensor(tap, 0)->max));
    memcpy(payload + 6, self->values[PULSE], 2);
    put_u32(payload + 8, self->ping_number);
    memcpy(payload + 12, self->values[RANGE], 8);
    memcpy(payload + 20, self->values[GAIN], 4);
    put_u16(payload + 24, PROFILE_SAMPLES);
    ping_fill_silence(payload + 26, PROFILE_SAMPLES, get_u32(payload + 12) / 1e3,
                      get_u32(payload + 16) / 1e3 / PROFILE_SAMPLES);
    ping_play(tap, id, payload,
              id == PING1D_DISTANCE_SIMPLE ? 5
              : id == PING1D_DISTANCE      ? 24
                                           : sizeof payload);
}

static void answer(Tap *tap, uint16_t id) {
    const Ping1d *self = tap->player_state;
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (id == SETTINGS[i].get)
            ping_play(tap, id, self->values[i], SETTINGS[i].size);
        if (id == SETTINGS[i].get || id == SETTINGS[i].set) // BlueOS sends an empty setting
            return;
    }
    uint8_t payload[10] = {FIRMWARE[0], 0, FIRMWARE[1], 0};
    if (id == PING1D_DISTANCE_SIMPLE || id == PING1D_DISTANCE || id == PING1D_PROFILE) {
        begin_ping(tap);
        play_distance(tap, id);
    } else if (id == PING1D_SOUND_SPEED) {
        put_u32(payload, (uint32_t)round(tap->sound_speed * 1e3));
        ping_play(tap, id, payload, 4);
    } else if (id == FIRMWARE_VERSION) {
        ping_play(tap, id, (uint8_t[]){1, 1, FIRMWARE[0], 0, FIRMWARE[1], 0}, 6);
    } else if (id == GENERAL_INFO) {
        memcpy(payload + 4, self->values[VOLTAGE], 2);
        memcpy(payload + 6, self->values[INTERVAL], 2);
        payload[8] = self->values[GAIN][0];
        payload[9] = self->values[AUTO][0];
        ping_play(tap, id, payload, sizeof payload);
    } else if (!ping_play_handshake(tap, id, FIRMWARE)) {
        ping_play_nack(tap, id, "not supported");
    }
}

// False if it is no command that we know.
static bool obey(Ping1d *self, PingMessage message) {
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (message.id != SETTINGS[i].set || message.size != SETTINGS[i].set_size)
            continue;
        if (i == RANGE && get_u32(message.payload + 4) < SHORTEST_SCAN_MM)
            return false;
        memcpy(self->values[i], message.payload, message.size);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(DISTANCES); i++) {
        if ((message.id == START_STREAM || message.id == STOP_STREAM) && message.size == 2 &&
            get_u16(message.payload) == DISTANCES[i]) {
            self->streams[i] = message.id == START_STREAM;
            return true;
        }
    }
    return message.id == PING1D_SET_SOUND_SPEED; // the tap has noted it
}

static void hear(Tap *tap, const uint8_t *bytes, size_t size, bool is_frame) {
    (void)size;
    if (!is_frame)
        return;
    PingMessage message = ping_message(bytes);
    if (ping_requested(message))
        answer(tap, ping_requested(message));
    else if (message.id > PING_GENERAL_REQUEST && !obey(tap->player_state, message))
        ping_play_nack(tap, message.id, "not supported, or out of range");
}

static void deserted(Tap *tap) {
    Ping1d *self = tap->player_state;
    memset(self->streams, 0, sizeof self->streams);
}

static double tick(Tap *tap) {
    Ping1d *self = tap->player_state;
    if (!self->values[ENABLED][0] || !memchr(self->streams, true, sizeof self->streams))
        return INFINITY;
    double interval = greater(get_u16(self->values[INTERVAL]), SHORTEST_INTERVAL_MS) / 1e3;
    self->next_ping = lesser(self->next_ping, tap->now + interval);
    if (tap_is_due(tap, &self->next_ping, interval)) {
        begin_ping(tap);
        for (size_t i = 0; i < COUNT_OF(DISTANCES); i++)
            if (self->streams[i])
                play_distance(tap, DISTANCES[i]);
    }
    return self->next_ping;
}

const Player PING1D_PLAYER = {sizeof(Ping1d), start, hear, deserted, tick};
