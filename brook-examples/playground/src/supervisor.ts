import { type Remote, wrap } from "comlink";
import type { Engine } from "./worker";

/** How long one request may take. */
const PATIENCE_SECONDS = 10;

let compiled: Promise<WebAssembly.Module> | undefined;

async function download(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("brook_playground_bg.wasm", import.meta.url));
  return WebAssembly.compile(await response.arrayBuffer());
}

type Request<Result> = (engine: Remote<Engine>) => Promise<Result>;

/**
 * Gives a worker one request at a time. After any failure the next request gets a new worker,
 * which is the one remedy for an endless kernel, a lost device and a crash alike.
 */
export class Supervisor {
  private running?: { worker: Worker; engine: Remote<Engine> };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly task: string,
    private readonly setUp?: Request<void>,
  ) {}

  ask<Result>(request: Request<Result>): Promise<Result> {
    const answer = this.queue.then(() => this.attempt(request));
    this.queue = answer.catch(() => this.stop());
    return answer;
  }

  /** Has the requests that follow start afresh. */
  restart(): void {
    this.queue = this.queue.then(() => this.stop());
  }

  private stop(): void {
    this.running?.worker.terminate();
    this.running = undefined;
  }

  private async attempt<Result>(request: Request<Result>): Promise<Result> {
    const module = await (compiled ??= download()).catch((error: unknown) => {
      compiled = undefined;
      throw error;
    });
    let timer: number | undefined;
    const overdue = new Promise<never>((_, reject) => {
      const message = `${this.task} was stopped after ${PATIENCE_SECONDS} seconds.`;
      timer = setTimeout(() => reject(new Error(message)), PATIENCE_SECONDS * 1000);
    });
    const answer = this.start(module).then(([engine]) => request(engine));
    return Promise.race([answer, overdue]).finally(() => clearTimeout(timer));
  }

  /** The engine comes in a tuple, since a promise would take a bare proxy for another promise. */
  private async start(module: WebAssembly.Module): Promise<[Remote<Engine>]> {
    if (this.running) return [this.running.engine];
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const engine = wrap<Engine>(worker);
    this.running = { worker, engine };
    await engine.load(module);
    await this.setUp?.(engine);
    return [engine];
  }
}

/** Wraps some work so that it never overlaps itself, and runs once more if asked for meanwhile. */
export function coalesced(work: () => Promise<void>): () => void {
  let [isRunning, isWanted] = [false, false];
  const drain = async (): Promise<void> => {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(reportError);
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) void drain();
  };
}
