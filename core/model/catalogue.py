"""The models that there are, and which of them reads a text."""

from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from corefmap.core.errors import CorefmapError
from corefmap.core.language.languages import MODELS
from corefmap.core.model.folder import INFO_FILE, LAYERS_FILE, read_info

SMALL, LARGE = "small", "large"
SMALL_FOLDER = MODELS / SMALL
GET_LARGE = "corefmap models get large"


@dataclass(frozen=True, eq=False)
class HubEncoder:
    """A pretrained encoder that `large` adapts. It has one for English, and one for the rest."""

    name: str
    repository: str
    revision: str
    digests: dict[str, str]  # SHA-256, by file
    size: int  # of its weights, in bytes

    @property
    def adapters(self) -> Path:
        """The bundled folder with all of the model but the encoder's own weights."""
        return MODELS / LARGE / self.name

    @property
    def folder(self) -> Path:
        """Of the finished model. A later version of the adapters gets another."""
        version = read_info(self.adapters).version
        return user_cache_path("corefmap") / "models" / f"{LARGE}-{version}-{self.name}"

    @property
    def installed(self) -> bool:
        return (self.folder / INFO_FILE).exists()


ENGLISH = HubEncoder(
    "english",
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    {
        "model.safetensors": "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
        "tokenizer.json": "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    },
    498818054,
)
MULTILINGUAL = HubEncoder(
    "multilingual",
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    {
        "model.safetensors": "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
        "tokenizer.json": "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
    },
    1115567652,
)
ENCODERS = (ENGLISH, MULTILINGUAL)


def encoder_for(lang: str | None) -> HubEncoder:
    return ENGLISH if lang == "en" else MULTILINGUAL


def require_installed(asked: str) -> None:
    """Refuses a model's name or folder that can serve no language."""
    if asked == LARGE and not any(each.installed for each in ENCODERS):
        raise CorefmapError("the large model is not installed", f"run {GET_LARGE}")
    if asked not in (SMALL, LARGE) and not (Path(asked) / LAYERS_FILE).exists():
        read_info(Path(asked))
        raise CorefmapError("this model lacks its encoder", f"run {GET_LARGE}", Path(asked))


def model_folder(asked: str | None, lang: str | None) -> Path | None:
    """`asked` is a model's name or folder; the default is the best one installed.

    None says that the model does not know the language.
    """
    if asked not in (None, SMALL, LARGE):
        folder = Path(asked or "")
    elif asked != SMALL and (found := _installed_for(lang)):
        folder = found.folder
    elif asked == LARGE:
        raise CorefmapError(f"the large model is not installed for {lang}", f"run {GET_LARGE}")
    else:
        folder = SMALL_FOLDER
    return folder if read_info(folder).reads(lang) else None


def versions() -> list[str]:
    """Of the models that are at hand. A cached result is outdated when these change."""
    folders = [SMALL_FOLDER, *(each.folder for each in ENCODERS if each.installed)]
    return [read_info(folder).label for folder in folders]


def _installed_for(lang: str | None) -> HubEncoder | None:
    return next((each for each in (encoder_for(lang), MULTILINGUAL) if each.installed), None)
