/** Keeps source across reloads. Each tab has its own, and a new tab starts from the latest. */

/** What the editor holds, or what it held before an example or a link took its place. */
type Slot = "current" | "set aside";

const keyOf = (slot: Slot): string => `brook-playground-1 ${slot}`;

export function loadDraft(slot: Slot = "current"): string | null {
  try {
    return sessionStorage.getItem(keyOf(slot)) ?? localStorage.getItem(keyOf(slot));
  } catch {
    return null;
  }
}

/** Says whether the browser took it. */
export function saveDraft(source: string, slot: Slot = "current"): boolean {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(keyOf(slot), source);
    return true;
  } catch {
    return false;
  }
}
