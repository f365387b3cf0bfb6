#include "cli/server_options.h"

static bool set_quota(const Arguments *arguments, Error *error) {
    Gpool__Quota quota = GPOOL__QUOTA__INIT;
    Gpool__Team team = GPOOL__TEAM__INIT;
    team.name = (char *)arguments->operands[0];
    team.quota = &quota;
    return option_number(arguments, "worlds", 1, 1e6, &quota.worlds, error) &&
           option_number(arguments, "agents", 1, 1e6, &quota.agents, error) &&
           option_number(arguments, "disk", 0.01, 1e9, &quota.disk, error) &&
           option_number(arguments, "cpu", 0.001, 1e4, &quota.cpu, error) &&
           option_number(arguments, "rate", 10, 1e9, &quota.rate, error) &&
           server_ask(arguments, ASK(NULL, SET_QUOTA, &team, DONE), error);
}

const Command QUOTA_COMMAND = {"quota",
                               "TEAM",
                               1,
                               1,
                               "Sets how much of the server a team may use",
                               {SERVER_OPTIONS,
                                {"worlds", "N", "worlds, dormant ones included"},
                                {"agents", "N", "robots and spectators at once"},
                                {"disk", "MB", "uploaded files and recordings"},
                                {"cpu", "CORES", "processor time of its worlds"},
                                {"rate", "N", "requests a second"}},
                               set_quota};
