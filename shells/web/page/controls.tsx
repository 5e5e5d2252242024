// A control for any row of the library's table of options, chosen by its type.

import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import type { Option } from "../engine/api.ts";
import { isDirection, LINES, readDirection, spellDirection } from "./directions.ts";
import { Histogram } from "./histogram.tsx";
import { capitalised, longerSide } from "./library.ts";
import { chooseFile, openForOption } from "./opening.ts";
import { LAYERS, startPainting } from "./painting.ts";
import { pictureOf, setOption, source, textOf } from "./project.ts";
import { Seeds, Thumbnail } from "./thumbnails.tsx";
import { mode, toggleMode } from "./view.ts";
import { Button, Choice, Slider } from "./widgets.tsx";

interface Props {
  option: Option;
}

export const labelOf = ({ name }: Option): string => capitalised(name.replaceAll("-", " "));

/** The value as the command spells it, to read or to type. */
function Text({ option }: Props): JSX.Element {
  const text = textOf(option.name);
  // Keyed by the value and not controlled by it, so that a redraw leaves typing alone.
  const show = (input: HTMLInputElement | null) => {
    if (input && input.dataset.shown !== text) input.value = input.dataset.shown = text;
  };
  return (
    <input
      ref={show}
      class="value"
      aria-label={`${labelOf(option)} value`}
      placeholder="none"
      title={option.placeholder ?? undefined}
      spellcheck={false}
      autocapitalize="off"
      onChange={({ currentTarget }) => {
        const typed = currentTarget.value.trim();
        setOption(option.name, typed && typed !== "none" ? typed : null);
        currentTarget.value = textOf(option.name);
      }}
    />
  );
}

const TICKS = 100;
/** In per cent of the longer side. */
const [LEAST_LENGTH, MOST_LENGTH] = [0.2, 100];

/** Each tick is the same ratio. The last is "none": a length with no limit. */
function LengthSlider({ option }: Props): JSX.Element {
  const text = textOf(option.name);
  const [first = "", last] = text.split(":");
  const tail = last ? `:${last}` : !text && option.type === "lengths" ? ":1" : "";
  const pixel = 100 / longerSide(source.value);
  const length = Number.parseFloat(first) * (first.endsWith("%") ? 1 : pixel);
  const ratio = Math.log(MOST_LENGTH / LEAST_LENGTH) / TICKS;
  const lengthAt = (tick: number) => Number((LEAST_LENGTH * Math.exp(tick * ratio)).toPrecision(2));
  return (
    <Slider
      label={labelOf(option)}
      spoken={text || "none"}
      least={0}
      most={TICKS}
      value={text ? Math.max(Math.round(Math.log(length / LEAST_LENGTH) / ratio), 0) : TICKS}
      onInput={(tick) =>
        setOption(option.name, tick < TICKS ? `${lengthAt(tick)}%${tail}` : null, option.name)
      }
    />
  );
}

/** For a number that must be above 0, the slider's 0 is "none". */
function NumberSlider({ option }: Props): JSX.Element {
  const { name, type, least, most } = option;
  return (
    <Slider
      label={labelOf(option)}
      spoken={textOf(name) || "none"}
      least={least}
      most={most}
      step={type === "integer" ? 1 : (most - least) / TICKS}
      value={Number(textOf(name))}
      onInput={(value) => setOption(name, value || type !== "positive" ? `${value}` : null, name)}
    />
  );
}

function directionParts(option: Option): [ComponentChildren, ComponentChildren] {
  const { name, words, defaultValue } = option;
  const { word, degrees } = readDirection(option, textOf(name));
  function choose(next: string): void {
    const fresh = readDirection(option, next);
    const kept = { ...fresh, degrees: fresh.degrees === null ? null : (degrees ?? fresh.degrees) };
    setOption(name, next && next !== defaultValue ? spellDirection(kept) : null);
  }
  const all = [...(word ? [] : [""]), ...(option.type === "degrees" ? [LINES] : []), ...words];
  return [
    <Choice key={0} label={labelOf(option)} words={all} value={word} onChange={choose} />,
    degrees !== null && (
      <div class="angle">
        <Slider
          label={`${labelOf(option)} angle`}
          least={0}
          most={359}
          value={((degrees % 360) + 360) % 360}
          onInput={(angle) => setOption(name, spellDirection({ word, degrees: angle }), name)}
        />
        <span>{degrees}°</span>
      </div>
    ),
  ];
}

function Words({ option }: Props): JSX.Element {
  const { name, words, defaultValue } = option;
  const text = textOf(name);
  return (
    <Choice
      label={labelOf(option)}
      words={text && defaultValue ? words : ["", ...words]}
      value={text}
      onChange={(word) => setOption(name, word && word !== defaultValue ? word : null)}
    />
  );
}

export function PictureRow({ name }: { name: string }): JSX.Element | null {
  const picture = pictureOf(name);
  if (!picture) return null;
  return (
    <div class="file">
      <Thumbnail picture={picture} />
      <bdi class="name">{picture.name}</bdi>
      <Button
        label={`Remove the ${name}`}
        icon="close"
        bare="always"
        onClick={() => setOption(name, null)}
      />
    </div>
  );
}

function pictureParts(option: Option): [ComponentChildren, ComponentChildren] {
  const { name } = option;
  const picture = pictureOf(name);
  const layer = LAYERS.find((each) => each === name);
  return [
    <>
      {option.words.length > 0 && !picture && <Words option={option} />}
      {layer && <Button label="Paint" kind="outline" onClick={() => startPainting(layer)} />}
      <Button
        label="Load"
        kind="outline"
        onClick={() => chooseFile((file) => openForOption(name, file))}
      />
    </>,
    <PictureRow key={1} name={name} />,
  ];
}

/** What goes beside the name, and what goes under it. */
function partsOf(option: Option): [ComponentChildren, ComponentChildren] {
  const { name, type } = option;
  const text = <Text option={option} />;
  if (name === "seed") return [text, <Seeds key={0} />];
  if (isDirection(option)) return directionParts(option);
  switch (type) {
    case "switch":
      return [
        <input
          key={0}
          type="checkbox"
          class="switch"
          aria-label={labelOf(option)}
          checked={textOf(name) === "yes"}
          onChange={(event) => setOption(name, event.currentTarget.checked ? "yes" : null)}
        />,
        null,
      ];
    case "word":
      return [<Words key={0} option={option} />, null];
    case "array":
      return pictureParts(option);
    case "interval":
      return [
        <>
          {text}
          <Button
            label="Show"
            kind="outline"
            hint="Show the pixels that will be sorted"
            pressed={mode.value === "selection"}
            onClick={() => toggleMode("selection")}
          />
        </>,
        <Histogram key={0} name={name} />,
      ];
    case "length":
    case "lengths":
      return [text, <LengthSlider key={0} option={option} />];
    case "integer":
    case "decimal":
    case "positive":
      return [text, option.most - option.least <= TICKS && <NumberSlider option={option} />];
    default:
      return [text, null];
  }
}

export function Control({ option }: Props): JSX.Element {
  const id = useId();
  const [beside, under] = partsOf(option);
  return (
    <fieldset class="control" aria-label={labelOf(option)} aria-describedby={id}>
      <div class="row">
        <span class="label">{labelOf(option)}</span>
        {beside}
      </div>
      <p class="help" id={id}>
        {capitalised(option.help)}
      </p>
      {under}
    </fieldset>
  );
}
