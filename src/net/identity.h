// An identity file: a server's address and key, and one person's keys. See docs/protocol.md.
#ifndef GHOSTPOOL_NET_IDENTITY_H
#define GHOSTPOOL_NET_IDENTITY_H

#include "base/error.h"

#include <stddef.h>

enum {
    KEY_TEXT_SIZE = 41,   // Z85
    SHORT_NAME_SIZE = 64, // of a person, a team or a world
    ADDRESS_SIZE = 320,
    TOKEN_TEXT_SIZE = 64,
    LINK_SIZE = ADDRESS_SIZE + TOKEN_TEXT_SIZE + 8,
    IDENTITY_TEXT_SIZE = 2048,
};

// What a file leaves out is "".
typedef struct {
    char name[SHORT_NAME_SIZE], team[SHORT_NAME_SIZE], role[SHORT_NAME_SIZE];
    char server[ADDRESS_SIZE];
    char server_key[KEY_TEXT_SIZE], public_key[KEY_TEXT_SIZE], secret_key[KEY_TEXT_SIZE];
    char token[TOKEN_TEXT_SIZE], page[LINK_SIZE]; // for a browser; the link has the token in it
} Identity;

// Reads whatever the file has. Everything here fails with ERROR_INPUT.
bool identity_read(const char *path, Identity *identity, Error *error);
// Reads one that is fit to connect with. `server`, unless NULL, replaces the address.
bool identity_load(const char *path, const char *server, Identity *identity, Error *error);

// Returns the text's length.
size_t identity_format(const Identity *identity, char text[IDENTITY_TEXT_SIZE]);

void identity_make_keys(char public_key[KEY_TEXT_SIZE], char secret_key[KEY_TEXT_SIZE]);
bool key_is_valid(const char *key);

// Whether it reads tcp://HOST:PORT.
bool address_check(const char *address, Error *error);

#endif
