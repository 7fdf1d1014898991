"use strict";
// The address names the open card. Each entry of the history also keeps its filter and how far the page was scrolled.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const panel = document.querySelector("aside");
const marks = new Map(all("[data-mark]").map((mark) => [mark.dataset.mark, mark]));
const SIDEWAYS = ".display, .row .body, .block > p, .scroll, .worked dd, .formulas li, .chain, .filters, nav";
let opener = null; // the link in the page that opened the panel
let stay = false; // whether the reader is looking at that link, so that the page must not move
let filter = "";
let bookmark = null; // the paragraph that the reader was at when a filter hid it

const isShown = (element) => !element.closest("[hidden], details:not([open]) > :not(summary)");

function remember() {
  const open = all("details").map((each) => each.open);
  history.replaceState({ filter, y: scrollY, open }, "");
}

function hintAtScrolling(element) {
  const beyond = element.scrollWidth - element.clientWidth - element.scrollLeft;
  return () => {
    element.classList.toggle("more-left", element.scrollLeft > 4);
    element.classList.toggle("more-right", beyond > 4);
  };
}

const sizes = new ResizeObserver((entries) => {
  for (const apply of entries.map(({ target }) => hintAtScrolling(target))) apply();
});

function setFilter(verdict) {
  filter = verdict;
  for (const button of all("button[data-filter]")) button.setAttribute("aria-pressed", button.dataset.filter === verdict);
  for (const each of all("[data-verdicts]")) {
    each.hidden = verdict !== "" && !each.dataset.verdicts.split(" ").includes(verdict);
    if (verdict && each.matches("details") && !each.hidden) each.open = true;
  }
  for (const each of all("main :is(.tag, .node, .alone .chip)")) {
    each.classList.toggle("dim", verdict !== "" && !each.classList.contains(verdict));
  }
}

function filterInPlace(verdict) {
  const blocks = all(".notes .block");
  const top = document.querySelector("header").offsetHeight;
  const first = blocks.find((block) => isShown(block) && block.getBoundingClientRect().bottom > top);
  const within = document.getElementById("page:notes").getBoundingClientRect().top < top;
  if (bookmark?.y !== scrollY) bookmark = first && within ? { block: first, at: first.getBoundingClientRect().top } : null;
  setFilter(verdict);
  if (bookmark) {
    const here = blocks.indexOf(bookmark.block);
    const nearest = blocks.slice(here).find(isShown) ?? blocks.slice(0, here).findLast(isShown);
    if (nearest) scrollBy(0, nearest.getBoundingClientRect().top - (nearest === bookmark.block ? bookmark.at : top));
    bookmark.y = scrollY;
  }
  remember();
}

function reveal(element) {
  if (element.closest("[hidden]")) setFilter("");
  const closed = element.closest("details");
  if (closed) closed.open = true;
}

function show() {
  const card = panel.querySelector("article:target");
  const saved = history.state;
  for (const each of all(".current")) each.classList.remove("current");
  const mark = card && marks.get(card.id);
  const place = mark?.closest(".row, .inline, .absent") ?? mark;
  if (mark) {
    const sentences = all(".sentence").filter((each) => each.hash === mark.hash);
    for (const each of [mark, place, ...sentences]) each.classList.add("current");
    if (!stay) opener = mark;
  }
  if (saved) {
    if (saved.filter !== filter) setFilter(saved.filter);
    all("details").forEach((each, k) => (each.open = saved.open[k]));
    scrollTo(0, saved.y);
  } else if (mark && !stay) {
    reveal(mark);
    place.scrollIntoView();
  } else if (document.querySelector("summary:target")) {
    reveal(document.querySelector(":target"));
    document.querySelector(":target").scrollIntoView();
  }
  if (card) {
    card.focus({ preventScroll: true });
    panel.scrollTop = 0;
    // On a phone the panel covers the lower part of the page.
    const sheet = panel.getBoundingClientRect();
    if (stay && sheet.left === 0 && opener.getBoundingClientRect().bottom > sheet.top) opener.scrollIntoView();
  } else if (location.hash === "#page:closed") {
    opener?.focus({ preventScroll: true });
  }
  stay = false;
  remember();
}

function go(hash) {
  remember();
  location.hash = hash;
}

function step(direction) {
  const order = [...marks.values()];
  const here = order.findIndex((mark) => mark.hash === location.hash);
  const ahead = direction > 0 ? order.slice(here + 1) : order.slice(0, here < 0 ? undefined : here).reverse();
  const next = ahead.find((mark) => !mark.matches(".role, .dim"));
  if (next) go((opener = next).hash);
}

function trace(event) {
  const graph = event.currentTarget;
  const node = event.type.endsWith("out") ? null : event.target.closest(".node");
  const edges = all("path", graph);
  const lit = new Set();
  for (const [near, far] of node ? [["from", "to"], ["to", "from"]] : []) {
    const reached = new Set([node.dataset.node]);
    for (const name of reached) {
      lit.add(name);
      for (const edge of edges.filter((each) => each.dataset[near] === name)) {
        lit.add(edge);
        reached.add(edge.dataset[far]);
      }
    }
  }
  graph.classList.toggle("tracing", node !== null);
  for (const each of [...edges, ...all(".node", graph)]) each.classList.toggle("lit", lit.has(each.dataset.node ?? each));
}

async function copy(button) {
  const { link } = button.dataset;
  const words = button.textContent;
  if (!link) getSelection().selectAllChildren(button.previousElementSibling);
  await navigator.clipboard.writeText(link ? new URL(`#${link}`, location).href : button.previousElementSibling.textContent);
  if (words === "Copied") return;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = words), 1500);
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("a")) remember();
  const link = target.closest("main a");
  if (link && link.hash !== location.hash) {
    const mark = marks.get(decodeURIComponent(link.hash.slice(1)));
    opener = link.matches(".body, .sentence") && mark?.offsetParent ? mark : link;
    stay = !link.closest("[id='page:summary']");
  }
  if (target.closest("button[data-filter]")) filterInPlace(target.closest("button").dataset.filter);
  if (target.matches("[data-copy], [data-link]")) copy(target);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && panel.querySelector("article:target")) go("page:closed");
  if (event.key === "n" || event.key === "p") step(event.key === "n" ? 1 : -1);
});

// Safari allows only a few changes of the history a second.
let pause = 0;
document.addEventListener("scroll", ({ target }) => {
  if (target !== document) return target.matches(SIDEWAYS) && hintAtScrolling(target)();
  clearTimeout(pause);
  pause = setTimeout(remember, 350);
}, true);

for (const graph of all(".graph")) {
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) graph.addEventListener(type, trace);
}
addEventListener("hashchange", show);
addEventListener("load", async () => {
  // Until the font is in use, a place on the page is not yet where it will stay.
  await document.fonts.load('1em "Lemmacheck Math"');
  history.scrollRestoration = "manual";
  for (const each of all(SIDEWAYS)) sizes.observe(each);
  show();
});
