"""Tiny treebanks, in the notation of `builders.parsed`."""


def conllu(*sentences):
    blocks = []
    for sentence in sentences:
        rows = []
        for number, entry in enumerate(sentence.split(), 1):
            word, tag, head, label, features, *_ = [*entry.split("/"), "_"]
            columns = (number, word, word.lower(), tag, "_", features, head, label, "_", "_")
            rows.append("\t".join(map(str, columns)) + "\n")
        blocks.append("".join(rows) + "\n")
    return "".join(blocks)


def clause(subject, verb, thing):
    return (
        f"the/DET/2/det {subject}/NOUN/3/nsubj {verb}/VERB/0/root "
        f"the/DET/5/det {thing}/NOUN/3/obj ./PUNCT/3/punct"
    )
