from corefmap.core.formats import journal
from tests.tui.driving import opened
from tests.tui.texts import write

TREE = """\
1\tThe\tthe\tDET\t_\t_\t3\tdet\t_\t_
2\told\told\tADJ\t_\t_\t3\tamod\t_\t_
3\tmill\tmill\tNOUN\t_\t_\t7\tnsubj\t_\tEntity=(e1)
4\tby\tby\tADP\t_\t_\t6\tcase\t_\t_
5\tthe\tthe\tDET\t_\t_\t6\tdet\t_\t_
6\triver\triver\tNOUN\t_\t_\t3\tnmod\t_\t_
7\tburned\tburn\tVERB\t_\t_\t0\troot\t_\t_

"""


async def test_words_are_selected_and_marked(tmp_path):
    async with opened(write(tmp_path, "[Ada]1 saw the old mill .")) as person:
        await person.press("l l v l l")
        assert person.styled("selection") == ["the old mill"]
        await person.press("enter")
        assert person.mentions == ["Ada", "the old mill"]
        assert person.current == "the old mill"


async def test_any_word_on_the_screen_is_three_keys_away(tmp_path):
    text = "[Ada]1 " + " ".join(f"word{n}" for n in range(60)) + " Émile"
    async with opened(write(tmp_path, text)) as person:
        await person.press("f w")
        await person.press(f"{person.styled('label')[47]} v enter f e v enter")
        assert person.mentions == ["Ada", "word47", "Émile"]


async def test_a_discontinuous_mention_is_undone_to_the_same_screen(tmp_path):
    async with opened(write(tmp_path, "[A parcel]1 arrived for Mia . [It]1 was wet .")) as person:
        before = person.lines[:16], person.session.snapshot().mentions
        await person.press("r space l l space l enter")
        assert person.chains == [["A parcel … for Mia", "It"]]
        assert "[A parcel]… arrived [for Mia]P" in person.display
        await person.press("u")
        assert (person.lines[:16], person.session.snapshot().mentions) == before


async def test_two_mentions_never_get_one_span(tmp_path):
    async with opened(write(tmp_path, "[the old [mill]2]1 burned .")) as person:
        await person.press("j < <")
        assert "another mention has exactly those words" in person.display
        assert person.mentions == ["the old mill", "old mill"]
        await person.press("g v l l enter")
        assert person.mentions == ["the old mill", "old mill"]


async def test_edges_move_by_word(tmp_path):
    async with opened(write(tmp_path, "see the [old] mill there .")) as person:
        await person.press("< L L H")
        assert person.mentions == ["the old mill"]
        await person.press("> > >")
        assert person.mentions == ["mill"] and "no further" in person.display


async def test_a_mention_grows_and_shrinks_by_phrase(tmp_path):
    path = tmp_path / "mill.conllu"
    path.write_text("# global.Entity = eid\n" + TREE)
    async with opened(path) as person:
        sizes = []
        for key in "++--":
            await person.press(key)
            sizes += person.mentions
        assert sizes == ["The old mill", "The old mill by the river", "The old mill", "mill"]
        await person.press("l l V")
        assert person.current == "the river"


async def test_a_predicate_grows_to_its_own_phrase_before_its_clause(tmp_path):
    path = tmp_path / "ada.conllu"
    rows = [
        "Ada PROPN 4 nsubj _",
        "is AUX 4 cop _",
        "a DET 4 det _",
        "miller NOUN 0 root Entity=(e1)",
    ]
    lines = [
        "{0}\t{1}\t{1}\t{2}\t_\t_\t{3}\t{4}\t_\t{5}".format(n, *row.split())
        for n, row in enumerate(rows, 1)
    ]
    path.write_text("\n".join(["# global.Entity = eid", *lines, "\n"]))
    async with opened(path, keys="+") as person:
        assert person.mentions == ["a miller"]


async def test_part_of_a_wrong_token_can_be_marked_and_exported(tmp_path, corefmap):
    path = write(tmp_path, "[A firm]1 , Paris-based . [Paris]2 is far .")
    async with opened(path) as person:
        await person.press("l l l v c h h h h h h enter e enter")
        assert person.mentions == ["A firm", "Paris", "Paris"]
    assert corefmap("convert", path, tmp_path / "out.jsonlines").status == 0
    assert '"Paris"' in (tmp_path / "out.jsonlines").read_text().split('"."')[0]


async def test_a_name_can_be_marked_across_a_wrong_sentence_break(tmp_path):
    async with opened(write(tmp_path, "St . John spoke to [her] .")) as person:
        await person.press("h h h h h v l l enter")
        assert person.mentions == ["St . John", "her"]


async def test_deleting_the_middle_of_a_chain_keeps_its_ends_together(tmp_path):
    path = write(tmp_path, "[Ada]1 said [she]1 sold [her]1 mill .")
    async with opened(path) as person:
        await person.press("j d")
        assert person.chains == [["Ada", "her"]]
    async with opened(path) as person:
        assert person.chains == [["Ada", "her"]] and "2 of 2 mentions settled" in person.lines[0]


async def test_non_referring_unsure_and_head_are_shown_and_kept(tmp_path):
    path = write(tmp_path, "[It] rained on [the old mill] .")
    async with opened(path) as person:
        await person.press("0 ~")
        await person.type("which [/b] mill?")
        await person.press("enter l ^ g Q")
        assert "{It}" in person.display and "which [/b] mill?" in person.display
        await person.press("enter")
        assert person.current == "the old mill" and "head: old" in person.display
    snapshot = journal.read(path)[0]
    assert (snapshot.non_referring, snapshot.unsure) == ([0], {1: "which [/b] mill?"})
    assert snapshot.mentions[1].head == snapshot.document.text.index("old")


async def test_crossing_mentions_do_not_look_nested(tmp_path):
    async with opened(write(tmp_path, "[the [old stone mill]2 wheel]1 turned .")) as person:
        await person.press("H H")
        assert "[the (old stone]× mill)× wheel" in person.display
        assert "“the old stone” now crosses “old stone mill”" in person.lines[-1]
        await person.press("l l v l l enter")
        assert "[the (old «stone]× mill)× wheel»" in person.display
        await person.press("u u")
        assert "[the [old stone mill]] wheel" in person.display


async def test_a_mention_is_deleted_while_the_matrix_is_hidden(tmp_path):
    async with opened(write(tmp_path, "[Ada] met [Bo] and [Cy] ."), (80, 24)) as person:
        await person.press("G")
        await person.press("F d")
        person.screen.look_ahead()
        assert person.mentions == ["Ada", "Bo"]


async def test_marking_a_phrase_waits_for_the_parser(tmp_path):
    (path := tmp_path / "mill.txt").write_text("Ada Lind owns a mill.\n")
    async with opened(path, keys="V", proposals=False) as person:
        assert person.mentions == ["Ada Lind"]
