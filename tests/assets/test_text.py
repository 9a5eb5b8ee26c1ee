import codecs
import csv
import io
import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from assets.text import as_csv, csv_heading, csv_numbers, decode_text

seeded = settings(max_examples=150, derandomize=True)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), max_size=30)
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
ACCENTS = bytes(range(128, 256)).decode("cp1252", "ignore")


@seeded
@given(texts)
@example("")
@example("Ã©")
@example("\x1b$B \x1b[31m \x1b(B")
@example("+/v8 +AGE-")
@example('<?xml version="1.0" encoding="cp1252"?>é')
@example("🏁 Сузука 鈴鹿 ⇘⛸")
def test_utf_8_always_comes_back_exactly(text):
    assert decode_text(text.encode()) == text
    assert decode_text(text.encode("utf-8-sig")) == text


@seeded
@given(texts, st.sampled_from(WIDE), st.sampled_from(["", "\ufeff"]))
def test_wide_encodings_are_read_in_either_order_with_or_without_a_mark(name, encoding, mark):
    text = json.dumps({"name": name}, ensure_ascii=False)
    assert decode_text((mark + text).encode(encoding)) == text


@pytest.mark.parametrize("form", ["{}", "Caf{}", '{{"name": "N{}rburg"}}', "# {}\nx,y\n1,2\n"])
def test_one_accent_in_windows_1252_is_read(form):
    for accent in ACCENTS:
        assert decode_text(form.format(accent).encode("cp1252")) == form.format(accent)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-32-be"])
def test_the_last_letter_of_a_large_file_counts(encoding):
    text = "1.2345,6.789\n" * 800_000 + "é€"
    is_same = decode_text(text.encode(encoding)) == text  # pytest would take minutes to show a difference
    assert is_same


def test_a_title_in_an_unknown_code_page_does_not_hide_the_numbers():
    assert decode_text("鈴鹿、\n1,2".encode("shift_jis")).endswith("\n1,2")


def test_a_known_code_page_is_used_unless_the_text_is_utf_8():
    for encoding in ("cp1251", "utf-8"):
        assert decode_text("<a>Сочи</a>".encode(encoding), ["windows-1251"]) == "<a>Сочи</a>"


@pytest.mark.parametrize("raw", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cut short".encode("utf-16")[:-1] + b"\0\1"])
def test_other_bytes_are_refused(raw):
    with pytest.raises(ValueError, match="not a text file"):
        decode_text(raw)


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), st.sampled_from(",;\t"))
@example("Zoë;=1+1;", ";")
@example(' =HYPERLINK("x")', ",")
def test_text_in_a_csv_stays_one_cell_and_is_no_formula_whatever_splits_it(name, delimiter):
    content = as_csv(["driver", "lap", "time_s"], [[name, 1.0, float("nan")]])
    assert content.isascii() or content.startswith(codecs.BOM_UTF8)
    _, cells = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    assert cells[0].startswith((name, f"'{name}"))
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in cells)
    assert content.endswith(b'",1,\n')


@seeded
@given(texts, st.lists(st.lists(st.floats(-1e9, 1e9) | st.just(float("nan")), min_size=1, max_size=4), max_size=4))
@example("null],[-0.0,\n", [[-0.0, -10.0, 100.0], [float("nan")], [0.001, -0.0004]])
def test_rows_of_numbers_are_written_quickly_as_they_would_be_slowly(label, rows):
    rows = [[round(number, 3) for number in row] for row in rows]
    quickly = csv_heading(["name"], [label] * len(rows)) + csv_numbers(label, rows, "wet")
    assert quickly == as_csv(["name"], [[label, *row, "wet"] for row in rows])
