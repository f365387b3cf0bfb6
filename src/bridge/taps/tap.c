#include "base/memory.h"
#include "bridge/taps/dialect.h"
#include "protocols/mavlink_messages.h"

// A client that asks for readings leaves shorter gaps than these. An autopilot allows 0.5 s.
static const double PING1D_IDLE = 0.25, PING360_IDLE = 0.5;

static const Dialect *const DIALECTS[] = {[TAP_PING1D] = &PING1D_DIALECT,
                                          [TAP_PING360] = &PING360_DIALECT,
                                          [TAP_MAVLINK] = &MAVLINK_DIALECT,
                                          [TAP_NMEA] = &NMEA_DIALECT,
                                          [TAP_DVL] = &DVL_DIALECT};

static bool speaks_ping(const Tap *tap) {
    return tap->dialect->framing == &PING_FRAMING;
}

unsigned tap_device_habits(TapProtocol protocol) {
    return DIALECTS[protocol]->habits;
}

const SensorSpec *tap_sensor(const Tap *tap, size_t slot) {
    return &tap->robot->sensors[tap->setup.spec->sensors[slot].sensor];
}

bool tap_is_ghost_alone(const Tap *tap) {
    return tap->player_state || synthesizer_robot_mode(tap->setup.synthesizer) == FUSION_VIRTUAL;
}

uint8_t tapped_orientation(const RobotSpec *robot, const TappedSensor *tapped) {
    return tapped->orientation >= 0 ? (uint8_t)tapped->orientation
                                    : mavlink_orientation(&robot->sensors[tapped->sensor]);
}

static double device_metres_per_metre(const Tap *tap) {
    return tap->sound_speed / tap->setup.water_sound_speed;
}

RealReading tap_reading(const Tap *tap, size_t slot, double range, Aim aim) {
    return (RealReading){
        tap->setup.spec->sensors[slot].sensor,
        reading_from_number(range / device_metres_per_metre(tap), tap_sensor(tap, slot)), aim, 0};
}

static const uint8_t *add_piece(Tap *tap, const uint8_t *bytes, size_t size, Rewrite *rewrite,
                                bool waits) {
    if (relay_is_full(&tap->to_clients)) // a flood: nothing is dropped, but nothing waits either
        synthesizer_give_up(tap->setup.synthesizer, tap->now);
    return relay_add(&tap->to_clients, bytes, size, rewrite, waits);
}

void tap_pass(Tap *tap, const uint8_t *frame, size_t size) {
    add_piece(tap, frame, size, NULL, false);
}

void tap_follow(Tap *tap, const uint8_t *frame, size_t size, Rewrite *rewrite) {
    add_piece(tap, frame, size, rewrite, false);
}

// The readings that are not in use are most of a result, and are left out.
static void copy_result(Result *to, const Result *from) {
    memcpy(to, from, offsetof(Result, readings) + from->count * sizeof *from->readings);
    size_t rest = offsetof(Result, readings) + sizeof from->readings;
    memcpy((char *)to + rest, (const char *)from + rest, sizeof *from - rest);
}

// Results come in order, so each is for the oldest frame that waits.
static void take_result(void *context, uint64_t tag, const Result *result) {
    (void)tag;
    Tap *tap = context;
    copy_result(&tap->result, result);
    for (size_t i = 0; i < result->count; i++)
        tap->parts[result->readings[i].aim.part] = result->readings[i];
    relay_release(&tap->to_clients);
}

void tap_fuse(Tap *tap, const uint8_t *frame, size_t size, Heard heard, Rewrite *rewrite) {
    const uint8_t *held = add_piece(tap, frame, size, rewrite, true);
    Sample sample;
    sample_start(&sample, tracker_time(tap->setup.tracker, tap->now));
    sample.count = heard.count;
    sample.ping = heard.ping;
    if (heard.ping.levels)
        sample.ping.levels = held + (heard.ping.levels - frame);
    tap->reading_count++;
    if (!tap->driving)
        tap->next_drive = tap->now + (heard.ping.levels ? PING360_IDLE : PING1D_IDLE);
    else if (tap->setup.scans)
        tap->next_drive = tap->now;
    for (size_t i = 0; i < heard.count; i++) {
        sample.readings[i] = heard.readings[i];
        sample.readings[i].age = tap->player_state ? 0 : heard.age;
    }
    Recipient recipient = {take_result, tap, 0};
    if (tap->player_state)
        synthesizer_submit_played(tap->setup.synthesizer, &sample, tap->now, recipient);
    else
        synthesizer_submit(tap->setup.synthesizer, &sample, tap->now, recipient);
}

