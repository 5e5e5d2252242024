// The page's frame, its messages, and what it hears from the whole window.

import { signal, useSignal } from "@preact/signals";
import { type JSX, render } from "preact";
import { CommandLine } from "./dialogs.tsx";
import { chooseFile, openDropped, openFile } from "./opening.ts";
import { Panel } from "./panel.tsx";
import { remark } from "./preview.ts";
import { dropGesture, endGesture, future, past, project, redo, source, undo } from "./project.ts";
import { sample } from "./samples.ts";
import { isSavingPng, savePng, saveReport } from "./saving.ts";
import { Stage } from "./stage.tsx";
import { type Message, message, tasks } from "./tasks.ts";
import { Toolbar } from "./toolbar.tsx";
import { mode } from "./view.ts";
import { Button } from "./widgets.tsx";

const isDropping = signal(false);

function Header(): JSX.Element {
  const { picture } = project.value;
  const isCommandOpen = useSignal(false);
  return (
    <header class="top">
      <h1>pixsort</h1>
      <Button
        label="Open"
        icon="open"
        kind="outline"
        hint="Open a picture or a recipe"
        onClick={() => chooseFile(openFile)}
      />
      <p class="subject">
        {picture === sample ? (
          <span>This is a sample. Drop or paste a picture of your own.</span>
        ) : (
          <>
            <bdi class="name">{picture.name}</bdi>
            <span>{`${picture.width} × ${picture.height}`}</span>
          </>
        )}
      </p>
      <Button label="Undo" icon="undo" bare="always" disabled={!past.value.length} onClick={undo} />
      <Button
        label="Redo"
        icon="redo"
        bare="always"
        disabled={!future.value.length}
        onClick={redo}
      />
      <Button
        label="Command line"
        icon="command"
        bare="narrow"
        onClick={() => (isCommandOpen.value = true)}
      />
      <Button
        label="Save"
        kind="primary"
        hint="Save a full-size PNG"
        disabled={isSavingPng.value}
        onClick={savePng}
      />
      {isCommandOpen.value && <CommandLine onClose={() => (isCommandOpen.value = false)} />}
    </header>
  );
}

function Note({ of }: { of: { value: Message | null } }): JSX.Element | null {
  if (!of.value) return null;
  const { text, isError, action } = of.value;
  return (
    <div class={`note ${isError ? "error" : ""}`} role={isError ? "alert" : undefined}>
      <p>{text}</p>
      {action && <Button label={action.label} kind="outline" onClick={action.run} />}
      <Button label="Dismiss" icon="close" bare="always" onClick={() => (of.value = null)} />
    </div>
  );
}

function Notes(): JSX.Element {
  return (
    <div class="notes" aria-live="polite">
      <Note of={remark} />
      <Note of={message} />
      <Note of={saveReport} />
      {tasks.value.map(({ label, share, cancel }) => (
        <div class="note task" key={cancel}>
          <p>{label}</p>
          <progress aria-label={label} value={share} />
          <Button label="Cancel" onClick={cancel} />
        </div>
      ))}
    </div>
  );
}

function App(): JSX.Element {
  const { width, height } = source.value;
  return (
    <>
      <Header />
      <main style={{ "--aspect": width / height }}>
        <Stage />
        <Notes />
        <Toolbar />
      </main>
      <Panel />
      {isDropping.value && (
        <div class="drop">
          <p>Drop a picture to sort it</p>
          <p>A PNG that pixsort made brings back its settings.</p>
        </div>
      )}
    </>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as Element;
  if (target.closest("dialog")) return;
  if (event.key === "Escape") mode.value = "result";
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  const isTyping = target instanceof HTMLInputElement && target.matches(".value");
  if (key === "s") {
    // What is typed but not yet entered is meant to be in it.
    if (isTyping) target.dispatchEvent(new Event("change"));
    void savePng();
  } else if (key === "o") chooseFile(openFile);
  else if (isTyping && target.value !== target.dataset.shown) return;
  else if (key === "y" || (key === "z" && event.shiftKey)) redo();
  else if (key === "z") undo();
  else return;
  event.preventDefault();
}

export function start(): void {
  addEventListener("keydown", onKeyDown);
  addEventListener("pointerdown", endGesture, { capture: true });
  addEventListener("pointercancel", dropGesture);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    isDropping.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDropping.value = false;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    isDropping.value = false;
    if (event.dataTransfer) void openDropped(event.dataTransfer);
  });
  addEventListener("paste", (event) => {
    const file = event.clipboardData?.files[0];
    if (file) void openFile(file, true);
  });
  document.getElementById("loading")?.remove();
  render(<App />, document.body.appendChild(document.createElement("div")));
}
