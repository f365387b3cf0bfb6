#include "web/token.h"

#include "base/file.h"
#include "base/text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "gp1_"
enum { RANDOM_BYTES = 24, PREFIX_LENGTH = sizeof PREFIX - 1, RANDOM_LENGTH = RANDOM_BYTES / 3 * 4 };
_Static_assert(PREFIX_LENGTH + RANDOM_LENGTH < TOKEN_TEXT_SIZE, "a token fits");

void token_make(char token[TOKEN_TEXT_SIZE]) {
    unsigned char bytes[RANDOM_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    memcpy(token, PREFIX, sizeof PREFIX);
    sodium_bin2base64(token + PREFIX_LENGTH, RANDOM_LENGTH + 1, bytes, sizeof bytes,
                      sodium_base64_VARIANT_URLSAFE);
}

bool token_is_well_formed(const char *text) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    return strncmp(text, PREFIX, PREFIX_LENGTH) == 0 &&
           strspn(text + PREFIX_LENGTH, letters) == RANDOM_LENGTH &&
           !text[PREFIX_LENGTH + RANDOM_LENGTH];
}

void token_link(const char *address, const char *token, char link[LINK_SIZE]) {
    snprintf(link, LINK_SIZE, "%s#token=%s", address, token);
}

bool token_keep(const char *path, char token[TOKEN_TEXT_SIZE], Error *error) {
    size_t size = 0;
    char *text = file_read(path, 1024, &size, error);
    bool kept = text && token_is_well_formed(text_trim(text));
    if (kept)
        snprintf(token, TOKEN_TEXT_SIZE, "%s", text_trim(text));
    else
        token_make(token);
    free(text);
    return kept || file_replace(path, token, strlen(token), 0600, error);
}
