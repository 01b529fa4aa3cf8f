"""One small story in every format, and ways to look at what was read."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation import Annotation, linking, marking

STORY_CHAINS = [["Zoë Lind", "She"], ["the mill", "its"], ["its wheel"]]


def tabbed(text):
    """Columns are easier to read here with spaces between them."""
    lines = [line.strip() for line in text.strip().split("\n")]
    return "".join((line if line[:1] == "#" else "\t".join(line.split())) + "\n" for line in lines)


CONLL = tabbed("""
    #begin document (mill); part 000
    mill 0 0 Zoë NNP (S(NP* - - - Narrator (PERSON* (7
    mill 0 1 Lind NNP *) - - - Narrator *) 7)
    mill 0 2 bought VBD (VP* buy - - Narrator * -
    mill 0 3 the DT (NP* - - - Narrator * (3
    mill 0 4 mill NN *)) - - - Narrator * 3)
    mill 0 5 . . *) - - - Narrator * -

    mill 0 0 She PRP (S(NP*) - - - Bo * (7)
    mill 0 1 mended VBD (VP* mend - - Bo * -
    mill 0 2 its PRP$ (NP* - - - Bo * (5|(3)
    mill 0 3 wheel NN *)) - - - Bo * 5)
    mill 0 4 . . *) - - - Bo * -

    #end document
""")

CONLLU = (
    tabbed("""
    # newdoc id = mill
    # global.Entity = eid-etype-head-other
    # sent_id = mill-1
    # text = Zoë Lind bought the mill.
    1 Zoë Zoë PROPN NNP Number=Sing 3 nsubj _ Entity=(e7-person-1-infstat:new
    2 Lind Lind PROPN NNP Number=Sing 1 flat _ Entity=e7)
    3 bought buy VERB VBD _ 0 root _ Gloss=acquired
    4 the the DET DT _ 5 det _ Entity=(e3-place-2
    5 mill mill NOUN NN Number=Sing 3 obj _ Entity=e3)|SpaceAfter=No
    6 . . PUNCT . _ 3 punct _ _

    # sent_id = mill-2
    # speaker = Bo
    # text = She mended its wheel.
    1 She she PRON PRP _ 2 nsubj _ Entity=(e7-person-1)
    2 mended mend VERB VBD _ 0 root _ _
    3 its its PRON PRP$ Poss=Yes 4 nmod:poss _ Bridge=e3<e5:part|Entity=(e5-object-2(e3-place-1)
    4 wheel wheel NOUN NN _ 2 obj _ Entity=e5)|SpaceAfter=No
    5 . . PUNCT . _ 2 punct _ _
""")
    + "\n"
)

JSONLINES = (
    '{"doc_key": "mill", "sentences": [["Zoë", "Lind", "bought", "the", "mill", "."], '
    '["She", "mended", "its", "wheel", "."]], "genre": "nw", '
    '"clusters": [[[0, 1], [6, 6]], [[3, 4], [8, 8]], [[8, 9]]]}\n'
)

TEXT = "Zoë Lind bought the mill.\nShe mended its wheel.\n"
BRAT = """\
T1\tPerson 0 8\tZoë Lind
T2\tPlace 16 24\tthe mill
T3\tPerson 26 29\tShe
T4\tPlace 37 40\tits
T5\tObject 37 46\tits wheel
R1\tCoreference Arg1:T3 Arg2:T1
*\tAlias T2 T4
R2\tOwns Arg1:T3 Arg2:T5
A1\tNumber T5 Singular
#1\tAnnotatorNotes R2\tnot certain
"""

WEBANNO = tabbed("""
    #FORMAT=WebAnno TSV 3.3
    #T_SP=webanno.custom.Tag|value
    #T_CH=webanno.custom.CoreferenceLink|referenceType|referenceRelation


    #Text=Zoë Lind bought the mill.
    1-1 0-3 Zoë NNP person[1] *->1-1
    1-2 4-8 Lind NNP person[1] *->1-1
    1-3 9-15 bought VBD _ _
    1-4 16-19 the DT *[2] *->2-1
    1-5 20-24 mill NN *[2] *->2-1
    1-6 24-25 . . _ _

    #Text=She mended its wheel.
    2-1 26-29 She PRP person[1] *->1-2
    2-2 30-36 mended VBD _ _
    2-3 37-40 its PRP$ *[2]|*[3] *->2-2|*->3-1
    2-4 41-46 wheel NN *[3] *->3-1
    2-5 46-47 . . _ _
