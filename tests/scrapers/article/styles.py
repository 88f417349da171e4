"""One guide, marked up in the styles of common site builders. Text that must go begins with CLUTTER."""

# ruff: noqa: E501

TITLE = "Keeping a sourdough starter alive"
URL = "https://bakery.example/blog/starter/"
CODE = "def feed(jar):\n    jar.add(flour=50)\n\n    return jar"


def prose(subject, sentences=3):
    return " ".join(
        f"Point {number} about {subject} is that flour, water and patience matter more than any tool."
        for number in range(sentences)
    )


def p(subject, sentences=3):
    return f"<p>{prose(subject, sentences)}</p>"


def page(body, head=""):
    return (
        f'<!doctype html><html lang="en"><head><title>{TITLE} | Bakery</title>{head}</head><body>{body}</body></html>'
    )


INTRO = p("beginning", 2)
FEEDING = f"{p('feeding')}{p('timing')}{p('warmth')}<ul><li>Rye flour</li><li>Warm water</li></ul>"
TABLE = "<table><tr><th>Day</th><th>Grams</th></tr><tr><td>Monday</td><td>50</td></tr></table>"
READING = '<ul><li><a href="https://a.example/">A history of leaven</a></li><li><a href="https://b.example/">Yeasts</a></li></ul>'
STORING = f"{p('storing', 1)}{TABLE}{READING}"
QUESTION, ANSWER = "Can I freeze it?", "Yes, for a year."
FIGURE = '<figure><img src="/jar.jpg"><figcaption>A jar on day five</figcaption></figure>'
VIDEO = '<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe>'
PRE = f"<pre><code>{CODE}</code></pre>"
MARK = '<sup><a href="#fn1">1</a></sup>'
NOTE = "Measured in a cold kitchen."
NOTES = f'<section class="footnotes"><ol><li id="fn1">{NOTE}</li></ol></section>'
CITED = f"<p>It doubles in six hours.{MARK}</p>"
H1 = f"<h1>{TITLE}</h1>"
LEAD = '<img src="/lead-loaf.jpg" width="1200">'

JUNK = f"<p>CLUTTER {prose('something else', 2)}</p>"
MENU = (
    "<ul>" + "".join(f'<li><a href="/{name}">CLUTTER {name}</a></li>' for name in ("shop", "blog", "about")) + "</ul>"
)
CONTENTS = "<ul>" + "".join(f'<li><a href="#{name}">CLUTTER {name}</a></li>' for name in "abc") + "</ul>"
SHARE = '<a href="https://www.facebook.com/sharer/sharer.php?u=x">CLUTTER Share</a> <span>CLUTTER 12</span>'
SIGNUP = f'<h3>CLUTTER Join us</h3>{JUNK}<form><input type="email"><button>Go</button></form>'
CARDS = "".join(
    f'<div class="c"><a href="/blog/{n}"><img src="/CLUTTER{n}.jpg"></a><h3><a href="/blog/{n}">CLUTTER {n}</a></h3>{JUNK}</div>'
    for n in range(3)
)
COMMENTS = "".join(f"<li><div>{JUNK * 4}</div></li>" for _ in range(4))


def _widget(kind, html):
    return f'<div class="elementor-element elementor-widget elementor-widget-{kind}"><div class="elementor-widget-container">{html}</div></div>'


def _row(html):
    return f'<section class="elementor-section"><div class="elementor-container"><div class="elementor-column">{html}</div></div></section>'


def _heading(level, text, name):
    return f'<h{level}>{text}<a class="headerlink" href="#{name}">¶</a></h{level}>'


_LINES = CODE.split("\n")

