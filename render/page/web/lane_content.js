// What the lanes of the timeline hold, and the words for it.
import {colors} from "./dom.js";
import {formatExactMs, formatSpan} from "./format.js";
import {toRunTime} from "./clock.js";
import {activityAt, eventAt, firstAbove, rowAt} from "./lookup.js";
import {linkChoice, linkName, nodeChoice} from "./names.js";
import {countedNodes, state} from "./state.js";
import {describeCargo, describeTask} from "./steps.js";

/** A transfer that started this many rows before another may still be under way. */
const MOST_OVERLAPPING = 64;

/**
 * By IdleCause of replay/path/idle_causes.h.
 * @type {{color: ColorRole, text: string}[]}
 */
export const IDLE_CAUSES = [
  {color: "dependency", text: "waiting for a task"},
  {color: "message", text: "waiting for a message"},
  {color: "submission", text: "waiting for submission"},
];
const IDLE_FOR_TASK = 0;

/**
 * By PathKind of replay/path/path_walk.h.
 * @type {{color: ColorRole, text: string, isOnLink?: boolean}[]}
 */
export const PATH_KINDS = [
  {color: "text", text: "task on the path"},
  {color: "wait", text: "waiting for data", isOnLink: true},
  {color: "message", text: "waiting for a message", isOnLink: true},
  {color: "room", text: "making room"},
  {color: "submission", text: "waiting for submission"},
  {color: "absent", text: "unexplained"},
];
const PATH_COMPUTING = 0;

/**
 * @typedef {{run: Run, kind: "path" | "worker" | "link", index: number, name: string,
 *            choice: Choice | null}} Lane
 */

/**
 * @param {Run} run
 * @param {(node: number) => boolean} isWanted
 * @returns {Lane[]}
 */
function workerLanes(run, isWanted) {
  return run.workers.flatMap(({node, name}, index) =>
    isWanted(node) ? [{run, kind: "worker", index, name, choice: nodeChoice(run, node)}] : [],
  );
}

/**
 * Those of the counted nodes: after the path, first the workers of the nodes that do the work.
 * @param {Run} run
 * @returns {Lane[]}
 */
export function lanesOf(run) {
  const nodes = new Set(countedNodes(run));
  /** @type {(works: boolean) => Lane[]} */
  const workers = (works) =>
    workerLanes(run, (node) => nodes.has(node) && run.nodes[node].works === works);
  /** @type {Lane[]} */
  const links = run.links.flatMap(({from, to}, index) =>
    nodes.has(from) || nodes.has(to)
      ? [{run, kind: "link", index, name: linkName(run, index), choice: linkChoice(run, index)}]
      : [],
  );
  /** @type {Lane[]} */
  const path = run.tables.path.start.length
    ? [{run, kind: "path", index: 0, name: "The path", choice: null}]
    : [];
  return [...path, ...workers(true), ...links, ...workers(false)];
}

/**
 * The row of the path's step at that time, or -1.
 * @param {Run} run
 * @param {number} time
 */
function pathStepAt({tables: {path}}, time) {
  const row = firstAbove(path.start, time) - 1;
  return row < path.start.length - 1 ? row : -1;
}

/**
 * @param {Run} run
 * @param {number} worker
 * @param {number} row of its task
 */
function isOnPath(run, worker, row) {
  const {path, tasks, events} = run.tables;
  const step = pathStepAt(run, events.time[tasks.until[row]] - 1);
  return step >= 0 && path.kind[step] === PATH_COMPUTING && path.place[step] === worker;
}

/**
 * Calls `visit` with each stretch of the lane that may meet the span, from the bottom layer up. The
 * row is -1 for one that has no label.
 * @param {Lane} lane
 * @param {(start: number, end: number, color: string, row: number) => void} visit
 */
export function visitStretches({run, kind, index}, visit) {
  const inks = colors();
  const {tasks, transfers, path, idle, events} = run.tables;
  const [from, to] = [state.span.start, state.span.end].map((own) => toRunTime(run, own));
  if (kind === "path") {
    const last = Math.min(firstAbove(path.start, to), path.start.length - 1);
    for (let row = Math.max(firstAbove(path.start, from) - 1, 0); row < last; row++)
      visit(path.start[row], path.start[row + 1], inks[PATH_KINDS[path.kind[row]].color], row);
    return;
  }
  const table = kind === "link" ? transfers : tasks;
  /** @type {(row: number) => string} */
  const colorOf =
    kind === "link"
      ? (row) => (transfers.reload[row] ? inks.reload : inks.load)
      : (row) => (isOnPath(run, index, row) ? inks.text : inks.computing);
  const first = Math.max(
    rowAt(table, index, eventAt(run, from)) - MOST_OVERLAPPING,
    table.starts[index],
  );
  for (let row = first, last = rowAt(table, index, eventAt(run, to)); row <= last; row++) {
    const end = events.time[table.until[row]];
    if (end >= from) visit(events.time[table.event[row]], end, colorOf(row), row);
  }
  if (kind === "link") return;
  /** @type {[WaitTable, (row: number) => string][]} */
  const waits = [
    [idle, (row) => inks[IDLE_CAUSES[idle.cause[row]].color]],
    [run.tables.collectives, () => inks.shared],
    [run.tables.loading, () => inks.wait],
    [run.tables.makingRoom, () => inks.room],
  ];
  for (const [{starts, start, end}, colorOfWait] of waits) {
    let row = firstAbove(end, from, starts[index], starts[index + 1]);
    for (; row < starts[index + 1] && start[row] <= to; row++)
      visit(start[row], end[row], colorOfWait(row), -1);
  }
}

