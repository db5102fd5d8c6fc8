// What any page may need: cues for what scrolls, the lessons' points, and the word searched for.

const scrolls = (element) => element.scrollWidth > element.clientWidth + 1;

// The arrow keys can scroll only what can take the focus.
function setTabStop(element, isStop) {
  if (isStop) element.tabIndex = 0;
  else element.removeAttribute("tabindex");
}

function letKeysScrollEquations() {
  const observer = new ResizeObserver((entries) => entries.forEach(({ target }) => setTabStop(target, scrolls(target))));
  for (const equation of document.querySelectorAll("div.math")) observer.observe(equation);
}

// An inline formula cannot break, so one that is wider than its line scrolls on a line of its own.
function fitFormulas() {
  const INLINE = "span.math:not(table *)"; // a table scrolls as a whole
  const observer = new ResizeObserver((entries) => {
    for (const { target: line } of entries)
      for (const formula of line.querySelectorAll(INLINE)) {
        const width = formula.querySelector("mjx-math")?.getBoundingClientRect().width;
        const wide = width > line.clientWidth - 12; // room for the punctuation that follows
        requestAnimationFrame(() => formula.classList.toggle("wide", wide));
        setTabStop(formula, wide);
      }
  });
  for (const formula of document.querySelectorAll(INLINE))
    observer.observe(formula.closest("p, li, dd, details, section"));
}

// Phones hide scroll bars, so say when a table or a printout has more columns than show.
function cueScrolling(scroller) {
  const table = scroller.querySelector("table");
  const cue = Object.assign(document.createElement("p"), { className: "scroll-cue", hidden: true });
  cue.textContent = `This ${table ? "table" : "output"} scrolls sideways →`;
  scroller.before(cue);
  const observer = new ResizeObserver(() => requestAnimationFrame(() => (cue.hidden = !scrolls(scroller))));
  observer.observe(scroller);
  if (table) observer.observe(table);
}

// exercises.js keeps each lesson's points.
function showProgress(card) {
  const progress = work.recall(`${card.dataset.lesson}/progress`);
  card.querySelector(".progress-so-far")?.remove();
  if (!progress) return;
  const { earned, possible, unchecked } = progress;
  const line = Object.assign(document.createElement("span"), { className: "progress-so-far" });
  const bar = Object.assign(document.createElement("progress"), { max: possible, value: earned, ariaHidden: true });
  line.append(bar, `${earned === possible ? "✓ " : ""}${unchecked ? "At least " : ""}${earned} of ${possible} points`);
  card.append(line);
}

// A result of the search leads to `?find=word#section`. Mark that word, and bring it into view.
function showFound() {
  const address = new URL(location);
  const word = address.searchParams.get("find");
  if (!/^[\p{L}\p{N}]+$/u.test(word ?? "")) return;
  address.searchParams.delete("find");
  history.replaceState(null, "", address); // Back and Reload should keep the reader's own place
  const section = document.getElementById(address.hash.slice(1)) ?? document.querySelector("article");
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${word}(?![\\p{L}\\p{N}])`, "iu");
  const UNSEARCHED = ".solution, .answer, .score, .math, figure, form, script";
  const texts = document.createTreeWalker(section, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const start = text.data.search(whole);
    if (start < 0 || text.parentElement.closest(UNSEARCHED)) continue;
    const range = new Range();
    range.setStart(text, start);
    range.setEnd(text, start + word.length);
    const mark = Object.assign(document.createElement("mark"), { className: "found" });
    range.surroundContents(mark);
    mark.closest("details")?.setAttribute("open", "");
    mark.scrollIntoView({ block: "center", behavior: "instant" });
    return;
  }
}

// The theme's drawers stay open over the section that was chosen in them.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("dialog a[href^='#']");
  if (!link) return;
  const drawer = link.closest("dialog");
  drawer.addEventListener("close", () => document.getElementById(link.hash.slice(1))?.scrollIntoView(), { once: true });
  drawer.close();
});

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".pst-scrollable-table-container, .cell_output > .output").forEach(cueScrolling);
  const cards = document.querySelectorAll("[data-lesson]");
  cards.forEach(showProgress);
  work.onChange(() => cards.forEach(showProgress));
});

// Formulas change the height of the page, so wait for them.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  fitFormulas();
  letKeysScrollEquations();
  showFound();
});
