// The feeds' processes. Each writes lines of "TOPIC JSON", and what they mean is not known here.
#include "base/memory.h"
#include "base/text.h"
#include "web/front.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, LONGEST_LINE = 64 << 20 };
static const double LINGER = 3; // so that reloading a page does not start the feed again
static const double LONGEST_PAUSE = 8;

Feed *feed_find(const Front *front, const char *world) {
    Feed *feed = NULL;
    LIST_FOREACH(feed, &front->feeds, link)
    if (strcmp(feed->world, world) == 0)
        break;
    return feed;
}

static void publish(Front *front, Feed *feed, const char *topic, const char *json) {
    for (Value **place = feed->values; place < feed->values + MOST_TOPICS; place++) {
        if (!*place || strcmp((*place)->topic, topic) == 0) {
            value_publish(front, place, topic, json);
            return;
        }
    }
}

static void forget_values(Feed *feed) {
    for (size_t i = 0; i < MOST_TOPICS; i++) {
        value_release(feed->values[i]);
        feed->values[i] = NULL;
    }
}

static void stop(Feed *feed) {
    process_stop(&feed->process);
    if (feed->input >= 0)
        close(feed->input);
    feed->input = -1;
    feed->line_length = 0;
    forget_values(feed);
}

static void fail(Front *front, Feed *feed) {
    stop(feed);
    if (feed->process.status != ERROR_INPUT && feed->process.status != ERROR_LINK)
        process_describe_end(&feed->process, feed->said, sizeof feed->said);
    front->drops[WEB_DROP_FEED_ENDED]++;
    feed->restart_at = front->now + lesser(0.5 * feed->failures++, LONGEST_PAUSE);
    text_make_printable(feed->said);
    json_t *link = json_pack("{sb ss}", "live", false, "cause", feed->said);
    char *text = memory_checked(json_dumps(link, JSON_COMPACT));
    publish(front, feed, "link", text);
    free(text);
    json_decref(link);
}

static void start(Front *front, Feed *feed) {
    int ends[2];
    Error error;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail(front, feed);
        return;
    }
    fcntl(feed->input = ends[0], F_SETFL, O_NONBLOCK);
    if (!process_start(&feed->process,
                       (const char *[]){"web-feed", "--", feed->world, feed->folder, NULL},
                       (int[]){HANDOVER_DESCRIPTOR, ends[1]}, 2, &error))
        fail(front, feed);
    close(ends[1]);
}

Feed *feed_join(Front *front, const char *world, const char *folder) {
    Feed *feed = feed_find(front, world);
    if (!feed && front->feed_count == MOST_FEEDS)
        return NULL;
    if (!feed) {
        feed = memory_copy(
            &(Feed){.world = string_copy(world), .folder = string_copy(folder), .input = -1},
            sizeof *feed);
        LIST_INSERT_HEAD(&front->feeds, feed, link);
        front->feed_count++;
        start(front, feed);
    }
    feed->browsers++;
    feed->watched = front->now;
    return feed;
}

static void take_lines(Front *front, Feed *feed) {
    feed->line = memory_reserve(feed->line, &feed->line_capacity, feed->line_length + READ_SIZE, 1);
    char *line = feed->line, *fresh = line + feed->line_length;
    ssize_t got = read(feed->input, fresh, READ_SIZE);
    if (got == 0) { // its standard error is about to tell why
        close(feed->input);
        feed->input = -1;
    }
    char *end = fresh + (got > 0 ? got : 0);
    for (char *newline = NULL; (newline = memchr(fresh, '\n', (size_t)(end - fresh)));
         line = fresh = newline + 1) {
        *newline = '\0';
        const char *topic = strsep(&line, " ");
        if (line)
            publish(front, feed, topic, line);
        if (strcmp(topic, "frame") == 0)
            feed->failures = 0;
    }
    feed->line_length = (size_t)(end - line);
    if (line != feed->line)
        memmove(feed->line, line, feed->line_length);
    if (feed->line_length > LONGEST_LINE)
        fail(front, feed);
}

static void keep_said(void *context, const char *line) {
    Feed *feed = context;
    snprintf(feed->said, sizeof feed->said, "%s",
             line + (strncmp(line, "ghostpool: ", 11) == 0 ? 11 : 0));
}

void feed_service(Front *front, Feed *feed, bool has_lines, bool has_said) {
    if (has_lines)
        take_lines(front, feed);
    if (has_said && feed->process.id && !process_read(&feed->process, &(Notifier){keep_said, feed}))
        fail(front, feed);
}

void keep_feeds(Front *front) {
    for (Feed *feed = LIST_FIRST(&front->feeds), *next = NULL; feed; feed = next) {
        next = LIST_NEXT(feed, link);
        if (feed->browsers > 0)
            feed->watched = front->now;
        if (front->now > feed->watched + LINGER) {
            stop(feed);
            LIST_REMOVE(feed, link);
            front->feed_count--;
            free(feed->world);
            free(feed->folder);
            free(feed->line);
            free(feed);
        } else if (!feed->process.id && front->now >= feed->restart_at) {
            start(front, feed);
        }
    }
}
