// The page's side of python-worker.js. Nothing is fetched before the first check.
class Python {
  static SECOND = 1000; // of a time limit, in milliseconds
  #root = new URL(document.documentElement.dataset.content_root, location);
  #packages = ["numpy"];
  #worker;
  #abandon;

  // The reply of browser_check.respond. `say` is told of the progress. One check at a time.
  async check(request, say) {
    let packages = this.#packages;
    for (;;) {
      if (!this.#worker) await this.#start(packages, say);
      this.#packages = packages;
      say("Checking…");
      const { restart, ...reply } = await this.#run(request);
      if (restart || reply.needs) this.discard();
      if (!reply.needs) return reply;
      packages = [...new Set([...packages, ...reply.needs])];
    }
  }

  stop() {
    this.#abandon?.(new DOMException("You stopped this check.", "AbortError"));
  }

  // Code that is too slow for a browser, or that ends its Python, may still work in a notebook.
  async #run(request) {
    const ran = new Set();
    let timer, whose;
    const allow = ({ seconds, answer }) => {
      if (!seconds) return; // a late count of what was downloaded
      if (answer) ran.add(answer);
      whose = answer ? `Your code for \`${answer}\`` : "The lesson's code";
      const words =
        `${whose} was still running after ${seconds} seconds. Does every loop end? ` +
        "If so, it needs to be faster: look for work that it repeats.";
      clearTimeout(timer);
      timer = setTimeout(() => this.#abandon(new DOMException(words, "TimeoutError")), Python.SECOND * seconds);
    };
    try {
      return await this.#ask({ check: request }, allow);
    } catch (error) {
      if (error.name === "AbortError") throw error;
      const cause = error.message.trim().split("\n").at(-1);
      const undecided = error.name === "TimeoutError" ? cause : `${whose ?? "The check"} ended this page's Python (${cause}).`;
      return { undecided, ran: [...ran] };
    } finally {
      clearTimeout(timer);
    }
  }

  async #start(packages, say) {
    if (location.protocol === "file:")
      throw new Error(
        "A browser cannot start Python from a page opened as a file. In the site's folder, " +
          "run “python -m http.server --bind 127.0.0.1” and open http://127.0.0.1:8000.",
      );
    const names = packages.map((name) => ({ numpy: "NumPy", scipy: "SciPy" })[name] ?? name);
    const what = `Python with ${new Intl.ListFormat("en").format(names)}`;
    say(`Loading ${what}…`);
    try {
      this.#worker = new Worker(new URL("_static/python-worker.js", this.#root), { type: "module" });
      const load = { site: this.#root.href, packages };
      await this.#ask({ load }, ({ megabytes }) => say(`Loading ${what}… ${megabytes} MB so far`));
    } catch (error) {
      if (error.name === "AbortError") throw error;
      // If a server answered, the connection is not at fault.
      const advice = /HTTP 4\d\d/.test(error.message)
        ? "A file that it needs is missing from the server. Tell whoever runs this site. Meanwhile you can download your notebook and go on in Jupyter."
        : "Check your connection, and try again.";
      throw new Error(`${what} could not be loaded. ${advice} (${error.message})`);
    }
  }

  #ask(message, onNews) {
    return new Promise((resolve, reject) => {
      this.#abandon = (error) => (this.discard(), reject(error));
      this.#worker.onerror = (event) => this.#abandon?.(new Error(event.message ?? "no worker"));
      this.#worker.onmessage = ({ data }) => {
        if (data.reply) resolve(data.reply);
        else if (data.error) this.#abandon(new Error(data.error));
        else onNews(data);
      };
      this.#worker.postMessage(message);
    }).finally(() => (this.#abandon = undefined));
  }

  discard() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
