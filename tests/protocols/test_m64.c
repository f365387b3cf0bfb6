#include "base/random.h"
#include "protocols/m64.h"
#include "support/suite.h"

static M64Status feed(M64Reader *reader, const char *bytes, size_t size, M64Command *command) {
    M64Status status = M64_INCOMPLETE;
    for (size_t i = 0; i < size; i++) {
        ck_assert_int_eq(status, M64_INCOMPLETE);
        status = m64_read(reader, (uint8_t)bytes[i], command);
    }
    return status;
}

#define FEED(text) feed(&reader, text, sizeof(text) - 1, &command)

// The lines were framed by the maker's own library.
TEST(m64_lines_are_the_maker_s) {
    M64Reader reader = {0};
    M64Command command;
    ck_assert_int_eq(FEED("wcq,8,\x01,*\n\r\0\xffw*4f\n"), M64_COMMAND);
    ck_assert_uint_eq(command.size, 8);
    ck_assert_mem_eq(command.fields, "\x01,*\n\r\0\xffw", 8);
    ck_assert_int_eq(FEED("wcq,8,HelloSea*ee\r"), M64_COMMAND);
    ck_assert_int_eq(FEED("\nwcq,8,HelloSea*ef\n"), M64_BAD_CHECKSUM);
    ck_assert_int_eq(FEED("wcq,8,HelloSeas\n"), M64_MALFORMED);
    ck_assert_int_eq(FEED("wcq,99999,x\n"), M64_MALFORMED);
    uint8_t line[M64_LONGEST_LINE];
    ck_assert_uint_eq(m64_write_packet((const uint8_t *)"HelloSea", 8, line), 18);
    ck_assert_mem_eq(line, "wrp,8,HelloSea*58\n", 18);
}

TEST(an_m64_finds_its_feet_after_noise) {
    M64Reader reader = {0};
    M64Command command;
    Random random = {1};
    for (int round = 0; round < 500; round++) {
        for (size_t i = 0, count = random_bits(&random) % 300; i < count; i++)
            m64_read(&reader,
                     (uint8_t)(i < 4 ? "wcq,"[i] : "wcq,,*0189\n"[random_bits(&random) % 12]),
                     &command);
        for (size_t i = 0; i < M64_LONGEST_LINE; i++)
            m64_read(&reader, '\n', &command);
        ck_assert_int_eq(FEED("wcv*fe\n"), M64_COMMAND);
    }
}
