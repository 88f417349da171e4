"""The publication's posts, and the HTML of their bodies."""

import math
import re
import tomllib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

STORIES = tomllib.loads(Path(__file__).with_name("stories.toml").read_text(encoding="utf-8"))
_SKIES = ("#f6d8b8", "#cfe3ee", "#e9d5e3", "#dfe8d3", "#f3e6bd")


@dataclass(frozen=True)
class Post:
    section: str
    number: int
    title: str
    teaser: str
    # In the article alone, so finding one proves that the full text was fetched.
    paragraphs: tuple[str, ...]
    published: datetime

    @property
    def slug(self):
        return re.sub(r"\W+", "-", self.title.lower())

    @property
    def path(self):
        return f"/{self.section}/{self.slug}/"

    @property
    def image_path(self):
        return f"/images/{self.slug}.svg"


def write_post(section, number, published):
    """Once a section's stories run out they come round again, under new titles."""
    lap, index = divmod(number, len(STORIES[section]))
    story = STORIES[section][index]
    title = f"{story['title']}, part {lap + 1}" if lap else story["title"]
    return Post(section, number, title, story["teaser"], tuple(story["text"].split("\n\n")), published)


def body_html(post):
    first, *rest = (f"<p>{paragraph}</p>" for paragraph in post.paragraphs)
    height = 1.2 + post.number % 7 / 5
    rows = "".join(
        f"<tr><td>{hour}</td><td>{height * (1 - math.cos(math.pi * hour / 6.21)):.2f}</td></tr>"
        for hour in (0, 2, 4, 6)
    )
    return f"""<p>{post.teaser}</p>{first}
<figure><img src="{post.image_path}" alt="Bands of water under a low sun" width="1200" height="520">
<figcaption>The view from the gauge, more or less.</figcaption></figure>{"".join(rest)}
<h2>The tide that day</h2>
<p>The range was {2 * height:.1f} metres. A single cosine, with the Moon's period, gives a fair sketch of the flood,
and the <a href="/about/">notes on our method</a> say where such a sketch goes wrong.</p>
<pre><code>def height(hours):
    return {height:.1f} * (1 - cos(pi * hours / 6.21))</code></pre>
<table><thead><tr><th>Hours after low water</th><th>Height in metres</th></tr></thead><tbody>{rows}</tbody></table>"""


def picture(post):
    """A seascape of the post's own."""
    seed = sum(post.slug.encode())
    waves = []
    for band, colour in enumerate(("#8fb8c4", "#5f9aad", "#38788f", "#1d566e")):
        crest = (
            f"{x},{270 + band * 62 + (8 + band * 5) * math.sin(x / (70 + band * 25) + seed * (band + 1)):.0f}"
            for x in range(0, 1201, 10)
        )
        waves.append(f'<polygon fill="{colour}" points="0,520 {" ".join(crest)} 1200,520"/>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1200 520" width="1200" height="520">'
        f'<rect width="1200" height="520" fill="{_SKIES[seed % len(_SKIES)]}"/>'
        f'<circle cx="{200 + seed * 37 % 800}" cy="{130 + seed % 90}" r="64" fill="#fffaf0"/>{"".join(waves)}</svg>'
    )
