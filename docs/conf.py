"""Settings for the manual's site, which `./run docs` builds without the network."""

import sys
from pathlib import Path

import rummisim

sys.path.insert(0, str(Path(__file__).parent))

project = html_title = "rummisim"
release = rummisim.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_copybutton"]
extensions += ["gallery", "inclusions", "signatures"]

# The source folder is the checkout, so that links to notebooks also work on a code host.
root_doc = "docs/index"
include_patterns = ["docs/*.md", "notebooks/*.ipynb"]

myst_heading_anchors = 3
myst_enable_extensions = ["deflist"]
nb_execution_mode = "off"  # the notebooks are stored with their outputs
nb_ipywidgets_js = {}  # these would be fetched from the web
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"

default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_custom_sections = [("Attributes", "params_style")]  # which allows two names on a line
autodoc_default_options = {"members": True}

# The button copies an example without its prompts and its output.
copybutton_prompt_text = r">>> |\.\.\.(?: |$)"
copybutton_prompt_is_regexp = True

html_theme = "furo"
html_show_copyright = False
html_static_path = ["static"]
html_css_files = ["site.css"]
html_extra_path = ["static/index.html"]  # leads from the top of the site to the first page
