// The virtual vehicles of a recorded run, for its plan.
#ifndef GHOSTPOOL_REPORT_COMPANY_H
#define GHOSTPOOL_REPORT_COMPANY_H

#include "report/svg.h"
#include "world/world.h"

enum { MOST_WAKES = 64, MOST_WAKE_POINTS = 1024 };

typedef struct {
    size_t vehicle, count;
    Pose last;
    Vec3 points[MOST_WAKE_POINTS]; // NaN where the recording does not say
} Wake;

// A zeroed one is empty.
typedef struct {
    size_t count;
    Wake *wakes;
    double period, due; // it grows as the run goes on, so that the wakes fit
} Company;

void company_clear(Company *company);

// Call it at each of the robot's samples. It follows the first vehicles that the world shows.
void company_follow(Company *company, const World *world, const char *robot, double time);

// In a plan: their wakes, and their hulls where they were last seen. `company` may be NULL.
void company_draw(FILE *svg, const Plot *plot, const World *world, const Company *company);

#endif
