"""Reading pictures back: decoding them, and finding their tiles from the pixels alone."""

import json
import re
import subprocess
from collections import Counter

import numpy
from PIL import Image, ImageColor

from support import tilereel

ABSENT, SHARED, OWNER = (ImageColor.getrgb(color) for color in ("#e9edf2", "#a3c4e8", "#2a5fa5"))
MAGENTA = [f"--color={role}=#ff00ff"
           for role in ("absent", "shared", "owner", "load", "reload", "first", "second")]


def image(path):
    with Image.open(path) as opened:
        return numpy.asarray(opened.convert("RGB")).astype(int)


def still(folder, command, *arguments):
    tilereel(command, *arguments, "-o", folder / "still.png")
    return image(folder / "still.png")


def probe(path):
    """What ffprobe says of the video stream."""
    return json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    ))["streams"][0]


def decode(path):
    """Every frame, as RGB. FFmpeg picks the colour matrix by the file's tags."""
    raw = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", path, "-fps_mode", "passthrough",
         "-sws_flags", "bilinear+accurate_rnd+full_chroma_int",
         "-f", "image2pipe", "-c:v", "ppm", "-"])
    header = re.match(rb"P6\n(\d+) (\d+)\n255\n", raw)
    width, height = map(int, header.groups())
    frames = numpy.frombuffer(raw, numpy.uint8).reshape(-1, header.end() + 3 * width * height)
    return frames[:, header.end():].reshape(-1, height, width, 3)


def find_tiles(mask, columns):
    """The size of the commonest square in `mask`, and the corner of each by (grid, x, y). The grids
    must stand in one row, each with that many columns."""
    corners = mask & ~numpy.roll(mask, 1, 0) & ~numpy.roll(mask, 1, 1)
    boxes = [(x, y, int(mask[y, x:].argmin()), int(mask[y:, x].argmin()))
             for y, x in numpy.argwhere(corners)]
    [(size, _)] = Counter(box[2] for box in boxes if box[2] == box[3] > 3).most_common(1)
    squares = [(x, y) for x, y, width, height in boxes if width == height == size]
    lefts, tops = (sorted(set(values)) for values in zip(*squares))
    return size, {(*divmod(lefts.index(x), columns), tops.index(y)): (x, y) for x, y in squares}


def locate(folder, columns, command, *arguments):
    """find_tiles() of the picture, drawn with every fill in one colour."""
    picture = still(folder, command, *arguments, *MAGENTA, "--color=heat=#ff00ff #ff00ff")
    return find_tiles((picture == (255, 0, 255)).all(2), columns)


def true_fills(snapshot, places):
    """The colour of each tile by (node, x, y), from a snapshot of truth.json."""
    held = {(int(node.removeprefix("r0n")), x, y)
            for node, matrices in snapshot["resident"].items() for x, y in matrices.get("A", [])}
    copies = Counter(place[1:] for place in held)
    return {place: ABSENT if place not in held else SHARED if copies[place[1:]] > 1 else OWNER
            for place in places}
