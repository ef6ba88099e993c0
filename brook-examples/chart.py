"""Draws the H200 table of docs/performance.md as docs/images/speed.svg."""

import math
from html import escape
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
WIDTH, ROW, MARGIN = 720, 20, 30
# Where a ratio of 1 lies, and how far a doubling reaches.
PAR, OCTAVE = 400, 92
FASTER, SLOWER = "#2a7f62", "#b5651d"


def ratios(page: str) -> list[tuple[str, float]]:
    """A label and a ratio for each peer. A row with no workload belongs to the one above."""
    section = page.split("## Compute")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("|")]
    found, workload = [], ""
    for name, _size, _ours, peer, _theirs, ratio in rows[2:]:
        workload = name.strip() or workload
        found.append((f"{workload} / {peer.strip()}".replace("`", ""), float(ratio)))
    return found


def place(ratio: float) -> int:
    return round(PAR + OCTAVE * math.log2(ratio))


def text(x: int, y: int, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def main() -> None:
    bars = ratios((DOCS / "performance.md").read_text(encoding="utf-8"))
    bars.sort(key=lambda bar: -bar[1])
    bottom = MARGIN + ROW * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + MARGIN}" '
        f'width="{WIDTH}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(PAR, MARGIN - 12, "middle", "The peer's time over Brook's, on an H200"),
    ]
    for tick in (0.5, 1, 2, 4, 8):
        parts.append(f'<path d="M{place(tick)} {MARGIN}V{bottom}" stroke="#ccc"/>')
        parts.append(text(place(tick), bottom + 16, "middle", f"{tick}x"))
    for row, (label, ratio) in enumerate(bars):
        y, end, is_faster = MARGIN + ROW * row + ROW // 2, place(ratio), ratio >= 1
        colour = FASTER if is_faster else SLOWER
        parts.append(f'<path d="M{PAR} {y}H{end}" stroke="{colour}" stroke-width="14"/>')
        parts.append(text(8, y + 4, "start", label))
        parts.append(text(max(end, PAR) + 4, y + 4, "start", f"{ratio:.2f}"))
    (DOCS / "images/speed.svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
