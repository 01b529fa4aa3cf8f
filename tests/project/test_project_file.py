"""corefmap.toml: what it says, where it holds, and how its mistakes are told."""

import re
from pathlib import Path

import pytest

from corefmap.core.annotation.attributes import Attribute
from corefmap.core.errors import CorefmapError
from corefmap.core.language.project_settings import NO_PROJECT, ProjectSettings, TeamSettings
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.project.settings.project_options import options_at
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import SessionOptions

MANUAL = Path(__file__).parents[2] / "docs/reference/project.md"
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)


def project(folder, text, encoding="utf-8"):
    folder.mkdir(exist_ok=True)
    (folder / "GUIDELINES.md").write_text("Mark people.")
    (folder / "corefmap.toml").write_bytes(text.encode(encoding))
    return project_of(folder / "part 1" / "chapter.txt")


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_the_manuals_example_holds_below_its_folder(tmp_path, encoding, line_end):
    assert project_of(tmp_path) is NO_PROJECT
    assert project(tmp_path, EXAMPLES[0].replace("\n", line_end), encoding) == ProjectSettings(
        root=tmp_path,
        lang="en",
        scheme="litbank",
        guidelines=tmp_path / "GUIDELINES.md",
        types=("person", "place", "ship"),
        mention_types=("person",),
        singletons=True,
        attributes=(Attribute("role", "mention", ("subject", "object", "other"), True),),
        team=TeamSettings(("ana", "bo", "cy"), 2, ("bo",)),
    )


def test_a_choice_yes_or_no_and_free_text(tmp_path):
    values = [each.values for each in project(tmp_path, EXAMPLES[1]).attributes]
    assert values == [("subject", "object", "other"), ("yes", "no"), ()]
    typed = "[attributes.generic]\nvalues = [true, false]\n[attributes.rank]\nvalues = [1, 2]"
    assert [each.values for each in project(tmp_path, typed).attributes] == [
        ("yes", "no"),
        ("1", "2"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("\nlang = en", 2, "quotation marks"),
        ('lang =\xa0"en"', 1, "plain spaces"),
        ("lang = “en”", 1, "straight quotation marks"),
        ('types = ["a" "b"]', 1, "comma"),
        ('lang = "en"\nlang = "de"', 2, "only one"),
        ("[mentions]\nsingletons = False", 2, "lower case"),
        ('[mentions]\nsingletons = "no"', 2, "true or false"),
        ('# a comment\nlang = "English"', 2, "such as en"),
        ('scheme = "novel"', 1, "gum, litbank, ontonotes"),
        ('guidelines = "rules.md"', 1, "name a text file"),
        ('types = "person"', 1, "a list such as"),
        ('types = ["a", "a"]', 1, "keep one"),
        ('types = ["person"]\n[mentions]\ntypes = ["persn"]', 3, "choose from person"),
        ('[mentions]\nlang = "en"', 2, "above the first heading"),
        ("singletons = false", 1, "under that heading"),
        ("[attribute.role]", 1, "attributes"),
        ('[attributes]\non = "mention"', 1, "[attributes.role]"),
        ('[attributes]\nrole = ["a", "b"]', 2, "[attributes.role]"),
        ("[attributes.a]\nrequired = true\n[attributes.b]\nrequried = true", 4, "required"),
        ('[attributes.a]\non = "mention"\n[attributes.b]\non = "chain"', 4, '"entity"'),
        ('\n[attributes."two words"]', 2, "digits and _"),
        ("[attributes.head]", 1, "another name"),
        ('[team]\nannotators = ["ana"]\noverlap = 2', 3, "from 1 to 1"),
        ('[team]\nannotators = ["ana"]\nblind = ["bo"]', 3, "choose from ana"),
        ('[team]\nannotators = ["../ana"]', 2, "letters, digits"),
    ],
)
def test_a_mistake_gives_its_line_and_the_remedy(tmp_path, text, line, remedy):
    with pytest.raises(CorefmapError) as raised:
        project(tmp_path, text)
    error = raised.value
    assert (error.path, error.line) == (tmp_path / "corefmap.toml", line) and remedy in error.remedy


def test_a_flag_goes_before_the_project_and_that_before_other_defaults(tmp_path):
    project(tmp_path, 'lang = "de"\nscheme = "litbank"\n[mentions]\nproposals = false')
    given = ResolverSettings(lang="nl", scheme="ontonotes")
    options = options_at(tmp_path, SessionOptions(resolver=given, flags=frozenset({"lang"})))
    assert (options.resolver.lang, options.resolver.scheme) == ("nl", "litbank")
    assert options.proposals is False


def test_a_project_inside_another_takes_nothing_from_it(tmp_path):
    project(tmp_path, 'lang = "de"\nscheme = "litbank"\ntypes = ["ship"]')
    project(tmp_path / "inner", 'lang = "nl"')
    typed = SessionOptions(flags=frozenset())
    through_outer = options_at(tmp_path / "inner", options_at(tmp_path, typed))
    assert through_outer == options_at(tmp_path / "inner", typed)
    assert through_outer.resolver == ResolverSettings(lang="nl")


def test_init_writes_a_file_whose_every_comment_can_be_switched_on(tmp_path, corefmap):
    folder = tmp_path / "novel"
    assert corefmap("init", folder, "--lang", "de").status == 0
    assert project_of(folder) == ProjectSettings(folder, "de", guidelines=folder / "GUIDELINES.md")
    written = (folder / "corefmap.toml").read_text()
    again = corefmap("init", folder)
    assert again.status == 2 and (folder / "corefmap.toml").read_text() == written
    everything = project(folder, re.sub(r"(?m)^# (?=\[|\w+ = )", "", written))
    assert len(everything.attributes) == 3 and everything.team.overlap == 2


def test_init_keeps_guidelines_that_exist(tmp_path, corefmap):
    (tmp_path / "GUIDELINES.md").write_text("Ours.")
    assert corefmap("init", tmp_path).status == 0
    assert (tmp_path / "GUIDELINES.md").read_text() == "Ours."
