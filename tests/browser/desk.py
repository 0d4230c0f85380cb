"""What a teacher does on Review, in a line each."""

from playwright.sync_api import expect

from benchmarks import clicks
from benchmarks.browser import settled
from tests.browser.steps import fine

LAPTOP = {"width": 1366, "height": 660}


def rested(page):
    clicks.rested(page)
    fine(page)


def open_lesson(visitor, address, stored, size=LAPTOP):
    page = visitor(f"{address}/review?recording={stored.id}")
    page.set_viewport_size(size)
    rested(page)
    return page


def click(page, name, within=".desk"):
    page.locator(within).get_by_role("button", name=name, exact=True).first.click()
    rested(page)


def choose_word(page, word):
    click(page, word, ".passage")
    expect(page.locator(".word-panel h3")).to_have_text(word)


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=3)
    page.mouse.up()
    rested(page)


def drag_boundary(page, name, pixels):
    box = page.get_by_role("slider", name=name).first.bounding_box()
    drag(page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), (pixels, 0))


def click_peak(page, lesson, rank):
    """The click must bring the frames that the peak traces back to into view, and cover no other peak."""
    peak = lesson.comparison.peaks[rank]
    page.get_by_role("button", name=f"Peak {rank + 1}:").click()
    frames = [peak.frame, *(frame for _, frame in peak.matches)]
    expect(page.locator(".screens canvas").first).to_have_attribute("data-frame", str(peak.frame))
    settled(page)
    for screen in page.locator(".screens canvas").all():
        expect(screen).to_be_in_viewport(ratio=0.99)
        assert int(screen.get_attribute("data-frame")) in frames
    covered = page.locator(".peak").evaluate_all("""peaks => peaks.filter(peak => {
        const box = peak.getBoundingClientRect();
        return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) !== peak; }).length""")
    assert covered == 0
    rested(page)
