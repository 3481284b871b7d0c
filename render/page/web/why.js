// The panel of what `tilereel why` says, with a link to each moment that it speaks of.
import {page} from "./load.js";
import {add, byId, changeDetector} from "./dom.js";
import {addPlaceLink} from "./address.js";
import {tileChoice, tileName} from "./names.js";
import {state} from "./state.js";
import {atStoryStep, closingStory, currentStory, openingStory} from "./stories.js";
import {addChoiceLink} from "./tile_details.js";
import {showingComparedMoment, worstMoment} from "./when.js";

/** @type {HTMLElement[][]} By run and story: its item in the list. */
let storyItems = [];
/** @type {HTMLElement | null} */
let storySteps = null;
const storyChanged = changeDetector();

/**
 * @param {Element} parent
 * @param {Line[]} lines
 */
function addLines(parent, lines) {
  for (const {kind, figure, text} of lines) {
    if (text === `${page.verdict.headline}.`) continue; // it stands at the top
    const line = add(parent, "p", "", kind);
    if (kind === "row") add(line, "b", `${figure} `);
    if (kind !== "command") add(line, "span", text);
    // A browser would break a flag at its dash.
    else for (const word of text.split(" ")) add(line, "code", word).after(" ");
  }
}

/**
 * The first paragraph, which is the verdict, and the rest.
 * @param {Line[]} lines
 */
function splitVerdict(lines) {
  const second = lines.findIndex(({kind}, i) => i > 0 && kind === "statement");
  return second < 0 ? [lines, []] : [lines.slice(0, second), lines.slice(second)];
}

function addComparison() {
  const section = add(byId("why"), "section");
  const [verdict, rest] = splitVerdict(page.verdict.gap);
  addLines(section, verdict);
  for (const [words, found] of /** @type {const} */ ([
    ["The gap", page.clock.gap],
    ["The first divergence", page.clock.divergence],
  ])) {
    if (found.time === null) continue;
    const line = add(section, "p");
    addPlaceLink(line, words, () => showingComparedMoment(found));
    line.append(`: ${found.text}.`);
  }
  addLines(section, rest);
}

/** @param {Run} run */
function addExplanation(run) {
  const section = add(byId("why"), "section");
  const {stories, ranking, advice} = run.why;
  const [verdict, rest] = splitVerdict(run.why.lines);
  if (!run.isWhole) add(section, "p", "This is said of the whole run.", "note");
  addLines(section, verdict);
  if (run.worst) {
    const line = add(section, "p", "", "detail");
    addPlaceLink(line, "The worst moment", () => worstMoment(run));
    line.append(` is ${run.worst.what}.`);
  }
  addLines(section, advice);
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
  addLines(section, rest);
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
  if (page.verdict.headline) add(byId("why"), "h2", page.verdict.headline, "headline");
  if (page.runs.length > 1) addComparison();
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
