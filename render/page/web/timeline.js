// The top of the timeline, which is the scrubber: bars of each run's loads and evictions, over the
// axis of time.
import {page} from "./load.js";
import {add, byId, changeDetector, colors, penFor, scheme, smallText, snap} from "./dom.js";
import {clamp, formatCounted, formatExactMs, formatSpan, roundStep, sumOf} from "./format.js";
import {clockText, toRunTime} from "./clock.js";
import {IDLE_CAUSES, PATH_KINDS} from "./lane_content.js";
import {addLegendEntry} from "./legend.js";
import {eventAt, valueAt} from "./lookup.js";
import {runPrefix} from "./names.js";
import {placeOfTime, timeAtPlace, watchTimeline} from "./span.js";
import {countedNodes, state} from "./state.js";

/** In pixels. */
const BAR_PITCH = 4;
const TICK_SPACING = 56;

const barsChanged = changeDetector();
const timelineKeyChanged = changeDetector();

/**
 * What starts on the nodes between two times of the page's clock. Where some of the counted nodes
 * do the work, the others' loads are write-backs, and are left out.
 * @param {Run} run
 * @param {number[]} times
 */
function countBetween(run, times) {
  const {arrivals, evictions} = run.tables;
  const counted = countedNodes(run);
  const nodes = counted.some((node) => run.nodes[node].works)
    ? counted.filter((node) => run.nodes[node].works)
    : counted;
  const totals = times.map((time) => {
    const event = eventAt(
      run,
      Math.min(toRunTime(run, time), page.runs.length > 1 ? run.window.end : Infinity),
    );
    /** @type {(table: EventTable, column: Column) => number} */
    const sum = (table, column) => sumOf(nodes, (node) => valueAt(table, column, node, event));
    return [
      sum(arrivals, arrivals.loads),
      sum(arrivals, arrivals.reloads),
      sum(evictions, evictions.evictions),
    ];
  });
  return totals.slice(1).map((after, i) => {
    const [loads, reloads, evicted] = after.map((total, j) => total - totals[i][j]);
    return {loads, reloads, evicted};
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {number} top
 */
function paintAxis(pen, width, top) {
  const step = Math.max(roundStep(((state.span.end - state.span.start) * TICK_SPACING) / width), 1);
  pen.fillStyle = colors().muted;
  pen.fillRect(0, snap(top), width, 1);
  pen.textAlign = "center";
  for (
    let tick = Math.ceil(state.span.start / step), end = -Infinity;
    tick * step <= state.span.end;
    tick++
  ) {
    const x = placeOfTime(tick * step) * width;
    const label = clockText(tick * step, step);
    const half = pen.measureText(label).width / 2;
    pen.fillRect(snap(x), snap(top), 1, 4);
    if (x - half < Math.max(end + 8, 0) || x + half > width) continue;
    pen.fillText(label, x, top + smallText());
    end = x + half;
  }
}

/** @param {HTMLCanvasElement} canvas */
function barArea(canvas) {
  const axis = 1.7 * smallText();
  return {
    count: Math.max(Math.floor(canvas.clientWidth / BAR_PITCH), 1),
    height: (canvas.clientHeight - axis) / page.runs.length,
  };
}

/** @param {HTMLCanvasElement} canvas */
function paintBars(canvas) {
  const pen = penFor(canvas);
  const {count, height} = barArea(canvas);
  const pitch = canvas.clientWidth / count;
  const times = Array.from(
    {length: count + 1},
    (_, i) => Math.round(timeAtPlace(i / count)) - Number(i === 0),
  );
  const rows = page.runs.map((run) => countBetween(run, times));
  const [up, down] = /** @type {const} */ (["loads", "evicted"]).map((what) =>
    Math.max(...rows.flat().map((bar) => bar[what])),
  );
  const unit = (height - 3) / Math.max(up + down, 1);
  const {load, reload, eviction} = colors();
  rows.forEach((bars, row) =>
    bars.forEach(({loads, reloads, evicted}, i) => {
      const base = row * height + 1 + (up + down ? up * unit : height - 3);
      for (const [color, top, size] of /** @type {[string, number, number][]} */ ([
        [load, base - loads * unit, loads],
        [reload, base - reloads * unit, reloads],
        [eviction, base + 1, evicted],
      ])) {
        pen.fillStyle = color;
        pen.fillRect(snap(i * pitch), top, snap(pitch - 1), size * unit);
      }
    }),
  );
  paintAxis(pen, canvas.clientWidth, page.runs.length * height);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} time
 * @param {Point} point
 */
function describeBar(canvas, time, {y}) {
  const {count, height} = barArea(canvas);
  const run = page.runs[Math.floor(y / height)];
  const first = Math.min(Math.floor(placeOfTime(time) * count), count - 1);
  const [start, end] = [first, first + 1].map((bar) => Math.round(timeAtPlace(bar / count)));
  if (!run) return "";
  const [{loads, reloads, evicted}] = countBetween(run, [start, end]);
  const counts = run.knowsResidency
    ? `, of them ${formatCounted(reloads, "reload")}, and ${formatCounted(evicted, "eviction")}`
    : "";
  return (
    `${runPrefix(run)}${formatCounted(loads, "load")}${counts} in the ` +
    `${formatSpan(end - start)} from ${clockText(start, end - start)}`
  );
}

function showTimelineKey() {
  const {computing, reload, eviction, wait, room, shared, load} = colors();
  const key = byId("timeline-key");
  key.textContent = "";
  /** @type {[string, string, (run: Run) => boolean][]} */
  const entries = [
    [load, "load", ({tables}) => tables.arrivals.event.length > 0],
    [reload, "reload", ({nodes}) => nodes.some(({reloads}) => reloads)],
    [eviction, "eviction", ({tables}) => tables.evictions.event.length > 0],
    [computing, "task", ({tables}) => tables.tasks.event.length > 0],
    [wait, "waiting for data", ({tables}) => tables.loading.start.length > 0],
    [room, "making room", ({tables}) => tables.makingRoom.start.length > 0],
    [shared, "in a collective", ({tables}) => tables.collectives.start.length > 0],
  ];
  IDLE_CAUSES.forEach(({color, text}, cause) =>
    entries.push([colors()[color], text, ({tables}) => tables.idle.cause.includes(cause)]),
  );
  PATH_KINDS.forEach(({color, text}, kind) =>
    entries.push([colors()[color], text, ({tables}) => tables.path.kind.includes(kind)]),
  );
  const shown = entries.filter(([, , occurs]) => page.runs.some(occurs));
  for (const [text, fill] of new Map(shown.map(([color, words]) => [words, color])))
    addLegendEntry(key, {style: {fill}, text});
}

export function startTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("scrubber"));
  byId("timeline").style.setProperty("--runs", String(page.runs.length));
  for (const {label} of page.runs)
    add(byId("bar-labels"), "span", page.runs.length > 1 ? label : "Loads");
  canvas.setAttribute("aria-valuemin", formatExactMs(page.clock.range.start));
  canvas.setAttribute("aria-valuemax", formatExactMs(page.clock.range.end));
  watchTimeline(canvas, (time, point) => describeBar(canvas, time, point), false);
}

export function renderTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("scrubber"));
  if (timelineKeyChanged(scheme())) showTimelineKey();
  if (
    barsChanged(
      state.span,
      state.panels,
      scheme(),
      canvas.clientWidth,
      canvas.clientHeight,
      devicePixelRatio,
    )
  )
    paintBars(canvas);
  const place = placeOfTime(state.time);
  const playhead = byId("playhead");
  playhead.classList.toggle("beyond", place < 0 || place > 1);
  playhead.style.left = `${canvas.offsetLeft + clamp(place, 0, 1) * canvas.clientWidth}px`;
}
