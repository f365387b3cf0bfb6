#include "bridge/rigging.h"

#include "base/memory.h"
#include "bridge/status.h"
#include "protocols/mavlink_messages.h"

#include <stdio.h>

static const char *name_of_tap(const Rigging *self, size_t index) {
    const Rig *rig = self->setup.rig;
    return rig->robot->sensors[rig->taps[index].sensors[0].sensor].name;
}

static MavlinkSender *sender_on(Rigging *self, const Line *line) {
    return &self->senders[line ? line - self->board.lines : MOST_LINES - 1];
}

static void watch_for_rivals(Rigging *self, Line *line) {
    RivalWatch **watch = &self->watches[line - self->board.lines];
    if (*watch)
        return;
    *watch = memory_new(1, sizeof **watch);
    rival_watch_start(*watch, &self->outputs, self->setup.notifier,
                      link_seconds_per_byte(line->link));
    line_listen(line, frame_reader_listener(&(*watch)->reader));
}

static Wire wire_if_any(Line *line) {
    return line ? line_wire(line) : (Wire){.kind = LINK_UDPIN};
}

// An autopilot tells the readings that we send it apart by their orientations alone.
static void note_outputs(Rigging *self, const TapSpec *spec) {
    const RobotSpec *robot = self->setup.rig->robot;
    for (const TappedSensor *each = spec->sensors; each < spec->sensors + spec->sensor_count;
         each++) {
        const SensorSpec *sensor = &robot->sensors[each->sensor];
        if (sensor->type == SENSOR_RING)
            continue;
        uint8_t orientation = tapped_orientation(robot, each);
        if (self->outputs.sensors[orientation])
            notify(&self->setup.notifier,
                   "warning: '%s' and '%s' both go out with orientation %d, and an autopilot "
                   "cannot tell them apart; give one another 'orientation'",
                   self->outputs.sensors[orientation], sensor->name, orientation);
        self->outputs.sensors[orientation] = sensor->name;
    }
}

static bool open_tap(Rigging *self, size_t index, Error *error) {
    const RiggingSetup *setup = &self->setup;
    const TapSpec *spec = &setup->rig->taps[index];
    Switchboard *board = &self->board;
    const char *name = name_of_tap(self, index);
    unsigned habits = tap_device_habits(spec->protocol) | LINE_PAUSES;
    Line *device = NULL, *client = NULL, *output = NULL, *discovery = NULL;
    if (!switchboard_open_end(board, spec->device, name, "device", habits, &device, error) ||
        !switchboard_open_end(board, spec->client, name, "client", 0, &client, error) ||
        !switchboard_open_end(board, spec->output, name, "output", 0, &output, error) ||
        !switchboard_open_end(board, spec->discovery, name, "discovery", 0, &discovery, error) ||
        (discovery &&
         !discovery_start(&self->discoveries[index], line_wire(discovery), spec->client, error)))
        return false;
    Tap *tap = self->taps[self->tap_count++] = tap_new(&(TapSetup){
        spec, setup->synthesizer, &self->tracker, setup->notifier, setup->scene->sound_speed,
        setup->unix_time, wire_if_any(device), wire_if_any(client), wire_if_any(output),
        sender_on(self, client), sender_on(self, output), setup->drives || output,
        setup->uses_walls && device && spec->protocol == TAP_PING360, self->tether});
    if (device)
        line_listen(device, tap_device_listener(tap));
    if (client)
        line_listen(client, tap_client_listener(tap));
    if (discovery)
        line_listen(discovery, discovery_listener(&self->discoveries[index]));
    Line *to_autopilot = output ? output : spec->protocol == TAP_MAVLINK && !device ? client : NULL;
    if (to_autopilot) {
        watch_for_rivals(self, to_autopilot);
        note_outputs(self, spec);
    }
    return true;
}

