"""brat, CoNLL and WebAnno TSV. The same spans give the same F1 in each: twice the matches over all the spans."""

import json

import pytest
from writers import zipped

import agreement

TEXTS = ["Ana María Ruiz flew 😊 to New York", "Bo Li met Cy", "# nothing here", "Rome and Oslo"]
# First token, last token and label.
SPANS = {
    "ana": [[(0, 2, "PER"), (6, 7, "LOC")], [(0, 0, "PER"), (1, 1, "PER")], [], [(0, 0, "LOC"), (2, 2, "LOC")]],
    "bo": [[(0, 2, "PER"), (6, 7, "LOC")], [(0, 1, "PER")], [(1, 1, "ORG")], [(0, 0, "ORG"), (2, 2, "LOC")]],
}
F1 = pytest.approx(2 * 3 / (6 + 6))
NAMED_ENTITY = "#FORMAT=WebAnno TSV 3.3\n#T_SP=de.tudarmstadt.NamedEntity|identifier|value\n\n\n"


def place(text, first, last):
    words = text.split()
    end = len(" ".join(words[: last + 1]))
    return end - len(" ".join(words[first : last + 1])), end


def standoff(text, spans):
    places = [(label, *place(text, first, last)) for first, last, label in spans]
    return "".join(f"T{n}\t{label} {start} {end}\t{text[start:end]}\n" for n, (label, start, end) in enumerate(places))


def brat(name="doc{}"):
    files = {}
    for person, own in SPANS.items():
        for number, (text, spans) in enumerate(zip(TEXTS, own, strict=True)):
            stem = f"{person}/{name.format(number)}"
            files |= {f"{stem}.txt": text + "\n", f"{stem}.ann": standoff(text, spans)}
    return files


def conll(person, letters="BIIB", line="{word}\t{tag}\n"):
    """`letters` are for a span's first, middle, last and only token."""
    sentences = []
    for text, spans in zip(TEXTS, SPANS[person], strict=True):
        tags = ["O"] * len(text.split())
        for first, last, label in spans:
            marks = letters[3] if first == last else letters[0] + letters[1] * (last - first - 1) + letters[2]
            tags[first : last + 1] = [f"{mark}-{label}" for mark in marks]
        pairs = enumerate(zip(text.split(), tags, strict=True), 1)
        sentences.append("".join(line.format(n=n, word=word, tag=tag) for n, (word, tag) in pairs))
    return "\n".join(sentences)


