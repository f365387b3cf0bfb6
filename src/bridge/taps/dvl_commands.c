// The played DVL's answers to commands. Its sound speed is the tap's, which follows these answers.
#include "base/text.h"
#include "bridge/taps/dvl_player.h"

#include <stdio.h>

typedef enum { VERSION, GET, SET, RESET, TRIGGER, GYRO, PRODUCT, OUTPUT } Command;
static const char *const JSON_COMMANDS[] = {
    "get_version_info", "get_config",     "set_config", "reset_dead_reckoning",
    "trigger_ping",     "calibrate_gyro", NULL};
static const char *const SERIAL_COMMANDS[] = {"wcv", "wcc", "wcs", "wcr", "wcx",
                                              "wcg", "wcw", "wcp", NULL};

enum { MOST_TRIGGERED = 15, WORD_SIZE = 32 };

// Without its quotes, and only if it is safe to send back.
static void read_word(const TextFrame *line, Field field, char word[WORD_SIZE]) {
    const char *start = line->bytes + field.at + (line->bytes[field.at] == '"');
    size_t size = strspn(start, "abcdefghijklmnopqrstuvwxyz0123456789_=<");
    snprintf(word, WORD_SIZE, "%.*s", (int)(size < field.size ? size : field.size), start);
}

static bool read_flag(const TextFrame *line, Field field, bool *flag) {
    if (field_is(line, field, "true") || field_is(line, field, "y"))
        *flag = true;
    else if (field_is(line, field, "false") || field_is(line, field, "n"))
        *flag = false;
    else
        return field.size == 0;
    return true;
}

static bool configure(PlayedDvl *self, const TextFrame *line) {
    static const char *const keys[] = {"speed_of_sound",   "mounting_rotation_offset",
                                       "acoustic_enabled", "dark_mode_enabled",
                                       "range_mode",       "periodic_cycling_enabled"};
    Field fields[6];
    for (size_t i = 0; i < 6; i++)
        fields[i] = line->bytes[0] == '{'
                        ? json_line_member(line, json_line_key(line, "parameters"), keys[i])
                        : sentence_field(line, i + 1);
    DvlSettings wanted = self->settings;
    if (fields[1].size > 0)
        wanted.rotation = field_value(line, fields[1]);
    if (fields[4].size > 0)
        read_word(line, fields[4], wanted.range_mode);
    if ((fields[0].size > 0 && isnan(dvl_sound_speed(line))) ||
        !(wanted.rotation >= 0 && wanted.rotation <= 360) ||
        !read_flag(line, fields[2], &wanted.acoustic) ||
        !read_flag(line, fields[3], &wanted.dark) || !read_flag(line, fields[5], &wanted.cycling))
        return false;
    self->settings = wanted;
    return true;
}

static bool carry_out(PlayedDvl *self, int command, const TextFrame *line) {
    if (command == SET)
        return configure(self, line);
    if (command == RESET)
        self->has_origin = false;
    if (command == TRIGGER && self->triggered == MOST_TRIGGERED)
        return false;
    self->triggered += command == TRIGGER;
    if (command == OUTPUT) {
        double output = field_value(line, sentence_field(line, 1));
        if (output != 0 && output != 1 && output != 3) // PD4 and PD6 are not played
            return false;
        self->serial_output = (int)output;
    }
    return command >= 0;
}

static void answer_json(Tap *tap, const TextFrame *line, TextFrame *reply) {
    const DvlSettings *settings = &((PlayedDvl *)tap->player_state)->settings;
    char name[WORD_SIZE];
    read_word(line, json_line_key(line, "command"), name);
    int command = text_find(name, JSON_COMMANDS);
    bool done = carry_out(tap->player_state, command, line);
    text_frame_add(
        reply, "{\"response_to\":\"%s\",\"success\":%s,\"error_message\":\"%s\",\"result\":", name,
        done ? "true" : "false",
        done          ? ""
        : command < 0 ? "unknown command"
                      : "out of range");
    if (command == GET)
        text_frame_add(reply,
                       "{\"speed_of_sound\":%.2f,\"acoustic_enabled\":%s,\"dark_mode_enabled\":%s,"
                       "\"mounting_rotation_offset\":%.2f,\"range_mode\":\"%s\",\"periodic_cycling_"
                       "enabled\":%s}",
                       tap->sound_speed, settings->acoustic ? "true" : "false",
                       settings->dark ? "true" : "false", settings->rotation, settings->range_mode,
                       settings->cycling ? "true" : "false");
    else if (command == VERSION)
        text_frame_add(
            reply, "{\"product_name\":\"DVL A50\",\"variant\":\"ghostpool\",\"version\":\"2.6.1\","
                   "\"version_short\":\"2.6.1\",\"chipid\":\"0x0\",\"is_ready\":true}");
    else
        text_frame_add(reply, "null");
    text_frame_add(reply, "," DVL_FORMAT ",\"type\":\"response\"}\r\n");
}

static void answer_serial(Tap *tap, const TextFrame *line, TextFrame *reply) {
    const DvlSettings *settings = &((PlayedDvl *)tap->player_state)->settings;
    char name[WORD_SIZE];
    read_word(line, sentence_field(line, 0), name);
    int command = text_find(name, SERIAL_COMMANDS);
    if (command == VERSION)
        text_frame_add(reply, "wrv,2.6.0");
    else if (command == PRODUCT)
        text_frame_add(reply, "wrw,dvl-a50,2.6.1,0x0");
    else if (command == GET)
        text_frame_add(reply, "wrc,%.2f,%.2f,%c,%c,%s,%c", tap->sound_speed, settings->rotation,
                       settings->acoustic ? 'y' : 'n', settings->dark ? 'y' : 'n',
                       settings->range_mode, settings->cycling ? 'y' : 'n');
    else
        text_frame_add(reply, "wr%c",
                       command < 0 ? '?' : "na"[carry_out(tap->player_state, command, line)]);
    sentence_finish(reply);
}

void dvl_obey(Tap *tap, const uint8_t *frame, size_t size) {
    TextFrame line, reply = {0};
    if (!frame) {
        text_frame_add(&reply, "wr!");
        sentence_finish(&reply);
    } else if (frame[0] == '{' || frame[1] == 'c') { // not our own reports, echoed by a terminal
        text_frame_set(&line, frame, size);
        (frame[0] == '{' ? answer_json : answer_serial)(tap, &line, &reply);
    }
    if (reply.size > 0)
        tap_play(tap, reply.bytes, reply.size);
}
