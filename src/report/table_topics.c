#include "base/file.h"
#include "base/memory.h"
#include "net/messages.h"
#include "net/traffic.h"
#include "protocols/payload.h"
#include "record/recorder.h"
#include "report/cells.h"
#include "report/instrument_cells.h"
#include "report/tables.h"
#include "report/talk.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char *key, *path;
    const char *columns;
    FILE *file;
} Table;

typedef struct {
    const Recording *recording;
    Frame frame;
    const char *folder;
    bool overwrite;
    Error *error;
    size_t count, capacity;
    Table *tables;
} Export;

static bool path_is_taken(const Export *self, const char *path) {
    for (size_t i = 0; i < self->count; i++)
        if (strcasecmp(self->tables[i].path, path) == 0)
            return true;
    return false;
}

// Begins a row of the table that `owner` and `part` name, which is made at its first. The columns
// tell it from another of that name, such as those of a robot called "events". NULL on failure.
static FILE *begin_row(Export *self, const char *owner, const char *part, const char *columns,
                       const Record *record) {
    char key[2 * NAME_SIZE + 2], plain[2][NAME_SIZE];
    snprintf(key, sizeof key, "%s\n%s", owner, part);
    Table *table = self->tables;
    while (table < self->tables + self->count &&
           (strcmp(table->key, key) != 0 || strcmp(table->columns, columns) != 0))
        table++;
    if (table == self->tables + self->count) {
        name_make_plain(plain[0], owner, "-");
        name_make_plain(plain[1], part, "-");
        const char *dot = part[0] ? "." : "";
        char *path = string_format("%s/%s%s%s.csv", self->folder, plain[0], dot, plain[1]);
        for (int number = 2; path_is_taken(self, path); number++) {
            free(path);
            path = string_format("%s/%s%s%s-%d.csv", self->folder, plain[0], dot, plain[1], number);
        }
        FILE *file = fopen(path, self->overwrite ? "we" : "wxe");
        if (!file) {
            error_set(self->error, ERROR_INPUT, "cannot write %s: %s%s", path, strerror(errno),
                      errno == EEXIST ? "; choose another folder, or give --overwrite" : "");
            free(path);
            return NULL;
        }
        fprintf(file, "time,%s\n", columns);
        self->tables =
            memory_reserve(self->tables, &self->capacity, self->count + 1, sizeof *table);
        *(table = &self->tables[self->count++]) = (Table){string_copy(key), path, columns, file};
    }
    cell_first(table->file, record->time);
    return table->file;
}

static void cell_bytes(FILE *file, const uint8_t *bytes, size_t size) {
    fputs(size ? ",0x" : ",", file); // or a spreadsheet would take some for numbers
    for (size_t i = 0; i < size; i++)
        fprintf(file, "%02x", bytes[i]);
}

static bool write_sample(Export *self, const Record *record) {
    const RobotSpec *robot = &self->recording->robots[record->robot].spec;
    const Result *result = record->result;
    FILE *file = begin_row(self, robot->name, "", STATE_COLUMNS ",tick,revision", record);
    if (!file)
        return false;
    cells_state(file, self->frame, result);
    fprintf(file, ",%" PRIu64 ",%" PRIu64 "\n", result->tick, result->revision);
    for (size_t i = 0; i < result->count; i++) {
        const FusedReading *reading = &result->readings[i];
        const SensorSpec *sensor = &robot->sensors[reading->sensor];
        bool scans = sensor->type == SENSOR_PING360;
        file = begin_row(self, robot->name, sensor->name,
                         scans ? "t,part,bearing,real,ghost,fused,source,spacing,ping"
                               : "t,part,bearing,real,ghost,fused,source",
                         record);
        if (!file)
            return false;
        cell_number(file, result->time);
        fprintf(file, ",%" PRIu32, reading->aim.part);
        cell_number(file, reading->aim.bearing / DEGREE);
        cells_reading(file, reading);
        if (scans) {
            cell_number(file, result->ping.spacing);
            cell_bytes(file, result->ping.levels, i == 0 ? result->ping.count : 0);
        }
        fputc('\n', file);
    }
    return true;
}

static void cells_pose_message(const Export *self, FILE *file, const Gpool__Pose *message) {
    Pose pose;
    cells_pose(file, self->frame, message && read_pose_message(message, &pose) ? &pose : NULL);
}

static bool write_world(Export *self, const Record *record) {
    const Gpool__Witness *witness = record->witness;
    for (size_t i = 0; i < witness->n_company; i++) {
        FILE *file = begin_row(self, "company", "", "name,radius,x,y,z,roll,pitch,yaw", record);
        if (!file)
            return false;
        cell_text(file, witness->company[i]->name);
        cell_number(file, witness->company[i]->radius);
        cells_pose_message(self, file, witness->company[i]->pose);
        fputc('\n', file);
    }
    // Each revision lists all of the edits that it stands on.
    for (size_t i = 0; i < witness->n_edits; i++) {
        const Gpool__Edit *edit = witness->edits[i];
        const ProtobufCEnumValue *action = protobuf_c_enum_descriptor_get_value(
            &gpool__edit__action__descriptor, (int)edit->action);
        FILE *file = begin_row(self, "edits", "",
                               "revision,action,name,definition,x,y,z,roll,pitch,yaw", record);
        if (!file)
            return false;
        fprintf(file, ",%" PRIu64 ",%s", witness->revision, action ? action->name : "");
        cell_text(file, edit->name);
        cell_text(file, edit->definition);
        cells_pose_message(self, file, edit->pose);
        fputc('\n', file);
    }
    return true;
}

