#include "report/cells.h"

#include "protocols/csv.h"
#include "protocols/text_readings.h"

void cell_first(FILE *output, double number) {
    char text[NUMBER_TEXT_SIZE];
    fwrite(text, 1, text_from_number(number, 3, 6, text), output);
}

void cell_number(FILE *output, double number) {
    fputc(',', output);
    cell_first(output, number);
}

void cell_text(FILE *output, const char *text) {
    fputc(',', output);
    csv_write_text(output, text);
}

void cells_pose(FILE *output, Frame frame, const Pose *pose) {
    if (!pose) {
        fputs(",,,,,,", output);
        return;
    }
    WrittenPose written = frame_write_pose(frame, *pose);
    const double numbers[] = {written.position.x, written.position.y, written.position.z,
                              written.degrees.x,  written.degrees.y,  written.degrees.z};
    for (size_t i = 0; i < 6; i++)
        cell_number(output, numbers[i]);
}

void cells_state(FILE *output, Frame frame, const Result *result) {
    cell_number(output, result->time);
    cells_pose(output, frame, result->placed ? &result->pose : NULL);
    cell_number(output, result->uncertainty.position);
    cell_number(output, result->uncertainty.heading / DEGREE);
    cell_number(output, result->clearance);
    cell_number(output, result->pool_clearance);
    fprintf(output, ",%d,%s,%d", result->contact, STALE_CAUSE_NAMES[result->stale],
            result->fusion_off);
    cell_number(output, result->waited);
}

void cells_reading(FILE *output, const FusedReading *reading) {
    if (!reading) {
        fputs(",,,,", output);
        return;
    }
    const double ranges[] = {reading->real, reading->ghost, reading->fused.range};
    for (size_t i = 0; i < 3; i++) {
        char text[NUMBER_TEXT_SIZE];
        text_write_range(ranges[i], text);
        fprintf(output, ",%s", text);
    }
    fprintf(output, ",%s", SOURCE_NAMES[reading->fused.source]);
}
