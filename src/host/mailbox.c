#include "host/mailbox.h"

#include "base/memory.h"
#include "host/fate_messages.h"

enum { FATES_A_MAIL = 32 };

typedef struct Letter {
    Fate fate;
    bool delivered;
} Letter;

void mailbox_free(Mailbox *box) {
    mailbox_forget_before(box, box->next);
    free(box->fates);
    free(box);
}

bool mailbox_add(Mailbox *box, const Fate *fate, bool delivered) {
    if (box->next - box->first >= (delivered ? MAILBOX_SIZE : MAILBOX_SIZE / 2)) {
        ++*(delivered ? &box->overflowed : &box->unwitnessed);
        return false;
    }
    if (!box->fates)
        box->fates = memory_new(MAILBOX_SIZE, sizeof(Letter));
    box->fates[box->next++ % MAILBOX_SIZE] = (Letter){*fate, delivered};
    packet_retain(fate->packet);
    return true;
}

void mailbox_forget_before(Mailbox *box, uint64_t number) {
    while (box->first < number && box->first < box->next)
        packet_release(box->fates[box->first++ % MAILBOX_SIZE].fate.packet);
}

// What one Mail has no room for goes in answer to the Collect that follows it.
void mailbox_send(Mailbox *box, uint64_t number, const Call *call) {
    FateDraft drafts[FATES_A_MAIL];
    Gpool__Fate *fates[FATES_A_MAIL];
    Gpool__Mail mail = GPOOL__MAIL__INIT;
    mail.mailbox = box->id;
    mail.first = number > box->first ? number : box->first;
    mail.fates = fates;
    mail.overflowed = box->overflowed;
    mail.unwitnessed = box->unwitnessed;
    for (; mail.n_fates < FATES_A_MAIL && mail.first + mail.n_fates < box->next; mail.n_fates++) {
        const Letter *letter = &box->fates[(mail.first + mail.n_fates) % MAILBOX_SIZE];
        fates[mail.n_fates] = draft_fate(&drafts[mail.n_fates], call->host->world, &letter->fate);
        fates[mail.n_fates]->delivered = letter->delivered;
    }
    box->told = box->next;
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_MAIL;
    reply.mail = &mail;
    call_answer(call, &reply);
}
