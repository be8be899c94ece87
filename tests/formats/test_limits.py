"""Small input takes small resources. A process with little memory reads it."""

import gzip
import io
import subprocess
import sys
import zipfile
from unittest.mock import Mock

import openpyxl
import pytest

from recommender import Paper
from recommender.papers.duplicates import merging
from tests.helpers import ROOT, add, read, titles, workspace_of

READER = """
import resource, sys
from recommender import read_papers
import openpyxl

with open("/proc/self/statm") as sizes:
    at_rest = int(sizes.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (at_rest + 300 * 10**6,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    result = read_papers(path)
    print(len(result.records), *(problem.message for problem in result.problems))
"""


def doubling_strings(times, uses=1):
    strings = (f"@string{{a{n + 1}=a{n}#a{n}}}\n" for n in range(times))
    entries = (f"@article{{k{n}, title=a{times}}}\n" for n in range(uses))
    return "".join(['@string{a0="owl owl "}\n', *strings, *entries]).encode()


def workbook_with_a_cell_in(row, sheets=1):
    workbook = openpyxl.Workbook()
    for sheet in [workbook.active, *(workbook.create_sheet() for _ in range(sheets - 1))]:
        sheet["A1"], sheet["A77"] = "Title", "Owls at Night"
    workbook.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(new := io.BytesIO(), "w") as archive:
        for name in old.namelist():
            archive.writestr(name, old.read(name).replace(b'77"', b'%d"' % row))
    return new.getvalue()


def packed_commas(megabytes, header=b""):
    return gzip.compress(header) + gzip.compress(b"," * 10**7) * (megabytes // 10)


CASES = {
    "strings": (lambda times: doubling_strings(27 * times), "0 The @string abbreviations"),
    "strings in use": (lambda times: doubling_strings(12, 30 * times), "0 The @string"),
    "far row": (lambda times: workbook_with_a_cell_in(2 * 10**9 * times), "0 The workbook has a"),
    "last rows": (lambda times: workbook_with_a_cell_in(2**20, 5 * times), "0 The file has more"),
    "commas": (lambda times: packed_commas(20 * times), "0 Unpacked"),
    "under a header": (lambda times: packed_commas(20 * times, b"title,year\n"), "0 Unpacked"),
    "wide header": (lambda times: b"title,year" + b"," * 5000 + b"\nOwls" * 1500 * times, "15"),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize("case", CASES)
def test_it_is_answered_or_refused_at_its_own_size_and_ten_times_that(tmp_path, case):
    make, answer = CASES[case]
    for times in (1, 10):
        (tmp_path / str(times)).write_bytes(make(times))
    command = [sys.executable, "-c", READER, tmp_path / "1", tmp_path / "10"]
    answers = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert [found[: len(answer)] for found in answers] == [answer] * 2


def test_a_file_of_repeats_is_not_compared_row_by_row_with_itself(library, monkeypatch):
    compared = Mock(wraps=merging.conflict)
    monkeypatch.setattr(merging, "conflict", compared)
    repeats = [Paper(str(number), "Owls Hunt at Night") for number in range(300)]
    for name in ("first", "second"):
        add(library, repeats, name)
    assert len(workspace_of(library).papers) == 1 and compared.call_count < 10


def test_what_people_really_save_is_within_the_limits():
    assert titles(read(doubling_strings(1))) == ["owl owl owl owl"]
    assert titles(read(workbook_with_a_cell_in(2**20))) == ["Owls at Night"]
    to_the_last_column = "".join(f"{row}{',' * 16_382}\n" for row in ("title,year", "Owls,2020"))
    assert titles(read(to_the_last_column)) == ["Owls"]
