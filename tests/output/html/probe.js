// Opens the report at two widths, in any browser, and posts what it measures.
async function measure(width) {
  const frame = Object.assign(document.createElement("iframe"), { width, height: 800, src: "report.html#lower" });
  document.body.append(frame);
  const until = async (ready) => {
    while (!ready()) await new Promise((resume) => setTimeout(resume, 50));
  };
  const find = (selector) => frame.contentDocument?.querySelector(selector);
  const box = (selector) => find(selector).getBoundingClientRect();
  await until(() => find(".row.current") && find(".more-right"));
  const page = frame.contentDocument;
  const [row, panel] = [box(".row.current"), box("aside")];
  const found = {
    font: [...page.fonts].map((face) => face.status),
    fits: page.documentElement.scrollWidth <= width,
    beside: row.top >= 0 && row.bottom <= 800 && (row.right <= panel.left || row.bottom <= panel.top),
    card: [...page.querySelectorAll("article")].filter((each) => each.offsetHeight).map((each) => each.id),
    stacked: box(".notes mfrac > :first-child").bottom <= box(".notes mfrac > :last-child").top + 1,
  };
  const scrolled = frame.contentWindow.scrollY;
  page.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  await until(() => !find(".current"));
  return { ...found, stays: frame.contentWindow.scrollY === scrolled };
}

(async () => {
  const found = await Promise.all([1300, 360].map(measure)).catch(String);
  await fetch("found", { method: "POST", body: JSON.stringify(found) });
})();