""")

WEBANNO_RELATIONS = tabbed("""
    #FORMAT=WebAnno TSV 3.2
    #T_SP=webanno.custom.Referent|entity|identity
    #T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent


    #Text=Zoë Lind bought the mill.
    1-1 0-3 Zoë person[1] Zoë_Lind[1] ana 2-1[0_1]
    1-2 4-8 Lind person[1] Zoë_Lind[1] _ _
    1-3 9-15 bought _ _ _ _
    1-4 16-19 the place[2] _ ana|bridge:part 2-3[4_2]|2-3[3_2]
    1-5 20-24 mill place[2] _ _ _
    1-6 24-25 . _ _ _ _

    #Text=She mended its wheel.
    2-1 26-29 She person Zoë_Lind _ _
    2-2 30-36 mended _ _ _ _
    2-3 37-40 its object[3]|place[4] _ _ _
    2-4 41-46 wheel object[3] _ _ _
    2-5 46-47 . _ _ _ _
""")

_WORDS = ["Zoë", "Lind", "bought", "the", "mill", ".", "She", "mended", "its", "wheel", "."]
MMAX = {
    "mill.mmax": "<mmax_project><words>mill_words.xml</words></mmax_project>\n",
    "Basedata/mill_words.xml": '<?xml version="1.0"?>\n<!DOCTYPE words SYSTEM "w.dtd">\n<words>\n'
    + "".join(f'<word id="word_{n}">{word}</word>\n' for n, word in enumerate(_WORDS, 1))
    + "</words>\n",
    "Markables/mill_coref_level.xml": """<markables>
<markable id="markable_1" span="word_1..word_2" coref_class="set_1"/>
<markable id="markable_2" span="word_4..word_5" coref_class="set_2"/>
<markable id="markable_3" span="word_7" coref_class="set_1"/>
<markable id="markable_4" span="word_9" coref_class="set_2"/>
<markable id="markable_5" span="word_9..word_10" coref_class="empty"/>
</markables>
""",
}

OFFSETS = [[[0, 8], [26, 29]], [[16, 24], [37, 40]], [[37, 46]]]
_RANGES = [[[0, 1], [6, 6]], [[3, 4], [8, 8]], [[8, 9]]]
_SLICES = [[[first, last + 1] for first, last in cluster] for cluster in _RANGES]
_STRINGS = [[TEXT[start:end] for start, end in cluster] for cluster in OFFSETS]
JSON_DIALECTS = {
    "preco": {
        "id": "mill",
        "sentences": [_WORDS[:6], [" "], _WORDS[6:]],
        "mention_clusters": [[[0, 0, 2], [2, 0, 1]], [[0, 3, 5], [2, 2, 3]], [[2, 2, 4]]],
    },
    "spanbert": {
        "sentences": [["[CLS]", "Zoë", "Lin", "##d", *_WORDS[2:], "[SEP]"]],
        "speakers": [["[SPL]", *["Al"] * 7, *["Bo"] * 5, "[SPL]"]],
        "subtoken_map": [0, 0, 1, *range(1, 11), 10],
        "sentence_map": [0] * 8 + [1] * 6,
        "clusters": [[[1, 3], [8, 8]], [[5, 6], [10, 10]], [[10, 11]]],
    },
    "wl-coref": {
        "cased_words": _WORDS,
        "sent_id": [0] * 6 + [1] * 5,
        "speaker": ["Al"] * 6 + ["Bo"] * 5,
        "span_clusters": _SLICES,
    },
    "maverick": {"tokens": [*_WORDS, "\n"], "clusters_token_offsets": _RANGES},
    "allennlp": {"document": _WORDS, "clusters": _RANGES, "top_spans": []},
    "words": {"text": TEXT, "tokens": _WORDS, "clusters": _RANGES},
    "corenlp": {
        "sentences": [{"tokens": [{"word": w} for w in s]} for s in (_WORDS[:6], _WORDS[6:])],
        "corefs": {
            str(number): [
                {"sentNum": a // 6 + 1, "startIndex": a % 6 + 1, "endIndex": b % 6 + 1}
                | {"type": "PROPER", "number": "SINGULAR", "gender": "UNKNOWN"}
                for a, b in cluster
            ]
            for number, cluster in enumerate(_SLICES)
        },
    },
    "fastcoref": {"text": TEXT, "clusters": OFFSETS, "clusters_strings": _STRINGS},
    "fastcoref-words": {"text": _WORDS, "clusters": _SLICES},
}

_XMI = """<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
  xmlns:t="http:///{}.ecore">
  <cas:NULL xmi:id="0"/>
{}
  <cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="{}"/>
  <cas:View sofa="1" members="{}"/>
