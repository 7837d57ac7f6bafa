// The FEN and PDN of the analysis page: pasted, uploaded or downloaded.
import { request } from "../api.js";
import { button, download, h, labelled, put, select, sentence } from "../dom.js";
import { Tree } from "./tree.js";

export class Exchange {
  #fen = h("input", {
    spellcheck: "false",
    autocomplete: "off",
    onfocus: (event) => event.target.select(),
  });
  #pdn = h("textarea", { rows: 4, spellcheck: "false", placeholder: "Paste a game here" });
  #games = h("div");
  #problems = h("p.warning", { role: "alert" });
  #page;

  /** `page` has tree, current and load(tree). */
  constructor(page) {
    this.#page = page;
    const file = h("input", {
      type: "file",
      accept: ".pdn,.txt",
      hidden: true,
      onchange: async () => {
        if (file.files[0]) await this.importPdn(file.files[0]);
        file.value = "";
      },
    });
    const onsubmit = (event) => {
      event.preventDefault();
      const fen = this.#fen.value.replace(/^\s*\[FEN\s+"(.*)"\]\s*$/i, "$1");
      this.attempt(async () => page.load(await Tree.from(page.tree.variant, fen)));
    };
    const savePdn = () => this.attempt(async () => download("analysis.pdn", await page.tree.pdn()));
    const showPdn = () =>
      this.attempt(async () => {
        this.#pdn.value = await page.tree.pdn();
        this.#pdn.select();
      });
    this.element = h(
      "section.exchange.card",
      {},
      h(
        "form",
        { onsubmit },
        labelled("FEN", this.#fen),
        h(
          "div.buttons",
          {},
          h("button", {}, "Load FEN"),
          button("Download FEN", () => download("position.fen", `${page.current.position.fen}\n`)),
        ),
      ),
      h(
        "div",
        {},
        labelled("PDN", this.#pdn),
        h(
          "div.buttons",
          {},
          button("Import PDN", () => this.importPdn(this.#pdn.value), { class: "primary" }),
          button("Open a file", () => file.click()),
          file,
          button("Show PDN", showPdn),
          button("Download PDN", savePdn),
        ),
      ),
      this.#games,
      this.#problems,
    );
  }

  showFen(fen) {
    this.#fen.value = fen;
  }

  /** `source` is text or a file, and `variant` is for untagged games. With no index, all are listed. */
  importPdn(source, variant = this.#page.tree.variant, index = null) {
    return this.attempt(async () => {
      const query = new URLSearchParams({ variant, ...(index !== null && { game: index }) });
      const game = await (
        await request(`import?${query}`, { method: "POST", body: source })
      ).json();
      this.#page.load(new Tree(game));
      this.#problems.textContent = game.problems.join("\n");
      if (!game.titles) return;
      const titles = game.titles.map((title, i) => [i, `${i + 1}. ${title}`]);
      const onchange = (event) => this.importPdn(source, variant, event.target.value);
      put(
        this.#games,
        titles.length > 1 && labelled("Game", select(titles, game.index, { onchange })),
      );
    });
  }

  async attempt(task) {
    this.#problems.textContent = "";
    try {
      await task();
    } catch (error) {
      this.#problems.textContent = sentence(error.message);
    }
  }
}
