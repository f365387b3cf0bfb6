// What a server reads from others. A first byte of 'i' makes the rest an identity file, and 'p' a
// browser's requests. Any other input is a script of messages.
#include "fuzz/support/fuzz.h"
#include "fuzz/support/script.h"
#include "fuzz/universe/parts.h"
#include "net/identity.h"

#include <string.h>

static void fuzz_identity(const uint8_t *data, size_t size) {
    Identity identity, again;
    Error error = {0};
    const char *path = fuzz_file("identity", data, size);
    if (identity_load(path, NULL, &identity, &error))
        REQUIRE(key_is_valid(identity.secret_key) && key_is_valid(identity.server_key) &&
                address_check(identity.server, &error));
    else
        REQUIRE(error.kind == ERROR_INPUT && error.text[0]);
    if (!identity_read(path, &identity, &error))
        return;
    char text[IDENTITY_TEXT_SIZE], text_again[IDENTITY_TEXT_SIZE];
    size_t length = identity_format(&identity, text);
    REQUIRE(length == strlen(text));
    REQUIRE(identity_read(fuzz_file("identity", text, length), &again, &error));
    identity_format(&again, text_again);
    REQUIRE(strcmp(text, text_again) == 0);
}

static bool is_script(const uint8_t *data, size_t size) {
    return size == 0 || (data[0] != 'i' && data[0] != 'p');
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return is_script(data, size) ? mutate_messages(data, size, most, seed)
                                 : LLVMFuzzerMutate(data, size, most);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (is_script(data, size))
        fuzz_messages(data, size);
    else
        (data[0] == 'i' ? fuzz_identity : fuzz_page)(data + 1, size - 1);
    return 0;
}
