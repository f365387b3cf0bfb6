#ifndef GHOSTPOOL_NET_ROLES_H
#define GHOSTPOOL_NET_ROLES_H

#include "ghostpool.pb-c.h"

// In the order of Gpool__Role, from ROLE_SPECTATOR.
#define ROLE_NAMES ((const char *const[]){"spectator", "member", "admin", NULL})

static inline const char *role_name(Gpool__Role role) {
    if (role == GPOOL__ROLE__ROLE_NODE)
        return "node";
    return role >= GPOOL__ROLE__ROLE_SPECTATOR && role <= GPOOL__ROLE__ROLE_ADMIN
               ? ROLE_NAMES[role - 1]
               : "none";
}

#endif
