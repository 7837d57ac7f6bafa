// The dialog in which a position is set up.
import { post } from "../api.js";
import { Board, pieceImage, pieceName } from "../board/board.js";
import { attachControls } from "../board/controls.js";
import { button, capitalised, h, labelled, select, sentence } from "../dom.js";
import { icon } from "../icons.js";

/** Resolve to the FEN of the new position, or to null. */
export function editPosition(variant, position, flipped) {
  const board = new Board(variant, { flipped, numbers: true });
  const turn = select(
    [
      ["W", "White"],
      ["B", "Black"],
    ],
    position.fen[0],
  );
  const problem = h("p.warning", { role: "alert" });
  const palette = h(
    "fieldset.tiles.palette",
    {},
    h("legend", {}, "Click a square to put"),
    [..."wWbB."].map((letter) => {
      const name = letter === "." ? "Nothing" : capitalised(pieceName(letter));
      return h(
        "label",
        { title: name },
        h("input", {
          type: "radio",
          name: "piece",
          value: letter,
          checked: letter === "w",
          "aria-label": name,
        }),
        letter === "." ? icon("erase") : h("img", { src: pieceImage(letter), alt: "" }),
      );
    }),
  );

  board.setPieces(position.board);
  attachControls(board, {
    press(square) {
      if (!square) return;
      const letters = [...board.letters];
      const { value } = palette.querySelector(":checked");
      letters[square - 1] = letters[square - 1] === value ? "." : value;
      board.setPieces(letters.join(""));
    },
    cancel() {},
  });

  const listed = (man) =>
    [...board.letters].flatMap((letter, i) =>
      letter.toLowerCase() === man ? [(letter === man ? "" : "K") + variant.names[i]] : [],
    );

  async function accept() {
    const fen = `${turn.value}:W${listed("w")}:B${listed("b")}`;
    try {
      await post("position", { variant: variant.name, fen });
      dialog.close(fen);
    } catch (error) {
      problem.textContent = sentence(error.message);
    }
  }

  const dialog = h(
    "dialog.editor.card",
    { "aria-label": "Set up a position" },
    board.element,
    h(
      "div.tools",
      {},
      h("h2", {}, "Set up a position"),
      palette,
      labelled("Side to move", turn),
      h(
        "div.buttons",
        {},
        button("Clear", () => board.setPieces(".".repeat(variant.names.length))),
        button("Start position", () => board.setPieces(variant.start.board)),
      ),
      problem,
      h(
        "div.buttons",
        {},
        button("Cancel", () => dialog.close()),
        button("Done", accept, { class: "primary" }),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  palette.querySelector(":checked").focus();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue || null);
    }),
  );
}
