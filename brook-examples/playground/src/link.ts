/**
 * A link's fragment is a version, a colon and a payload. In version 1, the payload is the source in
 * UTF-8, compressed with raw deflate, in URL-safe base64. People keep links, so never drop a version.
 */

const MOST_BYTES = 1 << 20;

export async function toFragment(source: string): Promise<string> {
  const bytes = new Blob([source]);
  if (bytes.size > MOST_BYTES) throw new Error("This source is too long for a link.");
  const packed = bytes.stream().pipeThrough(new CompressionStream("deflate-raw"));
  const characters = Array.from(new Uint8Array(await new Response(packed).arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  const base64 = btoa(characters.join(""));
  return `#1:${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<string> {
  const [, version, payload = ""] = /^#(\d+)(?::|%3A)(.*)$/i.exec(fragment) ?? [];
  if (Number(version) > 1) throw new Error("This link needs a newer version of the playground.");
  return unpack(payload).catch((cause: unknown) => {
    throw new Error("This link is damaged, perhaps because it was cut short.", { cause });
  });
}

async function unpack(payload: string): Promise<string> {
  const characters = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(characters, (character) => character.charCodeAt(0))]);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError("the source is too long");
      next.enqueue(chunk);
    },
  });
  const bytes = packed.stream().pipeThrough(new DecompressionStream("deflate-raw"));
  return new Response(bytes.pipeThrough(limit)).text();
}