static bool write_traffic(Export *self, const Record *record) {
    const Gpool__Traffic *traffic = (const Gpool__Traffic *)record->message;
    for (size_t i = 0; i < traffic_count(traffic); i++) {
        FILE *file = begin_row(self, "traffic", "", "vehicle,x,y,z,roll,pitch,yaw", record);
        if (!file)
            return false;
        Pose pose;
        fprintf(file, ",%zu", traffic->first + i);
        cells_pose(file, self->frame, traffic_read_pose(traffic, i, &pose) ? &pose : NULL);
        fputc('\n', file);
    }
    return true;
}

static bool write_fate(Export *self, const Record *record) {
    const Gpool__Fate *fate = (const Gpool__Fate *)record->message;
    FILE *file = begin_row(self, "messages", "",
                           "t,event,robot,modem,medium,from,to,cause,packet,size,sent,distance,snr,"
                           "closing,x,y,z,range,measured,error,bytes,text",
                           record);
    if (!file)
        return false;
    cell_number(file, fate->time);
    const char *const texts[] = {talk_kind_name(fate->kind),
                                 fate->robot,
                                 fate->modem,
                                 fate->medium,
                                 fate->sender,
                                 fate->addressee,
                                 fate->cause};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cell_text(file, texts[i]);
    fprintf(file, ",%" PRIu64 ",%" PRIu32, fate->packet, fate->size);
    const double *at = fate->n_position == 3 ? fate->position : (const double[]){NAN, NAN, NAN};
    Vec3 place = frame_convert(self->frame, (Vec3){at[0], at[1], at[2]});
    const double numbers[] = {fate->sent, fate->distance, fate->snr,   fate->closing,  place.x,
                              place.y,    place.z,        fate->range, fate->measured, fate->error};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (isnan(numbers[i]))
            fputc(',', file);
        else
            cell_number(file, numbers[i]);
    }
    cell_bytes(file, fate->data.data, fate->data.len);
    char *text = memory_new(fate->data.len + 1, 1);
    cell_text(file, payload_as_text(fate->data.data, fate->data.len, text) ? text : "");
    free(text);
    fputc('\n', file);
    return true;
}

static bool write_record(Export *self, const Record *record) {
    if (record->kind == RECORD_SAMPLE)
        return write_sample(self, record);
    if (record->kind == RECORD_WITNESS)
        return write_world(self, record);
    if (record->kind == RECORD_OTHER && record->message->descriptor == &gpool__traffic__descriptor)
        return write_traffic(self, record);
    if (record->message->descriptor == &gpool__fate__descriptor)
        return write_fate(self, record);
    FILE *file = NULL;
    InstrumentTable table;
    if (record->kind == RECORD_EVENT) {
        if (!(file = begin_row(self, "events", "", "kind,subject,text", record)))
            return false;
        cell_text(file, record->event->kind);
        cell_text(file, record->event->subject);
        cell_text(file, record->event->text);
    } else if (record->kind == RECORD_LINK) {
        const Gpool__Record__LinkBytes *link = record->link;
        if (!(file = begin_row(self, "links", "", "link,direction,peer,bytes", record)))
            return false;
        cell_text(file, link->link);
        fprintf(file, ",%s,%d", link->is_break ? "break" : link->sent ? "out" : "in", link->peer);
        cell_bytes(file, link->data.data, link->data.len);
    } else if (instrument_table_of(record, &table)) {
        if (!(file = begin_row(self, table.robot, table.part, table.columns, record)))
            return false;
        cells_instrument(file, self->frame, record);
    } else if (record->message->descriptor == &gpool__record__alignment__descriptor) {
        if (!(file = begin_row(self, "alignment", "", "x,y,z,roll,pitch,yaw", record)))
            return false;
        cells_pose_message(self, file, ((const Gpool__Record__Alignment *)record->message)->frame);
    }
    if (file)
        fputc('\n', file);
    return true;
}

bool tables_write_each(Recording *recording, Frame frame, const char *folder, bool overwrite,
                       Error *error) {
    Export self = {recording, frame, folder, overwrite, .error = error};
    self.tables = memory_reserve(NULL, &self.capacity, 1, sizeof(Table));
    bool fine = folder_make(folder, error);
    for (Record record; fine && recording_next(recording, &record);)
        fine = write_record(&self, &record);
    for (Table *table = self.tables; table < self.tables + self.count; table++) {
        bool failed = ferror(table->file);
        if ((fclose(table->file) != 0 || failed) && fine)
            fine = FAIL(error, ERROR_INPUT, "cannot write %s: %s", table->path, strerror(errno));
        free(table->key);
        free(table->path);
    }
    free(self.tables);
    return fine;
}
