// The names of tiles, links, nodes and ranks, and finding each by its name.
import {page} from "./load.js";

/**
 * @param {Run} run
 * @param {number} tile
 */
export function tileName(run, tile) {
  const {grid, x, y} = run.tables.tiles;
  return `${page.grids[grid[tile]].names[run.index]}:${x[tile]},${y[tile]}`;
}

/**
 * @param {Run} run
 * @param {number} tile
 * @returns {TileChoice}
 */
export function tileChoice(run, tile) {
  return {kind: "tile", grid: run.tables.tiles.grid[tile], cell: run.tables.tiles.cell[tile]};
}

/**
 * The chosen tile in that run, or -1.
 * @param {Run} run
 * @param {TileChoice} choice
 */
export function tileIn(run, {grid, cell}) {
  return run.tileAt[grid][cell];
}

/**
 * Null for a link to a rank whose file was not read.
 * @param {Run} run
 * @param {number} link
 * @returns {LinkChoice | null}
 */
export function linkChoice(run, link) {
  const [from, to] = [run.panelOf[run.links[link].from], run.panelOf[run.links[link].to]];
  return from < 0 || to < 0 ? null : {kind: "link", from, to};
}

/**
 * The chosen link in that run, or -1.
 * @param {Run} run
 * @param {LinkChoice} choice
 */
export function linkIn(run, choice) {
  return run.links.findIndex(
    ({from, to}) => run.panelOf[from] === choice.from && run.panelOf[to] === choice.to,
  );
}

/**
 * @param {Run} run
 * @param {number} link
 */
export function linkName(run, link) {
  return `${run.nodes[run.links[link].from].name} → ${run.nodes[run.links[link].to].name}`;
}

/**
 * @param {Run} run
 * @param {number} node
 * @returns {NodeChoice | null}
 */
export function nodeChoice(run, node) {
  return run.panelOf[node] < 0 ? null : {kind: "node", panel: run.panelOf[node]};
}

/**
 * In a comparison, what starts a line about that run.
 * @param {Run} run
 */
export function runPrefix(run) {
  return page.runs.length > 1 ? `${run.label}: ` : "";
}

/** @param {Phrase} phrase */
export function phraseText({text, verdict}) {
  return verdict ? `${text} (${verdict})` : text;
}

/** @param {Choice} choice */
export function choiceName(choice) {
  if (choice.kind === "link")
    return `${page.panels[choice.from].name} → ${page.panels[choice.to].name}`;
  if (choice.kind === "node") return page.panels[choice.panel].name;
  if (choice.kind === "rank") return `rank ${choice.rank}`;
  const run = page.runs.find((own) => tileIn(own, choice) >= 0) || page.runs[0];
  return tileName(run, tileIn(run, choice));
}

/**
 * "A:3,5", or "3,5" if there is one matrix. Another letter case will do if nothing else fits.
 * @param {string} text
 * @returns {TileChoice | null}
 */
export function findTile(text) {
  const match = /^(?:(.*):)? *(-?\d+) *(?:, *(-?\d+))? *$/s.exec(text);
  if (!match || (match[1] === undefined && page.grids.length > 1)) return null;
  const [name, x, y] = [match[1], Number(match[2]), Number(match[3] || 0)];
  /** @type {((own: string) => boolean)[]} */
  const tests = [
    (own) => name === undefined || own === name,
    (own) => own.toLowerCase() === name.trim().toLowerCase(),
  ];
  for (const fits of name === undefined ? tests.slice(0, 1) : tests) {
    for (const run of page.runs) {
      const {tiles} = run.tables;
      const grid = page.grids.findIndex(
        ({names}) => names[run.index] !== null && fits(String(names[run.index])),
      );
      const tile = tiles.grid.findIndex(
        (own, i) => own === grid && tiles.x[i] === x && tiles.y[i] === y,
      );
      if (tile >= 0) return tileChoice(run, tile);
    }
  }
  return null;
}

/**
 * The panels that a word picks, as with --nodes: an id, a name or a kind, in any letter case.
 * @param {string} word
 */
export function findPanels(word) {
  /** @param {string} text */
  const plain = (text) => text.replace(/ /g, "").toLowerCase();
  for (const key of /** @type {const} */ (["id", "name", "kind"])) {
    const found = page.panels.flatMap((panel, i) => (plain(panel[key]) === plain(word) ? [i] : []));
    if (found.length) return found;
  }
  return [];
}

/**
 * "GPU 0", or "rank 3" for all nodes of that rank.
 * @param {string} text
 * @returns {NodeChoice | RankChoice | null}
 */
export function findNode(text) {
  const panels = findPanels(text).filter((panel) => !page.panels[panel].isSum);
  if (panels.length === 1) return {kind: "node", panel: panels[0]};
  const match = /^r(?:ank)? *(\d+)$/i.exec(text.trim());
  const rank = match ? Number(match[1]) : -1;
  return page.runs.some(({nodes}) => nodes.some((node) => node.rank === rank))
    ? {kind: "rank", rank}
    : null;
}

/**
 * @param {Run} run
 * @param {number} node
 * @param {NodeChoice | RankChoice} choice
 */
function isNodeOf(run, node, choice) {
  return choice.kind === "node"
    ? run.panelOf[node] === choice.panel
    : run.nodes[node].rank === choice.rank;
}

/**
 * "RAM to GPU 0" or "rank 0 to rank 1", or with an arrow between the two. Of several links between
 * two ranks, it is the one with most bytes.
 * @param {string} text
 * @returns {LinkChoice | null}
 */
export function findLink(text) {
  const [from, to, ...more] = text.split(/ to |-to-|->|>|→/i).map(findNode);
  if (!from || !to || more.length) return null;
  const found = page.runs.flatMap((run) =>
    run.links.flatMap((link, index) =>
      isNodeOf(run, link.from, from) && isNodeOf(run, link.to, to)
        ? [{bytes: link.bytes, choice: linkChoice(run, index)}]
        : [],
    ),
  );
  return found.length ? found.sort((a, b) => b.bytes - a.bytes)[0].choice : null;
}

/** A name of each kind that this page has; or else an empty one. */
export function exampleNames() {
  const tiled = page.runs.find(({tables}) => tables.tiles.x.length);
  const links = page.runs.flatMap((run) => run.links.map((_, i) => linkChoice(run, i)));
  const link = links.find(Boolean);
  const node = page.panels.filter(({isSum}) => !isSum).pop();
  return {
    tile: tiled ? tileName(tiled, 0) : "",
    node: node ? node.name : "",
    link: link ? choiceName(link).replace("→", "to") : "",
  };
}
