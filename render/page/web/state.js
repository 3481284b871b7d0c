// What the reader has chosen. Every control changes it here, and every part is drawn from it.
import {page} from "./load.js";

/** Filled in as the page starts. Its objects are replaced, and never changed. */
export const state = /** @type {State} */ ({
  playing: false,
  beforeStory: null,
  message: "",
  problem: "",
});

/** @type {((changes: Partial<State>, isJump: boolean) => void)[]} */
export const stateListeners = [];

/**
 * A change that is one of many, as in playing or dragging. Back does not stop at it.
 * @param {Partial<State>} changes
 */
export function update(changes, isJump = false) {
  if ("time" in changes) {
    Object.assign(state, {stop: null, message: "", problem: ""});
    if (state.story && state.story.step !== null) state.story = {...state.story, step: null};
  }
  Object.assign(state, changes);
  for (const listener of stateListeners) listener(changes, isJump);
}

/**
 * A change that Back undoes.
 * @param {Partial<State>} changes
 */
export function jump(changes) {
  update({problem: "", ...("time" in changes ? {playing: false} : {}), ...changes}, true);
}

/**
 * Shows the details of a tile, link, node or rank; or with null, of none.
 * @param {Choice | null} choice
 * @returns {Partial<State>}
 */
export function choosing(choice) {
  return {choice, tab: choice ? "details" : "why", historyPanel: null, message: ""};
}

/** @param {Choice | null} choice */
export function isChosen(choice) {
  return choice !== null && JSON.stringify(choice) === JSON.stringify(state.choice);
}

/**
 * What a click or a tap does: a second one on the same thing lets go.
 * @param {Choice | null} choice
 */
export function toggleChoice(choice) {
  if (choice || state.choice) jump(choosing(isChosen(choice) ? null : choice));
}

export function currentView() {
  return page.views.find(({name}) => name === state.view) || page.views[0];
}

/** The panels that are drawn. */
export function shownPanels() {
  return state.panels || currentView().panels;
}

/**
 * The run's nodes in those panels, each once.
 * @param {Run} run
 * @param {number[]} panels
 */
export function nodesOfPanels(run, panels) {
  return [...new Set(panels.flatMap((panel) => page.panels[panel].nodes[run.index]))];
}

/**
 * The nodes whose events count in the run's totals, its timeline and its steps: all of them, unless
 * the reader chose some.
 * @param {Run} run
 */
export function countedNodes(run) {
  return state.panels ? nodesOfPanels(run, state.panels) : run.nodes.map((_, node) => node);
}

/** The runs that are drawn together: each alone, or both of a difference. */
export function runGroups() {
  return page.isDifference ? [page.runs] : page.runs.map((run) => [run]);
}
