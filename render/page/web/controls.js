// The buttons, menus and keys.
import {page} from "./load.js";
import {add, byId, changeDetector, setText} from "./dom.js";
import {clamp, formatRoundSpan} from "./format.js";
import {addressOf} from "./address.js";
import {moveOnPanels, revealChosenTile, zoomPanels} from "./run_panels.js";
import {ZOOMED_OUT} from "./camera.js";
import {lastFrame, momentOfFrame, timePerSecond} from "./clock.js";
import {detailsText} from "./details.js";
import {exampleNames, findLink, findNode, findTile} from "./names.js";
import {stepFrames, togglePlay} from "./player.js";
import {zoomSpan} from "./span.js";
import {choosing, jump, shownPanels, state, update} from "./state.js";
import {neighbouringStep} from "./steps.js";
import {closingStory} from "./stories.js";
import {exampleMoments, findMoment, showingComparedMoment, worstMoment} from "./when.js";

const ZOOM_STEP = 2;
/** With Shift, an arrow key steps this many frames. */
const MANY_FRAMES = 10;

/** Holding one of these down does nothing more. */
const UNREPEATED_KEYS = [" ", "w", "W", "Home", "End", "Escape"];

const nodeMenuChanged = changeDetector();
/** A control that was clicked has the focus, but unlike one reached by Tab it takes no keys. */
let focusCameByPointer = false;

/** @param {string} id */
function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {boolean} forward */
function stepEvent(forward) {
  update({
    playing: false,
    ...(neighbouringStep(forward) || {
      message: `There is no ${forward ? "later" : "earlier"} event.`,
    }),
  });
}

/** Goes to the first run's worst moment, and from one run's on to the next's. */
function showWorst() {
  const moments = page.runs.filter((run) => run.worst).map(worstMoment);
  const shown = moments.findIndex((found) => "message" in found && found.message === state.message);
  jump(moments[(shown + 1) % moments.length] || worstMoment(page.runs[0]));
}

/** @param {number} factor */
function changeSpeed(factor) {
  const {min, max} = inputById("speed");
  update({speed: clamp(state.speed * factor, 2 ** Number(min), 2 ** Number(max))});
}

/**
 * @param {string} text
 * @param {string} what
 */
async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    update({message: `Copied ${what}.`});
  } catch (error) {
    update({
      problem: `The browser did not let this page copy ${what}. Select it, and copy it by hand.`,
    });
  }
}

/** @param {string} text */
function find(text) {
  const choice = findTile(text) || findNode(text) || findLink(text);
  const moment = findMoment(text);
  // "task:3" is a moment, even in a run that has a matrix called "task".
  if (choice && !(moment && /^\s*(task|iteration):/i.test(text))) {
    jump(choosing(choice));
    revealChosenTile();
  } else if (moment) {
    jump(moment);
  } else {
    const names = Object.entries(exampleNames())
      .filter(([, name]) => name)
      .map(([kind, name]) => `a ${kind} such as “${name}”, `);
    update({
      problem:
        `This page has no “${text}”. Give ${names.join("")}` +
        `${names.length ? "or " : ""}a moment such as ${exampleMoments()}.`,
    });
  }
}

/**
 * Other grids have another size, and so show another part of a zoomed matrix.
 * @param {Partial<State>} changes
 */
function changeGrids(changes) {
  jump(changes);
  requestAnimationFrame(revealChosenTile); // once they are drawn
}

/** @type {Record<string, () => void>} By the id of a button. */
const ACTIONS = {
  play: () => togglePlay(),
  back: () => stepFrames(-1),
  forward: () => stepFrames(1),
  "event-back": () => stepEvent(false),
  "event-forward": () => stepEvent(true),
  worst: () => showWorst(),
  gap: () => jump(showingComparedMoment(page.clock.gap)),
  divergence: () => jump(showingComparedMoment(page.clock.divergence)),
  "zoom-in": () => zoomPanels(ZOOM_STEP),
  "zoom-out": () => zoomPanels(1 / ZOOM_STEP),
  "zoom-fit": () => zoomPanels(0),
  "span-in": () => zoomSpan(ZOOM_STEP),
  "span-out": () => zoomSpan(1 / ZOOM_STEP),
  "span-fit": () => update({span: page.clock.window}),
  "more-lanes": () => update({moreLanes: !state.moreLanes}),
  "copy-link": () => copy(new URL(addressOf(state), location.href).href, "the link to this moment"),
  "copy-details": () => copy(detailsText(), "these details"),
  "close-details": () => jump(choosing(null)),
  "show-why": () => update({tab: "why"}),
  "show-details": () => update({tab: "details"}),
  "nodes-usual": () => changeGrids({panels: null}),
  "nodes-all": () => changeGrids({panels: page.panels.map((_, panel) => panel)}),
  "nodes-none": () => changeGrids({panels: []}),
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": ACTIONS.play,
  ArrowLeft: ({shiftKey}) => stepFrames(shiftKey ? -MANY_FRAMES : -1),
  ArrowRight: ({shiftKey}) => stepFrames(shiftKey ? MANY_FRAMES : 1),
  Home: () => jump(momentOfFrame(0)),
  End: () => jump(momentOfFrame(lastFrame())),
  ",": ACTIONS["event-back"],
  ".": ACTIONS["event-forward"],
  "<": () => changeSpeed(1 / 2),
  ">": () => changeSpeed(2),
  w: ACTIONS.worst,
  W: ACTIONS.worst,
  "+": ACTIONS["zoom-in"],
  "=": ACTIONS["zoom-in"],
  "-": ACTIONS["zoom-out"],
  0: () => update({camera: ZOOMED_OUT, span: page.clock.window}),
  "]": ACTIONS["span-in"],
  "[": ACTIONS["span-out"],
  "/": () => byId("find").focus(),
  Escape: () => {
    const menu = /** @type {HTMLDetailsElement} */ (byId("nodes"));
    if (menu.open) {
      menu.open = false;
      byId("nodes-summary").focus();
    } else {
      jump(state.choice ? choosing(null) : closingStory());
    }
  },
};

