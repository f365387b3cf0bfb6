// A part that the bridge's loop runs beside the range taps: a kind of tap with its own ways, or the
// page. It is one table of calls, and has a row in fittings.c. But for `close`, none may wait.
#ifndef GHOSTPOOL_BRIDGE_FITTING_H
#define GHOSTPOOL_BRIDGE_FITTING_H

#include "bridge/bridge.h"
#include "bridge/rigging.h"
#include "bridge/status.h"

enum { MOST_FITTING_POLLS = 2 * MOST_VIDEO_TAPS }; // of all the fittings together

// What a fitting may use. All of it outlives the fitting.
typedef struct {
    const Bridge *bridge;
    const BridgeSetup *setup;
    Rigging *rigging;
    Notifier console; // may be called from any thread, and is not recorded
    // These two are set between `open` and `start`.
    WorldLine *world;
    Recorder *recorder; // NULL if nothing is recorded
} Berth;

// Only `open` and `close` are required. Times are clock_now's.
typedef struct {
    // Opens its links on the rigging's switchboard, which services them. It leaves `*self` NULL if
    // the rig asks for nothing of the kind; else it is closed later, even if this fails.
    bool (*open)(void **self, const Berth *berth, Error *error);
    // Before any link is serviced.
    bool (*start)(void *self, double now, Error *error);
    // While the links and the world are still there. No link is serviced afterwards.
    void (*close)(void *self);

    // Each turn, after the world's replies are read: does what is due, and returns when next to.
    double (*tick)(void *self, double now);
    // For descriptors of its own: fills polls and returns how many, then takes them back.
    size_t (*prepare)(const void *self, struct pollfd *polls);
    void (*service)(void *self, const struct pollfd *polls, double now);
    // Sees each result after the robot has it.
    void (*take)(void *self, const Result *result, double now);
    // The bridge says `ready` once every fitting is.
    bool (*is_ready)(const void *self);

    // For the person: its part of the status line, with figures since the last; its totals; and its
    // lines of `bridge --check`, being false if anything is wrong.
    void (*add_status)(void *self, double now, char text[STATUS_TEXT_SIZE]);
    uint64_t (*count_drops)(const void *self);
    void (*tell_totals)(const void *self);
    bool (*report)(const void *self, double now, FILE *output);
} Fitting;

#endif
