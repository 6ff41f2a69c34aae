/* The whole core library. File formats are in <limber/io.h> and drawing is in <limber/gl.h>.
 *
 * These rules hold for every function of all three, and its own comment gives what they leave open. docs/api.md has
 * them in full, with the naming scheme and what later releases keep.
 *
 * Units are metres, kilograms, seconds and radians. Space is right-handed with y up, as in glTF. Text is UTF-8.
 *
 * Descs. Name the fields of a `..._desc` that you care about; the rest stay zero and take their defaults. Nothing that
 * you pass has to outlive the call, except a context and what a comment names.
 *
 * Ownership. What you get from a call that can fail is yours: drop it with its type's `destroy` or `unref`. Any other
 * pointer is lent, until its owner is changed or dropped. Whatever needs a mesh, image, clip, model or rest shape takes
 * a reference of its own.
 *
 * Ids. An id whose `generation` is 0 is "none", and that of a removed thing is stale. Given either, a call that can
 * fail does, and any other does nothing or returns zero, unless a comment gives "none" a meaning.
 *
 * Failure. Only a call that takes an `lmb_error` can fail. It returns false or NULL and leaves its objects as they
 * were. NULL is allowed for an error, a context, the place for a new id, a name in a desc, a list whose count is 0, and
 * in `destroy`, `ref` and `unref`; elsewhere, only where a comment says so.
 *
 * Threads. A call only reads what it takes as `const`, so any number of those may run at once. A call that takes an
 * object without `const` must have it to itself. Separate objects need no locks, nor do `ref` and `unref`. */
#ifndef LIMBER_LIMBER_H
#define LIMBER_LIMBER_H

#include <limber/anim.h>
#include <limber/bake.h>
#include <limber/base.h>
#include <limber/colliders.h>
#include <limber/deform.h>
#include <limber/flipbook.h>
#include <limber/fluid.h>
#include <limber/math.h>
#include <limber/md2_character.h>
#include <limber/mesh.h>
#include <limber/mixer.h>
#include <limber/play.h>
#include <limber/rig.h>
#include <limber/scene.h>
#include <limber/skinned.h>
#include <limber/snapshot.h>
#include <limber/soft.h>
#include <limber/springs.h>
#include <limber/stage.h>
#include <limber/surface.h>
#include <limber/tearing.h>

#endif
