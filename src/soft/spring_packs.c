/* Bones side by side in packs. */
#include "soft/spring_state.h"

#include <string.h>

/* In floats. */
static size_t first_number(const lmb_springs *springs, uint32_t bone, size_t size) {
    uint32_t lane = bone & (springs->pose->lanes - 1);
    return (bone - lane) * (size / sizeof(float)) + lane;
}

void lmb_spring_read(const lmb_springs *springs, const void *packs, uint32_t bone, void *record, size_t size) {
    const float *from = (const float *)packs + first_number(springs, bone, size);
    for (size_t at = 0, lanes = springs->pose->lanes; at < size; at += sizeof *from)
        memcpy((char *)record + at, from + at / sizeof *from * lanes, sizeof *from);
}

void lmb_spring_write(const lmb_springs *springs, void *packs, uint32_t bone, const void *record, size_t size) {
    uint32_t slot = springs->seats[bone].slot;
    for (; bone < springs->bone_count && springs->seats[bone].slot == slot; bone++) {
        float *to = (float *)packs + first_number(springs, bone, size);
        for (size_t at = 0, lanes = springs->pose->lanes; at < size; at += sizeof *to)
            memcpy(to + at / sizeof *to * lanes, (const char *)record + at, sizeof *to);
    }
}

static uint64_t lanes_taken(const lmb_springs *springs, const uint32_t *level_sizes, uint32_t lanes) {
    uint64_t packs = 0;
    for (uint32_t level = 0; level < springs->level_count; level++) packs += (level_sizes[level] + lanes - 1) / lanes;
    return packs * lanes;
}

void lmb_springs_pick_kernels(lmb_springs *springs, const uint32_t *level_sizes) {
    lmb_simd simd = lmb_context_simd(springs->arena.context);
    uint64_t most = lanes_taken(springs, level_sizes, 4) * 3 / 2;
    if (simd == LMB_SIMD_AVX512 && lanes_taken(springs, level_sizes, 16) > most) simd = LMB_SIMD_AVX2;
    if (simd == LMB_SIMD_AVX2 && lanes_taken(springs, level_sizes, 8) > most) simd = LMB_SIMD_SSE2;
    springs->pose = LMB_PICK_SIMD(lmb_spring_pose_kernels, simd);
    springs->motion = LMB_PICK_SIMD(lmb_spring_motion_kernels, simd);
    springs->contact = LMB_PICK_SIMD(lmb_spring_contact_kernels, simd);
}

/* A VRM's chains each have a list of their own, and most are alike. */
static bool meet_alike(const lmb_springs *springs, uint32_t first_bone, uint32_t second_bone) {
    const lmb_spring_joint *a = lmb_spring_joint_of(springs, first_bone),
                           *b = lmb_spring_joint_of(springs, second_bone);
    if (!a->picks_colliders || !b->picks_colliders) return a->picks_colliders == b->picks_colliders;
    const uint32_t *picks = springs->rig.picks;
    return a->pick_count == b->pick_count &&
           (!a->pick_count || a->first_pick == b->first_pick ||
            memcmp(picks + a->first_pick, picks + b->first_pick, a->pick_count * sizeof *picks) == 0);
}

static void form_pack_parties(lmb_springs *springs, uint32_t first) {
    lmb_spring_seat *seats = springs->seats + first;
    uint32_t lanes = springs->pose->lanes, last_party = 0;
    seats[0].next_party = (uint8_t)lanes;
    for (uint32_t lane = 1; lane < lanes && seats[lane].slot != seats[lane - 1].slot; lane++) {
        uint32_t party = 0;
        while (party < lanes && !meet_alike(springs, first + party, first + lane)) party = seats[party].next_party;
        if (party == lanes) {
            seats[last_party].next_party = (uint8_t)lane;
            seats[lane].next_party = (uint8_t)lanes;
            party = last_party = lane;
        }
        lmb_spring_bone bone;
        lmb_spring_read(springs, springs->bones, first + lane, &bone, sizeof bone);
        bone.party = (float)party;
        lmb_spring_write(springs, springs->bones, first + lane, &bone, sizeof bone);
    }
}

void lmb_springs_form_parties(lmb_springs *springs) {
    for (uint32_t first = 0; first < springs->bone_count; first += springs->pose->lanes)
        form_pack_parties(springs, first);
}
