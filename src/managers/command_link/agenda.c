#include "managers/command_link/agenda.h"

#include "base/memory.h"

// Ties are rare, so this has no branch that is hard to foresee.
static bool precedes(const Due *a, const Due *b) {
    return a->time == b->time ? a->order < b->order : a->time < b->time;
}

static void settle_upwards(Due *heap, size_t at, Due due) {
    for (; at > 0 && precedes(&due, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = due;
}

void agenda_add(Agenda *agenda, Due due) {
    agenda->heap = memory_reserve(agenda->heap, &agenda->capacity, agenda->count + 1, sizeof due);
    due.order = agenda->added++;
    settle_upwards(agenda->heap, agenda->count++, due);
}

// The hole goes all the way down first: the last one nearly always belongs at the bottom.
bool agenda_take(Agenda *agenda, double time, Due *due) {
    Due *heap = agenda->heap;
    if (agenda->count == 0 || heap[0].time > time)
        return false;
    *due = heap[0];
    size_t count = --agenda->count, at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        if (child + 1 < count)
            child += precedes(&heap[child + 1], &heap[child]);
        heap[at] = heap[child];
        at = child;
    }
    settle_upwards(heap, at, heap[count]);
    return true;
}

void agenda_clear(Agenda *agenda) {
    for (size_t i = 0; i < agenda->count; i++)
        packet_release(agenda->heap[i].packet);
    free(agenda->heap);
    *agenda = (Agenda){0};
}
