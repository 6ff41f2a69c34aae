#!/usr/bin/env python3
"""Writes pup.glb beside this script: a skinned dog made of capsules, in metres, with the clip "Hop"."""

import json
import math
import struct
from pathlib import Path
from typing import Any, NamedTuple

Vector = tuple[float, float, float]

FUR: Vector = (0.85, 0.36, 0.08)
DARK: Vector = (0.22, 0.07, 0.02)
CREAM: Vector = (0.95, 0.8, 0.55)
BLACK: Vector = (0.01, 0.01, 0.01)
RED: Vector = (0.8, 0.03, 0.04)


class Bone(NamedTuple):
    name: str
    parent: str | None
    position: Vector


class Limb(NamedTuple):
    """A capsule whose skin passes evenly from its first bone to its last."""

    bones: list[str]
    start: Vector
    end: Vector
    radii: tuple[float, float]
    color: Vector


def between(a: Vector, b: Vector, share: float) -> Vector:
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share)


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def minus(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def unit(a: Vector) -> Vector:
    return between((0, 0, 0), a, 1 / math.hypot(*a))


def design() -> tuple[list[Bone], list[Limb]]:
    bones: list[Bone] = []
    limbs: list[Limb] = []

    def chain(name: str, parent: str | None, count: int, limb: Limb) -> None:
        for index in range(count):
            limb.bones.append(f"{name}_{index + 1}" if count > 1 else name)
            bones.append(Bone(limb.bones[-1], parent, between(limb.start, limb.end, index / count)))
            parent = limb.bones[-1]
        limbs.append(limb)

    chain("spine", None, 3, Limb([], (0, 0.29, -0.24), (0, 0.3, 0.22), (0.135, 0.15), FUR))
    chain("head", "spine_3", 1, Limb([], (0, 0.5, 0.33), (0, 0.5, 0.37), (0.135, 0.13), FUR))
    chain("tail", "spine_1", 4, Limb([], (0, 0.36, -0.32), (0, 0.62, -0.56), (0.04, 0.022), DARK))
    limbs.append(Limb(["spine_3", "head"], (0, 0.39, 0.28), (0, 0.41, 0.29), (0.122, 0.122), RED))
    limbs.append(Limb(["head"], (0, 0.465, 0.44), (0, 0.455, 0.53), (0.075, 0.06), CREAM))
    limbs.append(Limb(["head"], (0, 0.485, 0.575), (0, 0.485, 0.58), (0.028, 0.028), BLACK))
    for side, x in (("left", 1), ("right", -1)):
        limbs.append(Limb(["head"], (0.06 * x, 0.55, 0.465), (0.06 * x, 0.56, 0.462), (0.018, 0.018), BLACK))
        chain(f"{side}_ear", "head", 3, Limb([], (0.11 * x, 0.59, 0.33), (0.22 * x, 0.41, 0.32), (0.03, 0.052), DARK))
        for end, parent, z in (("fore", "spine_3", 0.21), ("hind", "spine_1", -0.24)):
            leg = f"{side}_{end}_leg"
            chain(leg, parent, 2, Limb([], (0.085 * x, 0.24, z), (0.125 * x, 0.06, z), (0.06, 0.048), FUR))
            limbs.append(Limb([f"{leg}_2"], (0.125 * x, 0.05, z), (0.125 * x, 0.045, z + 0.04), (0.05, 0.045), CREAM))
    return bones, limbs


class Skin:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.positions: list[float] = []
        self.normals: list[float] = []
        self.colors: list[int] = []
        self.joints: list[int] = []
        self.weights: list[int] = []
        self.indices: list[int] = []

    def add_vertex(self, limb: Limb, share: float, normal: Vector) -> None:
        radius = limb.radii[0] + (limb.radii[1] - limb.radii[0]) * share
        self.positions += [c + radius * n for c, n in zip(between(limb.start, limb.end, share), normal)]
        self.normals += normal
        self.colors += [round(255 * c) for c in limb.color] + [255]
        last = len(limb.bones) - 1
        along = min(max(share * len(limb.bones) - 0.5, 0), last)
        weight = round(255 * (along - int(along)))
        second = self.names.index(limb.bones[min(int(along) + 1, last)]) if weight else 0
        self.joints += [self.names.index(limb.bones[int(along)]), second, 0, 0]
        self.weights += [255 - weight, weight, 0, 0]

    def add_limb(self, limb: Limb) -> None:
        sides, dome = (20, 5) if max(limb.radii) > 0.1 else (10, 3)
        axis = unit(minus(limb.end, limb.start))
        u = unit(cross(axis, (1, 0, 0)))
        v = cross(axis, u)
        lengths = 2 * len(limb.bones) - 1
        rings = [(0.0, (i / dome - 1) * math.pi / 2) for i in range(dome)]
        rings += [(i / lengths, 0.0) for i in range(lengths + 1)]
        rings += [(1.0, (i + 1) / dome * math.pi / 2) for i in range(dome)]
        first = len(self.positions) // 3
        for ring, (share, latitude) in enumerate(rings):
            for side in range(sides):
                turn = 2 * math.pi * side / sides
                out = [math.cos(turn) * a + math.sin(turn) * b for a, b in zip(u, v)]
                x, y, z = (math.cos(latitude) * a + math.sin(latitude) * b for a, b in zip(out, axis))
                self.add_vertex(limb, share, (x, y, z))
                a, b = (first + ring * sides + s % sides for s in (side, side + 1))
                if 0 < ring < len(rings) - 1:
                    self.indices += [a, b, b + sides, a - sides, b, a]


class Glb:
    def __init__(self) -> None:
        self.data = b""
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}

    def accessor(self, values: list[float] | list[int], code: str, kind: str, **more: Any) -> int:
        block = struct.pack(f"<{len(values)}{code}", *values)
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
        index = len(self.json["accessors"])
        if more.pop("bounded", False):
            stored = struct.unpack(f"<{len(values)}{code}", block)
            more |= {name: [f(stored[i::width]) for i in range(width)] for name, f in (("min", min), ("max", max))}
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(block)})
        component = {"B": 5121, "H": 5123, "f": 5126}[code]
        self.json["accessors"].append(
            {"bufferView": index, "componentType": component, "type": kind, "count": len(values) // width, **more}
        )
        self.data += block + bytes(-len(block) % 4)
        return index

    def write(self, path: Path) -> None:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.data)) + chunks + self.data)


