// The threshold, as two handles on a histogram of what it tests.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { clamp, engine } from "./library.ts";
import { earlierRecipes, recipes, setOption, source, textOf } from "./project.ts";
import { abortable } from "./tasks.ts";
import { ARROWS } from "./view.ts";
import { dragging } from "./widgets.tsx";

const BARS = 64;

/** An end of the threshold from 0 to 1, whether it is written so or as a percentile. */
function levelOf(end: string, counts: readonly number[]): number {
  const number = Number.parseFloat(end);
  if (!end.endsWith("%")) return number;
  let left = (counts.reduce((a, b) => a + b, 0) * number) / 100;
  const bin = counts.findIndex((count) => {
    left -= count;
    return left <= 0;
  });
  return bin < 0 ? number / 100 : bin / (counts.length - 1);
}

export function Histogram({ name }: { name: string }): JSX.Element {
  const [counts, setCounts] = useState<readonly number[]>([]);
  const track = useRef<HTMLDivElement>(null);
  const held = useRef(0);
  const key = textOf("threshold-by");
  useEffect(
    () =>
      abortable(async (signal) =>
        setCounts([...(await engine.histogram(source.value, recipes.value, { signal }))]),
      ),
    [source.value, earlierRecipes.value, key],
  );

  const ends = textOf(name)
    .split(":")
    .map((end) => levelOf(end, counts));
  const [from = 0, to = 1] = ends;
  const isTaken = (level: number) =>
    from <= to ? level >= from && level <= to : level >= from || level <= to;
  const width = counts.length / BARS;
  const bars = Array.from({ length: BARS }, (_, i) =>
    Math.sqrt(counts.slice(i * width, (i + 1) * width).reduce((a, b) => a + b, 0)),
  );
  const tallest = Math.max(...bars, 1);
  const path = (taken: boolean) =>
    bars
      .map((bar, i) =>
        isTaken((i + 0.5) / BARS) === taken ? `M${i + 0.5} 1v${-bar / tallest}` : "",
      )
      .join("");

  function move(index: number, level: number): void {
    const next = ends.with(index, clamp(level, 0, 1)).map((end) => Number(end.toFixed(2)));
    setOption(name, next.join(":"), name);
  }
  function levelAt(event: PointerEvent): number {
    const { left = 0, width = 1 } = track.current?.getBoundingClientRect() ?? {};
    return (event.clientX - left) / width;
  }
  const drag = dragging((event) => move(held.current, levelAt(event)));
  function grab(event: PointerEvent): void {
    const level = levelAt(event);
    held.current = Math.abs(level - from) < Math.abs(level - to) ? 0 : 1;
    drag.onPointerDown(event);
    // A finger may only be scrolling the panel.
    if (event.pointerType !== "touch") move(held.current, level);
  }
  function onKey(event: KeyboardEvent, index: number, level: number): void {
    const arrow = ARROWS[event.key];
    const step = arrow ? (arrow.x - arrow.y) * (event.shiftKey ? 0.1 : 0.01) : undefined;
    const change = step ?? { Home: -1, End: 1, PageDown: -0.1, PageUp: 0.1 }[event.key];
    if (change === undefined) return;
    event.preventDefault();
    move(index, level + change);
  }

  return (
    <div class="histogram" data-key={key} ref={track} {...drag} onPointerDown={grab}>
      <svg viewBox={`0 0 ${BARS} 1`} preserveAspectRatio="none" aria-hidden="true">
        <path d={path(false)} />
        <path d={path(true)} class="taken" />
      </svg>
      {[from, to].map((level, index) => (
        <div
          key={index ? "to" : "from"}
          role="slider"
          tabIndex={0}
          aria-label={index ? "Threshold to" : "Threshold from"}
          aria-valuemin={0}
          aria-valuemax={1}
          aria-valuenow={Number(level.toFixed(2))}
          style={{ left: `${100 * level}%` }}
          onKeyDown={(event) => onKey(event, index, level)}
        />
      ))}
    </div>
  );
}
