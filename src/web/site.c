#include "web/site.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "client/transfer.h"
#include "web/handover.h"
#include "web/token.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

static const double RESTART_AFTER = 1;

struct Site {
    char url[ADDRESS_SIZE];
    Notifier notifier;
    int handover, listener, reports[2], closing;
    pthread_t keeper;
    sem_t settled; // posted when the first process serves, or has ended
    bool has_served;
    Error failure; // of the first process
};

Handover *handover_read(Error *error) {
    char *path = string_format("/proc/self/fd/%d", HANDOVER_DESCRIPTOR);
    size_t size = 0;
    Handover *handover = (Handover *)file_read(path, SIZE_MAX, &size, error);
    free(path);
    if (!handover || size >= sizeof *handover)
        return handover;
    free(handover);
    error_set(error, ERROR_INPUT, "only `serve --http` and `bridge --http` run this command");
    return NULL;
}

static void take_line(void *context, const char *line) {
    Site *site = context;
    bool ready = strcmp(line, WEB_READY) == 0;
    line += strncmp(line, "ghostpool: ", 11) == 0 ? 11 : 0;
    if (ready && !site->has_served) {
        site->has_served = true;
        sem_post(&site->settled);
    } else if (!site->has_served) {
        error_set(&site->failure, ERROR_INPUT, "%s", line);
    } else if (!ready) {
        notify(&site->notifier, "the page: %s", line);
    }
}

// False if the site is closing.
static bool wait_for(const Site *site, int descriptor, double until) {
    struct pollfd polls[] = {{site->closing, POLLIN, 0}, {descriptor, POLLIN, 0}};
    clock_poll_until(polls, COUNT_OF(polls), until);
    return !polls[0].revents;
}

// Runs one process to its end. False if the site is closing.
static bool run_process(Site *site, Error *end) {
    Process process = {0};
    if (!process_start(&process, (const char *[]){"web", NULL},
                       (int[]){site->handover, site->listener, site->reports[0]}, 3, end))
        return true;
    bool open = true;
    while ((open = wait_for(site, process.output, INFINITY)) &&
           process_read(&process, &(Notifier){take_line, site}))
        continue;
    process_stop(&process);
    end->kind = ERROR_LINK;
    process_describe_end(&process, end->text, sizeof end->text);
    return open;
}

static void *keep_process(void *context) {
    Site *site = context;
    Error end = {0};
    while (run_process(site, &end) && site->has_served) {
        notify(&site->notifier, "the page's process ended (%s); starting it again", end.text);
        if (!wait_for(site, -1, clock_now() + RESTART_AFTER))
            break;
    }
    if (!site->failure.kind)
        error_set(&site->failure, ERROR_LINK, "cannot start the page's process: %s", end.text);
    sem_post(&site->settled);
    return NULL;
}

// A bridge's token outlasts the bridge, so that a tablet joins the next one by itself.
static bool choose_token(Handover *handover, char token[TOKEN_TEXT_SIZE], Error *error) {
    char *cache = transfer_cache_folder(error);
    if (cache)
        snprintf(handover->token_file, PATH_MAX, "%s/page-token", cache);
    free(cache);
    return handover->token_file[0] && token_keep(handover->token_file, token, error);
}

static bool hand_over(Site *site, const Handover *handover, const char *scene_text, Error *error) {
    site->handover = memfd_create("handover", MFD_CLOEXEC);
    site->closing = eventfd(0, EFD_CLOEXEC);
    return (site->handover >= 0 && site->closing >= 0 &&
            file_write_all(site->handover, handover, offsetof(Handover, scene_text)) &&
            file_write_all(site->handover, scene_text, strlen(scene_text) + 1) &&
            socketpair(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, site->reports) ==
                0) ||
           FAIL(error, ERROR_LINK, "cannot start the page's process: %s", strerror(errno));
}

static void site_free(Site *site) {
    int descriptors[] = {site->handover, site->listener, site->reports[0], site->reports[1],
                         site->closing};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    free(site);
}

Site *site_open(const WebOptions *options, const SiteSource *source, const char *scene_text,
                Notifier notifier, Error *error) {
    Site *site = memory_copy(
        &(Site){.notifier = notifier, .handover = -1, .reports = {-1, -1}, .closing = -1},
        sizeof *site);
    Handover handover = {.source = *source};
    char token[TOKEN_TEXT_SIZE] = "", link[LINK_SIZE];
    if ((site->listener = listener_open(options, site->url, error)) >= 0 && options->certificate) {
        snprintf(handover.certificate, PATH_MAX, "%s", options->certificate);
        snprintf(handover.key, PATH_MAX, "%s", options->key);
    }
    if (site->listener < 0 ||
        (source->kind == SITE_OF_BRIDGE && !choose_token(&handover, token, error)) ||
        !hand_over(site, &handover, scene_text, error)) {
        site_free(site);
        return NULL;
    }
    sem_init(&site->settled, 0, 0);
    pthread_create(&site->keeper, NULL, keep_process, site);
    while (sem_wait(&site->settled) != 0)
        continue;
    if (!site->has_served) {
        *error = site->failure;
        site_close(site);
        return NULL;
    }
    token_link(site->url, token, link);
    if (token[0])
        notify(&notifier, "the page is at %s", link);
    else
        notify(&notifier, "the page is at %s; `ghostpool token --as IDENTITY` prints a link to it",
               site->url);
    return site;
}

void site_close(Site *site) {
    if (!site)
        return;
    eventfd_write(site->closing, 1);
    pthread_join(site->keeper, NULL);
    sem_destroy(&site->settled);
    site_free(site);
}

const char *site_url(const Site *site) {
    return site->url;
}

void site_report(Site *site, const BridgeReport *report) {
    send(site->reports[1], report, sizeof *report, MSG_DONTWAIT);
}
