// What is to happen, earliest first. Things at the same time keep the order that they were added
// in.
#ifndef GHOSTPOOL_MANAGERS_COMMAND_LINK_AGENDA_H
#define GHOSTPOOL_MANAGERS_COMMAND_LINK_AGENDA_H

#include "managers/command_link/fate.h"

typedef enum { DUE_POSTING, DUE_LAUNCH, DUE_ARRIVAL, DUE_FIX, DUE_ALARM } DueKind;

typedef struct {
    double time;
    DueKind kind;
    uint32_t index; // a modem's, or the alarm
    Packet *packet; // a reference, or NULL
    uint64_t order; // private
} Due;

// A zeroed one is ready.
typedef struct {
    size_t count, capacity;
    Due *heap;
    uint64_t added;
} Agenda;

void agenda_add(Agenda *agenda, Due due);
// False if nothing is due by then.
bool agenda_take(Agenda *agenda, double time, Due *due);
void agenda_clear(Agenda *agenda);

#endif
