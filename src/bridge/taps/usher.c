#include "bridge/taps/usher.h"

#include "base/maths.h"

// Ping Viewer asks 100 ms after its greeting, and waits a second for the answer.
static const double TIME_TO_ASK = 0.3, TIME_TO_ANSWER = 1;
static const double STREAM_GAP = 0.5;

static void admit(Usher *usher, int peer) {
    Newcomer *newcomer = &usher->peers[peer];
    for (size_t at = 0; at < newcomer->size; at += LARGEST_FRAME)
        usher->wire.write(usher->wire.context, peer, newcomer->held + at,
                          (size_t)lesser(LARGEST_FRAME, (double)(newcomer->size - at)));
    newcomer->waits = false;
    newcomer->size = 0;
}

void usher_see_peer(Usher *usher, int peer, bool present, double now) {
    Newcomer *newcomer = &usher->peers[peer];
    newcomer->waits = present && now < usher->last_sent + STREAM_GAP;
    newcomer->asked = false;
    newcomer->until = now + TIME_TO_ASK;
    newcomer->size = 0;
}

void usher_hear(Usher *usher, int peer, PingMessage message, double now) {
    Newcomer *newcomer = &usher->peers[peer];
    if (!newcomer->waits || newcomer->asked)
        return;
    newcomer->asked = ping_requested(message) == PING_DEVICE_INFORMATION;
    newcomer->until = now + TIME_TO_ANSWER;
    if (!newcomer->asked)
        admit(usher, peer);
}

// Where the device's answer starts, or `size`.
static size_t find_answer(const uint8_t *bytes, size_t size) {
    size_t at = 0;
    while (at < size && !(PING_FRAMING.scan(bytes + at, size - at).kind == SCAN_FRAME &&
                          ping_message(bytes + at).id == PING_DEVICE_INFORMATION))
        at++;
    return at;
}

void usher_send(Usher *usher, const uint8_t *bytes, size_t size, double now) {
    usher->last_sent = now;
    for (int peer = 0; usher->wire.write && peer < LINK_MOST_PEERS; peer++) {
        Newcomer *newcomer = &usher->peers[peer];
        size_t skipped = newcomer->waits && newcomer->asked ? find_answer(bytes, size) : size;
        if (skipped < size)
            newcomer->size = 0; // the stream starts for it here
        if (skipped < size || newcomer->size + size > sizeof newcomer->held)
            admit(usher, peer);
        skipped = skipped < size ? skipped : 0;
        if (newcomer->waits) {
            memcpy(newcomer->held + newcomer->size, bytes, size);
            newcomer->size += size;
        } else if (usher->wire.has_peer(usher->wire.context, peer)) {
            usher->wire.write(usher->wire.context, peer, bytes + skipped, size - skipped);
        }
    }
}

double usher_expire(Usher *usher, double now) {
    double due = INFINITY;
    for (int peer = 0; peer < LINK_MOST_PEERS; peer++) {
        const Newcomer *newcomer = &usher->peers[peer];
        if (newcomer->waits && now >= newcomer->until)
            admit(usher, peer);
        if (newcomer->waits)
            due = lesser(due, newcomer->until);
    }
    return due;
}
