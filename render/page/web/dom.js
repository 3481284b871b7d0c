// Elements, canvases and colours. Text from a trace only ever goes in as text.
import {page} from "./load.js";

export const darkScreen = matchMedia("(prefers-color-scheme: dark)");
export const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Appends a new element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
export function add(parent, tag, text = "", className = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (className) child.className = className;
  return child;
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {() => void} act
 */
export function addButton(parent, text, act, className = "") {
  const button = add(parent, "button", text, className);
  button.type = "button";
  button.addEventListener("click", act);
  return button;
}

/**
 * Leaves equal text alone, so that it stays selected and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that tells whether its arguments differ from those of its last call.
 * @returns {(...values: unknown[]) => boolean}
 */
export function changeDetector() {
  /** @type {unknown[] | null} */
  let last = null;
  return (...values) => {
    const before = last;
    last = values;
    return !before || values.some((value, i) => value !== before[i]);
  };
}

/** Asking the browser for these takes too long to do for each cell. */
const display = {isDark: false, density: 1};

/** Takes note of the screen's colours and pixels, which can change while the page is open. */
export function readDisplay() {
  Object.assign(display, {isDark: darkScreen.matches, density: devicePixelRatio});
}

export function scheme() {
  return (display.isDark && page.darkScheme) || page.scheme;
}

export function colors() {
  return scheme().roles;
}

/** @type {Map<string, number>} */
const colorNumbers = new Map();

/** @param {string} color as #rrggbb */
export function colorNumber(color) {
  let rgb = colorNumbers.get(color);
  if (rgb === undefined) colorNumbers.set(color, (rgb = parseInt(color.slice(1), 16)));
  return rgb;
}

/**
 * From 0 to 1.
 * @param {string} color
 */
export function brightness(color) {
  const rgb = colorNumber(color);
  return (0.299 * (rgb >> 16) + 0.587 * ((rgb >> 8) & 255) + 0.114 * (rgb & 255)) / 255;
}

/**
 * The colour of text or of the background, whichever reads better on `fill`.
 * @param {string} fill
 */
export function colorOn(fill) {
  const {text, background} = colors();
  /** @param {string} color */
  const contrast = (color) => Math.abs(brightness(color) - brightness(fill));
  return contrast(text) > contrast(background) ? text : background;
}

/** The size of small text, in pixels. */
export function smallText() {
  return page.fontSize || 11;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} size
 */
export function setFont(pen, size, weight = "") {
  pen.font = `${weight} ${size}px ${document.body.style.fontFamily || "sans-serif"}`;
}

/**
 * Clears the canvas, and gives it a pixel for each of the screen's. The pen measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size
 */
export function penFor(canvas, size = {width: canvas.clientWidth, height: canvas.clientHeight}) {
  const [width, height] = [size.width, size.height].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, size.width + 1, size.height + 1);
  pen.textBaseline = "middle";
  setFont(pen, smallText());
  return pen;
}

/**
 * The nearest edge between two of the screen's pixels, so that nothing is blurred.
 * @param {number} position
 */
export function snap(position) {
  return Math.round(position * display.density) / display.density;
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/**
 * In pixels. The page's digits are all equally wide, which a canvas's are not.
 * @param {string} text
 * @param {number} size
 */
export function textWidth(text, size, weight = "") {
  setFont(ruler, size, weight);
  return ruler.measureText(text.replace(/\d/g, "0")).width;
}
