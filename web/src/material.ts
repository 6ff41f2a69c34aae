import { type Fields, numberFields } from './structs.js';

/** What a body is made of. A field that is left out takes a default that suits the body's kind and size, and one that
 *  the body has no use for is ignored. */
export interface Material {
  /** Divides the stiffnesses and pressure that were left to default. Default 1. */
  softness?: number;
  /** Of the body's slowest wobble; 1 stops it without a swing. It never slows the body's flight. */
  dampingRatio?: number;
  /** kg, of the whole body. It overrides the density. */
  mass?: number;
  /** kg/m³ of a solid, or of a sheet of the given thickness. */
  density?: number;
  /** Pa. */
  youngModulus?: number;
  /** Below 0.5. The nearer, the better jelly keeps its volume. */
  poissonRatio?: number;
  /** Metres, of a sheet. */
  thickness?: number;
  /** N·m: a sheet's flexural rigidity. */
  bendStiffness?: number;
  /** m/N, of each edge of a shape made from particles. The default, 0, is as stiff as can be held. */
  edgeCompliance?: number;
  /** Pa above the air outside, at the rest volume. */
  pressure?: number;
  /** Per second: the rate at which all motion decays. */
  drag?: number;
  /** The surface's drag coefficient, face on. Wind acts through it. */
  airDrag?: number;
  /** Coulomb's coefficient. A contact uses the geometric mean of both sides'. */
  friction?: number;
  /** Metres kept between the surface and colliders. */
  collisionMargin?: number;
  /** Hz, of flesh's wobble, or of each edge of a shape made from particles. */
  frequency?: number;
  /** Jelly keeps whatever strain it is given beyond this, as a dent. By default it never yields. */
  yieldStrain?: number;
}

const NAMES: (keyof Material)[] = [
  'softness', 'dampingRatio', 'mass', 'density', 'youngModulus', 'poissonRatio', 'thickness', 'bendStiffness',
  'edgeCompliance', 'pressure', 'drag', 'airDrag', 'friction', 'collisionMargin', 'frequency', 'yieldStrain',
];

/** @internal */
export function materialFields(material: Material = {}): Fields {
  return numberFields('a material', material, NAMES);
}
