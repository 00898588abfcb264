"""What every page owes its readers. Each function returns the faults that it finds."""

from axe_playwright_python.sync_playwright import Axe

_NOTE_FOCUS = """() => {
    const stops = [...document.querySelectorAll(
        "a[href], button, input:not([type=hidden], [type=radio]), select, textarea, summary"
    )].filter((one) => one.checkVisibility({visibilityProperty: true})
        && !one.disabled && one.tabIndex >= 0);
    const name = (one) => one.outerHTML.slice(0, 120);
    window.unreached = new Set(stops);
    window.faults = () => [...found, ...[...unreached].map((one) => `unreached: ${name(one)}`)];
    const found = [];
    document.addEventListener("keyup", () => {
        const one = document.activeElement;
        if (!unreached.delete(one)) return;
        const ringed = [one, one.closest("label")].some(
            (each) => each && getComputedStyle(each).outlineStyle !== "none");
        if (!ringed) found.push(`no ring: ${name(one)}`);
        const inSight = [...one.getClientRects()].some(({left, right, top, bottom}) =>
            right > 0 && left < innerWidth && bottom > 0 && top < innerHeight);
        if (!inSight) found.push(`off screen: ${name(one)}`);
    });
}"""
_TABS_AT_ONCE = 10


def serious_violations(page):
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, options=options).response["violations"]
    return [
        f"{one['id']}: {node['html'][:120]} {node['failureSummary']}"
        for one in found
        if one["impact"] in ("serious", "critical")
        for node in one["nodes"]
    ]


def keyboard_faults(page, most_tabs=500):
    """Tab must reach every control, bring it on screen and draw a ring round it."""
    page.evaluate(_NOTE_FOCUS)
    for _ in range(most_tabs // _TABS_AT_ONCE):
        for _ in range(_TABS_AT_ONCE):
            page.keyboard.press("Tab")
        if not page.evaluate("unreached.size"):
            break
    return page.evaluate("faults()")
