// What the colours and marks mean.
import {page} from "./load.js";
import {add, addButton, byId, penFor} from "./dom.js";
import {paintCell} from "./cells.js";
import {rampColor} from "./ramp.js";
import {toggleChoice} from "./state.js";

const SWATCH = {width: 14, height: 14};
const RAMP_BAR = {width: 120, height: 12};

/**
 * @param {Element} parent
 * @param {Size} size
 */
function addCanvas(parent, size) {
  const canvas = add(parent, "canvas");
  Object.assign(canvas.style, {width: `${size.width}px`, height: `${size.height}px`});
  return penFor(canvas, size);
}

/**
 * @param {Element} parent
 * @param {LegendEntry} entry
 */
export function addLegendEntry(parent, {style, text, choice}) {
  const entry = choice
    ? addButton(parent, "", () => toggleChoice(choice), "plain")
    : add(parent, "span");
  paintCell(addCanvas(entry, SWATCH), {x: 0, y: 0, ...SWATCH}, style);
  entry.append(text);
}

/**
 * @param {Element} parent
 * @param {Ramp} ramp
 */
function addRamp(parent, ramp) {
  const {kind, least, most, format} = ramp;
  const entry = add(parent, "span", `${ramp.title}: ${format(least)}`);
  const pen = addCanvas(entry, RAMP_BAR);
  for (let x = 0; x < RAMP_BAR.width; x++) {
    const place = (x + 0.5) / RAMP_BAR.width;
    pen.fillStyle = rampColor(
      ramp,
      kind === "logarithmic"
        ? least * (most / least) ** place
        : kind === "whole"
          ? least + Math.floor(place * (most - least + 1))
          : least + place * (most - least),
    );
    pen.fillRect(x, 0, RAMP_BAR.width - x, RAMP_BAR.height);
  }
  entry.append(format(most));
}

/** @param {Picture} picture */
export function showLegend({ramp, legend}) {
  const box = byId("legend");
  box.textContent = "";
  box.hidden = !page.shows.legend;
  if (ramp) addRamp(box, ramp);
  for (const entry of legend) addLegendEntry(box, entry);
}
