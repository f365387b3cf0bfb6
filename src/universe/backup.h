#ifndef GHOSTPOOL_UNIVERSE_BACKUP_H
#define GHOSTPOOL_UNIVERSE_BACKUP_H

#include "base/error.h"

// Makes `copy`, which must not exist, a state folder that has every change that was acknowledged
// before the call. A server may be using `state`. `copy` appears only once it is whole and on the
// disk. Fails with ERROR_INPUT.
bool backup_state(const char *state, const char *copy, const Notifier *notifier, Error *error);

#endif
