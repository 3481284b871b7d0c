// The runs' panels: a section for each run, with a canvas for each of its drawings.
import {page} from "./load.js";
import {add, addButton, byId, changeDetector, penFor, scheme, smallText} from "./dom.js";
import {moveCamera, viewportOf} from "./camera.js";
import {currentMoments} from "./clock.js";
import {watchGestures} from "./gestures.js";
import {showLegend} from "./legend.js";
import {markManner} from "./marks.js";
import {tileIn} from "./names.js";
import {showPanelReadouts, showRunReadouts} from "./readouts.js";
import {cellAt, cellCorner, gridsOf, matrixLayout} from "./matrix_layout.js";
import {choosing, currentView, runGroups, state, toggleChoice, update} from "./state.js";
import {pointAt} from "./status.js";
import {PICTURES} from "./views.js";

/** Of one run. More would be too small to tell apart. */
const MOST_DRAWINGS = 64;
/** In pixels, as page.css has them: between drawings, and between runs side by side. */
const CANVAS_GAP = 10;
const SECTION_GAP = 24;
/** Heights in the size of small text: of a drawing's caption, a short one, and a run's heading. */
const CAPTION_HEIGHT = 3.5;
const SHORT_CAPTION_HEIGHT = 1.5;
const HEADING_HEIGHT = 3.4;
/** In the size of small text: a narrower drawing is cramped. */
const CRAMPED_WIDTH = 9;

/**
 * @typedef {{drawing: Drawing, canvas: HTMLCanvasElement, title: HTMLElement, levels: HTMLElement,
 *            gauge: HTMLElement, counts: HTMLElement}} PanelCanvas
 * @typedef {{runs: Run[], readouts: HTMLElement, grid: HTMLElement,
 *            canvases: PanelCanvas[]}} RunSection
 */

/** @type {RunSection[]} */
let runSections = [];
let panelsHaveGauges = false;
const panelsContentChanged = changeDetector();
const pictureChanged = changeDetector();
const panelsShapeChanged = changeDetector();

/** @param {Drawing} drawing It has only a title, or only counts. */
function hasShortCaption({title, panels}) {
  return !title || panels.length === 0;
}

/** @param {HTMLCanvasElement} canvas */
function sizeOf(canvas) {
  return {width: canvas.clientWidth, height: canvas.clientHeight};
}

/**
 * @param {PanelCanvas} own
 * @param {Run[]} runs
 */
function watchCanvas(own, runs) {
  /** @param {Point} point */
  const find = (point) => {
    const {x, y, pitch, left, top, bottom} = viewportOf(own.drawing, sizeOf(own.canvas));
    if (point.x < left || point.y < top || point.y > bottom) return null;
    const moments = currentMoments().filter(({run}) => runs.includes(run));
    return own.drawing.find({x: (point.x - x) / pitch, y: (point.y - y) / pitch}, pitch, moments);
  };
  watchGestures(own.canvas, {
    tap: (point) => toggleChoice((find(point) || {choice: null}).choice),
    drag: (point, by) => moveCamera(own.drawing, sizeOf(own.canvas), point, 1, by),
    zoom: (point, factor, by) => moveCamera(own.drawing, sizeOf(own.canvas), point, factor, by),
    hover: (point) => pointAt(point && (() => (find(point) || {text: ""}).text)),
  });
}

/**
 * @param {HTMLElement} grid
 * @param {Drawing} drawing
 * @param {Run[]} runs
 * @returns {PanelCanvas}
 */
function addDrawing(grid, drawing, runs) {
  const figure = add(grid, "figure");
  const caption = add(figure, "figcaption", "", hasShortCaption(drawing) ? "short" : "");
  const first = add(caption, "div", "", "line");
  const title = drawing.choice
    ? addButton(first, "", () => toggleChoice(drawing.choice), "plain title")
    : add(first, "span", "", "title");
  const own = {
    drawing,
    title,
    levels: add(first, "span", "", "readouts levels"),
    gauge: add(caption, "div", "", "gauge"),
    counts: add(caption, "div", "", "readouts counts"),
    canvas: add(figure, "canvas"),
  };
  first.hidden = !drawing.title;
  own.gauge.hidden = hasShortCaption(drawing);
  own.canvas.setAttribute("role", "img");
  own.canvas.setAttribute(
    "aria-label",
    [currentView().subject, drawing.title].filter(Boolean).join(": "),
  );
  watchCanvas(own, runs);
  return own;
}

