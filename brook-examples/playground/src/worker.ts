/** Holds the compiler and the runtime, away from the page, so that neither can freeze it. */

import { expose, transfer } from "comlink";
import start, {
  check,
  Compiled,
  Device,
  generate,
  type Picture,
} from "../generated/brook_playground";
import type { Checked, FrameRequest, Language, Table, Timed, Typed } from "./protocol";

const PROBE_SIDE = 4;
const USUAL_SIDES = { cpu: 192, gpu: 512 };

const canvas = new OffscreenCanvas(1, 1);
let devices: { chosen: Device; cpu: Device };
let shown: { picture: Picture; source: string; side: number } | undefined;

const isOnCpu = (): boolean => ["cpu", "interpret"].includes(devices.chosen.back_end());

async function timed<Result>(work: () => Promise<Result>): Promise<Timed<Result>> {
  const began = performance.now();
  const result = await work();
  return { result, backEnd: devices.chosen.back_end(), milliseconds: performance.now() - began };
}

function advance(picture: Picture, { time, frame, pointer }: FrameRequest): Promise<void> {
  return picture.advance(time, frame, pointer.x, pointer.y, pointer.isPressed);
}

/** A worker can be stopped and a GPU cannot, so new code first has to finish a few pixels here. */
async function probe(request: FrameRequest): Promise<void> {
  const picture = devices.cpu.picture(request.source, PROBE_SIDE);
  await advance(picture, request).finally(() => picture.free());
}

async function pictureFor(request: FrameRequest): Promise<Picture> {
  const { source, frame } = request;
  const side = request.side || (isOnCpu() ? USUAL_SIDES.cpu : USUAL_SIDES.gpu);
  const earlier = frame > 0 && shown?.side === side ? shown : undefined;
  if (earlier?.source === source) return earlier.picture;
  await probe(request);
  const picture = devices.chosen.picture(source, side);
  if (earlier) picture.follow(earlier.picture);
  shown?.picture.free();
  shown = { picture, source, side };
  return picture;
}

const engine = {
  async load(module: WebAssembly.Module): Promise<void> {
    await start({ module_or_path: module });
  },

  check: (source: string) => JSON.parse(check(source)) as Checked,

  generate: (source: string) => JSON.parse(generate(source)) as Record<Language, string>,

  async open(backEnd: string): Promise<void> {
    devices = { chosen: await Device.open(backEnd), cpu: await Device.open("cpu") };
  },

  async frame(request: FrameRequest): Promise<Timed<ImageBitmap>> {
    const picture = await pictureFor(request);
    const advanced = await timed(() => advance(picture, request));
    picture.draw(canvas);
    const result = canvas.transferToImageBitmap();
    return transfer({ ...advanced, result }, [result]);
  },

  async call(source: string, place: number, typed: Typed[]): Promise<Timed<Table[]>> {
    const kernel = new Compiled(source, place);
    const callOn = async (device: Device): Promise<Table[]> =>
      JSON.parse(await device.call(kernel, JSON.stringify(typed))) as Table[];
    try {
      if (!isOnCpu()) await callOn(devices.cpu);
      return await timed(() => callOn(devices.chosen));
    } finally {
      kernel.free();
    }
  },
};

export type Engine = typeof engine;
expose(engine);
