#include "agents/stand_in_log.h"

#include "protocols/csv.h"

void stand_in_log_header(FILE *log, const RobotSpec *robot) {
    fputs("t,x,y,z,roll,pitch,yaw,true_x,true_y,true_z,true_yaw", log);
    for (size_t i = 0; i < robot->sensor_count; i++) {
        fputc(',', log);
        csv_write_text(log, robot->sensors[i].name);
    }
    fputc('\n', log);
}

void stand_in_log_row(FILE *log, Frame frame, const RobotSpec *robot, const StandInState *state) {
    WrittenPose said = frame_write_pose(frame, state->reported),
                truth = frame_write_pose(frame, state->truth);
    fprintf(log, "%.3f,%.4f,%.4f,%.4f,%.3f,%.3f,%.3f,%.4f,%.4f,%.4f,%.3f", state->time,
            said.position.x, said.position.y, said.position.z, said.degrees.x, said.degrees.y,
            said.degrees.z, truth.position.x, truth.position.y, truth.position.z, truth.degrees.z);
    for (size_t i = 0; i < robot->sensor_count; i++)
        if (i < state->count)
            fprintf(log, ",%.3f", state->ranges[i]);
        else
            fputs(",-", log);
    fputc('\n', log);
}
