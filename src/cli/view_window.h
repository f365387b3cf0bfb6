// The viewer, as a child of a command that runs a bridge.
#ifndef GHOSTPOOL_CLI_VIEW_WINDOW_H
#define GHOSTPOOL_CLI_VIEW_WINDOW_H

#include "bridge/bridge.h"
#include "cli/command.h"

#define VIEW_OPTION                                                                                \
    { "view", NULL, "shows the world in a window" }

// Whether there is a display, and the viewer has been built.
bool view_is_possible(void);

// Starts the viewer on the bridge's world. A failure is told, and is no reason to stop the bridge.
// `arguments` name the server, if there is one. `farewell` is shown once the bridge has stopped,
// and may be NULL.
void view_start(Process *viewer, const Bridge *bridge, const Arguments *arguments,
                const char *scene_path, const char *farewell);

#endif
