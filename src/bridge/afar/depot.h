// Keeps the cache supplied while a bridge runs: fetches the files that a far world comes to need,
// and stores what is known of it. A thread of its own waits for the disk; nothing here does, but
// closing.
#ifndef GHOSTPOOL_BRIDGE_AFAR_DEPOT_H
#define GHOSTPOOL_BRIDGE_AFAR_DEPOT_H

#include "client/session.h"

typedef struct Depot Depot;

// `kept`'s files are in the folder already. The paths and the session must outlive the depot.
Depot *depot_open(const char *folder, const char *kept_path, const Gpool__KeptWorld *kept,
                  Session *session, Notifier notifier);
void depot_close(Depot *depot);

// True if the cache has all its files. If not, it goes on with fetching them: ask again after
// depot_service, and now and then.
bool depot_stock(Depot *depot, const Gpool__KeptWorld *wanted, double now);

// False for a reply to another's request.
bool depot_take_reply(Depot *depot, const Gpool__Reply *reply, double now);

// Stores a copy, or with NULL removes what is stored. The last call wins.
void depot_keep(Depot *depot, const Gpool__KeptWorld *kept);

int depot_descriptor(const Depot *depot);
void depot_service(Depot *depot); // when that is readable

#endif
