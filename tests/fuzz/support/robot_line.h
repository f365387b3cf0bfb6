// The bridge's end of a robot's link, with a world that answers at once.
#ifndef GHOSTPOOL_TESTS_FUZZ_ROBOT_LINE_H
#define GHOSTPOOL_TESTS_FUZZ_ROBOT_LINE_H

#include "bridge/robot_port.h"

// Three `range` sensors, "fore", "port side" and "down", with a scanning sonar among them.
extern const RobotSpec LINE_ROBOT;

typedef struct {
    Synthesizer *synthesizer;
    RobotPort *port;
    Listener listener;
} RobotLine;

// `write` gets all that the bridge sends. The line must not move while it is open.
void robot_line_open(RobotLine *line, RobotProtocol protocol,
                     bool (*write)(void *context, int peer, const void *bytes, size_t size),
                     void *context);
void robot_line_close(RobotLine *line);

// In uneven pieces.
void robot_line_feed(const RobotLine *line, const uint8_t *bytes, size_t size, double now);

#endif
