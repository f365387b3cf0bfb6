// Builds what a rig describes: its links, its pose source, its taps and the robot's own port.
#ifndef GHOSTPOOL_BRIDGE_RIGGING_H
#define GHOSTPOOL_BRIDGE_RIGGING_H

#include "bridge/pose_source.h"
#include "bridge/robot_port.h"
#include "bridge/switchboard.h"
#include "bridge/taps/discovery.h"
#include "bridge/taps/rivals.h"
#include "bridge/taps/tap.h"

// What it points to must outlive the rigging.
typedef struct {
    const Rig *rig;
    const Scene *scene;
    Synthesizer *synthesizer;
    Notifier notifier;
    double pose_timeout;
    double now, unix_time; // the same instant
    bool has_keys;
    bool drives;     // every Ping device is asked for readings while no client does
    bool uses_walls; // to localize or to align, so a Ping360 is kept scanning
    bool (*ask_world)(void *context, Gpool__Request *request); // as in TetherSetup
    void *context;
} RiggingSetup;

typedef struct {
    RiggingSetup setup;
    Switchboard board;
    bool tracks; // if not, there is only the robot's link, and samples are on the robot's own clock
    Tracker tracker;
    PoseSource *pose; // NULL if it comes from the robot's link
    RobotPort *port;  // NULL if there is no such link
    Tether *tether;   // NULL unless the robot is a virtual vehicle; there is then no `pose`
    size_t tap_count;
    Tap *taps[MOST_TAPS];
    // Private.
    Discovery discoveries[MOST_TAPS];
    double warned; // when the vehicle was last told of a real wall
    Orientations outputs;
    RivalWatch *watches[MOST_LINES]; // by line, as are the senders
    MavlinkSender senders[MOST_LINES];
} Rigging;

// NULL with the error, if a link cannot be opened.
Rigging *rigging_open(const RiggingSetup *setup, Error *error);
// Sends on all that it holds. Accepts NULL.
void rigging_close(Rigging *rigging, double now);

// Does what is due, and returns when to call again.
double rigging_tick(Rigging *rigging, double now);

// Tells the autopilot, on every MAVLink link to it, at most every two seconds.
void rigging_warn_of_wall(Rigging *rigging, double now);

// Whether a tap holds so much behind a waiting reading that the links should be left unread.
bool rigging_is_crowded(const Rigging *rigging);
uint64_t rigging_count_drops(const Rigging *rigging);
// Tells each tap's counts, and each kind of drop.
void rigging_tell_totals(const Rigging *rigging);

// The rig's part of a tracker's setup.
TrackerSetup rig_tracker_setup(const Rig *rig, Synthesizer *synthesizer, Notifier notifier,
                               double pose_timeout);

#endif