STYLES = {
    "sphinx": f"""<div class="related" role="navigation">{MENU}</div><div class="document"><div class="body" role="main">
        <section id="keeping">{_heading(1, TITLE, "keeping")}{LEAD}{INTRO}<nav class="contents">{CONTENTS}</nav>
        <section id="sharing">{_heading(2, "Feeding", "sharing")}{FEEDING}{CITED}{FIGURE}{VIDEO}
        <div class="highlight"><pre><span class="linenos">1</span><span class="comment">{CODE}</span></pre></div></section>
        <section id="cookies">{_heading(2, "Storing", "cookies")}{STORING}</section>
        <section id="comments">{_heading(2, QUESTION, "comments")}<p>{ANSWER}</p></section>
        <aside class="footnote" id="fn1" role="doc-footnote"><p>{NOTE}</p></aside></section></div>
        <div class="sphinxsidebar" role="navigation">{CONTENTS}</div></div><div class="footer">{JUNK}</div>""",
    "mkdocs": f"""<header class="md-header">{MENU}</header><main class="md-main"><div class="md-sidebar">{CONTENTS}</div>
        <div class="md-content"><article class="md-content__inner md-typeset">{_heading(1, TITLE, "k")}<p>{LEAD}</p>{INTRO}
        <h2 id="share">Feeding</h2>{FEEDING}{CITED}{FIGURE}{VIDEO}<table class="highlighttable"><tr>
        <td class="linenos"><pre>1\n2\n3\n4</pre></td><td class="code">{PRE}</td></tr></table><h2>Storing</h2>{STORING}
        <details class="question"><summary>{QUESTION}</summary><p>{ANSWER}</p></details>{NOTES}
        <form class="md-feedback">CLUTTER Was this page helpful?</form></article></div></main>""",
    "docusaurus": f"""<div id="__docusaurus"><nav>{
        MENU
    }</nav><main class="docMainContainer_x1"><div class="row"><div class="col">
        <article><nav class="theme-doc-breadcrumbs">{MENU}</nav><div class="tocCollapsible_E1">{CONTENTS}</div>
        <div class="theme-doc-markdown markdown"><header>{H1}</header>{LEAD}{INTRO}
        <h2 class="anchor anchorWithStickyNavbar_L1">Feeding<a href="#f" class="hash-link">\u200b</a></h2>{FEEDING}{
        CITED
    }{FIGURE}
        <lite-youtube videoid="abcdefghijk"></lite-youtube><div class="codeBlockContainer_C1"><pre class="prism-code"><code>{
        "".join(f'<span class="token-line"><span>{line}</span><br></span>' for line in _LINES)
    }</code></pre><button>CLUTTER Copy</button></div><h2>Storing</h2><div role="tabpanel" hidden>{STORING}</div>
        <details><summary>{QUESTION}</summary><div><p>{ANSWER}</p></div></details>{NOTES}</div>
        <footer class="theme-doc-footer">CLUTTER Last updated</footer></article></div></div></main></div>""",
    "wordpress": f"""<div class="wp-site-blocks content-sidebar-wrap"><header>{MENU}</header><main>
        <article class="post tag-newsletter category-social"><header>{H1}<div class="entry-meta">CLUTTER 3 May</div></header>
        <figure class="wp-block-post-featured-image">{LEAD}</figure><div class="entry-content">{INTRO}
        <div id="ez-toc-container"><p>CLUTTER</p>{CONTENTS}</div><h2 class="wp-block-heading">Feeding</h2>{FEEDING}{CITED}
        <div class="wp-caption"><img src="data:," data-lazy-src="/jar.jpg"><p class="wp-caption-text">A jar on day five</p></div>
        <figure class="wp-block-embed"><div>{VIDEO}</div></figure>{PRE}<div class="wp-block-group">{SIGNUP}</div>
        <h2>Storing</h2>{STORING}<div class="schema-faq"><strong>{QUESTION}</strong><p>{ANSWER}</p></div>{NOTES}
        <div class="sharedaddy">{SHARE}</div><h3>You may also like</h3>{MENU}</div><div class="author-box">{JUNK}</div></article>
        <div id="comments"><ol>{COMMENTS}</ol></div></main><aside>{JUNK}</aside></div>""",
    "elementor": f"""<div class="elementor-location-header">{_widget("nav-menu", MENU)}</div><div class="elementor">
        {_row(_widget("heading", H1) + _widget("image", LEAD) + _widget("text-editor", INTRO))}
        {_row(_widget("heading", "<h2>Feeding</h2>") + _widget("text-editor", FEEDING + CITED) + _widget("image", FIGURE))}
        {_row(_widget("html", VIDEO) + _widget("code-highlight", PRE) + _widget("share-buttons", SHARE))}
        {_row(_widget("heading", "<h2>Storing</h2>") + _widget("text-editor", STORING))}
        {_row(_widget("toggle", f'<div class="elementor-tab-title"><a href="">{QUESTION}</a></div><div class="elementor-tab-content" style="display:none">{ANSWER}</div>'))}
        {_row(_widget("text-editor", NOTES))}{_row(_widget("posts", CARDS))}</div>
        <div class="elementor-location-footer">{_widget("text-editor", JUNK)}</div>""",
    "ghost": f"""<header class="gh-head">{MENU}</header><main class="gh-main"><article class="gh-article post">
        <header class="gh-article-header"><a class="gh-article-tag" href="/tag/a">CLUTTER</a>{H1}
        <figure class="gh-article-image">{LEAD}</figure></header><section class="gh-content gh-canvas">{INTRO}<h2>Feeding</h2>
        {FEEDING}{CITED}{FIGURE}<figure class="kg-card kg-embed-card">{VIDEO}</figure>{PRE}<h2>Storing</h2>{STORING}
        <div class="kg-card kg-toggle-card"><div><h4>{QUESTION}</h4><button></button></div><div><p>{ANSWER}</p></div></div>
        <div class="kg-card kg-signup-card">{SIGNUP}</div></section>{NOTES}</article></main>
        <section class="gh-container"><h2>Read more</h2><div class="gh-feed">{CARDS}</div></section>""",
    "substack": f"""<div id="entry"><article class="typography newsletter-post post"><div class="post-header">{H1}
        <div class="post-ufi"><a href="javascript:void(0)">CLUTTER Share</a></div></div><div class="available-content">
        <div class="body markup"><div class="captioned-image-container"><figure><a class="image-link" href="/big.jpg">
        <div><picture><source srcset="/lead-loaf.jpg 1456w">{LEAD}</picture></div></a></figure></div>{INTRO}
        <h2 class="header-anchor-post">Feeding</h2>{FEEDING}{CITED}{FIGURE}<div class="youtube-wrap">{VIDEO}</div>{PRE}
        <div class="subscription-widget-wrap">{SIGNUP}</div><h2>Storing</h2>{STORING}<h3>{QUESTION}</h3><p>{ANSWER}</p>
        <p class="button-wrapper"><a class="button primary" href="/subscribe">CLUTTER Subscribe now</a></p>
        <div class="footnote"><a id="fn1" href="#a1" class="footnote-number">1</a><div class="footnote-content"><p>{NOTE}</p></div></div>
        </div></div></article><div class="comments-section"><ol>{COMMENTS}</ol></div></div>""",
    "medium": f"""<div id="root"><div class="a b">{MENU}</div><article><section><div class="ab ca"><div class="ch bg"><div>{H1}
        <div class="ab cp"><a href="/@ann">CLUTTER Ann</a><span>5 min read</span></div></div><figure>{LEAD}</figure>{INTRO}
        <h1 class="mx my">Feeding</h1>{FEEDING}{CITED}<figure><div role="button"><picture>
        <source srcset="/jar.jpg 1400w"><img alt="" width="700"></picture></div><figcaption>A jar on day five</figcaption></figure>
        {VIDEO}<pre><span>{"<br>".join(_LINES)}</span></pre></div></div><div role="separator"></div>
        <div class="ab ca"><div class="ch bg"><h1 class="mx my">Storing</h1>{STORING}<h2>{QUESTION}</h2><p>{ANSWER}</p>{NOTES}
        </div></div></section></article><div class="qq"><h2>More from Ann</h2><div>{CARDS}</div></div></div>""",
    "webflow": f"""<div class="page-wrapper"><div class="navbar w-nav" role="banner">{MENU}</div>
        <section class="section_hero"><div class="container">{H1}<img class="blog-hero-image" src="/lead-loaf.jpg"></div></section>
        <section class="section_post"><div class="container"><div class="left"><div>{CONTENTS}</div><div>{SHARE}</div></div>
        <div class="right"><div class="text-rich-text w-richtext">{INTRO}<h2>Feeding</h2>{FEEDING}{CITED}{FIGURE}{VIDEO}{PRE}</div>
        <div class="cta_component">{JUNK}</div><div class="text-rich-text w-richtext"><h2>Storing</h2>{STORING}{NOTES}</div>
        <div class="w-richtext w-condition-invisible">{JUNK}</div></div></div></section>
        <section class="section_faq"><div class="item"><button aria-expanded="false">{QUESTION}</button>
        <div style="display:none"><p>{ANSWER}</p></div></div></section>
        <section class="section_more"><div class="w-dyn-items">{CARDS}</div></section></div>""",
    "shopify": f"""<div class="shopify-section"><cart-drawer>{JUNK}</cart-drawer>{MENU}</div><main id="MainContent">
        <section class="shopify-section"><article class="article-template"><div class="article-template__hero-container">{LEAD}</div>
        <header>{H1}<span><time datetime="2026-05-03">CLUTTER May 3</time></span></header>
        <div class="article-template__social-sharing">{SHARE}</div><div class="article-template__content page-width rte">
        {prose("beginning", 2)}<br><br><h2>Feeding</h2>{FEEDING}{CITED}{FIGURE}{VIDEO}{PRE}<h2>Storing</h2>{STORING}
        <div><b>{QUESTION}</b></div><div><span>{ANSWER}</span></div>{NOTES}</div>
        <div class="article-template__back"><a href="/blogs/news">CLUTTER Back to blog</a></div></article></section>
        <section class="shopify-section"><div class="rich-text">{JUNK}</div></section></main>""",
    "hubspot": f"""<div class="body-wrapper hs-blog-post"><header class="header">{MENU}</header><main class="body-container-wrapper">
        <div class="blog-post"><h1><span id="hs_cos_wrapper_name" class="hs_cos_wrapper hs_cos_wrapper_meta_field">{TITLE}</span></h1>
        <div class="blog-post__meta">CLUTTER by Ann</div><div class="featured-image">{LEAD}</div><div class="blog-post__body">
        <span id="hs_cos_wrapper_post_body" class="hs_cos_wrapper hs_cos_wrapper_meta_field hs_cos_wrapper_type_rich_text">
        {INTRO}<h2>Feeding</h2>{FEEDING}{CITED}<span class="hs-cta-wrapper"><a href="/offer"><img src="/CLUTTER.png"></a></span>
        {FIGURE}<div class="hs-embed-wrapper">{VIDEO}</div>{PRE}<h2>Storing</h2>{STORING}<h3>{QUESTION}</h3><p>{ANSWER}</p>{NOTES}
        </span></div><div class="blog-post__tags">{MENU}</div></div><section class="blog-recent-posts">{CARDS}</section></main></div>""",
    "tailwind": f"""<div class="min-h-screen"><div class="sticky top-0">{MENU}</div><div class="pt-[var(--nav-height)] mx-auto">
        <div class="py-8">{H1}<div class="flex text-sm"><span>CLUTTER Ann</span><span>May 3, 2026</span></div>{LEAD}</div>
        <div class="lg:flex"><div class="hidden lg:block"><p>On this page</p>{CONTENTS}</div><div class="max-w-3xl">
        <div class="text-lg">{INTRO}</div><div class="mt-8"><h2>Feeding</h2>{FEEDING}{CITED}{FIGURE}{VIDEO}
        <pre><code>{"".join(f'<div class="line">{line}</div>' for line in _LINES)}</code></pre></div>
        <div class="mt-12 border-t"><h2>Storing</h2>{STORING}</div><div class="mt-4"><h3>{QUESTION}</h3><p>{ANSWER}</p></div>{NOTES}
        </div></div><div class="mt-20"><h2>CLUTTER Fresh from the oven</h2><div class="grid">{CARDS}</div></div>
        <div class="rounded-xl"><h2>CLUTTER Ready to bake?</h2>{JUNK}<a class="rounded" href="/signup">Get started</a></div></div></div>""",
}
