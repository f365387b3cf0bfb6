#include "fuzz/support/cable.h"

#include "base/memory.h"
#include "bridge/pose_source.h"
#include "bridge/taps/tap.h"
#include "fuzz/support/poolside.h"

typedef struct {
    const CableKind *kind;
    uint8_t options;
    Poolside poolside;
    Rig *rig;
    Tap *tap;
    PoseSource *pose;
    MavlinkSender sender;
    Tape from_device, from_clients, to_client, to_device, to_autopilot;
    bool has_ghost, has_second_talker;
} Cable;

static void open_cable(Cable *self) {
    Poolside *poolside = &self->poolside;
    uint8_t options = self->options;
    FusionMode mode = options & CABLE_OPEN      ? FUSION_OPEN
                      : options & CABLE_VIRTUAL ? FUSION_VIRTUAL
                                                : FUSION_MIN;
    poolside_start(poolside, mode, options & CABLE_WALLS ? LOCALIZE_WALLS : LOCALIZE_NONE);
    self->rig = rig_new(&poolside->robot);
    self->rig->pose = options & CABLE_OWN_POSE ? self->kind->pose : POSE_FIXED;
    TapSpec *spec = &self->rig->taps[0];
    *spec = (TapSpec){self->kind->protocol,
                      self->kind->protocol == TAP_MAVLINK ? 2 : 1,
                      {{self->kind->sensor, -1, -1}, {SENSOR_RING, -1, -1}},
                      .least_confidence = DEFAULT_LEAST_CONFIDENCE};
    LinkKind link = options & CABLE_SERIAL ? LINK_SERIAL : LINK_UDPIN;
    Wire autopilot = tape_wire(&self->to_autopilot, LINK_UDPOUT), none = {0};
    bool played = options & CABLE_PLAYED;
    self->tap = tap_new(&(TapSetup){
        .spec = spec,
        .synthesizer = poolside->synthesizer,
        .tracker = &poolside->tracker,
        .notifier = poolside->notifier,
        .water_sound_speed = 1480,
        .device = played ? none : tape_wire(&self->to_device, link),
        .client = tape_wire(&self->to_client, link),
        .output = options & CABLE_OUTPUT && spec->protocol != TAP_PING360 ? autopilot : none,
        .client_sender = &self->sender,
        .output_sender = &self->sender,
        .drives = options & CABLE_OUTPUT,
        .scans = options & CABLE_WALLS && !played && spec->protocol == TAP_PING360});
    self->pose = pose_source_new(&(PoseSourceSetup){
        self->rig, FRAME_NED, &poolside->tracker, autopilot, &self->sender, options & CABLE_WALLS});
}

// Returns when the bridge's loop would next wake.
static double tick(Cable *self) {
    double now = self->poolside.now;
    double due = pose_source_tick(self->pose, now);
    due = lesser(due, tap_tick(self->tap, now));
    return lesser(due, synthesizer_expire(self->poolside.synthesizer, now));
}

static void pass_time(Cable *self, double seconds) {
    Poolside *poolside = &self->poolside;
    double until = poolside->now + seconds;
    for (int wakes = 0; wakes < 8; wakes++) {
        double due = tick(self);
        REQUIRE(due > poolside->now); // or the loop would spin
        poolside->now = lesser(due, until);
        if (due > until)
            break;
        if (wakes % 2)
            poolside_answer(poolside);
    }
    poolside->now = until;
    tick(self);
}

static void send_from_device(Cable *self, const Step *step) {
    if (self->rig->pose != POSE_FIXED)
        step_send(step, pose_source_listener(self->pose), 0, self->poolside.now);
    if (self->options & CABLE_PLAYED)
        return;
    tape_add(&self->from_device, step->bytes, step->size);
    step_send(step, tap_device_listener(self->tap), 0, self->poolside.now);
}

static void send_from_client(Cable *self, const Step *step) {
    int peer = step->how & HOW_SECOND_PEER && self->to_client.has_second_peer;
    self->has_second_talker |= peer;
    tape_add(&self->from_clients, step->bytes, step->size);
    step_send(step, tap_client_listener(self->tap), peer, self->poolside.now);
}

static void empty_cable(Cable *self) {
    tap_flush(self->tap, self->poolside.now);
    poolside_answer(&self->poolside);
    synthesizer_give_up(self->poolside.synthesizer, self->poolside.now);
}

