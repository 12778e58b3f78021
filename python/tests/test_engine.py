import _thread
import math
import multiprocessing
import pickle
import signal
import threading

import pytest

from alquerque import Engine, Game


def test_a_search_finds_the_win():
    game = Game("forced", fen="5/5/1b3/b4/w4 w")
    result = pickle.loads(pickle.dumps(Engine().search(game, depth=6)))
    assert (str(result.turn), result.score.win_in, result.score.value) == ("a1xa3xc3", 1, 1)
    assert float(result.score) == math.inf


def test_lines_come_best_first_among_the_turns_given():
    game = Game()
    result = Engine().search(game, depth=5, multipv=3, turns=["c2c3", "b2-c3"])
    assert {str(line.turns[0]) for line in result.lines} == {"c2-c3", "b2-c3"}
    assert result.score == result.lines[0].score >= result.lines[1].score
    assert result.turn == result.lines[0].turns[0]
    assert result.depth == 5


@pytest.mark.parametrize("limit", [{"depth": 0}, {"nodes": 1}, {"time": 0}, {"time": 0.01}])
@pytest.mark.parametrize("level", [1, 10])
def test_any_limit_gives_a_legal_turn(limit, level):
    game = Game("sholo-guti")
    assert Engine(level=level).search(game, **limit).turn in game.turns()


def test_other_threads_run_during_a_search_and_ctrl_c_stops_it():
    engine, game = Engine(), Game("codecup")
    # A shell's background job starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        engine.search(game, depth=100)
    assert engine.search(game, depth=2).turn in game.turns()


def test_tables_give_exact_values(tables):
    game = Game("forced", fen="5/3w1/1w3/5/2b2 w")
    assert set(Engine().turn_values(game).values()) == {None}
    assert max(Engine(tables=tables).turn_values(game).values()) == 1
    assert Engine(tables=tables).search(game, depth=1).score.value == 1
    assert (Engine().value(game), Engine(tables=tables).value(game)) == (None, 1)
    assert Engine(tables=tables).table_men("forced") == 4
    assert Engine().evaluate(game).centipoints > 0


@pytest.mark.parametrize(
    ("fen", "value", "word"),
    [
        ("5/w4/1b3/w4/5 w - 70 60", 1, "win"),
        ("5/w4/1b3/w4/5 w - 71 60", 0, "cursed-win"),
        ("5/5/5/b4/w4 w - 100 60", 0, "draw"),
    ],
)
def test_values_hold_under_the_limits(tables, fen, value, word):
    engine, game = Engine(tables=tables), Game("forced", fen=fen)
    score = pickle.loads(pickle.dumps(engine.exact_score(game)))
    assert (engine.value(game), score.value, score.word) == (value, value, word)
    assert max(engine.turn_values(game).values(), default=0) == value


def test_the_default_tables_are_found(run):
    run("tables", "build", "--variant", "forced", "--men", "2")
    assert [engine.table_men("forced") for engine in (Engine(), Engine(tables=False))] == [2, 0]


def exit_code_when_forked(work):
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    return child.exitcode


def test_threads_search_in_a_forked_process():
    engine = Engine(threads=2)
    assert exit_code_when_forked(lambda: engine.search(Game(), depth=6)) == 0


def test_an_engine_forked_in_mid_search_says_so():
    engine = Engine()

    def search_in_child():
        with pytest.raises(RuntimeError, match="forked"):
            engine.search(Game(), depth=1)

    searching = threading.Thread(target=lambda: engine.search(Game("codecup"), time=2))
    searching.start()
    searching.join(0.7)
    assert exit_code_when_forked(search_in_child) == 0
    searching.join()


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: Engine(level=11), "Level must be from 1 to 10"),
        (lambda: Engine(threads=-1), "threads cannot be -1"),
        (lambda: Engine(tables="absent"), "absent is not a folder"),
        (lambda: Engine(weights="absent"), "absent"),
        (lambda: Engine().search(Game()), "depth, nodes or time"),
        (lambda: Engine().search(Game(), depth=-1), "depth cannot be -1"),
        (lambda: Engine().search(Game(), time=math.nan), "time cannot be"),
        (lambda: Engine().search(Game(), depth=1, turns=["a1a2"]), "illegal"),
        (lambda: Engine().search(Game(), depth=1, turns=[]), "turns is empty"),
        (lambda: Engine().search(Game(fen="5/5/5/5/w4 b"), depth=1), "the game is over"),
    ],
)
def test_errors_name_their_cause(action, cause):
    with pytest.raises(ValueError, match=cause):
        action()
