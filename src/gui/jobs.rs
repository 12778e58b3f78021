//! The work that the page gives an engine.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::driver::{BestLine, Driver, Settings};
use super::wire::{GameText, spelled};
use crate::analysis::{Assessment, Evaluation, Finding, review};
use crate::protocol::Go;
use crate::rules::{Game, Side};

const FULL_STRENGTH: u8 = 10;
const BEST_LINES: u8 = 3;

/// For a turn in a game without a clock.
const TURN_TIME: Duration = Duration::from_secs(1);
/// Analysis ends by itself, so that a forgotten tab drains no battery.
const ANALYSIS_TIME: Duration = Duration::from_secs(60);
/// For each position of a review.
const REVIEW_TIME: Duration = Duration::from_millis(150);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Job {
    Turn { game: GameText, level: u8, clock: Option<Times> },
    Analyse { game: GameText },
    Review { game: GameText },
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
    Worker { driver, report }.run(job)
}

struct Worker<'a> {
    driver: &'a mut dyn Driver,
    report: &'a mut dyn FnMut(Value),
}

impl Worker<'_> {
    fn run(&mut self, job: Job) -> anyhow::Result<Value> {
        let answer = match job {
            Job::Turn { game, level, clock } => {
                ensure!((1..=FULL_STRENGTH).contains(&level), "there is no level {level}");
                self.choose_turn(&game.replay()?, level, clock)
            }
            Job::Analyse { game } => self.analyse(&game.replay()?).map(|()| Value::Null),
            Job::Review { game } => self.review(&game.replay()?).map(|()| Value::Null),
            Job::Stop => Ok(Value::Null),
        };
        answer.map_err(|error| anyhow!("the engine {error:#}"))
    }

    fn choose_turn(
        &mut self,
        game: &Game,
        level: u8,
        clock: Option<Times>,
    ) -> anyhow::Result<Value> {
        let go = clock.map_or(Go { move_time: Some(TURN_TIME), ..Go::default() }, Go::from);
        let settings = Settings { level, ..full_strength(game) };
        Ok(self.driver.search(game, settings, &go, &mut drop)?.to_string().into())
    }

    fn analyse(&mut self, game: &Game) -> anyhow::Result<()> {
        let settings = Settings { lines: BEST_LINES, ..full_strength(game) };
        let values = self.driver.exact_values(game, settings)?;
        let mover = game.position().side_to_move();
        let listed = values.iter().map(
            |(turn, value)| json!({ "turn": turn.to_string(), "value": value.value_for(mover) }),
        );
        (self.report)(json!({ "values": listed.collect::<Vec<_>>() }));

        let mut lines: Vec<BestLine> = Vec::new();
        let go = Go { move_time: Some(ANALYSIS_TIME), ..Go::default() };
        self.driver.search(game, settings, &go, &mut |mut line| {
            let Some(&first) = line.assessment.line.first() else { return };
            line.assessment.values.extend(values.iter().find(|(turn, _)| *turn == first));
            line.assessment = line.assessment.with_exact_value();
            // The last iteration's lines stay until this one's displace them.
            lines.retain(|old| old.assessment.line[0] != first);
            lines.insert(lines.len().min(line.rank - 1), line);
            lines.truncate(BEST_LINES.into());
            (self.report)(json!({ "lines": lines.iter().map(shown_line).collect::<Vec<_>>() }));
        })?;
        Ok(())
    }

    fn review(&mut self, game: &Game) -> anyhow::Result<()> {
        let settings = full_strength(game);
        let go = Go { move_time: Some(REVIEW_TIME), ..Go::default() };
        let assess = |at: &Game| {
            let mut evaluation = None;
            let best = self.driver.search(at, settings, &go, &mut |line| {
                evaluation = Some(line.assessment.evaluation);
            })?;
            let evaluation = evaluation.context("reports no scores")?;
            let values = self.driver.exact_values(at, settings)?;
            Ok(Assessment { evaluation, line: vec![best], values })
        };
        review(game, assess, |finding| (self.report)(shown_finding(&finding)))
    }
}

fn full_strength(game: &Game) -> Settings {
    Settings { variant: game.start().rule_set(), level: FULL_STRENGTH, lines: 1 }
}

fn shown_score(evaluation: Evaluation) -> Value {
    json!({ "text": evaluation.to_string(), "advantage": evaluation.advantage(Side::White) })
}

fn shown_line(BestLine { depth, assessment, .. }: &BestLine) -> Value {
    let score = shown_score(assessment.evaluation);
    json!({ "score": score, "depth": depth, "turns": spelled(&assessment.line) })
}

fn shown_finding(Finding { ply, assessment, judgement }: &Finding) -> Value {
    let fault = judgement.map(|(judgement, better)| {
        json!({ "name": judgement.name(), "mark": judgement.glyph().to_string(), "better": better.to_string() })
    });
    json!({ "ply": ply, "score": shown_score(assessment.evaluation), "fault": fault })
}
