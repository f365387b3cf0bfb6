#include "host/confine.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

// A sanitizer maps terabytes, and reads /proc.
#ifdef SANITIZED
#define UNDER_A_SANITIZER 1
#else
#define UNDER_A_SANITIZER 0
#endif

static void allow_reading(int rules, const char *folder) {
    struct landlock_path_beneath_attr beneath = {LANDLOCK_ACCESS_FS_READ_FILE,
                                                 open(folder, O_PATH | O_CLOEXEC)};
    if (beneath.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &beneath, 0);
    close(beneath.parent_fd);
}

void confine_process(const char *folder, uint64_t memory_limit) {
    if (UNDER_A_SANITIZER)
        return;
    if (memory_limit > 0)
        setrlimit(RLIMIT_DATA, &(struct rlimit){memory_limit, memory_limit});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    // Every right that the first version of Landlock knows.
    struct landlock_ruleset_attr handled = {.handled_access_fs =
                                                (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return;
    allow_reading(rules, folder);
    allow_reading(rules, "/usr");                    // libraries that load others
    allow_reading(rules, "/sys/devices/system/cpu"); // Embree counts the cores
    syscall(SYS_landlock_restrict_self, rules, 0);
    close(rules);
}
