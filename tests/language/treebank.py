"""Tiny treebanks, written as `word/TAG/label/head[/features]` with heads counted from 1."""


def conllu(*sentences):
    blocks = []
    for sentence in sentences:
        rows = []
        for number, entry in enumerate(sentence.split(), 1):
            word, tag, label, head, features, *_ = [*entry.split("/"), "_"]
            columns = (number, word, word.lower(), tag, "_", features, head, label, "_", "_")
            rows.append("\t".join(map(str, columns)) + "\n")
        blocks.append("".join(rows) + "\n")
    return "".join(blocks)


def clause(subject, verb, thing):
    return (
        f"the/DET/det/2 {subject}/NOUN/nsubj/3 {verb}/VERB/root/0 "
        f"the/DET/det/5 {thing}/NOUN/obj/3 ./PUNCT/punct/3"
    )
