/** An address in the module's memory; 0 is NULL. */
export type Pointer = number;
type Bool = number;

/**
 * The module's functions. CMakeLists.txt exports exactly those that start a line here.
 *
 * In WebAssembly's C ABI a struct is passed as the address of a copy, which the callee may change, and returned through
 * a first argument. So ids and vectors are written afresh for each call.
 */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  web_allocate(size: number): Pointer;
  web_release(block: Pointer): void;
  web_context_create(error: Pointer): Pointer;
  web_bytes_in_use(): number;
  web_allocation_count(): number;
  web_layout(): Pointer;

  lmb_world_create(desc: Pointer, error: Pointer): Pointer;
  lmb_world_destroy(world: Pointer): void;
  lmb_world_set_settings(world: Pointer, desc: Pointer, error: Pointer): Bool;
  lmb_world_step(world: Pointer, seconds: number, error: Pointer): Bool;
  lmb_world_hash(world: Pointer): bigint;
  lmb_world_save(world: Pointer, bytes: Pointer, capacity: number, size: Pointer, error: Pointer): Bool;
  lmb_world_restore(world: Pointer, bytes: Pointer, size: number, error: Pointer): Bool;
  lmb_world_add_body(world: Pointer, desc: Pointer, id: Pointer, error: Pointer): Bool;
  lmb_world_remove_body(world: Pointer, id: Pointer): void;
  lmb_world_add_collider(world: Pointer, desc: Pointer, id: Pointer, error: Pointer): Bool;
  lmb_world_remove_collider(world: Pointer, id: Pointer): void;

  lmb_collider_data(world: Pointer, id: Pointer): Pointer;
  lmb_collider_move(world: Pointer, id: Pointer, to: Pointer, rotation: Pointer, seconds: number, error: Pointer): Bool;

  lmb_rest_shape_from_surface(desc: Pointer, error: Pointer): Pointer;
  lmb_rest_shape_from_particles(desc: Pointer, error: Pointer): Pointer;
  lmb_rest_shape_from_skin(desc: Pointer, error: Pointer): Pointer;
  lmb_rest_shape_data(shape: Pointer): Pointer;
  lmb_rest_shape_unref(shape: Pointer): void;

  lmb_body_data(view: Pointer, world: Pointer, id: Pointer): void;
  lmb_body_motion(motion: Pointer, world: Pointer, id: Pointer): void;
  lmb_body_vertices(world: Pointer, id: Pointer, fraction: number, out: Pointer, capacity: number, error: Pointer): Bool;
  lmb_body_set_material(world: Pointer, id: Pointer, material: Pointer, error: Pointer): Bool;
  lmb_body_set_particles(world: Pointer, id: Pointer, positions: Pointer, velocities: Pointer, error: Pointer): Bool;
  lmb_body_move_pins(world: Pointer, id: Pointer, position: Pointer, rotation: Pointer, error: Pointer): Bool;
  lmb_body_teleport(world: Pointer, id: Pointer, to: Pointer, rotation: Pointer, reset: Bool, error: Pointer): Bool;
  lmb_body_poke(world: Pointer, id: Pointer, point: Pointer, radius: number, velocity: Pointer, error: Pointer): Bool;
  lmb_body_add_impulse(world: Pointer, id: Pointer, impulse: Pointer, point: Pointer, error: Pointer): Bool;
  lmb_body_grab(world: Pointer, id: Pointer, point: Pointer, radius: number, error: Pointer): Bool;
  lmb_body_drag(world: Pointer, id: Pointer, point: Pointer, error: Pointer): Bool;
  lmb_body_let_go(world: Pointer, id: Pointer): void;
  lmb_body_set_joints(world: Pointer, id: Pointer, joints: Pointer, count: number, error: Pointer): Bool;
  lmb_body_add_offsets(world: Pointer, id: Pointer, fraction: number, parts: Pointer, count: number, error: Pointer): Bool;

  lmb_skinner_create(desc: Pointer, error: Pointer): Pointer;
  lmb_skinner_destroy(skinner: Pointer): void;
  lmb_skinner_apply(skinner: Pointer, job: Pointer, error: Pointer): Bool;

  lmb_spring_fill_chain(
    context: Pointer, skeleton: Pointer, bone: number, settings: Pointer, joints: Pointer, count: Pointer, error: Pointer,
  ): Bool;
  lmb_springs_create(desc: Pointer, error: Pointer): Pointer;
  lmb_springs_destroy(springs: Pointer): void;
  lmb_springs_update(springs: Pointer, seconds: number, root: Pointer, pose: Pointer, out: Pointer, error: Pointer): Bool;
  lmb_springs_teleport(springs: Pointer, root: Pointer, error: Pointer): Bool;
  lmb_springs_reset(springs: Pointer, root: Pointer, pose: Pointer, error: Pointer): Bool;
  lmb_springs_set_forces(springs: Pointer, gravity: Pointer, wind: Pointer, error: Pointer): Bool;
  lmb_springs_set_joint_settings(springs: Pointer, joint: number, settings: Pointer, error: Pointer): Bool;
  lmb_springs_save(springs: Pointer, bytes: Pointer, capacity: number, size: Pointer, error: Pointer): Bool;
  lmb_springs_restore(springs: Pointer, bytes: Pointer, size: number, error: Pointer): Bool;
}
