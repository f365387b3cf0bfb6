// What the commands for people and their keys share.
#ifndef GHOSTPOOL_CLI_PEOPLE_H
#define GHOSTPOOL_CLI_PEOPLE_H

#include "base/hash.h"
#include "cli/server_options.h"

// Only its owner may read the file. Both fail with ERROR_INPUT.
bool write_identity(const char *path, const Identity *identity, Error *error);
// That of --out, or NULL if there is none or the file exists.
const char *new_file_path(const Arguments *arguments, Error *error);

void give_token(Identity *identity, char hash[HASH_TEXT_SIZE]);
// Sets the identity's link to the page at this address, which is "" for none.
void note_page(Identity *identity, const char *address);

// `who` is TEAM/NAME, a public key or an identity file. The result borrows from both arguments.
Gpool__Person read_person(const char *who, Identity *theirs);

#endif
