// Everything besides its seed and settings that a run's result depends on.
#ifndef GHOSTPOOL_SWEEP_INPUTS_H
#define GHOSTPOOL_SWEEP_INPUTS_H

#include "sweep/sweep.h"

// Loads the scene as the runs will, and sets the sweep's name and stamps. With no seeds in its
// design it gets the scene's. Gives a text or a hash for each input, by name, for the caller to
// release. NULL with ERROR_INPUT if no run could work.
json_t *inputs_survey(Sweep *sweep, Error *error);

// Adds the program's file to the stamps, for runs that will be started from it later.
void inputs_stamp_program(Sweep *sweep);

// Fails with ERROR_INPUT if a file has been written since the survey.
bool inputs_check_untouched(const Sweep *sweep, Error *error);

#endif
