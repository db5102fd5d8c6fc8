// Every change goes to the browser's storage at once, under the answer's own key, so a closed tab,
// a second tab and a page that was written again all find it.
const $ = (id) => document.getElementById(id);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const LETTERS = "qwertyuiodfghjklzxvbm"; // for reusable comments: those that mean nothing else
const unstored = new Map(); // what a browser without storage would not take

// Asked too early on a page from disk, Chromium sometimes hands out an empty storage that loses
// what is written to it. Waiting for any answer from its storage service prevents that.
await Promise.allSettled([navigator.storage?.persisted()]);

function load(key, otherwise) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage[`stratkit ${DATA.lesson} ${key}`]);
  } catch {
    return otherwise;
  }
}

function store(key, value) {
  try {
    localStorage[`stratkit ${DATA.lesson} ${key}`] = JSON.stringify(value);
  } catch {
    unstored.set(key, value);
  }
}

let position = load(`position ${DATA.page}`, 0);
const answer = () => DATA.answers[position];
const question = (of = answer()) => DATA.questions[of.question];
const keyOf = (of) => [of.question, of.fingerprint, of.students[0], question(of).points, of.standing.merges].join(" ");
// `typed` is the text of the points box, `earned` the ticked items if the rubric was used, and
// `saves` every mark that was written to a file, by which a later file can correct an earlier one.
const stateOf = (of = answer()) => ({
  score: null, typed: "", comment: of.standing.comment, earned: null, saves: [], ...load(keyOf(of), {}),
});
const isInvalid = (of = answer()) => stateOf(of).score === null && stateOf(of).typed.trim() !== "";
const isMarked = (of) => stateOf(of).score !== null;

function markOf(of) {
  const { score, comment, earned } = stateOf(of);
  const ticks = earned ? question(of).rubric.map(([text, worth]) => [text, worth, earned.includes(text)]) : [];
  return { score, comment: comment.trim(), ticks };
}

function isSaved(of) {
  const untouched = { score: null, comment: of.standing.comment, ticks: [] };
  return JSON.stringify(markOf(of)) === JSON.stringify(stateOf(of).saves.at(-1) ?? untouched);
}

const boxes = () => [...document.querySelectorAll(".rubric:not([hidden]) input")];
const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const reusable = () => load(`comments ${answer().question}`, []);
const setReusable = (comments) => store(`comments ${answer().question}`, [...new Set(comments)]);

function change(fields) {
  store(keyOf(answer()), { ...stateOf(), ...fields });
  show();
}

function tick(ticks, withoutRubric = 0) {
  const { rubric, points } = question();
  const earned = rubric.filter((_, i) => ticks[i]);
  const sum = rubric.length ? earned.reduce((total, [, worth]) => total + worth, 0) : withoutRubric;
  change({ earned: earned.map(([text]) => text), score: Math.min(Math.round(100 * sum) / 100, points), typed: "" });
}

function typePoints(typed) {
  const number = /^\s*(\d+[.,]?\d*|[.,]\d+)\s*$/.test(typed) ? Number(typed.replace(",", ".")) : NaN;
  change({ typed, score: number <= question().points ? number : null });
}

function toggleComment(line) {
  const { comment } = stateOf();
  const others = comment.split("\n").filter((other) => other.trim() !== line);
  change({ comment: (lines(comment).includes(line) ? others : [...others, line]).join("\n").trim() });
}

function go(to) {
  if (isInvalid()) return $("score").focus(); // or the marker would think it marked
  $("reading").focus(); // leaving a box enters what is in it
  position = Math.max(0, Math.min(to, DATA.answers.length - 1));
  store(`position ${DATA.page}`, position);
  showAnswer();
}

function nextUnmarked() {
  const open = DATA.answers.flatMap((each, i) => (isMarked(each) ? [] : [i]));
  go(open.find((i) => i > position) ?? open[0] ?? position);
}

function showAnswer() {
  for (const part of document.querySelectorAll("[data-question]")) {
    part.hidden = part.dataset.question !== answer().question;
  }
  for (const link of $("files").querySelectorAll("a")) URL.revokeObjectURL(link.href);
  $("notices").replaceChildren(...answer().notices.map((textContent) => element("p", { textContent })));
  $("files").replaceChildren(...answer().files.flatMap(fileView));
  $("answer").innerHTML = answer().html; // the grader has made it safe
  $("others").innerHTML = answer().others;
  show();
  $("reading").scrollTop = 0;
  if ($("position").getBoundingClientRect().top > innerHeight / 2) $("position").scrollIntoView();
}

// Any file can be saved, and a PDF is also shown. Nothing else is given a type that a browser runs.
function fileView({ name, key, isPdf }) {
  const text = atob($(key).textContent), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const href = URL.createObjectURL(new Blob([bytes], { type: isPdf ? "application/pdf" : "application/octet-stream" }));
  const line = element("p");
  line.append(element("a", { href, download: name, textContent: `Save ${name}` }));
  return isPdf ? [line, element("iframe", { src: `${href}#navpanes=0&view=FitH`, title: name })] : [line];
}

