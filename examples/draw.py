"""Draws a game of any rule set as SVG. It knows no rules, and asks the engine for everything.

python3 draw.py bagh-chal b1 a1c1 > board.svg
"""

import re
import shlex
import subprocess
import sys
from html import escape

variant, *turns = sys.argv[1:] or ["huffing"]
script = [f"setoption name Variant value {variant}", "query board"]
if variant.endswith(".toml"):
    with open(variant, encoding="utf-8-sig") as file:
        name = re.findall(r"""^name\s*=\s*["'](.*?)["']""", file.read(), re.MULTILINE)[0]
    script[0] = f"setoption name VariantPath value {variant}\nsetoption name Variant value {name}"
for turn in turns:
    script += [f"query turn {turn}", f"moves {turn}"]
script += ["query fen"]
output = subprocess.check_output(["alquerque-engine"], input="\n".join(script), encoding="utf-8")
if error := re.search("^info string error: (.*)", output, re.MULTILINE):
    sys.exit(error[1])
board, *played, fen = re.findall("^response (.*)", output, re.MULTILINE)

_, white, _, black, *words = shlex.split(board)
parts = [part.split() for part in re.split(" (?=point|line|circle)", " ".join(words))]
at = {part[1]: (float(part[2]), -float(part[3])) for part in parts if part[0] == "point"}
xs, ys = zip(*at.values(), strict=True)
left, top, width, height = min(xs) - 1, min(ys) - 1, max(xs) - min(xs) + 2, max(ys) - min(ys) + 2


def circle(x: float, y: float, radius: float, fill: str) -> None:
    print(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>')


def line(points: list[str], colour: str) -> None:
    corners = " ".join("{},{}".format(*at[point]) for point in points)
    print(f'<polyline points="{corners}" fill="none" stroke="{colour}"/>')


print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}">')
print('<g stroke="black" stroke-width="0.03">')
for kind, *rest in parts:
    if kind == "line":
        line(rest, "black")
    elif kind == "circle":
        circle(float(rest[0]), -float(rest[1]), float(rest[2]), "none")
if played:
    taken, _, route = played[-1].removeprefix("takes").partition("route")
    line(route.split(), "red")
    for point in taken.split():
        circle(*at[point], 0.1, "red")

# A FEN has a letter or a gap for each point: from the top rank down, and from the left.
men, hands, side = re.findall(r"^([^[ ]*)(\S*) (.)", fen)[0]
men = re.sub(r"\d+", lambda gap: "." * int(gap[0]), men).replace("/", "")
for point, man in zip(sorted(at, key=lambda point: (-int(point[1]), point)), men, strict=True):
    if man != ".":
        circle(*at[point], 0.3, "white" if man == "w" else "black")
caption = escape(f"{white if side == 'w' else black} to move {hands}")
print(f'</g><text x="{left + 0.2}" y="{top + 0.4}" font-size="0.3">{caption}</text></svg>')
