// What a server reads from others. The first byte picks the part.
#include "fuzz/support/fuzz.h"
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0)
        (data[0] == 'i'   ? fuzz_identity
         : data[0] == 'p' ? fuzz_page
                          : fuzz_messages)(data + 1, size - 1);
    return 0;
}
