#include "report/talk.h"

#include "base/memory.h"
#include "managers/command_link/fate.h"
#include "protocols/payload.h"

#include <string.h>

enum { BYTES_SHOWN = 80 };

const char *talk_kind_name(Gpool__Fate__Kind kind) {
    return (unsigned)kind < FATE_KINDS ? FATE_KIND_NAMES[kind] : "unknown";
}

// -1 if there is no room for another.
static int talker_named(Talk *talk, const char *name) {
    for (int i = 0; i < talk->talker_count; i++)
        if (strcmp(talk->talkers[i], name) == 0)
            return i;
    return talk->talker_count < MOST_TALKERS && name_copy(talk->talkers[talk->talker_count], name)
               ? talk->talker_count++
               : -1;
}

static void count_cause(Talk *talk, const char *cause) {
    size_t i = 0;
    while (i < talk->cause_count &&
           strncmp(talk->causes[i].name, cause, sizeof talk->causes[i].name - 1) != 0)
        i++;
    if (i == MOST_CAUSES)
        return;
    talk->cause_count += i == talk->cause_count;
    snprintf(talk->causes[i].name, sizeof talk->causes[i].name, "%s", cause);
    talk->causes[i].count++;
}

static char *describe_fix(const Gpool__Fate *fate, Frame frame) {
    const char *of = fate->addressee[0] ? fate->addressee : fate->robot;
    if (fate->kind == GPOOL__FATE__KIND__NO_FIX)
        return string_format("of %s (%s)", of, fate->cause);
    if (fate->n_position < 3)
        return string_format("%s is %.1f m away", of, fate->range);
    Vec3 at = frame_convert(frame, (Vec3){fate->position[0], fate->position[1], fate->position[2]});
    return string_format("%s at %.1f, %.1f, %.1f, which is %.2f m out", of, at.x, at.y, at.z,
                         fate->error);
}

static char *describe_packet(const Gpool__Fate *fate) {
    char text[2 * BYTES_SHOWN + 1] = "a fix's question or answer";
    size_t size = fate->data.len < BYTES_SHOWN ? fate->data.len : BYTES_SHOWN;
    bool is_text = size == 0 || payload_as_text(fate->data.data, size, text);
    size = is_text || size < BYTES_SHOWN / 4 ? size : BYTES_SHOWN / 4;
    if (!is_text)
        payload_as_hex(fate->data.data, size, text);
    return string_format("%s%s%s%s%s", fate->cause, fate->cause[0] ? ": " : "", is_text ? "" : "0x",
                         text, size < fate->data.len ? "…" : "");
}

void talk_add(Talk *talk, const Gpool__Fate *fate, Frame frame, double time) {
    if ((unsigned)fate->kind >= FATE_KINDS)
        return;
    talk->counts[fate->kind]++;
    bool lost = fate->kind == GPOOL__FATE__KIND__LOST,
         received = fate->kind == GPOOL__FATE__KIND__RECEIVED;
    if (lost)
        count_cause(talk, fate->cause);
    if (fate->kind == GPOOL__FATE__KIND__SENT)
        return;
    int from = talker_named(talk, fate->sender), to = talker_named(talk, fate->robot);
    double delay = fate->time - fate->sent >= 0 ? fate->time - fate->sent : 0;
    if (from >= 0 && to >= 0) {
        Tally *tally = &talk->tallies[from][to];
        tally->received += received;
        tally->lost += lost;
        tally->delays += received ? delay : 0;
    }
    if (received && fate->purpose != GPOOL__PURPOSE__PURPOSE_DATA) // its fix will show
        return;
    if (from < 0 || to < 0 || talk->count == MOST_UTTERANCES) {
        talk->left_out++;
        return;
    }
    talk->utterances[talk->count++] = (Utterance){
        time - delay,
        time,
        from,
        to,
        fate->kind,
        fate->kind >= GPOOL__FATE__KIND__FIX ? describe_fix(fate, frame) : describe_packet(fate)};
}

void talk_clear(Talk *talk) {
    while (talk->count > 0)
        free(talk->utterances[--talk->count].text);
}
