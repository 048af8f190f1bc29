"""Raven's selection tables."""

import pytest
from outcomes import figure

import agreement

HEADER = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tSpecies"
ANA = [(0.5, 2.0, "wren"), (3.0, 4.5, "crow"), (6.0, 7.0, "wren")]
BO = [(6.1, 7.0, "wren"), (3.0, 4.5, "wren")]


def selections(marks, views=("Spectrogram 1",)):
    rows = [
        f"{number}\t{view}\t1\t{start}\t{end}\t{100 * start}\t4000.0\t{label}"
        for number, (start, end, label) in enumerate(marks, 1)
        for view in views
    ]
    return "\n".join([HEADER, *rows])


@pytest.mark.parametrize("path", ["{who}/rec{at}", "rec{at}_{who}"])
def test_a_file_is_a_recording_and_an_empty_one_an_answer(path, folder):
    work = {
        ("ana", 0): selections(ANA, ("Waveform 1", "Spectrogram 1")),
        ("bo", 0): selections(BO),
        ("ana", 1): selections(ANA),
        ("bo", 1): selections([]),
    }
    files = {f"{path.format(who=who, at=at)}.Table.1.selections.txt": own for (who, at), own in work.items()}
    study = agreement.read(folder(files))
    assert (study.name, study.annotators, list(study.items)) == ("Species", ("ana", "bo"), ["rec0", "rec1"])
    assert figure(study, "segment_f1") == 2 * 1 / (3 + 2 + 3)


def test_one_persons_numbered_recordings_are_not_compared(folder):
    files = {
        f"Recording_{day}/Recording_{day}_Segment_0{part}.Table.1.selections.txt": selections(ANA)
        for day in (1, 2)
        for part in (1, 2)
    }
    study = agreement.read(folder(files))
    assert (study.n_items, study.n_shared_items) == (4, 0)


def test_a_table_of_several_recordings_needs_its_columns_named(save):
    header, *rows = selections(ANA).splitlines()
    content = "\n".join([f"{header}\tBegin File", *(f"{row}\t{at}.wav" for at, row in enumerate(rows))])
    with pytest.raises(agreement.InputError, match="several recordings"):
        agreement.read(save(content, "all.txt"))
