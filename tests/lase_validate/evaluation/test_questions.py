from grewrules.reading.blocks import CHUNK_BYTES, read_blocks
from grewrules.reading.sources import find_sources, source_of_sentences
from grewrules.reading.workers import map_chunks
from lase_validate.evaluation.paper.questions import Questionnaire
from lase_validate.rulebooks.labels import read_labels

from support import SHARED, needs_shared, sentence


def questions_about(sources):
    questions = Questionnaire()
    for chunk in map_chunks(lambda chunk: chunk, read_blocks(sources)):
        questions.add(chunk)
    return list(questions)


def test_ten_pairs_are_drawn_from_the_whole_treebank():
    common = sentence("casa NOUN Gender=Fem 0 root", "rojo ADJ Gender=Masc 1 amod")
    rare = sentence("la DET Gender=Fem 2 det", "casa NOUN Gender=Fem 0 root")
    copies = 3 * CHUNK_BYTES // len(common)
    first, second = questions_about([source_of_sentences(common * copies + rare)])
    assert (first.triple, first.pairs) == (("amod", "NOUN", "ADJ"), copies)
    lines = sorted({example.sentence.line for example in first.examples})
    assert len(lines) == 10
    assert lines[-1] - lines[0] > copies
    assert {example.labels for example in first.examples} == {("Fem", "Masc")}
    assert [[word.form for word in example.words] for example in second.examples] == [
        ["casa", "la"]
    ]


@needs_shared
def test_greek_gets_the_questions_that_the_papers_expert_got():
    asked = read_labels(SHARED / "paper" / "el_gdt-expert-labels.tsv")
    sources = find_sources([SHARED / "paper" / "el_gdt-sud-train.conllu.xz"])
    ours = {(question.feature, question.triple) for question in questions_about(sources)}
    assert ours == set(asked)
