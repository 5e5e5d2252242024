// The equal command line, and what the page is.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { engine } from "./library.ts";
import { onDisk } from "./opening.ts";
import { project, recipes } from "./project.ts";
import { CREDITS } from "./samples.ts";
import { outputStem, savePicture } from "./saving.ts";
import { Thumbnail } from "./thumbnails.tsx";
import { Button, Dialog } from "./widgets.tsx";

interface Props {
  onClose: () => void;
}

export function CommandLine({ onClose }: Props): JSX.Element {
  const { picture } = project.value;
  const text = engine.commandLine(picture, recipes.value, `${outputStem()}.png`);
  const used = recipes.value.flatMap(Object.values).filter((value) => typeof value !== "string");
  const pictures = [...new Set([picture, ...used])];
  const unsaved = pictures.filter((each) => !onDisk.has(each));
  const code = useRef<HTMLElement>(null);
  const outcome = useSignal("");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      outcome.value = "Copied";
    } catch {
      if (code.current) getSelection()?.selectAllChildren(code.current);
      outcome.value = "The browser refused. It is selected, for you to copy.";
    }
  }
  return (
    <Dialog title="Command line" onClose={onClose}>
      <p>
        {pictures.every((each) => /\.png$/i.test(each.name))
          ? "This makes the same picture, pixel for pixel."
          : "This makes the same look. Only from PNGs are the pixels sure to be equal."}
      </p>
      <code ref={code}>
        {text.split(/( )/).map((part) => (part === " " ? part : <span key={part}>{part}</span>))}
      </code>
      <div class="row">
        <Button label="Copy" kind="primary" onClick={copy} />
        <span role="status">{outcome}</span>
      </div>
      {unsaved.length > 0 && <h3>It reads these too, which are not yet files</h3>}
      {unsaved.map((each) => (
        <div class="file" key={each}>
          <Thumbnail picture={each} />
          <span class="name">{each.name}</span>
          <Button label="Download" kind="outline" onClick={() => savePicture(each)} />
        </div>
      ))}
    </Dialog>
  );
}

const KEYS = [
  ["Ctrl Z, Ctrl Shift Z", "Undo, redo"],
  ["Ctrl O, Ctrl V, Ctrl S", "Open, paste, save"],
  ["+, −, 0, 1", "On the picture: zoom in, out, to fit, to 100%"],
  ["Arrows", "Move the picture, a handle or the brush"],
  ["Shift and arrows", "Paint, or move a handle in long steps"],
  ["Esc", "Go back to the result"],
];

export function About({ onClose }: Props): JSX.Element {
  return (
    <Dialog title={`pixsort ${engine.version}`} onClose={onClose}>
      <p>
        It moves a picture’s pixels, and never changes, adds or drops one. All of it happens on this
        device: the page makes no network request.
      </p>
      <p>A PNG that you save holds its recipe. Drop it here to get its settings back.</p>
      <dl>
        {KEYS.map(([keys, action]) => (
          <div key={keys}>
            <dt>{keys}</dt>
            <dd>{action}</dd>
          </div>
        ))}
      </dl>
      <p>{CREDITS}</p>
      <details>
        <summary>Licences</summary>
        <pre>{document.getElementById("licences")?.textContent}</pre>
      </details>
    </Dialog>
  );
}
