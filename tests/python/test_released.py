"""What programs that were written against the first release rely on."""

import shutil
from pathlib import Path

import pytest

import plyline
from plyline import EngineError, InputError, Turn, engine_path
from support import line_count, mock, run


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("7/7/7/7/7/3X3", InputError),
        ("# a remark", InputError),
        ("7/7/7/7/7/3Q3 X", EngineError),
        ("7/7 X", EngineError),
        ("39", EngineError),
    ],
)
def test_bad_text_raises_what_it_did(engine, text, kind):
    with pytest.raises(kind):
        engine.set_position(text)


def test_letters_stay_letters_among_an_engines_moves(engine):
    engine.set_position("Dde")
    engine.move("c, 5", 0)
    engine.move("B")
    assert engine.moves == tuple("ddec50b")
    engine.undo()
    engine.set_option("Notation", "one")
    assert engine.moves == tuple("445361")
    assert Turn.at("dde").moves == tuple("334")
    assert "plays 4" in run("play --moves dde --p2 human", typed="q\n").stdout


def test_a_game_may_have_several_lines_or_no_moves(engine):
    with pytest.warns(UserWarning, match="one game") as warned:
        engine.set_position("3 3\n4 4\n")
    assert (engine.moves, warned[0].filename) == (tuple("3344"), __file__)
    engine.set_position("position moves ")
    assert str(engine.board()) == "7/7/7/7/7/7 X"


def test_a_mask_is_no_list_of_moves(engine):
    with pytest.raises(EngineError, match="no column True"):
        engine.set_position([True, False, True])


def test_every_public_name_is_there():
    assert all(getattr(plyline, name).__name__ == name for name in plyline.__all__)
    assert set(plyline.__all__) <= set(dir(plyline))
    assert not hasattr(plyline, "Setup")


def test_a_match_resumes_after_an_update_of_plyline_and_with_a_longer_log(monkeypatch):
    engine = Path(shutil.copy(engine_path(), ".")).resolve()
    monkeypatch.setenv("PLYLINE_ENGINE", str(engine))
    Path("mock.log").write_text("started\n")
    line = "match --depth 1 --out g --player 'plyline Hash=1' --player"
    run(line, f"{mock('plain')} Log=mock.log", "--games", 2)
    Path("mock.log").write_text("started\nagain\n")
    with engine.open("ab") as file:
        file.write(b"another build")
    said = run(line, f"{mock('plain')} Log=mock.log", "--games", 4).stderr
    assert "plyline Hash=1 has changed" in said and "--changed replay" in said
    assert line_count("g") == 4
