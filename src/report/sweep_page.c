#include "base/memory.h"
#include "base/text.h"
#include "base/version.h"
#include "report/page.h"
#include "report/svg.h"
#include "report/sweep_charts.h"

#include <ctype.h>
#include <string.h>

enum { MOST_LISTED = 200, MOST_CHARTED = 12 };

static const char STYLE[] =
    "<style>section>svg{max-width:100%;height:auto}h2{overflow-wrap:anywhere}"
    "#key i{display:inline-block;width:11px;height:11px;margin-right:5px}#key "
    "span{margin-right:16px}"
    "code{font-size:12px;color:#55626f;display:block;user-select:all}</style>\n";

static void write_summary(FILE *page, const Sweep *sweep) {
    size_t runs = design_run_count(&sweep->design);
    char tally[128];
    sweep_describe_tally(sweep, tally, sizeof tally);
    fprintf(page, "<div id='verdict' class='%s'><b>%zu of %zu passed</b> %s</div>\n<p id='key'>",
            sweep->tally[RUN_PASS] == runs ? "pass"
            : sweep->tally[RUN_FAIL]       ? "fail"
                                           : "inconclusive",
            sweep->tally[RUN_PASS], runs, tally);
    for (size_t state = 0; state < RUN_STATES; state++)
        if (sweep->tally[state])
            fprintf(page, "<span><i style='background:%s'></i>%s</span>", RUN_STATE_COLOURS[state],
                    RUN_STATE_NAMES[state]);
    fputs("A dot is a run, and a line is the median of those that have the figure.</p>\n", page);
}

static bool varies(const Sweep *sweep, size_t axis) {
    return sweep->design.axes[axis].count > 1;
}

static void write_pairs(FILE *page, const Sweep *sweep) {
    bool any = false;
    for (size_t across = 0; across < sweep->design.count; across++) {
        for (size_t up = across + 1; up < sweep->design.count; up++) {
            if (!varies(sweep, across) || !varies(sweep, up))
                continue;
            fputs(any ? "" : "<section id='pairs'><h2>Two at a time</h2>\n", page);
            any = true;
            sweep_chart_pair(page, sweep, across, up);
        }
    }
    fputs(any ? "</section>\n" : "", page);
}

static void write_axes(FILE *page, const Sweep *sweep) {
    size_t count = 0, shown = 0;
    SweepColumn *columns = sweep_columns(sweep, &count);
    for (size_t axis = 0; axis <= sweep->design.count; axis++) {
        if (!varies(sweep, axis) && (axis < sweep->design.count || shown > 0))
            continue;
        shown++;
        fputs("<section><h2>By ", page);
        svg_escape(page, sweep->design.axes[axis].path);
        fputs("</h2>\n", page);
        sweep_chart_verdicts(page, sweep, axis);
        // Of many zones, the last is the one that matters.
        for (size_t i = 0; i < count; i++)
            if (i + 1 < MOST_CHARTED || i + 1 == count)
                sweep_chart_figure(page, sweep, axis, columns[i]);
        fputs("</section>\n", page);
    }
    free(columns);
}

// Quoted for a shell, and then for the page.
static void write_word(FILE *page, const char *word) {
    bool bare = word[0];
    for (const char *at = word; *at; at++)
        bare &= isalnum((unsigned char)*at) || strchr("_.+-/=,:", *at);
    fputs(bare ? " " : " '", page);
    for (const char *at = word; *at; at++)
        svg_escape(page, *at == '\'' ? "'\\''" : (char[]){*at, '\0'});
    fputs(bare ? "" : "'", page);
}

static void write_run(FILE *page, const Sweep *sweep, size_t run) {
    const Row *row = &sweep->rows[run];
    const char *words[MOST_RUN_WORDS];
    sweep_run_words(sweep, run, words);
    fprintf(page, "<tr><th>%zu<td>%s<td>", run + 1, RUN_STATE_NAMES[row->state]);
    svg_escape(page, row->note ? row->note : "");
    fputs("<code>ghostpool", page);
    for (const char **word = words; *word; word++)
        write_word(page, *word);
    fputs("</code>\n", page);
}

static void write_misses(FILE *page, const Sweep *sweep) {
    const RunState order[] = {RUN_ERROR, RUN_INCONCLUSIVE, RUN_FAIL};
    size_t misses =
        sweep->tally[RUN_ERROR] + sweep->tally[RUN_INCONCLUSIVE] + sweep->tally[RUN_FAIL];
    if (misses == 0)
        return;
    fputs("<h2>Runs that did not pass</h2><p>The command repeats a run. Add --record to it for a "
          "report of its own.</p>\n<table id='misses'>",
          page);
    size_t listed = 0;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (size_t run = 0; run < design_run_count(&sweep->design); run++)
            if (sweep->rows[run].state == order[i] && listed++ < MOST_LISTED)
                write_run(page, sweep, run);
    fputs("</table>\n", page);
    if (misses > MOST_LISTED)
        fprintf(page, "<p>%zu more are in results.csv.</p>\n", misses - MOST_LISTED);
}

static void write_setup(FILE *page, const Sweep *sweep) {
    fputs("<h2>The sweep</h2><table id='facts'><tr><th>Scene<td>", page);
    svg_escape(page, basename(sweep->scene));
    fprintf(page, "<tr><th>Each run<td>%s s", sweep->duration);
    for (const SweepAxis *axis = sweep->design.axes;
         axis <= sweep->design.axes + sweep->design.count; axis++) {
        fputs("<tr><th>", page);
        svg_escape(page, axis->path);
        fputs("<td>", page);
        for (size_t i = 0; i < axis->count; i++) {
            if (i >= MOST_CHARTED && i + 1 < axis->count)
                continue;
            fputs(i == 0 ? "" : i > MOST_CHARTED ? " … " : ", ", page);
            svg_escape(page, axis->values[i].label);
        }
    }
    fputs("<tr><th>Build<td>" GHOSTPOOL_VERSION "</table>\n", page);
}

void sweep_write_page(FILE *page, const Sweep *sweep) {
    page_begin(page, "Sweep", " of ", sweep->name);
    fputs(STYLE, page);
    write_summary(page, sweep);
    write_pairs(page, sweep);
    write_axes(page, sweep);
    write_setup(page, sweep);
    write_misses(page, sweep);
    fputs("</html>\n", page);
}
