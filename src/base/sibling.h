// Programs that are built beside this one, where they need libraries that it should not.
#ifndef GHOSTPOOL_BASE_SIBLING_H
#define GHOSTPOOL_BASE_SIBLING_H

// The path of such a program, for the caller to free; NULL if it is not there.
char *sibling_find(const char *name);

#endif
