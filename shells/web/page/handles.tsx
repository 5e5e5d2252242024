// What can be dragged on the picture: a centre, an angle, and the line between before and after.

import type { JSX } from "preact";
import type { Option } from "../engine/api.ts";
import { isDirection, readDirection, spellDirection } from "./directions.ts";
import { capitalised, clamp, engine } from "./library.ts";
import { allowed, setOption, textOf } from "./project.ts";
import { ARROWS, frame, mode, onPicture, type Point, split, visible } from "./view.ts";
import { dragging } from "./widgets.tsx";

interface HandleProps {
  label: string;
  at: Point;
  value: number;
  most: number;
  spoken: string;
  onDrag: (to: Point, isSnapping: boolean) => void;
  /** The step is 1, or 10 with Shift. */
  onArrow: (step: Point) => void;
}

export function onStage(event: MouseEvent): Point {
  const stage = (event.currentTarget as Element).closest(".stage")?.getBoundingClientRect();
  return { x: event.clientX - (stage?.left ?? 0), y: event.clientY - (stage?.top ?? 0) };
}

function Handle(props: HandleProps): JSX.Element {
  function onKeyDown(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    event.stopPropagation();
    const step = event.shiftKey ? 10 : 1;
    props.onArrow({ x: arrow.x * step, y: arrow.y * step });
  }
  return (
    <div
      class="handle"
      role="slider"
      tabIndex={0}
      aria-label={props.label}
      title={props.label}
      aria-valuemin={0}
      aria-valuemax={props.most}
      aria-valuenow={props.value}
      aria-valuetext={props.spoken}
      style={{ left: `${props.at.x}px`, top: `${props.at.y}px` }}
      onKeyDown={onKeyDown}
      {...dragging((event) => props.onDrag(onStage(event), event.shiftKey))}
    />
  );
}

function Centre({ option }: { option: Option }): JSX.Element {
  const { name } = option;
  const [x = 0, y = 0] = textOf(name).split(",").map(Number);
  const { left, top, width, height } = frame.value;
  const set = (to: Point) => {
    const shares = [to.x, to.y].map((share) => clamp(share, option.least, option.most));
    setOption(name, shares.map((share) => Number(share.toFixed(3))).join(), name);
  };
  // A centre beyond the picture keeps its handle at the edge, within reach.
  const at = { x: left + clamp(x, 0, 1) * width, y: top + clamp(y, 0, 1) * height };
  return (
    <Handle
      label={capitalised(name)}
      at={at}
      value={x}
      most={1}
      spoken={`${Math.round(100 * x)}% across, ${Math.round(100 * y)}% down`}
      onDrag={(to) => set(onPicture(to))}
      onArrow={(step) => set({ x: x + step.x / 100, y: y + step.y / 100 })}
    />
  );
}

function Angle({ option }: { option: Option }): JSX.Element | null {
  const { word, degrees } = readDirection(option, textOf(option.name));
  if (degrees === null) return null;
  const { left, top, width, height } = visible.value;
  const middle = { x: left + width / 2, y: top + height / 2 };
  const length = clamp(Math.min(width, height) / 4, 44, 120);
  const radians = (degrees * Math.PI) / 180;
  const set = (angle: number) =>
    setOption(option.name, spellDirection({ word, degrees: angle }), option.name);
  function turnTo(to: Point, isSnapping: boolean): void {
    const angle = (Math.atan2(to.y - middle.y, to.x - middle.x) * 180) / Math.PI;
    const step = isSnapping || Math.abs(angle - 90 * Math.round(angle / 90)) < 3 ? 15 : 1;
    set(step * Math.round(angle / step));
  }
  return (
    <>
      <div
        class="arm"
        style={{
          left: `${middle.x}px`,
          top: `${middle.y}px`,
          width: `${length - 9}px`,
          rotate: `${degrees}deg`,
        }}
      />
      <Handle
        label="Angle"
        at={{ x: middle.x + length * Math.cos(radians), y: middle.y + length * Math.sin(radians) }}
        value={degrees}
        most={360}
        spoken={`${degrees} degrees`}
        onDrag={turnTo}
        onArrow={(step) => set(degrees + step.x - step.y)}
      />
    </>
  );
}

function Divider(): JSX.Element {
  const { left, top, width, height } = visible.value;
  const x = left + split.value * width;
  const percent = Math.round(100 * split.value);
  const set = (share: number) => {
    split.value = clamp(share, 0, 1);
  };
  return (
    <>
      <div class="divider" style={{ left: `${x}px`, top: `${top}px`, height: `${height}px` }}>
        <span>Before</span>
        <span>After</span>
      </div>
      <Handle
        label="Before and after"
        at={{ x, y: top + height / 2 }}
        value={percent}
        most={100}
        spoken={`${percent}% original`}
        onDrag={(to) => set((to.x - left) / width)}
        onArrow={(step) => set(split.value + (step.x - step.y) / 50)}
      />
    </>
  );
}

export function Handles(): JSX.Element | null {
  if (mode.value === "compare") return <Divider />;
  if (mode.value !== "result") return null;
  const options = engine.options.filter(({ name }) => allowed.value.has(name));
  return (
    <div class="steering">
      {options.map((option) => {
        if (option.type === "point") return <Centre key={option.name} option={option} />;
        return isDirection(option) ? <Angle key={option.name} option={option} /> : null;
      })}
    </div>
  );
}
