// The address holds the page's place: #t=412.5ms&view=state&zoom=2,0.5,0.5&tile=A:3,5.
// docs/web-page.md lists its keys, which stored links rely on.
import {page} from "./load.js";
import {add, byId, lessMotion} from "./dom.js";
import {clamp, formatExactMs} from "./format.js";
import {momentOfFrame, toClock, withinRange} from "./clock.js";
import {choiceName, exampleNames, findLink, findNode, findPanels, findTile} from "./names.js";
import {spanAroundMoment} from "./span.js";
import {choosing, jump, state, stateListeners, update} from "./state.js";
import {atStory, atStoryStep, openingChoices} from "./stories.js";
import {exampleMoments, findMoment, parseTime} from "./when.js";

/** WebKit throws once a page has written its address 100 times in 10 s. */
const REWRITE_EVERY_MS = 350;
const COUNTED_MS = 10000;
/** Past this many writes in that time, jumps too wait for their turn. */
const MOST_PROMPT_WRITES = 50;

/** @param {Choice} choice */
function choiceValue(choice) {
  if (choice.kind === "link")
    return `${page.panels[choice.from].id}-to-${page.panels[choice.to].id}`;
  if (choice.kind === "node") return page.panels[choice.panel].id;
  return choice.kind === "rank" ? String(choice.rank) : choiceName(choice);
}

/** @param {Place} place */
export function addressOf(place) {
  const {time, stop, view, panels, camera, span, choice, story, speed, tab, historyPanel} = place;
  const {window} = page.clock;
  const told = story && page.runs[story.run].why.stories[story.index];
  const isStep = story !== null && story.step !== null;
  /** @param {{run: number}} owner In a comparison, a number comes with that of its run. */
  const runOf = (owner) => (page.runs.length > 1 ? `${owner.run + 1}:` : "");
  const fields = {
    t: `${formatExactMs(time)}ms`,
    event: stop && !isStep && `${runOf(stop)}${stop.event}`,
    view,
    nodes: panels && panels.map((panel) => page.panels[panel].id).join(","),
    zoom:
      camera.scale > 1 &&
      [camera.scale, camera.x, camera.y].map((n) => Number(n.toPrecision(5))).join(","),
    span:
      (span.start !== window.start || span.end !== window.end || time < span.start ||
        time > span.end) &&
      `${formatExactMs(span.start)}ms..${formatExactMs(span.end)}ms`,
    ...(choice ? {[choice.kind]: choiceValue(choice)} : {}),
    eviction: story && told && `${runOf(story)}${told.number}`,
    step: isStep && String(Number(story.step) + 1),
    speed: speed !== 1 && String(Number(speed.toPrecision(6))),
    tab: tab !== choosing(choice).tab && tab,
    history: historyPanel !== null && page.panels[historyPanel].id,
    lanes: place.moreLanes !== page.opening.workers && (place.moreLanes ? "more" : "fewer"),
  };
  return `#${Object.entries(fields)
    .filter(([, value]) => typeof value === "string")
    .map(
      ([key, value]) =>
        `${key}=${encodeURIComponent(String(value)).replace(/%2C|%3A/g, decodeURIComponent)}`,
    )
    .join("&")}`;
}

/** @returns {Partial<State>} What the flags that made the page asked for. */
function openingPlace() {
  const {tile, workers} = page.opening;
  const place = {
    ...momentOfFrame(0),
    ...openingChoices(),
    span: page.clock.window,
    story: null,
    moreLanes: workers,
    ...choosing(tile === null ? null : findTile(tile)),
  };
  const told = page.runs[0].why.stories.findIndex(({opens}) => opens);
  return told < 0 ? place : {...place, ...atStory(page.runs[0], told)};
}

/**
 * "2:7" is number 7 of the second run, and "7" that of the first.
 * @param {string} value
 */
