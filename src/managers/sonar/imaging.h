// What an imaging or side-scan sonar hears: a picture of echoes, and the shadows that they cast.
#ifndef GHOSTPOOL_MANAGERS_SONAR_IMAGING_H
#define GHOSTPOOL_MANAGERS_SONAR_IMAGING_H

#include "managers/sonar/pinging.h"

// Fills those of the echo's `levels`, `shade` and `explained` that it has. They are all zero.
void imaging_listen(const Pinging *pinging, Crew *crew, SonarEcho *echo);

// Calls `found` for each place in the world where one of the ghost's rays lands within range.
void imaging_each_point(const Pinging *pinging,
                        void (*found)(void *context, Vec3 point, uint8_t level), void *context);

#endif
