// Events as marks on a cell, by the rules of render/views/marks.h. They follow the speed of
// playing: what would come faster than an eye can follow is marked softly, or not at all.
import {page} from "./load.js";
import {colors, lessMotion} from "./dom.js";
import {sumOf} from "./format.js";
import {lastFrame} from "./clock.js";
import {copiesOf, isBusy, lastBusy, rowAt} from "./lookup.js";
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
  const {loads, changes, events} = moment.run.tables;
  const [load, change] = [rowAt(loads, copy, moment.event), rowAt(changes, copy, moment.event)];
  const loss =
    change >= 0 &&
    (load < 0 || changes.event[change] > loads.event[load]) &&
    moment.run.phrases[changes.phrase[change]];
  if (loss && loss.kind === "eviction") {
    return {phrase: loss, strength: freshness(moment, events.time[changes.event[change]])};
  }
  return load < 0
    ? null
    : {
        phrase: moment.run.phrases[loads.phrase[load]],
        strength: freshness(moment, lastBusy(loads, copy, moment)),
      };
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
  const {background, absent, muted, load, reload, eviction} = colors();
  const soft = manner === "soft";
  const evictions = kinds.includes("evictions") && occurs("evictions");
  const reloads = kinds.includes("transfers") && occurs("reloads");
  const loads = kinds.includes("transfers") && occurs("loads") && !(soft && evictions);
  const uses =
    kinds.includes("uses") &&
    (manner === "all" || !state.playing) &&
    page.runs.some(({tables}) => tables.uses.event.length);
  const verdicts = kinds.includes("verdicts");
  const recent = soft ? "recent " : "";
  if (loads) legend.push({style: {fill: background, ring: load}, text: `${recent}load`});
  if (reloads)
    legend.push({style: {fill: background, ring: reload, thick: !soft}, text: `${recent}reload`});
  if (evictions) {
    legend.push({
      style: soft ? {fill: absent, glow: eviction} : {fill: absent, cross: eviction},
      text: verdicts ? "evicted, but needed again" : `${recent}eviction`,
    });
  }
  if (evictions && verdicts && !soft)
    legend.push({style: {fill: absent, cross: muted}, text: "evicted when dead"});
  if (loads && !soft && page.runs.some(({phrases}) => phrases.some(({prefetch}) => prefetch))) {
    legend.push({style: {fill: background, ring: muted, broken: true}, text: "by prefetch"});
  }
  if (kinds.includes("uses") && page.runs.some(({tables}) => tables.uses.event.length)) {
    legend.push(
      {style: {fill: absent, dot: true}, text: "being read"},
      {style: {fill: absent, square: true}, text: "being written"},
    );
  }

  return (style, sample) => {
    const {moment} = sample;
    // Among the nodes of one panel, evictions come before reloads, and those before loads.
    let urgency = 0;
    for (const copy of moment.finished ? [] : copiesOf(sample)) {
      if (uses && isBusy(moment.run.tables.uses, copy, moment)) {
        style[isBusy(moment.run.tables.writes, copy, moment) ? "square" : "dot"] = true;
      }
      const last = lastEvent(moment, copy);
      if (!last || !last.strength) continue;
      const {
        phrase: {kind, verdict, prefetch},
        strength,
      } = last;
      const quiet = verdicts && verdict === "harmless";
      const rank =
        kind === "eviction"
          ? evictions && !(soft && (quiet || style.fill !== absent))
            ? 3
            : 0
          : kind === "reload"
            ? reloads
              ? 2
              : 0
            : loads
              ? 1
              : 0;
      if (!rank || rank + strength <= urgency) continue;
      urgency = rank + strength;
      Object.assign(
        style,
        {strength, ring: undefined, cross: undefined, glow: undefined},
        rank === 3
          ? {[soft ? "glow" : "cross"]: quiet ? muted : eviction}
          : {
              ring: rank === 2 ? reload : load,
              thick: rank === 2 && !soft,
              broken: prefetch && !soft,
            },
      );
    }
    return style;
  };
}
