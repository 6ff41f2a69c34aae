/* Small models for the tool to read, written to the scratch folder. */
#ifndef TEST_APP_MODELS_H
#define TEST_APP_MODELS_H

/* A lopsided closed lump, about 2 units across times `scale`, well away from the origin. */
void write_lump(const char *name, double scale);

/* A group setup for cmocka, which writes:
 *   lump.obj     the lump at scale 1
 *   boxes.obj    the unit cubes "low", from the point 0, 1, 0, and "high", from 3, 2, 0
 *   slider.gltf  the triangle "sail" under "mast"; the clip "Slide" moves it 2 along x in 0.5 s, and "Rise" along y */
int write_models(void **state);

/* Writes JSON that is given with ' for ". */
void write_json(const char *name, const char *quoted);

#endif
