// The process that browsers talk to.
#ifndef GHOSTPOOL_WEB_SERVE_H
#define GHOSTPOOL_WEB_SERVE_H

#include "web/handover.h"

// Serves until the process is killed, and fails only at the start.
bool web_serve(Handover *handover, Error *error);

#endif
