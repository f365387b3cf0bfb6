#include "host/save.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "net/route.h"
#include "scene/yaml_write.h"

#include <ctype.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_COPY = 1 << 30 };

typedef struct {
    FILE *output;
    const Mirror *mirror;
    const char *folder; // that the files have been copied to, or NULL
} Writer;

// Where a file's copy goes. It cannot leave the folder, and stays beside the files that it names.
static char *copy_name(const char *folder, const char *name) {
    char *path = string_format("%s/%s", folder, name + strspn(name, "/"));
    for (char *up; (up = strstr(path + strlen(folder), "/../"));)
        up[1] = up[2] = '_';
    return path;
}

static bool names_file(const Manifest *files, const char *name) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->files[i].name, name) == 0)
            return true;
    return false;
}

static void write_scalar(const Writer *writer, const char *key, const char *text, bool plain) {
    char *name = string_copy(text);
    for (char *slash; (slash = strchr(name, '\\'));)
        *slash = '/';
    bool moved = writer->folder && strcmp(key, "name") != 0 &&
                 names_file(writer->mirror->scene->files, name);
    char *path = moved ? copy_name(writer->folder, name) : NULL;
    yaml_write_scalar(writer->output, moved ? path : text, plain && !moved);
    free(path);
    free(name);
}

// Its depth is within YAML_DEEPEST.
// NOLINTNEXTLINE(misc-no-recursion)
static void write_node(const Writer *writer, const char *key, const YamlNode *node) {
    if (node->kind == YAML_SCALAR) {
        write_scalar(writer, key, node->text, node->plain);
        return;
    }
    bool map = node->kind == YAML_MAP;
    fputc(map ? '{' : '[', writer->output);
    for (size_t i = 0; i < node->count; i++) {
        fputs(i == 0 ? "" : map && i % 2 ? ": " : ", ", writer->output);
        write_node(writer,
                   !map    ? key
                   : i % 2 ? node->children[i - 1]->text
                           : "name",
                   node->children[i]);
    }
    fputc(map ? '}' : ']', writer->output);
}

static void write_vector(FILE *output, const char *before, Vec3 vector) {
    const double numbers[] = {vector.x, vector.y, vector.z};
    for (size_t i = 0; i < 3; i++) {
        char text[NUMBER_TEXT_SIZE];
        text_from_number(fabs(numbers[i]) < 5e-7 ? 0 : numbers[i], 0, 6, text);
        fprintf(output, "%s%s%s", i ? ", " : before, i ? "" : "[", text);
    }
    fputc(']', output);
}

static void write_place(FILE *output, const Obstacle *obstacle, Frame frame) {
    const Waypoints *way = &obstacle->waypoints;
    WrittenPose pose = frame_write_pose(frame, obstacle->pose);
    write_vector(output, ", position: ", pose.position);
    if (way->count > 0 ? !way->steers : vec_length(pose.degrees) > 1e-6)
        write_vector(output, ", rpy: ", pose.degrees);
    for (size_t i = 0; i < way->count; i++)
        write_vector(output, i ? ", " : ", waypoints: [",
                     frame_convert(frame, vec_add(obstacle->pose.position, way->offsets[i])));
    if (way->count > 0)
        fputc(']', output);
}

static const Gpool__Edit *last_edit(const Mirror *mirror, Gpool__Edit__Action action,
                                    const char *name) {
    for (size_t i = mirror->edits ? mirror->edits->n_edits : 0; i-- > 0;)
        if (mirror->edits->edits[i]->action == action &&
            strcmp(mirror->edits->edits[i]->name, name) == 0)
            return mirror->edits->edits[i];
    return NULL;
}

// `listed` is the scene's list of obstacles.
static void write_obstacle(const Writer *writer, const YamlNode *listed, size_t index) {
    const Mirror *mirror = writer->mirror;
    const Obstacle *obstacle = &mirror->world->view->obstacles[index];
    const Gpool__Edit *added = last_edit(mirror, ACTION(ADD), obstacle->name);
    bool moved = last_edit(mirror, ACTION(MOVE), obstacle->name);
    size_t place = mirror->world->view->bodies[index].id - FIRST_BODY_ID;
    Yaml definition = {0};
    Error error;
    const YamlNode *map = listed && place < listed->count ? listed->children[place] : NULL;
    if (!map && added && yaml_parse(&definition, "", added->definition, &error))
        map = definition.root;
    fputs("{name: ", writer->output);
    yaml_write_scalar(writer->output, obstacle->name,
                      isalpha((unsigned char)obstacle->name[0]) && !strchr(obstacle->name, ' ') &&
                          strcasecmp(obstacle->name, "null") != 0);
    for (size_t i = 0; map && i + 1 < map->count; i += 2) {
        const char *key = map->children[i]->text;
        if (strcmp(key, "name") == 0 ||
            (moved &&
             text_find(key, (const char *const[]){"position", "rpy", "waypoints", NULL}) >= 0))
            continue;
        fprintf(writer->output, ", %s: ", key);
        if (strcmp(key, "file") == 0 && obstacle->mesh.name)
            write_scalar(writer, key, obstacle->mesh.name, false);
        else
            write_node(writer, key, map->children[i + 1]);
    }
    if (moved)
        write_place(writer->output, obstacle, mirror->scene->frame);
    fputc('}', writer->output);
    yaml_free(&definition);
}

