import io
import pickle

import pytest

from alquerque import Game, pgn

TEXT = '[White "Åsa"] [Annotator "x"] [Annotator "y"] 1. c2-c3! {usual} (1. b2-c3) c4xc2 1-0\n'


def test_a_record_keeps_all_that_it_was_given():
    record = pickle.loads(pickle.dumps(pgn.parse(TEXT, "forced")))
    usual, other = record.root.variations
    assert (record.tags["White"], record.result) == ("Åsa", "1-0")
    assert (usual.comment, usual.nags, str(other.turn)) == ("usual", (1,), "b2-c3")
    assert record.main_line()[-1].parent == usual
    assert record.game().rule_set.name == "forced"
    assert '[Annotator "x"]\n[Annotator "y"]' in str(record)


def test_a_game_is_written_and_read_without_its_file(own_rules):
    game = Game(own_rules)
    game.play("c2-c3")
    record = pgn.Record(game, White='A "B"', Round=3)
    record.tags["Black"] = "C"
    record.result = "0-1"
    node = record.root.add_variation("b2c3")
    node.comment, node.nags = "rarer", [5]
    own_rules.unlink()
    again = pgn.parse(str(record))
    assert again.game() == game
    assert [again.tags[name] for name in ("White", "Black", "Round")] == ['A "B"', "C", "3"]
    assert "1. c2-c3 (1. b2-c3!? {rarer}) 0-1" in str(again)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_however_they_were_saved(encoding, tmp_path):
    path = tmp_path / "games.pgn"
    path.write_text(TEXT * 2, encoding, newline="\r\n")
    for file in (path, str(path), io.BytesIO(path.read_bytes()), io.StringIO("\ufeff" + TEXT * 2)):
        assert [record.tags["White"] for record in pgn.read(file)] == ["Åsa"] * 2


def test_one_bad_game_hides_no_other():
    bad = '[White "x"] 1. c2-c3 c4-c3 *\n'
    with pytest.warns(UserWarning, match="illegal.*left out") as caught:
        assert len(list(pgn.read(io.StringIO(bad + TEXT + bad + TEXT + bad)))) == 2
    assert len(caught) == 3
    with pytest.raises(ValueError, match=r"line 1.*illegal"):
        list(pgn.read(io.StringIO(bad * 2)))


def test_letters_are_never_damaged():
    with pytest.raises(ValueError, match="line 1"):
        list(pgn.read(io.BytesIO(TEXT.encode("latin-1"))))
    with pytest.raises(ValueError, match="surrogates"):
        pgn.parse(TEXT.replace("Å", "\udcc5"))


def test_nothing_is_dropped_without_a_word():
    with pytest.warns(UserWarning, match="line 1"):
        pgn.parse('[FEN "5/5/5/b4/w4 w"] a1a3 0-1')
    with pytest.raises(ValueError, match=r"line 2.*illegal"):
        pgn.parse("1. c2-c3\nc4-c3 *")
    with pytest.raises(ValueError, match="2 games"):
        pgn.parse(TEXT * 2)
    for name in ("Result", 'a"] [b'):
        with pytest.raises(ValueError, match="tag"):
            str(pgn.Record(Game(), **{name: "1-0"}))
