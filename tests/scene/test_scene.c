#include "base/memory.h"
#include "scene/built_in.h"
#include "scene/scene.h"
#include "support/suite.h"

#include <stdio.h>

static void assert_refused(const char *text, const char *place, const char *advice) {
    Error error = {0};
    ck_assert_msg(!scene_parse("s.yaml", text, &error), "accepted: %s", text);
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    ASSERT_CONTAINS(error.text, place);
    ASSERT_CONTAINS(error.text, advice);
}

static Scene *accepted(const char *text) {
    Error error = {0};
    Scene *scene = scene_parse("s.yaml", text, &error);
    ck_assert_msg(scene, "%s", error.text);
    return scene;
}

TEST(mistakes_name_their_place_and_the_cure) {
    const char *const cases[][3] = {
        {"", "s.yaml:1:1:", "'format: 1'"},
        {"fromat: 1", "s.yaml:1:1:", "did you mean 'format'"},
        {"format: 2\nnovelty: 1", "s.yaml:1:9:", "use a newer one"},
        {"format: 1\nobstacels: []", "s.yaml:2:1:", "did you mean 'obstacles'"},
        {"format: 1\nobstacles:\n  - {shape: shpere}", "s.yaml:3:13:", "did you mean 'sphere'"},
        {"format: 1\nobstacles:\n  - {shap: box}", "s.yaml:3:6:", "did you mean 'shape'"},
        {"format: 1\nobstacles:\n  - {shape: sphere, radius: -1}", "s.yaml:3:29:", "above zero"},
        {"format: 1\nobstacles:\n  - {shape: sphere, radius: .nan}", "s.yaml:3:29:", "finite"},
        {"format: 1\nobstacles:\n  - {shape: sphere, radius: nan}", "s.yaml:3:29:", "finite"},
        {"format: 1\nobstacles:\n  - {shape: sphere, radius: 0,5}", "s.yaml:3:31:", "a point"},
        {"format: 1\nobstacles:\n  - {shape: sphere, radius:1}", "s.yaml:3:21:", "a space after"},
        {"format: 1\nobstacles:\n  - {shape: box, size: [1, 2]}", "s.yaml:3:24:", "3 numbers"},
        {"format: 1\nobstacles:\n  - {shape: cylinder, radius: 1}",
         "s.yaml:3:5:", "'height' is missing"},
        {"format: 1\nobstacles:\n  - box", "s.yaml:3:5:", "mapping"},
        {"format: 1\nrobots:\n  - name: a\n  - name: b\n  - name: a", "s.yaml:5:11:", "line 3"},
        {"format: 1\nrobots: [{sensors: [{name: yaw}]}]", "s.yaml:2:28:", "choose another"},
        {"format: 1\nrobots: [{sensors: [{min: 2, max: 1}]}]", "s.yaml:2:35:", "greater"},
        {"format: 1\nrobots: [{sensors: [{beam: 200}]}]", "s.yaml:2:28:", "0 to 179"},
        {"format: 1\nname: a\nname: b", "s.yaml:3:1:", "line 2"},
        {"format: 1\npool: {radius: 2}", "s.yaml:2:7:", "'depth' is missing"},
        {"format: 1\npool: {size: [1, 2, 3\nname: x", "s.yaml:4:", "not valid YAML"},
        {"format: 1\nobstacles: [{shape: box, size: [1, 1, 1], colour: [0, 0, 0], color: 1}]",
         "s.yaml:2:", "keep one of the two"},
        {"format: 1\nrobots: [{model: otter, commands: [{set: {left: 1, left: 2}}]}]",
         "s.yaml:2:", "already given"},
        {"format: 1\npool: *nothing", "s.yaml:2:", "no anchor"},
        {"format: 1\n---\nformat: 1", "s.yaml:3:1:", "second document"},
        {"format: 1\n%a\xa6", "s.yaml:2:3:", "not UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1], cases[i][2]);
}

TEST(a_small_file_cannot_grow_huge_or_deep) {
    char text[4096] = "format: 1\na0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n";
    for (int i = 1; i < 20; i++)
        snprintf(text + strlen(text), 100, "a%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", i, i, i - 1,
                 i - 1, i - 1, i - 1);
    assert_refused(text, "s.yaml:", "too large");
    memset(text, '[', sizeof text - 1);
    assert_refused(text, "s.yaml:1:", "nested too deeply");
}

TEST(only_the_format_is_required) {
    Scene *scene = accepted("format: 1\nobstacles:\nrobots: [{sensors: [{}]}]");
    const SensorSpec *sensor = &scene->robots[0].sensors[0];
    ck_assert(scene->pool.shape == POOL_NONE && scene->seabed == INFINITY);
    ck_assert(sensor->min == 0.05 && sensor->width == 0 && sensor->noise.sigma == 0);
    scene_free(scene);
}

TEST(anchors_and_merges_fill_in_what_is_not_given) {
    Scene *scene =
        accepted("format: 1\nrobots:\n- sensors:\n  - &s {name: a, max: 7, beam: [2, 25]}\n"
                 "  - {name: b, <<: *s}");
    const SensorSpec *second = &scene->robots[0].sensors[1];
    ck_assert_str_eq(second->name, "b");
    ck_assert(second->max == 7 && second->height == 25 * DEGREE);
    scene_free(scene);
}

TEST(each_sensor_may_merge_the_one_before_and_more) {
    char text[4096] = "format: 1\nrobots:\n- sensors:\n  - &wide {beam: 9}\n  - &s1 {max: 7}\n";
    for (int i = 2; i < MOST_SENSORS; i++)
        snprintf(text + strlen(text), 100, "  - &s%d {<<: *s%d, <<: *wide}\n", i, i - 1);
    Scene *scene = accepted(text);
    const SensorSpec *last = &scene->robots[0].sensors[MOST_SENSORS - 1];
    ck_assert(last->max == 7 && last->width == 9 * DEGREE);
    scene_free(scene);
}

TEST(sound_speed_follows_the_water) {
    Scene *scene = accepted("format: 1\nwater: {temperature: 20, salinity: 0}");
    ASSERT_NEAR(scene->sound_speed, 1482.380, 0.03); // Marczak 1997
    scene_free(scene);
}

TEST(marks_line_ends_and_names_in_any_script_just_work) {
    Error error = {0};
    Scene *scene = scene_load(scratch_text("s.yaml", "\xef\xbb\xbf"
                                                     "format: 1\r\nname: Øresund 水槽\r\n# end"),
                              &error);
    ck_assert_msg(scene, "%s", error.text);
    ck_assert_str_eq(scene->name, "Øresund 水槽");
    scene_free(scene);
}

TEST(a_text_keeps_its_quotes_and_folds_its_lines) {
    const char *const cases[][2] = {{"{format: 1, name: Ann's '''''''''' é}", "Ann's '''''''''' é"},
                                    {"format: 1\nname: 'Ann''s'", "Ann's"},
                                    {"format: 1\nname: \"\\u00e9\\\\\"", "é\\"},
                                    {"format: 1\nname: two\n  lines", "two lines"},
                                    {"format: 1\nname: >-\n  two\n  lines\n", "two lines"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = accepted(cases[i][0]);
        ck_assert_str_eq(scene->name, cases[i][1]);
        scene_free(scene);
    }
}

TEST(every_built_in_scene_is_valid) {
    ck_assert_ptr_nonnull(scene_built_in("demo"));
    for (const BuiltIn *scene = BUILT_IN_SCENES; scene->name; scene++)
        scene_free(accepted(scene->text));
}
