// Between base/sonar.h and sonar.proto, in the manner of messages.h.
#ifndef GHOSTPOOL_NET_SONAR_MESSAGES_H
#define GHOSTPOOL_NET_SONAR_MESSAGES_H

#include "base/sonar.h"
#include "net/messages.h"

// A real picture is made small enough to go in one request.
enum { LARGEST_REAL_PICTURE = 48 << 10 };

Gpool__SonarLayout draft_sonar_layout(const SonarLayout *layout);
// Each `read` that is given an error fails with ERROR_INPUT.
bool read_sonar_layout(const Gpool__SonarLayout *message, SonarKind kind, SonarLayout *layout,
                       Error *error);

typedef struct {
    Gpool__SonarPing message;
    Gpool__Pose pose;
    Gpool__SonarLayout layout;
    float guards[MOST_BEAMS], ranges[MOST_BEAMS], recent_hits[MOST_BEAMS];
    uint8_t levels[LARGEST_REAL_PICTURE];
} SonarPingDraft;

// `real` is NULL to leave it out.
Gpool__SonarPing *draft_sonar_ping(SonarPingDraft *draft, const char *sensor, const SonarPing *ping,
                                   const SonarReal *real);
bool read_sonar_ping(const Gpool__SonarPing *message, SonarKind kind, SonarPing *ping,
                     Error *error);

// Of a ping that has been read; false if it has no real side. A real picture is brought back to its
// full size in `levels`.
bool read_sonar_real(const Gpool__SonarPing *message, uint8_t *levels, SonarReal *real);

Gpool__SonarEcho draft_sonar_echo(const SonarPing *ping, const SonarEcho *echo);
// The echo borrows from the message.
bool read_sonar_echo(const Gpool__SonarEcho *message, const SonarPing *ping, SonarEcho *echo);

#endif
