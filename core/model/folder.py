"""A model is a folder: its description, its encoder and its heads. Nothing here loads them."""

from pathlib import Path

import msgspec

from corefmap.core.errors import CorefmapError

FORMAT = 1  # grows whenever the graphs' inputs or the meaning of a feature change
INFO_FILE = "model.json"
TOKENIZER_FILE = "tokenizer.json"
PIECES_FILE = "pieces.npy"  # the embeddings, in 8 bits; mapped into memory, since few are used
LAYERS_FILE = "layers.safetensors"
ADAPTERS_FILE = "adapters.safetensors"  # in place of the three above, until they are merged
HEADS = ("spans", "mentions", "links", "entities")
GRAPHS = ("encoder", *HEADS)


class ModelInfo(msgspec.Struct, frozen=True):
    """What a model's folder says of it."""

    format: int
    name: str
    version: str
    languages: list[str]  # empty for a model that reads any language
    temperature: float = 1  # divides the entities' scores, so that confidences are calibrated
    least_odds: float = 0  # the log odds from which a span is proposed

    @property
    def label(self) -> str:
        """As outputs and journals record it."""
        return f"{self.name} {self.version}"

    def reads(self, lang: str | None) -> bool:
        return not self.languages or lang in self.languages


def graph_file(name: str) -> str:
    return f"{name}.onnx"


def read_info(folder: Path) -> ModelInfo:
    remedy = "make it anew with `corefmap train all`"
    try:
        info = msgspec.json.decode((folder / INFO_FILE).read_bytes(), type=ModelInfo)
    except (FileNotFoundError, msgspec.DecodeError) as error:
        raise CorefmapError("this folder holds no model", remedy, folder) from error
    if info.format != FORMAT:
        raise CorefmapError("this model is for another version of corefmap", remedy, folder)
    return info
