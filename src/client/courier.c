#include "client/courier.h"

#include <inttypes.h>

static const double PERIOD = 0.25; // seconds

// Apart from every other id of a call. Those of posts follow.
#define COLLECT_ID (FIRST_CALL_ID + FIRST_CALL_ID / 4)

uint64_t courier_post(Courier *courier, Session *session, Gpool__Post *post, double now) {
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = COLLECT_ID + ++courier->posts;
    request.body_case = GPOOL__REQUEST__BODY_POST;
    request.post = post;
    return session_send(session, &request, now) ? request.id : 0;
}

static void take_mail(Courier *courier, const Notifier *notifier, const Gpool__Mail *mail,
                      double now) {
    if (mail->mailbox != courier->mailbox) {
        if (courier->mailbox)
            notify(notifier,
                   "warning: the world has forgotten any messages that were on their way");
        courier->mailbox = mail->mailbox;
        courier->next = courier->told_overflowed = courier->told_unwitnessed = 0;
    }
    if (mail->overflowed > courier->told_overflowed)
        notify(notifier,
               "warning: %" PRIu64
               " messages were lost, because those before them were not collected",
               mail->overflowed - courier->told_overflowed);
    courier->overflowed += mail->overflowed - courier->told_overflowed;
    courier->unwitnessed += mail->unwitnessed - courier->told_unwitnessed;
    courier->told_overflowed = mail->overflowed;
    courier->told_unwitnessed = mail->unwitnessed;
    for (; courier->next - mail->first < mail->n_fates &&
           courier->take(courier->context, mail->fates[courier->next - mail->first], now);
         courier->next++)
        courier->collect_at = now;
}

bool courier_receive(Courier *courier, Session *session, const Gpool__Reply *reply, double now) {
    bool is_mail = reply->body_case == GPOOL__REPLY__BODY_MAIL;
    bool is_post = reply->id > COLLECT_ID && reply->id <= COLLECT_ID + courier->posts;
    if (is_mail)
        take_mail(courier, &session->listener.notifier, reply->mail, now);
    else if (is_post && courier->settle)
        courier->settle(courier->context, reply->id, reply, now);
    return is_mail || is_post || reply->id == COLLECT_ID;
}

double courier_advance(Courier *courier, Session *session, double now) {
    if (session->driving && !session->joined)
        return INFINITY;
    if (now < courier->collect_at)
        return courier->collect_at;
    Gpool__Collect collect = GPOOL__COLLECT__INIT;
    collect.mailbox = courier->mailbox;
    collect.next = courier->next;
    collect.witness = courier->witness;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = COLLECT_ID;
    request.body_case = GPOOL__REQUEST__BODY_COLLECT;
    request.collect = &collect;
    double spoke = session->spoke;
    session_send(session, &request, now);
    session->spoke = spoke; // heartbeats go on, as only their refusals are heeded
    return courier->collect_at = now + PERIOD;
}
