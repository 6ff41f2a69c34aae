// Bullet's soft bodies, for cloth. They have no volume constraints to make jelly of.
#include "solver.h"

#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace {

struct World {
    std::vector<std::unique_ptr<btSoftBody>> bodies;
    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver constraints;
    btSoftRigidDynamicsWorld world{&dispatcher, &broad_phase, &constraints, &configuration};
    uint32_t substeps = 0;

    float substepSeconds() const { return BENCH_STEP_SECONDS / static_cast<float>(substeps); }
};

void *create(const lmb_context *, uint32_t substeps, lmb_error *) {
    auto *w = new World;
    w->substeps = substeps;
    w->world.getWorldInfo().m_gravity = {0, -9.81f, 0};
    return w;
}

bool addCloth(void *data, const solver_cloth *cloth, lmb_error *) {
    World &w = *static_cast<World *>(data);
    std::vector<btVector3> positions;
    for (const lmb_vec3 *p = cloth->positions; p < cloth->positions + cloth->particle_count; p++)
        positions.emplace_back(p->x, p->y, p->z);
    w.bodies.emplace_back(
        new btSoftBody(&w.world.getWorldInfo(), static_cast<int>(positions.size()), positions.data(), nullptr));
    btSoftBody &body = *w.bodies.back();
    // The share of its error that an edge of this compliance, between two 1 kg particles, loses in a substep.
    float seconds = w.substepSeconds();
    body.m_materials[0]->m_kLST = 2 / (2 + cloth->compliance / (seconds * seconds));
    body.m_cfg.piterations = 1;
    body.m_cfg.kDP = cloth->drag * seconds;
    for (uint32_t pin : cloth->pins) body.setMass(static_cast<int>(pin), 0);
    for (size_t e = 0; e < cloth->edge_count; e++)
        body.appendLink(static_cast<int>(cloth->edges[2 * e]), static_cast<int>(cloth->edges[2 * e + 1]));
    btSoftBodyHelpers::ReoptimizeLinkOrder(&body);
    w.world.addSoftBody(&body);
    return true;
}

bool step(void *data, lmb_error *) {
    World &w = *static_cast<World *>(data);
    for (uint32_t i = 0; i < w.substeps; i++) w.world.stepSimulation(w.substepSeconds(), 0);
    return true;
}

void readParticles(void *data, uint32_t body, lmb_vec3 *positions) {
    const btSoftBody::tNodeArray &nodes = static_cast<World *>(data)->bodies[body]->m_nodes;
    for (int i = 0; i < nodes.size(); i++) positions[i] = lmb_v3(nodes[i].m_x.x(), nodes[i].m_x.y(), nodes[i].m_x.z());
}

void destroy(void *data) { delete static_cast<World *>(data); }

solver clothOnly() {
    solver table{};
    table.create = create;
    table.add_cloth = addCloth;
    table.step = step;
    table.read_particles = readParticles;
    table.destroy = destroy;
    return table;
}

} // namespace

extern "C" const solver bullet_solver = clothOnly();
