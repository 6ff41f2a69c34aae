import { checkChoice, checkOptions, countOf, refuse, refuseUnknown } from './checks.js';
import type { Pointer } from './exports.js';
import { Owned } from './owned.js';
import {
  check, context, copyFloats, copyWords, core, enumerator, failure, getFloats, layoutOf, temporary, withTemporaries, wordAt,
} from './runtime.js';
import { influenceFields } from './skinner.js';
import { desc, type Fields, fill, trueZero } from './structs.js';

/** A mesh to make soft. It need not be watertight, and its vertices keep their order. */
export interface SurfaceOptions {
  kind: 'jelly' | 'cloth' | 'balloon';
  /** Three numbers a vertex, in metres. */
  positions: ArrayLike<number>;
  /** Three vertices each. */
  triangles: ArrayLike<number>;
  /** Three numbers a vertex, and four for tangents. They turn with the surface. */
  normals?: ArrayLike<number>;
  tangents?: ArrayLike<number>;
  /** For jelly, the side of its cage's cells. The default gives several hundred cells. */
  cellSize?: number;
}

/** Your own particles and constraints. Rest lengths, angles and volumes are measured from the positions. */
export interface ParticlesOptions {
  /** Three numbers a particle, in metres. */
  positions: ArrayLike<number>;
  /** kg each. By default the material decides. */
  masses?: ArrayLike<number>;
  /** Two particles each, kept at their distance. */
  edges?: ArrayLike<number>;
  /** Four each: an edge's ends, then the far corners of the triangles on either side. */
  bends?: ArrayLike<number>;
  /** Four each: elastic cells that also hold their volume. */
  tetrahedra?: ArrayLike<number>;
  /** Three each: the surface that air pushes on and that holds pressure in. */
  triangles?: ArrayLike<number>;
}

export interface SkinnedPart {
  /** The bind pose: three numbers a vertex. */
  positions: ArrayLike<number>;
  triangles: ArrayLike<number>;
  /** Both or neither, with the same number for each vertex. A part without them follows `firstJoint` alone. */
  boneIndices?: ArrayLike<number>;
  boneWeights?: ArrayLike<number>;
  /** The joint that its bone index 0 means. */
  firstJoint?: number;
  /** One number a vertex. It multiplies the softness of flesh, and takes cloth from 0, pinned, to 1, free. */
  softness?: ArrayLike<number>;
}

/** Flesh or worn cloth on your own skeleton. */
export interface SkinOptions {
  kind: 'flesh' | 'cloth';
  parts: readonly SkinnedPart[];
  /** For cloth: the parts that it hangs on and keeps out of. */
  wearer?: readonly SkinnedPart[];
  /** The pose at which it is built: each joint's transform × its inverse bind matrix, as 16 numbers by columns. They
   *  take the parts to metres in the body's own space. */
  restJoints: ArrayLike<number>;
  /** Both or neither: three numbers for each joint at rest, in the body's space, and its parent or -1. */
  jointPositions?: ArrayLike<number>;
  jointParents?: ArrayLike<number>;
  /** Where several joints follow one bone: for each joint, the first that does. */
  jointBones?: ArrayLike<number>;
  /** Multiplies the softness of each joint's skin. 0 is rigid. */
  jointSoftness?: ArrayLike<number>;
  /** Metres between particles. */
  cellSize?: number;
  /** For cloth, in metres: how far it may stray from its skinned place, and how far sink behind that. */
  maxDistance?: number;
  backstop?: number;
}

/** @internal What its bodies can be asked for. */
export interface ShapeContents {
  normals?: boolean;
  tangents?: boolean;
  /** Of a shape made from skin. */
  partVertexCounts?: readonly number[];
}

function describeParts(parts: readonly SkinnedPart[]): Pointer {
  if (!Array.isArray(parts)) refuse('parts and wearer must be arrays');
  const size = layoutOf('lmb_skinned_part'), list = parts.length && temporary(parts.length * size);
  parts.forEach(({ positions, triangles, boneIndices, boneWeights, firstJoint, softness, ...rest }, index) => {
    refuseUnknown('a skinned part', rest);
    const count = countOf('positions', positions, 3);
    fill('lmb_skinned_part', list + index * size, {
      vertex_count: count,
      'positions.data': copyFloats('positions', positions, 3 * count),
      triangle_count: countOf('triangles', triangles, 3),
      triangles: copyWords('triangles', triangles),
      ...((boneIndices || boneWeights) && influenceFields(count, boneIndices, boneWeights)),
      first_joint: firstJoint,
      'softness.data': copyFloats('softness', softness, count),
      'softness.components': softness && 1,
    });
  });
  return list;
}

