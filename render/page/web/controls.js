// The buttons, menus and keys.
import {page} from "./load.js";
import {add, byId, changeDetector, setText} from "./dom.js";
import {clamp, formatRoundSpan} from "./format.js";
import {addressOf} from "./address.js";
import {moveOnPanels, revealChosenTile, zoomPanels} from "./run_panels.js";
import {ZOOMED_OUT} from "./camera.js";
import {lastFrame, momentOfFrame, timePerSecond} from "./clock.js";
import {detailsText} from "./details.js";
import {findLink, findNode, findTile, tileName} from "./names.js";
import {stepFrames, togglePlay} from "./player.js";
import {zoomSpan} from "./span.js";
import {choosing, jump, shownPanels, state, update} from "./state.js";
import {neighbouringStep} from "./steps.js";
import {closingStory} from "./stories.js";
import {MOMENT_FORMS, findMoment, worstMoment} from "./when.js";

const ZOOM_STEP = 2;
/** With Shift, an arrow key steps this many frames. */
const MANY_FRAMES = 10;

const nodeMenuChanged = changeDetector();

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
    update({
      problem:
        `This page has no “${text}”. Give a tile such as A:3,5, a node, a rank, a link ` +
        `such as RAM to GPU 0, or a moment such as ${MOMENT_FORMS}.`,
    });
  }
}

/** @type {Record<string, () => void>} By the id of a button. */
const ACTIONS = {
  play: () => togglePlay(),
  back: () => stepFrames(-1),
  forward: () => stepFrames(1),
  "event-back": () => stepEvent(false),
  "event-forward": () => stepEvent(true),
  worst: () => showWorst(),
  "zoom-in": () => zoomPanels(ZOOM_STEP),
  "zoom-out": () => zoomPanels(1 / ZOOM_STEP),
  "zoom-fit": () => zoomPanels(0),
  "span-in": () => zoomSpan(ZOOM_STEP),
  "span-out": () => zoomSpan(1 / ZOOM_STEP),
  "span-fit": () => update({span: page.clock.window}),
  "more-lanes": () =>
    byId("more-lanes").setAttribute(
      "aria-pressed",
      String(byId("timeline").classList.toggle("tall")),
    ),
  "copy-link": () => copy(new URL(addressOf(state), location.href).href, "the link to this moment"),
  "copy-details": () => copy(detailsText(), "these details"),
  "close-details": () => jump(choosing(null)),
  "show-why": () => update({tab: "why"}),
  "show-details": () => update({tab: "details"}),
  "nodes-usual": () => jump({panels: null}),
  "nodes-all": () => jump({panels: page.panels.map((_, panel) => panel)}),
  "nodes-none": () => jump({panels: []}),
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
  if (focus.matches("input[type=search], select")) return true;
  if (key === " ") return focus.matches("button, summary, input[type=checkbox]");
  return focus.matches("input[type=range]") && /^(Arrow|Home|End)/.test(key);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  // AltGr, which some keyboards need for [ and ], counts as Ctrl and Alt on Windows.
  const isShortcut =
    (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isShortcut || isTakenByFocus(event)) return;
  if (event.target === byId("run-panels") && event.key in DIRECTIONS)
    moveOnPanels(DIRECTIONS[event.key]);
  else if (event.key in KEYS) KEYS[event.key](event);
  else return;
  event.preventDefault();
}

function addMenus() {
  const views = inputById("view");
  for (const {name, subject} of page.views)
    Object.assign(add(views, "option", name), {value: name, title: subject});
  views.addEventListener("change", () => jump({view: views.value}));

  const list = byId("node-list");
  for (const {name} of page.panels)
    add(list, "label").append(
      Object.assign(document.createElement("input"), {type: "checkbox"}),
      name,
    );
  list.addEventListener("change", () =>
    jump({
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
  const [speed, search] = [inputById("speed"), inputById("find")];
  const examples = [
    ...page.runs
      .filter(({tables}) => tables.tiles.x.length)
      .slice(0, 1)
      .map((run) => tileName(run, 0)),
    ...page.panels.slice(-1).map(({name}) => name),
    "40%",
  ];
  search.placeholder = `Find ${examples.join(" or ")}`;
  // After a drag, the arrow keys go on stepping the run.
  speed.addEventListener("pointerup", () => speed.blur());
  speed.addEventListener("input", () => update({speed: 2 ** Number(speed.value)}));
  search.addEventListener("keydown", ({key}) => {
    if (key === "Enter" && search.value.trim()) find(search.value);
    // The keys go back to the page, and a phone's keyboard closes.
    if ((key === "Enter" && !state.problem) || key === "Escape") search.blur();
  });
  const [worst] = page.runs.flatMap((run) =>
    run.worst ? [`${run.label}: ${run.worst.what}`] : [],
  );
  Object.assign(byId("worst"), {hidden: !worst, title: `W. ${worst}`});
  if (page.opening.workers) ACTIONS["more-lanes"]();
}

export function renderControls() {
  setText(byId("play"), state.playing ? "Pause" : "Play");
  inputById("view").value = state.view;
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
