title: From Logits to Maximum Entropy
author: The logitlab authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**/site-packages", "*.md", benchmarks, build, classroom, docs, drafts, lectures, lib, node_modules, tests]
bibtex_bibfiles: [chapters/references.bib]

execute:
  # logitlab.site runs every notebook whose code, or the library under it, has changed.
  execute_notebooks: "off"
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: logitlab.tex

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, logitlab.site]
  config:
    project: From Logits to Maximum Entropy
    autodoc_member_order: bysource
    autodoc_typehints: none
    toc_object_entries: false
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_ipywidgets_js: {}
    html_theme: logitlab
    html_secnumber_suffix: " "
    latex_toplevel_sectioning: chapter
    latex_show_pagerefs: true
    latex_domain_indices: false
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: openany
      figure_align: H
      fncychap: ""
      fvset: \fvset{fontsize=\footnotesize}
      fontpkg: |
        \setmainfont{FreeSerif}[Extension=.otf, UprightFont=*, ItalicFont=*Italic, BoldFont=*Bold, BoldItalicFont=*BoldItalic]
        \setsansfont{FreeSans}[Extension=.otf, UprightFont=*, ItalicFont=*Oblique, BoldFont=*Bold, BoldItalicFont=*BoldOblique]
        \setmonofont{DejaVu Sans Mono}[Scale=0.9, HyphenChar=None]
      printindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents
      preamble: \usepackage{logitlab}
