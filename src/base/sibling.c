#include "base/sibling.h"

#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

char *sibling_find(const char *name) {
    char own[PATH_MAX] = "";
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        return NULL;
    char *path = path_beside(own, name);
    if (access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}
