/* Seeds of scene files: every kind of body and collider, as small as each can be. They have ' for ". */
#include "targets.h"

#include <stdio.h>
#include <string.h>

#define BOX "'shape': {'kind': 'box', 'size': [1, 1, 1], 'columns': 1, 'rows': 1}"
#define BALL "'shape': {'kind': 'sphere', 'radius': 0.5, 'columns': 5, 'rows': 3, 'color': [1, 0, 0], 'metallic': 1}"
#define SHEET "'shape': {'kind': 'grid', 'size': [1, 0, 1], 'columns': 3, 'rows': 3, 'rotation': [0, 0, 0, 1]}"

static const char *const SCENES[][2] = {
    {"{'shape': 'plane', 'normal': [0, 1, 0], 'friction': 0.5}",
     BOX ", 'name': 'a', 'position': [0, 0.5, 0], 'rotation': [0, 0, 0, 1], 'scale': 1, 'soft': {'kind': 'jelly',"
         " 'cell_size': 0.6, 'density': 900, 'young_modulus': 100, 'poisson_ratio': 0.3, 'damping_ratio': 0.1,"
         " 'yield_strain': 0.1, 'velocity': [0, -1, 0], 'force': [1, 0, 0], 'self_collision': true}"},
    {"{'shape': 'sphere', 'radius': 0.3, 'position': [0, -0.3, 0], 'mass': 1, 'inertia': [1, 1, 1]}",
     SHEET ", 'soft': {'kind': 'cloth', 'mass': 1, 'thickness': 0.01, 'bend_stiffness': 0.1, 'air_drag': 1,"
           " 'tear_strain': 0.2, 'self_collision': true, 'pin': [{'min': [-1, -1, -1], 'max': [1, 1, -0.4]}],"
           " 'cuts': [{'time': 0, 'blade': [[0, -1, -1], [0, 1, -1], [0, 0, 2]]}]}"},
    {"{'shape': 'capsule', 'radius': 0.2, 'half_height': 1, 'velocity': [1, 0, 0], 'angular_velocity': [0, 0, 1]}",
     BALL ", 'soft': {'kind': 'balloon', 'pressure': 10, 'drag': 1, 'friction': 1, 'collision_margin': 0.01,"
          " 'target_velocity': {'velocity': [1, 0, 0], 'max_acceleration': 3, 'free_vertical': true}}}, {" BOX
          ", 'position': [0.9, 0, 0], 'soft': {'kind': 'jelly', 'structure': 'pairs', 'frequency': 2}"},
    {"{'shape': 'box', 'half_extents': [1, 0.1, 1], 'radius': 0.1, 'layers': [1], 'ignores': [2], 'group': 1}",
     "'shape': {'kind': 'torus', 'tube_radius': 0.2, 'columns': 4, 'rows': 3}, 'soft': {'kind': 'poke', 'impact': 1,"
     " 'softness': 2, 'layers': [3], 'group': 2, 'pokes': [{'point': [0.5, 0, 0], 'time': 0, 'period': 0.01,"
     " 'strength': 1, 'radius': 0.3}, {'point': [2, 0.01, 0.01], 'direction': [-1, 0, 0]}]}"},
    {"{'shape': 'mesh', 'model': 'column.glb', 'scale': [1, 2, 1], 'rotation': [0, 0, 0, 1]}",
     "'shape': {'kind': 'cylinder', 'height': 0.4, 'columns': 4, 'rows': 1}, 'soft': {'kind': 'fluid',"
     " 'droplet_count': 4, 'cell_size': 0.3, 'raymarch': false}"},
    {"", SHEET ", 'soft': {'kind': 'cloth', 'self_collision': true}"},
    {"", SHEET ", 'soft': {'kind': 'jelly', 'structure': 'edges', 'planar': false}"},
    {"", "'model': 'column.glb', 'hide': ['cape'], 'clip': 'none', 'soft': {'kind': 'rig', 'angular_drag': 1,"
         " 'bones': {'arm': 1, 'hand': 2}}"},
    {"", "'model': 'column.glb', 'inertia': 0.5, 'travel': [0, 0, 1], 'dual_quaternions': true, 'soft': ["
         "{'kind': 'flesh', 'parts': ['body'], 'cell_size': 0.5, 'bones': {'arm': 2}, 'other_bones': 0.5,"
         " 'paint': [{'color': 'red'}, {'joint': 'hip', 'inverted': true}]}, {'kind': 'cloth', 'parts': ['cape'],"
         " 'max_distance': 0.2, 'backstop': 0.1, 'paint': [{'part': 'cape', 'values': [0, 1, 1, 0.5]}]}]"},
    {"{}", "'model': 'column.glb', 'springs': [{'bone': 'arm', 'frequency': 3, 'damping_ratio': 0.2, 'radius': 0.1,"
           " 'gravity_scale': 1, 'air_drag': 1, 'max_angle': 1, 'softness': 1}, {'bone': 'leg'}], 'spring_colliders':"
           " [{'bone': 'hip', 'shape': 'capsule', 'radius': 0.1, 'end': [0, 1, 0], 'inside': false}],"
           " 'spring_links': [{'bones': ['arm', 'leg'], 'stretch': 0.1}]},"
           " {'model': 'figure.vrm', 'ignore_model_springs': false"},
    {"", "'shape': {'kind': 'capsule', 'columns': 3, 'rows': 3}, 'water': {'sea': 2, 'sharpness': 0.5, 'waves':"
         " [{'amplitude': 0.1, 'wavelength': 1, 'heading': 1, 'speed': 1, 'phase': 1}],"
         " 'ripples': [{'amplitude': 0.1, 'wavelength': 1, 'start': 0, 'x': 0, 'z': 1, 'speed': 1}]}"},
    {"", "'model': 'named.md2', 'skin': 'skin.pcx', 'quake2_clips': false, 'clip': 'go',"
         " 'ranges': [{'name': 'go', 'first': 0, 'last': 1}]"},
};

void seed_scene(seed_taker *take) {
    for (size_t i = 0; i < sizeof SCENES / sizeof *SCENES; i++) {
        char text[2048];
        int length = snprintf(text, sizeof text,
                              "{'version': 1, 'gravity': [0, -9, 0], 'wind': [1, 0, 0], '%s': 2,"
                              " 'disable_sleep': false, 'colliders': [%s], 'objects': [{%s}]}",
                              i % 2 ? "substeps" : "substep_budget", SCENES[i][0], SCENES[i][1]);
        expect(length < (int)sizeof text);
        for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
        take((input){(uint8_t *)text, (size_t)length});
    }
}
