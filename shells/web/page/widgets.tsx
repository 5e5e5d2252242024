// Small parts that know nothing of pixsort.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";

const ICONS = {
  open: "M10 13V3.5M6.5 7 10 3.5 13.5 7M3.5 12.5v4h13v-4",
  undo: "M7.5 4 4 7.5 7.5 11M4 7.5h8a4.25 4.25 0 0 1 0 8.5H8",
  redo: "M12.5 4 16 7.5 12.5 11M16 7.5H8A4.25 4.25 0 0 0 8 16h4",
  command: "m4 6 4 4-4 4M10.5 14.5H16",
  compare: "M10 2v16M7 4.5H3v11h4M13 4.5h4v11h-4",
  zoom: "M14 9A5 5 0 1 1 4 9a5 5 0 0 1 10 0ZM12.7 12.7 17 17",
  brush: "M17 3c-3 1-7.5 5.5-8.5 7.5l2 2C12.5 11 16 6 17 3ZM7 12.5c-2.5 0-2 3-4 4.5 3 .5 6-.5 6-3",
  erase: "M8 16 3.5 11.5l8-8L17 9l-7 7H8Zm-1-8 5.5 5.5M10 16h7",
  play: "M6 4v12l10-6Z",
  pause: "M7 4v12M13 4v12",
  close: "m6 6 8 8M14 6l-8 8",
  next: "m8 5 5 5-5 5",
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  label: string;
  onClick: () => void;
  icon?: IconName;
  /** Where only the icon shows. */
  bare?: "always" | "narrow";
  kind?: "primary" | "outline";
  pressed?: boolean;
  disabled?: boolean;
  hint?: string;
}

export function Button(props: ButtonProps): JSX.Element {
  const { label, onClick, icon, bare, kind, pressed, disabled, hint } = props;
  // A button that is truly disabled would drop the keyboard's focus.
  return (
    <button
      type="button"
      class={`button ${kind ?? ""} ${bare ? `bare-${bare}` : ""}`}
      aria-pressed={pressed}
      aria-disabled={disabled}
      title={hint ?? (bare && label)}
      onClick={() => disabled || onClick()}
    >
      {icon && <Icon name={icon} />}
      <span>{label}</span>
    </button>
  );
}

interface ChoiceProps<T> {
  label: string;
  words: readonly T[];
  value: string;
  onChange: (word: T) => void;
}

export function Segments<T extends string>(props: ChoiceProps<T>): JSX.Element {
  const group = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={props.label}>
      {props.words.map((word) => (
        <label key={word}>
          <input
            type="radio"
            name={group}
            checked={word === props.value}
            onChange={() => props.onChange(word)}
          />
          <span>{word}</span>
        </label>
      ))}
    </div>
  );
}

/** A few words side by side, or more in a menu. The empty word reads as "none". */
export function Choice(props: ChoiceProps<string>): JSX.Element {
  if (props.words.length <= 3 && !props.words.includes("")) return <Segments {...props} />;
  return (
    <span class="menu">
      <select
        aria-label={props.label}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.words.map((word) => (
          <option key={word} value={word}>
            {word || "none"}
          </option>
        ))}
      </select>
      <Icon name="next" />
    </span>
  );
}

interface SliderProps {
  label: string;
  value: number;
  least: number;
  most: number;
  step?: number;
  spoken?: string;
  onInput: (value: number) => void;
}

export function Slider(props: SliderProps): JSX.Element {
  const { label, value, least, most, step, spoken, onInput } = props;
  return (
    <input
      type="range"
      aria-label={label}
      aria-valuetext={spoken}
      min={least}
      max={most}
      step={step}
      value={value}
      style={{ "--share": (value - least) / (most - least) }}
      onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
    />
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button label="Close" icon="close" bare="always" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

/** Handlers that follow a pointer from when it goes down on an element. */
export function dragging(onMove: (event: PointerEvent) => void) {
  return {
    onPointerDown(event: PointerEvent): void {
      event.stopPropagation();
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent): void {
      if ((event.currentTarget as Element).hasPointerCapture(event.pointerId)) onMove(event);
    },
  };
}