function parseOfRun(value) {
  const match = /^(?:(\d+):)?(\d+)$/.exec(value);
  const run = match && page.runs[Number(match[1] || 1) - 1];
  return match && run ? {run, number: Number(match[2])} : null;
}

/**
 * @param {Choice | null} choice
 * @param {string} problem
 */
function chosenOr(choice, problem) {
  return choice ? choosing(choice) : {problem};
}

/**
 * What each key makes of its value, in the order in which they apply. A `problem` says what is
 * wrong with it.
 * @type {Record<string, (value: string, place: Partial<State>) => Partial<State>>}
 */
const ADDRESS_KEYS = {
  tile: (value) =>
    chosenOr(
      findTile(value),
      `This page has no tile ${value}; it has ${exampleNames().tile || "none"}, for one.`,
    ),
  link: (value) => chosenOr(findLink(value), `This page has no link ${value}.`),
  node: (value) => chosenOr(findNode(value), `This page has no node ${value}.`),
  rank: (value) => chosenOr(findNode(`rank ${value}`), `This page has no rank ${value}.`),
  eviction(value) {
    const found = parseOfRun(value);
    const index = found
      ? found.run.why.stories.findIndex(({number}) => number === found.number)
      : -1;
    return found && index >= 0
      ? atStory(found.run, index)
      : {
          problem: `This page does not tell of eviction ${value}; tilereel why does.`,
        };
  },
  t(value, {story}) {
    const found = findMoment(value);
    if (!found) return {problem: `“${value}” is no moment; give one such as ${exampleMoments()}.`};
    return found.time === undefined
      ? found
      : {stop: null, story: story && {...story, step: null}, ...found};
  },
  event(value, {time}) {
    const found = parseOfRun(value);
    return found && toClock(found.run, found.run.tables.events.time[found.number]) === time
      ? {stop: {run: found.run.index, event: found.number}}
      : {
          problem: `This page has no event ${value} at that time.`,
        };
  },
  step(value, {story}) {
    const run = story && page.runs[story.run];
    return story && run && Number(value) - 1 in run.why.stories[story.index].steps
      ? atStoryStep(run, story.index, Number(value) - 1)
      : {problem: `There is no step ${value} of an eviction here.`};
  },
  view(value) {
    const names = page.views.map(({name}) => name);
    return names.includes(value.toLowerCase())
      ? {view: value.toLowerCase()}
      : {problem: `This page has no view ${value}; it has ${names.join(", ")}.`};
  },
  nodes(value) {
    const words = value.split(",").filter(Boolean);
    const unknown = words.find((word) => findPanels(word).length === 0);
    return unknown === undefined
      ? {panels: [...new Set(words.flatMap(findPanels))].sort((a, b) => a - b)}
      : {problem: `This page has no node ${unknown}.`};
  },
  zoom(value) {
    const [scale, x = 0.5, y = 0.5] = value.split(",").map(Number);
    return scale >= 1 && Number.isFinite(scale + x + y)
      ? {camera: {scale, x: clamp(x, 0, 1), y: clamp(y, 0, 1)}}
      : {problem: `“${value}” is no zoom; write one as in 4,0.25,0.75.`};
  },
  span(value) {
    const [start, end] = value.split("..").map(parseTime).map(withinRange);
    return end > start
      ? {span: {start, end}}
      : {problem: `“${value}” is no span of this page; write one as in 400ms..450ms.`};
  },
  speed: (value) =>
    Number(value) > 0 && Number.isFinite(Number(value))
      ? {speed: Number(value)}
      : {problem: `“${value}” is no speed; write one as in 0.25.`},
  tab: (value) =>
    value === "why" || value === "details"
      ? {tab: value}
      : {problem: `This page has no tab ${value}; it has why and details.`},
  history(value) {
    const node = findNode(value);
    return node && node.kind === "node"
      ? {historyPanel: node.panel}
      : {problem: `This page has no node ${value}.`};
  },
  lanes: (value) =>
    value === "more" || value === "fewer"
      ? {moreLanes: value === "more"}
      : {problem: `“${value}” is no choice of lanes; write more or fewer.`},
};