</xmi:XMI>
"""


def xmi(package, records, text=TEXT):
    """Each record is a type, an id, a span or none, and more features."""
    lines = []
    for type, id, span, features in records:
        place = f'sofa="1" begin="{span[0]}" end="{span[1]}" ' if span else ""
        ending = f"</t:{type}>" if features.endswith(">") else "/>"
        lines.append(f'  <t:{type} xmi:id="{id}" {place}{features}{ending}')
    members = " ".join(str(id) for _, id, *_ in records)
    return _XMI.format(package, "\n".join(lines), text.replace("\n", "&#10;"), members)


(_ZOE, _SHE), (_MILL, _ITS), (_WHEEL,) = OFFSETS
XMI_CHAINS = xmi(
    "de/tudarmstadt/ukp/dkpro/core/api/coref/type",
    [
        ("CoreferenceLink", 2, _ZOE, 'next="3" referenceType="person" referenceRelation="ana"'),
        ("CoreferenceLink", 3, _SHE, ""),
        ("CoreferenceLink", 4, _MILL, 'next="5"'),
        ("CoreferenceLink", 5, _ITS, ""),
        ("CoreferenceLink", 6, _WHEEL, ""),
        *(("CoreferenceChain", 5 + id, None, f'sofa="1" first="{id}"') for id in (2, 4, 6)),
    ],
)
XMI_RELATIONS = xmi(
    "webanno/custom",
    [
        ("Referent", 2, _ZOE, 'entity="person" identity="Zoë" role="subject"'),
        ("Referent", 3, _SHE, 'entity="person"'),
        ("Referent", 4, _MILL, 'entity="place"'),
        ("Referent", 5, _ITS, ""),
        ("Referent", 6, _WHEEL, ""),
        ("Link", 7, _ZOE, 'Governor="3" Dependent="2" label="coref"'),
        ("Link", 8, _MILL, 'Governor="5" Dependent="4" label="coref"'),
        ("Link", 9, _MILL, 'Governor="6" Dependent="4" label="bridge:part"'),
        ("Tag", 10, _ZOE, 'value="NNP"'),
    ],
)
_ENTITIES = [
    ("Entity", 2, None, 'Label="Zoë" Color="-1" Key="z"'),
    ("Entity", 3, None, 'Label="mill"><Flags>Generic</Flags>'),
    ("Entity", 4, None, 'Label="wheel"'),
]
_MARKED = [(_ZOE, 2), (_SHE, 2), (_MILL, 3), (_ITS, 3), (_WHEEL, 4)]
COREF_ANNOTATOR_1 = xmi(
    "de/unistuttgart/ims/coref/annotator/api/v1",
    _ENTITIES + [("Mention", n, span, f'Entity="{e}"') for n, (span, e) in enumerate(_MARKED, 5)],
)
COREF_ANNOTATOR_2 = xmi(
    "de/unistuttgart/ims/coref/annotator/api/v2",
    _ENTITIES
    + [("Mention", n, None, f'Entity="{e}" Surface="1{n}"') for n, (_, e) in enumerate(_MARKED, 5)]
    + [("MentionSurface", f"1{n}", s, f'Mention="{n}"') for n, (s, _) in enumerate(_MARKED, 5)],
)

MUC = """<DOC>
<DOCNO> mill </DOCNO>
<DD> 07/30/87 </DD>
<TXT>
<p>
<COREF ID="1" MIN="Lind">Zoë Lind</COREF> bought <COREF ID="2">the
mill</COREF>.
<COREF ID="3" TYPE="IDENT" REF="1" STATUS="OPT">She</COREF> mended
<COREF ID="4"><COREF ID="5" TYPE="IDENT" REF="2">its</COREF> wheel</COREF>.
</p>
</TXT>
</DOC>
"""
ONTONOTES = """<DOC DOCNO="nw/mill@0001@wsj@nw@en@on">
<TEXT PARTNO="000">
<COREF ID="7" TYPE="IDENT">Zoë Lind</COREF> bought <COREF ID="3" TYPE="IDENT">the mill *-1</COREF> .
<COREF ID="7" TYPE="IDENT">She</COREF> *PRO* mended 0 <COREF ID="5" TYPE="IDENT"><COREF ID="3"
TYPE="IDENT">its</COREF> wheel</COREF> *T*-2 .
</TEXT>
</DOC>
"""
SACR = """#textid:mill

