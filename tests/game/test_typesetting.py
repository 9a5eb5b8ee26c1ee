"""Text in scripts that Roboto lacks."""

import threading

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import FRect

from game.fonts import font_file
from game.widgets import canvas, system_fonts, typesetting
from game.widgets.canvas import BODY, Canvas
from game.widgets.palette import TEXT
from game.widgets.system_fonts import waiting_for_fonts
from game.widgets.textfield import NO_FONT, TextField
from game.widgets.typesetting import can_show, runs_of, typeset

CANVAS = Canvas(pygame.Surface((1280, 720)))


@pytest.fixture(autouse=True)
def forget_fonts():
    """Some tests pretend that the computer has other fonts."""
    system_fonts._start_search.cache_clear()
    yield
    system_fonts._start_search.cache_clear()
    canvas._kept_lettering.cache_clear()


def ink(picture):
    return pygame.image.tobytes(picture.subsurface(picture.get_bounding_rect()), "RGBA")


def needs_a_font_for(text):
    if not can_show(text):
        pytest.skip(f"this computer has no font for {text}")


@pytest.mark.parametrize("name", ["さくら", "김민준", "علي", "किशोर"])
def test_a_name_is_not_drawn_as_boxes(name):
    needs_a_font_for(name)
    assert len({ink(typeset(letter, BODY, 24, TEXT, 0)) for letter in name}) == len(name)


@pytest.mark.parametrize("word", ["سسسس", "क्ष"])
def test_letters_are_joined_as_their_script_joins_them(word):
    needs_a_font_for(word)
    assert CANVAS.measure(word, 24) < 0.9 * sum(CANVAS.measure(letter, 24) for letter in word if letter.isalpha())


@pytest.mark.parametrize(
    ("line", "from_the_left"),
    [
        ("With مُحمد علي, 1:02", ["With ", "<علي", "< ", "<مُحمد", ", 1:02"]),
        ("علي2", ["2", "<علي"]),
        ("علي 1.5 نور", ["<نور", " 1.5 ", "<علي"]),
        ("علي and نور", ["<علي", " and ", "<نور"]),
        ("さくら 김", ["さくら", " ", "김"]),
    ],
)
def test_right_to_left_words_are_in_order_within_a_sentence(monkeypatch, line, from_the_left):
    monkeypatch.setattr(typesetting, "system_font", lambda letter, bold: "some font")
    assert ["<" * run.style.right_to_left + run.text for run in runs_of(line, BODY)] == from_the_left


def test_text_that_roboto_has_is_drawn_as_one_run_without_a_search():
    text = "AVATAR office “Zoë” — Жук, Ταύρος"
    picture = typeset(text, BODY, 20, TEXT, 0)
    assert ink(picture) == ink(pygame.Font(font_file(BODY), 20).render(text, True, TEXT))
    assert system_fonts._start_search.cache_info().currsize == 0


@given(st.text("ab 1.\n\0\u200bあ김عُ٢कि"), st.sampled_from([6, 15]))
def test_any_mixture_wraps_within_its_width(text, size):
    width, _ = CANVAS.extent(f"あ{text}あ", size, wrap=400)
    assert 0 < width <= 400


def test_a_frame_does_not_wait_for_a_slow_search_and_a_later_one_has_the_letters(monkeypatch):
    found = threading.Event()
    monkeypatch.setattr(system_fonts, "_search", lambda *_: found.wait(60) and str(font_file(BODY)))
    with waiting_for_fonts(0):
        early = CANVAS.measure("Go あ", 20)
        assert can_show("あ")
    found.set()
    assert CANVAS.measure("Go あ", 20) > early == CANVAS.measure("Go ", 20)


@pytest.mark.parametrize(("text", "warned"), [("Zoë", False), ("さくら", True)])
def test_with_no_font_a_field_says_so(window, monkeypatch, tmp_path, text, warned):
    (tmp_path / "damaged.ttf").write_text("not a font")
    monkeypatch.setattr(pygame.font, "get_fonts", lambda: ["damaged", "gone"])
    monkeypatch.setattr(pygame.font, "match_font", lambda family, bold: str(tmp_path / f"{family}.ttf"))
    shown = []
    monkeypatch.setattr(CANVAS, "text", lambda text, *_: shown.append(text))
    TextField(FRect(0, 0, 500, 50), text, 14).draw(CANVAS, True)
    assert (NO_FONT in shown) == warned
