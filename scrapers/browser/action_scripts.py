"""The built-in page actions, in the form that an operator's take. Their functions are in script/actions.js."""


class Wait:
    script = "BUILT_IN.wait"
    needs_selector = True


class Click:
    script = "BUILT_IN.click"
    needs_selector = True


class ClickAll:
    script = "BUILT_IN.click_all"
    needs_selector = True


class ClickRepeatedly:
    script = "BUILT_IN.click_repeatedly"
    needs_selector = True


class Scroll:
    """With no selector, the window."""

    script = "BUILT_IN.scroll"
    needs_selector = False


class Dismiss:
    """With no selector, the usual consent buttons."""

    script = "BUILT_IN.dismiss"
    needs_selector = False


class ExpandTabs:
    """With no selector, ARIA tabs."""

    script = "BUILT_IN.expand_tabs"
    needs_selector = False
