from hypothesis import given

from corefmap.core.evaluation.diff import diff
from corefmap.core.evaluation.scoring import score
from tests.evaluation.bracketed import annotated, annotations

KEY = "[Ada]a met [the old baker]b . [She]a thanked [him]b . [He]b gave [her]a [a loaf]c ."


def errors(response, key=KEY, **options):
    found = diff(annotated(key), annotated(response), **options)
    return [f"{each.kind}: {found.explanation(each)}" for each in found.errors]


def test_a_copy_of_the_key_has_no_errors():
    assert errors(KEY) == []


def test_two_mentions_with_one_head_are_a_span_error_and_nothing_else():
    assert errors(KEY.replace("[the old baker]", "the old [baker]")) == [
        "span: the key marks “the old baker”, the response “baker”"
    ]


def test_mentions_with_other_heads_are_missing_and_extra():
    assert errors(KEY.replace("[the old baker]b", "the [old]x baker")) == [
        "missing: only the key marks “the old baker”",
        "extra: only the response marks “old”",
    ]


def test_a_missing_mention_does_not_split_its_entity():
    assert errors(KEY.replace("[She]a", "She")) == [
        "missing: only the key marks “She”, and links it to “Ada”"
    ]


def test_a_mention_in_the_wrong_entity_splits_one_and_merges_another():
    assert errors(KEY.replace("[him]b", "[him]a")) == [
        "split: only the key links “him” to “the old baker”",
        "merged: only the response links “him” to “She”",
    ]


def test_each_further_piece_counts_once_however_many_mentions_it_has():
    assert errors(KEY.replace("[him]b", "[him]x").replace("[He]b", "[He]x")) == [
        "split: only the key links “him” and 1 later mention to “the old baker”"
    ]
    fused = diff(annotated(KEY), annotated(KEY.replace("]b", "]a").replace("]c", "]a")))
    assert fused.counts == {"missing": 0, "extra": 0, "span": 0, "split": 0, "merged": 2}


def test_singletons_can_be_left_out():
    assert errors(KEY.replace("[a loaf]c", "a loaf"), singletons=False) == []


def test_errors_are_placed_in_the_keys_text_whatever_the_spacing():
    response = KEY.replace(" ", "   ").replace("thanked", "[thanked]x")
    assert errors(response) == ["extra: only the response marks “thanked”"]


def test_an_empty_node_that_the_key_lacks_is_shown_at_the_word_before_it():
    assert errors("[Ada]a came and [∅]a left .", "[Ada]a came and left .") == [
        "extra: only the response marks “and”, and links it to “Ada”"
    ]


@given(annotations(), annotations())
def test_the_counts_agree_with_muc_on_mentions_matched_by_head(key, response):
    counts, scores = diff(key, response).counts, score(key, response, match="head")
    assert counts["missing"] == scores.mentions.in_key - scores.mentions.recalled
    assert counts["extra"] == scores.mentions.in_response - scores.mentions.correct
    assert counts["split"] <= scores.muc.in_key - scores.muc.recalled
    mirrored = diff(response, key).counts
    assert (counts["split"], counts["span"]) == (mirrored["merged"], mirrored["span"])
