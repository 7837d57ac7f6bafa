// The engine's opinion of a position: the bar, the best lines and their arrows.
import { stream } from "../api.js";
import { button, h, put, sentence, shortcuts } from "../dom.js";
import { recall, remember } from "../memory.js";

const SETTLE_MS = 150; // Positions that are only stepped past are not searched.
const SHOWN_PLIES = 12;

export class Evaluation {
  #fill = h("div");
  bar = h(
    "div.eval-bar",
    { role: "meter", "aria-label": "White's expected share of the points" },
    this.#fill,
  );
  #score = h("b.score");
  #note = h("small");
  #rows = h("div.lines");
  #switch = h("input.switch", {
    type: "checkbox",
    role: "switch",
    "aria-label": "Engine analysis",
    title: "Engine analysis (e)",
    checked: recall("evaluate", true),
    onchange: () => {
      remember("evaluate", this.#switch.checked);
      this.#restart();
    },
  });
  element = h(
    "div.evaluation",
    {},
    h("div.verdict", {}, this.#score, this.#note, this.#switch),
    this.#rows,
  );
  #search = new AbortController();
  #stage;
  #subject;

  constructor(stage) {
    this.#stage = stage;
    shortcuts({ e: () => this.#switch.click() });
  }

  follow(line, position) {
    this.#subject = { line, position };
    this.#restart();
  }

  async #restart() {
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    const { line, position } = this.#subject;
    const on = this.#switch.checked;
    this.#stage.setArrows([]);
    this.bar.classList.toggle("off", !on);
    this.#rows.hidden = !on;
    put(this.#rows);
    if (position.outcome) {
      const share = { white: 1, black: 0 }[position.outcome.winner] ?? 0.5;
      return this.#verdict(
        position.outcome.result.replaceAll("1/2", "½"),
        position.outcome.text,
        share,
      );
    }
    this.#verdict(on ? "…" : "", on ? "Thinking" : "The engine is off");
    if (!on) return;
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    const lines = [];
    try {
      await stream("analysis", line, signal, (found) => {
        for (const one of found) lines[one.rank - 1] = one;
        if (lines[0]) this.#draw(lines);
      });
    } catch (error) {
      if (!signal.aborted) this.#verdict("", sentence(error.message));
    }
  }

  #verdict(score, note, share) {
    this.#score.textContent = score;
    this.#note.textContent = note;
    if (share === undefined) return;
    this.#fill.style.height = `${share * 100}%`;
    this.bar.ariaValueNow = Math.round(share * 100);
  }

  #draw(lines) {
    const [best] = lines;
    // While a depth is under way, its best move may still stand in a lower line of the last one.
    const distinct = lines.filter(
      (line, i) => lines.findIndex((l) => l?.pv[0] === line.pv[0]) === i,
    );
    this.#verdict(best.score.text, `Depth ${best.depth}`, best.score.share);
    // The rows are reused, so that one does not vanish from under a click or the focus.
    distinct.forEach((line, i) => {
      const row =
        this.#rows.children[i] ??
        this.#rows.appendChild(button([h("b"), h("span")], null, { class: "line" }));
      row.firstChild.textContent = line.score.text;
      row.lastChild.textContent = line.pv.slice(0, SHOWN_PLIES).join(" ");
      row.onclick = () => this.#stage.play(line.move);
    });
    while (this.#rows.children.length > distinct.length) this.#rows.lastChild.remove();
    this.#stage.setArrows(
      distinct.map(({ move }, i) => ({ move, kind: i ? "other" : "best" })).reverse(),
    );
  }
}
