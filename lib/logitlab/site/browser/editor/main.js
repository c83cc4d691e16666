// CodeMirror, set up for a cell of Python. It is loaded when the reader first goes to edit.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// The classes are Pygments's, so that the code keeps its colours, light or dark, when it is opened.
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: [tags.string, tags.special(tags.string)], class: "s2" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c1" },
  { tag: [tags.operator, tags.operatorKeyword], class: "o" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)], class: "nf" },
]);

/**
 * @param {object} options
 * @param {Element} options.parent
 * @param {string} options.text
 * @param {string} options.label what a screen reader calls it
 * @param {(text: string) => void} options.onChange
 * @param {() => void} options.onRun
 */
export function makeEditor({ parent, text, label, onChange, onRun }) {
  const run = () => (onRun(), true);
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }]),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      history(),
      EditorView.lineWrapping,
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(COLOURS),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  return {
    /** @param {string} insert the whole text; Ctrl+Z brings the old one back */
    replace(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: "replace" });
    },
    /** @param {[number, number]} range the offsets between which to select */
    focus(range) {
      const [anchor, head] = range.map((offset) => Math.min(offset, view.state.doc.length));
      view.dispatch({ selection: { anchor, head } });
      view.focus();
    },
  };
}

logitlab.makeEditor = makeEditor;
