// Going to one of the costliest evictions, and through the steps of its story.
import {page} from "./load.js";
import {ZOOMED_OUT} from "./camera.js";
import {toClock, withinRange} from "./clock.js";
import {state} from "./state.js";

/** The steps of a story, as replay/analyses/eviction_story.h has them. */
const STEP_NEED = 0;
const STEP_EVICTION = 1;
const STEP_COST = 3;

/** Playing passes a story's window in about this many seconds. */
const STORY_SECONDS = 8;

export function currentStory() {
  return state.story && page.runs[state.story.run].why.stories[state.story.index];
}

/**
 * The moment of one step.
 * @param {Run} run
 * @param {number} index of the story
 * @param {number} step
 * @returns {Partial<State>}
 */
export function atStoryStep(run, index, step) {
  const story = run.why.stories[index];
  const time = step === STEP_COST ? story.outcome : run.tables.events.time[story.event];
  const event = step === STEP_NEED ? story.event - 1 : story.event;
  return {
    time: withinRange(toClock(run, time)),
    stop: step === STEP_COST ? null : {run: run.index, event},
    story: {run: run.index, index, step},
  };
}

/** What the flags that made the page chose, of all that opening a story changes. */
export function openingChoices() {
  const {view, panels} = page.opening;
  const {name} = page.views.find((own) => own.name === view) || page.views[0];
  return {view: name, panels, camera: ZOOMED_OUT, speed: 1};
}

/** @returns {Partial<State>} Gives the reader back what opening a story changed. */
export function closingStory() {
  const before = state.beforeStory || openingChoices();
  return state.story ? {...before, story: null, beforeStory: null, span: page.clock.window} : {};
}

/**
 * @param {Run} run
 * @param {number} index of the story
 * @returns {Partial<State>}
 */
export function openingStory(run, index) {
  const {view, panels, camera, speed, story} = state;
  return {...atStory(run, index), ...(story ? {} : {beforeStory: {view, panels, camera, speed}})};
}

/**
 * Shows the node that evicts, by next use, at the eviction and with the time around it.
 * @param {Run} run
 * @param {number} index of the story
 * @returns {Partial<State>}
 */
export function atStory(run, index) {
  const {window, node} = run.why.stories[index];
  const [start, end] = [window.start, window.end].map((time) => withinRange(toClock(run, time)));
  const {frames, fps, window: played} = page.clock;
  const canShowNextUse = page.views.some(({name}) => name === "next-use");
  return {
    ...atStoryStep(run, index, STEP_EVICTION),
    view: canShowNextUse ? "next-use" : "state",
    panels: [run.panelOf[node]],
    camera: ZOOMED_OUT,
    span: end > start ? {start, end} : played,
    speed: Math.min(
      1,
      ((Math.max(end - start, 1) / (played.end - played.start)) * frames.length) /
        fps /
        STORY_SECONDS,
    ),
    tab: "why",
  };
}
