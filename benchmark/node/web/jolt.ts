// Jolt's multithreaded build with no workers, because only that build has SIMD.
import load from 'jolt-physics/wasm-multithread';
import { cloth, cubes, type Simulation, STEP_SECONDS, type Vector } from './scenes.js';

const Jolt = await load();
type Shared = InstanceType<typeof Jolt.SoftBodySharedSettings>;
type World = InstanceType<typeof Jolt.JoltInterface>;

const LAYER = 0;

function makeWorld(): World {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

function share(positions: ArrayLike<number>, edges: ArrayLike<number>, compliance: number): Shared {
  const shared = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  for (let i = 0; i < positions.length; i += 3) {
    vertex.mPosition = new Jolt.Float3(positions[i], positions[i + 1], positions[i + 2]);
    shared.mVertices.push_back(vertex);
  }
  for (let e = 0; e < edges.length; e += 2) {
    shared.mEdgeConstraints.push_back(new Jolt.SoftBodySharedSettingsEdge(edges[e], edges[e + 1], compliance));
  }
  shared.CalculateEdgeLengths();
  return shared;
}

function simulate(world: World, shared: Shared, places: Vector[], substeps: number, drag?: number): Simulation {
  shared.Optimize();
  const system = world.GetPhysicsSystem();
  const motions = places.map((place) => {
    const at = new Jolt.RVec3(...place);
    const settings = new Jolt.SoftBodyCreationSettings(shared, at, Jolt.Quat.prototype.sIdentity(), LAYER);
    settings.mNumIterations = substeps;
    settings.mAllowSleeping = false;
    settings.mLinearDamping = drag ?? settings.mLinearDamping;
    const body = system.GetBodyInterface().CreateSoftBody(settings);
    system.GetBodyInterface().AddBody(body.GetID(), Jolt.EActivation_Activate);
    return Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  });
  system.OptimizeBroadPhase();
  return {
    step: () => world.Step(STEP_SECONDS, 1),
    read(body) {
      const vertices = motions[body].GetVertices();
      const points: number[] = [];
      for (let i = 0; i < vertices.size(); i++) {
        const point = vertices.at(i).mPosition;
        points.push(point.GetX(), point.GetY(), point.GetZ());
      }
      return points;
    },
  };
}

export function joltCloth(substeps: number): Simulation {
  const world = makeWorld();
  const shared = share(cloth.positions, cloth.edges, cloth.compliance);
  for (const pin of cloth.pins) shared.mVertices.at(pin).mInvMass = 0;
  return simulate(world, shared, [[0, 0, 0]], substeps, cloth.drag);
}

/** Rigid edges and volumes, as in the native `sCreateCube`, which the package does not bind. */
export function joltCubes(substeps: number): Simulation {
  const world = makeWorld();
  const plane = new Jolt.PlaneShape(new Jolt.Plane(new Jolt.Vec3(0, 1, 0), 0));
  const [origin, unturned] = [new Jolt.RVec3(0, 0, 0), Jolt.Quat.prototype.sIdentity()];
  const floor = new Jolt.BodyCreationSettings(plane, origin, unturned, Jolt.EMotionType_Static, LAYER);
  world.GetPhysicsSystem().GetBodyInterface().CreateAndAddBody(floor, Jolt.EActivation_DontActivate);
  const shared = share(cubes.positions, cubes.edges, 0);
  for (let t = 0; t < cubes.tetrahedra.length; t += 4) {
    const [a, b, c, d] = cubes.tetrahedra.slice(t, t + 4);
    shared.mVolumeConstraints.push_back(new Jolt.SoftBodySharedSettingsVolume(a, b, c, d, 0));
  }
  shared.CalculateVolumeConstraintVolumes();
  return simulate(world, shared, cubes.centres, substeps);
}
