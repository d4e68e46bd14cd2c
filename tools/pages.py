"""Working an exported page in a browser, for tests and benchmarks."""

from playwright.sync_api import Locator, Page


def settle(page: Page, state: str = "ready") -> None:
    """Wait until the page's Python is in this state. "ready" means that every cell has run."""
    page.wait_for_selector(f"html[data-python={state}]", state="attached")


def cell(page: Page, name: str) -> Locator:
    """The code cell with this id."""
    return page.locator(f".cell[data-cell='{name}']")


def run(page: Page, name: str, text: str | None = None) -> str:
    """Type into a cell, run it, wait for all that follows, and give the text of its outputs."""
    box = cell(page, name)
    box.evaluate("box => box.querySelector('details.source')?.setAttribute('open', '')")
    if text is not None:
        box.locator("textarea").fill(text)
    box.locator("button.run").click()
    settle(page)
    return box.locator(".outputs").inner_text().strip()