/** @type {Record<string, Point>} */
const DIRECTIONS = {
  ArrowLeft: {x: -1, y: 0},
  ArrowRight: {x: 1, y: 0},
  ArrowUp: {x: 0, y: -1},
  ArrowDown: {x: 0, y: 1},
};

/**
 * Whether the element with the focus has a use of its own for the key.
 * @param {KeyboardEvent} event
 */
function isTakenByFocus({target, key}) {
  const focus = target instanceof Element ? target : document.body;
  if (key === "Escape") return false;
  if (focus.matches("input[type=search]")) return true;
  if (focusCameByPointer) return false;
  if (focus.matches("select")) return true;
  if (key === " ") return focus.matches("button, summary, input[type=checkbox]");
  return focus.matches("input[type=range]") && /^(Arrow|Home|End)/.test(key);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  // AltGr, which some keyboards need for [ and ], counts as Ctrl and Alt on Windows.
  const isShortcut =
    (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.key === "Tab") focusCameByPointer = false;
  if (isShortcut || isTakenByFocus(event)) return;
  const moves = event.target === byId("run-panels") && event.key in DIRECTIONS;
  if (!moves && !(event.key in KEYS)) return;
  event.preventDefault();
  // Or else Firefox would still press the button as Space is let go.
  if (focusCameByPointer && !moves && event.target instanceof HTMLElement) event.target.blur();
  if (moves) moveOnPanels(DIRECTIONS[event.key]);
  else if (!event.repeat || !UNREPEATED_KEYS.includes(event.key)) KEYS[event.key](event);
}

function startSearch() {
  const search = inputById("find");
  const {tile, node} = exampleNames();
  search.placeholder = `Find ${[tile, node, "40%"].filter(Boolean).join(" or ")}`;
  search.addEventListener("input", () => update({problem: ""}));
  search.addEventListener("keydown", ({key}) => {
    if (key !== "Enter" && key !== "Escape") return;
    if (key === "Enter" && search.value.trim()) find(search.value);
    search.value = "";
    // The keys go back to the page, and a phone's keyboard closes.
    if (key === "Escape" || !state.problem) search.blur();
  });
}

function addMenus() {
  const views = inputById("view");
  for (const {name, subject} of page.views)
    Object.assign(add(views, "option", name), {value: name, title: subject});
  views.addEventListener("change", () => changeGrids({view: views.value}));

  const list = byId("node-list");
  for (const {name} of page.panels)
    add(list, "label").append(
      Object.assign(document.createElement("input"), {type: "checkbox"}),
      name,
    );
  list.addEventListener("change", () =>
    changeGrids({
      panels: [...list.querySelectorAll("input")].flatMap(({checked}, panel) =>
        checked ? [panel] : [],
      ),
    }),
  );
  const menu = /** @type {HTMLDetailsElement} */ (byId("nodes"));
  addEventListener(
    "pointerdown",
    ({target}) => (menu.open = menu.open && target instanceof Node && menu.contains(target)),
  );
}

export function startControls() {
  for (const [id, act] of Object.entries(ACTIONS)) byId(id).addEventListener("click", act);
  addEventListener("keydown", pressKey);
  addMenus();
  startSearch();
  addEventListener("pointerdown", () => (focusCameByPointer = true), {capture: true});
  const speed = inputById("speed");
  speed.addEventListener("input", () => update({speed: 2 ** Number(speed.value)}));
  for (const id of /** @type {const} */ (["gap", "divergence"]))
    Object.assign(byId(id), {hidden: page.clock[id].time === null, title: page.clock[id].text});
  const [worst] = page.runs.flatMap((run) =>
    run.worst ? [`${run.label}: ${run.worst.what}`] : [],
  );
  Object.assign(byId("worst"), {hidden: !worst, title: `W. ${worst}`});
}

export function renderControls() {
  setText(byId("play"), state.playing ? "Pause" : "Play");
  inputById("view").value = state.view;
  byId("timeline").classList.toggle("tall", state.moreLanes);
  byId("more-lanes").setAttribute("aria-pressed", String(state.moreLanes));
  const pace = `${formatRoundSpan(timePerSecond())} a second`;
  inputById("speed").value = String(Math.log2(state.speed));
  byId("speed").setAttribute("aria-valuetext", pace);
  setText(byId("pace"), pace);
  for (const tab of ["why", "details"]) {
    byId(tab).hidden = state.tab !== tab;
    byId(`show-${tab}`).setAttribute("aria-pressed", String(state.tab === tab));
  }
  if (!nodeMenuChanged(shownPanels())) return;
  const shown = new Set(shownPanels());
  byId("node-list")
    .querySelectorAll("input")
    .forEach((box, panel) => (box.checked = shown.has(panel)));
  setText(byId("nodes-summary"), `Nodes: ${shown.size} of ${page.panels.length}`);
}