/**
 * @param {string} hash
 * @returns {Partial<State>}
 */
function placeOf(hash) {
  // A moment may stand alone, as in #worst. A plus sign is no blank here.
  const fields = new URLSearchParams(
    hash
      .replace(/^#(?=[^=&]+(&|$))/, "t=")
      .replace(/^#/, "")
      .replace(/\+/g, "%2B"),
  );
  const place = /** @type {State} */ (openingPlace());
  const unnarrowed = {panels: null, span: page.clock.window, speed: 1};
  // An address that names its view is a whole place, and takes nothing from the flags.
  if (fields.has("view"))
    Object.assign(place, unnarrowed, {story: null}, choosing(null));
  const problems = [...fields.keys()]
    .filter((key) => !Object.keys(ADDRESS_KEYS).includes(key))
    .map((key) => `The address has an unknown key, “${key}”.`);
  for (const [key, read] of Object.entries(ADDRESS_KEYS)) {
    const value = fields.get(key);
    const {problem, ...changes} = value === null ? {problem: ""} : read(value, place);
    if (problem) problems.push(problem);
    Object.assign(place, changes);
    if (key === "eviction" && fields.has("view"))
      Object.assign(place, unnarrowed, choosing(place.choice));
  }
  if (!fields.has("span")) place.span = spanAroundMoment(place);
  else if (!fields.has("t") && !place.story) place.time = place.span.start;
  return {...place, problem: problems.join(" "), playing: false};
}

/** @param {Partial<State>} changes */
function placeAfter(changes) {
  const place = {...state, ...("time" in changes ? {stop: null} : {}), ...changes};
  return "time" in changes && !("span" in changes)
    ? {...place, span: spanAroundMoment(place)}
    : place;
}

/**
 * A link to another place in the page. It can be opened in a new tab too.
 * @param {Element} parent
 * @param {string} text
 * @param {() => Partial<State>} changes
 */
export function addPlaceLink(parent, text, changes) {
  const link = add(parent, "a", text);
  const refresh = () => link.setAttribute("href", addressOf(placeAfter(changes())));
  refresh();
  link.addEventListener("pointerenter", refresh);
  link.addEventListener("focus", refresh);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const own = changes();
    jump(own);
    if ("time" in own)
      byId("picture").scrollIntoView({
        block: "nearest",
        behavior: lessMotion.matches ? "auto" : "smooth",
      });
  });
  return link;
}

/** Reads the address, and from then on keeps it and the state alike. */
export function followAddress() {
  let timer = 0;
  /** @type {{address: string, isJump: boolean} | null} What waits for the timer. */
  let pending = null;
  /** @type {number[]} When the address was written lately. */
  let writes = [];
  let reading = false;
  let known = location.hash; // if the address differs, the reader changed it, and `read` is due
  const flush = () => {
    clearTimeout(timer);
    timer = pending ? setTimeout(flush, REWRITE_EVERY_MS) : 0;
    if (pending && location.hash === known && pending.address !== known) {
      history[pending.isJump ? "pushState" : "replaceState"](null, "", pending.address);
      known = location.hash;
      writes.push(performance.now());
    }
    pending = null;
  };
  const read = () => {
    pending = null;
    reading = true;
    update(placeOf(location.hash));
    reading = false;
    if (!location.hash) history.replaceState(null, "", addressOf(state));
    known = location.hash;
  };
  stateListeners.push((_, isJump) => {
    if (reading) return;
    writes = writes.filter((time) => time > performance.now() - COUNTED_MS);
    const isPrompt = isJump && writes.length < MOST_PROMPT_WRITES;
    if (isPrompt) flush(); // so that Back returns to the very place that the jump left
    pending = {address: addressOf(state), isJump: isJump || Boolean(pending && pending.isJump)};
    if (isPrompt || !timer) flush();
  });
  addEventListener("hashchange", read);
  read();
}
