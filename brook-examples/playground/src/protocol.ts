/** The values that pass between the page and the engine in its workers. */

export interface Mark {
  from: number;
  to: number;
  isError: boolean;
  title: string;
  text: string;
}

export interface Parameter {
  name: string;
  declaration: string;
  kind: string;
  lanes: number;
  extents: (number | null)[];
}

export interface Kernel {
  name: string;
  isPicture: boolean;
  parameters: Parameter[];
}

export interface Checked {
  marks: Mark[];
  hasHostCode: boolean;
  /** Null where the source has errors. */
  kernels: Kernel[] | null;
}

/** Source that has no errors. */
export interface Program {
  source: string;
  kernels: Kernel[];
}

export type Language = "wgsl" | "glsl" | "rust";

/** What was typed for one parameter. */
export interface Typed {
  shape: string;
  values: string;
}

export interface Table {
  name: string;
  isResult: boolean;
  shape: number[];
  cells: string[];
}

export interface FrameRequest {
  source: string;
  /** Zero leaves the choice to the worker. */
  side: number;
  time: number;
  frame: number;
  pointer: { x: number; y: number; isPressed: boolean };
}

export interface Timed<Result> {
  result: Result;
  backEnd: string;
  milliseconds: number;
}
