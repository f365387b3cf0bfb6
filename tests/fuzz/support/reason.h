#ifndef GHOSTPOOL_TESTS_FUZZ_REASON_H
#define GHOSTPOOL_TESTS_FUZZ_REASON_H

#include "base/error.h"
#include "base/text.h"
#include "fuzz/support/fuzz.h"

// A file that is refused is told why.
static inline void require_reason(const Error *error) {
    REQUIRE(error->kind == ERROR_INPUT && error->text[0] && text_is_printable(error->text));
}

#endif
