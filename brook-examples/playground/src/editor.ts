import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import * as language from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Mark } from "./protocol";

const BROOK_KEYWORDS = `kernel reduce out inout vout iter indexof if else for while do switch case
  default break continue return struct typedef enum const static template typename sizeof`;
const GENERATED_KEYWORDS = `fn let var mut pub use mod impl match loop in as struct const if else
  for while switch case default break continue return uniform layout out precision`;
const SCALARS = "float double half fixed int uint short ushort char uchar long ulong bool";
const OTHER_TYPES = "void unsigned f32 f64 i32 u32 usize array vec2 vec3 vec4 uvec4 ivec4";

const words = (text: string): string[] => text.split(/\s+/);
const table = (list: string[]): Record<string, boolean> =>
  Object.fromEntries(list.map((word) => [word, true]));

function showing(label: string, keywords: string): Extension {
  const vectors = words(SCALARS).flatMap((name) => ["", 2, 3, 4].map((lanes) => name + lanes));
  const mode = clike({
    name: label,
    keywords: table(words(keywords)),
    types: table([...vectors, ...words(OTHER_TYPES)]),
    blockKeywords: table(words("if else for while do switch struct")),
    atoms: table(["true", "false"]),
    // In generated Rust, an apostrophe starts a lifetime.
    hooks: keywords === BROOK_KEYWORDS ? {} : { "'": () => null },
  });
  return [
    lineNumbers(),
    language.StreamLanguage.define(mode),
    language.syntaxHighlighting(classHighlighter),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

/** Tab is left to move the focus, so that the keyboard is never trapped. */
export function createEditor(parent: HTMLElement, doc: string, onEdit: () => void): EditorView {
  const extensions = [
    showing("Brook source", BROOK_KEYWORDS),
    history(),
    closeBrackets(),
    highlightActiveLine(),
    EditorView.lineWrapping,
    language.bracketMatching(),
    language.indentOnInput(),
    language.indentUnit.of("    "),
    keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
    EditorView.updateListener.of((update) => update.docChanged && onEdit()),
  ];
  return new EditorView({ parent, doc, extensions });
}

export function createViewer(parent: HTMLElement): EditorView {
  const extensions = [showing("Generated code", GENERATED_KEYWORDS), EditorState.readOnly.of(true)];
  return new EditorView({ parent, extensions });
}

/** Undo brings the old text back. */
export function replaceText(view: EditorView, insert: string): void {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection: { anchor: 0 },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
}

export function underline(view: EditorView, marks: Mark[]): void {
  const diagnostics = marks.map(({ from, to, isError, title }) => {
    return { from, to, message: title, severity: isError ? "error" : "warning" } as const;
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}
