//! The work that the page gives an engine.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::driver::{BestLine, Driver, Settings};
use super::wire::{self, Fault, GameText};
use crate::analysis::{Assessment, Finding, Look, advantage, review, score_text};
use crate::knowledge::Score;
use crate::protocol::Go;
use crate::rules::{Game, Position, RuleSet, Side, Turn};
use crate::tablebase::Value as Exact;

const FULL_STRENGTH: u8 = 10;
const BEST_LINES: u8 = 3;
/// Of the line that a review gives for an error.
const BETTER_TURNS: usize = 6;

/// For a turn in a game without a clock.
const TURN_TIME: Duration = Duration::from_secs(1);
/// Analysis ends by itself, so that a forgotten tab drains no battery.
const ANALYSIS_TIME: Duration = Duration::from_secs(60);
/// For each position of a review.
const REVIEW_TIME: Duration = Duration::from_millis(150);

/// For a turn in practice, of which the tables have settled all that matters.
const DEFENCE_TIME: Duration = Duration::from_millis(200);
/// A defence may look this much worse than the best, in hundredths of a man.
const DEFENCE_MARGIN: i32 = 30;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Job {
    /// Chooses `among` some turns or, if none is named, among all.
    Turn {
        game: GameText,
        level: u8,
        clock: Option<Times>,
        #[serde(default)]
        among: Vec<String>,
    },
    Analyse {
        game: GameText,
    },
    Review {
        game: GameText,
    },
    /// What the tables or the proof say of each turn.
    Outlook {
        game: GameText,
    },
    /// A turn that keeps the exact value. `chance` chooses among those that look about as good.
    Defend {
        game: GameText,
        chance: usize,
    },
    Stop,
}

/// In milliseconds.
#[derive(Deserialize)]
pub struct Times {
    white: u32,
    black: u32,
    increment: u32,
}

impl From<Times> for Go {
    fn from(Times { white, black, increment }: Times) -> Go {
        let time = |milliseconds: u32| Duration::from_millis(milliseconds.into());
        Go {
            times: [white, black].map(time).map(Some),
            increments: [time(increment); 2],
            ..Go::default()
        }
    }
}

pub fn run(
    job: Job,
    driver: &mut dyn Driver,
    report: &mut dyn FnMut(Value),
) -> anyhow::Result<Value> {
    JobRunner { driver, report }.run(job)
}

struct JobRunner<'a> {
    driver: &'a mut dyn Driver,
    report: &'a mut dyn FnMut(Value),
}

impl JobRunner<'_> {
    fn run(&mut self, job: Job) -> anyhow::Result<Value> {
        let answer = match job {
            Job::Turn { game, level, clock, among } => {
                ensure!((1..=FULL_STRENGTH).contains(&level), "there is no level {level}");
                let game = game.replay()?;
                let among = among.iter().map(|text| game.position().parse_turn(text));
                let turns = spelled(&among.collect::<Result<Vec<_>, _>>()?);
                let untimed = Go { move_time: Some(TURN_TIME), ..Go::default() };
                self.choose_turn(&game, level, &Go { turns, ..clock.map_or(untimed, Go::from) })
            }
            Job::Analyse { game } => self.analyse(&game.replay()?).map(|()| Value::Null),
            Job::Review { game } => self.review(&game.replay()?).map(|()| Value::Null),
            Job::Outlook { game } => self.outlook(&game.replay()?),
            Job::Defend { game, chance } => self.defend(&game.replay()?, chance),
            Job::Stop => Ok(Value::Null),
        };
        answer.map_err(|error| anyhow!("the engine {error:#}"))
    }

    fn choose_turn(&mut self, game: &Game, level: u8, go: &Go) -> anyhow::Result<Value> {
        let settings = Settings { level, ..full_strength(game) };
        Ok(self.driver.search(game, settings, go, &mut drop)?.to_string().into())
    }

    fn outlook(&mut self, game: &Game) -> anyhow::Result<Value> {
        let values = self.driver.exact_values(game, full_strength(game))?;
        let range = |&(turn, score): &(Turn, Score)| {
            let ends = [score.bounds().least, score.bounds().most];
            (turn.to_string(), json!(ends.map(|value| value.to_string())))
        };
        let turns: Map<_, _> = values.iter().map(range).collect();
        Ok(json!({ "due": due(game, &values).map(|value| value.to_string()), "turns": turns }))
    }

    fn defend(&mut self, game: &Game, chance: usize) -> anyhow::Result<Value> {
        let values = self.driver.exact_values(game, full_strength(game))?;
        let go = Go { move_time: Some(DEFENCE_TIME), ..Go::default() };
        // A winner must make progress, which only play by the tables is sure to.
        let Some(due) = due(game, &values).filter(|&due| due != Exact::Win) else {
            return self.choose_turn(game, FULL_STRENGTH, &go);
        };
        let keeping = values.iter().filter(|(_, score)| score.bounds().least == due);
        let keeping: Vec<Turn> = keeping.map(|&(turn, _)| turn).collect();
        // To the tables these are all alike, and a search without them tells the stubborn ones.
        let settings =
            Settings { lines: BEST_LINES, plays_by_tables: false, ..full_strength(game) };
        let (go, mut lines) = (Go { turns: spelled(&keeping), ..go }, Vec::new());
        self.driver.search(game, settings, &go, &mut |line| {
            lines.truncate(line.rank - 1);
            lines.extend(line.turns.first().map(|&turn| (line.score.ordinal(), turn)));
        })?;
        lines.retain(|(_, turn)| keeping.contains(turn));
        let best = lines.iter().map(|&(points, _)| points).max().unwrap_or_default();
        lines.retain(|&(points, _)| points >= best - DEFENCE_MARGIN);
        let turn = lines.get(chance % lines.len().max(1)).map_or(keeping[0], |&(_, turn)| turn);
        Ok(turn.to_string().into())
    }

    fn analyse(&mut self, game: &Game) -> anyhow::Result<()> {
        let settings = Settings { lines: BEST_LINES, ..full_strength(game) };
        let mut values = self.driver.exact_values(game, settings)?;
        values.sort_by_key(|&(_, score)| Reverse(score));
        let shown = |&(turn, score): &(Turn, Score)| {
            let value = score.word();
            json!({ "turn": wire::turn(turn), "value": value })
        };
        (self.report)(json!({ "values": Vec::from_iter(values.iter().map(shown)) }));

        let mut lines = Vec::<BestLine>::new();
        let go = Go { move_time: Some(ANALYSIS_TIME), ..Go::default() };
        self.driver.search(game, settings, &go, &mut |line| {
            let Some(&first) = line.turns.first() else { return };
            let score = Assessment::new(line.score, vec![first], values.clone()).score;
            // The last iteration's lines stay until this one's displace them.
            lines.retain(|old| old.turns[0] != first);
            lines.insert(lines.len().min(line.rank - 1), BestLine { score, ..line });
            lines.truncate(BEST_LINES.into());
            let shown = lines.iter().map(|line| shown_line(line, game.position()));
            (self.report)(json!({ "lines": Vec::from_iter(shown) }));
        })?;
        Ok(())
    }

    fn review(&mut self, game: &Game) -> anyhow::Result<()> {
        let assess = |at: &Game, look: Look| {
            let settings = Settings { plays_by_tables: look == Look::First, ..full_strength(game) };
            let go = Go { move_time: Some(REVIEW_TIME * look.time_factor()), ..Go::default() };
            let mut latest = None;
            let best = self.driver.search(at, settings, &go, &mut |line| latest = Some(line))?;
            let BestLine { score, turns, .. } = latest.context("reports no scores")?;
            let line = if turns.first() == Some(&best) { turns } else { vec![best] };
            let values = match look {
                Look::First => self.driver.exact_values(at, settings)?,
                Look::Second => Vec::new(),
            };
            Ok(Assessment::new(score, line, values))
        };
        review(game, assess, |finding| (self.report)(shown_finding(&finding)))
    }
}

