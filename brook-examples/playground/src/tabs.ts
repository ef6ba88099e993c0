import { byId } from "./dom";

export interface View {
  /** Called whenever the view is in sight and the program, or the back end, may have changed. */
  show(): void;
  hide?(): void;
}

export class Tabs {
  private readonly tabs = [...byId("tabs").querySelectorAll("button")];
  current = "";

  /** Each view has a tab whose id is its key and `-tab`. */
  constructor(private readonly views: Record<string, View>) {
    this.tabs.forEach((tab, place) => {
      const nameAt = (index: number): string =>
        this.tabs.at(index % this.tabs.length)?.id.replace("-tab", "") ?? "";
      tab.onclick = () => this.select(nameAt(place));
      tab.onkeydown = ({ key }) => {
        const target = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[key];
        if (target === undefined) return;
        this.select(nameAt(target));
        byId(`${this.current}-tab`).focus();
      };
    });
  }

  select(name: string): void {
    if (name !== this.current) this.views[this.current]?.hide?.();
    this.current = name;
    const chosen = byId(`${name}-tab`);
    for (const tab of this.tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
    }
    for (const panel of document.querySelectorAll<HTMLElement>("[role=tabpanel]")) {
      panel.hidden = panel.id !== chosen.getAttribute("aria-controls");
      if (!panel.hidden) panel.setAttribute("aria-labelledby", chosen.id);
    }
    this.refresh();
  }

  refresh(): void {
    this.views[this.current]?.show();
  }
}
