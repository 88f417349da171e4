"""Cards in the manner of common generators and content systems: the card, and what surrounds the list."""

LAYOUTS = {
    "a full-text blog": (
        '<article id="post-4{n}1" class="post-4{n}1 post category-c{n}"><header><a href="/category/c{n}/">Cat {n}</a>'
        '<h2 class="entry-title"><a href="{url}">{title}</a></h2><time class="updated" datetime="2026-01-01"></time>'
        '<time class="published" datetime="{day}T10:00:00Z">{long}</time></header><div class="entry-content"><p>{text} '
        'See <a href="https://x{n}.example/a-long-read">this long article about it</a>.</p><h2>Part {n}</h2></div>'
        '<footer><a href="{url}#comments">{n} comments</a></footer></article>',
        "{}",
    ),
    "a link around the whole card": (
        '<div class="post-card"><a href="{url}"><span class="tags">News</span><h2>{title}</h2><div>{text}</div></a>'
        '<time datetime="{day}">{long}</time></div>',
        "<div>{}</div>",
    ),
    "an empty link laid over the card": (
        '<article><h2>{title}</h2><p>{text}</p><footer>{long} · 3 min</footer><a href="{url}"></a></article>',
        "{}",
    ),
    "utility classes": (
        '<a class="flex flex-col mb-4" href="{url}"><p class="w-[100px] tabular-nums">{long}</p>'
        '<p class="text-neutral-900 tracking-tight">{title}</p></a>',
        "<div>{}</div>",
    ),
    "generated classes and a link that says more": (
        '<div class="css-1x2y3z"><div><span>{long}</span><span>Jonathan Smithson</span></div>'
        '<div class="css-k3j4h5">{title}</div><div class="css-m1n2b3">{text}</div><a href="{url}">More</a></div>',
        "<div>{}</div>",
    ),
    "a date in loose text": ('<li>{day}: <a href="{url}">{title}</a></li>', "<ul>{}</ul>"),
    "a date inside the link": ('<li><a href="{url}"><span>{day:%Y.%m.%d}</span> {title}</a></li>', "<ul>{}</ul>"),
    "lines broken by br": ('{day} <a href="{url}">{title}</a><br>', "<p>{}</p>"),
    "a table with several links in a row": (
        '<tr><td>{day:%d.%m.%Y}</td><td><a href="/office/{n}">Office</a></td><td><a href="{url}">{title}</a></td>'
        '<td><a href="/files/{n}.pdf">PDF</a></td></tr>',
        "<table><tr><th>Date</th><th>Office</th><th>Title</th></tr>{}</table>",
    ),
    "a table whose titles are not links": (
        '<tr><td>{day:%m/%d/%Y}</td><td>{title}</td><td><a href="{url}">Download</a></td></tr>',
        "<table>{}</table>",
    ),
    "a post over two rows": (
        '<tr class="story"><td><a href="{url}">{title}</a></td></tr><tr><td><span title="{day}T10:00:00">1 hour ago'
        '</span> <a href="/item?id={n}">{n} comments</a></td></tr>',
        "<table>{}</table>",
    ),
    "a forum": (
        '<li><div><a href="{url}" class="topictitle">{title}</a> by <a href="/member?u={n}">user{n}</a> '
        '<time datetime="{day}"></time></div><div class="lastpost"><time datetime="2026-05-01"></time></div></li>',
        "<ul>{}</ul>",
    ),
    "siblings after a heading": ('<h2><a href="{url}">{title}</a></h2><p>{long}</p><p>{text}</p><hr>', "{}"),
    "a date before each heading": ('<p>{long}</p><h2><a href="{url}">{title}</a></h2><p>{text}</p>', "{}"),
    "siblings that end in read more": (
        '<h3>{title}</h3><p>{long}</p><p>{text}</p><p><a href="{url}">Read more</a></p>',
        "<div>{}</div>",
    ),
    "a definition list": ('<dt>{long}</dt><dd><a href="{url}">{title}</a></dd>', "<dl>{}</dl>"),
    "a calendar leaf": (
        '<li><div><b>{day:%d}</b><span>{day:%Y-%m}</span></div><div><a href="{url}">{title}</a></div></li>',
        "<ul>{}</ul>",
    ),
    "a kicker and a badge in the heading": (
        '<div><h3><span class="kicker">Topic</span><a href="{url}">{title}</a> <small>{long}</small></h3></div>',
        "{}",
    ),
    "words for screen readers": (
        '<div><h3><a href="{url}"><span class="sr-only">Article: </span>{title}</a></h3><p>{long}</p></div>',
        "{}",
    ),
    "an event's date in the summary": (
        '<div><h3><a href="{url}">{title}</a></h3><p>Join us on May 5, 2031 for a talk on it.</p>'
        '<span class="posted">Posted {long}</span></div>',
        "{}",
    ),
    "titles cut short": (
        '<li><a href="{url}" title="{title}">{title:.10}...</a><span>{day}</span></li>',
        "<ul>{}</ul>",
    ),
    "cards opened by a script": (
        '<div class="card" onclick="location.href=\'{url}\'"><h3>{title}</h3><span>{long}</span></div>',
        "<div>{}</div>",
    ),
    "a date that is the only link": (
        '<div class="post"><h3>{title}</h3><p>{text}</p><p><a href="{url}">{long}</a> '
        '<a href="{url}#notes">{n} notes</a></p></div>',
        "{}",
    ),
    "an update before the first date": (
        '<div><h2><a href="{url}">{title}</a></h2><span>Updated: June 1, 2026</span> <span>{long}</span></div>',
        "{}",
    ),
    "one timestamp left in the template": (
        '<div><h2><a href="{url}">{title}</a></h2><time datetime="2020-03-16">{long}</time></div>',
        "{}",
    ),
    "years of two digits, first": ('<li><a href="{url}">{title}</a><i>{day:%y.%m.%d}</i></li>', "<ul>{}</ul>"),
    "pictures with captions": (
        '<figure><a href="{url}"><img src="/{n}.jpg"></a><figcaption>'
        "{title}<small>{long}</small></figcaption></figure>",
        "<div>{}</div>",
    ),
    "posts full of recommended links": (
        '<div class="post"><h2><a href="{url}">{title}</a></h2><span>{long}</span><ul>'
        + "".join(
            f'<li><a href="https://s{k}.example/a-good-read-{{n}}">Something worth reading, {k} of week {{n}}</a></li>'
            for k in range(9)
        )
        + "</ul></div>",
        "{}",
    ),
}

# The card, and the title that it should yield. Each is found at #r and its number.
CHANGELOGS = {
    "headings with ids": (
        '<h2 id="r{n}">{version} - {day}</h2><h3 id="fixed-{n}">Fixed</h3><ul><li>'
        '<a href="https://code.example/o/r/pull/{n}1">Fix the thing that was broken in part {n}</a></li></ul>',
        "{version} - {day}",
    ),
    "sections with ids": (
        '<section id="r{n}"><h2>Version {version}<a href="#r{n}">¶</a></h2><p>Released {day}</p></section>',
        "Version {version}",
    ),
    "dated entries": ('<div id="r{n}"><time>{long}</time><div><h2>{title}</h2><p>{text}</p></div></div>', "{title}"),
}
