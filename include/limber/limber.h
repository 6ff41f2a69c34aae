/* The whole core library. File formats are in <limber/io.h> and drawing is in <limber/gl.h>.
 *
 * Units are metres, kilograms, seconds and radians. Space is right-handed with y up, as in glTF.
 *
 * A `..._desc` struct is filled by naming the fields you care about; the rest stay zero and take their defaults.
 * Nothing it points to has to outlive the call, except the context. A call that takes an `lmb_error` returns false or
 * NULL on failure and leaves things as they were; the error may be NULL. */
#ifndef LIMBER_LIMBER_H
#define LIMBER_LIMBER_H

#include <limber/anim.h>
#include <limber/bake.h>
#include <limber/base.h>
#include <limber/character.h>
#include <limber/colliders.h>
#include <limber/deform.h>
#include <limber/flipbook.h>
#include <limber/fluid.h>
#include <limber/math.h>
#include <limber/mesh.h>
#include <limber/mixer.h>
#include <limber/offload.h>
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