static void write_obstacles(const Writer *writer, const YamlNode *listed) {
    size_t count = writer->mirror->world->view->count;
    fputs(count > 0 ? "obstacles:\n" : "obstacles: []\n", writer->output);
    for (size_t i = 0; i < count; i++) {
        fputs("  - ", writer->output);
        write_obstacle(writer, listed, i);
        fputc('\n', writer->output);
    }
}

static void write_entry(const Writer *writer, const char *key, const YamlNode *value) {
    bool by_lines = value->kind == YAML_LIST && value->count > 0;
    fprintf(writer->output, by_lines ? "%s:\n" : "%s: ", key);
    for (size_t i = 0; i < (by_lines ? value->count : 1); i++) {
        fputs(by_lines ? "  - " : "", writer->output);
        write_node(writer, key, by_lines ? value->children[i] : value);
        fputc('\n', writer->output);
    }
}

static void write_scene(const Writer *writer, const YamlNode *root) {
    const char *text = writer->mirror->scene->text;
    for (size_t length = 0; *text == '#'; text += length + strspn(text + length, "\r\n"))
        fprintf(writer->output, "%.*s\n", (int)(length = strcspn(text, "\r\n")), text);
    for (size_t i = 0; i + 1 < root->count; i += 2)
        if (strcmp(root->children[i]->text, "obstacles") == 0)
            write_obstacles(writer, root->children[i + 1]);
        else
            write_entry(writer, root->children[i]->text, root->children[i + 1]);
    if (!yaml_find(root, "obstacles"))
        write_obstacles(writer, NULL);
}

// One obstacle or, for SIZE_MAX, the whole scene.
static char *write_part(const Mirror *mirror, size_t index, const char *folder) {
    char *text = NULL;
    size_t size = 0;
    Writer writer = {memory_checked(open_memstream(&text, &size)), mirror, folder};
    Yaml yaml;
    Error error;
    if (yaml_parse(&yaml, "", mirror->scene->text, &error) && index == SIZE_MAX)
        write_scene(&writer, yaml.root);
    else if (!yaml.failed)
        write_obstacle(&writer, yaml_find(yaml.root, "obstacles"), index);
    yaml_free(&yaml);
    fclose(writer.output);
    return text;
}

char *save_obstacle(const Mirror *mirror, size_t index) {
    return write_part(mirror, index, NULL);
}

static bool is_beside_scene(const Scene *scene, const char *path) {
    if (!scene->files->beside)
        return false;
    char *own = path_beside(scene->files->beside, "."), *other = path_beside(path, ".");
    struct stat a, b;
    bool same =
        stat(own, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    free(own);
    free(other);
    return same;
}

static bool copy_file(const ManifestFile *file, const char *folder, Error *error) {
    char *path = copy_name(folder, file->name), *above = string_copy(path);
    size_t size = 0;
    char *bytes = file_read(file->path, LARGEST_COPY, &size, error);
    bool copied =
        bytes && folder_make(dirname(above), error) && file_replace(path, bytes, size, 0666, error);
    free(bytes);
    free(above);
    free(path);
    return copied;
}

bool save_scene(const Mirror *mirror, const char *path, Error *error) {
    const Manifest *files = mirror->scene->files;
    char *folder = is_beside_scene(mirror->scene, path) ? NULL : string_format("%s.files", path);
    bool saved = true;
    for (size_t i = 0; folder && saved && i < files->count; i++)
        saved = copy_file(&files->files[i], folder, error);
    const char *slash = folder ? strrchr(folder, '/') : NULL;
    char *text = write_part(mirror, SIZE_MAX, slash ? slash + 1 : folder);
    saved = saved && file_replace(path, text, strlen(text), 0666, error);
    free(text);
    free(folder);
    return saved;
}

char *save_free_path(const Mirror *mirror) {
    const Scene *scene = mirror->scene;
    const char *slash = strrchr(scene->path, '/'), *name = slash ? slash + 1 : scene->path;
    const char *dot = strrchr(name, '.');
    char *folder = path_beside(scene->path, ".");
    if (scene->files->beside && access(folder, W_OK) == 0)
        name = scene->path;
    free(folder);
    int length = (int)(dot ? (size_t)(dot - name) : strlen(name));
    char *path = string_format("%.*s-edited.yaml", length, name);
    for (unsigned number = 2; access(path, F_OK) == 0; number++) {
        free(path);
        path = string_format("%.*s-edited-%u.yaml", length, name, number);
    }
    return path;
}