static bool is_one_frame(const Framing *framing, const uint8_t *bytes, size_t size) {
    Scan scan = size > 0 ? framing->scan(bytes, size) : (Scan){SCAN_OTHER, 0};
    return scan.kind == SCAN_FRAME && scan.size == size && size <= LARGEST_FRAME;
}

// No real hit gives way to a farther one in `min`, nor one inside the guard in `open`.
static void compare_frames(Cable *self, Step *step) {
    const CableKind *kind = self->kind;
    if (self->options & CABLE_PLAYED || !is_one_frame(kind->framing, step->bytes, step->size))
        return;
    empty_cable(self);
    size_t start = self->to_client.size;
    step->how = 0;
    send_from_device(self, step);
    empty_cable(self);
    const uint8_t *frame = self->to_client.bytes + start;
    size_t size = self->to_client.size - start;
    if (size > step->size && size > 512) // new digits may take it past what the framing reads
        return;
    REQUIRE(is_one_frame(kind->framing, frame, size));
    double real[MOST_PARTS], fused[MOST_PARTS];
    size_t count = kind->ranges(step->bytes, step->size, real);
    REQUIRE(kind->ranges(frame, size, fused) == count);
    // A Ping1D may be set to 100 m/s, and its ranges then shrink with that.
    double kept = self->options & CABLE_OPEN      ? DEFAULT_GUARD * 100 / 1480
                  : self->options & CABLE_VIRTUAL ? 0
                                                  : INFINITY;
    if (kind->protocol != TAP_PING1D && self->options & CABLE_OPEN)
        kept = DEFAULT_GUARD * 1000 / 1480;
    for (size_t i = 0; i < count; i++)
        REQUIRE(!(real[i] < kept) || fused[i] <= real[i] + kind->rounding);
}

static void take_step(Cable *self, Step *step) {
    Poolside *poolside = &self->poolside;
    Listener client = tap_client_listener(self->tap);
    if (strchr("DCR", step->action))
        step_dress(step, self->kind->dress);
    switch (step->action) {
    case 'D':
        send_from_device(self, step);
        break;
    case 'C':
        send_from_client(self, step);
        break;
    case 'R':
        compare_frames(self, step);
        break;
    case 'A':
        poolside->ghost = step->how == 255  ? READING_INVALID
                          : step->how > 220 ? READING_CLEAR
                                            : 0.05 + step->how * step->how * 1e-3;
        self->has_ghost |= reading_is_hit(poolside->ghost);
        poolside_answer(poolside);
        break;
    case 'W':
        pass_time(self, step_seconds(step));
        break;
    case 'P':
        self->to_client.has_second_peer ^= true;
        client.on_peer(client.context, 1, self->to_client.has_second_peer, poolside->now);
        break;
    default:
        synthesizer_set_fusion(poolside->synthesizer,
                               !synthesizer_fusion_is_on(poolside->synthesizer));
    }
}

static void require_only_frames(const Framing *framing, const Tape *tape) {
    for (size_t at = 0; at < tape->size;) {
        Scan scan = framing->scan(tape->bytes + at, tape->size - at);
        REQUIRE(scan.kind == SCAN_FRAME);
        at += scan.size;
    }
}

static void require_promises(const Cable *self) {
    require_only_frames(&MAVLINK_FRAMING, &self->to_autopilot);
    if (self->options & CABLE_PLAYED) {
        require_only_frames(self->kind->framing, &self->to_client);
        return;
    }
    if (!self->has_ghost && !(self->options & (CABLE_OPEN | CABLE_VIRTUAL)))
        REQUIRE(tapes_are_equal(&self->from_device, &self->to_client));
    if (self->options & (CABLE_OUTPUT | CABLE_WALLS))
        REQUIRE(self->to_device.size >= self->from_clients.size);
    else if (self->has_second_talker)
        REQUIRE(self->to_device.size == self->from_clients.size);
    else
        REQUIRE(tapes_are_equal(&self->from_clients, &self->to_device));
}

void cable_run(const CableKind *kind, Steps steps) {
    Cable self = {.kind = kind, .options = steps.options[1]};
    open_cable(&self);
    tick(&self);
    for (Step step; steps_next(&steps, "DCRAWPF", &step);)
        take_step(&self, &step);
    empty_cable(&self);
    require_promises(&self);
    tap_free(self.tap);
    free(self.pose);
    free(self.rig);
    poolside_stop(&self.poolside);
    Tape *tapes[] = {&self.from_device, &self.from_clients, &self.to_client, &self.to_device,
                     &self.to_autopilot};
    for (size_t i = 0; i < COUNT_OF(tapes); i++)
        free(tapes[i]->bytes);
}
