"""Measurements as a Markdown table."""

from dataclasses import dataclass, field
from statistics import median


@dataclass
class Results:
    """Less is better in every row. The first reader named is ours, and any second the peer."""

    readers: tuple[str, ...]
    rows: dict[str, dict[str, list[float]]] = field(default_factory=dict)

    def add(self, row: str, reader: str, value: float) -> None:
        self.rows.setdefault(row, {}).setdefault(reader, []).append(value)


def table(results: Results) -> str:
    ours, *peers = results.readers
    lines = [["Work", *results.readers, *(f"{peer} ÷ {ours}" for peer in peers)]]
    for row, values in results.rows.items():
        ratios = (f"{median(values[peer]) / median(values[ours]):.2f}" if peer in values else "" for peer in peers)
        lines.append([row, *(_spread(values[name]) if name in values else "" for name in results.readers), *ratios])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in lines]
    padded.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def _spread(values: list[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"
