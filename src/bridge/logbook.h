// Plays a robot's log, a CSV or a .tlog, through a world in this process, placed as its rig says.
#ifndef GHOSTPOOL_BRIDGE_LOGBOOK_H
#define GHOSTPOOL_BRIDGE_LOGBOOK_H

#include "bridge/telemetry.h"
#include "host/offline.h"
#include "protocols/reading_log.h"

// It must not move while it is open.
typedef struct {
    Offline offline;
    bool is_tlog;
    Telemetry telemetry;
    ReadingLog rows;
    TextLayout layout;
    TrackerSetup placing;
    bool moves, placed;
    Pose frame;       // the log's own, in the scene, once it is placed
    WrittenPose pose; // the ghost's in the last result; NaNs if it had none
} Logbook;

// It borrows its arguments, and fails with ERROR_INPUT. Call logbook_close whatever happens.
bool logbook_open(Logbook *log, const char *path, const Scene *scene, const Rig *rig,
                  const RobotSpec *robot, Notifier notifier, Error *error);
void logbook_close(Logbook *log);

// The next result, which lasts until the next call. NULL at the end, with the error's kind set if
// the log was at fault.
const Result *logbook_next(Logbook *log, Error *error);

#endif
