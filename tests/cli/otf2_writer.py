"""Writes small OTF2 archives through libotf2, for runs whose answers are known."""

import pytest

otf2 = pytest.importorskip("_otf2", reason="python3-otf2 is not installed")

WORLD = 0
SELF = 1
REGIONS = ["main", "MPI_Send", "MPI_Recv", "MPI_Waitall", "MPI_Probe", "MPI_Sendrecv"]
MPI = otf2.PARADIGM_MPI


class Archive:
    """Times are ticks after `offset`, by default milliseconds. A place is a rank, or a pair of a
    rank and one of its further threads."""

    def __init__(self, ranks, resolution=1000, offset=0):
        self.ranks, self.resolution, self.offset = ranks, resolution, offset
        self.events = {(rank, 0): [] for rank in range(ranks)}
        self.groups = [(otf2.GROUP_TYPE_COMM_GROUP, otf2.GROUP_FLAG_NONE, list(range(ranks))),
                       (otf2.GROUP_TYPE_COMM_SELF, otf2.GROUP_FLAG_NONE, [])]
        self.communicators = [(0,), (1,)]
        self.topology = None
        self.local = {}  # by rank: its communicators' global ids, and its clock's correction

    def communicator(self, *sides, world_peers=False):
        flag = otf2.GROUP_FLAG_GLOBAL_MEMBERS if world_peers else otf2.GROUP_FLAG_NONE
        self.communicators.append(tuple(range(len(self.groups), len(self.groups) + len(sides))))
        self.groups += [(otf2.GROUP_TYPE_COMM_GROUP, flag, list(side)) for side in sides]
        return len(self.communicators) - 1

    def event(self, place, time, kind, *arguments):
        place = place if isinstance(place, tuple) else (place, 0)
        self.events.setdefault(place, []).append((time, kind, arguments))

    def enter(self, place, time, name):
        self.event(place, time, "Enter", REGIONS.index(name))

    def leave(self, place, time, name):
        self.event(place, time, "Leave", REGIONS.index(name))

    def send(self, place, time, peer, size=8, tag=0, communicator=WORLD):
        self.enter(place, time, "MPI_Send")
        self.event(place, time, "MpiSend", peer, communicator, tag, size)
        self.leave(place, time, "MPI_Send")

    def receive(self, place, since, time, peer, size=8, tag=0, communicator=WORLD):
        self.enter(place, since, "MPI_Recv")
        self.event(place, time, "MpiRecv", peer, communicator, tag, size)
        self.leave(place, time, "MPI_Recv")

    def collective(self, place, since, time, operation="BARRIER", size=0, communicator=WORLD):
        self.event(place, since, "MpiCollectiveBegin")
        self.event(place, time, "MpiCollectiveEnd", getattr(otf2, f"COLLECTIVE_OP_{operation}"),
                   communicator, 0, size, size)

    def location(self, place):
        """Ids run against the ranks, so that a reader cannot take one for the other."""
        return (place[1] << 32) + 7 * (self.ranks - place[0])

    def write(self, folder):
        archive = otf2.Archive_Open(str(folder), "traces", otf2.FILEMODE_WRITE, 1 << 18, 1 << 20,
                                    otf2.SUBSTRATE_POSIX, otf2.COMPRESSION_NONE)
        flush = otf2.FlushCallbacks(pre_flush=lambda *_: otf2.FLUSH, post_flush=None)
        otf2.Archive_SetFlushCallbacks(archive, flush, None)
        otf2.Archive_SetSerialCollectiveCallbacks(archive)
        otf2.Archive_OpenEvtFiles(archive)
        for place, events in self.events.items():
            writer = otf2.Archive_GetEvtWriter(archive, self.location(place))
            for time, kind, arguments in events:
                getattr(otf2, f"EvtWriter_{kind}")(writer, None, self.offset + time, *arguments)
            otf2.Archive_CloseEvtWriter(archive, writer)
        otf2.Archive_CloseEvtFiles(archive)
        self.define_locally(archive)
        self.define(otf2.Archive_GetGlobalDefWriter(archive))
        otf2.Archive_Close(archive)
        return folder

    def define_locally(self, archive):
        otf2.Archive_OpenDefFiles(archive)
        for rank, (communicators, correction) in self.local.items():
            writer = otf2.Archive_GetDefWriter(archive, self.location((rank, 0)))
            mapping = otf2.IdMap_CreateFromUint64Array(communicators, False)
            otf2.DefWriter_WriteMappingTable(writer, otf2.MAPPING_COMM, mapping)
            otf2.IdMap_Free(mapping)
            for time in 0, 1000:
                otf2.DefWriter_WriteClockOffset(writer, self.offset + time, correction, 0)
            otf2.Archive_CloseDefWriter(archive, writer)
        otf2.Archive_CloseDefFiles(archive)

    def define(self, writer):
        def write(kind, *arguments):
            getattr(otf2, f"GlobalDefWriter_Write{kind}")(writer, *arguments)

        write("ClockProperties", self.resolution, self.offset, 1, 0)
        for index, name in enumerate(REGIONS):
            write("String", index, name)
            write("Region", index, index, index, index, otf2.REGION_ROLE_FUNCTION,
                  otf2.PARADIGM_USER, otf2.REGION_FLAG_NONE, 0, 0, 0)
        for rank in range(self.ranks):
            write("LocationGroup", rank, 0, otf2.LOCATION_GROUP_TYPE_PROCESS,
                  otf2.UNDEFINED_SYSTEM_TREE_NODE, otf2.UNDEFINED_LOCATION_GROUP)
        for place in sorted(self.events, key=self.location):
            write("Location", self.location(place), 0, otf2.LOCATION_TYPE_CPU_THREAD,
                  len(self.events[place]), place[0])
        write("Group", len(self.groups), 0, otf2.GROUP_TYPE_COMM_LOCATIONS, MPI,
              otf2.GROUP_FLAG_NONE, [self.location((rank, 0)) for rank in range(self.ranks)])
        for index, (kind, flag, members) in enumerate(self.groups):
            write("Group", index, 0, kind, MPI, flag, members)
        for index, groups in enumerate(self.communicators):
            write("Comm" if len(groups) == 1 else "InterComm", index, 0, *groups,
                  otf2.UNDEFINED_COMM, otf2.COMM_FLAG_NONE)
        if self.topology:
            communicator, sizes, seats = self.topology
            for index, size in enumerate(sizes):
                write("CartDimension", index, 0, size, otf2.CART_PERIODIC_FALSE)
            write("CartTopology", 0, 0, communicator, list(range(len(sizes))))
            for rank, seat in enumerate(seats):
                write("CartCoordinate", 0, rank, list(seat))