static bool open_pose(Rigging *self, Error *error) {
    const Rig *rig = self->setup.rig;
    if (rig->pose == POSE_OF_VEHICLE)
        self->tether = tether_new(&(TetherSetup){rig->vehicle, &self->tracker,
                                                 self->setup.ask_world, self->setup.context});
    if (rig->pose == POSE_FROM_ROBOT || self->tether)
        return true;
    Line *line = NULL;
    unsigned habits = LINE_REGREETS | (rig->pose == POSE_DVL ? LINE_REDIALS : 0);
    if (rig->pose_link[0] &&
        !(line = switchboard_open(&self->board, rig->pose_link, "pose", habits, error)))
        return false;
    self->pose = pose_source_new(&(PoseSourceSetup){rig, self->setup.scene->frame, &self->tracker,
                                                    wire_if_any(line), sender_on(self, line),
                                                    self->setup.uses_walls});
    if (line)
        line_listen(line, pose_source_listener(self->pose));
    if (line && rig->pose == POSE_MAVLINK)
        watch_for_rivals(self, line);
    if (rig->pose == POSE_DVL && !rig->start_has_depth)
        notify(
            &self->setup.notifier,
            "the DVL counts depth from where its dead reckoning was reset; if that was not at the "
            "surface, give the depth as a third number in the rig's start position");
    return true;
}

static bool open_port(Rigging *self, Error *error) {
    const Rig *rig = self->setup.rig;
    if (!rig->link[0])
        return true;
    Line *line =
        switchboard_open(&self->board, rig->link, "robot", LINE_PAUSES | LINE_GREETS, error);
    if (!line)
        return false;
    self->port = robot_port_new(rig->protocol, self->setup.synthesizer, self->setup.scene->frame,
                                line_wire(line), self->setup.notifier);
    if (self->tracks)
        robot_port_use_tracker(self->port, &self->tracker, rig->pose == POSE_FROM_ROBOT);
    if (self->tether)
        robot_port_use_tether(self->port, self->tether);
    line_listen(line, robot_port_listener(self->port));
    return true;
}

TrackerSetup rig_tracker_setup(const Rig *rig, Synthesizer *synthesizer, Notifier notifier,
                               double pose_timeout) {
    return (TrackerSetup){.synthesizer = synthesizer,
                          .notifier = notifier,
                          .mark = rig->start,
                          .starts_on_mark = rig->has_start && !rig->has_alignment,
                          .places_depth = rig->start_has_depth,
                          .pose_timeout = pose_timeout,
                          .frame = rig->alignment,
                          .aligned = rig->has_alignment,
                          .wrap = rig->pose == POSE_MAVLINK ? CLOCK_WRAP_MILLISECONDS
                                                            : CLOCK_NEVER_WRAPS,
                          .compass = rig->pose == POSE_MAVLINK,
                          .no_position = rig->no_position};
}

Rigging *rigging_open(const RiggingSetup *setup, Error *error) {
    const Rig *rig = setup->rig;
    Rigging *self = memory_new(1, sizeof *self);
    self->setup = *setup;
    self->board.notifier = setup->notifier;
    self->warned = -INFINITY;
    bool one_clock = rig->tap_count == 0 && rig->pose == POSE_FROM_ROBOT;
    self->tracks = !one_clock || rig->has_start || rig->has_alignment || rig->has_pool;
    TrackerSetup tracking =
        rig_tracker_setup(rig, setup->synthesizer, setup->notifier, setup->pose_timeout);
    tracking.epoch = setup->now;
    tracking.keeps_stamps = one_clock;
    tracking.remedy = setup->has_keys ? "put the robot on its mark and press m"
                                      : "put the robot on its mark and start the bridge again";
    tracker_start(&self->tracker, &tracking);
    for (size_t i = 0; i < MOST_LINES; i++)
        self->senders[i].system = (uint8_t)(rig->system ? rig->system : 1);
    // The pose's link is serviced first, so that a reading has the pose that came with it.
    bool opened = open_pose(self, error) && open_port(self, error);
    for (size_t i = 0; opened && i < rig->tap_count; i++)
        opened = open_tap(self, i, error);
    if (opened)
        return self;
    rigging_close(self, setup->now);
    return NULL;
}

