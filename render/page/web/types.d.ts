// The data that render/page/ writes, and the types that the script's modules share.
//
// Times are nanoseconds, less the run's origin: a lone run counts from the start of its trace, and
// a compared run from its first task. The page's own clock is that of the longest run, the lead.
// An event is an index into a run's table `events`. A number that is null is unknown.

interface Interval { start: number; end: number }
interface Point { x: number; y: number }
interface Size { width: number; height: number }

type Column = Int32Array | Float64Array;

/** Subject s has the rows from starts[s] up to starts[s + 1]. See render/page/tables.h. */
type Table<Names extends string = never> = { starts: Int32Array } & Record<Names, Column>;

/** A table of changes. Its counts are those from the start of the trace up to and with `event`. */
type EventTable<Names extends string = never> = Table<"event" | Names>;

type WaitTable = Table<"start" | "end">;

interface Tables {
  /** These four have one subject. */
  events: Table<"time">;
  tiles: Table<"grid" | "cell" | "x" | "y" | "bytes" | "owner" | "shrink" | "finishes">;
  progress: Table<"time" | "done">;
  /** Pairs of the page's clock and the run's time, with straight lines between; or none if equal. */
  pace: Table<"clock" | "time">;

  /** By tile. A row of `copies` is a copy, with its totals over the whole run. In a cut
   * trace, one with no next use is known to be dead only before the event `knownUntil`. */
  copies: Table<"node" | "loads" | "reloads" | "evictions" | "knownUntil">;
  /** What takes the place of the same columns of `tiles`. */
  revisions: EventTable<"bytes" | "owner" | "shrink">;
  registrations: EventTable<"phrase">;

  /** By copy. `residentFor` adds up the stays that have ended. */
  changes: EventTable<"phrase" | "resident" | "evictions" | "residentFor">;
  loads: EventTable<"phrase" | "until" | "loads" | "reloads">;
  /**
   * `until` ends the last of all uses so far. Before the row's event, the copy is dead until
   * `liveFrom`, and from then on it is next needed at `neededAt`.
   */
  uses: EventTable<"phrase" | "until" | "liveFrom" | "neededAt">;
  writes: EventTable<"until">;

  /** By node. */
  levels: EventTable<"tiles" | "bytes">;
  arrivals: EventTable<"loads" | "reloads" | "bytes">;
  evictions: EventTable<"evictions">;

  /** By link. `size` is of the row's own transfer. */
  transfers: EventTable<"until" | "transfers" | "bytes" | "size" | "reload">;

  /** By worker. A task is `picked` if it uses a tile that the page has. */
  tasks: EventTable<"until" | "kernel" | "picked">;
  loading: WaitTable;
  makingRoom: WaitTable;
  collectives: WaitTable;
  /** `awaited` is the worker of the task, or the rank of the message; or -1. */
  idle: Table<"start" | "end" | "cause" | "awaited">;

  /**
   * One subject, with no rows if the path is unknown. A step lasts until the next row. `place` is
   * the link of a load or a message, and else a worker; or -1.
   */
  path: Table<"start" | "kind" | "place">;
}

interface PackedTable {
  name: string;
  subjects: number;
  columns: { name: string; base: "zero" | "above" | "key" }[];
}

/** The words for a row of a tile's history. */
interface Phrase {
  text: string;
  kind: "load" | "reload" | "eviction" | "read" | "write" | "other";
  verdict: "harmless" | "needless" | "forced" | "requested" | null;
  prefetch: boolean;
}

/** A memory, with its totals over the whole run. */
interface MemoryNode {
  name: string;
  rank: number;
  /** The place of its rank on the process grid. */
  column: number;
  row: number;
  works: boolean;
  tasks: number | null;
  loads: number | null;
  bytes: number | null;
  reloads: number | null;
  evictions: number | null;
  peakTiles: number | null;
  peakBytes: number | null;
  /** From --memory-limit or the run's settings, or 0. */
  limit: number;
  activities: { name: string; time: string }[];
  timeIsEstimate: boolean;
}

interface Link {
  from: number;
  to: number;
  transfers: number;
  bytes: number;
  busy: string | null;
  rate: string | null;
}

/** A line of what `tilereel why` prints. A statement starts a paragraph. */
interface Line { kind: "statement" | "detail" | "row" | "command"; figure: string; text: string }

/** One eviction, told in steps. */
interface Story {
  number: number;
  opens: boolean;
  text: string;
  title: string;
  node: number;
  event: number;
  outcome: number;
  window: Interval;
  steps: { heading: string; detail: string; tile: number | null }[];
}

