// One run: teams set up their worlds and start their bridges, a storm of faults comes and goes, and
// the calm after it is watched. The real server, bridges, worlds and clients run throughout.
#ifndef GHOSTPOOL_TESTS_SIMULATION_SIMULATION_H
#define GHOSTPOOL_TESTS_SIMULATION_SIMULATION_H

#include "simulation/tally.h"

// Adds to the tally's counts, and sets its hash and its violation. The folder is made, and removed.
void simulate(uint64_t seed, const char *folder, Tally *tally);

#endif
