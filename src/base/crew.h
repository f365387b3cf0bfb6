// Threads that share out the parts of one piece of work.
#ifndef GHOSTPOOL_BASE_CREW_H
#define GHOSTPOOL_BASE_CREW_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Crew Crew;

// `size` counts the caller's own thread; 0 is one for each core that the process may use. The
// threads start when they are first needed, with the priority of the one that needs them.
Crew *crew_new(size_t size);
void crew_free(Crew *crew);

// A NULL crew is the caller alone.
size_t crew_size(const Crew *crew);

// Calls `work` once for each part from 0 to `parts` - 1, in no order, and returns when all are
// done. `hand` is below crew_size, and no two calls with one `hand` overlap. One caller at a time.
typedef void CrewWork(void *context, size_t part, size_t hand);
void crew_run(Crew *crew, size_t parts, CrewWork *work, void *context);

#endif
