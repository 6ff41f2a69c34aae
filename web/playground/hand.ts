import {
  BufferGeometry, type Intersection, Line, LineBasicMaterial, Mesh, MeshBasicMaterial, Plane, Raycaster, type SkinnedMesh,
  SphereGeometry, Vector2, Vector3,
} from 'three';
import type { Toy } from './toy.js';
import type { View } from './view.js';

/** Pixels that a click may wander before it is a drag. */
const CLICK_SLACK = 4;
/** Units a second, given to a model whose springs are poked. */
const SHOVE_SPEED = 6;
const LOOK = { color: 0x1f2733, depthTest: false, transparent: true };

interface Hold {
  toy: Toy;
  hit: Intersection;
  pointer: number;
  pressedAt: Vector2;
  /** It faces the camera, through the point that was touched. */
  plane: Plane;
  dragged: boolean;
}

/** The pointer over the model: a click pokes, and a drag pulls. Anywhere else it is left to the orbit. */
export class Hand {
  readonly #view: View;
  readonly #caster = new Raycaster();
  readonly #knob = new Mesh(new SphereGeometry(0.016), new MeshBasicMaterial(LOOK));
  readonly #thread = new Line(new BufferGeometry().setFromPoints([new Vector3(), new Vector3()]), new LineBasicMaterial(LOOK));
  #hold?: Hold;

  constructor(view: View, toy: () => Toy | undefined) {
    this.#view = view;
    this.#knob.visible = this.#thread.frustumCulled = false;
    view.scene.add(this.#knob.add(this.#thread));
    // Captured, so that it comes before the orbit's own listener.
    view.canvas.addEventListener('pointerdown', (event) => this.#press(event, toy()), { capture: true });
    view.canvas.addEventListener('pointermove', (event) => this.#move(event));
    view.canvas.addEventListener('pointerup', (event) => this.#lift(event));
    view.canvas.addEventListener('lostpointercapture', () => this.letGo());
  }

  /** Runs the thread to wherever the spot that was touched has gone. */
  update(): void {
    const { object, face, barycoord } = this.#hold?.hit ?? {};
    if (!object || !face || !barycoord) return;
    const spot = new Vector3(), corner = new Vector3();
    for (const [c, vertex] of [face.a, face.b, face.c].entries())
      spot.addScaledVector((object as Mesh).getVertexPosition(vertex, corner), barycoord.getComponent(c));
    this.#thread.geometry.setFromPoints([corner.setScalar(0), object.localToWorld(spot).sub(this.#knob.position)]);
  }

  letGo(): void {
    const toy = this.#hold?.toy;
    toy?.soft.letGo();
    if (toy?.soft.kind === 'springs') toy.goal.setScalar(0);
    this.#hold = undefined;
    this.#knob.visible = false;
    this.#view.canvas.style.cursor = '';
  }

  #aim({ offsetX, offsetY }: PointerEvent): void {
    const { canvas, camera } = this.#view;
    const place = new Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
    this.#caster.setFromCamera(place, camera);
  }

  #press(event: PointerEvent, toy: Toy | undefined): void {
    if (!toy || this.#hold || event.button !== 0) return;
    // three.js keeps a skin's first bounds, whatever its bones do later.
    if (toy.soft.kind === 'springs')
      for (const mesh of toy.model.meshes as SkinnedMesh[]) if (mesh.isSkinnedMesh) Object.assign(mesh, { boundingBox: null, boundingSphere: null });
    this.#aim(event);
    const [hit] = this.#caster.intersectObjects(toy.model.meshes, false);
    if (!hit) return;
    event.stopImmediatePropagation();
    this.#view.canvas.setPointerCapture(event.pointerId);
    this.#view.canvas.style.cursor = 'grabbing';
    toy.soft.grab(hit.point);
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.#view.camera.getWorldDirection(new Vector3()), hit.point);
    const pressedAt = new Vector2(event.offsetX, event.offsetY);
    this.#hold = { toy, hit, plane, pressedAt, pointer: event.pointerId, dragged: false };
  }

  #move(event: PointerEvent): void {
    const hold = this.#hold;
    if (hold?.pointer !== event.pointerId) return;
    hold.dragged ||= hold.pressedAt.distanceTo(new Vector2(event.offsetX, event.offsetY)) > CLICK_SLACK;
    this.#aim(event);
    const target = this.#knob.position;
    if (!hold.dragged || !this.#caster.ray.intersectPlane(hold.plane, target)) return;
    this.#knob.visible = true;
    hold.toy.soft.drag(target);
    if (hold.toy.soft.kind === 'springs') hold.toy.goal.subVectors(target, hold.hit.point).setY(Math.max(hold.toy.goal.y, 0));
  }

  #lift(event: PointerEvent): void {
    const hold = this.#hold;
    if (hold?.pointer !== event.pointerId) return;
    this.letGo();
    const { toy, hit, dragged } = hold;
    if (dragged || !hit.face) return;
    // Into the surface, as a dent along the line of sight would hardly show.
    const inwards = hit.face.normal.clone().transformDirection(hit.object.matrixWorld);
    if (inwards.dot(this.#caster.ray.direction) < 0) inwards.negate();
    toy.soft.poke(hit.point, inwards);
    if (toy.soft.kind === 'springs') toy.velocity.addScaledVector(inwards.setY(Math.abs(inwards.y)), SHOVE_SPEED);
  }
}
