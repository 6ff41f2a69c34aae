#include "shots.h"

#include "support/random.h"

static shot picture, other;
static const lmb_vec3 middle = {0, 0, 0};
static const uint8_t quarters[] = {200, 30, 30, 255, 30, 180, 30, 255, 30, 30, 220, 255, 128, 128, 64, 255};

static void take_desc(const lmb_mesh_desc *desc, lmb_material material) {
    lmb_stage *stage = new_stage();
    put_desc(stage, desc, material);
    take_last(stage, front_view(), &picture);
}

static void take_card(lmb_material material) {
    lmb_mesh_desc card = card_desc();
    take_desc(&card, material);
}

static lmb_material quartered(void) {
    lmb_material material = unlit(1, 1, 1);
    material.textures[LMB_TEXTURE_COLOR] = texture_of(2, 2, quarters);
    return material;
}

/* Which texel shows at the card's top left, top right, bottom left and bottom right. */
static void expect_quarters(int a, int b, int c, int d) {
    int texels[] = {a, b, c, d};
    for (int place = 0; place < 4; place++) {
        const uint8_t *texel = quarters + 4 * texels[place];
        expect_near_vec3(color_at(&picture, lmb_v3(place & 1 ? 0.5f : -0.5f, place & 2 ? -0.5f : 0.5f, 0)),
                         lmb_v3(texel[0], texel[1], texel[2]), 2);
    }
}

TEST(an_unlit_colour_comes_back_as_its_srgb_value) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 8; trial++) {
        lmb_vec3 color = random_vec3(&seed, 0, 1);
        take_card(unlit(color.x, color.y, color.z));
        expect_near_vec3(color_at(&picture, middle), encoded(color.x, color.y, color.z), 2);
    }
}

TEST(a_texture_keeps_its_colours_and_is_the_right_way_up) {
    take_card(quartered());
    expect_quarters(0, 1, 2, 3);
}

TEST(uv_transforms_and_wrapping_follow_gltf) {
    lmb_material material = quartered();
    lmb_texture *texture = &material.textures[LMB_TEXTURE_COLOR];
    texture->uv_offset[0] = 0.5f;
    take_card(material);
    expect_quarters(1, 0, 3, 2);
    texture->wrap_u = LMB_WRAP_CLAMP;
    take_card(material);
    expect_quarters(1, 1, 3, 3);
    texture->wrap_u = LMB_WRAP_MIRROR, texture->uv_offset[0] = 1;
    take_card(material);
    expect_quarters(1, 0, 3, 2);
    /* A quarter turn takes (u, v) to (v, -u), so the image turns clockwise. */
    *texture = (lmb_texture){.image = texture->image, .nearest = true, .uv_rotation = (float)LMB_PI / 2};
    take_card(material);
    expect_quarters(2, 0, 3, 1);
}

TEST(a_texture_reads_the_uv_set_that_it_names) {
    lmb_mesh_desc card = card_desc();
    card.attributes[LMB_UV0 + 3] = (lmb_array){(uint8_t[]){0, 0, 255, 0, 255, 255, 0, 255}, .type = LMB_U8_NORM};
    lmb_material material = quartered();
    material.textures[LMB_TEXTURE_COLOR].uv_set = 3;
    take_desc(&card, material);
    expect_quarters(2, 3, 0, 1);
}

TEST(a_distant_pattern_averages_its_light) {
    lmb_material material = unlit(1, 1, 1);
    lmb_texture *texture = &material.textures[LMB_TEXTURE_COLOR];
    *texture = texture_of(2, 1, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255});
    texture->uv_scale[0] = texture->uv_scale[1] = 777;
    take_card(material);
    for (int step = 0; step < 10; step++) expect_near(light_at(&picture, lmb_v3(0.07f * step, 0, 0)), 0.5, 0.02);
}

TEST(vertex_colours_multiply_the_material) {
    lmb_mesh_desc card = card_desc();
    lmb_vec3 tint = {0.5f, 1, 0.25f};
    card.attributes[LMB_COLOR] = (lmb_array){(lmb_vec3[]){tint, tint, tint, tint}, .components = 3};
    take_desc(&card, unlit(0.8f, 0.3f, 0.4f));
    expect_near_vec3(color_at(&picture, middle), encoded(0.4f, 0.3f, 0.1f), 2);
}

