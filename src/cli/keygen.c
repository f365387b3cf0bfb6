// keygen and accept, for a person whose secret key never leaves their machine.
#include "cli/people.h"

#include <stdio.h>
#include <string.h>

static bool keygen(const Arguments *arguments, Error *error) {
    const char *path = new_file_path(arguments, error);
    Identity own = {0};
    identity_make_keys(own.public_key, own.secret_key);
    return path && write_identity(path, &own, error) && puts(own.public_key) >= 0;
}

const Command KEYGEN_COMMAND = {"keygen",
                                "",
                                0,
                                0,
                                "Makes a key of your own, and prints its public half",
                                {{"out", "FILE", "where it goes"}},
                                keygen};

static bool accept_invitation(const Arguments *arguments, Error *error) {
    const char *invitation = arguments->operands[0], *key = arguments->operands[1];
    Identity whole, own;
    if (!identity_read(invitation, &whole, error) || !identity_read(key, &own, error))
        return false;
    if (!whole.server_key[0] || !own.secret_key[0] || strcmp(whole.public_key, own.public_key) != 0)
        return FAIL(error, ERROR_INPUT, "%s is not an invitation for the key in %s", invitation,
                    key);
    memcpy(whole.secret_key, own.secret_key, KEY_TEXT_SIZE);
    if (!write_identity(key, &whole, error))
        return false;
    notify(&NOTIFY_STDERR, "%s is now the identity of %s/%s", key, whole.team, whole.name);
    return true;
}

const Command ACCEPT_COMMAND = {"accept",
                                "INVITATION KEYFILE",
                                2,
                                2,
                                "Turns your own key's file into an identity",
                                .run = accept_invitation};
