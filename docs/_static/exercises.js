// A lesson's editors, checks, score and download. work.js keeps what the reader writes.
document.addEventListener("DOMContentLoaded", () => {
  const { lesson, edition, notebook, checks } = JSON.parse(document.getElementById("lesson").textContent);
  const python = new Python();
  const boxes = [...document.querySelectorAll(".answer")];
  const exercises = boxes.filter((box) => box.dataset.name in checks);
  const editors = {};
  const text = (cell) => [cell.source].flat().join("");
  const answerIn = (cell) => (cell.metadata.nbgrader?.solution ? cell.metadata.nbgrader.grade_id : "");
  const stubOf = (name) => text(notebook.cells.find((cell) => answerIn(cell) === name));
  const isStub = (name) => ["", stubOf(name).trim()].includes(editors[name].value.trim());
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const worth = (name) => sum(checks[name].map(([, points]) => points));
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // Each answer has a key of its own, so that two tabs cannot overwrite each other's.
  const recall = (key) => work.recall(`${lesson}/${key}`);

  function keep(key, value) {
    work.keep(`${lesson}/${key}`, value);
    for (const warning of document.querySelectorAll(".unsaved")) warning.hidden = work.isSaved();
  }

  // The student's copy of the notebook, with the answers on this page in it.
  function cells() {
    return notebook.cells.map((cell) => {
      const answer = editors[answerIn(cell)]?.value;
      return answer?.trim() ? { ...cell, source: answer } : cell;
    });
  }

  // A verdict counts while the lesson, and every answer that was run for it, is as it was.
  const isCurrent = (verdict) =>
    verdict?.edition === edition &&
    Object.entries(verdict.sources).every(([name, source]) => editors[name]?.value === source);
  const isEdited = (name, verdict) => verdict.sources[name] !== editors[name].value;

  // An answer counts in whichever box it is written.
  function isAttempted(name) {
    const sets = new RegExp(`\\b(def|as|import) +${name}\\b|\\b${name} *=`);
    return !isStub(name) || Object.keys(checks).some((other) => !isStub(other) && sets.test(editors[other].value));
  }

  // The points are null where the page does not know them.
  function standing(name) {
    const verdict = recall(`verdict/${name}`);
    if (!isCurrent(verdict))
      return isAttempted(name) ? { state: "needs a check", points: null } : { state: "not attempted", points: 0 };
    if (verdict.undecided) return { state: "not checked here", points: null };
    return { state: verdict.outcome, points: verdict.points };
  }

  function progress() {
    const standings = Object.keys(checks).map(standing);
    return {
      earned: Math.round(100 * sum(standings.map(({ points }) => points ?? 0))) / 100,
      possible: sum(Object.keys(checks).map(worth)),
      unchecked: standings.some(({ points }) => points === null),
    };
  }

  function showScore() {
    for (const box of exercises) {
      const { name } = box.dataset;
      const { state, points } = standing(name);
      const verdict = recall(`verdict/${name}`);
      box.classList.toggle("stale", Boolean(verdict) && isEdited(name, verdict));
      const row = document.querySelector(`.score [data-name="${name}"]`);
      row.dataset.state = state;
      row.querySelector(".state").textContent = state;
      row.querySelector(".points").textContent = points ?? "?";
    }
    const { earned, unchecked } = progress();
    document.querySelector(".earned").textContent = earned;
    document.querySelector(".score .at-least").hidden = !unchecked;
    for (const note of document.querySelectorAll(".score [data-explains]"))
      note.hidden = !document.querySelector(`.score [data-state="${note.dataset.explains}"]`);
  }

  // The front page shows this.
  function keepProgress() {
    if (boxes.some(({ dataset }) => recall(`answer/${dataset.name}`) !== null)) keep("progress", progress());
  }

  function showVerdict(box) {
    const { html = "", printed = "", undecided } = recall(`verdict/${box.dataset.name}`) ?? {};
    const place = box.querySelector(".verdict");
    place.innerHTML = html; // made by the checker, which escapes whatever the reader wrote
    if (printed) place.prepend(element("pre", { textContent: printed }));
    if (undecided) {
      const notice = document.getElementById("undecided").content.cloneNode(true);
      const parts = undecided.split("`").map((part, i) => (i % 2 ? element("code", { textContent: part }) : part));
      notice.querySelector(".why").append(...parts);
      place.append(notice);
    }
  }

  async function judge(box, say) {
    const { name } = box.dataset;
    const code = cells()
      .filter((cell) => cell.cell_type === "code")
      .map((cell) => {
        const [source, answer] = [text(cell), answerIn(cell)];
        return { source, answer, is_stub: Boolean(answer) && isStub(answer) };
      });
    const typed = Object.fromEntries(Object.keys(checks).map((each) => [each, editors[each].value]));
    const { ran, ...verdict } = await python.check({ lesson, name, cells: code, checks: checks[name] }, say);
    // Its own code counts too where a line above kept it from being run.
    const sources = Object.fromEntries([name, ...ran].map((each) => [each, typed[each]]));
    keep(`verdict/${name}`, { ...verdict, edition, sources });
  }

  // Checks wait their turn, since there is one Python.
  let queue = Promise.resolve();
  function check(box) {
    if (box.classList.contains("busy")) return queue;
    const say = (words) => {
      box.querySelector(".status").textContent = words;
      box.querySelector("progress").hidden = !words;
    };
    const problem = Object.assign(box.querySelector(".problem"), { textContent: "" });
    box.classList.add("busy");
    say("Waiting for another check…");
    return (queue = queue.then(async () => {
      box.querySelector(".stop").hidden = false;
      await judge(box, say).catch((error) => (problem.textContent = `⚠ ${error.message}`));
      showVerdict(box);
      showScore();
      keepProgress();
      say("");
      if (document.activeElement === box.querySelector(".stop")) box.querySelector(".check").focus();
      box.querySelector(".stop").hidden = true;
      box.classList.remove("busy");
    }));
  }

  const hasProblem = (box) => box.querySelector(".problem").textContent !== "";

  // One answer can change what another does, so bring the other verdicts up to date as well.
  async function checkAndFollowUp(box) {
    await check(box);
    if (hasProblem(box) || standing(box.dataset.name).state === "not checked here") return;
    for (const other of exercises) {
      const { name } = other.dataset;
      const verdict = recall(`verdict/${name}`);
      const isDue = verdict && standing(name).state === "needs a check" && !isEdited(name, verdict);
      if (isDue && !hasProblem(other)) await check(other);
    }
  }

  // Like Restart and Run All: nothing that earlier code did to Python is left.
  async function checkAll() {
    const status = document.querySelector(".score .status");
    queue = queue.then(() => python.discard());
    const turns = exercises.map(check);
    for (const [i, turn] of turns.entries()) {
      status.textContent = `Checking exercise ${i + 1} of ${turns.length}…`;
      await turn;
    }
    const problem = exercises.find(hasProblem)?.querySelector(".problem").textContent;
    const ending = progress().unchecked ? "Finished, but not all could be checked here." : "All checked.";
    status.textContent = problem ? `Not every check finished. ${problem}` : ending;
  }

  function download() {
    const json = JSON.stringify({ ...notebook, cells: cells() }, null, 1);
    const href = URL.createObjectURL(new Blob([json], { type: "application/x-ipynb+json" }));
    element("a", { href, download: `${lesson}.ipynb` }).click();
  }

  function erase() {
    if (confirm("Erase your answers to every lesson of this site from this browser? This cannot be undone.")) work.erase();
  }

  let following = false; // another tab, whose newer text must not be overwritten by this echo
  function edited(name) {
    if (following) return;
    keep(`answer/${name}`, editors[name].value);
    showScore();
    keepProgress();
  }

  function codeEditor(box, name) {
    box.querySelector(".stub").remove();
    box.querySelector(".check").onclick = () => checkAndFollowUp(box);
    box.querySelector(".stop").onclick = () => python.stop();
    box.querySelector(".restart").onclick = () => {
      if (confirm("Replace your code with the blank exercise?")) editors[name].value = stubOf(name);
    };
    showVerdict(box);
    return CourseEditor.create({
      parent: box.querySelector(".editor"),
      text: recall(`answer/${name}`) ?? stubOf(name),
      label: `Your code for ${name}`,
      onChange: () => edited(name),
      onRun: () => checkAndFollowUp(box),
    });
  }

  function proseEditor(box, name) {
    const area = box.querySelector("textarea");
    const count = () => (box.querySelector(".words").textContent = area.value.match(/\S+/g)?.length ?? 0);
    area.value = recall(`answer/${name}`) ?? "";
    area.oninput = () => (count(), edited(name));
    count();
    return area;
  }

  for (const box of boxes) {
    const { name } = box.dataset;
    editors[name] = (name in checks ? codeEditor : proseEditor)(box, name);
  }
  document.querySelector(".score .download").onclick = download;
  document.querySelector(".score .erase").onclick = erase;
  document.querySelector(".score .check-all").onclick = checkAll;
  for (const part of document.querySelectorAll(".needs-script")) part.hidden = false;
  showScore();
  keepProgress();

  work.onChange(() => {
    following = true;
    for (const [name, editor] of Object.entries(editors)) {
      const answer = recall(`answer/${name}`);
      if (answer === null || answer === editor.value) continue;
      editor.value = answer;
      editor.oninput?.(); // the written answer counts its words
    }
    following = false;
    exercises.forEach(showVerdict);
    showScore();
  });
});