{Zoë_Lind:kind="a name",head=1 Zoë Lind} bought {M2 the mill}.
{Zoë_Lind She} mended {M3 {M2 its} wheel}.

#COLOR:M2=hsl(25, 100%, 80%)

#TOKENIZATION-TYPE:1
"""
TEI = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader><title>Mill</title><listPerson>
    <person xml:id="zl">
      <persName><forename>Zoë</forename><surname>Lind</surname></persName></person>
  </listPerson></teiHeader>
  <text><body>
    <p><persName ref="#zl">Zoë
      Lind</persName> bought <rs xml:id="m" type="place">the mill</rs>.<note>In 1901.</note></p>
    <sp who="#zl"><l><rs ref="#zl" role="subject">She</rs> men<lb break="no"/>
      ded <rs key="the wheel"><rs corresp="#m">its</rs> <choice>
        <sic>weel</sic> <corr>wheel</corr></choice></rs>.</l></sp>
  </body></text>
</TEI>
"""
_EDGES = [(0, 3), (4, 8), (9, 15), (16, 19), (20, 24), (24, 25)]
_EDGES += [(26, 29), (30, 36), (37, 40), (41, 46), (46, 47)]
BOOKNLP = {
    "mill.entities": tabbed("""
        COREF start_token end_token prop cat text
        1 0 1 PROP PER Zoë_Lind
        2 3 4 NOM FAC the_mill
        1 6 6 PRON PER She
        2 8 8 PRON FAC its
        -1 8 9 NOM FAC its_wheel
    """),
    "mill.tokens": tabbed(
        "paragraph_ID sentence_ID token_ID_within_document word byte_onset byte_offset\n"
        + "".join(f"0 {n // 6} {n} {_WORDS[n]} {a} {b}\n" for n, (a, b) in enumerate(_EDGES))
    ),
}
CONLLUA = """# global.columns = ID FORM IDENTITY BRIDGING NOM_SEM
# newdoc id = mill
1   Zoë     (EntityID=1|MarkableID=m1|Min=1,2|SemType=dn  _  (MarkableID=m1|Entity_Type=person
2   Lind    )  _  )
3   bought  _  _  _
4   the     (EntityID=2|MarkableID=m2|Min=5  _  _
5   mill    )  _  _
6   .       _  _  _

7   She     (EntityID=1|MarkableID=m3)  _  _
8   mended  _  _  _
9   its     (EntityID=3|MarkableID=m4(EntityID=2)  (MarkableID=m4|Rel=poss|MentionAnchor=m2  _
10  wheel   )  )  _
11  .       _  _  _
"""
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    'mill\t"Zoë Lind" met Bo. She rowed.\tShe\t19\tZoë Lind\t1\tTRUE\tBo\t15\tFALSE\n'
)

