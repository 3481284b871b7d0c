#!/usr/bin/env python3
"""Simulates a tiled matrix product behind an LRU cache, and prints tilereel's event log.

    examples/lru.py --tiles 8 --room 40 > lru.csv
    tilereel render lru.csv -o lru.gif
"""

import argparse
from collections import OrderedDict
from itertools import product

TILE_BYTES = 960 * 960 * 4
Tile = tuple[str, int, int]  # matrix, column, row


def log(time: int, event: str, tile: Tile, size: object = "", task: object = "",
        kind: str = "") -> None:
    print(time, event, "cache", *tile, size, task, kind, sep=",")


def simulate(tiles: int, room: int) -> None:
    print("time,event,node,matrix,x,y,bytes,task,kind")
    cache: OrderedDict[Tile, None] = OrderedDict()
    for time, (row, column, k) in enumerate(product(range(tiles), repeat=3)):
        a, b, c = ("A", k, row), ("B", column, k), ("C", column, row)
        for tile in a, b, c:
            if tile not in cache:
                if len(cache) == room:
                    log(time, "evict", cache.popitem(last=False)[0])
                log(time, "load", tile, size=TILE_BYTES)
                cache[tile] = None
            cache.move_to_end(tile)
        # With the tasks, `tilereel stats` also says how few loads would have been enough.
        log(time, "task", c, task=time, kind="read write")
        log(time, "use", a, task=time)
        log(time, "use", b, task=time)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tiles", type=int, default=8, help="along a matrix's side (8)")
    parser.add_argument("--room", type=int, default=40, help="tiles that the cache holds (40)")
    arguments = parser.parse_args()
    if arguments.tiles < 1 or arguments.room < 3:
        parser.error("a product needs at least 1 tile a side, and room for 3")
    simulate(arguments.tiles, arguments.room)
