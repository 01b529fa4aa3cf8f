"""What `corefmap agree` prints."""

from corefmap.core.document.quoting import quote
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.project.agreement import TeamAgreement
from corefmap.tui.cli.tables import F1_HEADER, f1_cells, percent, print_table
from corefmap.tui.render.printable import printable


def print_agreement(team: TeamAgreement) -> None:
    pairs = {f"{a} × {b}": pair for (a, b), pair in team.pairs.items()}
    print_table(["F1", *F1_HEADER], [[name, *f1_cells(p.scores)] for name, p in pairs.items()])
    print("\nSpans apart from links (links: CoNLL F1 among the mentions that both mark)")
    rows = [
        [name, p.documents, *map(percent, (p.scores.mentions.f1, p.heads.f1, p.links.conll))]
        for name, p in pairs.items()
    ]
    print_table(
        ["", "documents", "exact spans", "heads", "links", "alpha"],
        [[*row, _alpha(pair.alpha)] for row, pair in zip(rows, pairs.values(), strict=True)],
    )
    print(f"\nKrippendorff's alpha with the MASI distance, all annotators: {_alpha(team.alpha)}\n")
    print_table(
        ["annotator", "documents", "blind", "mentions", "accepted suggestions"],
        [
            [name, h.documents, h.blind, f"{h.mentions:,}", _share(h.suggested_share)]
            for name, h in team.habits.items()
        ],
    )
    if team.disputed_documents:
        _print_disputes(team)


def _print_disputes(team: TeamAgreement) -> None:
    print()
    print_table(
        ["most disputed documents", "disputed", "decisions", "alpha"],
        [
            [d.name, _share(d.disputed / d.mentions), f"{d.decisions:,}", _alpha(d.alpha)]
            for d in team.disputed_documents
        ],
    )
    print("\nMost disputed mentions")
    for mention in team.disputed_mentions:
        more = f" and {mention.mentions - 1} more" if mention.mentions > 1 else ""
        place = f"{mention.document}, sentence {mention.sentence}"
        print(printable(f"{quote(mention.wording)}{more} ({place})"))
        for name, choice in mention.choices.items():
            print(printable(f"    {name}: {choice}"))


def _alpha(alpha: Alpha) -> str:
    return "-" if alpha.value is None else f"{alpha.value:.3f}"


def _share(share: float | None) -> str:
    return "not recorded" if share is None else f"{share:.0%}"
