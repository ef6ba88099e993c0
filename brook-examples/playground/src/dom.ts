import type { Timed } from "./protocol";

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

/** Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const DEVICES: Record<string, string> = { compute: "WebGPU", fragment: "WebGL2" };

export function timeTaken({ milliseconds, backEnd }: Timed<unknown>): string {
  return `${milliseconds.toFixed(1)} ms on ${DEVICES[backEnd] ?? "the CPU"}`;
}