bool tap_repeats(Tap *tap, unsigned kind, double range, double tolerance, double window) {
    LastPing *last = &tap->last_ping;
    bool same = isnan(range) ? isnan(last->range) : fabs(range - last->range) <= tolerance;
    bool repeats = same && last->kinds && !(last->kinds & kind) && tap->now < last->time + window;
    if (!repeats)
        *last = (LastPing){0, range, tap->now};
    last->kinds |= kind;
    return repeats;
}

bool tap_replace(const Tap *tap, size_t part, double *range) {
    const FusedReading *reading = &tap->parts[part];
    double ghost = reading->fused.range * device_metres_per_metre(tap);
    bool alone = tap_is_ghost_alone(tap);
    // A message that follows another may be rounded otherwise, and so be nearer than the ghost or
    // inside the guard.
    bool opened =
        reading_was_opened(reading) && *range > reading->guard * device_metres_per_metre(tap);
    if (reading->fused.source != SOURCE_VIRTUAL ||
        (!alone && !opened && *range > 0 && *range <= ghost))
        return false;
    *range = ghost;
    return true;
}

void tap_output(Tap *tap, size_t slot, double reading, unsigned confidence) {
    if (!tap->setup.output.write)
        return;
    const TappedSensor *tapped = &tap->setup.spec->sensors[slot];
    MavlinkMessage message =
        distance_sensor_new(tap_sensor(tap, slot), (uint8_t)tapped->sensor,
                            tapped_orientation(tap->robot, tapped), tap->result.time);
    // ArduSub takes a quality of 0 for "unknown", and trusts it.
    distance_sensor_write(&message, reading > 0 ? reading : READING_INVALID,
                          (uint8_t)clamp(confidence, QUALITY_INVALID, QUALITY_PERFECT));
    uint8_t frame[MAVLINK_LARGEST_FRAME];
    wire_broadcast(&tap->setup.output, frame,
                   mavlink_encode_own(tap->setup.output_sender, &message, frame));
}

void tap_play(Tap *tap, const void *frame, size_t size) {
    tap->dialect->from_device(tap, frame, size);
}

static void to_device(Tap *tap, const uint8_t *bytes, size_t size, bool is_frame) {
    if (!tap->player_state)
        relay_add(&tap->to_device, bytes, size, NULL, false);
    else if (tap->dialect->player->hear)
        tap->dialect->player->hear(tap, bytes, size, is_frame);
}

void tap_command(Tap *tap, const uint8_t *frame, size_t size) {
    to_device(tap, frame, size, true);
}

bool tap_is_due(const Tap *tap, double *due, double period) {
    if (tap->now < *due)
        return false;
    *due = *due + period > tap->now ? *due + period : tap->now + period;
    return true;
}

static void take_from_device(void *context, const uint8_t *bytes, size_t size, bool is_frame,
                             double now) {
    Tap *tap = context;
    tap->now = now;
    (is_frame ? tap->dialect->from_device : tap_pass)(tap, bytes, size);
}

static void take_from_client(void *context, const uint8_t *bytes, size_t size, bool is_frame,
                             double now) {
    Tap *tap = context;
    tap->now = now;
    if (is_frame && speaks_ping(tap)) {
        usher_hear(&tap->usher, tap->from_clients.peer, ping_message(bytes), now);
        tap->driving = false;
        if (tap->setup.scans)
            tap->next_drive = now + PING360_IDLE;
    }
    if (is_frame && tap->dialect->from_client)
        tap->dialect->from_client(tap, bytes, size);
    to_device(tap, bytes, size, is_frame);
}

static void send_to_clients(Tap *tap, const uint8_t *bytes, size_t size) {
    if (speaks_ping(tap))
        usher_send(&tap->usher, bytes, size, tap->now);
    else
        wire_broadcast(&tap->setup.client, bytes, size);
}

// On a Ping link an empty datagram stands for a break, which a serial port can make.
static void send_to_device(Tap *tap, const uint8_t *bytes, size_t size) {
    const Wire *device = &tap->setup.device;
    if (size == 0 && speaks_ping(tap) && device->kind == LINK_SERIAL)
        device->send_break(device->context);
    else
        wire_broadcast(device, bytes, size);
}

