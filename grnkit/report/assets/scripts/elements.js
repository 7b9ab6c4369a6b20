// Make elements, and hand text to the reader as a file or through the clipboard.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

// Children that are strings become text nodes, so no name is ever read as HTML.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);
export const quiet = (...children) => element("p", { className: "quiet" }, ...children);

export function download(text, name, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name.replaceAll(/[^\p{L}\p{N}.+-]+/gu, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function copyButton(textOf) {
  const made = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(textOf());
      made.textContent = "Copied";
    } catch {
      made.textContent = "The browser refused to copy";
    }
    setTimeout(() => (made.textContent = "Copy"), 2000);
  });
  return made;
}
