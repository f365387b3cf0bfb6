// Limits on a world's process that will parse files from other people.
#ifndef GHOSTPOOL_HOST_CONFINE_H
#define GHOSTPOOL_HOST_CONFINE_H

#include <stdint.h>

// Caps its memory, and where the kernel has Landlock, lets it open nothing but the folder's files.
// The manifest already keeps a scene to its upload; this is for a flaw in a parser. Call it before
// any thread starts.
void confine_process(const char *folder, uint64_t memory_limit);

#endif