static void take_input(FrameReader *reader, Relay *relay, int peer, const uint8_t *bytes,
                       size_t size, bool datagram, double now) {
    if (size == 0) { // it must not overtake the start of a frame
        frame_reader_flush(reader, peer, now);
        reader->framers[peer].take(relay->tap, (const uint8_t *)"", 0, false, now);
        return;
    }
    if (datagram)
        relay_begin_datagram(relay);
    frame_reader_push(reader, peer, bytes, size, now);
    relay_end_datagram(relay);
}

static void on_device_data(void *context, int peer, const uint8_t *bytes, size_t size,
                           bool datagram, double now) {
    Tap *tap = context;
    take_input(&tap->from_device, &tap->to_clients, peer, bytes, size, datagram, now);
}

static void on_client_data(void *context, int peer, const uint8_t *bytes, size_t size,
                           bool datagram, double now) {
    Tap *tap = context;
    take_input(&tap->from_clients, &tap->to_device, peer, bytes, size, datagram, now);
}

static void on_device_peer(void *context, int peer, bool present, double now) {
    (void)present;
    frame_reader_flush(&((Tap *)context)->from_device, peer, now);
}

static void on_client_peer(void *context, int peer, bool present, double now) {
    Tap *tap = context;
    const Wire *client = &tap->setup.client;
    frame_reader_flush(&tap->from_clients, peer, now);
    usher_see_peer(&tap->usher, peer, present, now);
    if (tap->player_state && tap->dialect->player->deserted &&
        !client->has_peer(client->context, LINK_ALL_PEERS))
        tap->dialect->player->deserted(tap);
}

Listener tap_device_listener(Tap *tap) {
    return (Listener){on_device_data, on_device_peer, tap};
}

Listener tap_client_listener(Tap *tap) {
    return (Listener){on_client_data, on_client_peer, tap};
}

Tap *tap_new(const TapSetup *setup) {
    Tap *tap = memory_new(1, sizeof *tap);
    const Dialect *dialect = tap->dialect = DIALECTS[setup->spec->protocol];
    tap->setup = *setup;
    tap->robot = synthesizer_robot(setup->synthesizer);
    tap->state = memory_new(1, dialect->state_size + 1);
    tap->sound_speed = setup->spec->sound_speed > 0 ? setup->spec->sound_speed : USUAL_SOUND_SPEED;
    tap->next_drive = setup->tracker->setup.epoch + PING360_IDLE;
    frame_reader_start(&tap->from_device, dialect->framing, setup->device.seconds_per_byte,
                       take_from_device, tap);
    frame_reader_start(&tap->from_clients, dialect->framing, setup->client.seconds_per_byte,
                       take_from_client, tap);
    tap->to_clients.send = send_to_clients;
    tap->to_device.send = send_to_device;
    tap->to_clients.tap = tap->to_device.tap = tap;
    for (size_t slot = 0; slot < MOST_SENSORS; slot++)
        tap->clocks[slot] = stamp_clock_start(CLOCK_WRAP_MILLISECONDS);
    tap->usher.wire = setup->client;
    tap->usher.last_sent = -INFINITY;
    if (setup->device.write)
        return tap;
    tap->player_state = memory_new(1, dialect->player->state_size);
    if (dialect->player->start)
        dialect->player->start(tap);
    return tap;
}

void tap_free(Tap *tap) {
    relay_free(&tap->to_clients);
    relay_free(&tap->to_device);
    free(tap->player_state);
    free(tap->state);
    free(tap);
}

double tap_tick(Tap *tap, double now) {
    tap->now = now;
    bool drives = (tap->setup.drives || tap->setup.scans) && tap->dialect->drive;
    if (drives && now >= tap->next_drive) {
        tap->driving = true;
        tap->next_drive = now + tap->dialect->drive(tap);
    }
    double due = lesser(frame_reader_expire(&tap->from_clients, now),
                        frame_reader_expire(&tap->from_device, now));
    if (tap->player_state)
        due = lesser(due, tap->dialect->player->tick(tap));
    return lesser(lesser(due, usher_expire(&tap->usher, now)), drives ? tap->next_drive : INFINITY);
}

void tap_flush(Tap *tap, double now) {
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++) {
        frame_reader_flush(&tap->from_device, peer, now);
        frame_reader_flush(&tap->from_clients, peer, now);
    }
}

TapTotals tap_totals(const Tap *tap) {
    return (TapTotals){
        frame_reader_frames(&tap->from_device), tap->reading_count, tap->to_clients.changed,
        frame_reader_time_outs(&tap->from_device) + frame_reader_time_outs(&tap->from_clients)};
}

bool tap_is_crowded(const Tap *tap) {
    return relay_is_crowded(&tap->to_clients);
}
