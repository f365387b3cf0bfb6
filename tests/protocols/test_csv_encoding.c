#include "base/memory.h"
#include "base/text_file.h"
#include "support/suite.h"

#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

static const char TEXT[] = "t,yaw (\u00b0)\n\u22121,\U0001f41f\n";

static void assert_path_reads(const char *path, const char *expected) {
    Error error;
    TextFile *file = text_file_open(path, &error);
    char whole[128] = "";
    const char *text = NULL;
    size_t size = 0, used = 0;
    do {
        ck_assert(text_file_read(file, &text, &size, &error));
        ck_assert_uint_lt(used + size, sizeof whole);
        memcpy(whole + used, text, size);
        used += size;
    } while (size > 0);
    ck_assert_str_eq(whole, expected);
    text_file_close(file);
}

// From a file, and from a standard input that gives one byte a read.
static void assert_bytes_read(const void *bytes, size_t size, const char *expected) {
    assert_path_reads(scratch_file("text", bytes, size), expected);
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    for (size_t i = 0; i < size; i++)
        ck_assert_int_eq(write(ends[1], (const char *)bytes + i, 1), 1);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    assert_path_reads("-", expected);
}

TEST(wide_encodings_are_read_with_or_without_a_mark) {
    static const uint16_t UTF16[] = u"\ufefft,yaw (\u00b0)\n\u22121,\U0001f41f\n";
    static const uint32_t UTF32[] = U"\ufefft,yaw (\u00b0)\n\u22121,\U0001f41f\n";
    for (unsigned form = 0; form < 8; form++) {
        bool is_32 = form & 1, big_endian = form & 2, marked = form & 4;
        size_t unit = is_32 ? 4 : 2, count = (is_32 ? COUNT_OF(UTF32) : COUNT_OF(UTF16)) - 1;
        uint8_t bytes[128];
        size_t size = 0;
        for (size_t i = marked ? 0 : 1; i < count; i++)
            for (size_t j = 0; j < unit; j++)
                bytes[size++] =
                    (uint8_t)((is_32 ? UTF32[i] : UTF16[i]) >> 8 * (big_endian ? unit - 1 - j : j));
        assert_bytes_read(bytes, size, TEXT);
    }
}

TEST(utf8_passes_without_its_marks) {
    assert_bytes_read(TEXT, strlen(TEXT), TEXT);
    assert_bytes_read("\ufeffa\n\ufeffb", 9, "a\nb");
    assert_bytes_read("a", 1, "a");
    assert_bytes_read("", 0, "");
}

TEST(stray_bytes_are_windows_1252) {
    assert_bytes_read("\xb0 \x80 \xc3\xb8 \xe6\xf8 \xe9", 11,
                      "\u00b0 \u20ac \u00f8 \u00e6\u00f8 \u00e9");
}

TEST(broken_utf16_is_replaced_not_dropped) {
    assert_bytes_read("\xff\xfe"
                      "1\0\x3d\xd8"
                      "2\0"
                      "3",
                      9, "1\ufffd2\ufffd");
}
