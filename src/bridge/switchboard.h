// Opens and services all of the bridge's links. Every byte, in or out, goes through here.
#ifndef GHOSTPOOL_BRIDGE_SWITCHBOARD_H
#define GHOSTPOOL_BRIDGE_SWITCHBOARD_H

#include "bridge/wire.h"
#include "scene/rig.h"

enum {
    MOST_LINES = 4 * MOST_TAPS + 2,
    MOST_LISTENERS = MOST_TAPS + 3,
    SWITCHBOARD_POLLS = MOST_LINES * LINK_MOST_POLLS,
};

typedef enum {
    LINE_PAUSES = 1,     // it brings readings, and is left unread while too many wait
    LINE_GREETS = 2,     // udpout: sends an empty datagram each second until something is heard
    LINE_REGREETS = 4,   // and again after a silence
    LINE_REDIALS = 8,    // connects again after a silence
    LINE_AUTO_BAUDS = 16 // a real serial port gets a Ping device's break whenever it opens
} LineHabit;

typedef struct Line Line;
typedef enum { TRAFFIC_IN, TRAFFIC_OUT, TRAFFIC_BREAK } Traffic;

// Hears what comes in before its listeners do, and what goes out, even if nobody took it.
typedef struct {
    void (*overhear)(void *context, const Line *line, Traffic traffic, int peer, const void *bytes,
                     size_t size);
    void *context;
} Wiretap;

struct Line {
    Link *link;
    char role[NAME_SIZE + 32]; // such as "fore's device"; the first, if it has several
    unsigned habits;
    size_t listener_count;
    Listener listeners[MOST_LISTENERS];
    // Private.
    double now, heard, prodded;
    bool polled;
    size_t first_poll;
    Wiretap wiretap;
};

// Start it with only the notifier set. It must not move once a line is open.
typedef struct {
    Notifier notifier;
    size_t count;
    Line lines[MOST_LINES];
} Switchboard;

// Those who name the same link share its line. Fails as link_open does.
Line *switchboard_open(Switchboard *board, const char *link, const char *role, unsigned habits,
                       Error *error);
// The same for a sensor's link, whose `end` is such as "device". It leaves `*line` as it is for a
// link that is "".
bool switchboard_open_end(Switchboard *board, const char *link, const char *sensor, const char *end,
                          unsigned habits, Line **line, Error *error);
void switchboard_close(Switchboard *board);

// For the lines that are open.
void switchboard_tap(Switchboard *board, Wiretap wiretap);

Wire line_wire(Line *line);
void line_listen(Line *line, Listener listener);

// As link_prepare and link_service, for all of them.
size_t switchboard_prepare(Switchboard *board, bool paused, struct pollfd *polls, double *wake_at);
void switchboard_service(Switchboard *board, const struct pollfd *polls, double now);

#endif
