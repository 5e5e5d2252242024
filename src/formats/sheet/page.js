// The script of a sheet's page. page.c writes the data that it reads, and tiles.c the picture.
// A place on the sheet is in the sheet's own pixels, and one on the stage in CSS pixels.

/**
 * @typedef {object} Grid
 * @property {number} columns
 * @property {number} rows
 * @property {number} cellWidth
 * @property {number} cellHeight
 * @property {number} gap
 * @property {number} tileSide
 * @property {string} title
 * @property {number[]} cells In row order, a file's number or NONE.
 *
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ x: number, y: number, scale: number }} View The place in the middle of the stage.
 * @typedef {{ level: number, column: number, row: number }} Tile Level n is 2^n times smaller.
 */

const NONE = -1;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page lacks its ${id}`);
}

/** @type {(id: string) => HTMLElement} */
const part = (id) => find(id, HTMLElement);

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(count: number) => string} */
const spell = (count) => count.toLocaleString("en");

// The sheet

/**
 * Bytes that are not UTF-8 are left as %XX, and controls are shown as symbols.
 * @param {string} encoded
 */
function decodeName(encoded) {
  const character = /%[0-7].|%[CD].%[89AB].|%E.(?:%[89AB].){2}|%F.(?:%[89AB].){3}/g;
  return encoded.replace(character, (bytes) => {
    try {
      const text = decodeURIComponent(bytes);
      if (text < " ") return String.fromCharCode(0x2400 + text.charCodeAt(0));
      return /[\p{Cc}\p{Bidi_Control}]/u.test(text) ? bytes : text;
    } catch {
      return bytes;
    }
  });
}

/** @type {Grid} */
const grid = JSON.parse(part("grid").textContent);
const { columns, rows, cellWidth, cellHeight, gap, tileSide, cells } = grid;
const names = part("names").textContent.split("\n").slice(0, -1).map(decodeName);
const links = part("links").textContent.split("\n");
const pitch = { x: cellWidth + gap, y: cellHeight + gap };
const sheet = { width: columns * pitch.x - gap, height: rows * pitch.y - gap };

/** @type {number[][]} */
const cellsOfFile = names.map(() => []);
for (const [cell, file] of cells.entries()) cellsOfFile[file]?.push(cell);

/** @type {(cell: number) => number} */
const fileIn = (cell) => cells[cell] ?? NONE;

/** @type {(cell: number) => Point} */
const middleOf = (cell) => ({
  x: (cell % columns) * pitch.x + cellWidth / 2,
  y: Math.floor(cell / columns) * pitch.y + cellHeight / 2,
});

/**
 * Each cell has half of the gap around it. An empty one is NONE.
 * @param {Point} place
 */
function cellAt({ x, y }) {
  const column = Math.floor((x + gap / 2) / pitch.x);
  const cell = Math.floor((y + gap / 2) / pitch.y) * columns + column;
  return column >= 0 && column < columns && fileIn(cell) !== NONE ? cell : NONE;
}

// The view

const stage = find("stage", HTMLAnchorElement);
const canvas = find("canvas", HTMLCanvasElement);
const MARGIN = 12;
const GLIDE_MS = 220;

const size = { width: 1, height: 1 }; // the stage's
/** @type {View} */
let view = { x: 0, y: 0, scale: 0 };
/** @type {{ from: View, to: View, start: number } | undefined} */
let glide;

/** The view once it has come to rest. */
const goal = () => glide?.to ?? view;

/** The scale at which a picture has this many CSS pixels on its longer side. */
const scaleFor = (/** @type {number} */ side) => side / Math.max(cellWidth, cellHeight);
const mostScale = () => Math.max(4, scaleFor(96));

function leastScale() {
  const across = Math.max(size.width - 2 * MARGIN, 1) / sheet.width;
  const down = Math.max(size.height - 2 * MARGIN, 1) / sheet.height;
  return Math.min(across, down, mostScale());
}

/**
 * An edge of the sheet can come as far as the middle of the stage, so that any place can stay
 * under the pointer while it is enlarged. That freedom shrinks to none as the sheet comes to fit.
 * @type {(wanted: View) => View}
 */
function confine(wanted) {
  const scale = clamp(wanted.scale, leastScale(), mostScale());
  const freedom = Math.min(1, 1.5 * (1 - leastScale() / scale)) / 2;
  /** @type {(at: number, side: number) => number} */
  const within = (at, side) => clamp(at, side * (0.5 - freedom), side * (0.5 + freedom));
  return { x: within(wanted.x, sheet.width), y: within(wanted.y, sheet.height), scale };
}

/** @param {View} wanted */
function jumpTo(wanted) {
  view = confine(wanted);
  glide = undefined;
  redraw();
}

/** @param {View} wanted */
function glideTo(wanted) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return jumpTo(wanted);
  glide = { from: view, to: confine(wanted), start: performance.now() };
  redraw();
}

/** The width in view changes evenly, as does the middle, so that a zoom keeps its fixed point. */
function advanceGlide() {
  if (!glide) return;
  const { from, to, start } = glide;
  const left = Math.max(0, 1 - (performance.now() - start) / GLIDE_MS) ** 3;
  /** @type {(first: number, last: number) => number} */
  const mix = (first, last) => last + (first - last) * left;
  view = {
    x: mix(from.x, to.x),
    y: mix(from.y, to.y),
    scale: 1 / mix(1 / from.scale, 1 / to.scale),
  };
  if (left) redraw();
  else [view, glide] = [to, undefined];
}

/** @type {(point: Point, from?: View) => Point} */
const placeUnder = (point, from = view) => ({
  x: from.x + (point.x - size.width / 2) / from.scale,
  y: from.y + (point.y - size.height / 2) / from.scale,
});

/** @type {(place: Point, from?: View) => Point} */
const pointOver = (place, from = view) => ({
  x: (place.x - from.x) * from.scale + size.width / 2,
  y: (place.y - from.y) * from.scale + size.height / 2,
});

/**
 * The view that has this place of the sheet at this point of the stage.
 * @type {(place: Point, point: Point, scale: number) => View}
 */
function pin(place, point, wanted) {
  const scale = clamp(wanted, leastScale(), mostScale());
  const x = place.x - (point.x - size.width / 2) / scale;
  return { x, y: place.y - (point.y - size.height / 2) / scale, scale };
}

/**
 * Brings a cell as near to the middle as it can come while the sheet still fills the stage.
 * @type {(cell: number, scale: number) => void}
 */
function centre(cell, scale) {
  const { x, y } = middleOf(cell);
  /** @type {(at: number, side: number, room: number) => number} */
  const within = (at, side, room) => {
    const half = Math.min(side, (room - 2 * MARGIN) / scale) / 2;
    return clamp(at, half, side - half);
  };
  glideTo({
    x: within(x, sheet.width, size.width),
    y: within(y, sheet.height, size.height),
    scale,
  });
}

const fit = () => glideTo({ ...view, scale: 0 });

/** Whether a cell will be wholly in view. */
function willShow(/** @type {number} */ cell) {
  const { x, y, scale } = goal();
  const middle = middleOf(cell);
  return (
    (2 * Math.abs(middle.x - x) + cellWidth) * scale <= size.width &&
    (2 * Math.abs(middle.y - y) + cellHeight) * scale <= size.height
  );
}

// Tiles. Each is decoded when it comes into view, and the one longest out of view is dropped.

const MOST_DECODING = 4;
const SPARE_TILES = 96; // of 1 MiB each
const topLevel = Math.max(0, Math.ceil(Math.log2(Math.max(sheet.width, sheet.height) / tileSide)));

/** @type {Map<string, ImageBitmap>} In the order of their last use. */
const bitmaps = new Map();
/** @type {Set<string>} One that cannot be decoded stays here. */
const begun = new Set();
let decoding = 0;

/** @type {(tile: Tile) => string} */
const idOf = ({ level, column, row }) =>
  `tile-${level}-${row * Math.ceil(sheet.width / (tileSide << level)) + column}`;

/** @param {string} id */
async function decode(id) {
  const holder = document.getElementById(id);
  if (!(holder instanceof HTMLDataElement) || begun.has(id) || decoding >= MOST_DECODING) return;
  begun.add(id);
  decoding++;
  try {
    const text = atob(holder.value);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    bitmaps.set(id, await createImageBitmap(new Blob([bytes], { type: "image/jpeg" })));
    begun.delete(id);
  } finally {
    decoding--;
    redraw();
  }
}

/** @param {string} id */
function use(id) {
  const bitmap = bitmaps.get(id);
  if (bitmap && bitmaps.delete(id)) bitmaps.set(id, bitmap);
  return bitmap;
}

/** @param {number} most */
function evict(most) {
  for (const [id, bitmap] of bitmaps) {
    if (bitmaps.size <= most) return;
    bitmap.close();
    bitmaps.delete(id);
  }
}

/** Those with at least a pixel for each of the screen's, from the middle outward. */
function tilesInView() {
  const level = clamp(Math.floor(-Math.log2(view.scale * density())), 0, topLevel);
  const side = tileSide << level;
  const first = placeUnder({ x: 0, y: 0 });
  const last = placeUnder({ x: size.width, y: size.height });
  const right = Math.min(last.x, sheet.width) / side;
  const bottom = Math.min(last.y, sheet.height) / side;
  /** @type {Tile[]} */
  const tiles = [];
  for (let row = Math.max(0, Math.floor(first.y / side)); row < bottom; row++)
    for (let column = Math.max(0, Math.floor(first.x / side)); column < right; column++)
      tiles.push({ level, column, row });
  /** @type {(tile: Tile) => number} */
  const distance = ({ column, row }) =>
    Math.hypot(column + 0.5 - view.x / side, row + 0.5 - view.y / side);
  return tiles.sort((one, other) => distance(one) - distance(other));
}

// Drawing

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const style = getComputedStyle(document.documentElement);
const ground = style.getPropertyValue("--ground");
const accent = style.getPropertyValue("--accent");
const ink = style.getPropertyValue("--ink");
let isDue = false;

const density = () => canvas.width / size.width;

/**
 * A rectangle of the sheet, in whole pixels of the canvas, so that neighbours meet with no seam.
 * @type {(x: number, y: number, width: number, height: number) => [number, number, number, number]}
 */
function onCanvas(x, y, width, height) {
  const first = pointOver({ x, y });
  const last = pointOver({ x: x + width, y: y + height });
  const [left, top] = [Math.round(first.x * density()), Math.round(first.y * density())];
  return [left, top, Math.round(last.x * density()) - left, Math.round(last.y * density()) - top];
}

/**
 * Until a tile is decoded, its part of a coarser one stands in.
 * @param {Tile} tile
 */
function drawTile({ level, column, row }) {
  const side = tileSide << level;
  const [x, y] = [column * side, row * side];
  const [width, height] = [Math.min(side, sheet.width - x), Math.min(side, sheet.height - y)];
  for (let up = 0; level + up <= topLevel; up++) {
    const bitmap = use(idOf({ level: level + up, column: column >> up, row: row >> up }));
    if (!bitmap) continue;
    const step = 1 << (level + up);
    const [left, top] = [(x / step) % tileSide, (y / step) % tileSide];
    pen.drawImage(bitmap, left, top, width / step, height / step, ...onCanvas(x, y, width, height));
    return;
  }
}

/**
 * Frames cells, with a dark or light edge that shows on any picture. A frame is never too small
 * to see.
 * @type {(framed: number[], colour: string, thickness: number) => void}
 */
function drawFrames(framed, colour, thickness) {
  const unit = Math.max(1, Math.round(density()));
  const path = new Path2D();
  for (const cell of framed) {
    const { x, y } = middleOf(cell);
    const width = Math.max(cellWidth, 8 / view.scale);
    const height = Math.max(cellHeight, 8 / view.scale);
    path.rect(...onCanvas(x - width / 2, y - height / 2, width, height));
  }
  pen.strokeStyle = ground;
  pen.lineWidth = (thickness + 2) * unit;
  pen.stroke(path);
  pen.strokeStyle = colour;
  pen.lineWidth = thickness * unit;
  pen.stroke(path);
}

function draw() {
  isDue = false;
  advanceGlide();
  pen.fillStyle = ground;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const tiles = tilesInView();
  const missing = [{ level: topLevel, column: 0, row: 0 }, ...tiles]
    .map(idOf)
    .filter((id) => !use(id));
  for (const tile of tiles) drawTile(tile);
  for (const id of missing) decode(id);
  evict(2 * tiles.length + SPARE_TILES);
  drawMatches();
  followMouse();
  if (hovered !== NONE) drawFrames([hovered], ink, 2);
  if (chosen !== NONE) drawFrames([chosen], accent, 4);
  canvas.setAttribute("aria-busy", String(missing.length > 0 || isDue));
  if (missing.length && document.readyState === "loading") setTimeout(redraw, 100);
}

function redraw() {
  if (isDue) return;
  isDue = true;
  canvas.setAttribute("aria-busy", "true");
  requestAnimationFrame(draw);
}

/** @param {ResizeObserverEntry[]} entries */
function resize([entry]) {
  if (!entry?.contentRect.width || !entry.contentRect.height) return;
  const wasFitted = view.scale <= leastScale();
  const { width, height } = entry.contentRect;
  Object.assign(size, { width, height });
  // The exact size is off by the whole ratio on an emulated screen.
  /** @type {(side: number, exact?: number) => number} */
  const count = (side, exact = 0) =>
    Math.abs(exact - side * devicePixelRatio) <= 1 ? exact : Math.round(side * devicePixelRatio);
  canvas.width = count(width, entry.devicePixelContentBoxSize?.[0]?.inlineSize);
  canvas.height = count(height, entry.devicePixelContentBoxSize?.[0]?.blockSize);
  view = confine({ ...goal(), scale: wasFitted ? 0 : goal().scale });
  glide = undefined;
  draw(); // or the cleared canvas would show for a frame
}

// Names. The stage is itself a link to the picture in question, so that the browser's own ways to
// open or copy a link all work.

const caption = find("caption", HTMLAnchorElement);
const tip = part("tip");
let chosen = NONE; // by a key, a tap or the search
let hovered = NONE;
let named = Number.NaN; // the file in the caption
/** @type {Point | undefined} */
let mouse;

function showName() {
  const file = fileIn(hovered === NONE ? chosen : hovered);
  if (file === named) return;
  named = file;
  const [name = "", link] = [names[file], links[file]];
  const start = name.lastIndexOf("/") + 1;
  part("folder").textContent = name.slice(0, start);
  part("name").textContent = tip.textContent = name.slice(start);
  caption.hidden = file === NONE;
  part("hint").hidden = file !== NONE;
  for (const anchor of [stage, caption])
    if (link) anchor.href = link;
    else anchor.removeAttribute("href");
}

function followMouse() {
  hovered = mouse ? cellAt(placeUnder(mouse)) : NONE;
  showName();
  tip.hidden = hovered === NONE;
  if (!mouse || tip.hidden) return;
  const x = clamp(mouse.x + 12, 0, size.width - tip.offsetWidth);
  const y = mouse.y + stage.offsetTop + (mouse.y + 50 < size.height ? 20 : -36);
  tip.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
}

/** @param {number} cell */
function choose(cell) {
  chosen = cell;
  mouse = undefined;
  followMouse();
  redraw();
}

// The search

const query = find("query", HTMLInputElement);
const MOST_FRAMED = 300;

/** @type {string[] | undefined} */
let plainNames;
/** @type {number[]} The cells of the files that match, in the files' order. */
let matches = [];
let step = NONE; // among them
/** A pixel for each cell, which dims it unless it matches. */
const veil = Object.assign(document.createElement("canvas"), { width: columns, height: rows });

/** Without case or accents. */
const plain = (/** @type {string} */ text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

function search() {
  const words = plain(query.value).replaceAll("\\", "/").match(/\S+/g);
  plainNames ??= names.map((name) => plain(name).replaceAll("\\", "/"));
  matches = plainNames.flatMap((name, file) =>
    words?.every((word) => name.includes(word)) ? (cellsOfFile[file] ?? []) : [],
  );
  step = NONE;
  const shade = new ImageData(columns, rows);
  const grey = Number.parseInt(ground.trim().slice(1, 3), 16);
  shade.data.fill(grey);
  for (let cell = 0; cell < cells.length; cell++) shade.data[4 * cell + 3] = 200;
  for (const cell of matches) shade.data[4 * cell + 3] = 0;
  veil.getContext("2d")?.putImageData(shade, 0, 0);
  showTally();
  choose(NONE);
  if (!matches.every(willShow)) fit();
}

function showTally() {
  const count = spell(matches.length);
  part("tally").textContent = !query.value.trim()
    ? ""
    : step === NONE
      ? `${count} found`
      : `${spell(step + 1)} of ${count}`;
  for (const id of ["previous", "next"]) find(id, HTMLButtonElement).disabled = !matches.length;
}

/** @param {1 | -1} way */
function stepThroughMatches(way) {
  if (!matches.length) return;
  step = (step === NONE && way < 0 ? -1 : step + way) + matches.length;
  step %= matches.length;
  showTally();
  choose(matches[step] ?? NONE);
  const legible = Math.min(clamp(1, scaleFor(64), scaleFor(200)), mostScale());
  centre(chosen, Math.max(goal().scale, legible));
}

/** A few small matches would be hard to spot by their brightness alone. */
function drawMatches() {
  if (!query.value.trim()) return;
  pen.imageSmoothingEnabled = false;
  pen.drawImage(veil, ...onCanvas(-gap / 2, -gap / 2, sheet.width + gap, sheet.height + gap));
  pen.imageSmoothingEnabled = true;
  if (matches.length <= MOST_FRAMED && view.scale < scaleFor(48)) drawFrames(matches, accent, 1);
}

query.addEventListener("input", search);
query.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Enter") stepThroughMatches(event.shiftKey ? -1 : 1);
  if (event.key !== "Escape") return;
  event.preventDefault(); // the match stays chosen, for Enter to open
  stage.focus();
});
part("previous").addEventListener("click", () => stepThroughMatches(-1));
part("next").addEventListener("click", () => stepThroughMatches(1));

// The mouse and fingers

/** @type {Map<number, Point>} The pointers that are down. */
const pointers = new Map();
/** @type {{ start: Point, isTouch: boolean, hasMoved: boolean } | undefined} The last press. */
let press;

/** @type {(event: MouseEvent) => Point} */
const pointOf = (event) => ({ x: event.clientX, y: event.clientY - stage.offsetTop });

/** The middle of the first two pointers, and how far apart they are. */
function grip() {
  const [one = { x: 0, y: 0 }, other = one] = pointers.values();
  const span = Math.hypot(one.x - other.x, one.y - other.y) || 1;
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span };
}

stage.addEventListener("pointerdown", (event) => {
  const start = pointOf(event);
  mouse = start;
  followMouse(); // for the menu of a long press, too
  if (event.button) return;
  if (event.isPrimary) pointers.clear();
  press = { start, isTouch: event.pointerType === "touch", hasMoved: pointers.size > 0 };
  pointers.set(event.pointerId, start);
  stage.setPointerCapture(event.pointerId);
});

stage.addEventListener("pointermove", (event) => {
  const point = pointOf(event);
  if (!press || !pointers.has(event.pointerId)) {
    const before = hovered;
    mouse = point;
    followMouse();
    if (hovered !== before) redraw();
    return;
  }
  const travel = Math.hypot(point.x - press.start.x, point.y - press.start.y);
  press.hasMoved ||= travel > (press.isTouch ? 10 : 4);
  if (!press.hasMoved) return;
  const before = grip();
  pointers.set(event.pointerId, point);
  const after = grip();
  mouse = undefined;
  stage.classList.add("dragged");
  jumpTo(pin(placeUnder(before), after, (view.scale * after.span) / before.span));
});

for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
  stage.addEventListener(type, (event) => {
    pointers.delete(event.pointerId);
    stage.classList.remove("dragged");
  });

stage.addEventListener("pointerleave", () => choose(chosen));

// A finger cannot hover, so its first tap shows the name, and its second opens the file.
stage.addEventListener("click", (event) => {
  if (!event.detail || !press) return; // from the keyboard
  const cell = press.hasMoved ? chosen : cellAt(placeUnder(press.start));
  if (press.hasMoved || cell === NONE || (press.isTouch && cell !== chosen)) event.preventDefault();
  choose(cell);
});

// A trackpad's pinch comes as a wheel with Ctrl, in smaller steps.
stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const unit = event.deltaMode ? 32 : 1;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    mouse = pointOf(event);
    if (Math.abs(across) > Math.abs(down))
      return jumpTo({ ...view, x: view.x + across / view.scale });
    const factor = 2 ** -clamp(down / (event.ctrlKey ? 70 : 240), -0.6, 0.6);
    const wanted = pin(placeUnder(mouse, goal()), mouse, goal().scale * factor);
    (Math.abs(down) < 50 ? jumpTo : glideTo)(wanted);
  },
  { passive: false },
);

// Keys and buttons

/** About the chosen picture, if that is in view. */
function zoom(/** @type {number} */ factor) {
  const place = chosen !== NONE && willShow(chosen) ? middleOf(chosen) : goal();
  glideTo(pin(place, pointOver(place, goal()), goal().scale * factor));
}

/**
 * Chooses the next picture that way, or first the one in the middle. Or else it moves the view.
 * @type {(across: number, down: number, pans: boolean) => void}
 */
function move(across, down, pans) {
  const { x, y, scale } = goal();
  const stride = Math.min(size.width, size.height) / 3 / scale;
  if (pans) return glideTo({ x: x + across * stride, y: y + down * stride, scale });
  stage.focus();
  if (chosen === NONE || !willShow(chosen)) {
    const middle = cellAt(goal());
    const fresh = middle === NONE ? cells.findIndex((file) => file !== NONE) : middle;
    if (fresh !== chosen) return reveal(fresh);
  }
  for (let steps = 1; steps < Math.max(columns, rows); steps++) {
    const from = middleOf(chosen);
    const cell = cellAt({
      x: from.x + across * steps * pitch.x,
      y: from.y + down * steps * pitch.y,
    });
    if (cell !== NONE) return reveal(cell);
  }
}

/** @param {number} cell */
function reveal(cell) {
  choose(cell);
  if (!willShow(cell)) centre(cell, goal().scale);
}

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const keys = {
  ArrowLeft: (event) => move(-1, 0, event.shiftKey),
  ArrowRight: (event) => move(1, 0, event.shiftKey),
  ArrowUp: (event) => move(0, -1, event.shiftKey),
  ArrowDown: (event) => move(0, 1, event.shiftKey),
  "+": () => zoom(2),
  "=": () => zoom(2),
  "-": () => zoom(0.5),
  0: fit,
  "/": () => {
    query.focus();
    query.select();
  },
  Escape: () => {
    query.value = "";
    search();
  },
};

// The browser's own search would find nothing.
addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  const isSearch = isCommand && !event.altKey && event.key === "f";
  const act = isSearch
    ? keys["/"]
    : isCommand || event.target === query
      ? undefined
      : keys[event.key];
  if (!act) return;
  event.preventDefault();
  act(event);
});

part("in").addEventListener("click", () => zoom(2));
part("out").addEventListener("click", () => zoom(0.5));
part("fit").addEventListener("click", fit);
stage.addEventListener("keyup", (event) => {
  if (event.key === "Tab" && chosen === NONE) move(0, 0, false);
});

// The start

const shown = cellsOfFile.filter((own) => own.length).length;
const filled = cells.filter((file) => file !== NONE).length;
document.title = part("title").textContent = decodeName(grid.title);
part("count").textContent =
  `${spell(shown)} picture${shown === 1 ? "" : "s"}` +
  (filled > shown ? ` in ${spell(filled)} cells` : "");
showTally();
showName();
addEventListener("load", redraw);

// The size in the screen's pixels also changes when the window moves to another screen. Safari
// cannot watch that.
const watcher = new ResizeObserver(resize);
try {
  watcher.observe(canvas, { box: "device-pixel-content-box" });
} catch {
  watcher.observe(canvas);
}
