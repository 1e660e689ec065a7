"""Sphinx's settings. Build the site with: python3 scripts/run.py sphinx -W docs build/site"""

import sys
from pathlib import Path

from pygments.lexers import TextLexer
from sphinx.highlighting import lexers

import wekapet

sys.path.insert(0, str(Path(__file__).parent / "_extensions"))

project = "wekapet"
release = wekapet.__version__
extensions = [
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx_copybutton",
    "api_reference",
    "command_reference",
    "running_tutorials",
]

myst_heading_anchors = 3
# Smart quotes would turn the two hyphens of an option into a dash.
smartquotes = False
default_role = "literal"
lexers["csv"] = TextLexer()

autosummary_generate = False
toc_object_entries_show_parents = "hide"
autodoc_typehints = "none"
numpydoc_show_class_members = False

copybutton_exclude = ".linenos, .gp, .go"
copybutton_selector = "div:not(.output, .highlight-text) > div.highlight > pre"

html_theme = "pydata_sphinx_theme"
html_title = "wekapet"
html_static_path = ["_static"]
html_css_files = ["site.css"]
html_show_copyright = False
html_show_sourcelink = False
html_sidebars = {"index": []}
html_theme_options = {"navbar_align": "left", "footer_start": [], "footer_end": []}