/**
 * The link or the worker of a step of the path, or nothing.
 * @param {Run} run
 * @param {number} row
 */
function placeOfPathStep(run, row) {
  const {kind, place} = run.tables.path;
  if (place[row] < 0) return "";
  return PATH_KINDS[kind[row]].isOnLink ? linkName(run, place[row]) : run.workers[place[row]].name;
}

/**
 * @param {Lane} lane
 * @param {number} row
 */
export function labelOfStretch({run, kind}, row) {
  if (kind === "path") return placeOfPathStep(run, row);
  return kind === "link"
    ? describeCargo(run, row).split(", ")[0]
    : run.kernels[run.tables.tasks.kernel[row]];
}

/** @type {(text: string, start: number, end: number) => string} */
const timed = (text, start, end) =>
  `${text} (${formatSpan(end - start)} from ${formatExactMs(start)} ms)`;

/**
 * @param {Run} run
 * @param {number} time
 */
function describePath(run, time) {
  const {path} = run.tables;
  const row = pathStepAt(run, time);
  if (row < 0) return "The path lies between the first task and the last";
  const worker = path.kind[row] === PATH_COMPUTING ? path.place[row] : -1;
  const task = worker < 0 ? -1 : rowAt(run.tables.tasks, worker, eventAt(run, time));
  const what =
    task >= 0
      ? describeTask(run, task)
      : [PATH_KINDS[path.kind[row]].text, placeOfPathStep(run, row)].filter(Boolean).join(", ");
  return timed(`The path: ${what}`, path.start[row], path.start[row + 1]);
}

/**
 * @param {Run} run
 * @param {number} worker
 * @param {number} time
 */
function describeIdleTime(run, worker, time) {
  const {starts, start, end, cause, awaited} = run.tables.idle;
  const row = firstAbove(start, time, starts[worker], starts[worker + 1]) - 1;
  if (row < starts[worker] || time >= end[row]) return "idle";
  const other =
    cause[row] === IDLE_FOR_TASK && awaited[row] >= 0
      ? ` on ${run.workers[awaited[row]].name}`
      : ` from rank ${awaited[row]}`;
  const {text} = IDLE_CAUSES[cause[row]];
  return timed(awaited[row] < 0 ? text : text + other, start[row], end[row]);
}

/**
 * @param {Lane} lane
 * @param {number} clockTime
 */
export function describeLane(lane, clockTime) {
  const {run, kind, index, name} = lane;
  const {tasks, transfers, events} = run.tables;
  const time = toRunTime(run, clockTime);
  if (kind === "path") return describePath(run, time);
  if (kind === "link") {
    const event = eventAt(run, time);
    const last = rowAt(transfers, index, event);
    const flying = [];
    for (let row = Math.max(transfers.starts[index], last - MOST_OVERLAPPING); row <= last; row++) {
      const [start, end] = [transfers.event[row], transfers.until[row]];
      if (end > event)
        flying.push(timed(describeCargo(run, row), events.time[start], events.time[end]));
    }
    return `${name}: ${flying.join("; ") || "not in use"}`;
  }
  const found = activityAt(run, index, time);
  if (!found) return `${name}: ${describeIdleTime(run, index, time)}`;
  const {what, row} = found;
  if (what === "tasks")
    return timed(
      describeTask(run, row) + (isOnPath(run, index, row) ? "; it is on the path" : ""),
      events.time[tasks.event[row]],
      events.time[tasks.until[row]],
    );
  const words = {
    loading: "waiting for data",
    makingRoom: "making room",
    collectives: "in a collective",
  };
  return timed(`${name}: ${words[what]}`, run.tables[what].start[row], run.tables[what].end[row]);
}

/**
 * What the node's workers are doing at the moment that is shown, for those who cannot point.
 * @param {Run} run
 * @param {number} node
 */
export function describeWorkersOf(run, node) {
  return workerLanes(run, (own) => own === node).map((lane) => describeLane(lane, state.time));
}
