// Where the runs' sections and drawings go. Each line of numbers gets the height that its widest
// values need, so that nothing is cut off, and nothing moves as they grow.
import {page} from "./load.js";
import {byId, smallText, textWidth} from "./dom.js";
import {momentAt} from "./clock.js";
import {panelReadouts, runReadouts} from "./readouts.js";

/** @typedef {import("./run_panels.js").RunSection} RunSection */

/** In pixels, as page.css has them: between drawings, and between runs side by side. */
const CANVAS_GAP = 10;
const SECTION_GAP = 24;
const GAUGE_HEIGHT = 5;
/** In the size of their text, as page.css has them. */
const LINE_HEIGHT = 1.4;
const READOUT_GAP = 0.8;
/** In the size of small text: the least width of a caption, where there is room for that. */
const CAPTION_WIDTH = 26;
/** Up to this many drawings keep their numbers, even if the page must scroll to show them. */
const FEW_DRAWINGS = 12;
/** In the size of small text: a narrower drawing among many has only a brief title. */
const CRAMPED_WIDTH = 9;
/** In the size of small text: few drawings get at least this height, unless they are flatter. */
const LEAST_HEIGHT = 6;

/**
 * The greatest width of each readout, in pixels, with room for one more digit.
 * @param {string[][][]} samples the readouts at several moments
 * @param {number} size of their text
 */
function widestReadouts(samples, size) {
  /** @type {number[]} */
  const widths = [];
  for (const readouts of samples) {
    readouts.forEach(([value, unit], i) => {
      const width = textWidth(`${value}0`, size, "600") + textWidth(` ${unit}`, size);
      widths[i] = Math.max(widths[i] || 0, width);
    });
  }
  return widths;
}

/**
 * The height that items of those widths take, when they wrap.
 * @param {number[]} widths
 * @param {number} room
 * @param {number} size of their text
 */
function wrappedHeight(widths, room, size) {
  let [lines, used] = [0, Infinity];
  for (const width of widths) {
    used += READOUT_GAP * size + width;
    if (used > room) [lines, used] = [lines + Math.ceil(width / Math.max(room, 1)), width];
  }
  return Math.ceil(lines * LINE_HEIGHT * size);
}

/**
 * Gives the heights of the text around the drawings, for any width.
 * @param {RunSection[]} sections
 * @param {boolean} hasGauges
 */
function measureText(sections, hasGauges) {
  const [small, usual] = [smallText(), smallText() + 2];
  const {range, window} = page.clock;
  const length = window.end - window.start;
  const times = [0.25, 0.5, 0.75, 0.999].map((share) => window.start + share * length);
  const measured = sections.map(({runs, canvases}) => {
    const samples = [...times, range.end].map((time) => runs.map((run) => momentAt(run, time)));
    const captions = canvases.map(({drawing: {title, panels}}) => {
      const own = samples.map((moments) => panelReadouts(moments, panels, hasGauges));
      const [levels, counts] = /** @type {const} */ (["levels", "counts"]).map((part) =>
        widestReadouts(
          own.map((readouts) => readouts[part]),
          small,
        ),
      );
      const first = title ? [textWidth(title, small, "600"), ...levels] : [];
      return {first, counts, gauge: title && panels.length ? GAUGE_HEIGHT : 0};
    });
    const words = runs.flatMap(({label}) => `${label} less`.split(" ")).slice(0, -1);
    const name = words.map((word) => textWidth(word, usual, "600"));
    return {captions, name, totals: widestReadouts(samples.map(runReadouts), usual)};
  });
  const captions = measured.flatMap((section) => section.captions);
  /** @type {<T>(items: T[], size: (item: T) => number) => number} */
  const greatest = (items, size) => Math.max(0, ...items.map(size));
  return {
    /** A readout does not wrap, so these are the least widths of a caption and of a heading. */
    leastCaption: greatest(captions, (own) => Math.max(0, ...own.first.slice(1), ...own.counts)),
    leastHeading: page.runs.length > 1 ? Math.max(0, ...measured.flatMap(({totals}) => totals)) : 0,
    /** @param {number} room */
    title: (room) => greatest(captions, ({first}) => wrappedHeight(first, room, small)),
    /** @param {number} room */
    counts: (room) =>
      greatest(captions, ({counts, gauge}) => gauge + wrappedHeight(counts, room, small)),
    /** @param {number} room */
    name: (room) => greatest(measured, ({name}) => wrappedHeight(name, room, usual)),
    /** @param {number} room */
    totals: (room) => greatest(measured, ({totals}) => wrappedHeight(totals, room, usual)),
  };
}

