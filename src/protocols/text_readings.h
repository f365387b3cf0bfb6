// Readings as text: `t,x,y,z,roll,pitch,yaw` and a range for each `range` sensor, on a link or in a
// CSV file. docs/bridge.md has the format.
#ifndef GHOSTPOOL_PROTOCOLS_TEXT_READINGS_H
#define GHOSTPOOL_PROTOCOLS_TEXT_READINGS_H

#include "base/frame.h"
#include "base/sample.h"
#include "base/text.h"

enum {
    POSE_CELLS = 7, // the time and the pose
    MOST_CELLS = POSE_CELLS + MOST_SENSORS,
    TEXT_REPLY_SIZE = (MOST_SENSORS + 2) * NUMBER_TEXT_SIZE + MOST_SENSORS,
};

typedef struct {
    const RobotSpec *robot; // borrowed
    Frame frame;
    size_t count;
    size_t sensors[MOST_SENSORS]; // the one that each range belongs to
} TextLayout;

TextLayout text_layout(const RobotSpec *robot, Frame frame);

typedef struct {
    enum { CELL_NUMBER, CELL_EMPTY, CELL_DASH } kind;
    double number; // NaN unless it is a number
} Cell;

// The cell, if its text is empty or a dash.
bool text_blank_cell(const char *text, Cell *cell);
WrittenPose text_cells_pose(const Cell *cells);
// With no number among its six cells, a sample has no pose.
void text_cells_sample(const TextLayout *layout, const Cell *cells, Sample *sample);

typedef enum {
    LINE_OK,
    LINE_BAD_CHECKSUM,
    LINE_BAD_COUNT,
    LINE_BAD_NUMBER,
    LINE_TOO_LONG
} LineStatus;

// Cuts the line up. `checksummed` says whether it ended in `*XX`.
LineStatus text_read_line(const TextLayout *layout, char *line, Sample *sample, bool *checksummed);

// A whole line, with its newline. Returns its length.
size_t text_write_reply(const TextLayout *layout, const Result *result, double time,
                        bool checksummed, char line[TEXT_REPLY_SIZE]);

// Three decimals, "inf" or "nan". A hit is never written as zero, which would mean invalid.
size_t text_write_range(double range, char text[NUMBER_TEXT_SIZE]);

#endif
