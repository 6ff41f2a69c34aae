/** Three numbers, or anything with `x`, `y` and `z`, such as three.js's `Vector3`. */
export type Vec3 = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** A rotation: four numbers, or anything with `x`, `y`, `z` and `w`. */
export type Quat =
  | ArrayLike<number>
  | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/** An array of yours that a call fills. It must have exactly the length needed. */
export type FloatArray = Float32Array | Float64Array;

/** Packed vertices: 3 numbers for a position or normal, and 4 for a tangent. What is left out is skipped. */
export interface Vertices {
  positions?: FloatArray;
  normals?: FloatArray;
  tangents?: FloatArray;
}

/** Two things collide unless either ignores a layer of the other's, or they share a group. */
export interface Filter {
  /** A bit for each layer that it is on. Default 1. */
  layers?: number;
  /** The layers that it passes through. */
  ignores?: number;
  /** 0, the default, is none. */
  group?: number;
}