interface Run {
  label: string;
  taskCount: number;
  rankCount: number;
  knowsResidency: boolean;
  window: Interval;
  /** The part of the run whose events the page has. */
  kept: Interval;
  isWhole: boolean;
  /** Its trace ends before it did. */
  isCut: boolean;
  /** If set, views that count end on this time, past the write-backs after the last task. */
  totalsTime: number | null;
  worst: { time: number; what: string } | null;
  nodes: MemoryNode[];
  links: Link[];
  workers: { name: string; node: number }[];
  phrases: Phrase[];
  kernels: string[];
  why: {
    lines: Line[];
    /** What would help. */
    advice: Line[];
    ranking: string;
    stories: Story[];
  };
  packedTables: PackedTable[];

  /** The rest is added by load.js. */
  index: number;
  tables: Tables;
  /** By grid and cell: its tile, or -1. */
  tileAt: Int32Array[];
  /** By node: its panel, or -1 for a rank whose file was not read. */
  panelOf: Int32Array;
}

/** A node, matched across the runs; or in a difference, the sum of a kind of nodes. */
interface Panel {
  id: string;
  name: string;
  brief: string;
  kind: string;
  isSum: boolean;
  /** By run. */
  nodes: number[][];
}

/** A matrix, matched across the runs. Grids that no run has both of may share a slot. */
interface Grid {
  label: string;
  names: (string | null)[];
  slot: number;
  columns: number;
  rows: number;
  /** The coordinate of each column and row; empty if they mean nothing. */
  across: number[];
  down: number[];
}

/** The room for a grid, in tiles. The slots of a table come column by column, and have names. */
interface Slot extends Size {
  row: number;
  column: number;
  above: string | null;
  beside: string | null;
  corner: string | null;
}

interface View {
  name: string;
  subject: string;
  accumulates: boolean;
  counts: boolean;
  /** If it colours by one number. The top of whole numbers depends on the nodes that are shown. */
  scale: Scale | null;
  /** Those that it shows until the reader chooses others. */
  panels: number[];
}

/** Who gives a tile its colour in the overview: nodes, or ranks. */
interface Holders {
  noun: string;
  areNamed: boolean;
  names: string[];
  /** By run and node: its holder; or -1 for a disk, -2 for a store in memory, -3 for neither. */
  roles: number[][];
}

type ColorRole = "background" | "text" | "muted" | "absent" | "shared" | "owner" | "load" |
    "reload" | "eviction" | "dead" | "wait" | "room" | "follow" | "computing" | "pale" |
    "message" | "dependency" | "submission";

interface Scheme {
  roles: Record<ColorRole, string>;
  ramp: string[];
  rampZero: string;
  shades: string[];
  series: string[];
  holders: string[];
  runs: string[];
}

/** A run that stands just after one event, though later ones may have the same time. */
interface Stop { run: number; event: number }

interface Clock {
  lead: number;
  byProgress: boolean;
  /** Views that add up count from the start of `window`, and not from that of the trace. */
  countsFromStart: boolean;
  /** The moments that the page has, and those of them that playing covers. */
  range: Interval;
  window: Interval;
  fps: number;
  /** How long a mark lasts, as a share of all frames. */
  fade: number;
  /** The most events a second that an eye can follow. */
  mostFollowed: number;
  /** Under --pace events, each has a step. */
  frames: { time: number; step: Stop | null }[];
  captions: { text: string; shown: Interval }[];
  /** With no time, `text` says why there is none. */
  divergence: { time: number | null; window: Interval; text: string };
  gap: { time: number | null; window: Interval; text: string };
  iterations: Record<string, number>;
  /** Those at which the top of a scale is looked for. */
  scaleTimes: number[];
}

interface Page {
  font: string;
  fontSize: number;
  shows: Record<"title" | "clock" | "gauges" | "counts" | "timeline" | "legend" | "marks", boolean>;
  notes: string[];
  omissions: string[];
  isDifference: boolean;
  sizeless: boolean;
  scheme: Scheme;
  darkScheme: Scheme | null;
  clock: Clock;
  /** `gap` is of the slowest run and the fastest. */
  verdict: { headline: string | null; gap: Line[] };
  runs: Run[];
  views: View[];
  panels: Panel[];
  grids: Grid[];
  slots: Slot[];
  square: string;
  holders: Holders;
  ranksOwnTiles: boolean;
  /** The span within which a next use counts as soon. */
  soon: number;
  opening: { view: string; panels: number[] | null; tile: string | null; workers: boolean };
}

