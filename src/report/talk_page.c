#include "report/figure.h"
#include "report/svg.h"
#include "report/talk.h"

#include <inttypes.h>

#define LOST_RED "#b00020"

enum { ROW_HEIGHT = 34, NAMES_WIDTH = 110, MOST_ROWS_LISTED = 200 };

static bool failed(const Utterance *each) {
    return each->kind != GPOOL__FATE__KIND__RECEIVED && each->kind != GPOOL__FATE__KIND__FIX;
}

static void write_totals(FILE *page, const Talk *talk) {
    fputs("<p id='packets'>Packets", page);
    const char *before = ": ";
    for (Gpool__Fate__Kind kind = 0; kind <= GPOOL__FATE__KIND__NO_FIX; kind++) {
        if (talk->counts[kind] > 0) {
            fprintf(page, "%s%" PRIu64 " %s", before, talk->counts[kind], talk_kind_name(kind));
            before = ", ";
        }
    }
    for (size_t i = 0; i < talk->cause_count; i++) {
        fprintf(page, "%s%" PRIu64 " ", i ? ", " : ". Lost: ", talk->causes[i].count);
        svg_escape(page, talk->causes[i].name);
    }
    fputs(
        ". A line runs from the sender to the receiver; a cross is a loss, and a ring a fix.</p>\n",
        page);
}

static void draw_utterance(FILE *svg, const Plot *plot, const Utterance *each) {
    double x = plot_x(plot, each->time), y = plot_y(plot, each->to);
    fprintf(svg, "<g fill='none' stroke='%s'>", failed(each) ? LOST_RED : REAL_BLUE);
    if (each->from != each->to)
        fprintf(svg, "<path d='M%.1f %.1fL%.1f %.1f' opacity='0.5'/>",
                plot_x(plot, greater(each->sent, 0)), plot_y(plot, each->from), x, y);
    if (failed(each))
        fprintf(svg, "<path d='M%.1f %.1fl8 8m0 -8l-8 8' stroke-width='1.6'/>", x - 4, y - 4);
    else if (each->kind == GPOOL__FATE__KIND__FIX)
        fprintf(svg, "<circle cx='%.1f' cy='%.1f' r='4'/>", x, y);
    else
        fprintf(svg, "<circle cx='%.1f' cy='%.1f' r='2' fill='" REAL_BLUE "'/>", x, y);
    fputs("</g>\n", svg);
}

static void draw_timeline(FILE *svg, const Talk *talk, double duration) {
    for (size_t i = 0; i < talk->count; i++)
        duration = greater(duration, talk->utterances[i].time);
    double height = ROW_HEIGHT * talk->talker_count;
    Plot plot = {NAMES_WIDTH,
                 8,
                 FIGURE_WIDTH - NAMES_WIDTH - FIGURE_MARGIN / 2.0,
                 height,
                 0,
                 greater(duration, 1),
                 talk->talker_count - 0.5,
                 -0.5};
    svg_begin(svg, FIGURE_WIDTH, height + 52);
    for (int i = 0; i < talk->talker_count; i++) {
        double y = plot_y(&plot, i);
        fprintf(svg, "<path d='M%.1f %.1fh%.1f' stroke='" REAL_GREY "'/>", plot.left, y,
                plot.width);
        svg_text(svg, plot.left - 8, y + 4, "text-anchor='end'", talk->talkers[i]);
    }
    double step = pow(10, floor(log10(plot.x_right / 2)));
    step *= plot.x_right / step > 10 ? 2 : 1;
    for (int i = 0; i * step <= plot.x_right && i <= 20; i++) {
        char label[32];
        snprintf(label, sizeof label, "%g", i * step);
        svg_text(svg, plot_x(&plot, i * step), height + 22, "text-anchor='middle'", label);
    }
    svg_text(svg, plot.left + plot.width / 2, height + 42, "text-anchor='middle'", "time (s)");
    for (size_t i = 0; i < talk->count; i++)
        draw_utterance(svg, &plot, &talk->utterances[i]);
    svg_end(svg);
}

static void write_pair(FILE *page, const Talk *talk, int from, int to) {
    svg_escape(page, talk->talkers[from]);
    if (from == to)
        return;
    fputs("&nbsp;→&nbsp;", page);
    svg_escape(page, talk->talkers[to]);
}

static void write_tallies(FILE *page, const Talk *talk) {
    fputs("<table id='pairs'>", page);
    for (int i = 0; i < talk->talker_count * talk->talker_count; i++) {
        int from = i / talk->talker_count, to = i % talk->talker_count;
        const Tally *tally = &talk->tallies[from][to];
        if (tally->received + tally->lost == 0)
            continue;
        fputs("<tr><th>", page);
        write_pair(page, talk, from, to);
        fprintf(page, "<td>%" PRIu64 " of %" PRIu64 " received", tally->received,
                tally->received + tally->lost);
        if (tally->received > 0)
            fprintf(page, ", in %.2f s on average", tally->delays / (double)tally->received);
        fputc('\n', page);
    }
    fputs("</table>\n", page);
}

static void write_list(FILE *page, const Talk *talk) {
    size_t count = talk->count < MOST_ROWS_LISTED ? talk->count : MOST_ROWS_LISTED;
    fputs("<details><summary>Each message</summary><table id='messages'>", page);
    for (const Utterance *each = talk->utterances; each < talk->utterances + count; each++) {
        fprintf(page, "<tr><th>%.1f s<th>", each->time);
        write_pair(page, talk, each->from, each->to);
        fprintf(page, "<td%s>%s<td>", failed(each) ? " class='missed'" : "",
                talk_kind_name(each->kind));
        svg_escape(page, each->text);
        fputc('\n', page);
    }
    fputs("</table></details>\n", page);
    if (talk->left_out + talk->count > count)
        fprintf(page,
                "<p>%" PRIu64
                " more are not listed; <code>ghostpool export</code> gives all.</p>\n",
                talk->left_out + talk->count - count);
}

void talk_write(FILE *page, const Talk *talk, double duration) {
    if (talk->talker_count == 0 && talk->counts[GPOOL__FATE__KIND__SENT] == 0)
        return;
    fputs("<h2>Messages</h2>\n", page);
    write_totals(page, talk);
    draw_timeline(page, talk, duration);
    write_tallies(page, talk);
    write_list(page, talk);
}
