"""SVG charts with a panel for each program: of time against memory, and of latency."""

import math
from statistics import median

from suite import Result
from systems import SYSTEMS

COLORS = ["#d1342f", "#555555", "#1f6fd0", "#62b0e8", "#7a52c7"]
COLORS += ["#e069b8", "#9aa523", "#1b9e77", "#e69500", "#a0693c"]
COLUMNS, WIDTH, HEIGHT, MARGIN, LEGEND = 4, 240, 210, 36, 50


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def color_of(system: str) -> str:
    return COLORS[list(SYSTEMS).index(system)]


def dot(x: float, y: float, system: str, is_filled: bool = True) -> str:
    color = color_of(system)
    fill, radius = (color, 4) if is_filled else ("white", 2.5)
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius}" fill="{fill}" stroke="{color}"/>'


class Axis:
    """A logarithmic one, with a tick at some powers of two."""

    def __init__(self, values: list[float], start: float, end: float) -> None:
        self.low = math.floor(math.log2(min(values)))
        self.high = math.floor(math.log2(max(values))) + 1
        self.start, self.end = start, end
        step = 1 + (self.high - self.low) // 6
        self.ticks = [2.0**power for power in range(self.low, self.high + 1, step)]

    def place(self, value: float) -> float:
        share = (math.log2(value) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)


def panel(results: list[Result], left: int, top: int) -> list[str]:
    points = [(median(each.peak_megabytes), median(each.cpu_seconds), each) for each in results]
    across = Axis([x for x, _, _ in points], left + MARGIN, left + WIDTH - MARGIN / 2)
    up = Axis([y for _, y, _ in points], top + HEIGHT - MARGIN, top + MARGIN / 1.5)
    parts = [text((across.start + across.end) / 2, top + 14, results[0].program)]
    for tick in across.ticks:
        x = across.place(tick)
        parts.append(f'<path d="M{x:.0f} {up.start:.0f}V{up.end:.0f}" stroke="#ddd"/>')
        parts.append(text(x, up.start + 14, f"{tick:g}"))
    for tick in up.ticks:
        y = up.place(tick)
        parts.append(f'<path d="M{across.start:.0f} {y:.0f}H{across.end:.0f}" stroke="#ddd"/>')
        parts.append(text(across.start - 4, y + 4, f"{tick:.2g}", "end"))
    for x, y, each in reversed(points):
        parts.append(dot(across.place(x), up.place(y), each.system, each.ratio is None))
    return parts


def latency_panel(
    title: str, stalls: dict[str, list[float]], names: list[str], left: int, top: int
) -> list[str]:
    def shown(time: float) -> float:
        return max(time, 2**-7)

    times = [shown(time) for each in stalls.values() for time in each]
    up = Axis(times, top + HEIGHT - MARGIN, top + MARGIN / 1.5)
    step = (WIDTH - 1.5 * MARGIN) / (len(names) - 1)
    across = [left + MARGIN + step * index for index in range(len(names))]
    parts = [text((across[0] + across[-1]) / 2, top + 14, title)]
    for index, (x, name) in enumerate(zip(across, names, strict=True)):
        parts.append(f'<path d="M{x:.0f} {up.start:.0f}V{up.end:.0f}" stroke="#ddd"/>')
        parts.append(text(x, up.start + 14 + 12 * (index % 2), name))
    for tick in up.ticks:
        y = up.place(tick)
        parts.append(f'<path d="M{across[0]:.0f} {y:.0f}H{across[-1]:.0f}" stroke="#ddd"/>')
        parts.append(text(across[0] - 4, y + 4, f"{tick:.2g}" if tick < 1 else f"{tick:g}", "end"))
    for system, each in reversed(stalls.items()):
        points = (f"{x:.0f},{up.place(shown(y)):.0f}" for x, y in zip(across, each, strict=True))
        width = 2.5 if system == "Tenure" else 1.2
        style = f'fill="none" stroke="{color_of(system)}" stroke-width="{width}"'
        parts.append(f'<polyline points="{" ".join(points)}" {style}/>')
    return parts


def corner(index: int) -> tuple[int, int]:
    row, column = divmod(index, COLUMNS)
    return column * WIDTH, LEGEND + row * HEIGHT


def frame(caption: str, systems: list[str], panels: list[list[str]]) -> str:
    width, height = COLUMNS * WIDTH, LEGEND + math.ceil(len(panels) / COLUMNS) * HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="11">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(MARGIN, 16, caption, "start"),
    ]
    for index, system in enumerate(dict.fromkeys(systems)):
        x = MARGIN + 4 + 90 * index
        parts += [dot(x, 32, system), text(x + 8, 36, system, "start")]
    return "\n".join([*parts, *(part for each in panels for part in each), "</svg>\n"])


def draw(results: list[Result]) -> str:
    results = [each for each in results if each.cpu_seconds]
    panels = [
        panel([each for each in results if each.program == program], *corner(index))
        for index, program in enumerate(dict.fromkeys(each.program for each in results))
    ]
    caption = "CPU seconds (up) against peak MB (across). Filled: defaults. Open: a heap limit."
    return frame(caption, [each.system for each in results], panels)


def draw_latency(cases: dict[str, dict[str, list[float]]], percentiles: list[str]) -> str:
    """Takes each system's milliseconds at those percentiles, by the title of the case."""
    panels = [
        latency_panel(title, stalls, percentiles, *corner(index))
        for index, (title, stalls) in enumerate(cases.items())
    ]
    systems = [system for stalls in cases.values() for system in stalls]
    return frame("Milliseconds for one operation (up), by percentile (across).", systems, panels)
