"""A small run as starpu_fxt_tool writes it, for tests to vary.

A has the tiles a0, b0 and c0 at (0,0), (1,0) and (1,1), at home in RAM. The GPU loads a0, runs
potrf on it, writes it back and evicts it; loads b0, and a0 again; then runs trsm on both.
"""

DEFINITIONS = {
    1: "PajeDefineContainerType Alias Type Name",
    2: "PajeDefineEventType Alias Type Name",
    3: "PajeDefineStateType Alias Type Name",
    5: "PajeDefineLinkType Alias Type StartContainerType EndContainerType Name",
    6: "PajeDefineEntityValue Alias Type Name Color",
    7: "PajeCreateContainer Time Alias Type Container Name",
    8: "PajeDestroyContainer Time Name Type",
    9: "PajeNewEvent Time Type Container Value",
    10: "PajeSetState Time Container Type Value",
    11: "PajePushState Time Container Type Value",
    12: "PajePopState Time Container Type",
    18: "PajeStartLink Time Type Container Value StartContainer Key",
    19: "PajeEndLink Time Type Container Value EndContainer Key",
    20: "PajeSetState Time Container Type Value JobId",
    22: "PajeNewEvent Time Type Container Value Handle Info Size Tid",
    24: "PajeStartLink Time Type Container Value StartContainer Key Handle HName X Y",
}

TYPES = """\
1 P 0 Program
1 Mn P "Memory Node"
1 Mm Mn "Memory Manager"
1 T Mn Thread
1 W T Worker
3 S T "Thread State"
3 WS W "Worker State"
5 F P Mm Mm Fetch
6 I WS Idle "1 1 1"
6 Fi WS FetchingInput "1 1 1"
"""

CONTAINERS = """\
7 0 p P 0 program
7 0 mn0 Mn p MEMNODE0
7 0 mm0 Mm mn0 MEMMANAGER0
7 0 mn1 Mn p MEMNODE1
7 0 mm1 Mm mn1 MEMMANAGER1
7 0 t9 T mn1 T0
7 0 w0 W t9 CUDA0_0
"""

EVENTS = """\
10 0.5 w0 WS "I"
9 1.1 register p a0
9 1.2 register p b0
9 1.3 register p c0
10 1.5 w0 WS "Fi"
24 2.0 F p 256 mm0 com_1 a0 "A" 0 0
19 3.0 F p 256 mm1 com_1
9 3.1 SI mm0 a0
9 3.2 SO mm1 a0
10 4.0 w0 WS "potrf"
20 4.0 w0 WS "potrf" 1
10 5.0 w0 WS "I"
22 6.0 Wb mm1 0 a0 0 0 mm1
24 6.1 F p 256 mm1 com_2 a0 "A" 0 0
19 6.5 F p 256 mm0 com_2
9 6.6 SS mm0 a0
9 6.7 SI mm1 a0
22 6.8 WbE mm1 0 a0 0 0 mm1
24 7.0 F p 256 mm0 com_3 b0 "A" 1 0
19 7.5 F p 256 mm1 com_3
9 7.6 SS mm1 b0
24 8.0 F p 256 mm0 com_4 a0 "A" 0 0
19 8.5 F p 256 mm1 com_4
9 8.6 SS mm1 a0
10 9.0 w0 WS "trsm"
20 9.0 w0 WS "trsm" 2
10 11.0 w0 WS "I"
9 12.1 unregister p a0
9 12.2 unregister p b0
9 12.3 unregister p c0
8 13.0 t9 T
"""


def header(definitions=DEFINITIONS):
    lines = []
    for number, definition in definitions.items():
        name, *fields = definition.split()
        lines += [f"%EventDef {name} {number}", *(f"% {field} string" for field in fields),
                  "%EndEventDef"]
    return "\n".join(lines) + "\n"


def records(*dictionaries):
    return "".join("".join(f"{key}: {value}\n" for key, value in record.items()) + "\n"
                   for record in dictionaries)


def handle(address, at, name="A", **more):
    return {"Handle": address, "HomeNode": 0, "Name": name, "Size": 256, "Coordinates": at, **more}


def task(name, start, end, handles, modes, **more):
    return {"Name": name, "WorkerId": 0, "MemoryNode": 1, "SubmitTime": start - 0.25,
            "StartTime": start, "EndTime": end, "Handles": handles, "Modes": modes, **more}


PAJE = header() + TYPES + CONTAINERS + EVENTS
DATA = records(handle("a0", "0 0"), handle("b0", "1 0"), handle("c0", "1 1"))
TASKS = records(task("potrf", 4, 5, "a0", "RW"), task("trsm", 9, 11, "a0 b0", "R R"),
                {"Name": "_starpu_sync_task", "SubmitTime": 12})


def write(folder, paje=PAJE, data=DATA, tasks=TASKS):
    """Returns the folder. None leaves a file out."""
    for name, text in (("paje.trace", paje), ("data.rec", data), ("tasks.rec", tasks)):
        if text is not None:
            (folder / name).write_bytes(text.encode())
    return folder