/**
 * The sizes with that many columns of sections, and of drawings in each.
 * @param {RunSection[]} sections
 * @param {ReturnType<typeof measureText>} text
 * @param {Size} area
 * @param {number} across
 * @param {number} columns
 */
function arrangementWith(sections, text, area, across, columns) {
  const [{drawing}] = sections.flatMap(({canvases}) => canvases);
  const count = Math.max(...sections.map(({canvases}) => canvases.length));
  const [down, rows] = [Math.ceil(sections.length / across), Math.ceil(count / columns)];
  /** @type {(length: number, parts: number, gap?: number) => number} */
  const share = (length, parts, gap = CANVAS_GAP) => (length - (parts - 1) * gap) / parts;
  const width = Math.floor(share(share(area.width, across, SECTION_GAP), columns));
  const room = Math.min(width, CAPTION_WIDTH * smallText());
  const headingRoom = room + (columns - 1) * (width + CANVAS_GAP);
  const heading = page.runs.length > 1 ? 2 + text.name(headingRoom) + text.totals(headingRoom) : 0;
  const height = share(share(area.height, down) - heading, rows);
  const isFew = count * sections.length <= FEW_DRAWINGS;
  const cramped = !isFew && Math.min(width, height) < CRAMPED_WIDTH * smallText();
  const title = cramped ? Math.ceil(LINE_HEIGHT * smallText()) : text.title(room);
  const caption = title + (cramped ? 0 : text.counts(room)) + 1;
  const {left, top, bottom} = drawing.margins(width);
  const widest = (width - left) / drawing.size.width;
  const fitting = Math.min(widest, (height - caption - top - bottom) / drawing.size.height);
  const least = isFew ? Math.min(widest, (LEAST_HEIGHT * smallText()) / drawing.size.height) : 0;
  const pitch = Math.max(fitting, least);
  const own = Math.floor(pitch * drawing.size.height + caption + top + bottom);
  const hasRoom = headingRoom >= text.leastHeading && (cramped || room >= text.leastCaption);
  // Somewhat smaller tiles are a fair price for the numbers, and for runs in full rows.
  const merit = fitting > 0 ? (cramped ? 0.7 : 1) * (sections.length % across ? 0.8 : 1) : 1;
  return {
    worth: hasRoom ? fitting * merit : -Infinity,
    across,
    columns,
    cramped,
    width,
    height: own,
    heights: {heading, title, caption},
    filled: Math.min(width, Math.max(pitch * drawing.size.width + left, room)),
    needed: pitch > fitting ? down * (heading + rows * (own + CANVAS_GAP)) - CANVAS_GAP : 0,
  };
}

/**
 * Chooses the arrangement that gives the largest tiles.
 * @param {RunSection[]} sections
 * @param {boolean} hasGauges
 */
export function arrangePanels(sections, hasGauges) {
  const area = byId("run-panels");
  const text = measureText(sections, hasGauges);
  byId("totals").style.height = `${text.totals(byId("totals").clientWidth)}px`;
  const count = Math.max(...sections.map(({canvases}) => canvases.length));
  if (count === 0) return;
  byId("timeline").style.removeProperty("--spare-height");
  area.style.removeProperty("--needed");
  const size = {width: area.clientWidth, height: area.clientHeight};
  let best = arrangementWith(sections, text, size, 1, 1);
  for (let across = 1; across <= sections.length; across++) {
    for (let columns = 1; columns <= count; columns++) {
      const other = arrangementWith(sections, text, size, across, columns);
      if (other.worth > best.worth) best = other;
    }
  }
  const spare = Math.floor((best.width - best.filled) / 2);
  for (const [name, pixels] of Object.entries({...best.heights, spare, needed: best.needed}))
    area.style.setProperty(`--${name}`, `${pixels}px`);
  area.style.gridTemplateColumns = `repeat(${best.across}, auto)`;
  area.classList.toggle("cramped", best.cramped);
  for (const {grid, canvases} of sections) {
    grid.style.gridTemplateColumns = `repeat(${best.columns}, ${best.width}px)`;
    grid.style.gridAutoRows = `${best.height}px`;
    for (const {title, drawing} of canvases)
      title.textContent = best.cramped ? drawing.brief : drawing.title;
  }
  // The lanes get the height that the drawings leave.
  const boxes = [...area.children].map((section) => section.getBoundingClientRect());
  const used = boxes[boxes.length - 1].bottom - boxes[0].top;
  byId("timeline").style.setProperty(
    "--spare-height",
    `${Math.max(Math.floor(area.clientHeight - used) - CANVAS_GAP, 0)}px`,
  );
}
