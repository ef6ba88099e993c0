/** Joins the editor, the compiler and the views. */

import type { Remote } from "comlink";
import { CallView } from "./call";
import { byId, messageOf } from "./dom";
import { loadDraft, saveDraft } from "./draft";
import { createEditor, createViewer, replaceText } from "./editor";
import { examples, firstShown } from "./examples";
import { fromFragment, toFragment } from "./link";
import { PictureView } from "./picture";
import { showProblems } from "./problems";
import type { Language, Program } from "./protocol";
import { coalesced, Supervisor } from "./supervisor";
import { Tabs, type View } from "./tabs";
import type { Engine } from "./worker";

const backEnd = byId<HTMLSelectElement>("back-end");
const exampleChoice = byId<HTMLSelectElement>("example");
const compiler = new Supervisor("The compiler");
const openBackEnd = (engine: Remote<Engine>): Promise<void> => engine.open(backEnd.value);
// Each view has its own, so that a fault in a call leaves the picture's frame as it is.
const painter = new Supervisor("The kernel", openBackEnd);
const caller = new Supervisor("The kernel", openBackEnd);

/** The latest source that had no errors. It goes on running while the editor's has some. */
let program: Program = { source: "", kernels: [] };
/** Whether the source was replaced as a whole, so that the views have yet to start afresh. */
let isNew = true;

function notify(message: string): void {
  byId("notice-text").textContent = message;
  byId("notice").hidden = !message;
}

const picture = new PictureView(painter, () => program);
const call = new CallView(caller, () => program);
const viewer = createViewer(byId("generated"));

function generated(language: Language): View {
  const show = coalesced(async () => {
    const code = compiler.ask((engine) => engine.generate(program.source));
    const text = await code.then((it) => it[language], messageOf);
    if (tabs.current === language) replaceText(viewer, text);
  });
  return { show };
}

const tabs: Tabs = new Tabs({
  picture,
  call,
  wgsl: generated("wgsl"),
  glsl: generated("glsl"),
  rust: generated("rust"),
});

function startAfresh(): void {
  picture.reset();
  call.reset(examples.find((it) => it.source === program.source)?.typed);
  const best = program.kernels.some((it) => it.isPicture) ? "picture" : "call";
  tabs.select(["", "picture", "call"].includes(tabs.current) ? best : tabs.current);
}

const compile = coalesced(async () => {
  const source = editor.state.doc.toString();
  const checked = await compiler
    .ask((engine) => engine.check(source))
    .catch((error: unknown) => notify(messageOf(error)));
  if (!checked || source !== editor.state.doc.toString()) return;
  showProblems(editor, checked);
  if (checked.kernels || isNew) program = { source, kernels: checked.kernels ?? [] };
  if (isNew) startAfresh();
  else if (checked.kernels) tabs.refresh();
  isNew = false;
});

function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function showWhichExample(source: string): void {
  exampleChoice.value = examples.find((it) => it.source === source)?.title ?? "";
  byId("set-aside").hidden = loadDraft("set aside") === null;
}

const editor = createEditor(byId("editor"), loadDraft() ?? firstShown, () => {
  const source = editor.state.doc.toString();
  if (!saveDraft(source))
    notify("This browser cannot keep your edits. Share gives a link that can.");
  // Or a reload would go back to what the link holds.
  forgetLink();
  showWhichExample(source);
  compile();
});

function open(source: string): void {
  const old = editor.state.doc.toString();
  if (source === old) return;
  const isOwn = !examples.some((it) => it.source === old) && saveDraft(old, "set aside");
  notify(isOwn ? "Your own code is kept, in the list of examples." : "");
  isNew = true;
  replaceText(editor, source);
}

async function followLink(): Promise<void> {
  try {
    if (location.hash) open(await fromFragment(location.hash));
  } catch (error) {
    notify(messageOf(error));
  }
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(editor.state.doc.toString()));
  try {
    await navigator.clipboard.writeText(location.href);
    notify("A link to this source is copied.");
  } catch {
    notify("The address of this page is now a link to this source.");
  }
}

byId("set-aside").before(...examples.map(({ title }) => new Option(title)));
exampleChoice.onchange = () =>
  open(examples[exampleChoice.selectedIndex - 1]?.source ?? loadDraft("set aside") ?? "");
backEnd.onchange = () => {
  for (const runner of [painter, caller]) runner.restart();
  picture.reset();
  tabs.refresh();
};
byId("share").onclick = () => share().catch((error: unknown) => notify(messageOf(error)));
byId("dismiss").onclick = () => notify("");
onhashchange = followLink;

showWhichExample(editor.state.doc.toString());
await followLink();
compile();
