// A tile's totals on each node, and its history.
import {page} from "./load.js";
import {add, changeDetector} from "./dom.js";
import {formatBytes, formatCount, formatCounted} from "./format.js";
import {addPlaceLink} from "./address.js";
import {
  countAt,
  isKept,
  isResident,
  nextUseDelay,
  residentCopies,
  rowsOf,
  tileNow,
} from "./lookup.js";
import {nodeChoice, phraseText, tileName} from "./names.js";
import {describeDelay} from "./residency_views.js";
import {choosing, state, update} from "./state.js";

/**
 * Adds a table, and returns its body.
 * @param {Element} parent
 * @param {string[]} headings
 */
export function addTable(parent, headings) {
  const table = add(parent, "table");
  const row = add(add(table, "thead"), "tr");
  for (const heading of headings) add(row, "th", heading).scope = "col";
  return add(table, "tbody");
}

/**
 * A name that opens the details of what it names, if that has any.
 * @param {Element} parent
 * @param {string} name
 * @param {Choice | null} choice
 */
export function addChoiceLink(parent, name, choice) {
  if (choice) addPlaceLink(parent, name, () => choosing(choice));
  else parent.append(name);
}

/**
 * @param {Moment} moment
 * @param {number} tile
 * @param {number} copy
 */
function describeCopy(moment, tile, copy) {
  const {knowsResidency, nodes, tables} = moment.run;
  if (!knowsResidency) return "unknown";
  if (!isResident(moment, copy)) return "absent";
  const kind = residentCopies(moment, tile).length > 1 ? "shared copy" : "only copy";
  const knowsUses = tables.uses.event.length > 0 && nodes[tables.copies.node[copy]].works;
  return knowsUses ? `${kind}, ${describeDelay(nextUseDelay(moment, copy))}` : kind;
}

/**
 * @param {import("./details.js").DetailsBuilder} builder
 * @param {number} tile
 */
function addTotals({run, section, live}, tile) {
  const {copies, loads, changes} = run.tables;
  const body = addTable(section, ["node", "now", "loads", "reloads", "evictions"]);
  /** @type {["loads" | "reloads" | "evictions", EventTable, Column][]} */
  const counts = [
    ["loads", loads, loads.loads],
    ["reloads", loads, loads.reloads],
    ["evictions", changes, changes.evictions],
  ];
  for (const copy of rowsOf(copies, tile)) {
    const node = run.nodes[copies.node[copy]];
    const row = add(body, "tr");
    addChoiceLink(add(row, "th"), node.name, nodeChoice(run, copies.node[copy]));
    live(add(row, "td"), (moment) => describeCopy(moment, tile, copy));
    for (const [what, table, column] of counts) {
      const cell = add(row, "td", node[what] === null ? "unknown" : "");
      if (node[what] === null) continue;
      live(add(cell, "span"), (moment) => `${formatCount(countAt(table, column, copy, moment))}/`);
      add(cell, "b", formatCount(copies[what][copy]));
    }
  }
  if (run.index === page.runs.length - 1)
    add(section, "p", "Counts are so far / in the whole run.", "note");
}

/**
 * The tile's events on those copies, in order.
 * @param {Run} run
 * @param {number} tile
 * @param {number[]} copies
 * @returns {import("./history_list.js").EventList}
 */
function tileHistory(run, tile, copies) {
  const {registrations, changes, loads, uses} = run.tables;
  /** @type {(table: EventTable<"phrase">, subject: number) => {event: number, phrase: Phrase}[]} */
  const entriesOf = (table, subject) =>
    rowsOf(table, subject).map((row) => ({
      event: table.event[row],
      phrase: run.phrases[table.phrase[row]],
    }));
  const entries = [
    ...entriesOf(registrations, tile),
    ...copies.flatMap((copy) => [changes, loads, uses].flatMap((table) => entriesOf(table, copy))),
  ]
    .filter(({event}) => isKept(run, event))
    .sort((a, b) => a.event - b.event);
  return {
    run,
    events: entries.map(({event}) => event),
    describe(index) {
      const {phrase} = entries[index];
      return {text: phraseText(phrase), kind: phrase.kind};
    },
  };
}

/**
 * @param {import("./details.js").DetailsBuilder} builder
 * @param {number} tile
 */
export function addTileDetails(builder, tile) {
  const {run, section, live} = builder;
  const {tiles, copies, revisions} = run.tables;
  const owner = tiles.owner[tile];
  const about = add(section, "p", page.runs.length > 1 ? `${tileName(run, tile)}, ` : "");
  live(add(about, "span"), (moment) => {
    const bytes = tileNow(moment, tile, "bytes");
    return page.sizeless
      ? "size unknown"
      : `${formatBytes(bytes)} (${formatCounted(bytes, "byte")})`;
  });
  if (page.ranksOwnTiles && owner >= 0) {
    const migrates = rowsOf(revisions, tile).some((row) => revisions.owner[row] !== owner);
    about.append(migrates ? ", first owned by " : ", owned by ");
    addChoiceLink(about, `rank ${owner}`, {kind: "rank", rank: owner});
  }
  addTotals(builder, tile);

  const all = rowsOf(copies, tile);
  const below = builder.addHistorySection();
  const filter = add(add(below, "label", "History on ", "filter"), "select");
  /** @param {number} copy */
  const panelOf = (copy) => run.panelOf[copies.node[copy]];
  add(filter, "option", "all nodes").value = "";
  for (const copy of all.filter((own) => panelOf(own) >= 0))
    add(filter, "option", run.nodes[copies.node[copy]].name).value = String(panelOf(copy));
  filter.addEventListener("change", () =>
    update({historyPanel: filter.value ? Number(filter.value) : null}),
  );
  const list = add(below, "div");
  const filterChanged = changeDetector();
  builder.onRender(() => {
    if (!filterChanged(state.historyPanel)) return;
    const chosen = all.filter((copy) => panelOf(copy) === state.historyPanel);
    filter.value = chosen.length ? String(state.historyPanel) : "";
    list.textContent = "";
    builder.history(tileHistory(run, tile, chosen.length ? chosen : all), list);
  });
}
