// The picture: drawing it, and the pointer and keys on it.

import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Handles, onStage } from "./handles.tsx";
import { clamp } from "./library.ts";
import {
  brushWidth,
  dropStroke,
  endStroke,
  layer,
  revision,
  sheet,
  strokeTo,
  unfinished,
} from "./painting.ts";
import { original, progress, result, selection } from "./preview.ts";
import { look, project } from "./project.ts";
import { travelFrame } from "./travel.ts";
import {
  ARROWS,
  fitView,
  frame,
  isZoomed,
  mode,
  moveView,
  onPicture,
  type Point,
  placed,
  split,
  stageMiddle,
  stageSize,
  toggleZoom,
  visible,
} from "./view.ts";

/** Light and dark, so that they show on any picture. */
const STRIPES = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
const stripes = new ImageData(8, 8);
for (let i = 0; i < 64; i++)
  stripes.data.set((i + (i >> 3)) % 8 < 2 ? [235, 235, 235, 220] : [90, 90, 90, 200], 4 * i);
STRIPES.getContext("2d")?.putImageData(stripes, 0, 0);

function draw(canvas: HTMLCanvasElement): void {
  canvas.width = Math.round(stageSize.value.width * devicePixelRatio);
  canvas.height = Math.round(stageSize.value.height * devicePixelRatio);
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const { left, top, width, height } = frame.value;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.imageSmoothingQuality = "high";

  function put(image: ImageBitmap | HTMLCanvasElement | null): void {
    if (!image) return;
    // Enlarged pixels are square once they are the picture's own.
    const isWhole = image.width >= project.peek().picture.width;
    const scale = width / image.width;
    pen.imageSmoothingEnabled = !(isWhole && scale >= (isZoomed.value ? 0.99 : 3));
    const [x, y, wide, high] = placed(image, { width, height }, false);
    // A small copy's proportions are rounded, and a poured shape's are its own.
    if (Math.max(x, y) < 2 * scale) pen.drawImage(image, left, top, width, height);
    else pen.drawImage(image, left + x, top + y, wide, high);
  }

  /** Hatches where pixels stay, which is inside or outside what is opaque in `area`. */
  function hatch(area: ImageBitmap | HTMLCanvasElement, side: "in" | "out", opacity: number): void {
    put(area);
    pen.globalCompositeOperation = `source-${side}`;
    pen.globalAlpha = opacity;
    pen.fillStyle = pen.createPattern(STRIPES, "repeat") ?? "";
    pen.fillRect(left, top, width, height);
    pen.globalAlpha = 1;
    pen.globalCompositeOperation = "destination-over";
  }

  const isPainting = mode.value === "paint" && revision.value > 0;
  if (mode.value === "selection" && selection.value) {
    hatch(selection.value, "out", 1);
    put(original.value);
    return;
  }
  // What is painted stands out until the result has caught up with it.
  const isAhead = isPainting && (unfinished.value > 0 || progress.value !== null);
  if (isPainting && layer.value !== "guide") hatch(sheet, "in", isAhead ? 0.75 : 0.4);
  put((mode.value === "travel" && travelFrame.value) || (result.value ?? original.value));
  if (isPainting && layer.value === "guide") {
    pen.globalAlpha = isAhead ? 0.9 : 0.25;
    put(sheet);
  } else if (mode.value === "compare") {
    pen.rect(0, 0, visible.value.left + split.value * visible.value.width, canvas.height);
    pen.clip();
    pen.clearRect(left, top, width, height);
    put(original.value);
  }
}

/** Where the brush is, on the stage. */
const cursor = signal<Point | null>(null);
const pointers = new Map<number, Point>();
let isStroking = false;

function onPointerDown(event: PointerEvent): void {
  if (event.button > 1) return;
  (event.currentTarget as Element).setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, onStage(event));
  isStroking = mode.value === "paint" && pointers.size === 1 && event.button === 0;
  if (isStroking) strokeTo(onPicture(onStage(event)));
  else dropStroke();
}

