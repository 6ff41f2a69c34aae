import type { Box3, Object3D } from 'three';
import type { Material } from '../material.js';
import type { SpringSettings } from '../springs.js';
import type { Vec3 } from '../types.js';

/**
 * - `jelly`, `balloon` and `cloth` take any meshes, in the pose that they have now, and stop following animation.
 * - `flesh` jiggles round a skeleton as it plays. So does `cloth` that is worn: skinned or hung from a bone, with pins
 *   or with other such meshes to hang on.
 * - `springs` swings bones, and leaves the meshes alone.
 */
export type Kind = 'jelly' | 'balloon' | 'cloth' | 'flesh' | 'springs';

/** What can be changed as it runs. Figures are in the simulation's metres: see `SoftenOptions.scale`. */
export interface Tuning {
  /** Above 1 is softer than the default, and below is firmer. */
  softness?: number;
  /** 1 stops a wobble without a swing. */
  dampingRatio?: number;
  /** m/s². Default 9.81 along -y. */
  gravity?: Vec3;
  /** m/s. */
  wind?: Vec3;
  /** The rest of a body's material. */
  material?: Omit<Material, 'softness' | 'dampingRatio'>;
  /** The rest of the settings of springs. */
  springs?: Omit<SpringSettings, 'softness' | 'dampingRatio'>;
}

/** An option that the kind has no use for is an error: springs take no `parts`, `pins`, `material` or `selfCollision`. */
export interface SoftenOptions extends Tuning {
  kind: Kind;
  /** The meshes at and beneath these objects, or names. By default, all that are visible and not yet soft. */
  parts?: readonly (Object3D | string)[];
  /** These bones, or names, and all beneath them: the ones that swing, or whose skin is flesh. Flesh takes all by
   *  default. Springs take what is named like a tail, ear, hair or skirt, or failing that the ends of limbs. */
  bones?: readonly (Object3D | string)[];
  /** Boxes in the world, as the object stands now. What is inside them is held, and moves with the object. */
  pins?: readonly Box3[];
  /** The height of a floor in the world, or false for none. By default only what would fall has one, just under it. */
  floor?: number | false;
  /** Metres to a unit of the world. By default the object is simulated as if it were 1 m across. */
  scale?: number;
  selfCollision?: boolean;
}
