// Under the picture: ways to look at it, and the tools for painting and for the travel.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { chooseFile, openForOption } from "./opening.ts";
import {
  brushWidth,
  colour,
  isErasing,
  LAYERS,
  layer,
  startPainting,
  swatches,
} from "./painting.ts";
import { original } from "./preview.ts";
import { pictureOf, setOption } from "./project.ts";
import { isSavingClip, saveClip } from "./saving.ts";
import { isPlaying, position, travelFrame } from "./travel.ts";
import { isZoomed, mode, percent, toggleMode, toggleZoom } from "./view.ts";
import { Button, Segments, Slider } from "./widgets.tsx";

function Colours(): JSX.Element {
  const image = original.value;
  const colours = useMemo(() => {
    const found = image ? swatches(image, 5) : [];
    colour.value = found.at(-1) ?? colour.peek();
    return found;
  }, [image]);
  function choose(next: string): void {
    colour.value = next;
    isErasing.value = false;
  }
  return (
    <div class="swatches">
      {colours.map((each) => (
        <button
          key={each}
          type="button"
          aria-label={`Colour ${each}`}
          aria-pressed={each === colour.value && !isErasing.value}
          style={{ color: each }}
          onClick={() => choose(each)}
        />
      ))}
      <input
        type="color"
        aria-label="Any colour"
        title="Any colour"
        value={colour.value}
        onInput={(event) => choose(event.currentTarget.value)}
      />
      <Button
        label="Erase"
        icon="erase"
        bare="always"
        pressed={isErasing.value}
        onClick={() => (isErasing.value = !isErasing.value)}
      />
    </div>
  );
}

function PaintTools(): JSX.Element {
  const name = layer.value;
  return (
    <div class="tray">
      <Segments label="Paint a" words={LAYERS} value={name} onChange={startPainting} />
      {name === "guide" ? (
        <Colours />
      ) : (
        <Segments
          label="The brush’s effect"
          words={["keep", "sort"]}
          value={isErasing.value ? "sort" : "keep"}
          onChange={(word) => (isErasing.value = word === "sort")}
        />
      )}
      <div class="sized">
        Size
        <Slider
          label="Brush size"
          least={6}
          most={300}
          value={brushWidth.value}
          onInput={(width) => (brushWidth.value = width)}
        />
      </div>
      <div class="row">
        <Button label="Load" onClick={() => chooseFile((file) => openForOption(name, file))} />
        <Button label="Clear" disabled={!pictureOf(name)} onClick={() => setOption(name, null)} />
      </div>
    </div>
  );
}

function TravelTools(): JSX.Element {
  return (
    <div class="tray">
      <Button
        label={isPlaying.value ? "Pause" : "Play"}
        icon={isPlaying.value ? "pause" : "play"}
        bare="always"
        onClick={() => (isPlaying.value = !isPlaying.value)}
      />
      <div class="sized wide">
        {travelFrame.value ? (
          <Slider
            label="Time"
            least={0}
            most={1}
            step={0.005}
            value={position.value}
            onInput={(share) => {
              isPlaying.value = false;
              position.value = share;
            }}
          />
        ) : (
          "Preparing…"
        )}
      </div>
      <Button label="Save clip" kind="outline" disabled={isSavingClip.value} onClick={saveClip} />
    </div>
  );
}

function togglePainting(): void {
  if (mode.value === "paint") toggleMode("paint");
  else startPainting(LAYERS.find((name) => pictureOf(name)) ?? "mask");
}

export function Toolbar(): JSX.Element {
  return (
    <div class="tools">
      <div class="views">
        <Button
          label="Compare"
          icon="compare"
          hint="Before and after"
          pressed={mode.value === "compare"}
          onClick={() => toggleMode("compare")}
        />
        <Button
          label={isZoomed.value ? `${percent.value}%` : "100%"}
          icon="zoom"
          hint={isZoomed.value ? "Fit the picture" : "See the full-size pixels"}
          pressed={isZoomed.value}
          onClick={() => toggleZoom()}
        />
        <Button
          label="Paint"
          icon="brush"
          hint="Paint a mask, a fade or a colour guide"
          pressed={mode.value === "paint"}
          onClick={togglePainting}
        />
        <Button
          label="Travel"
          icon="play"
          hint="Watch the pixels move, and save a clip"
          pressed={mode.value === "travel"}
          onClick={() => toggleMode("travel")}
        />
      </div>
      {mode.value === "paint" && <PaintTools />}
      {mode.value === "travel" && <TravelTools />}
    </div>
  );
}
