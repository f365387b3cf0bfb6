// Between our plain structs and protobuf's. A "draft" holds a message and all that it points to,
// and borrows text and ranges from what it was made from. Each `read` checks what a peer sent, and
// is false if it makes no sense.
#ifndef GHOSTPOOL_NET_MESSAGES_H
#define GHOSTPOOL_NET_MESSAGES_H

#include "base/sense.h"
#include "ghostpool.pb-c.h"

Gpool__Pose draft_pose(Pose pose);
bool read_pose_message(const Gpool__Pose *message, Pose *pose); // NULL is the origin

Gpool__Correction draft_correction(Correction correction, Uncertainty doubt);
// NULL is none, to within ROUGH_START.
bool read_correction(const Gpool__Correction *message, Correction *correction, Uncertainty *doubt);

typedef struct {
    Gpool__Robot message;
    Gpool__Pool pool;
    Gpool__Pose start, place, mounts[MOST_SENSORS];
    Gpool__Sensor sensors[MOST_SENSORS], *sensor_list[MOST_SENSORS];
} RobotDraft;

Gpool__Robot *draft_robot(RobotDraft *draft, const RobotSpec *robot);
bool read_robot_message(const Gpool__Robot *message, RobotSpec *robot);

typedef struct {
    Gpool__Sense message;
    Gpool__Pose pose, poses[MOST_READINGS];
    Gpool__Beam beams[MOST_READINGS], *beam_list[MOST_READINGS];
    double velocity[3];
    Gpool__Prior prior;
    Gpool__Correction correction;
} SenseDraft;

Gpool__Sense *draft_sense(SenseDraft *draft, const SenseRequest *request);
bool read_sense_message(const Gpool__Sense *message, const RobotSpec *robot, SenseRequest *request);

typedef struct {
    Gpool__Sensed message;
    double ghost[MOST_READINGS], pool[MOST_READINGS];
    char *contacts[MOST_NEW_CONTACTS];
    float echo[4 * MOST_ECHO_PARTS];
    double wall[2 * MOST_READINGS], pool_echo[2 * MOST_POOL_ECHOES];
    Gpool__Localized localized;
    Gpool__Pose pose;
    Gpool__Correction correction;
    Gpool__Pose cast[MOST_READINGS], *cast_list[MOST_READINGS];
} SensedDraft;

Gpool__Sensed *draft_sensed(SensedDraft *draft, const SenseReply *reply);
bool read_sensed_message(const Gpool__Reply *message, SenseReply *reply);

#endif
