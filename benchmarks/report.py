"""Measurements as a Markdown table."""

from dataclasses import dataclass, field
from statistics import median


@dataclass
class Results:
    """Less is better in every row. The first reader named is ours, and the second the peer."""

    readers: tuple[str, str]
    rows: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    def add(self, row: str, reader: str, value: float) -> None:
        self.rows.setdefault(row, {}).setdefault(reader, []).append(value)


def table(results: Results) -> str:
    ours, peer = results.readers
    lines = [("Work", ours, peer, f"{peer} ÷ {ours}")]
    for row, values in results.rows.items():
        ratio = median(values[peer]) / median(values[ours])
        lines.append((row, _spread(values[ours]), _spread(values[peer]), f"{ratio:.2f}"))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in lines]
    padded.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def _spread(values: list[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"
