"""Raw text from the containers that it arrives in. See docs/reference/texts.md.

Each document has the format "text". Its `source` names the container, under `CONTAINER`.
"""

CONTAINER = "container"
