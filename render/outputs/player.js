// Shows the frames that the C painter made. render/outputs/player_data.c writes what is read here.
"use strict";

/**
 * Times are nanoseconds on the run's clock.
 * @typedef {{text: string, node: number, change: string, bytes: number}} Phrase
 * @typedef {{label: string, knowsResidency: boolean, hasHistory: boolean, times: number[],
 *            nodes: string[], phrases: Phrase[], tiles: string[], cells: number[], histories: string[],
 *            links: Object<string, string>}} Run
 * @typedef {{x: number, y: number, width: number, height: number, pitch: number, gap: number,
 *            columns: number, run: number, name: string, nodes: number[], firstCell: number | null,
 *            from: number, to: number}} Region
 * @typedef {{width: number, height: number, fps: number, wholeEvery: number, worst: number | null,
 *            clocks: string[], times: number[], runs: Run[], regions: Region[]}} PlayerData
 * @typedef {{time: number, phrase: Phrase}} HistoryEvent
 */

const PAST_SHOWN = 8;
const FUTURE_SHOWN = 2;
const HOLD_MS = 2000; // on the last frame, before the movie starts again

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {PlayerData} */
const playerData = JSON.parse(byId("player-data").textContent || "");
const pngs = (byId("frames").textContent || "").trim().split("\n");
const last = pngs.length - 1;
const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));

let wanted = 0;
let shown = -1;
let decoding = false;
let timer = 0; // not 0 while it plays
let due = 0; // when the next frame is
/** @type {{x: number, y: number} | null} */
let pointer = null; // in the picture's pixels
let pinned = false;

// Frames

/** @param {number} frame */
function decode(frame) {
  const bytes = Uint8Array.from(atob(pngs[frame]), (character) => character.charCodeAt(0));
  return createImageBitmap(new Blob([bytes], {type: "image/png"}));
}

/**
 * @param {number} frame
 * @param {ImageBitmap[]} layers
 */
function present(frame, layers) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (const layer of layers) {
    context.drawImage(layer, 0, 0);
    layer.close();
  }
  shown = frame;
  canvas.dataset.frame = String(frame);
  byId("clock").textContent = playerData.clocks[frame];
  scrub.setAttribute("aria-valuetext", playerData.clocks[frame]);
  byId("link").setAttribute("href", linkTo(frame));
  explain();
  decoding = false;
  catchUp();
}

// Most frames hold only what changed, so a jump starts from the whole frame before it.
function catchUp() {
  if (decoding || shown === wanted) return;
  decoding = true;
  const frame = wanted;
  const whole = frame - (frame % playerData.wholeEvery);
  const first = shown >= whole && shown < frame ? shown + 1 : whole;
  Promise.all(Array.from({length: frame - first + 1}, (_, i) => decode(first + i)))
      .then((layers) => present(frame, layers));
}

/** @param {number} frame */
function show(frame) {
  wanted = Math.max(0, Math.min(frame, last));
  scrub.value = String(wanted);
  catchUp();
}

// Playing, and links to a moment

/** @param {number} frame */
function linkTo(frame) {
  return `#t=${playerData.times[frame] / 1e6}ms`;
}

function followLink() {
  const match = /^#t=([\d.]+)(ms|s|us)$/.exec(location.hash);
  const time = match ? Number(match[1]) * ({s: 1e9, ms: 1e6, us: 1e3}[match[2]] || 1) : NaN;
  if (location.hash === "#worst" && playerData.worst !== null) {
    stopAt(playerData.worst);
  } else if (!Number.isNaN(time)) {
    const away = playerData.times.map((own) => Math.abs(own - time));
    stopAt(away.indexOf(away.reduce((a, b) => Math.min(a, b))));
  }
}

/** @param {number} frame */
function stopAt(frame) {
  clearTimeout(timer);
  timer = 0;
  byId("play").textContent = "Play";
  show(frame);
}

function tick() {
  show(wanted === last ? 0 : wanted + 1);
  due = Math.max(due, performance.now() - 100) + (wanted === last ? HOLD_MS : 1000 / playerData.fps);
  timer = setTimeout(tick, due - performance.now());
}

function toggle() {
  if (timer) {
    stopAt(wanted);
  } else {
    byId("play").textContent = "Pause";
    due = performance.now();
    tick();
  }
}

// What is under the pointer

