/* The colours present are split into boxes, always cutting the one with the most squared error (Wan, Prusinkiewicz and
 * Wong 1990, "Variance-based color image quantization for frame buffer display"). Each colour is then shown as a mix of
 * its nearest entry and one on its other side. */
#include "io/picture/palette.h"

#include <limits.h>
#include <string.h>

enum { MOST_SHADES = 1 << 15, SLOT_BITS = 17, DITHER_LEVELS = 64 };

/* A colour that occurs in the picture. */
typedef struct shade {
    uint8_t rgb[3];
    uint8_t nearest, other, mix; /* It shows as `other` in `mix` of every DITHER_LEVELS pixels. */
    uint32_t pixel_count;
} shade;

typedef struct box {
    uint32_t first, end; /* In `order`. */
    double mean[3], error;
    int widest_channel;
} box;

typedef struct lmb_histogram {
    shade shades[MOST_SHADES];
    uint16_t order[MOST_SHADES];
    uint16_t slots[1 << SLOT_BITS]; /* A hash table of shades, counted from 1. */
    uint32_t shade_count;
    int dropped_bits; /* Of each channel, when there are too many colours to tell apart. */
} histogram;

bool lmb_palette_init(lmb_palette *palette, lmb_arena *arena, lmb_error *error) {
    palette->histogram = lmb_arena_allocate(arena, 1, sizeof(histogram), error);
    return palette->histogram != NULL;
}

/* The slot that holds the pixel's shade, or the empty one where it belongs. Also writes the shade's colour. */
static uint16_t *find_slot(histogram *found, const uint8_t *pixel, uint8_t rgb[3]) {
    int bits = found->dropped_bits;
    for (int c = 0; c < 3; c++) rgb[c] = (uint8_t)(pixel[c] >> bits << bits | 1 << bits >> 1);
    uint32_t slot = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) * 0x9E3779B1u >> (32 - SLOT_BITS);
    while (found->slots[slot] && memcmp(found->shades[found->slots[slot] - 1].rgb, rgb, 3) != 0)
        slot = (slot + 1) % (1u << SLOT_BITS);
    return &found->slots[slot];
}

/* False if there are too many. */
static bool count_shades(histogram *found, const uint8_t *pixels, const uint8_t *chosen, size_t count) {
    memset(found->slots, 0, sizeof found->slots);
    found->shade_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!chosen[i]) continue;
        shade fresh = {0};
        uint16_t *slot = find_slot(found, pixels + 4 * i, fresh.rgb);
        if (!*slot) {
            if (found->shade_count == MOST_SHADES) return false;
            found->order[found->shade_count] = (uint16_t)found->shade_count;
            found->shades[found->shade_count++] = fresh;
            *slot = (uint16_t)found->shade_count;
        }
        found->shades[*slot - 1].pixel_count++;
    }
    return true;
}

static box measure_box(const histogram *found, uint32_t first, uint32_t end) {
    double weight = 0, sum[3] = {0}, squares[3] = {0}, widest = 0;
    for (uint32_t i = first; i < end; i++) {
        const shade *member = &found->shades[found->order[i]];
        weight += member->pixel_count;
        for (int c = 0; c < 3; c++) {
            double weighted = (double)member->pixel_count * member->rgb[c];
            sum[c] += weighted;
            squares[c] += weighted * member->rgb[c];
        }
    }
    /* The sums are exact, so a channel that does not vary has no error at all and is never cut. */
    box measured = {.first = first, .end = end};
    for (int c = 0; c < 3; c++) {
        measured.mean[c] = sum[c] / weight;
        double error = squares[c] - sum[c] * measured.mean[c];
        measured.error += error;
        if (error > widest) widest = error, measured.widest_channel = c;
    }
    return measured;
}

