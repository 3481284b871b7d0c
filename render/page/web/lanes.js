// Under the scrubber, a lane for each worker and each link. Only those in sight are painted.
import {page} from "./load.js";
import {
  add,
  addButton,
  byId,
  changeDetector,
  colorOn,
  colors,
  penFor,
  scheme,
  smallText,
  snap,
} from "./dom.js";
import {clamp, formatCount, formatExactMs, formatSpan} from "./format.js";
import {toClock, toRunTime} from "./clock.js";
import {activityAt, eventAt, firstAbove, rowAt} from "./lookup.js";
import {linkChoice, linkName, nodeChoice, runPrefix} from "./names.js";
import {placeOfTime, watchTimeline} from "./span.js";
import {countedNodes, state, toggleChoice} from "./state.js";
import {describeCargo, describeTask} from "./steps.js";

const MOST_LANES = 2000;
/** With fewer pixels than this for each stretch, a lane shows each colour's share of the time. */
const PIXELS_A_STRETCH = 3;
/** A transfer that started this many rows before another may still be under way. */
const MOST_OVERLAPPING = 64;

/**
 * @typedef {{run: Run, kind: "worker" | "link", index: number, name: string,
 *            choice: Choice | null}} Lane
 */

/** @type {Lane[]} */
let lanes = [];
const lanesChanged = changeDetector();
const lanePaintChanged = changeDetector();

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
 * Those of the counted nodes: first the workers of the nodes that do the work.
 * @param {Run} run
 * @returns {Lane[]}
 */
function lanesOf(run) {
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
  return [...workers(true), ...links, ...workers(false)];
}

function buildLanes() {
  // In a comparison, the lanes of one worker or link stand together.
  /** @type {Map<string, Lane[]>} */
  const byName = new Map();
  for (const lane of page.runs.flatMap(lanesOf))
    byName.set(lane.name, [...(byName.get(lane.name) || []), lane]);
  const all = [...byName.values()].flat();
  lanes = all.slice(0, MOST_LANES);
  const labels = byId("lane-labels");
  labels.textContent = "";
  for (const {run, name, choice} of lanes) {
    const whose = page.runs.length > 1 ? `, ${run.label}` : "";
    const brief =
      choice && choice.kind === "link"
        ? `${page.panels[choice.from].brief}→${page.panels[choice.to].brief}`
        : name;
    const label = addButton(labels, brief + whose, () => toggleChoice(choice), "plain");
    // A keyboard reaches the same details through Find, without passing every lane.
    Object.assign(label, {title: name + whose, tabIndex: -1});
  }
  if (all.length > lanes.length) {
    add(labels, "span", `${formatCount(all.length - lanes.length)} more: choose nodes`).title =
      "Choose fewer nodes to see the other lanes";
  }
}

/**
 * Calls `visit` with each stretch of the lane that may meet the span, from the bottom layer up.
 * @param {Lane} lane
 * @param {(start: number, end: number, color: string, row: number) => void} visit
 */
function visitStretches({run, kind, index}, visit) {
  const {computing, load, reload, wait, room, shared} = colors();
  const {tasks, transfers} = run.tables;
  const {time} = run.tables.events;
  const [from, to] = [state.span.start, state.span.end].map((own) => toRunTime(run, own));
  const table = kind === "link" ? transfers : tasks;
  const first = Math.max(
    rowAt(table, index, eventAt(run, from)) - MOST_OVERLAPPING,
    table.starts[index],
  );
  for (let row = first, last = rowAt(table, index, eventAt(run, to)); row <= last; row++) {
    const end = time[table.until[row]];
    if (end >= from)
      visit(
        time[table.event[row]],
        end,
        kind === "worker" ? computing : transfers.reload[row] ? reload : load,
        row,
      );
  }
  if (kind === "link") return;
  for (const [{starts, start, end}, color] of /** @type {[WaitTable, string][]} */ ([
    [run.tables.collectives, shared],
    [run.tables.loading, wait],
    [run.tables.makingRoom, room],
  ])) {
    for (
      let row = firstAbove(end, from, starts[index], starts[index + 1]);
      row < starts[index + 1] && start[row] <= to;
      row++
    ) {
      visit(start[row], end[row], color, -1);
    }
  }
}

/**
 * Each column of a few pixels is shared among the colours by their time in it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {Point & Size} box
 */
function paintShares(pen, lane, box) {
  const columns = Math.ceil(box.width / PIXELS_A_STRETCH);
  const pitch = box.width / columns;
  /** @type {Map<string, Float32Array>} */
  const covered = new Map();
  visitStretches(lane, (start, end, color) => {
    const shares = covered.get(color) || new Float32Array(columns);
    covered.set(color, shares);
    const [left, right] = [start, end].map(
      (time) => placeOfTime(toClock(lane.run, time)) * columns,
    );
    for (let x = Math.max(Math.floor(left), 0); x <= right && x < columns; x++) {
      // What takes no time still leaves a trace.
      shares[x] += end > start ? Math.min(right, x + 1) - Math.max(left, x) : 0.25;
    }
  });
  const used = new Float32Array(columns);
  for (const [color, shares] of [...covered].sort(
    ([a], [b]) =>
      Number(a === colors().computing) - Number(b === colors().computing) || a.localeCompare(b),
  )) {
    pen.fillStyle = color;
    shares.forEach((share, x) => {
      const own = Math.min(share, 1 - used[x]);
      used[x] += own;
      const [left, right] = [snap(x * pitch), snap((x + 1) * pitch)];
      if (own > 0)
        pen.fillRect(left, box.y + (1 - used[x]) * box.height, right - left, own * box.height);
    });
  }
}

