"use strict";
// The address names the open card, so links, history and reloading need nothing more.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const panel = document.querySelector("aside");
const marks = new Map(all("[data-mark]").map((mark) => [mark.dataset.mark, mark]));
let opener = null; // the link in the page that opened the panel
let stay = false; // whether the reader is looking at that link, so that the page must not move

function setFilter(verdict) {
  for (const button of all("button[data-filter]")) button.ariaPressed = String(button.dataset.filter === verdict);
  for (const each of all("[data-verdicts]")) {
    each.hidden = verdict !== "" && !each.dataset.verdicts.split(" ").includes(verdict);
    if (verdict && each.matches("details")) each.open = true;
  }
  for (const section of all(".notes > section")) {
    section.hidden = all(".block", section).every((block) => block.hidden);
    for (const heading of all(".heading", section)) heading.hidden = false;
  }
  for (const each of all("main :is(.tag, .node, .alone .chip)")) {
    each.classList.toggle("dim", verdict !== "" && !each.classList.contains(verdict));
  }
}

function show() {
  const card = panel.querySelector("article:target");
  for (const each of all(".current")) each.classList.remove("current");
  const mark = card && marks.get(card.id);
  if (mark) {
    const sentences = all(".sentence").filter((each) => each.hash === mark.hash);
    for (const each of [mark, mark.closest(".formula"), ...sentences]) each?.classList.add("current");
    if (!stay) {
      if (mark.closest("[hidden]")) setFilter("");
      (mark.closest(".formula") ?? mark).scrollIntoView();
      opener = mark;
    }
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
}

function step(direction) {
  const order = [...marks.values()];
  const here = order.findIndex((mark) => mark.hash === location.hash);
  const ahead = direction > 0 ? order.slice(here + 1) : order.slice(0, here < 0 ? undefined : here).reverse();
  const next = ahead.find((mark) => !mark.matches(".role, .dim"));
  if (next) location.hash = (opener = next).hash;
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
  getSelection().selectAllChildren(button.previousElementSibling);
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("main a");
  if (link && link.hash !== location.hash) {
    opener = link.matches(".body") ? link.parentElement.querySelector(".tag") : link;
    stay = !link.closest("[id='page:summary']");
  }
  if (target.closest("button[data-filter]")) setFilter(target.closest("button").dataset.filter);
  if (target.matches("[data-copy]")) copy(target);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && panel.querySelector("article:target")) location.hash = "page:closed";
  if (event.key === "n" || event.key === "p") step(event.key === "n" ? 1 : -1);
});

for (const graph of all(".graph")) {
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) graph.addEventListener(type, trace);
}
addEventListener("hashchange", show);
addEventListener("load", show);