/** @param {Drawing[][]} groups */
function buildPanels(groups) {
  const area = byId("run-panels");
  area.textContent = "";
  runSections = runGroups().map((runs, index) => {
    const section = add(area, "section");
    const heading = page.runs.length > 1 ? add(section, "header") : null;
    if (heading)
      add(
        heading,
        "h2",
        runs.length > 1 ? `${runs[1].label} less ${runs[0].label}` : runs[0].label,
      );
    const readouts = heading ? add(heading, "span", "", "readouts") : byId("totals");
    const grid = add(section, "div", "", "drawings");
    const canvases = groups[index]
      .slice(0, MOST_DRAWINGS)
      .map((drawing) => addDrawing(grid, drawing, runs));
    return {runs, readouts, grid, canvases};
  });
  const most = Math.max(...groups.map((drawings) => drawings.length));
  byId("crowded").textContent =
    most > MOST_DRAWINGS
      ? `These are the first ${MOST_DRAWINGS} of ${most} nodes. Choose others under Nodes.`
      : state.panels && !state.panels.length
        ? "No node is chosen. Choose some under Nodes."
        : "";
}

/**
 * The columns of sections and of drawings in each that give the largest tiles, with the size
 * of a drawing, and the width that it fills until it is zoomed.
 * @param {Size} area
 * @param {Drawing} drawing
 */
function bestArrangement(area, drawing) {
  const count = Math.max(...runSections.map(({canvases}) => canvases.length));
  const heading = page.runs.length > 1 ? HEADING_HEIGHT * smallText() : 0;
  /** @type {(length: number, parts: number, gap?: number) => number} */
  const share = (length, parts, gap = CANVAS_GAP) => (length - (parts - 1) * gap) / parts;
  let best = {
    worth: -Infinity,
    sections: 1,
    columns: 1,
    cramped: false,
    height: 0,
    width: 0,
    filled: 0,
  };
  for (let sections = 1; sections <= runSections.length; sections++) {
    for (let columns = 1; columns <= count; columns++) {
      const width = share(share(area.width, sections, SECTION_GAP), columns);
      const height = share(
        share(area.height, Math.ceil(runSections.length / sections)) - heading,
        Math.ceil(count / columns),
      );
      const cramped = Math.min(width, height) < CRAMPED_WIDTH * smallText();
      const {left, top, bottom} = drawing.margins(width);
      const around =
        top +
        bottom +
        (cramped || hasShortCaption(drawing) ? SHORT_CAPTION_HEIGHT : CAPTION_HEIGHT) * smallText();
      const pitch = Math.min(
        (width - left) / drawing.size.width,
        (height - around) / drawing.size.height,
      );
      // Somewhat smaller tiles are a fair price for the numbers, and for runs in full rows.
      const worth = pitch * (cramped ? 0.7 : 1) * (runSections.length % sections ? 0.8 : 1);
      if (worth > best.worth) {
        best = {
          worth,
          sections,
          columns,
          cramped,
          height: pitch * drawing.size.height + around,
          width,
          filled: Math.min(width, Math.max(pitch * drawing.size.width + left, 26 * smallText())),
        };
      }
    }
  }
  return best;
}

function arrangePanels() {
  const area = byId("run-panels");
  const [first] = runSections.flatMap(({canvases}) => canvases);
  if (!first) return;
  byId("timeline").style.removeProperty("--spare-height");
  const {sections, columns, cramped, width, filled, height} = bestArrangement(
    {width: area.clientWidth, height: area.clientHeight},
    first.drawing,
  );
  area.style.gridTemplateColumns = `repeat(${sections}, auto)`;
  area.style.setProperty("--spare", `${Math.floor((width - filled) / 2)}px`);
  area.classList.toggle("cramped", cramped);
  for (const {grid, canvases} of runSections) {
    grid.style.gridTemplateColumns = `repeat(${columns}, ${Math.floor(width)}px)`;
    grid.style.gridAutoRows = `${Math.floor(height)}px`;
    for (const {title, drawing} of canvases)
      title.textContent = cramped ? drawing.brief : drawing.title;
  }
  // The lanes get the height that the drawings leave.
  const sectionBoxes = [...area.children].map((section) => section.getBoundingClientRect());
  const used = sectionBoxes[sectionBoxes.length - 1].bottom - sectionBoxes[0].top;
  byId("timeline").style.setProperty(
    "--spare-height",
    `${Math.max(Math.floor(area.clientHeight - used) - CANVAS_GAP, 0)}px`,
  );
}