function show() {
  const state = stateOf(), done = DATA.answers.filter(isMarked).length, total = DATA.answers.length;
  const saved = DATA.answers.every(isSaved), writers = answer().students.length;
  $("position").textContent =
    `Answer ${position + 1} of ${total}` + (writers > 1 ? `, handed in by ${writers} students` : "");
  boxes().forEach((box, i) => (box.checked = Boolean(state.earned?.includes(question().rubric[i][0]))));
  if (document.activeElement !== $("score")) $("score").value = state.score ?? state.typed;
  if (document.activeElement !== $("comment")) $("comment").value = state.comment;
  $("score").setCustomValidity(isInvalid() ? "Not a number of points" : "");
  $("most").textContent = `of ${question().points}`;
  Object.assign($("progress"), { max: total, value: done });
  $("count").textContent = `${done} of ${total} marked`;
  $("save").classList.toggle("unsaved", !saved);
  $("notice").textContent = notice(done === total, saved);
  $("reusable").replaceChildren(...reusable().map(reusableRow));
}

function notice(isFinished, saved) {
  if (isInvalid()) return `Points run from 0 to ${question().points}. Correct or clear them to go on.`;
  if (unstored.size && !saved) return "This browser keeps nothing. Save your marks before you close the tab.";
  if (!isFinished) return "";
  return saved ? "Saved. Send the file from your downloads to the instructor." : "All marked. Press S to save the file.";
}

function reusableRow(line, i) {
  const [row, use, forget, key] = ["div", "button", "button", "kbd"].map((tag) => element(tag));
  key.textContent = LETTERS[i]?.toUpperCase() ?? "⇥";
  use.append(key, " ", line);
  use.ariaPressed = lines(stateOf().comment).includes(line);
  use.onclick = () => toggleComment(line);
  Object.assign(forget, { textContent: "×", ariaLabel: `Take off the list: ${line}` });
  forget.onclick = () => {
    setReusable(reusable().filter((other) => other !== line));
    show();
  };
  row.append(use, forget);
  return row;
}

function save() {
  if (isInvalid()) return $("score").focus();
  for (const each of DATA.answers.filter((each) => !isSaved(each))) {
    store(keyOf(each), { ...stateOf(each), saves: [...stateOf(each).saves, markOf(each)] });
  }
  const marks = DATA.answers.filter((each) => stateOf(each).saves.length).map((each) => {
    const { students, fingerprint, standing } = each, earlier = stateOf(each).saves.slice(0, -1);
    return { question: each.question, points: question(each).points, students, fingerprint, ...markOf(each), standing, earlier };
  });
  const text = JSON.stringify({ lesson: DATA.lesson, marks }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  // With the page's id, so that in a term's folder it does not replace an earlier page's file
  element("a", { href, download: `${DATA.lesson}-marks-${DATA.number}-${DATA.page.slice(0, 4)}.json` }).click();
  show();
}

const BUTTONS = {
  save,
  none: () => tick([]),
  all: () => tick(question().rubric.map(() => true), question().points),
  previous: () => go(position - 1),
  next: () => go(position + 1),
  unmarked: nextUnmarked,
};
const KEYS = { s: "save", 0: "none", a: "all", arrowleft: "previous", arrowright: "next", enter: "next", n: "unmarked" };
for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = action;

// A click leaves the keys to the page, or Enter would press the same button again.
document.addEventListener("click", (event) => {
  if (event.detail && !event.target.closest("#score, #comment, .total label, [for]")) {
    $("reading").focus({ preventScroll: true });
  }
});
$("marking").onchange = (event) => {
  if (event.target.type === "checkbox") tick(boxes().map((box) => box.checked));
};
$("score").oninput = ({ target }) => typePoints(target.value);
$("comment").oninput = ({ target }) => change({ comment: target.value });
$("comment").onchange = ({ target }) => setReusable([...reusable(), ...lines(target.value)]);

document.onkeydown = (event) => {
  const key = event.key.toLowerCase(), { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target === $("comment") || target === $("score")) {
    if (key !== "escape" && !(key === "enter" && target === $("score"))) return;
    $("reading").focus({ preventScroll: true });
    show();
  } else if (key === "enter" && target.matches("a, button, summary")) return;
  else if (Object.hasOwn(KEYS, key)) BUTTONS[KEYS[key]]();
  else if (key === "c") $("comment").focus();
  else if (key === "p") $("score").focus(), $("score").select();
  else if (/^[1-9]$/.test(key)) boxes()[key - 1]?.click();
  else if (key.length === 1 && reusable()[LETTERS.indexOf(key)]) toggleComment(reusable()[LETTERS.indexOf(key)]);
  else return;
  event.preventDefault();
};
window.onstorage = show;
window.onbeforeunload = (event) => {
  if (unstored.size && !DATA.answers.every(isSaved)) event.preventDefault();
};
$("reading").focus();
showAnswer();
