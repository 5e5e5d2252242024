// The column of looks and controls.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Option } from "../engine/api.ts";
import { Control, labelOf, PictureRow } from "./controls.tsx";
import { About } from "./dialogs.tsx";
import { engine, optionNamed } from "./library.ts";
import { chooseFile, supply } from "./opening.ts";
import {
  allowed,
  allSteps,
  chooseLook,
  look,
  pictureOf,
  recipe,
  type Step,
  setInStep,
  setSteps,
} from "./project.ts";
import { Looks } from "./thumbnails.tsx";
import { Button, Icon } from "./widgets.tsx";

function Wanted({ step, name }: { step: Step; name: string }): JSX.Element {
  return (
    <section class="card" aria-label={`Missing ${name}`}>
      <p>
        The recipe used a picture as its <b>{name}</b>, and a PNG does not hold that. The result
        differs until you load it.
      </p>
      <Button
        label="Load it"
        kind="outline"
        onClick={() => chooseFile((file) => supply(step, name, file))}
      />
      <Button label="Go without" onClick={() => setInStep(step, name, null)} />
    </section>
  );
}

function Steps(): JSX.Element | null {
  const steps = allSteps();
  if (steps.length < 2) return null;
  return (
    <section class="card" aria-label="Steps">
      <p>Each step sorts the result of the one before. The controls are those of the last.</p>
      <ol>
        {steps.map((step, index) => (
          <li key={step}>
            {index + 1}. {step.look.name}
            <Button
              label={`Remove step ${index + 1}`}
              icon="close"
              bare="always"
              onClick={() => setSteps(steps.filter((each) => each !== step))}
            />
          </li>
        ))}
      </ol>
    </section>
  );
}

function More({ options, first }: { options: Option[]; first: Option[] }): JSX.Element {
  const isOpen = useSignal(false);
  const groups = [...new Set([...first, ...options].map(({ group }) => group))].filter((group) =>
    options.some((option) => option.group === group),
  );
  const changed = options.filter(({ name }) => recipe.value[name] !== look.value.preset[name]);
  return (
    <details onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>
        <span class="label">More</span>
        {changed.length > 0 && <span class="help">{changed.length} changed</span>}
        <Icon name="next" />
      </summary>
      {isOpen.value &&
        groups.map((group) => (
          <section key={group}>
            <h2>{group.replace(/ \(.*/, "")}</h2>
            {options
              .filter((option) => option.group === group)
              .map((option) => (
                <Control key={option.name} option={option} />
              ))}
          </section>
        ))}
    </details>
  );
}

export function Panel(): JSX.Element {
  const { controls } = look.value;
  const isAllowed = (option: Option) => allowed.value.has(option.name);
  const own = controls.flatMap((name) => optionNamed(name) ?? []).filter(isAllowed);
  const rest = engine.options.filter((option) => isAllowed(option) && !own.includes(option));
  const isAboutOpen = useSignal(false);
  return (
    <aside class="panel" aria-label="Settings">
      {allSteps().flatMap((each, index) =>
        Object.keys(each.wanted).map((name) => (
          <Wanted key={`${index} ${name}`} step={each} name={name} />
        )),
      )}
      <Steps />
      <Looks />
      {own.map((option) => (
        <Control key={option.name} option={option} />
      ))}
      {/* These change much, so they stay in sight. */}
      {rest
        .filter(({ name }) => pictureOf(name))
        .map((option) => (
          <div class="control in-use" key={option.name}>
            <span class="label">{labelOf(option)}</span>
            <PictureRow name={option.name} />
          </div>
        ))}
      <More options={rest} first={own} />
      <footer>
        <Button label="Reset this look" onClick={() => chooseLook(look.value)} />
        <Button label="About" onClick={() => (isAboutOpen.value = true)} />
      </footer>
      {isAboutOpen.value && <About onClose={() => (isAboutOpen.value = false)} />}
    </aside>
  );
}
