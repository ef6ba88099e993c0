/** The view that calls one kernel with arguments that are typed in. */

import { byId, element, messageOf, timeTaken } from "./dom";
import type { Kernel, Parameter, Program, Table, Typed } from "./protocol";
import { coalesced, type Supervisor } from "./supervisor";
import type { View } from "./tabs";

const UNREAD_KINDS = ["Output", "VariableOutput", "Reduce"];

function usualArgument({ kind, extents }: Parameter, kernel: Kernel): Typed {
  const rank = Math.max(1, ...kernel.parameters.map((it) => it.extents.length));
  const axes = extents.length ? extents : Array<null>(rank).fill(null);
  const shape = kind === "Reduce" ? "1" : axes.map((extent) => extent ?? 4).join(", ");
  if (kind === "Constant") return { shape, values: "2" };
  return { shape, values: UNREAD_KINDS.includes(kind) ? "" : "1 2 3 4" };
}

function render({ name, shape, cells, isResult }: Table): HTMLElement {
  const width = shape.at(-1) ?? 1;
  const height = shape.at(-2) ?? 1;
  const rows = Array.from({ length: width && Math.ceil(cells.length / width) }, (_, row) => {
    const className = row > 0 && row % height === 0 ? "next-plane" : "";
    const values = cells.slice(row * width, (row + 1) * width);
    return element("tr", { className }, ...values.map((value) => element("td", {}, value)));
  });
  const isCut = cells.length < shape.reduce((count, extent) => count * extent);
  const title = `${name}<${shape.join(", ")}>${isCut ? `, the first ${cells.length}` : ""}`;
  const caption = element("caption", {}, title);
  const table = element("table", {}, caption, element("tbody", {}, ...rows));
  return element("div", { className: isResult ? "table result" : "table" }, table);
}

export class CallView implements View {
  private readonly choice = byId<HTMLSelectElement>("kernel");
  private readonly call = coalesced(() => this.callKernel());
  /** By the names of parameters, so that what was typed outlasts an edit. */
  private typed = new Map<string, Typed>();

  constructor(
    private readonly runner: Supervisor,
    private readonly program: () => Program,
  ) {
    this.choice.onchange = () => this.show();
    byId("call-form").onsubmit = (event) => {
      event.preventDefault();
      this.call();
    };
  }

  reset(typed: Record<string, Typed> = {}): void {
    this.typed = new Map(Object.entries(typed));
    this.choice.replaceChildren();
  }

  show(): void {
    const { kernels } = this.program();
    const chosen = this.choice.value;
    const option = ({ name, parameters }: Kernel): Node => {
      const isOverloaded = kernels.filter((it) => it.name === name).length > 1;
      const declarations = parameters.map((it) => it.declaration).join(", ");
      const label = isOverloaded ? `${name}(${declarations})` : name;
      return new Option(label, label, false, label === chosen);
    };
    this.choice.replaceChildren(...kernels.map(option));
    const kernel = kernels[this.choice.selectedIndex];
    byId("no-kernel").hidden = Boolean(kernel);
    byId("call-form").hidden = !kernel;
    if (!kernel) return;
    byId("arguments").replaceChildren(...kernel.parameters.map((it) => this.row(it, kernel)));
    this.call();
  }

  private argument(parameter: Parameter, kernel: Kernel): Typed {
    const typed = this.typed.get(parameter.name) ?? usualArgument(parameter, kernel);
    return UNREAD_KINDS.includes(parameter.kind) ? { ...typed, values: "" } : typed;
  }

  private row(parameter: Parameter, kernel: Kernel): HTMLElement {
    const field = (part: keyof Typed, isUsed: boolean): HTMLElement => {
      if (!isUsed) return element("span", {});
      const input = element("input", {
        value: this.argument(parameter, kernel)[part],
        ariaLabel: `${part} of ${parameter.name}`,
        placeholder: part === "values" ? "zeros" : "",
        spellcheck: false,
        oninput: () => {
          const typed = { ...this.argument(parameter, kernel), [part]: input.value };
          this.typed.set(parameter.name, typed);
          this.call();
        },
      });
      return input;
    };
    const shape = field("shape", parameter.kind !== "Constant");
    const values = field("values", !UNREAD_KINDS.includes(parameter.kind));
    const declaration = element("code", {}, parameter.declaration);
    return element("div", { className: "argument" }, declaration, shape, values);
  }

  private async callKernel(): Promise<void> {
    const { source, kernels } = this.program();
    const place = this.choice.selectedIndex;
    const kernel = kernels[place];
    if (!kernel) return;
    const typed = kernel.parameters.map((it) => this.argument(it, kernel));
    byId("call-time").textContent = "Running…";
    try {
      const called = await this.runner.ask((engine) => engine.call(source, place, typed));
      byId("tables").replaceChildren(...called.result.map(render));
      byId("call-time").textContent = timeTaken(called);
      byId("call-fault").textContent = "";
    } catch (error) {
      byId("tables").replaceChildren();
      byId("call-time").textContent = "";
      byId("call-fault").textContent = messageOf(error);
    }
  }
}
