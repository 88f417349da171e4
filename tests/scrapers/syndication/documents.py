"""One small feed in each format, and feeds made to order."""

import json

URL = "https://example.org/feeds/all"
NAMESPACES = (
    'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/" '
    'xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
)
BODY = '<p onclick="x()">Full <img src="a.png"></p><script>x()</script>'


def rss(*items, head=""):
    body = "".join(f"<item>{item}</item>\n" for item in items)
    return f'<rss version="2.0" {NAMESPACES}><channel>{head}{body}</channel></rss>'


def atom(*entries, head=""):
    body = "".join(f"<entry>{entry}</entry>\n" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en-GB" {NAMESPACES}>{head}{body}</feed>'


RSS = '<?xml version="1.0" encoding="utf-8"?>' + rss(
    f"""<title>Café</title><link>/posts/one</link><guid isPermaLink="false">urn:one</guid>
    <author>desk@example.org (The desk)</author><pubDate>Thu, 05 Mar 2026 09:33:00 EST</pubDate>
    <description>Short</description><content:encoded><![CDATA[{BODY}]]></content:encoded>
    <enclosure url="/one.mp3" type="audio/mpeg" length="1234"/><itunes:duration>1:02:03</itunes:duration>
    <itunes:image href="/one.jpg"/>""",
    "<description>1 &amp;lt; 2</description>",
    head="""<title>Tides &amp; times</title><link>https://example.org/</link><language>en-GB</language><ttl>90</ttl>
    <image><title>Logo</title><url>/icon.png</url></image>""",
)

RDF = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
    xmlns:syn="http://purl.org/rss/1.0/modules/syndication/" {NAMESPACES}>
<channel><title>Tides &amp; times</title><link>https://example.org/</link><dc:language>en-GB</dc:language>
    <syn:updatePeriod>daily</syn:updatePeriod><syn:updateFrequency>2</syn:updateFrequency>
    <image rdf:resource="/icon.png"/><items><rdf:Seq><rdf:li rdf:resource="urn:one"/></rdf:Seq></items></channel>
<item rdf:about="urn:one"><title>Café</title><link>https://example.org/posts/one</link>
    <dc:creator>The desk</dc:creator><dc:date>2026-03-05T14:33:00Z</dc:date>
    <content:encoded><![CDATA[{BODY}]]></content:encoded><media:thumbnail url="/one.jpg"/>
    <media:content url="/one.mp3" type="audio/mpeg" fileSize="1234" duration="3723"/></item>
<item><description>1 &amp;lt; 2</description></item>
</rdf:RDF>"""

ATOM = atom(
    f"""<title>Café</title><link href="../posts/one"/><id>urn:one</id>
    <updated>2026-04-01T00:00:00Z</updated><published>2026-03-05T15:33:00+01:00</published>
    <content type="html">{BODY.replace("<", "&lt;")}</content><media:thumbnail url="/one.jpg"/>
    <link rel="enclosure" href="/one.mp3" type="audio/mpeg" length="1234"/><itunes:duration>62:03</itunes:duration>""",
    '<content type="text">1 &lt; 2</content>',
    head="""<title>Tides &amp; times</title><link rel="self" href="/feeds/all"/><link href="/"/><icon>/icon.png</icon>
    <author><name>The desk</name></author>""",
)

JSON_FEED = json.dumps(
    {
        "version": "https://jsonfeed.org/version/1.1",
        "title": "Tides & times",
        "home_page_url": "https://example.org/",
        "favicon": "/icon.png",
        "language": "en-GB",
        "items": [
            {
                "id": "urn:one",
                "url": "/posts/one",
                "title": "Café",
                "content_html": BODY,
                "image": "/one.jpg",
                "authors": [{"name": "The desk"}],
                "date_published": "2026-03-05T14:33:00Z",
                "attachments": [{"url": "/one.mp3", "size_in_bytes": 1234.0, "duration_in_seconds": 3723.5}],
            },
            {"id": 2, "title": None, "content_text": "1 < 2", "attachments": "none"},
        ],
    }
)
