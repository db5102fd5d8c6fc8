// The reader's work, in localStorage. Sites on one host share that, so each key names its site.
const work = (() => {
  const site = new URL(document.documentElement.dataset.content_root, location).pathname;
  const PREFIX = `stratkit ${site} `; // a path holds no space, so no site's prefix begins another's
  const OLD_PREFIX = "stratkit/"; // release 0.2 named no site
  const unsaved = new Map();

  function keysUnder(prefix) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
      return []; // storage is switched off
    }
  }

  function recall(key) {
    if (unsaved.has(key)) return unsaved.get(key);
    try {
      return JSON.parse(localStorage.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  // Each erasure leaves a new stamp. A page that knew an older one must save nothing back.
  const stamp = recall("erased");
  const isErased = () => recall("erased") !== stamp;

  function keep(key, value) {
    if (isErased()) return;
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify(value));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
  }

  function erase() {
    for (const key of [...keysUnder(OLD_PREFIX), ...keysUnder(PREFIX)]) localStorage.removeItem(key);
    try {
      localStorage.setItem(`${PREFIX}erased`, JSON.stringify(Math.random()));
    } finally {
      location.reload();
    }
  }

  // Hear of what is saved in another tab, or was saved while this page lay in the history.
  // After an erasure the page is loaded afresh, so that not even Undo can bring an answer back.
  let isReloading = false; // an erasure is heard by each listener, once for each key
  function onChange(listener) {
    function changed() {
      if (isReloading) return;
      isReloading = isErased();
      if (isReloading) location.reload();
      else listener();
    }
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(PREFIX)) && changed());
    addEventListener("pageshow", ({ persisted }) => persisted && changed());
  }

  // Copy and do not move, since old work may belong to any site on this host.
  for (const oldKey of keysUnder(OLD_PREFIX)) {
    const key = oldKey.slice(OLD_PREFIX.length);
    try {
      if (recall(key) === null) keep(key, JSON.parse(localStorage.getItem(oldKey)));
    } catch {} // not JSON, and so not ours
  }

  return { recall, keep, erase, onChange, isSaved: () => unsaved.size === 0 };
})();
