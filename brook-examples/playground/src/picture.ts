/** The view that runs a kernel for every frame. */

import { byId, messageOf, timeTaken } from "./dom";
import type { Program } from "./protocol";
import { coalesced, type Supervisor } from "./supervisor";
import type { View } from "./tabs";

const POINTER_STEP = 0.04;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class PictureView implements View {
  private readonly canvas = byId<HTMLCanvasElement>("canvas");
  private readonly side = byId<HTMLSelectElement>("side");
  private readonly pointer = { x: 0.5, y: 0.5, isPressed: false };
  private readonly draw = coalesced(() => this.drawFrame());
  private isPaused = false;
  private isInSight = false;
  private drawnSource = "";
  /** `last` is when the frame before began, unless the picture has stood still since. */
  private clock: { time: number; frame: number; last?: number } = { time: 0, frame: 0 };

  constructor(
    private readonly runner: Supervisor,
    private readonly program: () => Program,
  ) {
    byId("pause").onclick = () => {
      this.setPaused(!this.isPaused);
      if (!this.isPaused) this.draw();
    };
    byId("reset").onclick = this.side.onchange = () => {
      this.reset();
      this.draw();
    };
    this.setPaused(matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.followPointer();
  }

  show(): void {
    this.isInSight = true;
    const isCurrent = this.clock.frame > 0 && this.drawnSource === this.program().source;
    if (!(this.isPaused && isCurrent)) this.draw();
  }

  hide(): void {
    this.isInSight = false;
    this.clock.last = undefined;
  }

  reset(): void {
    this.clock = { time: 0, frame: 0 };
  }

  private setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.clock.last = undefined;
    byId("pause").textContent = isPaused ? "Play" : "Pause";
  }

  private followPointer(): void {
    const { canvas, pointer } = this;
    const moveTo = (x: number, y: number): void => {
      const within = (value: number): number => Math.min(1, Math.max(0, value));
      Object.assign(pointer, { x: within(x), y: within(y) });
    };
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const) {
      canvas.addEventListener(type, (event) => {
        moveTo(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight);
        pointer.isPressed = type !== "pointerleave" && event.buttons > 0;
      });
    }
    canvas.onkeydown = (event) => {
      const [across, down] = ARROWS[event.key] ?? [0, 0];
      moveTo(pointer.x + across * POINTER_STEP, pointer.y + down * POINTER_STEP);
      pointer.isPressed ||= event.key === " ";
      if (across || down || event.key === " ") event.preventDefault();
    };
    canvas.onkeyup = canvas.onblur = () => (pointer.isPressed = false);
  }

  private async drawFrame(): Promise<void> {
    const { source, kernels } = this.program();
    const hasPicture = kernels.some((kernel) => kernel.isPicture);
    byId("no-picture").hidden = hasPicture;
    byId("stage").hidden = !hasPicture;
    if (!hasPicture || !this.isInSight) return;

    const [clock, now] = [this.clock, performance.now()];
    clock.time += (now - (clock.last ?? now)) / 1000;
    clock.last = this.isPaused ? undefined : now;
    const { time, frame } = clock;
    const request = { source, side: Number(this.side.value), time, frame, pointer: this.pointer };
    try {
      const drawn = await this.runner.ask((engine) => engine.frame(request));
      Object.assign(this.canvas, { width: drawn.result.width, height: drawn.result.height });
      this.canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(drawn.result);
      byId("picture-time").textContent = `Frame ${clock.frame++}: ${timeTaken(drawn)}`;
      this.drawnSource = source;
      byId("picture-fault").textContent = "";
      requestAnimationFrame(() => this.isPaused || this.draw());
    } catch (error) {
      byId("picture-fault").textContent = messageOf(error);
      this.reset();
    }
  }
}
