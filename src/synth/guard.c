#include "synth/guard.h"

// What is assumed until a second reading tells.
static const double FIRST_GAP = 1, FIRST_TURN = 16;
// A sonar that stays in one sector for longer is not scanning.
static const double LONGEST_PASS = 3;

enum { SECTORS = 16 };

void rhythm_start(Rhythm *rhythm) {
    for (size_t i = 0; i < MOST_PARTS; i++)
        rhythm->heard[i] = NAN;
    rhythm->sector = SECTORS;
}

static double gap_since(double then, double time, double unknown) {
    return time >= then ? time - then : unknown;
}

static double note_ping(Rhythm *rhythm, double bearing, double time) {
    uint32_t sector = (uint32_t)lround((angle_wrap(bearing) / (2 * PI) + 1) * SECTORS) % SECTORS;
    if (sector != rhythm->sector)
        rhythm->entered = time;
    if (sector != rhythm->sector || time > rhythm->entered + LONGEST_PASS)
        rhythm->turn_time = gap_since(rhythm->heard[sector], time, FIRST_TURN);
    rhythm->sector = sector;
    rhythm->heard[sector] = time;
    return rhythm->turn_time;
}

double rhythm_note(Rhythm *rhythm, const SensorSpec *sensor, const RealReading *reading,
                   double time) {
    if (sensor->type == SENSOR_PING360)
        return note_ping(rhythm, reading->aim.bearing, time);
    double *heard = &rhythm->heard[reading->aim.part], gap = gap_since(*heard, time, FIRST_GAP);
    if (!isnan(reading->range))
        *heard = time;
    return gap;
}

double guard_widened(double guard, double speed, double blind_time) {
    return guard + fmax(0, speed * blind_time); // fmax drops a NaN
}
