"""Writes small FxT files as StarPU 1.4 does, for tests that need a run nobody recorded."""

import struct

READ, WRITE, SCRATCH, REDUCE, COMMUTE = 1, 2, 4, 8, 16
CPU, CUDA = 0x100, 0x101
X86_64 = 2
THREAD = 0x7F0000001000
NO_LIMIT = -1


def block(kind, body):
    return struct.pack("<QII", len(body) + 16, kind, 0) + body


def header(architecture=X86_64):
    """The architecture, and a block with the machine, clock, name, symbols and processes."""
    machine = struct.pack("<IIIQQQQQI", 1, 1, 2000, 1, 0, 0, 0, 0, 4096)
    parts = (machine, struct.pack("<II", 0, 1), struct.pack("<I", 4) + b"test", bytes(8), b"")
    kinds = (0x10, 0x12, 0x11, 0x13, 0x14)
    return struct.pack(">I", architecture) + block(1, b"".join(map(block, kinds, parts)))


def text(value):
    data = (value if isinstance(value, bytes) else value.encode()) + b"\0"
    data += bytes(-len(data) % 8)
    return struct.unpack(f"<{len(data) // 8}Q", data)


class Recording:
    """One process. Events are a millisecond apart. Worker 0 is a CPU; worker n drives node n."""

    def __init__(self, gpus=1):
        """With None for `gpus`, the caller announces the nodes and the workers."""
        self.events = []
        self.time = 0
        self.numbers = 0
        self.sizes = {}
        for node in range(0 if gpus is None else gpus + 1):
            self.emit(0x5122, node, THREAD)
            self.emit(0x5100, CUDA if node else CPU, node, max(node - 1, 0), node, 0, 0,
                      THREAD + node)

    def emit(self, code, *parameters):
        self.events.append((self.time, code, [value % 2**64 for value in parameters]))
        self.time += 1_000_000

    def number(self):
        self.numbers += 1
        return self.numbers

    def register(self, name=None, at=None, shape=(8, 8), home=0, size=None, description=None):
        """`shape` is in elements of four bytes: (rows, columns) for a matrix."""
        handle = 0x550000000000 + self.number() * 0x1000
        elements = 1
        for side in shape:
            elements *= side
        description = description or "VMBT"[len(shape) - 1] + "x".join(map(str, (*shape, 4)))
        self.sizes[handle] = size or 4 * elements
        self.emit(0x517C, handle, self.sizes[handle], NO_LIMIT, home, *text(description))
        if name is not None:
            self.emit(0x511D, handle, *text(name))
        if at is not None:
            self.emit(0x511E, handle, len(at), *at)
        return handle

    def size_of(self, handle):
        """A test may change `sizes`, as a kernel can."""
        return self.sizes.get(handle, 256)

    def chameleon_tile(self, at, shape=(8, 8), home=0):
        """Of doubles, whose code is 7, at (row, column)."""
        return self.register(at=at, home=home, size=8 * shape[0] * shape[1],
                             description=f"M{shape[0]}x{shape[1]}x7")

    def pause(self):
        self.emit(0x513C, *text("stop_profiling"))

    def resume(self):
        self.emit(0x513C, *text("start_profiling"))

    def invalid(self, handle, node):
        self.emit(0x5182, handle, node)

    def owner(self, handle, node):
        self.emit(0x5183, handle, node)

    def share(self, handle, tag, rank):
        self.emit(0x5218, handle, tag)
        self.emit(0x521A, handle, rank)

    def send(self, handle, to, tag):
        self.emit(0x5205, 0x100, to, tag, self.size_of(handle), 0, handle, 0, THREAD)

    def receive(self, handle, source, tag, node=0):
        self.owner(handle, node)
        self.emit(0x521B, source, tag, 0, THREAD, handle)

    def unregister(self, handle):
        self.emit(0x511F, handle)

    def load(self, handle, source=0, node=1):
        number, size = self.number(), self.size_of(handle)
        self.emit(0x5133, source, node, size, number, 0, handle)
        self.emit(0x5134, source, node, size, number, 0)
        self.emit(0x5184, handle, source)
        self.emit(0x5184, handle, node)

    def evict(self, handle, node=1):
        self.emit(0x5158, node, THREAD, handle)
        self.emit(0x5182, handle, node)
        self.emit(0x5159, node, THREAD, handle)

    def task(self, *operands, node=1, name="kernel"):
        """Each operand is a handle and its mode."""
        job = self.number()
        self.emit(0x512B, job, THREAD, *text(name))
        self.emit(0x5102, job, 0, node, node)
        for handle, mode in operands:
            self.emit(0x511B, job, handle, self.size_of(handle), mode)
            if mode & WRITE:
                for other in {0, node}:
                    self.emit(0x5182, handle, other)
                    self.time -= 999_000
                self.emit(0x5183, handle, node)
        self.emit(0x5103, job)

    def use(self, handle):
        self.load(handle)
        self.task((handle, READ))
        return handle

    def join(self, rank, world_size, key=1):
        self.emit(0x5201, rank, world_size, THREAD)
        self.emit(0x5203, rank, world_size, key, 0, THREAD)

    def write(self, path, architecture=X86_64):
        self.emit(0x5116, THREAD)
        body = b"".join(struct.pack(f"<{3 + len(words)}Q", time, 0, code << 8 | len(words) + 1,
                                    *words) for time, code, words in self.events)
        path.write_bytes(header(architecture) + block(0x201, body))
        return path