TEST(a_normal_map_lights_as_the_normal_it_stands_for) {
    static const uint8_t tilts[][4] = {
        {51, 128, 230, 255}, {204, 128, 230, 255}, {128, 204, 230, 255}, {128, 51, 230, 255}};
    float lights[4];
    for (int index = 0; index < 4; index++) {
        const uint8_t *texel = tilts[index];
        lmb_vec3 normal = lmb_v3_unit(lmb_v3(texel[0] - 127.5f, texel[1] - 127.5f, texel[2] - 127.5f));
        lmb_mesh_desc card = card_desc();
        card.attributes[LMB_NORMAL].data = (lmb_vec3[]){normal, normal, normal, normal};
        lmb_material material = matte(0.6f, 0.6f, 0.6f);
        take_desc(&card, material);
        lights[index] = light_at(&picture, middle);
        material.textures[LMB_TEXTURE_NORMAL] = texture_of(1, 1, texel);
        for (int tangents = 0; tangents < 2; tangents++) {
            card = card_desc();
            if (!tangents) card.attributes[LMB_TANGENT].data = NULL;
            take_desc(&card, material);
            expect_near(light_at(&picture, middle), lights[index], 0.03);
        }
    }
    expect(lights[0] > lights[1] + 0.1f && lights[2] > lights[3] + 0.1f); /* The key light is left and above. */
}

TEST(metal_and_roughness_are_read_from_blue_and_green) {
    lmb_material material = matte(0.9f, 0.6f, 0.2f);
    material.metallic = 0.8f, material.roughness = 0.2f;
    lmb_stage *stage = new_stage();
    put_ball(stage, middle, 1, material);
    take_last(stage, front_view(), &other);
    expect(light_at(&other, lmb_v3(0.5f, -0.5f, 0.7f)) > 0.05f); /* Away from the key, metal still reflects the room. */
    material.metallic = material.roughness = 1;
    material.textures[LMB_TEXTURE_METALLIC_ROUGHNESS] = texture_of(1, 1, (uint8_t[]){0, 51, 204, 255});
    put_ball(stage = new_stage(), middle, 1, material);
    take_last(stage, front_view(), &picture);
    expect(count_differences(&picture, &other, 1) == 0);
}

TEST(occlusion_leaves_only_what_is_emitted_on_a_side_away_from_the_key) {
    lmb_mesh_desc card = card_desc();
    lmb_vec3 away = {0.6f, -0.8f, 0};
    card.attributes[LMB_NORMAL].data = (lmb_vec3[]){away, away, away, away};
    lmb_material material = matte(1, 1, 1);
    material.emissive = lmb_v3(1, 1, 1);
    material.textures[LMB_TEXTURE_EMISSIVE] = texture_of(2, 2, quarters);
    material.textures[LMB_TEXTURE_OCCLUSION] = texture_of(1, 1, (uint8_t[]){0, 255, 255, 255});
    take_desc(&card, material);
    expect_quarters(0, 1, 2, 3);
}

TEST(a_mask_cuts_at_its_cutoff_and_opaque_ignores_alpha) {
    lmb_material material = unlit(1, 1, 1);
    material.textures[LMB_TEXTURE_COLOR] = texture_of(2, 1, (uint8_t[]){255, 0, 0, 170, 255, 0, 0, 185});
    material.alpha_cutoff = 0.7f;
    take_card(material);
    expect_near_vec3(color_at(&picture, lmb_v3(-0.5f, 0, 0)), encoded(1, 0, 0), 1);
    material.alpha_mode = LMB_ALPHA_MASK;
    take_card(material);
    expect_near_vec3(color_at(&picture, lmb_v3(-0.5f, 0, 0)), color_at(&picture, lmb_v3(-1.2f, 0, 0)), 0);
    expect_near_vec3(color_at(&picture, lmb_v3(0.5f, 0, 0)), encoded(1, 0, 0), 1);
}

TEST(blended_parts_mix_light_from_far_to_near_in_any_order) {
    lmb_material layers[] = {unlit(0, 0, 1), unlit(0, 1, 0), unlit(1, 0, 0)};
    for (int layer = 1; layer < 3; layer++) layers[layer].alpha_mode = LMB_ALPHA_BLEND, layers[layer].color.w = 0.6f;
    for (int first = 0; first < 3; first++) {
        lmb_stage *stage = new_stage();
        for (int layer = first; layer < first + 3; layer++) put_card(stage, 0.3f * (layer % 3), layers[layer % 3]);
        take_last(stage, front_view(), &picture);
        expect_near_vec3(color_at(&picture, middle), encoded(0.6f, 0.4f * 0.6f, 0.4f * 0.4f), 3);
    }
}

