// Takes a robot's real readings, asks a world for its ghost's, and fuses the two.
//
// Every sample gets exactly one result, in the order that they came, and no later than the
// deadline. It does no I/O, reads no clock and allocates nothing after it is made. `now` is the
// caller's clock; a sample's own time is the robot's.
#ifndef GHOSTPOOL_SYNTH_SYNTHESIZER_H
#define GHOSTPOOL_SYNTH_SYNTHESIZER_H

#include "base/error.h"
#include "synth/fusion.h"
#include "synth/guard.h"

#define DEFAULT_DEADLINE 0.020
#define DEFAULT_POSE_TIMEOUT 1.0

enum { MOST_PENDING = 512 }; // one more, and the oldest goes stale early

// Who gets a sample's result. The result lasts until `deliver` returns.
typedef struct {
    void (*deliver)(void *context, uint64_t tag, const Result *result);
    void *context;
    uint64_t tag;
} Recipient;

typedef struct {
    FusionMode mode;
    double deadline, pose_timeout; // seconds
    Notifier notifier;             // is told of collisions, real walls and being lost
    // Sends a request, or is false if it cannot. It may call synthesizer_take_reply itself.
    bool (*ask)(void *context, uint64_t id, const SenseRequest *request);
    // Sees each result just after its recipient. May be NULL.
    void (*observe)(void *context, const Result *result);
    void *context;
    double guard; // metres, before it is widened
} SynthesizerSetup;

typedef struct {
    uint64_t samples, poses;
    uint64_t readings[SOURCE_STALE + 1]; // by source
    uint64_t stale[STALE_CAUSES];        // samples, by cause
    uint64_t contacts;
    double least_clearance, least_pool_clearance;
} SynthesizerTotals;

typedef struct Synthesizer Synthesizer;

// Copies both arguments. NULL if memory ran out.
Synthesizer *synthesizer_new(const RobotSpec *robot, const SynthesizerSetup *setup);
void synthesizer_free(Synthesizer *synthesizer);

// Makes one with no pose and no readings, at less cost than zeroing it.
void sample_start(Sample *sample, double time);

// The result may be delivered before this returns. A recipient must not submit.
void synthesizer_submit(Synthesizer *synthesizer, const Sample *sample, double now,
                        Recipient recipient);
// For a device that the bridge plays: nothing was measured, so it is fused as `virtual`.
void synthesizer_submit_played(Synthesizer *synthesizer, const Sample *sample, double now,
                               Recipient recipient);
// Submits a sample with no readings, so that the ghost collides also between them.
void synthesizer_move(Synthesizer *synthesizer, double time, double now);
void synthesizer_take_reply(Synthesizer *synthesizer, uint64_t id, const SenseReply *reply,
                            double now);

// For poses that come apart from the samples. The report is sane, in the world's frame, and stamped
// on the samples' clock.
void synthesizer_take_pose(Synthesizer *synthesizer, const PoseReport *report, double now);
// Readings are then stale until there is a new position and a new attitude.
void synthesizer_forget_poses(Synthesizer *synthesizer);

// Where the robot was, for a sensor whose data does not come in samples.
typedef struct {
    StaleCause stale; // unless it is STALE_NOT, the rest is not set
    Pose pose;        // corrected, where the robot is localized
    Uncertainty to_walls;
    FusionMode fusion; // `min` in place of `open` while the pose is too uncertain
    double guard;      // before it is widened
    double speed;
} Placement;

// `time` is on the samples' clock.
Placement synthesizer_place(const Synthesizer *synthesizer, double time, double now);

// Says what kind of poses come, as in Prior. Call it before the first.
void synthesizer_describe_poses(Synthesizer *synthesizer, bool compass, bool no_position);

// Delivers what has run out of time, and returns when to call again (INFINITY if nothing waits).
double synthesizer_expire(Synthesizer *synthesizer, double now);

// Delivers everything that waits, as stale.
void synthesizer_give_up(Synthesizer *synthesizer, double now);

// With fusion off the robot gets its real readings, while the ghost goes on following it.
void synthesizer_set_fusion(Synthesizer *synthesizer, bool on);
bool synthesizer_fusion_is_on(const Synthesizer *synthesizer);
FusionMode synthesizer_robot_mode(const Synthesizer *synthesizer);

size_t synthesizer_pending(const Synthesizer *synthesizer);
const RobotSpec *synthesizer_robot(const Synthesizer *synthesizer);
const SynthesizerTotals *synthesizer_totals(const Synthesizer *synthesizer);

#endif
