#include "fuzz/support/robot_line.h"

#include "fuzz/support/fuzz.h"
#include "record/moment.h"

const RobotSpec LINE_ROBOT = {.name = "tb",
                              .sensor_count = 4,
                              .sensors = {{"fore", .min = 0.05, .max = 20},
                                          {"scan", SENSOR_PING360, .min = 0.75, .max = 50},
                                          {"port side", .min = 0.5, .max = 1e5, .latency = 0.2},
                                          {"down", .min = 0.05, .max = 5}}};

// Its ghost sees something 2 m off on every other beam.
static bool answer(void *context, uint64_t id, const SenseRequest *request) {
    SenseReply reply = {.reading_count = request->beam_count, .clearance = 1};
    REQUIRE(pose_is_sane(request->pose));
    for (size_t i = 0; i < request->beam_count; i++) {
        REQUIRE(pose_is_sane(request->beams[i].pose));
        reply.readings[i] = (GhostReading){i % 2 ? READING_CLEAR : 2, .pool = READING_CLEAR};
    }
    synthesizer_take_reply(((RobotLine *)context)->synthesizer, id, &reply, 0);
    return true;
}

static void observe(void *context, const Result *result) {
    (void)context;
    static Result again; // whatever a robot sends, its recording can be read
    MomentDraft draft;
    REQUIRE(read_moment(draft_moment(&draft, result), &LINE_ROBOT, &again));
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        REQUIRE(!reading_is_hit(reading->real) || reading->fused.range <= reading->real);
        REQUIRE(!(reading->fused.range <= 0));
    }
}

static double no_backlog(void *context, int peer) {
    (void)context, (void)peer;
    return 0;
}

void robot_line_open(RobotLine *line, RobotProtocol protocol,
                     bool (*write)(void *context, int peer, const void *bytes, size_t size),
                     void *context) {
    SynthesizerSetup setup = {.mode = FUSION_MIN,
                              .deadline = DEFAULT_DEADLINE,
                              .pose_timeout = DEFAULT_POSE_TIMEOUT,
                              .ask = answer,
                              .observe = observe,
                              .context = line};
    line->synthesizer = synthesizer_new(&LINE_ROBOT, &setup);
    Wire wire = {.write = write, .backlog = no_backlog, .context = context};
    line->port = robot_port_new(protocol, line->synthesizer, FRAME_ENU, wire, (Notifier){0});
    line->listener = robot_port_listener(line->port);
}

void robot_line_close(RobotLine *line) {
    REQUIRE(synthesizer_pending(line->synthesizer) == 0);
    robot_port_free(line->port);
    synthesizer_free(line->synthesizer);
}

void robot_line_feed(const RobotLine *line, const uint8_t *bytes, size_t size, double now) {
    for (size_t at = 0, piece; at < size; at += piece) {
        piece = 1 + (size_t)bytes[at] % (size - at);
        line->listener.on_data(line->listener.context, 0, bytes + at, piece, false, now);
    }
}
