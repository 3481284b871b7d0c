// Under the scrubber, lanes of the path, the workers and the links. Those in sight are painted.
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
  textWidth,
} from "./dom.js";
import {clamp, formatCount} from "./format.js";
import {toClock} from "./clock.js";
import {describeLane, labelOfStretch, lanesOf, visitStretches} from "./lane_content.js";
import {runPrefix} from "./names.js";
import {placeOfTime, watchTimeline} from "./span.js";
import {state, toggleChoice} from "./state.js";
import {renderStatusLine} from "./status.js";

/** @typedef {import("./lane_content.js").Lane} Lane */

const MOST_LANES = 2000;
/** With fewer pixels than this for each stretch, a lane shows each colour's share of the time. */
const PIXELS_A_STRETCH = 3;

/** @type {Lane[]} */
let lanes = [];
const lanesChanged = changeDetector();
const lanePaintChanged = changeDetector();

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
  const texts = [...labels.children, ...byId("bar-labels").children].map((own) => own.textContent);
  const widest = Math.max(...texts.map((text) => textWidth(String(text), smallText())));
  byId("timeline").style.setProperty("--labels", `min(${Math.ceil(widest) + 10}px, 50%)`);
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
  /** @param {string} color Waits come first, as they lie over tasks. */
  const layerOf = (color) => [colors().text, colors().computing].indexOf(color);
  for (const [color, shares] of [...covered].sort(
    ([a], [b]) =>
      layerOf(a) - layerOf(b) || a.localeCompare(b),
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
    if (lane.kind !== "link" || ends.every((own) => own <= start)) ends = [];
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
    const label = labelOfStretch(lane, row);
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

function laneHeight() {
  const label = byId("lane-labels").firstElementChild;
  return label ? label.getBoundingClientRect().height : 0;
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
  box.addEventListener("scroll", () => {
    renderLanes();
    renderStatusLine();
  });
  watchTimeline(
    byId("lane-canvas"),
    (time, {y}) => {
      const lane = lanes[Math.floor((y + box.scrollTop) / laneHeight())];
      return lane ? runPrefix(lane.run) + describeLane(lane, time) : "";
    },
    true,
  );
}
