// Small previews of the person's own picture: the looks, and a row of seeds.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Picture, Recipe } from "../engine/api.ts";
import { clamp, engine, longerSide } from "./library.ts";
import { LOOKS } from "./looks.ts";
import {
  chooseLook,
  earlierRecipes,
  look,
  recipe,
  setOption,
  source,
  textOf,
  without,
} from "./project.ts";
import { abortable, pause } from "./tasks.ts";
import { Button } from "./widgets.tsx";

const LOOK_SIDE = 240;
/** The least at which a seed keeps its composition. */
const SEED_SIDE = 400;
const SEEDS = 5n;

const identities = new WeakMap<Picture, number>();
let pictureCount = 0;

/** Equal for equal work, so that a thumbnail is not made again. */
function keyOf(picture: Picture, steps: readonly Recipe[]): string {
  const identity = (each: Picture) =>
    identities.get(each) ?? identities.set(each, pictureCount++).get(each);
  const spell = ([name, value]: [string, string | Picture]) =>
    [name, typeof value === "string" ? value : identity(value)].join();
  const settings = steps.map((step) => Object.entries(step).map(spell).sort());
  return JSON.stringify([identity(picture), settings]);
}

interface ThumbnailProps {
  picture: Picture;
  /** With none, it shows the picture as it is. */
  settings?: Recipe;
  side?: number;
  delay?: number;
}

export function Thumbnail(props: ThumbnailProps): JSX.Element {
  const { picture, settings, delay = 0 } = props;
  // Only the middle of a long picture shows.
  const length = longerSide(picture) / Math.min(picture.width, picture.height);
  const side = Math.max(props.side ?? 0, Math.round(LOOK_SIDE * clamp(length / 1.5, 1, 3)));
  const canvas = useRef<HTMLCanvasElement>(null);
  const steps = settings && [...earlierRecipes.value, settings];
  const key = keyOf(picture, steps ?? []);
  const [drawn, setDrawn] = useState("");
  useEffect(
    () =>
      abortable(
        async (signal) => {
          await pause(delay, signal);
          const image = steps
            ? (await engine.render(picture, steps, { side, signal, background: true })).image
            : await engine.show(picture, { side, signal });
          Object.assign(canvas.current ?? {}, { width: image.width, height: image.height });
          canvas.current?.getContext("2d")?.drawImage(image, 0, 0);
          image.close();
          setDrawn(key);
        },
        // The stage gives the reason when this one is chosen.
        () => {},
      ),
    [key],
  );
  return (
    <span class="thumbnail" aria-hidden="true">
      <canvas key={picture} ref={canvas} class={drawn === key ? "" : "stale"} />
    </span>
  );
}

/** Streaks are quick, so they are asked for first. */
export function Looks(): JSX.Element {
  const strip = useRef<HTMLDivElement>(null);
  // On a phone they are one row, which scrolls.
  useEffect(() => {
    const chosen = strip.current?.querySelector<HTMLElement>("label:has(:checked)");
    if (chosen)
      strip.current?.scrollTo(chosen.offsetLeft - (innerWidth - chosen.offsetWidth) / 2, 0);
  }, [look.value]);
  return (
    <div ref={strip} class="looks" role="radiogroup" aria-label="Look">
      {Object.values(LOOKS).map((each) => (
        <label key={each.name}>
          <input
            type="radio"
            name="look"
            checked={each === look.value}
            onChange={() => chooseLook(each)}
          />
          <Thumbnail
            picture={source.value}
            settings={each.preset}
            delay={"streak" in each.preset ? 0 : 50}
          />
          {each.name}
        </label>
      ))}
    </div>
  );
}

export function Seeds(): JSX.Element {
  const chosen = BigInt(textOf("seed"));
  const first = chosen - (chosen % SEEDS);
  const seeds = Array.from({ length: Number(SEEDS) }, (_, i) => String(first + BigInt(i)));
  const others = without(recipe.value, "seed");
  return (
    <div class="seeds">
      <div role="radiogroup" aria-label="Seeds">
        {seeds.map((seed) => (
          <label key={seed}>
            <input
              type="radio"
              name="seed"
              aria-label={`Seed ${seed}`}
              checked={seed === String(chosen)}
              onChange={() => setOption("seed", seed)}
            />
            <Thumbnail
              picture={source.value}
              settings={{ ...others, seed }}
              side={SEED_SIDE}
              delay={500}
            />
          </label>
        ))}
      </div>
      <Button
        label="Other seeds"
        icon="next"
        bare="always"
        onClick={() => setOption("seed", String(first + SEEDS))}
      />
    </div>
  );
}
