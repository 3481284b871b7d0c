// The panel of what `tilereel why` says, with a link to each moment that it speaks of.
import {page} from "./load.js";
import {add, byId, changeDetector} from "./dom.js";
import {addPlaceLink} from "./address.js";
import {tileChoice, tileName} from "./names.js";
import {state} from "./state.js";
import {atStoryStep, closingStory, currentStory, openingStory} from "./stories.js";
import {addChoiceLink} from "./tile_details.js";
import {worstMoment} from "./when.js";

/** @type {HTMLElement[][]} By run and story: its item in the list. */
let storyItems = [];
/** @type {HTMLElement | null} */
let storySteps = null;
const storyChanged = changeDetector();

/**
 * @param {Element} parent
 * @param {Run} run
 * @param {boolean} isFirst the verdict, or else the rest
 */
function addParagraphs(parent, {why: {lines}}, isFirst) {
  const second = lines.findIndex(({kind}, i) => i > 0 && kind === "statement");
  for (const {kind, figure, text} of isFirst ? lines.slice(0, second) : lines.slice(second)) {
    const line = add(parent, "p", "", kind);
    if (kind === "row") add(line, "b", `${figure} `);
    add(line, "span", text);
  }
}

/** @param {Run} run */
function addExplanation(run) {
  const section = add(byId("why"), "section");
  const {stories, ranking} = run.why;
  if (!run.isWhole) add(section, "p", "This is said of the whole run.", "note");
  addParagraphs(section, run, true);
  if (run.worst) {
    const line = add(section, "p", "", "detail");
    addPlaceLink(line, "The worst moment", () => worstMoment(run));
    line.append(` is ${run.worst.what}.`);
  }
  if (stories.length) {
    add(section, "h3", run.isWhole ? "Evictions" : "Evictions in this page's part of the run");
    add(section, "p", ranking);
  }
  const list = add(section, "ol", "", "stories");
  const items = stories.map(({number, text}, index) => {
    const item = Object.assign(add(list, "li"), {value: number});
    addPlaceLink(item, text, () => openingStory(run, index));
    return item;
  });
  addParagraphs(section, run, false);
  return items;
}

/**
 * @param {Element} parent
 * @param {Run} run
 * @param {number} index of the story
 */
function addSteps(parent, run, index) {
  const {title, steps} = run.why.stories[index];
  const box = add(parent, "div", "", "story");
  add(box, "h3", title);
  const list = add(box, "ol");
  steps.forEach(({heading, detail}, step) => {
    const item = add(list, "li");
    addPlaceLink(item, heading, () => atStoryStep(run, index, step));
    item.append(` ${detail}`);
  });
  const tiles = add(box, "p", "History of", "note");
  for (const tile of new Set(steps.map((step) => step.tile))) {
    if (tile === null) continue;
    tiles.append(" ");
    addChoiceLink(tiles, tileName(run, tile), tileChoice(run, tile));
  }
  addPlaceLink(add(box, "p", "", "note"), "Back to the whole run", closingStory);
  return box;
}

export function startWhy() {
  if (page.runs.length > 1) {
    const verdicts = add(byId("why"), "section");
    for (const {why} of page.runs) add(verdicts, "p", why.lines[0].text);
  }
  storyItems = page.runs.map(addExplanation);
}

export function renderWhy() {
  const {story} = state;
  if (storyChanged(currentStory())) {
    if (storySteps) storySteps.remove();
    storySteps =
      story && addSteps(storyItems[story.run][story.index], page.runs[story.run], story.index);
    // Where the panel scrolls by itself, it brings the steps into sight.
    const panel = byId("why");
    const below = storySteps
      ? storySteps.getBoundingClientRect().bottom - panel.getBoundingClientRect().bottom
      : 0;
    if (below > 0) panel.scrollTop += below + 8;
  }
  if (!storySteps || !story) return;
  storySteps
    .querySelectorAll("li")
    .forEach((item, step) =>
      item.setAttribute("aria-current", step === story.step ? "step" : "false"),
    );
}