/**
 * The lane's stretches in pixels. Transfers that are under way at once each get a level of their
 * own, so that none hides the end of another.
 * @param {Lane} lane
 * @param {number} width
 */
function placeStretches(lane, width) {
  /** @type {{left: number, right: number, color: string, row: number, level: number,
   *          ends: number[]}[]} */
  const bars = [];
  /** @type {number[]} Among transfers that overlap: when the last on each level ends. */
  let ends = [];
  visitStretches(lane, (start, end, color, row) => {
    const [left, right] = [start, end].map((time) =>
      snap(clamp(placeOfTime(toClock(lane.run, time)) * width, -1, width + 1)),
    );
    if (lane.kind === "worker" || ends.every((own) => own <= start)) ends = [];
    const free = ends.findIndex((own) => own <= start);
    const level = free < 0 ? ends.length : free;
    ends[level] = end;
    bars.push({left, right, color, row, level, ends});
  });
  return bars;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {Point & Size} box
 */
function paintStretches(pen, lane, box) {
  const {run, kind} = lane;
  const bars = placeStretches(lane, box.width);
  pen.textAlign = "left";
  bars.forEach(({left, right, color, row, level, ends}, i) => {
    const pitch = box.height / ends.length;
    const [top, height] = [
      snap(box.y + level * pitch),
      snap(pitch - Number(ends.length > 1 && pitch > 3)),
    ];
    pen.fillStyle = color;
    pen.fillRect(left, top, Math.max(right - left, 1), Math.max(height, 1));
    pen.fillStyle = colors().background;
    if (right - left > 4) pen.fillRect(left, top, 1, height);
    if (row < 0 || right - left < 2 * smallText() || height < smallText()) return;
    // A label that a wait would cut is left out.
    const later = bars.slice(i + 1).filter((bar) => bar.right > left + 4);
    const end = Math.min(right, ...later.map((bar) => bar.left));
    const label =
      kind === "link"
        ? describeCargo(run, row).split(", ")[0]
        : run.kernels[run.tables.tasks.kernel[row]];
    pen.fillStyle = colorOn(color);
    if (pen.measureText(label).width + 6 <= end - left)
      pen.fillText(label, left + 4, top + height / 2 + 0.5);
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Lane} lane
 * @param {Point & Size} box
 */
function paintLane(pen, lane, box) {
  pen.fillStyle = colors().absent;
  pen.fillRect(box.x, box.y, box.width, box.height);
  let count = 0;
  visitStretches(lane, () => count++);
  (count > box.width / PIXELS_A_STRETCH ? paintShares : paintStretches)(pen, lane, box);
}

/**
 * @param {Lane} lane
 * @param {number} clockTime
 */
function describeLane(lane, clockTime) {
  const {run, kind, index, name} = lane;
  const {tasks, transfers, events} = run.tables;
  const time = toRunTime(run, clockTime);
  /** @type {(text: string, start: number, end: number) => string} */
  const timed = (text, start, end) =>
    `${text} (${formatSpan(end - start)} from ${formatExactMs(start)} ms)`;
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
  if (!found) return `${name}: idle`;
  const {what, row} = found;
  if (what === "tasks")
    return timed(
      describeTask(run, row),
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

function laneHeight() {
  const label = byId("lane-labels").firstElementChild;
  return label ? label.getBoundingClientRect().height : 0;
}

/**
 * What the node's workers are doing at the moment that is shown, for those who cannot point.
 * @param {Run} run
 * @param {number} node
 */
export function describeWorkersOf(run, node) {
  return workerLanes(run, (own) => own === node).map((lane) => describeLane(lane, state.time));
}

export function renderLanes() {
  const box = byId("lanes");
  const canvas = /** @type {HTMLCanvasElement} */ (byId("lane-canvas"));
  if (lanesChanged(state.panels)) buildLanes();
  // The scrubber ends where the lanes do, beside their scroll bar.
  byId("bars").style.marginRight = `${box.offsetWidth - box.clientWidth}px`;
  if (
    !lanePaintChanged(
      lanes,
      state.span,
      scheme(),
      box.scrollTop,
      box.clientWidth,
      box.clientHeight,
      devicePixelRatio,
    )
  )
    return;
  const height = laneHeight();
  canvas.style.height = `${Math.min(box.clientHeight, lanes.length * height)}px`;
  const pen = penFor(canvas);
  const first = Math.floor(box.scrollTop / height);
  lanes.slice(first, first + Math.ceil(box.clientHeight / height) + 1).forEach((lane, i) =>
    paintLane(pen, lane, {
      x: 0,
      y: snap((first + i) * height - box.scrollTop) + 1,
      width: canvas.clientWidth,
      height: height - 2,
    }),
  );
}

export function startLanes() {
  const box = byId("lanes");
  box.addEventListener("scroll", renderLanes);
  watchTimeline(
    byId("lane-canvas"),
    (time, {y}) => {
      const lane = lanes[Math.floor((y + box.scrollTop) / laneHeight())];
      return lane ? runPrefix(lane.run) + describeLane(lane, time) : "";
    },
    true,
  );
}