/**
 * A history is pairs of numbers: the time since the event before, and a phrase's index.
 * @param {Run} run
 * @param {string} encoded
 * @returns {HistoryEvent[]}
 */
function decodeHistory(run, encoded) {
  let time = 0;
  return encoded.split(" ").filter(Boolean).map((pair) => {
    const [step, phrase] = pair.split(",").map(Number);
    time += step;
    return {time, phrase: run.phrases[phrase]};
  });
}

/**
 * The nodes that hold the tile on the frame that is shown.
 * @param {Run} run
 * @param {number} tile
 */
function holders(run, tile) {
  /** @type {Set<number>} */
  const nodes = new Set();
  for (const {time, phrase} of decodeHistory(run, run.histories[tile])) {
    if (time > run.times[shown]) break;
    if (phrase.change === "gain") nodes.add(phrase.node);
    if (phrase.change === "loss") nodes.delete(phrase.node);
  }
  return nodes;
}

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} text
 */
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

/**
 * @param {HTMLElement} section
 * @param {Run} run
 * @param {HistoryEvent[]} all
 * @param {number} share of the usual count of rows
 */
function addHistory(section, run, all, share) {
  const past = all.filter(({time}) => time <= run.times[shown]).length;
  const first = Math.max(0, past - Math.ceil(PAST_SHOWN * share));
  const table = add(section, "table");
  if (first > 0) add(add(table, "tr"), "td", `${first.toLocaleString("en")} earlier`);
  all.slice(first, past + Math.ceil(FUTURE_SHOWN * share)).forEach(({time, phrase}, i) => {
    const row = add(table, "tr");
    row.className = first + i < past ? "" : "ahead";
    add(row, "td", `${(time / 1e6).toFixed(3)} ms`);
    add(row, "td", first + i < past ? phrase.text : `next: ${phrase.text}`);
  });
}

/**
 * @param {Run} run
 * @param {Region} region
 * @param {number[]} tiles
 */
function describeState(run, region, tiles) {
  if (!run.hasHistory) return "This run has too many events for a page; try stats --tile";
  if (!run.knowsResidency) return "Residency not recorded";
  const place = region.name ? `${region.name}: ` : "";
  const held = tiles.map((tile) => holders(run, tile));
  const here = held.filter((nodes) => region.nodes.some((node) => nodes.has(node))).length;
  if (tiles.length > 1) return `${place}${here} of ${tiles.length} tiles resident`;
  const state = !here ? "absent" : held[0].size > 1 ? "shared copy" : "only copy";
  const others = [...held[0]].filter((node) => region.nodes.length > 1 || node !== region.nodes[0]);
  const names = others.sort((a, b) => a - b).map((node) => run.nodes[node]).join(", ");
  const also = here && region.nodes.length === 1 ? "also " : "";
  return place + state + (names && ` (${also}on ${names})`);
}

/** @param {number} bytes */
function formatBytes(bytes) {
  let unit = 0;
  for (; bytes >= 999.5; unit++) bytes /= 1024;
  return `${unit ? bytes.toPrecision(3) : bytes} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB"][unit]}`;
}

/** @type {Map<number, number[]>[]} for each run, the tiles of each cell */
const tilesByCell = playerData.runs.map((run) => {
  const map = new Map();
  run.cells.forEach((cell, tile) => (map.get(cell) || map.set(cell, []).get(cell)).push(tile));
  return map;
});

/**
 * @param {Region} region
 * @param {number} column
 * @param {number} row
 * @returns {{name: string, state: string, history: HistoryEvent[]} | null}
 */
function describeCell(region, column, row) {
  const run = playerData.runs[region.run];
  if (region.firstCell === null) {
    const [from, to] = [region.nodes[row], region.nodes[column]];
    if (from < 0 || to < 0) return null;
    const history = decodeHistory(run, run.links[`${from},${to}`] || "");
    const past = history.filter(({time}) => time <= run.times[shown]);
    const bytes = past.reduce((sum, {phrase}) => sum + phrase.bytes, 0);
    const state = `${past.length.toLocaleString("en")} transfer${past.length === 1 ? "" : "s"}` +
        `${bytes ? `, ${formatBytes(bytes)},` : ""} since the start of the run`;
    return {name: `${run.nodes[from]} to ${run.nodes[to]}`, history,
            state: run.hasHistory ? state : describeState(run, region, [])};
  }
  const tiles = tilesByCell[region.run].get(region.firstCell + row * region.columns + column);
  if (!tiles) return null;
  const state = describeState(run, region, tiles);
  if (tiles.length > 1) {
    const name = `${run.tiles[tiles[0]]} … ${run.tiles[tiles[tiles.length - 1]]}`;
    return {name, state, history: []};
  }
  const history = decodeHistory(run, run.histories[tiles[0]])
      .filter(({phrase}) => phrase.node < 0 || region.nodes.includes(phrase.node));
  return {name: run.tiles[tiles[0]], state, history};
}

