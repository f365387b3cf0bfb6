#include "support/suite.h"
#include "viewer/draw/models.h"

// Only a closed surface that faces outwards gives its volume.
static double volume_of(const Mesh *model) {
    double volume = 0;
    for (size_t i = 0; i < model->triangle_count; i++) {
        Vec3 corners[3];
        for (size_t j = 0; j < 3; j++)
            corners[j] = mesh_vertex(model, 2 * (size_t)model->triangles[i][j]);
        volume += vec_dot(corners[0], vec_cross(corners[1], corners[2])) / 6;
    }
    return volume;
}

TEST(each_form_is_closed_and_faces_outwards_at_every_level) {
    const double volumes[FORMS] = {PI / 6, 1, PI / 4};
    for (Form form = FORM_SPHERE; form < FORMS; form++)
        for (size_t level = 0; level < DETAIL_LEVELS; level++) {
            Mesh model = model_of_form(form, level);
            ck_assert_double_le(volume_of(&model), volumes[form] + 1e-6);
            ck_assert_double_gt(volume_of(&model), volumes[form] * (level == 0 ? 0.99 : 0.6));
            mesh_free(&model);
        }
}

TEST(a_speck_gets_few_triangles_and_a_near_thing_many) {
    Mesh speck = model_of_form(FORM_SPHERE, model_level(6));
    Mesh near = model_of_form(FORM_SPHERE, model_level(1000));
    ck_assert_uint_lt(speck.triangle_count, 30);
    ck_assert_uint_gt(near.triangle_count, 2000);
    mesh_free(&speck);
    mesh_free(&near);
}
