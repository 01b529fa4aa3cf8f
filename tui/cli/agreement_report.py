"""What `corefmap agree` prints."""

from corefmap.core.adjudication.summary import DisputedMention, NotedMention
from corefmap.core.document.messages import quote
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.project.team.agreement import TeamAgreement
from corefmap.tui.cli.tables import F1_HEADER, f1_cells, percent, print_table
from corefmap.tui.render.printable import printable


def print_agreement(team: TeamAgreement) -> None:
    rows = [[" × ".join(names), *f1_cells(pair.scores)] for names, pair in team.pairs.items()]
    print_table(["F1", *F1_HEADER], rows)
    _print_spans_and_links(team)
    _print_values(team)
    print(f"\nKrippendorff's alpha with the MASI distance, all annotators: {_alpha(team.alpha)}\n")
    print_table(
        ["annotator", "scheme", "documents", "blind", "mentions", "accepted suggestions"],
        [
            [
                name,
                ", ".join(habits.schemes) or "-",
                habits.documents,
                habits.blind,
                f"{habits.mentions:,}",
                _share(habits.suggested_share),
            ]
            for name, habits in team.habits.items()
        ],
        words=2,
    )
    if team.disputed_documents:
        _print_disputes(team)
    if notes := team.noted_mentions:
        more = f" ({team.listed:,} of {len(notes):,})" if len(notes) > team.listed else ""
        print(f"\nMentions that somebody is unsure of{more}")
        for each in notes[: team.listed]:
            _print_mention(each, "", each.notes)


def _print_spans_and_links(team: TeamAgreement) -> None:
    print("\nSpans apart from links (links: CoNLL F1 among the mentions that both mark)")
    print_table(
        ["", "documents", "exact spans", "heads", "links", "alpha", "types"],
        [
            [
                " × ".join(names),
                pair.documents,
                *map(percent, (pair.scores.mentions.f1, pair.heads.f1, pair.links.conll)),
                _alpha(pair.alpha),
                "-" if pair.types is None else percent(pair.types),
            ]
            for names, pair in team.pairs.items()
        ],
    )
    shares = {names: share for names in team.pairs if (share := team.same_proposals(names))}
    if shares:
        print("\nOf the spans that both mark, so many came from the same proposals:")
        for names, share in shares.items():
            print(printable(f"    {' × '.join(names)}: {share:.0%}"))
        print("That raises agreement on spans. To avoid it, annotate with --no-proposals.")


def _print_values(team: TeamAgreement) -> None:
    rows = [
        [
            name,
            " × ".join(names),
            f"{each.both:,}",
            "-" if each.same is None else percent(each.same),
            "-" if each.kappa is None else f"{each.kappa:.3f}",
            f"{each.only_one:,}",
        ]
        for names, pair in team.pairs.items()
        for name, each in (pair.attributes | {"cast": pair.on("cast")}).items()
        if each.both
    ]
    if rows:
        print("\nAttributes and the cast, among the mentions that both mark")
        header = ["", "", "set by both", "same value", "kappa", "set by one"]
        print_table(header, sorted(rows, key=lambda row: row[0] == "cast"), words=2)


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
        _print_mention(mention, more, mention.choices)


def _print_mention(
    mention: DisputedMention | NotedMention, more: str, said: dict[str, str]
) -> None:
    place = f"{mention.document}, sentence {mention.sentence}"
    print(printable(f"{quote(mention.wording)}{more} ({place})"))
    for name, words in said.items():
        print(printable(f"    {name}: {words or 'unsure'}"))


def _alpha(alpha: Alpha) -> str:
    return "-" if alpha.value is None else f"{alpha.value:.3f}"


def _share(share: float | None) -> str:
    return "not recorded" if share is None else f"{share:.0%}"