/** @param {Moment[]} moments */
export function renderPanels(moments) {
  const area = byId("run-panels");
  // Marks and colours change a picture, but not its canvases, which a finger may be on.
  if (pictureChanged(state.view, state.panels, scheme(), markManner(), state.playing)) {
    const picture = PICTURES[state.view]();
    const groups = runGroups().map(picture.drawings);
    if (panelsContentChanged(state.view, state.panels)) buildPanels(groups);
    runSections.forEach(({canvases}, i) =>
      canvases.forEach((own, j) => (own.drawing = groups[i][j])),
    );
    panelsHaveGauges = picture.hasGauges;
    showLegend(picture);
  }
  const hasNewShape = () => panelsShapeChanged(runSections, area.clientWidth, area.clientHeight);
  if (hasNewShape()) {
    arrangePanels();
    hasNewShape(); // the one that arranging gave it is not new
  }
  area.classList.toggle("zoomed", state.camera.scale > 1);
  // All sizes are read before anything is written, so that the page is laid out once.
  const sizes = runSections.map(({canvases}) => canvases.map(({canvas}) => sizeOf(canvas)));
  runSections.forEach(({runs, readouts, canvases}, i) => {
    const own = runs.map(({index}) => moments[index]);
    showRunReadouts(readouts, own);
    canvases.forEach((target, j) => {
      showPanelReadouts(target, own, target.drawing.panels, panelsHaveGauges);
      target.drawing.paint(
        penFor(target.canvas, sizes[i][j]),
        viewportOf(target.drawing, sizes[i][j]),
        own,
      );
    });
  });
}

/** The first canvas, with its viewport and the place of the chosen tile on it; or null. */
function firstCanvas() {
  const [first] = runSections.flatMap(({canvases}) => canvases);
  if (!first) return null;
  const size = sizeOf(first.canvas);
  const viewport = viewportOf(first.drawing, size);
  const {choice} = state;
  const showsTiles = first.drawing.size === matrixLayout().size;
  const corner = showsTiles && choice && choice.kind === "tile" && cellCorner(choice);
  const tile = corner
    ? {
        x: viewport.x + (corner.x + 0.5) * viewport.pitch,
        y: viewport.y + (corner.y + 0.5) * viewport.pitch,
      }
    : null;
  const centre = {x: (viewport.left + viewport.right) / 2, y: (viewport.top + viewport.bottom) / 2};
  return {drawing: first.drawing, size, viewport, tile, centre};
}

/** Pans until the chosen tile is in sight. */
export function revealChosenTile() {
  const own = firstCanvas();
  if (!own || !own.tile || state.camera.scale === 1) return;
  const {tile, centre} = own;
  const {left, right, top, bottom, pitch} = own.viewport;
  if (
    tile.x - pitch / 2 < left ||
    tile.x + pitch / 2 > right ||
    tile.y - pitch / 2 < top ||
    tile.y + pitch / 2 > bottom
  ) {
    moveCamera(own.drawing, own.size, centre, 1, {x: centre.x - tile.x, y: centre.y - tile.y});
  }
}

/**
 * About the chosen tile, or else the middle.
 * @param {number} factor
 */
export function zoomPanels(factor) {
  const own = firstCanvas();
  if (own) moveCamera(own.drawing, own.size, own.tile || own.centre, factor, {x: 0, y: 0});
  revealChosenTile();
}

/**
 * Chooses the next tile in that direction. In a view with no tiles, it pans.
 * @param {Point} direction
 */
export function moveOnPanels(direction) {
  const own = firstCanvas();
  if (!own) return;
  if (own.drawing.size !== matrixLayout().size) {
    moveCamera(own.drawing, own.size, own.centre, 1, {
      x: (-direction.x * own.size.width) / 4,
      y: (-direction.y * own.size.height) / 4,
    });
    return;
  }
  const {choice} = state;
  const grids = gridsOf(page.runs);
  const {width, height} = matrixLayout().size;
  const corner =
    choice && choice.kind === "tile" ? cellCorner(choice) : {x: -direction.x, y: -direction.y};
  for (
    let x = corner.x + 0.5 + direction.x, y = corner.y + 0.5 + direction.y;
    x >= 0 && y >= 0 && x < width && y < height;
    x += direction.x, y += direction.y
  ) {
    const next = cellAt(grids, {x, y});
    if (next && page.runs.some((run) => tileIn(run, next) >= 0)) {
      update(choosing(next));
      revealChosenTile();
      return;
    }
  }
}
