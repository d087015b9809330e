// Sets an agent's Markdown: code, headings and bold. All else, links and markup too, stays as it was written.

/** @import { Child } from "../core/dom.js" */
import { h } from "../core/dom.js";

/** @param {string} text @returns {Child} */
const inline = (text) =>
  text.split(/(`[^`\n]+`|(?<!\S)\*\*[^*\n]+\*\*)/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    return piece.startsWith("`") ? h("code", null, piece.slice(1, -1)) : h("strong", null, piece.slice(2, -2));
  });

/** @param {string} text @returns {Child} */
const paragraphs = (text) =>
  text.split(/\n{2,}|^(?=#{1,6} )|(?<=^#{1,6} .*)\n/m).map((block) => {
    const words = block.replace(/^\n+|\n$/g, "");
    return words && (/^#{1,6} /.test(words) ? h("p.strong", null, inline(words.replace(/^#+ /, ""))) : h("p", null, inline(words)));
  });

/** @param {string} text */
export const prose = (text) =>
  h(".prose", null, text.split(/^```[\w+-]{0,12}$/m).map((part, i) => (i % 2 === 0 ? paragraphs(part) : h("pre.code", null, part.replace(/^\n|\n$/g, "")))));