/// The result that the side to move is known to be able to secure.
fn due(game: &Game, values: &[(Turn, Score)]) -> Option<Exact> {
    let best = values.iter().map(|(_, score)| score.bounds().least).max()?;
    let lost = values.iter().filter(|(_, score)| score.value() == Some(Exact::Loss));
    (best > Exact::Loss || lost.count() == game.position().turns().len()).then_some(best)
}

fn full_strength(game: &Game) -> Settings {
    Settings {
        variant: game.start().rule_set(),
        level: FULL_STRENGTH,
        lines: 1,
        plays_by_tables: true,
    }
}

/// As `searchmoves` takes them.
fn spelled(turns: &[Turn]) -> String {
    turns.iter().map(|turn| format!("{turn:#}")).collect::<Vec<_>>().join(" ")
}

fn shown_score(score: Score, mover: Side) -> Value {
    let for_white = advantage(score) * f64::from(mover.forward());
    json!({ "text": score_text(score, mover), "advantage": for_white })
}

fn shown_line(BestLine { depth, score, turns, .. }: &BestLine, position: &Position) -> Value {
    let mover = position.side_to_move();
    let turns: Vec<Value> = turns.iter().copied().map(wire::turn).collect();
    let (shown, meaning) =
        (shown_score(*score, mover), meaning(position.rule_set(), *score, mover));
    let is_estimate = matches!(score, Score::Centipoints(_));
    json!({ "score": shown, "meaning": meaning, "isEstimate": is_estimate, "depth": depth, "turns": turns })
}

/// A score in words. An estimate is no count of men: one more may be worth several in an ending.
fn meaning(rule_set: RuleSet, score: Score, mover: Side) -> String {
    let side = wire::phrase(rule_set, mover);
    match score {
        Score::Centipoints(-24..25) => "the chances are about even".into(),
        Score::Draw => "it is a draw with best play".into(),
        Score::Centipoints(25..75) => format!("the chances slightly favour {side}"),
        Score::Centipoints(75..200) => format!("the chances favour {side}"),
        Score::Centipoints(200..) => format!("the chances strongly favour {side}"),
        Score::WinIn(1 | 2) => format!("{side} can win within 1 move"),
        Score::WinIn(turns @ 3..) => format!("{side} can win within {} moves", turns.div_ceil(2)),
        Score::WinIn(0) | Score::TableWin(_) => format!("{side} can force a win"),
        Score::WinOrDraw => format!("{side} can force a draw, and perhaps a win"),
        Score::CursedWin => {
            format!("it is a draw: {side} would win but for a limit or a repetition")
        }
        Score::Centipoints(_)
        | Score::BlessedLoss
        | Score::DrawOrLoss
        | Score::TableLoss(_)
        | Score::LossIn(_) => meaning(rule_set, -score, mover.opponent()),
    }
}

fn shown_finding(Finding { ply, mover, assessment, judgement }: &Finding) -> Value {
    let fault = judgement.map(|judgement| Fault {
        name: judgement.name().to_owned(),
        mark: judgement.glyph().to_string(),
        better: assessment.line.iter().take(BETTER_TURNS).map(Turn::to_string).collect(),
    });
    json!({ "ply": ply, "score": shown_score(assessment.score, *mover), "fault": fault })
}