# Those that are read and not written, or that hold less than a test of writing back asks for.
OTHER_STORIES = {
    "muc": {"mill.sgml": MUC},
    "ontonotes": {"mill.coref": ONTONOTES},
    "sacr": {"mill.sacr": SACR},
    "tei": {"mill.xml": TEI},
    "booknlp": BOOKNLP,
    "conllua": {"mill.conllua": CONLLUA},
    "coref-annotator-1": {"mill.xmi": COREF_ANNOTATOR_1},
    "coref-annotator-2": {"mill.xmi": COREF_ANNOTATOR_2},
}
STORIES = {
    "xmi": {"mill.xmi": XMI_CHAINS},
    "xmi-relations": {"mill.xmi": XMI_RELATIONS},
    "json": {"mill.json": json.dumps({"text": TEXT, "entities": OFFSETS, "includes": [[]] * 3})},
    "conll": {"mill.conll": CONLL},
    "conllu": {"mill.conllu": CONLLU},
    "jsonlines": {"mill.jsonlines": JSONLINES},
    "brat": {"mill.ann": BRAT, "mill.txt": TEXT},
    "webanno": {"mill.tsv": WEBANNO},
    "webanno-relations": {"mill.tsv": WEBANNO_RELATIONS},
    "mmax": MMAX,
}


def save(folder: Path, files, encoding="utf-8") -> Path:
    """Returns the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode(encoding))
    return folder / next(iter(files))


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def load(folder, files):
    (snapshot,) = formats.read(save(folder, files))
    return snapshot


def chains(snapshot):
    wording = {mention.id: snapshot.document.wording(mention) for mention in snapshot.mentions}
    return [[wording[id] for id in entity.mentions] for entity in snapshot.entities]


def problems(snapshot):
    return [(problem.line, problem.message) for problem in snapshot.problems]


class Editor:
    """Edits a snapshot through the engine. Mentions are named by their words."""

    def __init__(self, snapshot):
        self._document, self.annotation = snapshot.document, Annotation.imported(snapshot)

    def span(self, words):
        start = self._document.text.index(words)
        return start, start + len(words)

    def id(self, words):
        return next(m.id for m in self.snapshot.mentions if self._document.wording(m) == words)

    def do(self, change, *arguments):
        with self.annotation.action("edit"):
            change(self.annotation, *arguments)
        return self

    def add(self, *parts, to=None):
        self.do(marking.add, tuple(map(self.span, parts)))
        words = " … ".join(" ".join(part.split()) for part in parts)
        return self.move(words, to) if to else self.do(linking.new_entity, self.id(words))

    def move(self, words, to):
        return self.do(linking.pick, self.id(words), self.id(to))

    def delete(self, words):
        return self.do(marking.delete, self.id(words))

    def resize(self, words, new):
        return self.do(marking.resize, self.id(words), (self.span(new),))

    def judge(self, a, b, same):
        return self.do(linking.judge, self.id(a), self.id(b), same)

    @property
    def snapshot(self):
        return self.annotation.snapshot(self._document)


def exported(snapshot, path):
    """The text of the file, and what the export had to say."""
    notes = formats.write([snapshot], path, overwrite=True)
    return path.read_bytes().decode(), [note.message for note in notes]


def udapi_document(path):
    """Udapi does not close a file that it opens itself."""
    from udapi import Document

    document = Document()
    document.from_conllu_string(path.read_text(encoding="utf-8"))
    return document


@cache
def _validator():
    from udtools import Validator

    return Validator(lang="ud", level=2, check_coref=True, output=None)


def validator_errors(path):
    """What `udvalidate --level 2 --coref` finds."""
    incidents = _validator().validate_files([str(path)]).error_tracker
    return [f"{each.testid}: {each.message}" for each in incidents if each.is_error()]


def changed_lines(before, after):
    """The lines that are new, with spaces for tabs."""
    known = set(before.split("\n"))
    return [" ".join(line.split()) for line in after.split("\n") if line not in known]