/**
 * Outlines the cell, and puts the tip beside it where it has most room.
 * @param {Region} region
 * @param {number} column
 * @param {number} row
 */
function placeTip(region, column, row) {
  const zoom = canvas.clientWidth / playerData.width;
  const x = (region.x + column * region.pitch) * zoom;
  const y = (region.y + row * region.pitch) * zoom;
  const size = (region.pitch - region.gap) * zoom;
  const tip = byId("tip");
  Object.assign(byId("outline").style,
                {left: `${x}px`, top: `${y}px`, width: `${size}px`, height: `${size}px`});
  const left = x < canvas.clientWidth / 2 ? x + size + 12 : x - 12 - tip.offsetWidth;
  tip.style.left = `${Math.max(0, Math.min(left, canvas.clientWidth - tip.offsetWidth))}px`;
  const top = Math.min(y + size + 8, canvas.clientHeight - tip.offsetHeight);
  tip.style.top = `${Math.max(0, top)}px`;
}

// In a difference, the regions of both runs lie on each other.
function explain() {
  const tip = byId("tip");
  const {x, y} = pointer || {x: -1, y: -1};
  const under = playerData.regions.filter((region) => {
    const now = playerData.runs[region.run].times[shown];
    return x >= region.x && x < region.x + region.width && y >= region.y &&
        y < region.y + region.height && region.from <= now && now < region.to;
  });
  tip.textContent = "";
  tip.hidden = byId("outline").hidden = true;
  for (const region of under) {
    const column = Math.floor((x - region.x) / region.pitch);
    const row = Math.floor((y - region.y) / region.pitch);
    const cell = describeCell(region, column, row);
    if (!cell) continue;
    const run = playerData.runs[region.run];
    const section = add(tip, "section");
    add(section, "h2", playerData.runs.length > 1 ? `${cell.name} in ${run.label}` : cell.name);
    add(section, "div", cell.state);
    addHistory(section, run, cell.history, 1 / under.length);
    tip.hidden = byId("outline").hidden = false;
    placeTip(region, column, row);
  }
}

/** @param {MouseEvent | null} event */
function point(event) {
  const box = canvas.getBoundingClientRect();
  const zoom = box.width / playerData.width;
  pointer = event && {x: (event.clientX - box.x) / zoom, y: (event.clientY - box.y) / zoom};
  explain();
}

// Controls

/** @param {KeyboardEvent} event */
function press(event) {
  const step = event.shiftKey ? 10 : 1;
  /** @type {Object<string, number | null>} */
  const goals = {ArrowLeft: wanted - step, ArrowRight: wanted + step, Home: 0, End: last,
                 w: playerData.worst, W: playerData.worst};
  const goal = goals[event.key];
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key === " ") {
    toggle();
  } else if (event.key === "Escape") {
    pinned = false;
    point(null);
  } else if (typeof goal === "number") {
    stopAt(goal);
  } else {
    return;
  }
  event.preventDefault();
}

canvas.width = playerData.width;
canvas.height = playerData.height;
scrub.max = String(last);
byId("worst").hidden = playerData.worst === null;
byId("play").addEventListener("click", toggle);
byId("back").addEventListener("click", () => stopAt(wanted - 1));
byId("forward").addEventListener("click", () => stopAt(wanted + 1));
byId("worst").addEventListener("click", () => stopAt(playerData.worst || 0));
scrub.addEventListener("input", () => stopAt(Number(scrub.value)));
canvas.addEventListener("mousemove", (event) => pinned || point(event));
canvas.addEventListener("mouseleave", () => pinned || point(null));
canvas.addEventListener("click", (event) => {
  const before = byId("outline").style.cssText;
  point(event);
  pinned = !byId("tip").hidden && !(pinned && byId("outline").style.cssText === before);
});
addEventListener("keydown", press);
addEventListener("resize", explain);
addEventListener("hashchange", followLink);
show(0);
followLink();
