// The views that colour a tile by where it is: state, next-use, owner and overview.
import {page} from "./load.js";
import {colors, scheme} from "./dom.js";
import {formatRoundSpan, formatSpan} from "./format.js";
import {
  UNKNOWN_DELAY,
  isResident,
  lastBusy,
  nextUseDelay,
  residentCopies,
  rowAt,
  tileNow,
} from "./lookup.js";
import {markManner, prepareMarks} from "./marks.js";
import {findNode} from "./names.js";
import {state} from "./state.js";

/** The legend names at most this many owners or holders. */
const MOST_IN_LEGEND = 64;
/** The share of its side that a finished tile lacks, among many ranks. */
const FINISHED_SHRINK = 7 / 16;

/** @param {Sample} sample */
function isHeld(sample) {
  for (let i = 0; i < sample.copies.length; i++)
    if (isResident(sample.moment, sample.copies[i])) return true;
  return false;
}

/**
 * @param {string} fill
 * @param {string} text
 * @returns {LegendEntry}
 */
function swatch(fill, text) {
  return {style: {fill}, text};
}

/** @returns {Coloring} */
function stateDifference() {
  const {runs} = scheme();
  const {absent, pale} = colors();
  const legend = [
    ...page.runs.map(({label}, run) => swatch(runs[run], `only in ${label}`)),
    swatch(pale, "resident in both"),
    swatch(absent, "in neither"),
  ];
  /** @param {Sample[]} samples */
  const entryOf = (samples) => {
    const [first, second] = samples.map(isHeld);
    return legend[first === second ? (first ? 2 : 3) : Number(second)];
  };
  return {
    legend,
    style: (samples) => entryOf(samples).style,
    describe: (samples) => entryOf(samples).text,
  };
}

/** @returns {Coloring} */
export function stateColoring() {
  if (page.isDifference) return stateDifference();
  const {absent, shared, owner} = colors();
  const legend = page.runs.every((run) => run.knowsResidency)
    ? [swatch(absent, "absent"), swatch(shared, "shared copy"), swatch(owner, "only copy")]
    : [swatch(shared, "just read"), swatch(owner, "just written")];
  const mark = prepareMarks(["transfers", "evictions", "uses"], legend);
  /** @param {Sample} sample */
  const fillOf = (sample) => {
    const {moment, tile} = sample;
    if (isHeld(sample)) return residentCopies(moment, tile).length > 1 ? shared : owner;
    if (moment.run.knowsResidency) return absent;
    const {writes, uses} = moment.run.tables;
    const [written, used] = [writes, uses].map((table) =>
      sample.copies.some((copy) => lastBusy(table, copy, moment) > moment.faded),
    );
    return written ? owner : used ? shared : absent;
  };
  return {
    hasGauges: true,
    legend,
    style: (samples) => mark({fill: fillOf(samples[0])}, samples[0]),
  };
}

/** @returns {Coloring} */
export function nextUseColoring() {
  const {shades} = scheme();
  const {absent, dead} = colors();
  const legend = [
    swatch(shades[0], `needed within ${formatRoundSpan(page.soon)}`),
    swatch(shades[1], `within ${formatRoundSpan(10 * page.soon)}`),
    swatch(shades[2], page.runs.some(({isCut}) => isCut) ? "later, or unknown" : "later"),
    {style: {fill: dead, hatched: true}, text: "dead: not read again"},
    swatch(absent, "absent"),
  ];
  const mark = prepareMarks(["evictions", "verdicts"], legend);
  /** @param {Sample} sample NaN if it is absent. */
  const delayOf = (sample) =>
    isHeld(sample) ? nextUseDelay(sample.moment, sample.copies[0]) : NaN;
  return {
    hasGauges: true,
    legend,
    style([sample]) {
      const delay = delayOf(sample);
      if (Number.isNaN(delay)) return mark({fill: absent}, sample);
      if (delay === Infinity) return mark({fill: dead, hatched: true}, sample);
      return mark(
        {fill: shades[Number(delay > page.soon) + Number(delay > 10 * page.soon)]},
        sample,
      );
    },
    describe: ([sample]) => (Number.isNaN(delayOf(sample)) ? "" : describeDelay(delayOf(sample))),
  };
}

/** @param {number} delay as nextUseDelay() gives it */
export function describeDelay(delay) {
  if (delay === UNKNOWN_DELAY) return "not needed before the trace is cut";
  return delay === Infinity ? "dead" : delay === 0 ? "in use" : `needed in ${formatSpan(delay)}`;
}

/**
 * Entries that each open the details of their node or rank.
 * @param {string[]} names
 * @param {string[]} fills
 * @returns {LegendEntry[]}
 */
function holderLegend(names, fills) {
  if (names.length > MOST_IN_LEGEND)
    return [swatch(fills[0], `a colour for each of ${names.length}; point at a tile for its own`)];
  /** @type {(name: string, place: number) => string} Many ranks go by their numbers. */
  const brief = (name, place) =>
    place > 0 && names.length > 8 ? name.replace(/^rank (?=\d+$)/, "") : name;
  return names.map((name, i) => ({
    ...swatch(fills[i], brief(name, i)),
    choice: findNode(name) || undefined,
  }));
}

