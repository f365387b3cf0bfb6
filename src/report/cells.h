// Cells of the exported tables. Each but the first is written with the comma before it.
#ifndef GHOSTPOOL_REPORT_CELLS_H
#define GHOSTPOOL_REPORT_CELLS_H

#include "base/frame.h"
#include "base/sample.h"

#include <stdio.h>

#define STATE_COLUMNS                                                                              \
    "t,x,y,z,roll,pitch,yaw,position_sigma,yaw_sigma,clearance,pool_clearance,contact,stale,"      \
    "fusion_off,waited"

void cell_first(FILE *output, double number);
void cell_number(FILE *output, double number);
void cell_text(FILE *output, const char *text);
// Six cells, which are empty for NULL.
void cells_pose(FILE *output, Frame frame, const Pose *pose);
// Those of STATE_COLUMNS.
void cells_state(FILE *output, Frame frame, const Result *result);
// The real, ghost and fused ranges and the source; empty for NULL.
void cells_reading(FILE *output, const FusedReading *reading);

#endif
