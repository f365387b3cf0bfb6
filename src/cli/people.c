#include "cli/people.h"

#include "base/file.h"
#include "base/text.h"
#include "web/token.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool write_identity(const char *path, const Identity *identity, Error *error) {
    char text[IDENTITY_TEXT_SIZE];
    return file_replace(path, text, identity_format(identity, text), 0600, error);
}

// Someone's only copy of a key must not be overwritten.
const char *new_file_path(const Arguments *arguments, Error *error) {
    const char *path = option_text(arguments, "out");
    if (!path)
        error_set(error, ERROR_INPUT, "say where the file goes, with --out FILE");
    else if (access(path, F_OK) == 0)
        error_set(error, ERROR_INPUT, "%s already exists; choose another name, or delete it", path);
    else
        return path;
    return NULL;
}

void give_token(Identity *identity, char hash[HASH_TEXT_SIZE]) {
    token_make(identity->token);
    hash_text(identity->token, hash);
}

void note_page(Identity *identity, const char *address) {
    identity->page[0] = '\0';
    if (address[0] && identity->token[0] && text_is_printable(address))
        token_link(address, identity->token, identity->page);
}

Gpool__Person read_person(const char *who, Identity *theirs) {
    const char *slash = strchr(who, '/');
    Gpool__Person person = GPOOL__PERSON__INIT;
    Error ignored;
    if (identity_read(who, theirs, &ignored)) {
        person.key = theirs->public_key;
    } else if (key_is_valid(who)) {
        person.key = (char *)who;
    } else {
        snprintf(theirs->team, sizeof theirs->team, "%.*s", slash ? (int)(slash - who) : 0, who);
        person.team = theirs->team;
        person.name = (char *)(slash ? slash + 1 : who);
    }
    return person;
}