TEST(a_back_face_is_lit_as_a_front_would_be_or_else_culled) {
    lmb_material material = matte(0.8f, 0.2f, 0.2f);
    take_card(material);
    other = picture;
    for (int double_sided = 0; double_sided < 2; double_sided++) {
        soup card = {0};
        soup_add_sheet(&card, middle, lmb_v3(-2, 0, 0), lmb_v3(0, 2, 0), 1, 1);
        material.double_sided = double_sided;
        lmb_stage *stage = new_stage();
        put_soup(stage, &card, material);
        take_last(stage, front_view(), &picture);
        expect_near_vec3(color_at(&picture, middle), color_at(&other, lmb_v3(double_sided ? 0 : 1.2f, 0, 0)), 1);
    }
}

TEST(a_mesh_without_normals_is_shaded_flat) {
    take_card(matte(0.5f, 0.5f, 0.5f));
    other = picture;
    lmb_mesh_desc card = card_desc();
    card.attributes[LMB_NORMAL].data = card.attributes[LMB_TANGENT].data = NULL;
    take_desc(&card, matte(0.5f, 0.5f, 0.5f));
    expect(count_differences(&picture, &other, 1) == 0);
}

TEST(lines_and_points_are_drawn_and_not_filled) {
    lmb_mesh_desc card = card_desc();
    card.attributes[LMB_NORMAL].data = card.attributes[LMB_TANGENT].data = NULL;
    card.topology = LMB_LINE_LOOP;
    take_desc(&card, matte(1, 1, 1));
    expect(light_at(&picture, lmb_v3(-1, 0, 0)) > 0.6f && light_at(&picture, middle) < 0.4f);
    card.topology = LMB_POINTS;
    take_desc(&card, matte(1, 1, 1));
    expect(light_at(&picture, lmb_v3(-1, 1, 0)) > 0.9f && light_at(&picture, lmb_v3(-1, 0, 0)) < 0.4f);
}

TEST(edges_are_anti_aliased) {
    lmb_stage *stage = new_stage();
    put_card(stage, -1, unlit(0, 0, 0));
    put_ball(stage, middle, 0.6f, unlit(1, 1, 1));
    take_last(stage, front_view(), &picture);
    int mixed = 0;
    for (int row = 30; row < SHOT_SIDE - 30; row++) {
        for (int column = 30; column < SHOT_SIDE - 30; column++) {
            int value = picture.pixels[row][column][0];
            expect(value == 0 || value >= encoded(0.12f, 0, 0).x); /* One sample in eight, mixed as light. */
            mixed += value > 0 && value < 255;
        }
    }
    expect_between(mixed, 120, 400); /* The outline is 240 pixels long. */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unlit_colour_comes_back_as_its_srgb_value),
        cmocka_unit_test(a_texture_keeps_its_colours_and_is_the_right_way_up),
        cmocka_unit_test(uv_transforms_and_wrapping_follow_gltf),
        cmocka_unit_test(a_texture_reads_the_uv_set_that_it_names),
        cmocka_unit_test(a_distant_pattern_averages_its_light),
        cmocka_unit_test(vertex_colours_multiply_the_material),
        cmocka_unit_test(a_normal_map_lights_as_the_normal_it_stands_for),
        cmocka_unit_test(metal_and_roughness_are_read_from_blue_and_green),
        cmocka_unit_test(occlusion_leaves_only_what_is_emitted_on_a_side_away_from_the_key),
        cmocka_unit_test(a_mask_cuts_at_its_cutoff_and_opaque_ignores_alpha),
        cmocka_unit_test(blended_parts_mix_light_from_far_to_near_in_any_order),
        cmocka_unit_test(a_back_face_is_lit_as_a_front_would_be_or_else_culled),
        cmocka_unit_test(a_mesh_without_normals_is_shaded_flat),
        cmocka_unit_test(lines_and_points_are_drawn_and_not_filled),
        cmocka_unit_test(edges_are_anti_aliased),
    };
    return cmocka_run_group_tests(tests, open_renderer, close_renderer);
}
