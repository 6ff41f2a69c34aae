#include "io/pcx.h"

#include <string.h>

/* Places in the header. */
enum { ENCODING = 2, BITS, X_MIN, Y_MIN = 6, X_MAX = 8, Y_MAX = 10, SMALL_PALETTE = 16, PLANES = 65, LINE_SIZE };
enum { MAGIC = 10, HEADER_SIZE = 128, PALETTE_MARK = 12, PALETTE_SIZE = 768, RUN_MARK = 0xC0, RGBA = 4 };

/* Runs cross the ends of lines in real files, so the pixel data are one stream. */
typedef struct stream {
    const lmb_pcx *pcx;
    const uint8_t *next;
    size_t repeats;
    uint8_t value;
} stream;

/* Gives the next row's planes, or skips them if `row` is NULL. False if the data end first. */
static bool read_row(stream *from, uint8_t *row) {
    const lmb_pcx *pcx = from->pcx;
    for (size_t done = 0, size = (size_t)pcx->planes * pcx->line_size; done < size;) {
        if (!from->repeats) {
            bool is_run = from->next < pcx->end && pcx->has_runs && *from->next >= RUN_MARK;
            from->repeats = is_run ? (size_t)(*from->next++ - RUN_MARK) : 1;
            if (from->next == pcx->end) return false;
            from->value = *from->next++;
        }
        size_t count = from->repeats < size - done ? from->repeats : size - done;
        if (row) memset(row + done, from->value, count);
        from->repeats -= count;
        done += count;
    }
    return true;
}

static bool read_layout(const uint8_t *header, lmb_pcx *pcx, lmb_error *error) {
    int width = lmb_little_u16(header + X_MAX) - lmb_little_u16(header + X_MIN) + 1;
    int height = lmb_little_u16(header + Y_MAX) - lmb_little_u16(header + Y_MIN) + 1;
    if (width < 1 || height < 1)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "its PCX header gives a size of %d x %d pixels", width, height);
    if (header[ENCODING] > 1)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "its PCX encoding is %u; expected 0 or 1", header[ENCODING]);
    uint32_t bits = header[BITS], planes = header[PLANES], depth = bits * planes;
    if (bits == 8 ? planes == 0 || planes == 2 || planes > RGBA : depth == 0 || depth > 4 || bits == 3)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED,
                        "its PCX pixels have %u planes of %u bits; expected 1, 3 or 4 of 8 bits, or up to 16 colours",
                        planes, bits);
    *pcx = (lmb_pcx){.width = (uint32_t)width,
                     .height = (uint32_t)height,
                     .bits = bits,
                     .planes = planes,
                     .line_size = lmb_little_u16(header + LINE_SIZE),
                     .has_runs = header[ENCODING]};
    return 8 * pcx->line_size >= pcx->width * bits ||
           LMB_FAIL(error, LMB_ERROR_FORMAT, "its PCX lines have %u bytes, too few for %d pixels", pcx->line_size,
                    width);
}

/* `after` is where the pixel data turned out to end. */
static bool find_palette(lmb_bytes file, const uint8_t *after, lmb_pcx *pcx, lmb_error *error) {
    static const uint8_t black_and_white[] = {0, 0, 0, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    if (pcx->bits < 8) {
        pcx->palette = file.data + SMALL_PALETTE;
        if (pcx->bits * pcx->planes == 1 && memcmp(pcx->palette, pcx->palette + 3, 3) == 0)
            pcx->palette = black_and_white;
    } else if (pcx->planes == 1) {
        if (pcx->end - after <= PALETTE_SIZE || pcx->end[-PALETTE_SIZE - 1] != PALETTE_MARK)
            return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is cut short or damaged: it does not end with a PCX palette");
        pcx->palette = pcx->end - PALETTE_SIZE;
    }
    return true;
}

bool lmb_pcx_parse(lmb_bytes file, lmb_pcx *pcx, lmb_error *error) {
    if (file.size && file.data[0] != MAGIC)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is not a PCX image: its first byte is not %d", MAGIC);
    if (file.size < HEADER_SIZE)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is cut short: a PCX header takes %d bytes, but it has %zu",
                        HEADER_SIZE, file.size);
    if (!read_layout(file.data, pcx, error)) return false;
    pcx->start = file.data + HEADER_SIZE;
    pcx->end = file.data + file.size;
    stream from = {.pcx = pcx, .next = pcx->start};
    for (uint32_t y = 0; y < pcx->height; y++)
        if (!read_row(&from, NULL))
            return LMB_FAIL(error, LMB_ERROR_FORMAT, "it is cut short: its PCX pixels end in row %u of %u", y + 1,
                            pcx->height);
    return find_palette(file, from.next, pcx, error);
}

static void convert_pixel(const lmb_pcx *pcx, const uint8_t *row, uint32_t x, uint8_t *pixel) {
    uint32_t bit = x * pcx->bits, mask = (1u << pcx->bits) - 1, index = 0;
    pixel[3] = UINT8_MAX;
    for (uint32_t plane = 0; plane < pcx->planes; plane++) {
        uint32_t value = row[plane * pcx->line_size + bit / 8] >> (8 - pcx->bits - bit % 8) & mask;
        if (!pcx->palette) pixel[plane] = (uint8_t)value;
        index |= value << plane * pcx->bits;
    }
    if (pcx->palette) memcpy(pixel, pcx->palette + (size_t)3 * index, 3);
}

uint8_t *lmb_pcx_decode(const lmb_context *context, const lmb_pcx *pcx, lmb_error *error) {
    uint8_t *row = lmb_allocate(context, pcx->planes, pcx->line_size, error);
    uint8_t *pixels = row ? lmb_allocate(context, pcx->height, (size_t)RGBA * pcx->width, error) : NULL;
    stream from = {.pcx = pcx, .next = pcx->start};
    for (size_t y = 0; pixels && y < pcx->height; y++) {
        read_row(&from, row);
        for (uint32_t x = 0; x < pcx->width; x++) convert_pixel(pcx, row, x, pixels + RGBA * (y * pcx->width + x));
    }
    lmb_free(context, row);
    return pixels;
}
