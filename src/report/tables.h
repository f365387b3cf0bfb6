// A recording as CSV, in the units that people write: metres, seconds and degrees, in the scene's
// frame. `time` counts from the recording's start, and `t` is the robot's own clock.
#ifndef GHOSTPOOL_REPORT_TABLES_H
#define GHOSTPOOL_REPORT_TABLES_H

#include "record/recording.h"

#include <stdio.h>

// A file for each topic, and one for each sensor. It makes the folder. Fails with ERROR_INPUT.
bool tables_write_each(Recording *recording, Frame frame, const char *folder, bool overwrite,
                       Error *error);

// One table for one robot: a row for each sample or, with a `period` above 0, at that spacing on
// the robot's clock. Poses are interpolated, and a sensor's last reading is held for a second.
void tables_write_aligned(Recording *recording, size_t robot, Frame frame, double period,
                          FILE *output);

#endif