void rigging_close(Rigging *rigging, double now) {
    if (!rigging)
        return;
    for (size_t i = 0; i < rigging->tap_count; i++)
        tap_flush(rigging->taps[i], now);
    synthesizer_give_up(rigging->setup.synthesizer, now);
    switchboard_close(&rigging->board);
    for (size_t i = 0; i < rigging->tap_count; i++)
        tap_free(rigging->taps[i]);
    for (size_t i = 0; i < MOST_LINES; i++)
        free(rigging->watches[i]);
    robot_port_free(rigging->port);
    free(rigging->pose);
    free(rigging->tether);
    free(rigging);
}

double rigging_tick(Rigging *rigging, double now) {
    double due = rigging->pose     ? pose_source_tick(rigging->pose, now)
                 : rigging->tether ? tether_tick(rigging->tether, now)
                                   : INFINITY;
    for (size_t i = 0; i < rigging->tap_count; i++)
        due = lesser(due, tap_tick(rigging->taps[i], now));
    for (size_t i = 0; i < rigging->board.count; i++)
        if (rigging->watches[i])
            due = lesser(due, frame_reader_expire(&rigging->watches[i]->reader, now));
    return due;
}

void rigging_warn_of_wall(Rigging *rigging, double now) {
    const double period = 2;
    if (now < rigging->warned + period)
        return;
    rigging->warned = now;
    for (size_t i = 0; i < rigging->board.count; i++) {
        if (!rigging->watches[i]) // only links to an autopilot are watched
            continue;
        MavlinkMessage message = mavlink_warning("Ghostpool: REAL WALL or floor is near");
        uint8_t frame[MAVLINK_LARGEST_FRAME];
        Wire wire = line_wire(&rigging->board.lines[i]);
        wire_broadcast(&wire, frame, mavlink_encode_own(&rigging->senders[i], &message, frame));
    }
}

bool rigging_is_crowded(const Rigging *rigging) {
    for (size_t i = 0; i < rigging->tap_count; i++)
        if (tap_is_crowded(rigging->taps[i]))
            return true;
    return false;
}

uint64_t rigging_count_drops(const Rigging *rigging) {
    uint64_t dropped = rigging->tether ? tether_drops(rigging->tether) : 0;
    for (size_t i = 0; rigging->port && i < PORT_DROP_CAUSES; i++)
        dropped += robot_port_drops(rigging->port)[i];
    for (size_t line = 0; line < rigging->board.count; line++)
        for (size_t i = 0; i < LINK_DROP_CAUSES; i++)
            dropped += link_counters(rigging->board.lines[line].link)->drops[i];
    return dropped;
}

void rigging_tell_totals(const Rigging *rigging) {
    const Notifier *notifier = &rigging->setup.notifier;
    for (size_t i = 0; i < rigging->tap_count; i++) {
        TapTotals totals = tap_totals(rigging->taps[i]);
        status_tell_counts(
            name_of_tap(rigging, i),
            (uint64_t[]){totals.frames, totals.readings, totals.changed, totals.time_outs},
            (const char *[]){"frames", "readings", "changed", "false or slow headers", NULL},
            notifier);
    }
    if (rigging->port)
        status_tell_counts("dropped", robot_port_drops(rigging->port), PORT_DROP_NAMES, notifier);
    if (rigging->tether)
        status_tell_counts("dropped", (uint64_t[]){tether_drops(rigging->tether)},
                           (const char *[]){"commands overtaken or refused", NULL}, notifier);
    const char *names[LINK_DROP_CAUSES + 1] = {0};
    for (int i = 0; i < LINK_DROP_CAUSES; i++)
        names[i] = link_drop_name((LinkDrop)i);
    for (const Line *line = rigging->board.lines;
         line < rigging->board.lines + rigging->board.count; line++) {
        char what[sizeof line->role + 16];
        snprintf(what, sizeof what, "%s: not sent", line->role);
        status_tell_counts(what, link_counters(line->link)->drops, names, notifier);
    }
}
