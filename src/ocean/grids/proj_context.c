#include "ocean/grids/proj_context.h"

#include "base/memory.h"

#include <string.h>
#include <unistd.h>

ProjLibrary proj;

// A system's text can name any file, as a grid of shifts or as a list of systems. So PROJ may find
// its database, which SQLite then opens, and can read nothing. That also keeps results the same
// whatever shifts a computer has installed.
static PROJ_FILE_HANDLE *find_database(PJ_CONTEXT *context, const char *path, PROJ_OPEN_ACCESS way,
                                       void *unused) {
    (void)way, (void)unused;
    const char *name = strrchr(path, '/');
    return name && strcmp(name, "/proj.db") == 0 && access(path, R_OK) == 0
               ? (PROJ_FILE_HANDLE *)context
               : NULL;
}

// NOLINTBEGIN(misc-unused-parameters): the signatures are PROJ's
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ON_FILE PJ_CONTEXT *context, PROJ_FILE_HANDLE *file
static size_t read_none(ON_FILE, void *bytes, size_t size, void *unused) {
    return 0;
}
static size_t write_none(ON_FILE, const void *bytes, size_t size, void *unused) {
    return 0;
}
static int seek_none(ON_FILE, long long offset, int whence, void *unused) {
    return false;
}
static unsigned long long tell_none(ON_FILE, void *unused) {
    return 0;
}
static void close_none(ON_FILE, void *unused) {
}
static int refuse_path(PJ_CONTEXT *context, const char *path, void *unused) {
    return false;
}
static int refuse_paths(PJ_CONTEXT *context, const char *from, const char *to, void *unused) {
    return false;
}
#pragma GCC diagnostic pop
// NOLINTEND(misc-unused-parameters)

PJ_CONTEXT *sealed_proj_context(Error *error) {
    static const PROJ_FILE_API FILES = {1,           find_database, read_none,   write_none,
                                        seek_none,   tell_none,     close_none,  refuse_path,
                                        refuse_path, refuse_path,   refuse_paths};
    if (!load_on_demand("libproj-dev", (const char *[]){"libproj.so", "libproj.so.25", NULL},
                        (const char *[]){PROJ_FUNCTIONS(DEMAND_NAME) NULL}, &proj, error))
        return NULL;
    PJ_CONTEXT *context = memory_checked(proj.proj_context_create());
    proj.proj_log_level(context, PJ_LOG_NONE);
    proj.proj_context_set_enable_network(context, false);
    proj.proj_context_set_fileapi(context, &FILES, NULL);
    return context;
}
