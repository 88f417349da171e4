"""Working out a page's rules from the page alone.

Links are grouped by where they sit (`groups`), each group is scored as a whole (`scoring`), the best is joined by the
page's other cards of the same list (`survey`), and selectors are written that find them again (`writing`).
"""

from scrapers.listing.infer.candidates import Candidate, infer_rules

__all__ = ["Candidate", "infer_rules"]
