"""The learning curve, as an SVG file for the docs."""

import numpy as np

from benchmarks.quality.scoring import Outcomes

_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 500, 45, 310
_STYLES = {"served": 'stroke="#0b5cad" stroke-width="2.5"', "starter": 'stroke="#777" stroke-dasharray="5 4"'}


def learning_curve(points: dict[int, dict[str, Outcomes]]) -> str:
    lines = {(name, k): [100 * own[name].hits(k).mean() for own in points.values()] for name in _STYLES for k in (5, 1)}
    low = int(min(map(min, lines.values())) // 10 * 10)
    high = int(max(map(max, lines.values())) // 10 * 10) + 10
    across = np.linspace(_LEFT, _RIGHT, len(points))

    def height(rate: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (rate - low) / (high - low), 1)

    shapes = [
        "<title>How often the original is suggested, by the number of decisions</title>",
        '<rect width="640" height="370" fill="white"/>',
        _text(_LEFT, 25, "Duplicates whose original is suggested (travel)", "start"),
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 45, "confirmed duplicates (not to scale)", "middle"),
        *(_text(x, _BOTTOM + 22, f"{size:,}", "middle") for x, size in zip(across, points, strict=True)),
    ]
    for rate in range(low, high + 1, 10):
        shapes.append(f'<path d="M{_LEFT} {height(rate)}H{_RIGHT}" stroke="#e4e4e4"/>')
        shapes.append(_text(_LEFT - 10, height(rate) + 4, f"{rate}%", "end"))
    label_height = -np.inf
    for (name, k), rates in sorted(lines.items(), key=lambda line: -line[1][-1]):
        corners = " ".join(f"{x:.0f},{height(rate)}" for x, rate in zip(across, rates, strict=True))
        shapes.append(f'<polyline points="{corners}" fill="none" {_STYLES[name]}/>')
        label_height = max(height(rates[-1]) + 4, label_height + 15)  # Labels must not overlap.
        shapes.append(_text(_RIGHT + 8, label_height, f"{name} hit@{k} {rates[-1]:.0f}%", "start"))
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 370" font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *shapes, "</svg>\n"])


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'
