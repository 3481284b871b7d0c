// Unpacks the data that render/page/page_data.c packed.

/** Filled in by loadPage(), and never changed again. */
export const page = /** @type {Page} */ ({});

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Reads the next `count` numbers. They may need more than 32 bits, so there are no shifts here.
 * @param {{bytes: Uint8Array, at: number}} reader
 * @param {number} count
 */
function readNumbers(reader, count) {
  const {bytes} = reader;
  const numbers = new Float64Array(count);
  let at = reader.at;
  for (let i = 0; i < count; i++) {
    const first = bytes[at++];
    let size = (first & 0x7f) >> 1;
    for (let byte = first, weight = 64; byte & 0x80; weight *= 128) {
      byte = bytes[at++];
      size += (byte & 0x7f) * weight;
    }
    numbers[i] = first & 1 ? -size - 1 : size;
  }
  reader.at = at;
  return numbers;
}

/**
 * In half the memory, if it fits.
 * @param {Float64Array} numbers
 * @returns {Column}
 */
function narrowed(numbers) {
  for (let i = 0; i < numbers.length; i++) {
    if ((numbers[i] | 0) !== numbers[i]) return numbers;
  }
  return new Int32Array(numbers);
}

/**
 * @param {{bytes: Uint8Array, at: number}} reader
 * @param {PackedTable} packed
 */
function readTable(reader, packed) {
  const starts = new Int32Array(packed.subjects + 1);
  readNumbers(reader, packed.subjects).forEach((rows, i) => (starts[i + 1] = starts[i] + rows));
  /** @type {Record<string, Column>} */
  const table = {starts};
  for (const {name, base} of packed.columns) {
    const values = readNumbers(reader, starts[packed.subjects]);
    const keys = table[packed.columns[0].name];
    if (base === "above") for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
    if (base === "key") for (let i = 0; i < values.length; i++) values[i] += keys[i];
    table[name] = narrowed(values);
  }
  return table;
}

/** @param {Run} run */
function addIndexes(run) {
  const {grid, cell} = run.tables.tiles;
  run.tileAt = page.grids.map(({columns, rows}) => new Int32Array(columns * rows).fill(-1));
  for (let tile = 0; tile < grid.length; tile++) run.tileAt[grid[tile]][cell[tile]] = tile;
  run.panelOf = new Int32Array(run.nodes.length).fill(-1);
  page.panels.forEach((panel, index) => {
    if (!panel.isSum) panel.nodes[run.index].forEach((node) => (run.panelOf[node] = index));
  });
}

/** @param {string} base64 */
export async function loadPage(base64) {
  const bytes = await inflate(base64);
  const reader = {bytes, at: bytes.indexOf(0) + 1};
  Object.assign(page, JSON.parse(new TextDecoder().decode(bytes.subarray(0, reader.at - 1))));
  page.runs.forEach((run, index) => {
    run.index = index;
    run.tables = /** @type {Tables} */ (
      /** @type {unknown} */ (
        Object.fromEntries(
          run.packedTables.map((packed) => [packed.name, readTable(reader, packed)]),
        )
      )
    );
    addIndexes(run);
  });
}
