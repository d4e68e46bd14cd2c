// Sets TeX with KaTeX, with what JupyterLab's MathJax also knows. The export runs it as a check.

const texMacros = {
  "\\mbox": "\\text{#1}",
  "\\label": "\\@firstoftwo{}{#1}",
  "\\require": "\\@firstoftwo{}{#1}",
  "\\DeclareMathOperator": "\\@ifstar\\DeclareLimitsOperator\\DeclarePlainOperator",
  "\\DeclareLimitsOperator": "\\gdef#1{\\operatorname*{#2}}",
  "\\DeclarePlainOperator": "\\gdef#1{\\operatorname{#2}}",
};

function texHtml(tex, displayMode) {
  const known = tex
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}")
    .replace(/\{multline(\*?)\}/g, "{gather$1}")
    .replace(/\{flalign(\*?)\}/g, "{align$1}")
    // MathJax lets either command define any name, new or not.
    .replace(/\\(?:re)?newcommand\*?\s*(?:\{\s*(\\[a-zA-Z]+)\s*\}|(\\[a-zA-Z]+))/g,
      "\\def$1$2{}\\renewcommand{$1$2}");
  return katex.renderToString(known, {
    displayMode: displayMode || /\\begin\{(align|equation|gather)\*?\}/.test(known),
    macros: texMacros,
    globalGroup: true, // a definition lasts into later formulas
    strict: false,
  });
}

function typeset(root) {
  for (const node of root.querySelectorAll(".tex:not(.set)")) {
    node.classList.add("set");
    try {
      node.innerHTML = texHtml(node.textContent, node.classList.contains("display"));
    } catch (error) {
      node.classList.add("unset");
      node.title = error.message;
    }
  }
}