/** @returns {Coloring} */
export function ownerColoring() {
  const {series} = scheme();
  const {absent, pale} = colors();
  const widest = page.runs.reduce((a, b) => (b.nodes.length > a.nodes.length ? b : a));
  const names = page.ranksOwnTiles
    ? Array.from(
        {length: widest.nodes[widest.nodes.length - 1].rank + 1},
        (_, rank) => `rank ${rank}`,
      )
    : widest.nodes.map(({name}) => name);
  /** @param {number} owner */
  const fillOf = (owner) => series[owner % series.length];
  const legend = holderLegend(
    names,
    names.map((_, owner) => fillOf(owner)),
  );
  if (!page.ranksOwnTiles) legend.push(swatch(pale, "on several nodes"));
  const mark = prepareMarks(["uses"], legend);
  return {
    onePanel: true,
    legend,
    style([sample]) {
      const {moment, tile} = sample;
      const {copies} = moment.run.tables;
      const owner = tileNow(moment, tile, "owner");
      if (page.ranksOwnTiles) {
        const isShown = owner >= 0 && sample.copies.length > 0;
        return mark(isShown ? {fill: fillOf(owner), label: String(owner)} : {fill: absent}, sample);
      }
      const held = residentCopies(moment, tile);
      return mark(
        {fill: held.length > 1 ? pale : isHeld(sample) ? fillOf(copies.node[held[0]]) : absent},
        sample,
      );
    },
    describe: ([{moment, tile}]) =>
      tileNow(moment, tile, "owner") < 0 || !page.ranksOwnTiles
        ? ""
        : `owned by rank ${tileNow(moment, tile, "owner")}`,
  };
}

const ROLE_DISK = -1;
const ROLE_MEMORY = -2;

/**
 * The roles of the sample's nodes that hold the tile, from the one that has had it longest.
 * @param {Sample} sample
 */
function holdingRoles(sample) {
  const {run, event} = sample.moment;
  const {changes, copies} = run.tables;
  /** @param {number} copy */
  const gained = (copy) => changes.event[rowAt(changes, copy, event)];
  return sample.copies
    .filter((copy) => isResident(sample.moment, copy))
    .sort((a, b) => gained(a) - gained(b))
    .map((copy) => page.holders.roles[run.index][copies.node[copy]]);
}

/** @returns {Coloring} */
export function overviewColoring() {
  const fills = scheme().holders;
  const {absent, background, pale, text: several} = colors();
  const {names, noun, areNamed, roles} = page.holders;
  const [hasDisk, hasMemory] = [ROLE_DISK, ROLE_MEMORY].map((role) =>
    roles.some((own) => own.includes(role)),
  );
  const inMemory = hasDisk ? pale : absent;
  const nowhere = hasDisk || hasMemory ? {fill: background, ring: absent} : {fill: absent};
  const shrinks =
    !areNamed && markManner() !== "none" && page.runs.every(({tables}) => tables.uses.event.length);

  /** @type {LegendEntry[]} */
  const legend = [];
  if (areNamed && names.length > 1)
    legend.push({style: {fill: fills[0], corner: fills[1]}, text: "on two at once"});
  if (areNamed && names.length > 2) legend.push(swatch(several, "on 3 or more"));
  if (!areNamed)
    legend.push({style: {fill: fills[0], corner: several}, text: `also copied to another ${noun}`});
  if (shrinks) legend.push({style: {fill: fills[0], shrink: FINISHED_SHRINK}, text: "finished"});
  if (hasMemory) legend.push(swatch(inMemory, hasDisk ? "in RAM" : "only in RAM"));
  if (hasDisk) legend.push(swatch(absent, "only on disk"));
  legend.push({style: nowhere, text: state.panels ? "elsewhere" : "in no memory"});
  const mark = prepareMarks(["transfers", "evictions", "uses"], legend);
  legend[areNamed ? "unshift" : "push"](...holderLegend(names, fills));

  /**
   * @param {Sample} sample
   * @returns {CellStyle}
   */
  const fillsOf = (sample) => {
    const held = holdingRoles(sample);
    const holders = [...new Set(held.filter((role) => role >= 0))];
    if (holders.length === 0) {
      if (held.includes(ROLE_MEMORY)) return {fill: inMemory};
      return held.includes(ROLE_DISK) ? {fill: absent} : {...nowhere};
    }
    if (holders.length === 1) return {fill: fills[holders[0]]};
    if (!areNamed) return {fill: fills[holders[0]], corner: several};
    return holders.length > 2
      ? {fill: several}
      : {fill: fills[Math.min(...holders)], corner: fills[Math.max(...holders)]};
  };
  return {
    onePanel: true,
    legend,
    style([sample]) {
      const {moment, tile} = sample;
      const style = fillsOf(sample);
      if (shrinks && moment.run.tables.tiles.finishes[tile] <= moment.time)
        style.shrink = FINISHED_SHRINK;
      return mark(style, sample);
    },
  };
}
