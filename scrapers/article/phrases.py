"""The stock phrases of page furniture, for where the markup gives nothing away."""

import re


def _phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# The whole of a heading.
TITLE_OF_CLUTTER = _phrases(
    r"\W*(?:related(?: (?:posts?|articles?|stories|content|reading|news|coverage|links|resources|videos?))?"
    r"|(?:recent|latest|popular|similar|more|other|recommended|top) (?:\w+ ){0,2}(?:posts|articles|stories|news|reads)"
    r"|you (?:may|might) (?:also )?(?:like|enjoy|be interested in).*|recommended(?: for you)?|trending(?: now)?"
    r"|more (?:from|on|like) .*|read (?:more|next|also)|also read|up next|keep reading|most (?:read|popular)"
    r"|more|don.t miss|(?:table of )?contents|on this page|in this (?:article|post|guide)|jump to"
    r"|share(?: (?:this|on|it)(?: \w+)?)?|like this|tags|\d* ?comments?|leave a (?:reply|comment)"
    r"|ähnliche (?:beiträge|artikel)|mehr zum thema|inhaltsverzeichnis|articles (?:similaires|liés)|[aà] lire aussi"
    r"|sommaire|(?:artículos|noticias) relacionad[oa]s|te puede interesar|leia (?:também|mais)|veja também"
    r"|leggi anche|lees ook|читайте также|関連記事|目次|相关(?:文章|阅读)|관련 ?기사)\W*"
)
# The start of a line that is otherwise a link.
LEADS_ELSEWHERE = _phrases(
    r"\W*(?:(?:related|read (?:more|also|next)|also (?:read|see)|(?:see )?more|watch|don.t miss|recommended|up next"
    r"|next|previous|tags?|tagged|categor(?:y|ies)"
    r"|[aà] lire aussi|lire aussi|leia (?:também|mais)|lee también|leggi anche"
    r"|lesen sie auch|lees ook|читайте также)(?: \w+)? ?[:|>»–—-]|click here|filed under|posted in|sign up|subscribe)"
)
# The whole of a link that stands alone.
CALL_TO_ACTION = _phrases(
    r"\W*(?:get started|start (?:your |a |for )?free|try (?:\w+ ){0,3}(?:free|now|today)|(?:book|request|get|schedule) "
    r"(?:a |an |your )?(?:free )?(?:demo|call|quote|consultation)|sign up|subscribe|contact (?:us|sales)|get in touch"
    r"|talk to|shop now|join (?:now|free)|donate|become a member|back to|(?:view|see) all)\b.{0,25}"
)
# The start of a short paragraph.
PROMPT = _phrases(
    r"\W*(?:(?:advertisement|advert|ad|anzeige|publicit[ée]|publicidade?|sponsored|loading|copy|copied|copy code"
    r"|(?:story|article) continues(?: below| after)?(?: this)?(?: ad\w*)?|scroll to continue.*|back to top"
    r"|\d+ min(?:ute)?s? read|edit this page.*|was this (?:page|article) helpful)\W*$"
    r"|(?:sign up|subscribe) (?:now |here |today )?(?:for|to) .*(?:newsletter|inbox|e-?mail|updates|channel)"
    r"|thanks for reading .*subscribe|follow (?:us|me|[\w .@]{1,40}) on (?:twitter|x|facebook|instagram|linkedin)\b"
    r"|(?:copyright )?©|copyright \d{4}|this (?:site|website) uses (?:cookies|akismet)|please enable javascript"
    r"|(?:media playback is unsupported|your browser does(?: not|n.t) support))"
)
