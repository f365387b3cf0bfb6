#include "ocean/grids/on_demand.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool fill(const char *const *files, const char *const *functions, char *table) {
    void *library = NULL;
    for (; *files && !library; files++)
        library = dlopen(*files, RTLD_LAZY | RTLD_LOCAL);
    size_t count = 0;
    while (functions[count])
        count++;
    while (library && count-- > 0) { // the first goes in last, as the sign that all are there
        void *function = dlsym(library, functions[count]);
        if (!function)
            return false;
        memcpy(table + count * sizeof function, &function, sizeof function);
    }
    return library;
}

bool load_on_demand(const char *package, const char *const *files, const char *const *functions,
                    void *table, Error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *first = NULL;
    memcpy(&first, table, sizeof first);
    bool loaded = first || fill(files, functions, table);
    pthread_mutex_unlock(&lock);
    return loaded || FAIL(error, ERROR_INPUT, "needs a library that did not load (%s); install %s",
                          dlerror(), package);
}
