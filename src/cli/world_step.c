#include "base/text.h"
#include "cli/server_options.h"

#include <stdio.h>

static bool step(const Arguments *arguments, Connection *connection, Error *error) {
    double steps = 1;
    if (arguments->count > 1 && !(text_to_number(arguments->operands[1], &steps) && steps >= 1 &&
                                  steps <= 1e6 && steps == floor(steps)))
        return FAIL(error, ERROR_INPUT, "'%s' is not a number of steps; give 1 to a million",
                    arguments->operands[1]);
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.steps = (uint32_t)steps;
    const Gpool__Reply *reply = connection_call(
        connection, ASK(arguments->operands[0], DRIVE, &drive, DRIVEN), SERVER_PATIENCE, error);
    if (reply)
        printf("%.3f\n", reply->driven->time);
    return reply;
}

static bool run(const Arguments *arguments, Error *error) {
    return server_talk(arguments, step, error);
}

const Command WORLD_STEP_COMMAND = {"world step",
                                    "NAME [STEPS]",
                                    1,
                                    2,
                                    "Moves a paused world on, and prints its clock",
                                    {SERVER_OPTIONS},
                                    run};
