/** Keeps the source across reloads. Each tab has its own, and a new tab starts from the latest. */

const KEY = "brook-playground-draft-1";

export function loadDraft(): string | null {
  try {
    return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

/** Says whether the browser took it. */
export function saveDraft(source: string): boolean {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, source);
    return true;
  } catch {
    return false;
  }
}
