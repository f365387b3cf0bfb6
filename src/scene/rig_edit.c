#include "scene/rig_edit.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "scene/yaml_write.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

Vec3 rig_written_alignment(const Rig *rig, Frame frame, Pose source) {
    Pose own = pose_compose(pose_inverse(rig->origin), source);
    own.attitude = quat_multiply(own.attitude, frame_read_pose(frame, (WrittenPose){0}).attitude);
    WrittenPose written = frame_write_pose(frame, own);
    return (Vec3){written.position.x, written.position.y, written.degrees.z};
}

// Columns count characters, not bytes.
static const char *text_at(const char *text, Place place) {
    for (int line = 1; line < place.line && *text; text++)
        line += *text == '\n';
    for (int column = 1; column < place.column && *text; column += (*text & 0xc0) != 0x80)
        text++;
    return text;
}

// Only the three numbers change, so the comments among them stay.
static bool replace_numbers(FILE *output, const char *text, const YamlNode *map, Vec3 written) {
    const YamlNode *position = yaml_find(map, "position"), *yaw = yaml_find(map, "yaw");
    if (!position || position->count != 2 || !yaw)
        return false;
    const YamlNode *nodes[] = {position->children[0], position->children[1], yaw};
    const double numbers[] = {written.x, written.y, written.z};
    size_t first = text_at(text, yaw->place) < text_at(text, position->place) ? 2 : 0;
    const char *done = text;
    for (size_t i = first; i < first + 3; i++) {
        const YamlNode *node = nodes[i % 3];
        const char *at = text_at(text, node->place);
        if (at < done || strncmp(at, node->text, strlen(node->text)) != 0)
            return false;
        fprintf(output, "%.*s%.*f", (int)(at - done), done, node == yaw ? 2 : 3, numbers[i % 3]);
        done = at + strlen(node->text);
    }
    fputs(done, output);
    return true;
}

static void add_key(FILE *output, const char *text, const YamlNode *root, Vec3 written) {
    char *entry = string_format("alignment: {position: [%.3f, %.3f], yaw: %.2f}", written.x,
                                written.y, written.z);
    const char *opening = text_at(text, root->place),
               *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
    if (*opening == '{')
        fprintf(output, "%.*s%s, %s", (int)(opening + 1 - text), text, entry, opening + 1);
    else
        fprintf(output, "%s%s%*s%s%s", text, text[strlen(text) - 1] == '\n' ? "" : newline,
                root->children[0]->place.column - 1, "", entry, newline);
    free(entry);
}

// A rig in Windows-1252 keeps its bytes, and so its places, but those are read as '?'.
static bool parse_as_stored(Yaml *yaml, const char *path, const char *text) {
    char *masked = string_copy(text);
    for (char *at = masked; *(at += text_utf8_length(at));)
        *at = '?';
    bool parsed = yaml_parse(yaml, path, masked, &(Error){0});
    free(masked);
    return parsed;
}

// All that a rig says but its alignment, for the caller to free.
static char *other_values(const YamlNode *root) {
    YamlNode rest = {YAML_MAP, .children = memory_new(root->count, sizeof(YamlNode *))};
    for (size_t i = 0; i < root->count; i++)
        if (strcmp(root->children[i - i % 2]->text, "alignment") != 0)
            rest.children[rest.count++] = root->children[i];
    char *text = yaml_to_text(&rest);
    free(rest.children);
    return text;
}

// An alias may share the alignment's numbers with another key.
static bool changes_only_alignment(const char *path, const char *old, const char *text) {
    Yaml before, after = {0};
    bool only = parse_as_stored(&before, path, old) && parse_as_stored(&after, path, text) &&
                yaml_find(after.root, "alignment");
    if (only) {
        char *was = other_values(before.root), *is = other_values(after.root);
        only = strcmp(was, is) == 0;
        free(was);
        free(is);
    }
    yaml_free(&before);
    yaml_free(&after);
    return only;
}

// `text` has no byte-order mark.
static bool edit(FILE *output, const char *path, const char *text, Vec3 written) {
    Yaml yaml;
    bool done =
        parse_as_stored(&yaml, path, text) && yaml.root->kind == YAML_MAP && yaml.root->count > 0;
    const YamlNode *old = done ? yaml_find(yaml.root, "alignment") : NULL;
    if (old)
        done = replace_numbers(output, text, old, written);
    else if (done)
        add_key(output, text, yaml.root, written);
    yaml_free(&yaml);
    return done;
}

bool rig_write_alignment(const char *path, Vec3 written, Error *error) {
    size_t size = 0, new_size = 0;
    char *old = file_read(path, YAML_LARGEST_FILE, &size, error), *text = NULL;
    if (!old)
        return false;
    size_t mark = strncmp(old, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    FILE *output = memory_checked(open_memstream(&text, &new_size));
    fwrite(old, 1, mark, output);
    bool done = strlen(old) == size && edit(output, path, old + mark, written);
    fclose(output);
    char *target = realpath(path, NULL); // a link to the rig stays a link
    struct stat status;
    if (done && changes_only_alignment(path, old + mark, text + mark) && target &&
        stat(target, &status) == 0 && S_ISREG(status.st_mode))
        done = file_replace(target, text, new_size, status.st_mode & 0777, error);
    else
        done = FAIL(
            error, ERROR_INPUT,
            "%s cannot be edited without disturbing it; put the 'alignment' above in it by hand",
            path);
    free(target);
    free(text);
    free(old);
    return done;
}
