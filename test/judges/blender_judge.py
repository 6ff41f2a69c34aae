"""Bakes scenes in each form, plays the files in Blender, and compares its vertices with `limber pose`.

It runs inside Blender: blender --background --python blender_judge.py -- LIMBER SCENE_FOLDER
"""
import importlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

# These exist only inside Blender, where a type checker cannot see them.
bpy: Any = importlib.import_module("bpy")
kdtree: Any = importlib.import_module("mathutils.kdtree")

Point = tuple[float, float, float]

FRAMES_PER_SECOND = 60
FRAMES = (0, 13, 29, 47)
TOLERANCE = 2e-4  # Of the model's size, on top of the error that the bake prints.


class Bake(NamedTuple):
    scene: str
    form: str


BAKES = (
    Bake("flesh.json", "bones"),
    Bake("flesh.json", "morphs"),
    Bake("jelly.json", "bones"),
    Bake("jelly.json", "morphs"),
    Bake("springs.json", "bones"),
)


def run(*arguments: object) -> str:
    return subprocess.run([str(word) for word in arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def limber_pose(limber: str, source: Path, frame: int, folder: Path) -> list[Point]:
    output = folder / "pose.obj"
    run(limber, "pose", source, "--time", frame / FRAMES_PER_SECOND, "-o", output)
    lines = (line.split() for line in output.read_text().splitlines() if line.startswith("v "))
    return [(float(x), float(y), float(z)) for _, x, y, z in lines]


def import_file(path: Path) -> None:
    # Blender 3.4's importer uses a name that NumPy 1.24 removed.
    setattr(importlib.import_module("numpy"), "bool", bool)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAMES_PER_SECOND
    bpy.ops.import_scene.gltf(filepath=str(path))


def blender_pose(frame: int) -> list[Point]:
    """In glTF's axes, where Blender has z up."""
    bpy.context.scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [thing.evaluated_get(graph) for thing in bpy.context.scene.objects if thing.type == "MESH"]
    points = (mesh.matrix_world @ vertex.co for mesh in meshes for vertex in mesh.data.vertices)
    return [(point.x, point.z, -point.y) for point in points]


def farthest_from(points: list[Point], others: list[Point]) -> float:
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return max(float(tree.find(point)[2]) for point in points)


def distance(a: list[Point], b: list[Point]) -> float:
    """Blender has its own order of objects and vertices, so each is matched with the nearest."""
    return max(farthest_from(a, b), farthest_from(b, a))


def judge(limber: str, scene: Path, form: str, folder: Path) -> bool:
    baked = folder / "baked.glb"
    report = run(limber, "bake", scene, "--as", form, "--seconds", 1, "--fps", FRAMES_PER_SECOND, "-o", baked)
    printed = float(re.findall(r"worst error: (\S+)", report)[0])
    import_file(baked)
    played = [blender_pose(frame) for frame in FRAMES]
    size: float = max(max(axis) - min(axis) for axis in zip(*played[0]))
    from_file, from_live = (
        max(distance(points, limber_pose(limber, source, frame, folder)) for frame, points in zip(FRAMES, played))
        for source in (baked, scene)
    )
    moved = max(distance(played[0], points) for points in played)
    passed = from_file <= TOLERANCE * size and from_live <= printed + TOLERANCE * size and moved > 0.01 * size
    print(
        f"{'ok' if passed else 'FAILED'}: {scene.name} as {form} moves by {moved:.3g} and is {from_file:.3g} from the "
        f"file in limber, and {from_live:.3g} from the live run; the bake printed {printed:.3g}"
    )
    return passed


def main() -> None:
    limber, scenes = sys.argv[sys.argv.index("--") + 1:]
    with tempfile.TemporaryDirectory() as folder:
        verdicts = [judge(limber, Path(scenes) / bake.scene, bake.form, Path(folder)) for bake in BAKES]
    if not all(verdicts):
        sys.exit(1)


main()
