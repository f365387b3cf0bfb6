#include "protocols/text_readings.h"

#include "protocols/lines.h"

#include <stdio.h>
#include <string.h>

TextLayout text_layout(const RobotSpec *robot, Frame frame) {
    TextLayout layout = {.robot = robot, .frame = frame};
    layout.count = robot_range_sensors(robot, layout.sensors);
    return layout;
}

bool text_blank_cell(const char *text, Cell *cell) {
    bool dash = text[0] == '-' && !text[1];
    *cell = (Cell){dash ? CELL_DASH : text[0] ? CELL_NUMBER : CELL_EMPTY, NAN};
    return cell->kind != CELL_NUMBER;
}

WrittenPose text_cells_pose(const Cell *cells) {
    return (WrittenPose){{cells[1].number, cells[2].number, cells[3].number},
                         {cells[4].number, cells[5].number, cells[6].number}};
}

void text_cells_sample(const TextLayout *layout, const Cell *cells, Sample *sample) {
    sample->time = cells[0].number;
    sample->has_pose = sample->is_position = false;
    for (size_t i = 1; i < POSE_CELLS; i++)
        sample->has_pose |= cells[i].kind == CELL_NUMBER;
    sample->pose = frame_read_pose(layout->frame, text_cells_pose(cells));
    sample->count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        Cell cell = cells[POSE_CELLS + i];
        size_t sensor = layout->sensors[i];
        if (cell.kind != CELL_DASH)
            sample->readings[sample->count++] = (RealReading){
                .sensor = (uint32_t)sensor,
                .range = reading_from_number(cell.number, &layout->robot->sensors[sensor])};
    }
}

LineStatus text_read_line(const TextLayout *layout, char *line, Sample *sample, bool *checksummed) {
    if (line[0] == OVERLONG_LINE[0])
        return LINE_TOO_LONG;
    line = text_trim(line);
    line += line[0] == '$';
    char *star = strchr(line, '*');
    *checksummed = star;
    if (star) {
        if (strlen(star) != 3 ||
            line_read_hex(star + 1) != line_checksum(line, (size_t)(star - line)))
            return LINE_BAD_CHECKSUM;
        *star = '\0';
    }
    Cell cells[MOST_CELLS] = {0};
    size_t count = 0, wanted = POSE_CELLS + layout->count;
    bool readable = true;
    for (; line && count < wanted; count++) {
        const char *text = text_trim(strsep(&line, ","));
        readable &=
            text_blank_cell(text, &cells[count]) || text_to_number(text, &cells[count].number);
    }
    if (!readable || cells[0].kind != CELL_NUMBER)
        return LINE_BAD_NUMBER;
    if (line || count < wanted)
        return LINE_BAD_COUNT;
    text_cells_sample(layout, cells, sample);
    return LINE_OK;
}

size_t text_write_range(double range, char text[NUMBER_TEXT_SIZE]) {
    return text_from_number(reading_is_hit(range) ? greater(range, 0.001) : range, 3, 3, text);
}

size_t text_write_reply(const TextLayout *layout, const Result *result, double time,
                        bool checksummed, char line[TEXT_REPLY_SIZE]) {
    char letters[MOST_SENSORS];
    size_t length = text_from_number(time, 3, 6, line);
    for (size_t i = 0; i < layout->count; i++) {
        const FusedReading *reading = result_reading(result, layout->sensors[i]);
        letters[i] = *(reading ? SOURCE_NAMES[reading->fused.source] : "-");
        line[length++] = ',';
        if (reading)
            length += text_write_range(reading->fused.range, line + length);
        else
            line[length++] = '-';
    }
    line[length++] = ',';
    memcpy(line + length, letters, layout->count);
    length += layout->count;
    if (checksummed)
        length += (size_t)sprintf(line + length, "*%02X", line_checksum(line, length));
    line[length++] = '\n';
    return length;
}
