#include "scene/setting.h"
#include "support/suite.h"

#include <stdlib.h>

static const char SCENE[] =
    "format: 1\n"
    "water: {}\n"
    "obstacles:\n"
    "  - &rock {name: rock, shape: sphere, radius: 1, position: [1, 2, 3]}\n"
    "  - {<<: *rock, name: rock.2}\n"
    "  - name: \"0\"\n"
    "    shape: sphere\n"
    "    radius: 3\n";

static Scene *with(const char *setting) {
    Error error = {0};
    Scene *scene = scene_parse_with("s.yaml", SCENE, &setting, 1, &error);
    ck_assert_msg(scene, "%s", error.text);
    return scene;
}

static const char *complaint(const char *setting) {
    static Error error;
    ck_assert_ptr_null(scene_parse_with("s.yaml", SCENE, &setting, 1, &error));
    return error.text;
}

static void expect_ys(const char *setting, double first, double second, double third) {
    Scene *scene = with(setting);
    const double wanted[] = {first, second, third};
    for (size_t i = 0; i < 3; i++)
        ASSERT_NEAR(scene->obstacles[i].pose.position.y, wanted[i], 1e-12);
    scene_free(scene);
}

TEST(a_setting_changes_one_place_though_an_alias_shares_it) {
    expect_ys("obstacles.rock.position.y=7", 7, 2, 0);
    expect_ys("obstacles[1].position[1]=7", 2, 7, 0);
}

TEST(a_name_may_hold_dots_and_comes_before_a_number) {
    expect_ys("obstacles.rock.2.position.1=7", 2, 7, 0);
    expect_ys("obstacles.0.position=[0, 7, 0]", 2, 2, 7);
}

TEST(a_star_is_every_item) {
    expect_ys("obstacles.*.position=[0, 7, 0]", 7, 7, 7);
}

TEST(absent_keys_are_added) {
    Scene *scene = with("water.sound_speed=1444");
    ASSERT_NEAR(scene->sound_speed, 1444, 1e-9);
    scene_free(scene);
    scene = with("seabed.depth=12");
    ASSERT_NEAR(scene->seabed, 12, 1e-9);
    scene_free(scene);
}

TEST(complaints_keep_the_places_of_the_file) {
    ASSERT_CONTAINS(complaint("obstacles.2.radius=-1"), "s.yaml:8:13: ");
    ASSERT_CONTAINS(complaint("obstacles.rokc.radius=1"), "did you mean 'rock'");
    ASSERT_CONTAINS(complaint("obstacles.rock.position.3=1"), "it has 3, numbered from 0");
    ASSERT_CONTAINS(complaint("obstacles.rock.radius.x=1"), "'obstacles.rock.radius' is one value");
    ASSERT_CONTAINS(complaint("water.current.y=1"), "no list at 'water.current'");
    ASSERT_CONTAINS(complaint("water..current=1"), "is not PATH=VALUE");
    ASSERT_CONTAINS(complaint("name=[a"), "not valid YAML");
}
