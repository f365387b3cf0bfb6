#include "base/hash.h"

#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>

bool hash_file(const char *path, char hash[HASH_TEXT_SIZE], uint64_t *size) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    unsigned char bytes[65536], digest[crypto_hash_sha256_BYTES];
    ssize_t got = 0;
    for (*size = 0; (got = read(descriptor, bytes, sizeof bytes)) > 0; *size += (uint64_t)got)
        crypto_hash_sha256_update(&state, bytes, (size_t)got);
    close(descriptor);
    crypto_hash_sha256_final(&state, digest);
    sodium_bin2hex(hash, HASH_TEXT_SIZE, digest, sizeof digest);
    return got == 0;
}

void hash_text(const char *text, char hash[HASH_TEXT_SIZE]) {
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, (const unsigned char *)text, strlen(text));
    sodium_bin2hex(hash, HASH_TEXT_SIZE, digest, sizeof digest);
}

bool hash_is_valid(const char *text) {
    return strspn(text, "0123456789abcdef") == HASH_TEXT_SIZE - 1 && !text[HASH_TEXT_SIZE - 1];
}
