// What waits for one agent, numbered and kept until the agent says that it has it.
#ifndef GHOSTPOOL_HOST_MAILBOX_H
#define GHOSTPOOL_HOST_MAILBOX_H

#include "host/host_state.h"
#include "managers/command_link/fate.h"

enum { MAILBOX_SIZE = 512 };

typedef struct {
    uint64_t token, person; // whose
    uint64_t id;
    double seen; // when its agent was last there
    bool witness, collects;
    uint64_t first, told, next; // the oldest kept, the first not yet sent, and the one to come
    uint64_t overflowed, unwitnessed;
    struct Letter *fates; // NULL until the first
} Mailbox;

void mailbox_free(Mailbox *box);

// What is only for the record never takes more than half of the room. False if there is none.
bool mailbox_add(Mailbox *box, const Fate *fate, bool delivered);
void mailbox_forget_before(Mailbox *box, uint64_t number);

// Answers the call with a few, from this one on.
void mailbox_send(Mailbox *box, uint64_t number, const Call *call);

#endif