function listFields(list: string, count: string, indices: ArrayLike<number> | undefined, width: number): Fields {
  return indices === undefined ? {} : { [count]: countOf(list, indices, width), [list]: copyWords(list, indices) };
}

/** Particles and the constraints between them, at rest. It copies its arrays, serves any number of bodies in any
 *  worlds, and may be disposed while they live. */
export class RestShape extends Owned {
  readonly vertexCount: number;
  readonly particleCount: number;
  /** @internal */
  readonly contents: ShapeContents;

  private constructor(pointer: Pointer, contents: ShapeContents) {
    super('rest shape', check(pointer), core.lmb_rest_shape_unref);
    this.vertexCount = this.#read('lmb_rest_shape_view.vertex_count');
    this.particleCount = this.#read('lmb_rest_shape_view.particles.particle_count');
    this.contents = contents;
  }

  static fromSurface(options: SurfaceOptions): RestShape {
    const { kind, positions, triangles, normals, tangents, cellSize, ...rest } = checkOptions('a surface', options);
    refuseUnknown('a surface', rest);
    return withTemporaries(() => {
      const count = countOf('positions', positions, 3);
      const surface = desc('lmb_soft_surface_desc', {
        context,
        kind: enumerator('LMB_SOFT', checkChoice('kind', kind, ['jelly', 'cloth', 'balloon'])),
        vertex_count: count,
        'positions.data': copyFloats('positions', positions, 3 * count),
        'normals.data': copyFloats('normals', normals, 3 * count),
        'tangents.data': copyFloats('tangents', tangents, 4 * count),
        ...listFields('triangles', 'triangle_count', triangles, 3),
        cell_size: cellSize,
      });
      const contents = { normals: Boolean(normals), tangents: Boolean(tangents) };
      return new RestShape(core.lmb_rest_shape_from_surface(surface, failure), contents);
    });
  }

  /** The shape's vertices are its particles. */
  static fromParticles(options: ParticlesOptions): RestShape {
    const { positions, masses, edges, bends, tetrahedra, triangles, ...rest } = checkOptions('a shape of particles', options);
    refuseUnknown('a shape of particles', rest);
    return withTemporaries(() => {
      const count = countOf('positions', positions, 3);
      const particles = desc('lmb_particles_desc', {
        context,
        particle_count: count,
        positions: copyFloats('positions', positions, 3 * count),
        masses: copyFloats('masses', masses, count),
        ...listFields('edges', 'edge_count', edges, 2),
        ...listFields('bends', 'bend_count', bends, 4),
        ...listFields('tetrahedra', 'tetrahedron_count', tetrahedra, 4),
        ...listFields('triangles', 'triangle_count', triangles, 3),
      });
      return new RestShape(core.lmb_rest_shape_from_particles(particles, failure), {});
    });
  }

  /** Its bodies are posed with `Body.setJoints` and read with `Body.addOffsets`. */
  static fromSkin(options: SkinOptions): RestShape {
    const { kind, parts, wearer = [], cellSize, maxDistance, backstop, ...skeleton } = checkOptions('a skin', options);
    const { restJoints, jointPositions, jointParents, jointBones, jointSoftness, ...rest } = skeleton;
    refuseUnknown('a skin', rest);
    return withTemporaries(() => {
      const count = countOf('restJoints', restJoints, 16);
      const skin = desc('lmb_soft_skin_desc', {
        context,
        kind: enumerator('LMB_SOFT', checkChoice('kind', kind, ['flesh', 'cloth'])),
        parts: describeParts(parts),
        part_count: parts.length,
        wearer: describeParts(wearer),
        wearer_count: wearer.length,
        joint_count: count,
        rest_joints: copyFloats('restJoints', restJoints, 16 * count),
        joint_positions: copyFloats('jointPositions', jointPositions, 3 * count),
        joint_parents: copyWords('jointParents', jointParents, count),
        joint_bones: copyWords('jointBones', jointBones, count),
        joint_softness: copyFloats('jointSoftness', jointSoftness, count),
        cell_size: cellSize,
        max_distance: trueZero(maxDistance),
        backstop: trueZero(backstop),
      });
      const partVertexCounts = parts.map((part) => part.positions.length / 3);
      return new RestShape(core.lmb_rest_shape_from_skin(skin, failure), { partVertexCounts });
    });
  }

  /** A new array of the particles at rest, three numbers each, for choosing `pinnedParticles`. */
  particles(): Float32Array {
    const out = new Float32Array(3 * this.particleCount);
    getFloats(this.#read('lmb_rest_shape_view.particles.positions'), out);
    return out;
  }

  #read(field: string): number {
    return wordAt(core.lmb_rest_shape_data(this.pointer), field);
  }
}