def tsv(text, spans):
    lines = [f"#Text={text}"]
    for position, word in enumerate(text.split()):
        start, end = (len(text[:offset].encode("utf-16-le")) // 2 for offset in place(text, position, position))
        cells = "_\t_"
        for number, (first, last, label) in enumerate(spans, 1):
            if first <= position <= last:
                cells = f"*\t{label}" if first == last else f"*[{number}]\t{label}[{number}]"
        lines.append(f"1-{position + 1}\t{start}-{end}\t{word}\t{cells}\t")
    return NAMED_ENTITY + "\n".join(lines) + "\n"


def webanno(path):
    return {
        path.format(person=person, n=number): tsv(text, spans)
        for person, own in SPANS.items()
        for number, (text, spans) in enumerate(zip(TEXTS, own, strict=True))
    }


def each(name, **options):
    return {name.format(person): conll(person, **options) for person in SPANS}


LAYOUTS = {
    "brat": brat(),
    "brat with names like rounds": brat("news_part{}"),
    "brat with one name in several folders": brat("topic{}/doc"),
    "bio": each("{}.conll"),
    "bioes": each("{}.txt", letters="BIES"),
    "bilou": each("{0}/{0}.tsv", letters="BILU"),
    "two schemes": {"ana.conll": conll("ana"), "bo.iob": conll("bo", "BMES", "{word} -X- _ {tag}\r\n")},
    "numbered tokens": {"ana.conll": conll("ana"), "bo.conll": conll("bo", line="{n}\t{word}\t{tag}\t-\n")},
    "comments": {"ana.conll": "-DOCSTART- O\n\n" + conll("ana"), "bo.conll": "# id = O\n" + conll("bo")},
    "an extra sentence": {"ana.conll": "More O\n\n" + conll("ana"), "bo.conll": conll("bo")},
    "webanno": webanno("{person}/doc{n}.tsv"),
    "inception": webanno("annotation/doc{n}.txt/{person}.tsv")
    | {
        "exportedproject.json": "{}",
        "source/doc0.tsv": tsv(TEXTS[0], []),
        "annotation/doc0.txt/INITIAL_CAS.tsv": tsv(TEXTS[0], []),
        "curation/doc0.txt/CURATION_USER.tsv": tsv(TEXTS[0], []),
    },
}


def f1(study):
    return agreement.coefficient(study, "span_f1_exact").value


def marks(path, question):
    """The first answer to a question, as it was read."""
    ledger = agreement.ledger(path)
    return json.loads(ledger.loc[ledger["question"] == question, "answer"].iloc[0])


def quotations(path, question):
    return [(mark["label"], mark["text"]) for mark in marks(path, question)]


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_figure(folder, save, layout, is_zipped):
    study = agreement.read(save(zipped(LAYOUTS[layout]), "all.zip") if is_zipped else folder(LAYOUTS[layout]))
    assert f1(study) == F1
    assert list(study.annotators) == ["ana", "bo"]
    assert not any("do not fit" in warning for warning in study.warnings)


def test_two_formats_are_matched_by_text_on_request(folder):
    files = {name: file for name, file in brat().items() if name.startswith("ana")} | {"bo.conll": conll("bo")}
    study = agreement.read(folder(files), join=["text"])
    assert f1(study) == F1
    assert list(study.annotators) == ["ana", "bo"]


def test_a_default_login_keeps_its_name(folder):
    files = {name.replace("bo/", "admin/"): file for name, file in brat("news_part{}").items()}
    files = {name.replace("news_part3", "blog_part1"): file for name, file in files.items()}
    assert list(agreement.read(folder(files)).annotators) == ["admin", "ana"]


@pytest.mark.parametrize(
    ("text", "start"), [("One\r\nRome", 5), ("One\r\nRome", 4), ("One\nRome", 5), ("\ufeffOne\nRome", 5)]
)
def test_brat_texts_that_were_saved_otherwise(folder, text, start):
    files = {"ana/a.txt": "One\nRome", "ana/a.ann": "T1\tLOC 4 8\tRome"}
    files |= {"bo/a.txt": text, "bo/a.ann": f"T1\tLOC {start} {start + 4}\tRome\r\n"}
    assert f1(agreement.read(folder(files))) == 1


def test_other_tokens_and_other_texts(folder):
    files = {
        "ana.conll": "do O\nn't O\nRome B-LOC\n\nCafé B-ORG\n",
        "bo.conll": "don't O\nRome B-LOC\n\nCafè O\n",
    }
    study = agreement.read(folder(files))
    assert f1(study) == 1
    assert any("text differs" in warning and "2 items" in warning for warning in study.warnings)


def test_brat_counts_what_it_does_not_measure(folder):
    files = brat()
    files["ana/doc3.ann"] += "T7\tLOC 0 4;9 13\tRome Oslo\nR1\tNear Arg1:T0 Arg2:T1\n*\tEquiv T0 T1\nA1\tOld T0\n"
    path = folder(files)
    study = agreement.read(path)
    assert f1(study) == F1
    assert any("discontinuous spans (1)" in warning for warning in study.warnings)
    assert any("empty .ann file" in warning for warning in study.warnings)
    ledger = agreement.ledger(path).query("status == 'not_measured'")
    counts = {row.question: len(json.loads(row.answer)) for row in ledger.itertuples()}
    assert counts == {"spans (discontinuous spans)": 1, "relations": 2, "attributes": 1}


def test_conll_tags_as_conlleval_reads_them(save):
    path = save("a B-NP I-X\nb I-NP I-X\nc O B-X\nd O I-Y\ne O E-Y\nf O I-Y\n", "ana.conll")
    assert quotations(path, "spans") == [("X", "a b"), ("X", "c"), ("Y", "d e"), ("Y", "f")]
    assert quotations(path, "column 2") == [("NP", "a b")]


@pytest.mark.parametrize("header", ["item\tana\tbo", "item\tA\tB", "#\tA_label\tB_label"])
def test_a_table_of_tokens_with_a_header_stays_a_table(save, header):
    rows = "".join(f"w{n}\t{tag}\t{tag}\n" for n, tag in enumerate(["O", "B-X", "I-X"] * 9))
    assert agreement.read(save(f"{header}\n{rows}", "tokens.tsv")).scale == "nominal"


def test_webanno_stacks_pieces_escapes_and_links(save):
    lines = [
        "#FORMAT=WebAnno TSV 3.2",
        "#T_SP=custom.Term|kind|ROLE_custom.Term:args_custom.Link|custom.Term",
        "#T_CH=custom.Coref|referenceRelation|referenceType",
        "#T_RL=custom.Link|value|BT_custom.Term",
        "",
        "#Text=😊s run",
        "1-1\t0-3\t😊s\tA[1]|x\\|y\\[2\\][2]\t_[1]|who;what[2]\t*|1-1;1-2\t*->1-1\tpr[1]\t_\t_",
        "1-1.1\t2-3\ts\tB\t_\t*\t_\t_\t_\t_",
        "1-2\t4-7\trun\tA[1]\t_[1]\t*\t*->1-1\tpr[1]\tof\t1-1[2_1]",
    ]
    path = save("\n".join(lines), "ana.tsv")
    assert quotations(path, "Term") == [("A", "😊s run"), ("x|y[2]", "😊s"), ("B", "s")]
    assert [len(marks(path, f"{layer} (relations)")) for layer in ("Term", "Coref", "Link")] == [2, 1, 1]


def test_a_layer_that_a_file_does_not_declare_is_unmarked(folder):
    bare = "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Rome\n1-1\t0-4\tRome\t\n"
    assert f1(agreement.read(folder({"ana.tsv": tsv("Rome", [(0, 0, "LOC")]), "bo.tsv": bare}))) == 0


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.ann": "T1\tX 0 2\tHi"}, r"a\.ann: brat keeps its text"),
        ({"a.ann": "T1\tX 0 2\tHo", "a.txt": "Hi Ho"}, "is not at that place"),
        ({"a.ann": "T1\tX 0 99", "a.txt": "Hi"}, "is not at that place"),
        ({"a.ann": "\nT1 X zero", "a.txt": "Hi"}, r"a\.ann: Line 2"),
        ({"a.conll": "a O\nb O\nc PER\n"}, "Line 3 has “PER”"),
        ({"a.conll": "a O\nb O\nc B-PER,B-LOC\n"}, "Line 3 has"),
        ({"a.conll": "a O\nb\n"}, "Line 2 has 1 column"),
        ({"a.conll": "a NN\n"}, "no column of tags"),
        ({"a.tsv": "#FORMAT=WebAnno TSV 3\n"}, "only versions 3.2 and 3.3"),
        ({"a.tsv": NAMED_ENTITY + "1-1\t0-2\tHi\t_"}, "Line 5 does not have the columns"),
        ({"a.tsv": NAMED_ENTITY + "1-1\t0-3\tHi\t_\t_"}, "offsets on line 5"),
        ({"CURATION_USER.tsv": tsv("Hi", [])}, "no annotator's own"),
    ],
)
def test_bad_input(folder, files, message):
    with pytest.raises(agreement.InputError, match=message):
        agreement.read(folder(files))
