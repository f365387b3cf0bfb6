// What a run leaves behind: how often each thing happened, a hash of all that happened, the first
// rule that was broken, and on request a trace.
#ifndef GHOSTPOOL_TESTS_SIMULATION_TALLY_H
#define GHOSTPOOL_TESTS_SIMULATION_TALLY_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

// Each is counted where it takes effect, and a long run fails if one never does.
#define OCCURRENCES(X)                                                                             \
    X(MESSAGE_LOST, "fault: a message is lost")                                                    \
    X(MESSAGE_DELAYED, "fault: a message is delayed")                                              \
    X(MESSAGE_REPEATED, "fault: a message comes twice")                                            \
    X(MESSAGE_OVERTAKEN, "fault: a message is overtaken")                                          \
    X(MESSAGE_IN_OUTAGE, "fault: a message meets an outage")                                       \
    X(MESSAGE_HELD, "fault: a message is held for a burst")                                        \
    X(MESSAGE_DAMAGED, "fault: a message is damaged")                                              \
    X(WORLD_KILLED, "fault: a server's world is killed")                                           \
    X(OWN_WORLD_KILLED, "fault: a bridge's own world is killed")                                   \
    X(WORLD_FROZEN, "fault: a world freezes")                                                      \
    X(SERVER_RESTARTED, "fault: the server is stopped or killed")                                  \
    X(SERVER_FROZEN, "fault: the server freezes")                                                  \
    X(DISK_STALLED, "fault: the server's disk stalls")                                             \
    X(BRIDGE_RESTARTED, "fault: a bridge is stopped or killed")                                    \
    X(POWER_CUT, "fault: a program vanishes without closing its sockets")                          \
    X(MACHINE_CLOCK_JUMPED, "fault: a computer's clock jumps")                                     \
    X(ROBOT_CLOCK_JUMPED, "fault: a robot's clock jumps")                                          \
    X(ROBOT_CLOCK_WRAPPED, "fault: a robot's clock wraps")                                         \
    X(SOURCE_CLOCK_JUMPED, "fault: a pose source's clock jumps")                                   \
    X(SOURCE_FRAME_JUMPED, "fault: a pose source's frame jumps")                                   \
    X(POSE_WITHHELD, "fault: a pose is not sent")                                                  \
    X(SOCKET_RENEWED, "recovery: a client makes a new socket")                                     \
    X(CLIENT_DROPPED, "recovery: the server hangs up on a silent client")                          \
    X(WORLD_ENDED_BY_PARENT, "recovery: a silent world is ended")                                  \
    X(WORLD_RESUMED, "recovery: a person resumes a world that was set aside")                      \
    X(ROBOT_PLACED, "recovery: a person places the robot again")                                   \
    X(EDIT_CONFIRMED, "people: an edit is confirmed")                                              \
    X(EDIT_IN_DOUBT, "people: an edit is left in doubt")                                           \
    X(SNAPSHOT_SEEN, "people: a spectator gets a snapshot")                                        \
    X(SHARE_USED, "people: a guest looks into a shared world")                                     \
    X(SHARE_ENDED, "people: a sharing ends")                                                       \
    X(TRESPASS_REFUSED, "people: another team is refused")                                         \
    X(SPECTATOR_REFUSED, "people: a spectator is refused a change")                                \
    X(LINK_CROWDED, "answer: after a burst that makes the bridge pause its link")                  \
    X(ANSWER_AT_DEADLINE, "answer: stale, at the deadline")                                        \
    X(ANSWER_WITHOUT_POSE, "answer: stale, for want of a pose")                                    \
    X(ANSWER_STALE_ON_BENCH, "answer: stale in `virtual`, so clear becomes invalid")               \
    X(ANSWER_FUSION_OFF, "answer: fusion is off")                                                  \
    X(REAL_NEARER, "table: the real hit is nearer")                                                \
    X(GHOST_NEARER, "table: the ghost's hit is nearer")                                            \
    X(TIE, "table: a tie")                                                                         \
    X(GHOST_IN_CLEAR, "table: real clear, ghost hit")                                              \
    X(GHOST_CLEAR, "table: ghost clear")                                                           \
    X(GHOST_TOO_CLOSE, "table: the ghost's reading is `min`")                                      \
    X(GHOST_ALONE, "table: `virtual`")                                                             \
    X(BLIND_TOLD, "blind: gets the ghost's hit")                                                   \
    X(BLIND_KEPT_BY_HIT, "blind: stays so for a recent hit")                                       \
    X(BLIND_KEPT_BY_POOL, "blind: stays so for the pool")                                          \
    X(BLIND_HIT_FORGOTTEN, "blind: an old hit no longer counts")                                   \
    X(WALL_OPENED, "open: a wall gives way")                                                       \
    X(WALL_GUARDED, "open: a wall inside the guard stays")                                         \
    X(WALL_GUARDED_BY_SPEED, "open: a wall inside the widened guard stays")                        \
    X(DIVER_KEPT, "open: a diver beyond the guard stays")                                          \
    X(EDIT_SENSED, "geometry: a reading depends on an edit")                                       \
    X(TOO_FINE_TO_JUDGE, "geometry: a grazing ray is not judged")                                  \
    X(RECOVERED, "liveness: a reading is fused after the faults")

#define AS_NAME(name, text) name,
typedef enum { OCCURRENCES(AS_NAME) OCCURRENCE_KINDS } Occurrence;
extern const char *const OCCURRENCE_NAMES[];

typedef struct {
    bool traces; // to standard output
    uint64_t counts[OCCURRENCE_KINDS];
    uint64_t hash;
    char violation[1024]; // "" if there was none
} Tally;

// The rest goes to this one.
void tally_into(Tally *tally);

void count(Occurrence occurrence);
void hash_in(const void *bytes, size_t size);
bool is_tracing(void);
void trace(const char *format, ...) PRINTF_LIKE(1, 2);
void violation(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
