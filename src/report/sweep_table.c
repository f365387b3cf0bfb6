#include "base/memory.h"
#include "report/cells.h"
#include "report/sweep_report.h"

#include <math.h>

SweepColumn *sweep_columns(const Sweep *sweep, size_t *count) {
    size_t figures = json_array_size(sweep->figures);
    SweepColumn *columns = memory_new(figures, sizeof *columns);
    bool *listed = memory_new(figures, sizeof *listed);
    *count = 0;
    for (size_t run = 0; run < design_run_count(&sweep->design); run++) {
        for (size_t i = 0; i < sweep->rows[run].count; i++) {
            size_t figure = sweep->rows[run].figures[i].which;
            if (!listed[figure])
                columns[(*count)++] = (SweepColumn){sweep_figure_name(sweep, figure), figure};
            listed[figure] = true;
        }
    }
    free(listed);
    return columns;
}

static void write_row(FILE *output, const Sweep *sweep, size_t run, const SweepColumn *columns,
                      size_t count) {
    const Row *row = &sweep->rows[run];
    fprintf(output, "%zu", run + 1);
    for (size_t axis = 0; axis <= sweep->design.count; axis++)
        cell_text(output, design_value(&sweep->design, axis, run)->label);
    cell_text(output, RUN_STATE_NAMES[row->state]);
    cell_text(output, row->robot ? row->robot : "");
    cell_text(output, row->missed ? row->missed : "");
    for (size_t i = 0; i < count; i++) {
        double value = sweep_figure(sweep, run, columns[i].figure);
        fputc(',', output);
        if (isfinite(value))
            fprintf(output, "%.10g", value);
    }
    cell_text(output, row->note ? row->note : "");
    fputc('\n', output);
}

void sweep_write_table(FILE *output, const Sweep *sweep) {
    size_t count = 0;
    SweepColumn *columns = sweep_columns(sweep, &count);
    fputs("run", output);
    for (size_t axis = 0; axis <= sweep->design.count; axis++)
        cell_text(output, sweep->design.axes[axis].path);
    fputs(",verdict,robot,missed", output);
    for (size_t i = 0; i < count; i++)
        cell_text(output, columns[i].name);
    fputs(",note\n", output);
    for (size_t run = 0; run < design_run_count(&sweep->design); run++)
        write_row(output, sweep, run, columns, count);
    free(columns);
}
