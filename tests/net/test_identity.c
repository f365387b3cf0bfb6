#include "net/identity.h"
#include "support/suite.h"

TEST(a_value_that_has_lost_its_opening_quote_is_damaged) {
    Identity identity;
    Error error;
    const char *path = scratch_text("ann.key", "format: 1\nserver: tcp://127.0.0.1:1\"\n");
    ck_assert(!identity_read(path, &identity, &error));
    ASSERT_CONTAINS(error.text, "ann.key:2:1: 'server' is damaged");
}
