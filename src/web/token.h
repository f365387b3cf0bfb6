// What a browser shows to be let in. A server keeps only its hash.
#ifndef GHOSTPOOL_WEB_TOKEN_H
#define GHOSTPOOL_WEB_TOKEN_H

#include "base/hash.h"
#include "net/identity.h"

// "gp1_", which names the format, and 192 random bits in characters that are safe in a URL.
void token_make(char token[TOKEN_TEXT_SIZE]);
bool token_is_well_formed(const char *text);

// The link that opens the page at `address`. A browser sends no part of a fragment to anyone.
void token_link(const char *address, const char *token, char link[LINK_SIZE]);

// Reads the token that a file holds, having put a new one there if it held none. It blocks, and
// fails with ERROR_INPUT.
bool token_keep(const char *path, char token[TOKEN_TEXT_SIZE], Error *error);

#endif