function onPointerMove(event: PointerEvent): void {
  const [from, to] = [pointers.get(event.pointerId), onStage(event)];
  cursor.value = event.pointerType === "touch" ? null : to;
  if (!from) return;
  pointers.set(event.pointerId, to);
  const other = [...pointers.values()].find((point) => point !== to);
  if (isStroking) strokeTo(onPicture(to));
  else if (other) {
    const span = (point: Point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1);
    const middle = (point: Point) => ({ x: (point.x + other.x) / 2, y: (point.y + other.y) / 2 });
    moveView(span(to) / span(from), middle(from), middle(to));
  } else if (isZoomed.value) moveView(1, from, to);
}

function onPointerUp(event: PointerEvent): void {
  pointers.delete(event.pointerId);
  isStroking = false;
  endStroke();
}

function onWheel(event: WheelEvent): void {
  event.preventDefault();
  const at = onStage(event);
  // A trackpad's pinch comes as a wheel with Ctrl.
  if (event.ctrlKey || event.metaKey) moveView(Math.exp(-clamp(event.deltaY, -25, 25) / 100), at);
  else if (isZoomed.value) moveView(1, at, { x: at.x - event.deltaX, y: at.y - event.deltaY });
}

function moveBrush(arrow: Point, isDown: boolean): void {
  const from = cursor.value ?? stageMiddle();
  const { left, top, width, height } = visible.value;
  const step = Math.max(brushWidth.value / 4, 4);
  cursor.value = {
    x: clamp(from.x + arrow.x * step, left, left + width),
    y: clamp(from.y + arrow.y * step, top, top + height),
  };
  if (isDown) for (const point of [from, cursor.value]) strokeTo(onPicture(point));
}

const VIEW_KEYS: Readonly<Record<string, () => void>> = {
  "+": () => moveView(1.25),
  "=": () => moveView(1.25),
  "-": () => moveView(0.8),
  "0": fitView,
  "1": () => [fitView(), toggleZoom()],
};

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [arrow, action] = [ARROWS[event.key], VIEW_KEYS[event.key]];
  const { x, y } = stageMiddle();
  if (action) action();
  else if (mode.value === "paint" && arrow) moveBrush(arrow, event.shiftKey);
  else if (mode.value === "paint" && event.key === " ") moveBrush({ x: 0, y: 0 }, true);
  else if (arrow) moveView(1, { x: x + 60 * arrow.x, y: y + 60 * arrow.y }, { x, y });
  else return;
  event.preventDefault();
}

function Brush(): JSX.Element | null {
  if (mode.value !== "paint" || !cursor.value) return null;
  const { x, y } = cursor.value;
  return (
    <div class="brush" style={{ left: `${x}px`, top: `${y}px`, width: `${brushWidth.value}px` }} />
  );
}

function Backing(): JSX.Element {
  const box = Object.entries(visible.value).map(([side, length]) => [side, `${length}px`]);
  return (
    <div class="backing" style={Object.fromEntries(box)}>
      {progress.value !== null && <progress aria-label="Sorting" value={progress.value} />}
    </div>
  );
}

export function Stage(): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => effect(() => draw(canvas.current as HTMLCanvasElement)), []);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      stageSize.value = { width: Math.max(width, 1), height: Math.max(height, 1) };
    });
    observer.observe(canvas.current as HTMLCanvasElement);
    return () => observer.disconnect();
  }, []);
  const isPainting = mode.value === "paint";
  const keys = isPainting
    ? "Arrows move the brush, and paint while Shift is down."
    : "Plus and minus zoom, and arrows move it.";
  return (
    <div class={`stage ${isPainting ? "painting" : isZoomed.value ? "zoomed" : ""}`}>
      <Backing />
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: it takes arrow keys */}
      <canvas
        ref={canvas}
        role="application"
        tabIndex={0}
        aria-label={`${project.value.picture.name}, as ${look.value.name}. ${keys}`}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerCancel={onPointerUp}
        onPointerLeave={() => (cursor.value = null)}
        onDblClick={(event) => isPainting || toggleZoom(onStage(event))}
        onWheel={onWheel}
        onKeyDown={onKeyDown}
        onKeyUp={(event) => event.shiftKey || isStroking || endStroke()}
        onBlur={endStroke}
      />
      <Handles />
      <Brush />
    </div>
  );
}
