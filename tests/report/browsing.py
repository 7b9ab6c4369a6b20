"""A report in a real browser, used as a reader uses it."""

import json
import time
from pathlib import Path

import attrs

from grnkit.report import write_report

_PATIENCE = 60  # seconds


def wait_for(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "the page never got there"
        time.sleep(0.03)
    return found


@attrs.frozen
class Page:
    browser: object
    downloads: Path
    written: dict

    def open(self, result, address="", *, phone=False):
        if result.folder not in self.written:
            self.written[result.folder] = write_report(result)
        return self.visit(self.written[result.folder].as_uri() + address, phone=phone)

    def visit(self, url, *, phone=False):
        size = {"width": 390, "height": 844} if phone else {"width": 1440, "height": 900}
        self.browser.get("about:blank")
        self.command("Emulation.setDeviceMetricsOverride", **size, deviceScaleFactor=1, mobile=phone)
        self.command("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.command("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.downloads))
        self.command(
            "Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"]
        )
        self.browser.get(url)
        self.settle()
        return self

    def command(self, name, **parameters):
        return self.browser.execute_cdp_cmd(name, parameters)

    def value(self, expression, *arguments):
        return self.browser.execute_script(f"return {expression}", *arguments)

    def until(self, expression):
        wait_for(lambda: self.value(expression))

    def settle(self):
        self.until("document.body.dataset.ready && document.body.ariaBusy !== 'true'")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression):
        """Evaluate an expression of ``e`` for each element."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def texts(self, selector):
        return self.each(selector, "e.textContent.replace(/\\s+/g, ' ').trim()")

    def text(self, selector):
        return self.texts(selector)[0]

    def rows(self, place="#edges"):
        return self.each(f"{place} tbody tr", "[...e.cells].map(cell => cell.textContent)")

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def shows(self, selector):
        """Whether the element begins on the screen, below the menu."""
        return (
            self.boxes("nav")[0]["bottom"] <= self.boxes(selector)[0]["top"] + 1 < self.value("innerHeight")
        )

    def type(self, selector, text):
        self.value("arguments[0].select()", field := self.find(selector))
        field.send_keys(text)
        self.settle()

    def click(self, selector, text=None, place=0):
        """Click the first such element, or the first whose text begins with ``text``."""
        if text is not None:
            place = [each.startswith(text) for each in self.texts(selector)].index(True)
        found = self.browser.find_elements("css selector", selector)[place]
        self.value("arguments[0].scrollIntoView({block: 'center'})", found)
        found.click()
        self.settle()

    def back(self):
        before = self.value("location.href")
        self.browser.back()
        self.until(f"location.href !== {json.dumps(before)}")
        self.settle()

    def download(self, selector, text=None, place=0):
        """Click a button, and return the name and the text of the file that it saves."""
        self.click(selector, text, place)
        path = wait_for(
            lambda: next((p for p in self.downloads.glob("*") if p.suffix in (".svg", ".tsv")), None)
        )
        content = wait_for(lambda: path.read_text("utf-8"))
        path.unlink()
        return path.name, content

    def copy(self, place):
        self.click(f"{place} button", "Copy")
        wait_for(lambda: "Copied" in self.texts(f"{place} button"))
        return self.value("navigator.clipboard.readText()")

    def drawn_genes(self):
        return [name for name in self.texts("#network .name text") if name]

    def drawn_edges(self):
        return len(self.boxes("#network .edge path"))

    def middle_of_gene(self, name):
        """Scroll to the drawing, and return where this gene is on the screen."""
        self.value("document.querySelector('#network').scrollIntoView({block: 'center'})")
        box = self.boxes("#network .name text")[self.texts("#network .name text").index(name)]
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def press_at(self, point):
        for step in ("mousePressed", "mouseReleased"):
            self.command("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, **point)
        self.settle()

    def tap(self, point):
        before = self.value("location.hash")
        self.command("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point])
        self.command("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.until(f"location.hash !== {json.dumps(before)}")
        self.settle()

    def measured_points(self):
        return len(self.boxes("#evidence .mark-symbol.role-mark path"))
