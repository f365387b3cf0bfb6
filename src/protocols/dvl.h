// A Water Linked DVL's reports, in JSON or its serial protocol. Metres and radians, in its own
// axes.
#ifndef GHOSTPOOL_PROTOCOLS_DVL_H
#define GHOSTPOOL_PROTOCOLS_DVL_H

#include "base/sample.h"
#include "protocols/json_line.h"

enum { DVL_BEAMS = 4 };

extern const Framing DVL_FRAMING;

// Clockwise from its x axis.
double dvl_bearing(size_t beam);

// The ranges in one report. A value is NaN where there is no lock, or no such field.
typedef struct {
    char kind; // the serial line's third letter, or `{`
    Field altitude_field, beam_fields[DVL_BEAMS];
    double altitude, beams[DVL_BEAMS];
} DvlRanges;

// False if the report has none.
bool dvl_read_ranges(const TextFrame *report, DvlRanges *ranges);

// Writes the values that differ from the report's, with -1 for any that is not finite, and seals
// it.
void dvl_write_ranges(TextFrame *report, const DvlRanges *ranges);

// The altitude that these beams give; NaN if none is a hit.
double dvl_altitude(const double beams[DVL_BEAMS]);

// When a report's ping was reflected and when it was sent, in seconds on the DVL's clock. False if
// it does not say.
bool dvl_read_times(const TextFrame *report, double *valid, double *sent);

// Dead reckoning. False also if the DVL says that it is faulty.
bool dvl_read_pose(const TextFrame *report, PoseReport *pose);

// The sound speed in a configuration that is reported or commanded, or NaN.
double dvl_sound_speed(const TextFrame *line);

// Whether the line is the answer to a command. A serial answer does not say to which.
bool dvl_read_answer(const TextFrame *line, const char *command, bool *accepted);

#endif