/* Moves the shades up to the mean of the widest channel to the front, and returns where the rest begin. */
static uint32_t cut_box(histogram *found, const box *whole) {
    uint32_t middle = whole->first;
    for (uint32_t i = whole->first; i < whole->end; i++) {
        uint16_t member = found->order[i];
        if (found->shades[member].rgb[whole->widest_channel] > whole->mean[whole->widest_channel]) continue;
        found->order[i] = found->order[middle];
        found->order[middle++] = member;
    }
    return middle;
}

static void choose_colors(lmb_palette *palette) {
    histogram *found = palette->histogram;
    box boxes[LMB_PALETTE_SIZE] = {measure_box(found, 0, found->shade_count)};
    uint32_t count = 1;
    while (count < LMB_PALETTE_SIZE) {
        box *worst = boxes;
        for (uint32_t i = 1; i < count; i++)
            if (boxes[i].error > worst->error) worst = &boxes[i];
        if (worst->error <= 0) break;
        uint32_t middle = cut_box(found, worst);
        boxes[count++] = measure_box(found, middle, worst->end);
        *worst = measure_box(found, worst->first, middle);
    }
    for (uint32_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++) palette->colors[i][c] = (uint8_t)(boxes[i].mean[c] + 0.5);
    palette->color_count = count;
}

static int dot(const int a[3], const int b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static void subtract(const uint8_t a[3], const uint8_t b[3], int difference[3]) {
    for (int c = 0; c < 3; c++) difference[c] = a[c] - b[c];
}

static uint8_t nearest_color(const lmb_palette *palette, const uint8_t rgb[3]) {
    int least = INT_MAX, miss[3];
    uint8_t nearest = 0;
    for (uint32_t i = 0; i < palette->color_count; i++) {
        subtract(rgb, palette->colors[i], miss);
        if (dot(miss, miss) < least) least = dot(miss, miss), nearest = (uint8_t)i;
    }
    return nearest;
}

/* Mixing in a share t of a colour `step` away leaves an error of |miss - t step|² on average, and adds grain of
 * t (1 - t) |step|². The eye blurs most grain away, but without its cost far colours would speckle smooth areas. */
static void choose_mix(const lmb_palette *palette, shade *wanted) {
    const float grain_cost = 0.08f;
    wanted->nearest = nearest_color(palette, wanted->rgb);
    int miss[3], step[3];
    subtract(wanted->rgb, palette->colors[wanted->nearest], miss);
    float best_gain = 0;
    for (uint32_t i = 0; i < palette->color_count; i++) {
        subtract(palette->colors[i], palette->colors[wanted->nearest], step);
        if (dot(miss, step) <= 0) continue;
        float along = (float)dot(miss, step), share = along / (float)dot(step, step);
        float gain = along * (share - grain_cost * (1 - share));
        if (gain <= best_gain) continue;
        best_gain = gain;
        wanted->other = (uint8_t)i;
        wanted->mix = (uint8_t)(share * DITHER_LEVELS);
    }
}

void lmb_palette_fit(lmb_palette *palette, const uint8_t *pixels, const uint8_t *chosen, size_t count) {
    histogram *found = palette->histogram;
    found->dropped_bits = 0;
    while (!count_shades(found, pixels, chosen, count)) found->dropped_bits++;
    palette->color_count = 0;
    if (found->shade_count) choose_colors(palette);
    for (uint32_t i = 0; i < found->shade_count; i++) choose_mix(palette, &found->shades[i]);
}

/* Bayer's 8 × 8 matrix. */
static uint32_t dither_threshold(uint32_t x, uint32_t y) {
    uint32_t threshold = 0;
    for (int bit = 0; bit < 3; bit++) threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return threshold;
}

uint8_t lmb_palette_index(const lmb_palette *palette, const uint8_t *pixel, uint32_t x, uint32_t y) {
    uint8_t rgb[3];
    const shade *shown = &palette->histogram->shades[*find_slot(palette->histogram, pixel, rgb) - 1];
    return dither_threshold(x, y) < shown->mix ? shown->other : shown->nearest;
}
