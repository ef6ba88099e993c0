import gathers from "./examples/gathers.br";
import julia from "./examples/julia.br";
import plasma from "./examples/plasma.br";
import rayMarcher from "./examples/ray-marcher.br";
import reductions from "./examples/reductions.br";
import saxpy from "./examples/saxpy.br";
import shapes from "./examples/shapes.br";
import waves from "./examples/waves.br";
import type { Typed } from "./protocol";

export interface Example {
  title: string;
  source: string;
  /** Arguments to start with, by the names of their parameters. */
  typed?: Record<string, Typed>;
}

const matrix = { shape: "2, 4", values: "1 2 3 4  5 6 7 8" };

/** In the order of the tutorial. */
export const examples: Example[] = [
  { title: "A first kernel", source: saxpy, typed: { y: { shape: "4", values: "10 20 30 40" } } },
  { title: "Reductions", source: reductions, typed: { v: matrix } },
  {
    title: "Repeat and stride",
    source: shapes,
    typed: {
      a: matrix,
      b: { shape: "1, 4", values: "1 10 100 1000" },
      product: { shape: "2, 4", values: "" },
    },
  },
  {
    title: "Gathers",
    source: gathers,
    typed: { heat: { shape: "5", values: "0 0 16 0 0" }, next: { shape: "5", values: "" } },
  },
  { title: "A first picture", source: plasma },
  { title: "Julia sets", source: julia },
  { title: "Waves", source: waves },
  { title: "Ray marcher", source: rayMarcher },
];

export const firstShown = plasma;
