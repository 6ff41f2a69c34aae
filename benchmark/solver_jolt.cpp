// Jolt's own header must come before its others.
#include <Jolt/Jolt.h>

#include "solver.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <memory>
#include <vector>

namespace {

using Shared = JPH::SoftBodySharedSettings;

struct OneLayer final : JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 1; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override { return JPH::BroadPhaseLayer(0); }
};

struct Library {
    Library() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    ~Library() {
        JPH::UnregisterTypes();
        delete JPH::Factory::sInstance;
    }
};

struct World {
    OneLayer layers;
    JPH::ObjectVsBroadPhaseLayerFilter all_layers_meet;
    JPH::ObjectLayerPairFilter all_objects_meet;
    JPH::TempAllocatorImpl scratch{size_t{16} << 20};
    std::unique_ptr<JPH::JobSystem> jobs;
    JPH::PhysicsSystem system;
    std::vector<const JPH::Body *> bodies;
    uint32_t substeps = 0;
};

JPH::Vec3 toJolt(lmb_vec3 v) { return {v.x, v.y, v.z}; }

void *create(const lmb_context *context, uint32_t substeps, lmb_error *) {
    static const Library library;
    auto world = std::make_unique<World>();
    int helpers = static_cast<int>(lmb_context_thread_count(context)) - 1;
    if (helpers)
        world->jobs =
            std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, helpers);
    else
        world->jobs = std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
    world->system.Init(SOLVER_MOST_BODIES + 1, 0, 1024, 1024, world->layers, world->all_layers_meet,
                       world->all_objects_meet);
    world->substeps = substeps;
    return world.release();
}

bool addFloor(void *data, lmb_error *error) {
    JPH::BodyCreationSettings floor(new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0)), JPH::RVec3::sZero(),
                                    JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
    JPH::BodyID id =
        static_cast<World *>(data)->system.GetBodyInterface().CreateAndAddBody(floor, JPH::EActivation::DontActivate);
    return !id.IsInvalid() || LMB_FAIL(error, LMB_ERROR_LIMIT, "Jolt has no room for a floor");
}

bool addBody(World &world, JPH::SoftBodyCreationSettings settings, lmb_error *error) {
    settings.mNumIterations = world.substeps;
    settings.mAllowSleeping = false;
    JPH::Body *body = world.system.GetBodyInterface().CreateSoftBody(settings);
    if (!body) return LMB_FAIL(error, LMB_ERROR_LIMIT, "Jolt has no room for another body");
    world.system.GetBodyInterface().AddBody(body->GetID(), JPH::EActivation::Activate);
    world.system.OptimizeBroadPhase();
    world.bodies.push_back(body);
    return true;
}

void addVertices(Shared &shared, const lmb_vec3 *positions, uint32_t count) {
    for (const lmb_vec3 *p = positions; p < positions + count; p++)
        shared.mVertices.emplace_back(JPH::Float3(p->x, p->y, p->z));
}

bool addCloth(void *data, const solver_cloth *cloth, lmb_error *error) {
    JPH::Ref<Shared> shared = new Shared;
    addVertices(*shared, cloth->positions, cloth->particle_count);
    for (uint32_t pin : cloth->pins) shared->mVertices[pin].mInvMass = 0;
    for (size_t e = 0; e < cloth->edge_count; e++)
        shared->mEdgeConstraints.emplace_back(cloth->edges[2 * e], cloth->edges[2 * e + 1], cloth->compliance);
    shared->CalculateEdgeLengths();
    shared->Optimize();
    JPH::SoftBodyCreationSettings settings(shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0);
    settings.mLinearDamping = cloth->drag;
    return addBody(*static_cast<World *>(data), settings, error);
}

bool addAtEach(World &world, solver_places places, JPH::SoftBodyCreationSettings settings, lmb_error *error) {
    for (uint32_t i = 0; i < places.count; i++) {
        settings.mPosition = toJolt(solver_place(places, i));
        if (!addBody(world, settings, error)) return false;
    }
    return true;
}

bool addCubes(void *data, const solver_cubes *cubes, lmb_error *error) {
    JPH::Ref<Shared> shared = Shared::sCreateCube(cubes->side, cubes->spacing);
    return addAtEach(*static_cast<World *>(data), cubes->places,
                     {shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0}, error);
}

// Each side of a closed surface rises in one triangle and falls in the other. Jolt's pressure is pressure × volume.
bool addBalloons(void *data, const solver_balloons *balloons, lmb_error *error) {
    JPH::Ref<Shared> shared = new Shared;
    addVertices(*shared, balloons->positions, balloons->particle_count);
    for (size_t t = 0; t < balloons->triangle_count; t++) {
        const uint32_t *c = balloons->triangles + 3 * t;
        shared->AddFace({c[0], c[1], c[2]});
        for (int i = 0; i < 3; i++)
            if (c[i] < c[(i + 1) % 3])
                shared->mEdgeConstraints.emplace_back(c[i], c[(i + 1) % 3], balloons->compliance);
    }
    shared->CalculateEdgeLengths();
    shared->Optimize();
    JPH::SoftBodyCreationSettings settings(shared, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), 0);
    settings.mPressure = balloons->pressure * balloons->volume;
    settings.mLinearDamping = balloons->drag;
    return addAtEach(*static_cast<World *>(data), balloons->places, settings, error);
}

bool step(void *data, lmb_error *error) {
    World &world = *static_cast<World *>(data);
    return world.system.Update(BENCH_STEP_SECONDS, 1, &world.scratch, world.jobs.get()) ==
               JPH::EPhysicsUpdateError::None ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "one of Jolt's buffers is full");
}

void readParticles(void *data, uint32_t body, lmb_vec3 *positions) {
    const JPH::MotionProperties *motion = static_cast<World *>(data)->bodies[body]->GetMotionProperties();
    for (const JPH::SoftBodyVertex &vertex : static_cast<const JPH::SoftBodyMotionProperties *>(motion)->GetVertices())
        *positions++ = lmb_v3(vertex.mPosition.GetX(), vertex.mPosition.GetY(), vertex.mPosition.GetZ());
}

void destroy(void *data) { delete static_cast<World *>(data); }

} // namespace

const solver jolt_solver = {create, addFloor, addCloth, addCubes, addBalloons, step, readParticles, destroy};
