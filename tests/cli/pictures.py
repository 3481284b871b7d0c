"""Reading pictures back: decoding them, and finding their tiles from the pixels alone."""

import json
import re
import subprocess
from collections import Counter

import numpy
from PIL import Image, ImageColor

from support import need, tilereel

ABSENT, SHARED, OWNER = (ImageColor.getrgb(color) for color in ("#e9edf2", "#a3c4e8", "#2a5fa5"))
GPUS = [ImageColor.getrgb(color) for color in ("#0d7a86", "#b79be6", "#a5cf5a", "#7c3560")]
EVICTION = ImageColor.getrgb("#cc3322")
MAGENTA = [f"--color={role}=#ff00ff"
           for role in ("absent", "shared", "owner", "load", "reload", "eviction", "first",
                        "second")]
MAGENTA += ["--color=heat=#ff00ff #ff00ff", "--color=series=" + " ".join(["#ff00ff"] * 8)]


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


def decode(path, every=1):
    """The frames, as RGB. FFmpeg picks the colour matrix by the file's tags."""
    raw = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", path, "-fps_mode", "passthrough",
         "-vf", f"select=not(mod(n\\,{every}))",
         "-sws_flags", "bilinear+accurate_rnd+full_chroma_int",
         "-f", "image2pipe", "-c:v", "ppm", "-"])
    header = re.match(rb"P6\n(\d+) (\d+)\n255\n", raw)
    width, height = map(int, header.groups())
    frames = numpy.frombuffer(raw, numpy.uint8).reshape(-1, header.end() + 3 * width * height)
    return frames[:, header.end():].reshape(-1, height, width, 3)


def find_squares(mask, columns):
    """The corner and the side of each tile in `mask`, by (grid, x, y). The grids must stand in one
    row, each with that many columns. A size that is rare, as in the legend, is not a tile's."""
    corners = mask & ~numpy.roll(mask, 1, 0) & ~numpy.roll(mask, 1, 1)
    boxes = [(x, y, int(mask[y, x:].argmin()), int(mask[y:, x].argmin()))
             for y, x in numpy.argwhere(corners)]
    sizes = Counter(box[2] for box in boxes if box[2] == box[3] > 3)
    squares = [(x, y, width) for x, y, width, height in boxes
               if width == height and 3 * sizes[width] > max(sizes.values())]
    lefts = sorted({x for x, _, _ in squares})
    tops = {size: sorted({y for _, y, side in squares if side == size}) for size in sizes}
    return {(*divmod(lefts.index(x), columns), tops[side].index(y)): (x, y, side)
            for x, y, side in squares}


def squares_of(folder, columns, command, *arguments):
    """find_squares() of the picture, drawn with every fill in one colour."""
    picture = still(folder, command, *arguments, *MAGENTA)
    return find_squares((picture == (255, 0, 255)).all(2), columns)


def locate(folder, columns, command, *arguments):
    """The size of the largest tiles, and the corner of each."""
    squares = squares_of(folder, columns, command, *arguments)
    size = max(side for _, _, side in squares.values())
    return size, {place: (x, y) for place, (x, y, side) in squares.items() if side == size}


def nearest(color, colors):
    return min(colors, key=lambda other: numpy.linalg.norm(numpy.subtract(color, other)))


def printed(*command, **options):
    """What another program prints. Skips the test if it is not installed."""
    need(command[0])
    return subprocess.check_output(command, text=True, **options)


def text_of(folder, *arguments):
    """The words of the picture, as poppler reads them from its PDF."""
    tilereel(*arguments, "-o", folder / "a.pdf")
    return " ".join(printed("pdftotext", "-layout", folder / "a.pdf", "-").split())


def write_log(path, rows):
    path.write_text("time,event,node,matrix,x,y,end,kind,from,bytes\n" + "\n".join(rows) + "\n")
    return path


def true_fills(snapshot, places):
    """The colour of each tile by (node, x, y), from a snapshot of truth.json."""
    held = {(int(node.removeprefix("r0n")), x, y)
            for node, matrices in snapshot["resident"].items() for x, y in matrices.get("A", [])}
    copies = Counter(place[1:] for place in held)
    return {place: ABSENT if place not in held else SHARED if copies[place[1:]] > 1 else OWNER
            for place in places}
