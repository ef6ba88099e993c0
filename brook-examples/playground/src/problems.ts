/** The list of diagnostics under the editor. */

import type { EditorView } from "@codemirror/view";
import { byId, element } from "./dom";
import { underline } from "./editor";
import type { Checked, Mark } from "./protocol";

function summary({ marks, hasHostCode }: Checked): string {
  const errors = marks.filter((mark) => mark.isError).length;
  const [count, noun] = errors ? [errors, "error"] : [marks.length, "warning"];
  const found = count ? `${count} ${noun}${count > 1 ? "s" : ""}.` : "No problems.";
  return hasHostCode ? `${found} Host C does not run here, so only the kernels are used.` : found;
}

export function showProblems(editor: EditorView, checked: Checked): void {
  const entry = (mark: Mark): HTMLElement => {
    const onclick = (): void => {
      const anchor = Math.min(mark.from, editor.state.doc.length);
      editor.dispatch({ selection: { anchor }, scrollIntoView: true });
      editor.focus();
    };
    const className = mark.isError ? "error" : "warning";
    return element("button", { className, onclick }, mark.text.trimEnd());
  };
  underline(editor, checked.marks);
  byId("problems").replaceChildren(...checked.marks.map(entry));
  byId("summary").textContent = summary(checked);
  byId("summary").classList.toggle("failed", !checked.kernels);
}
