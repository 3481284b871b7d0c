// Events as marks on a cell, by the rules of render/views/marks.h. They follow the speed of
// playing: what would come faster than an eye can follow is marked softly, or not at all.
import {page} from "./load.js";
import {colors, lessMotion} from "./dom.js";
import {sumOf} from "./format.js";
import {lastFrame} from "./clock.js";
import {isBusy, lastBusy, rowAt} from "./lookup.js";
import {state} from "./state.js";

/**
 * Whether so many events in a whole run are too many to follow at this speed.
 * @param {(run: Run) => number} count
 */
function isTooFast(count) {
  const {fps, mostFollowed, window} = page.clock;
  const seconds = Math.max(lastFrame() / fps / state.speed, 1);
  return (
    !state.stop &&
    page.runs.some((run) => {
      const share = Math.min(1, (window.end - window.start) / (run.window.end - run.window.start));
      return count(run) * share > mostFollowed * seconds;
    })
  );
}

/** @param {"loads" | "reloads" | "evictions"} what */
function occurs(what) {
  return page.runs.some(({nodes}) => nodes.some((node) => node[what]));
}

/** How events are marked now. It is text, so that a change in it is easy to see. */
export function markManner() {
  if (!page.shows.marks || (state.playing && lessMotion.matches)) return "none";
  if (isTooFast(({nodes}) => sumOf(nodes, (node) => Number(node.loads) + Number(node.evictions))))
    return "soft";
  return isTooFast((run) => run.taskCount) ? "transfers" : "all";
}

/**
 * From 1 for what is happening now, to 0 for what has faded.
 * @param {Moment} moment
 * @param {number} time
 */
export function freshness(moment, time) {
  return time > moment.faded ? (time - moment.faded) / (moment.time - moment.faded) : 0;
}

/**
 * The copy's last load or eviction, if that still shows.
 * @param {Moment} moment
 * @param {number} copy
 */
function lastEvent(moment, copy) {
  const {phrases} = moment.run;
  const {loads, changes, events} = moment.run.tables;
  const load = rowAt(loads, copy, moment.event);
  const change = rowAt(changes, copy, moment.event);
  const isEvicted =
    change >= 0 &&
    phrases[changes.phrase[change]].kind === "eviction" &&
    (load < 0 || changes.event[change] > loads.event[load]);
  const strength = freshness(
    moment,
    isEvicted ? events.time[changes.event[change]] : lastBusy(loads, copy, moment),
  );
  return strength > 0
    ? {phrase: phrases[isEvicted ? changes.phrase[change] : loads.phrase[load]], strength}
    : null;
}

/**
 * @typedef {Record<"soft" | "loads" | "reloads" | "evictions" | "verdicts", boolean>} ShownMarks
 */

/**
 * @param {ShownMarks} shown
 * @returns {LegendEntry[]}
 */
function transferLegend({soft, loads, reloads, evictions, verdicts}) {
  const {background, absent, muted, load, reload, eviction} = colors();
  const recent = soft ? "recent " : "";
  const prefetches = page.runs.some(({phrases}) => phrases.some(({prefetch}) => prefetch));
  /** @type {[boolean, CellStyle, string][]} */
  const entries = [
    [loads, {fill: background, ring: load}, `${recent}load`],
    [reloads, {fill: background, ring: reload, thick: !soft}, `${recent}reload`],
    [
      evictions,
      {fill: absent, [soft ? "glow" : "cross"]: eviction},
      verdicts ? "evicted, but needed again" : `${recent}eviction`,
    ],
    [evictions && verdicts && !soft, {fill: absent, cross: muted}, "evicted when dead"],
    [loads && !soft && prefetches, {fill: background, ring: muted, broken: true}, "by prefetch"],
  ];
  return entries.filter(([isShown]) => isShown).map(([, style, text]) => ({style, text}));
}

/**
 * Among the nodes of one panel, evictions come before reloads, and those before loads. 0 is for an
 * event that is not marked.
 * @param {ShownMarks} shown
 * @param {Phrase} phrase
 * @param {string} fill
 */
function markRank({soft, loads, reloads, evictions, verdicts}, {kind, verdict}, fill) {
  if (kind === "load") return loads ? 1 : 0;
  if (kind === "reload") return reloads ? 2 : 0;
  // A glow is never quiet, and would hide the colour of a tile that another node still holds.
  const mayGlow = fill === colors().absent && !(verdicts && verdict === "harmless");
  return evictions && (!soft || mayGlow) ? 3 : 0;
}

/**
 * @param {ShownMarks} shown
 * @param {CellStyle} style
 * @param {Phrase} phrase
 */
function addEventMark({soft, verdicts}, style, {kind, verdict, prefetch}) {
  const {muted, load, reload, eviction} = colors();
  if (kind !== "eviction") {
    style.ring = kind === "reload" ? reload : load;
    style.thick = kind === "reload" && !soft;
    style.broken = prefetch && !soft;
    return;
  }
  style.ring = undefined; // an eviction takes the place of any outline that the view gave
  if (soft) style.glow = eviction;
  else style.cross = verdicts && verdict === "harmless" ? muted : eviction;
}

/**
 * Returns the function that adds marks to a cell's style, and explains them in `legend`.
 * @param {("transfers" | "evictions" | "verdicts" | "uses")[]} kinds with `verdicts`, a harmless
 *     eviction is marked quietly
 * @param {LegendEntry[]} legend
 * @returns {(style: CellStyle, sample: Sample) => CellStyle}
 */
export function prepareMarks(kinds, legend) {
  const manner = markManner();
  if (manner === "none") return (style) => style;
  const soft = manner === "soft";
  const evictions = kinds.includes("evictions") && occurs("evictions");
  const shown = {
    soft,
    evictions,
    reloads: kinds.includes("transfers") && occurs("reloads"),
    loads: kinds.includes("transfers") && occurs("loads") && !(soft && evictions),
    verdicts: kinds.includes("verdicts"),
  };
  legend.push(...transferLegend(shown));
  // These stay in the legend during fast play too, so that the picture keeps its size.
  const knowsUses =
    kinds.includes("uses") && page.runs.some(({tables}) => tables.uses.event.length);
  const fill = colors().absent;
  if (knowsUses)
    legend.push(
      {style: {fill, dot: true}, text: "being read"},
      {style: {fill, square: true}, text: "being written"},
    );
  const marksUses = knowsUses && (manner === "all" || !state.playing);

  return (style, {moment, copies}) => {
    const {uses, writes} = moment.run.tables;
    let marked = null;
    let urgency = 0;
    for (let i = 0; i < copies.length && !moment.finished; i++) {
      if (marksUses && isBusy(uses, copies[i], moment))
        style[isBusy(writes, copies[i], moment) ? "square" : "dot"] = true;
      const last = lastEvent(moment, copies[i]);
      const rank = last ? markRank(shown, last.phrase, style.fill) : 0;
      if (last && rank && rank + last.strength > urgency) {
        marked = last;
        urgency = rank + last.strength;
      }
    }
    if (marked) {
      style.strength = marked.strength;
      addEventMark(shown, style, marked.phrase);
    }
    return style;
  };
}