/** What the reader has chosen. Each is the same thing in every run. */
interface TileChoice { kind: "tile"; grid: number; cell: number }
interface LinkChoice { kind: "link"; from: number; to: number }
interface NodeChoice { kind: "node"; panel: number }
interface RankChoice { kind: "rank"; rank: number }
type Choice = TileChoice | LinkChoice | NodeChoice | RankChoice;

/** The zoom of the grids, and the point at their centre, from 0 to 1 across and down. */
interface Camera extends Point { scale: number }

/** All that the address holds. */
interface Place {
  time: number;
  stop: Stop | null;
  view: string;
  /** Null for the view's own. */
  panels: number[] | null;
  camera: Camera;
  /** What the timeline shows. */
  span: Interval;
  choice: Choice | null;
  story: { run: number; index: number; step: number | null } | null;
  /** 1 is the pace of the movie that the same flags would make. It sets how long marks last. */
  speed: number;
  tab: "why" | "details";
  /** The panel to whose nodes a tile's history is narrowed, or null. */
  historyPanel: number | null;
  moreLanes: boolean;
}

interface State extends Place {
  playing: boolean;
  /** What the reader had chosen before opening the story, where that is known. */
  beforeStory: Pick<Place, "view" | "panels" | "camera" | "speed"> | null;
  /** What to say of this moment, until the next. */
  message: string;
  /** What is wrong with the address. */
  problem: string;
}

/** One run at the moment that is shown. */
interface Moment {
  run: Run;
  time: number;
  /** The last event that has happened, or -1. */
  event: number;
  /** The marks of events at or before this time are gone. */
  faded: number;
  /** In a comparison: it holds its last state, and shows its totals. */
  finished: boolean;
  /** Counts are those up to `countedTo`, less those up to `countedFrom`. Both are events. */
  countedFrom: number;
  countedTo: number;
}

/** A tile of one run, as one panel sees it. A difference has two for each cell. */
interface Sample {
  moment: Moment;
  /** -1 if the run has none in this cell. */
  tile: number;
  /** The tile's copies on the panel's nodes, resident or not. */
  copies: number[];
  /** By node: whether it is one of the panel's. */
  nodes: Uint8Array;
  nodeCount: number;
}

/** Strengths go from 0 to 1. */
interface CellStyle {
  fill: string;
  /** The fill of its lower right half. */
  corner?: string;
  ring?: string;
  thick?: boolean;
  broken?: boolean;
  cross?: string;
  glow?: string;
  strength?: number;
  dot?: boolean;
  square?: boolean;
  hatched?: boolean;
  /** The share of its side that it lacks. */
  shrink?: number;
  label?: string;
}

interface Scale {
  title: string;
  /** What a cell with no value means. */
  none: string;
  kind: "linear" | "whole" | "logarithmic";
  least: number;
  most: number;
}

interface Ramp extends Scale { format: (value: number) => string }

interface LegendEntry { style: CellStyle; text: string; choice?: Choice }

/** What a view of tiles makes of a cell. */
interface Coloring {
  /** All nodes share one grid. */
  onePanel?: boolean;
  hasGauges?: boolean;
  ramp?: Ramp;
  legend: LegendEntry[];
  style: (samples: Sample[]) => CellStyle;
  /** The cell's value in words, where that says more than its residency. */
  describe?: (samples: Sample[]) => string;
}

/** Where a drawing lies on its canvas: its corner, the pixels to a unit, and the box that shows. */
interface Viewport extends Point {
  pitch: number;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What one canvas of a run shows. Its size and its points are in its own units. */
interface Drawing {
  title: string;
  /** For where the title does not fit. */
  brief: string;
  /** The panels whose counts stand above it. */
  panels: number[];
  choice: Choice | null;
  size: Size;
  /** In pixels, for labels, on a canvas of that width. */
  margins: (width: number) => { left: number; top: number; bottom: number };
  paint: (pen: CanvasRenderingContext2D, viewport: Viewport, moments: Moment[]) => void;
  find: (point: Point, pitch: number, moments: Moment[]) => { choice: Choice; text: string } | null;
}

/** A view, set up for the chosen nodes and the colours in use. */
interface Picture {
  hasGauges: boolean;
  ramp: Ramp | undefined;
  legend: LegendEntry[];
  /** `runs` are those of one group: one run, or both of a difference. */
  drawings: (runs: Run[]) => Drawing[];
}

/** Newer than this TypeScript's own library. */
declare class DecompressionStream {
  constructor(format: "deflate");
  readonly readable: ReadableStream<Uint8Array>;
  readonly writable: WritableStream<Uint8Array>;
}