def add_mesh(glb: Glb, skin: Skin) -> None:
    attributes = {
        "POSITION": glb.accessor(skin.positions, "f", "VEC3", bounded=True),
        "NORMAL": glb.accessor(skin.normals, "f", "VEC3"),
        "COLOR_0": glb.accessor(skin.colors, "B", "VEC4", normalized=True),
        "JOINTS_0": glb.accessor(skin.joints, "B", "VEC4"),
        "WEIGHTS_0": glb.accessor(skin.weights, "B", "VEC4", normalized=True),
    }
    indices = glb.accessor(skin.indices, "H", "SCALAR")
    glb.json["meshes"] = [{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]
    glb.json["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.5}}]


def add_skeleton(glb: Glb, bones: list[Bone]) -> None:
    places = {bone.name: bone.position for bone in bones}
    nodes: list[dict[str, Any]] = []
    inverse_binds: list[float] = []
    for bone in bones:
        offset = minus(bone.position, places[bone.parent]) if bone.parent else bone.position
        nodes.append({"name": bone.name, "translation": [round(c, 6) for c in offset]})
        if children := [i for i, child in enumerate(bones) if child.parent == bone.name]:
            nodes[-1]["children"] = children
        inverse_binds += [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *minus((0, 0, 0), bone.position), 1]
    glb.json["nodes"] = nodes + [{"name": "pup", "mesh": 0, "skin": 0}]
    glb.json["scenes"] = [{"nodes": [0, len(bones)]}]
    glb.json["scene"] = 0
    binds = glb.accessor(inverse_binds, "f", "MAT4")
    glb.json["skins"] = [{"joints": list(range(len(bones))), "inverseBindMatrices": binds}]


def add_hop(glb: Glb, root: Bone) -> None:
    """It hops to one side and back. Only the root moves, so the ears and tail are left to springs."""
    keys, seconds = 40, 1.2
    x, y, z = root.position
    places: list[float] = []
    for key in range(keys + 1):
        turn = 2 * math.pi * key / keys
        places += [x + 0.12 * (1 - math.cos(turn)), y + 0.2 * abs(math.sin(turn)), z]
    times = glb.accessor([seconds * key / keys for key in range(keys + 1)], "f", "SCALAR", bounded=True)
    sampler = {"input": times, "output": glb.accessor(places, "f", "VEC3")}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    glb.json["animations"] = [{"name": "Hop", "samplers": [sampler], "channels": [channel]}]


def main() -> None:
    bones, limbs = design()
    skin = Skin([bone.name for bone in bones])
    for limb in limbs:
        skin.add_limb(limb)
    glb = Glb()
    add_mesh(glb, skin)
    add_skeleton(glb, bones)
    add_hop(glb, bones[0])
    glb.write(Path(__file__).with_name("pup.glb"))


if __name__ == "__main__":
    main()
