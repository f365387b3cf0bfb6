// The file is YAML, but so plain that the client library needs no parser for it.
#include "net/identity.h"

#include "base/text.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#define FIELD(name)                                                                                \
    { #name, offsetof(Identity, name), sizeof(((Identity *)NULL)->name) }

static const struct {
    const char *key;
    size_t offset, size;
} FIELDS[] = {FIELD(name),       FIELD(team),       FIELD(role),  FIELD(server), FIELD(server_key),
              FIELD(public_key), FIELD(secret_key), FIELD(token), FIELD(page)};
enum { FIELD_COUNT = sizeof FIELDS / sizeof FIELDS[0] };

bool key_is_valid(const char *key) {
    uint8_t bytes[32];
    return strlen(key) == KEY_TEXT_SIZE - 1 && zmq_z85_decode(bytes, key);
}

void identity_make_keys(char public_key[KEY_TEXT_SIZE], char secret_key[KEY_TEXT_SIZE]) {
    do // a key that starts with a dash would be taken for an option
        zmq_curve_keypair(public_key, secret_key);
    while (public_key[0] == '-');
}

bool address_check(const char *address, Error *error) {
    const char *colon = strrchr(address, ':');
    char *end = NULL;
    long port = colon ? strtol(colon + 1, &end, 10) : -1;
    if (strncmp(address, "tcp://", 6) == 0 && colon > address + 6 && end > colon + 1 && !*end &&
        port >= 0 && port <= 65535 && strlen(address) < ADDRESS_SIZE && !strpbrk(address, "\" ;"))
        return true;
    return FAIL(error, ERROR_INPUT, "'%s' is not an address; write tcp://HOST:PORT", address);
}

static bool read_line(char *line, Identity *identity, bool *has_format, Error *error) {
    char *value = line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    const char *key = text_trim(strsep(&value, ":"));
    if (!value || key[0] == '#')
        return true;
    value = text_trim(value);
    if (value[0] == '"') {
        value++;
        value[strcspn(value, "\"")] = '\0';
    } else if (strstr(value, " #")) {
        *strstr(value, " #") = '\0';
        value = text_trim(value);
    }
    if (strcmp(key, "format") == 0)
        return (*has_format = strcmp(value, "1") == 0) ||
               FAIL(error, ERROR_INPUT, "this Ghostpool reads only format 1; use a newer one");
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (strcmp(key, FIELDS[i].key) != 0)
            continue;
        if (strlen(value) >= FIELDS[i].size || strchr(value, '"') ||
            (strstr(key, "_key") && !key_is_valid(value)))
            return FAIL(error, ERROR_INPUT, "'%s' is damaged; get a fresh copy of the file", key);
        memcpy((char *)identity + FIELDS[i].offset, value, strlen(value) + 1);
    }
    return true;
}

bool identity_read(const char *path, Identity *identity, Error *error) {
    *identity = (Identity){0};
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(error, ERROR_INPUT, "cannot read the identity %s: %s", path, strerror(errno));
    char line[IDENTITY_TEXT_SIZE];
    bool fine = true, has_format = false;
    for (int number = 1; fine && number < 1000 && fgets(line, sizeof line, file); number++)
        if (!(fine = read_line(line, identity, &has_format, error)))
            error_prefix(error, "%s:%d:1: ", path, number);
    fclose(file);
    if (fine && (!has_format || !identity->public_key[0]))
        return FAIL(error, ERROR_INPUT,
                    "%s:1:1: this is not an identity file in UTF-8; use the one "
                    "that `ghostpool invite` wrote",
                    path);
    return fine;
}

bool identity_load(const char *path, const char *server, Identity *identity, Error *error) {
    if (!identity_read(path, identity, error))
        return false;
    if (!identity->secret_key[0] || !identity->server_key[0])
        return FAIL(error, ERROR_INPUT,
                    "%s is only half an identity; join the invitation and the "
                    "key with `ghostpool accept`",
                    path);
    if (!address_check(server ? server : identity->server, error))
        return false;
    if (server)
        snprintf(identity->server, sizeof identity->server, "%s", server);
    return true;
}

size_t identity_format(const Identity *identity, char text[IDENTITY_TEXT_SIZE]) {
    int length = snprintf(text, IDENTITY_TEXT_SIZE, "# A Ghostpool %s\nformat: 1\n",
                          identity->secret_key[0] ? "identity. Keep it secret." : "invitation.");
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const char *value = (const char *)identity + FIELDS[i].offset;
        if (value[0])
            length += snprintf(text + length, IDENTITY_TEXT_SIZE - (size_t)length, "%s: \"%s\"\n",
                               FIELDS[i].key, value);
    }
    return (size_t)length;
}
