// The game under analysis: a tree of positions, which travels as a flat list of nodes.
import { post } from "../api.js";
import { site } from "../site.js";

export class Tree {
  constructor({ variant, tags = {}, firstNumber = 1, nodes }) {
    Object.assign(this, { variant, tags, firstNumber });
    const made = [];
    for (const entry of nodes) {
      const node = { ...entry, parent: made[entry.parent], children: [] };
      node.parent?.children.push(node);
      made.push(node);
    }
    this.root = made[0];
  }

  static async from(variant, fen) {
    return new Tree({ variant, nodes: [{ position: await post("position", { variant, fen }) }] });
  }

  /** Every node, each parent before its children and the children in order. */
  nodes() {
    const nodes = [this.root];
    for (const node of nodes) nodes.push(...node.children);
    return nodes;
  }

  toJSON() {
    const nodes = this.nodes();
    const places = new Map(nodes.map((node, place) => [node, place]));
    const flat = nodes.map(({ children, parent, ...rest }) => ({
      ...rest,
      parent: places.get(parent),
    }));
    return { variant: this.variant, tags: this.tags, firstNumber: this.firstNumber, nodes: flat };
  }

  async pdn() {
    const { nodes, ...game } = this.toJSON();
    const brief = nodes.map(({ move, position, ...rest }) => ({
      ...rest,
      ...(move ? { move: move.text } : { fen: position.fen }),
    }));
    return (await post("export", { ...game, nodes: brief })).pdn;
  }

  /** The moves that lead to a node, from the last position that was set up. */
  line(node) {
    const moves = [];
    for (; node.move; node = node.parent) moves.push(node.move.text);
    return { variant: this.variant, fen: node.position.fen, moves: moves.reverse() };
  }

  /** Return the node after a move, adding it if it is new. */
  async play(parent, move) {
    const known = parent.children.find((child) => child.move?.text === move.text);
    if (known) return known;
    if (this.nodes().length > site.maxTreeMoves) {
      throw new Error(`the game has reached the limit of ${site.maxTreeMoves} moves`);
    }
    const line = this.line(parent);
    const position = await post("position", { ...line, moves: [...line.moves, move.text] });
    const node = { parent, position, move: { ...move, ways: move.ways.slice(0, 1) }, children: [] };
    parent.children.push(node);
    return node;
  }

  remove(node) {
    node.parent.children = node.parent.children.filter((child) => child !== node);
  }

  /** Make the way to this node the main line. */
  promote(node) {
    for (; node.parent; node = node.parent) {
      this.remove(node);
      node.parent.children.unshift(node);
    }
  }

  onMainLine(node) {
    while (node.parent?.children[0] === node) node = node.parent;
    return !node.parent;
  }
}
