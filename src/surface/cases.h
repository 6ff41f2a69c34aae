/* The triangles that marching cubes puts in a cell, for each choice of the corners that are inside.
 *
 * Bit a of a corner's number is set on the high side of axis a. An edge is named by its low corner + 8 × its axis. */
#ifndef LMB_SURFACE_CASES_H
#define LMB_SURFACE_CASES_H

#include <stdint.h>

enum { LMB_CASE_COUNT = 256, LMB_EDGE_NAMES = 24, LMB_MOST_CASE_TRIANGLES = 5 };

typedef struct lmb_cell_case {
    uint8_t triangle_count;
    uint8_t edges[3 * LMB_MOST_CASE_TRIANGLES];
} lmb_cell_case;

void lmb_derive_cases(lmb_cell_case cases[LMB_CASE_COUNT]);

#endif
