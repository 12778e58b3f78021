//! What XBoard's commands do. Here the engine keeps the game and its clock, and decides for itself
//! when to search.

use std::io;
use std::time::Duration;

use super::job::{End, GoJob, Reporting, Work};
use super::state::SessionState;
use crate::board::Point;
use crate::knowledge::Score;
use crate::notation::Excerpt;
use crate::notation::pgn::GameResult;
use crate::protocol::xboard::{
    Journal, Marker, Reading, Takings, TimeControl, XboardCommand, XboardLayout, XboardMove,
    XboardReply, is_variant_name, variant_name,
};
use crate::rules::{Game, IllegalTurn, Position, Route, RuleSet, Setup, Side, Turn};
use crate::search::{Clock, Decision, Limits};
use crate::system::locked;

const HINT_TIME: Duration = Duration::from_millis(500);

pub(super) struct XboardState {
    /// The rule set that the `xboard` command has set XBoard up for.
    home: Option<RuleSet>,
    /// Under a name that it does not know, XBoard lets `setup` replace a position just loaded.
    may_lose_position: bool,
    /// How the game stands.
    stage: ShownGame,
    /// How it stood before each of XBoard's moves.
    earlier: Vec<ShownGame>,
    mode: Mode,
    /// What the search that is under way is for.
    purpose: Purpose,
    /// Why XBoard may be showing another game than the one that stands.
    refusal: Option<String>,
    /// Then the opponent sends the passes within its own turns.
    is_against_engine: bool,
    /// The squares of the move that the user is entering.
    held: Vec<Point>,
    /// Where the user last put a man down, if nothing has happened since.
    put: Option<Point>,
    /// The user's side, if the last command was the user's first move. XBoard follows that with
    /// `go` after `-loadPositionFile`, even if the move was refused or is only part of a turn.
    opener: Option<Side>,
    control: TimeControl,
    /// XBoard's count of moves when the time control was set.
    control_start: usize,
    time_left: Duration,
    depth: Option<u32>,
    ponders: bool,
    posts: bool,
    /// The reply to ponder on.
    expected: Option<Turn>,
    /// The engine's view of the game when it last moved.
    score: Option<Score>,
    journal: Journal,
}

#[derive(Clone, Default)]
struct ShownGame {
    /// The game's whole turns.
    turns: usize,
    /// A turn that XBoard has shown only part of.
    begun: Option<Takings>,
    /// XBoard gives the move to the wrong side after such a part, and if Black begins.
    is_pass_due: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Force,
    Play(Side),
    Analyze,
}

#[derive(Clone, Copy)]
enum Purpose {
    Move,
    Hint,
    /// Pondering or analysis.
    Background,
}

impl XboardState {
    pub fn new(home: Option<RuleSet>) -> XboardState {
        XboardState {
            home,
            may_lose_position: false,
            stage: ShownGame::default(),
            earlier: Vec::new(),
            mode: Mode::Force,
            purpose: Purpose::Background,
            refusal: None,
            is_against_engine: false,
            held: Vec::new(),
            put: None,
            opener: None,
            control: TimeControl::DEFAULT,
            control_start: 0,
            time_left: TimeControl::DEFAULT.base,
            depth: None,
            ponders: false,
            posts: false,
            expected: None,
            score: None,
            journal: Journal::default(),
        }
    }

    /// To be called when another game replaces the one that stood.
    pub fn forget_moves(&mut self) {
        (self.stage, self.refusal, self.expected, self.score) = Default::default();
        self.earlier.clear();
        self.control_start = 0;
    }

    fn alias(&self) -> Option<String> {
        XboardLayout::of(self.home?).alias()
    }

    fn advance(&mut self, stage: ShownGame) {
        self.earlier.push(std::mem::replace(&mut self.stage, stage));
        self.expected = None;
    }
}

impl SessionState {
    /// Runs a command. If the engine must then think, that search is prepared.
    pub(super) fn run_xboard(&mut self, command: XboardCommand) -> io::Result<Option<GoJob>> {
        let opener = self.xboard.opener.take();
        match command {
            XboardCommand::Greet => {
                self.output.speaks_xboard = true;
                self.new_game()?;
            }
            XboardCommand::ListFeatures => {
                self.list_variants()?;
                self.say(&XboardReply::Features { options: &self.xboard_options() })?;
            }
            XboardCommand::New => self.new_game()?,
            XboardCommand::Variant(name) => self.set_variant(&name)?,
            XboardCommand::SetBoard(fen) => return self.set_board(&fen),
            XboardCommand::Force | XboardCommand::Analyze(false) => self.set_mode(Mode::Force),
            XboardCommand::Analyze(true) => {
                self.keep_game(None)?;
                self.set_mode(Mode::Analyze);
            }
            XboardCommand::Go => {
                self.set_mode(Mode::Play(opener.map_or(self.side_shown_to_move(), Side::opponent)));
                return self.respond(false);
            }
            XboardCommand::PlayOther => {
                self.set_mode(Mode::Play(self.side_shown_to_move().opponent()));
            }
            XboardCommand::Move(text) => return self.take_move(&text),
            XboardCommand::Undo(count) => match self.xboard.earlier.len().checked_sub(count) {
                Some(moves) => self.go_back_to(moves)?,
                None => {
                    let line = if count == 1 { "undo" } else { "remove" };
                    self.say(&XboardReply::BadCommand { cause: "no move to take back", line })?;
                }
            },
            XboardCommand::Lift(square) => return self.lift(square),
            XboardCommand::Put(square) => self.xboard.put = square,
            XboardCommand::TimeControl(control) => {
                (self.xboard.control, self.xboard.time_left) = (control, control.base);
                self.xboard.control_start = self.moves_shown();
            }
            XboardCommand::Time(time) => self.xboard.time_left = time,
            XboardCommand::Depth(depth) => self.xboard.depth = Some(depth),
            XboardCommand::Ponder(on) => self.xboard.ponders = on,
            XboardCommand::Post(on) => self.xboard.posts = on,
            XboardCommand::Option { name, value } => self.change_option(&name, &value)?,
            XboardCommand::Memory(mib) => self.report(|state| state.set_option("Hash", &mib))?,
            XboardCommand::Cores(count) => {
                self.report(|state| state.set_option("Threads", &count))?;
            }
            XboardCommand::Hint if self.can_search() => {
                let limits = Limits { move_time: Some(HINT_TIME), ..Limits::default() };
                return Ok(Some(self.search_for(Purpose::Hint, limits, None)));
            }
            XboardCommand::Hint => {}
            XboardCommand::Book => self.say(&XboardReply::Note("There is no opening book."))?,
            XboardCommand::Draw if self.xboard.score.is_some_and(is_no_better_than_level) => {
                self.say(&XboardReply::OfferDraw)?;
            }
            XboardCommand::Draw => {}
            XboardCommand::Result(result, reason) => {
                self.keep_game((result != GameResult::Unknown).then_some((result, &reason)))?;
                self.set_mode(Mode::Force);
            }
            XboardCommand::Name(name) => {
                self.xboard.journal.note_opponent(name, self.xboard.is_against_engine);
            }
            XboardCommand::Computer => self.xboard.is_against_engine = true,
            XboardCommand::Ping(number) => self.say(&XboardReply::Pong(number))?,
            XboardCommand::Bad { cause, line } => {
                self.say(&XboardReply::BadCommand { cause, line: &line })?;
            }
        }
        Ok(None)
    }

    /// The search to run while XBoard has nothing to say, if it wants one.
    pub(super) fn background_search(&mut self) -> Option<GoJob> {
        let expected = match self.xboard.mode {
            _ if !self.output.speaks_xboard => return None,
            Mode::Analyze if self.can_search() => None,
            Mode::Play(_) if self.xboard.ponders => Some(self.xboard.expected?),
            _ => return None,
        };
        let limits = Limits { infinite: true, ..Limits::default() };
        Some(self.search_for(Purpose::Background, limits, expected))
    }

    pub(super) fn act_on(&mut self, decision: Decision, score: Option<Score>) -> io::Result<()> {
        match (self.xboard.purpose, decision.turn) {
            (Purpose::Move, Some(turn)) => {
                self.make_moves(&XboardMove::of_turn(self.game.position(), turn))?;
                let is_as_searched = self.game.turns().last() == Some(&turn);
                self.xboard.expected = decision.ponder.filter(|_| is_as_searched);
                self.xboard.score = score;
                Ok(())
            }
            (Purpose::Hint, Some(turn)) => self.say(&XboardReply::Hint(turn)),
            _ => Ok(()),
        }
    }

    /// Has the host save what is new in the game.
    pub(super) fn keep_game(&mut self, verdict: Option<(GameResult, &str)>) -> io::Result<()> {
        self.report(|state| match &mut state.files.xboard {
            Some(host) => state.xboard.journal.keep(&state.game, verdict, &mut **host),
            None => Ok(()),
        })
    }

    fn say(&self, reply: &XboardReply) -> io::Result<()> {
        self.output.write(reply)
    }

    /// Does something, and tells the user if it fails.
    fn report<E: ToString>(
        &mut self,
        act: impl FnOnce(&mut SessionState) -> Result<(), E>,
    ) -> io::Result<()> {
        act(self).or_else(|cause| self.say(&XboardReply::Error(&cause.to_string())))
    }

    fn refuse(&mut self, cause: String) -> io::Result<()> {
        self.say(&XboardReply::Error(&cause))?;
        (self.xboard.refusal, self.xboard.expected) = (Some(cause), None);
        Ok(())
    }

    fn rule_set(&self) -> RuleSet {
        self.game.position().rule_set()
    }

    /// The user's own come first, since XBoard has only so many buttons.
    fn list_variants(&self) -> io::Result<()> {
        let mut offered: Vec<_> =
            self.rule_sets().filter(|&set| XboardLayout::fit(set).is_ok()).collect();
        offered.sort_by_key(|rule_set| rule_set.variant().is_some());
        let names: Vec<_> =
            offered.into_iter().map(variant_name).chain(self.xboard.alias()).collect();
        self.say(&XboardReply::Variants(&names))
    }

    fn change_option(&mut self, name: &str, value: &str) -> io::Result<()> {
        self.keep_game(None)?;
        self.report(|state| state.set_xboard_option(name, value))?;
        match name.to_ascii_lowercase().as_str() {
            "variantpath" => self.list_variants(),
            "evalfile" | "tablepath" => self.get_ready(),
            _ => Ok(()),
        }
    }

    fn set_mode(&mut self, mode: Mode) {
        (self.xboard.mode, self.xboard.expected) = (mode, None);
        self.xboard.is_against_engine &= matches!(mode, Mode::Play(_));
    }

    fn new_game(&mut self) -> io::Result<()> {
        self.begin(self.rule_set())?;
        locked(&self.engine).forget();
        let xboard = &mut self.xboard;
        (xboard.depth, xboard.time_left) = (None, xboard.control.base);
        xboard.is_against_engine = false;
        // XBoard's `new` leaves analysis first, but the protocol does not demand that.
        if xboard.mode != Mode::Analyze {
            xboard.mode = Mode::Play(Side::Black);
        }
        Ok(())
    }

    fn begin(&mut self, rule_set: RuleSet) -> io::Result<()> {
        self.keep_game(None)?;
        self.xboard.journal = Journal::default();
        self.show_start(rule_set);
        Ok(())
    }

    fn show_start(&mut self, rule_set: RuleSet) {
        self.set_game(Game::new(Position::start(rule_set)));
        self.xboard.stage.is_pass_due = self.game.position().side_to_move() == Side::Black;
    }

    fn set_variant(&mut self, name: &str) -> io::Result<()> {
        let by_alias = self.xboard.home.filter(|_| self.xboard.alias().as_deref() == Some(name));
        // The shortest, so that a user's own `alq-forced` does not hide `forced`.
        let named = self.rule_sets().filter(|&rule_set| is_variant_name(name, rule_set));
        let Some(rule_set) = by_alias.or(named.min_by_key(|rule_set| rule_set.name().len())) else {
            return self.refuse(format!("{} is not a rule set", Excerpt::of(name)));
        };
        if let Err(unfit) = XboardLayout::fit(rule_set) {
            return self.refuse(unfit.to_string());
        }
        self.xboard.may_lose_position = self.xboard.home.is_some() && by_alias.is_none();
        self.begin(rule_set)?;
        self.report(|state| {
            state.files.xboard.as_mut().map_or(Ok(()), |host| host.draw(rule_set))
        })?;
        self.say(&XboardReply::Setup(self.game.position()))?;
        self.get_ready()
    }

    /// XBoard tells of a pass by the board that follows it, and so goes back to one too.
    fn set_board(&mut self, fen: &str) -> io::Result<Option<GoJob>> {
        self.keep_game(None)?;
        let rule_set = self.rule_set();
        let setup = match XboardLayout::of(rule_set).read(fen) {
            Ok(setup) => setup,
            Err(cause) => return self.refuse(format!("Illegal position: {cause}")).map(|()| None),
        };
        let is_shown = |stage: &ShownGame| {
            stage.is_pass_due && {
                let shown =
                    stage.begun.as_ref().map_or_else(|| self.game.start().setup(), Takings::shown);
                has_same_men(&shown, &setup) && shown.side_to_move == setup.side_to_move
            }
        };
        let start = Position::start(rule_set).setup();
        if self.xboard.refusal.is_none() && is_shown(&self.xboard.stage) {
            return self.take_move("@@@@");
        } else if let Some(before_pass) = self.xboard.earlier.iter().position(is_shown) {
            self.xboard.refusal = None;
            self.go_back_to(before_pass + 1)?;
        } else if has_same_men(&start, &setup)
            && (setup.side_to_move, setup.quiet_turns, setup.move_number) == (Side::White, 0, 1)
        {
            // A second engine is given the start in this way, without its marks or side to move.
            self.show_start(rule_set);
        } else {
            match setup.validate(rule_set) {
                Ok(position) => {
                    self.set_game(Game::new(position));
                    if std::mem::take(&mut self.xboard.may_lose_position) {
                        self.say(&XboardReply::SetupAgain(&position))?;
                    }
                }
                Err(cause) => self.refuse(format!("Illegal position: {cause}"))?,
            }
        }
        Ok(None)
    }

    /// Keeps so many of XBoard's moves.
    fn go_back_to(&mut self, moves: usize) -> io::Result<()> {
        self.keep_game(None)?;
        if let Some(stage) = self.xboard.earlier.drain(moves..).next() {
            self.xboard.stage = stage;
        }
        (self.xboard.expected, self.xboard.score) = (None, None);
        while self.game.turns().len() > self.xboard.stage.turns {
            self.game.undo();
        }
        Ok(())
    }

    fn side_shown_to_move(&self) -> Side {
        let side = self.game.position().side_to_move();
        if self.xboard.stage.is_pass_due { side.opponent() } else { side }
    }

    /// As XBoard counts them for the clock: White's first is 0, even if it is not played.
    fn moves_shown(&self) -> usize {
        let moves = self.xboard.earlier.len();
        moves + (moves + self.side_shown_to_move() as usize) % 2
    }

    fn can_search(&self) -> bool {
        self.xboard.refusal.is_none() && self.xboard.stage.begun.is_none()
    }

    fn lift(&mut self, square: Option<Point>) -> io::Result<Option<GoJob>> {
        // The user has retracted half of the engine's turn, or waits for Black to begin.
        if self.xboard.stage.is_pass_due && matches!(self.xboard.mode, Mode::Play(_)) {
            return self.respond(true);
        }
        let (position, xboard) = (self.game.position(), &mut self.xboard);
        let enemy = Some(position.side_to_move().opponent());
        if xboard.put.take().is_none_or(|put| Some(put) != square || position.man_at(put) != enemy)
        {
            xboard.held.clear();
        }
        xboard.held.extend(square);
        let markers = self.markers();
        self.say(&XboardReply::Highlight(XboardLayout::of(self.rule_set()), &markers))?;
        Ok(None)
    }

    fn markers(&self) -> Vec<(Point, Marker)> {
        let position = self.game.position();
        let is_placing = position.men_in_hand(position.side_to_move()) > 0;
        match self.xboard.held[..] {
            _ if self.check_may_move().is_err() => Vec::new(),
            [man] if is_placing && self.rule_set().points().any(|point| point == man) => Vec::new(),
            _ if is_placing => {
                let empty = position.continuations(&Route::default()).unwrap_or_default().points;
                empty.into_iter().map(|point| (point, Marker::End)).collect()
            }
            [from, ref over @ ..] => self.takings(from).markers(from, over),
            [] => Vec::new(),
        }
    }

    fn takings(&self, from: Point) -> Takings {
        self.xboard.stage.begun.clone().unwrap_or_else(|| Takings::new(self.game.position(), from))
    }

    fn check_may_move(&self) -> Result<(), String> {
        if let Some(cause) = &self.xboard.refusal {
            Err(cause.clone())
        } else if self.game.outcome().is_some() {
            Err(IllegalTurn::GameOver.to_string())
        } else if self.xboard.stage.is_pass_due {
            let side = self.game.position().side_to_move();
            Err(format!("it is {side}'s turn: click {side}'s clock to give it the move"))
        } else {
            Ok(())
        }
    }

    fn play(&mut self, made: &XboardMove) -> Result<(), String> {
        let reading = match *made {
            XboardMove::Pass if self.xboard.stage.is_pass_due => {
                self.xboard.advance(ShownGame { is_pass_due: false, ..self.xboard.stage.clone() });
                return Ok(());
            }
            XboardMove::Pass => return Err("a side may not pass".to_owned()),
            XboardMove::Drop(point) => {
                self.check_may_move()?;
                let position = self.game.position();
                let turn = match position.men_in_hand(position.side_to_move()) {
                    0 => Err(IllegalTurn::NothingInHand),
                    _ => position.turn_along(&Route { huff: None, path: vec![point] }),
                };
                Reading::Whole(turn.map_err(|cause| cause.to_string())?)
            }
            XboardMove::Walk { from, ref over, to } => {
                self.check_may_move()?;
                self.takings(from).read(from, over, to).map_err(|cause| cause.to_string())?
            }
        };
        let begun = match reading {
            Reading::Whole(turn) => {
                self.game.push(turn);
                if self.xboard.mode != Mode::Analyze {
                    self.xboard.journal.note_turn();
                }
                None
            }
            Reading::Part(takings) => Some(takings),
        };
        let turns = self.game.turns().len();
        self.xboard.advance(ShownGame { turns, is_pass_due: begun.is_some(), begun });
        Ok(())
    }

    fn take_move(&mut self, text: &str) -> io::Result<Option<GoJob>> {
        let is_by_mouse = self.xboard.put.take().is_some();
        if is_by_mouse && self.xboard.earlier.is_empty() && self.xboard.mode == Mode::Force {
            self.xboard.opener = Some(self.side_shown_to_move());
        }
        let made = XboardMove::parse(text)
            .ok_or_else(|| "write c2c3, c1c2,c2c3 for a jump over c2, or M@c3".to_owned());
        if let Err(reason) = made.and_then(|made| self.play(&made)) {
            return self.say(&XboardReply::IllegalMove { text, reason: &reason }).map(|()| None);
        }
        let job = self.respond(is_by_mouse)?;
        // Saving waits for the disk, which is not done on the engine's time or in a long list of moves.
        if is_by_mouse && job.is_none() {
            self.keep_game(None)?;
        }
        Ok(job)
    }

    /// Does whatever falls to the engine. Unless `is_user_waiting`, a pass may be on its way: from
    /// another engine, or from XBoard as it steps through a game.
    fn respond(&mut self, is_user_waiting: bool) -> io::Result<Option<GoJob>> {
        if let Some(cause) = &self.xboard.refusal {
            return self.say(&XboardReply::Error(cause)).map(|()| None);
        }
        let is_on_move = |state: &Self| state.xboard.mode == Mode::Play(state.side_shown_to_move());
        let is_from_engine = self.xboard.is_against_engine && self.xboard.stage.begun.is_some();
        if self.xboard.stage.is_pass_due {
            if !(is_user_waiting || is_on_move(self) && !is_from_engine) {
                return Ok(None);
            }
            self.make_moves(&[XboardMove::Pass])?;
        }
        if let Mode::Play(side) = self.xboard.mode {
            self.xboard.journal.note_side(side);
        }
        if self.game.outcome().is_some() {
            self.announce_result()?;
        } else if is_on_move(self) {
            match &self.xboard.stage.begun {
                Some(takings) => self.make_moves(&takings.finish())?,
                None => return Ok(Some(self.think())),
            }
        }
        Ok(None)
    }

    /// The engine reads its own moves as an opponent would, so that both have the same game.
    fn make_moves(&mut self, moves: &[XboardMove]) -> io::Result<()> {
        for made in moves {
            if let Err(cause) = self.play(made) {
                return self.refuse(format!("XBoard cannot show the engine's turn: {cause}"));
            }
            self.say(&XboardReply::Move(made))?;
        }
        self.announce_result()?;
        self.keep_game(None)
    }

    fn announce_result(&mut self) -> io::Result<()> {
        match self.game.outcome() {
            Some(outcome) if self.xboard.mode != Mode::Analyze => {
                self.say(&XboardReply::Result(outcome))?;
                // XBoard shows a result in a field that is too short for most.
                if self.xboard.mode != Mode::Force && !self.xboard.is_against_engine {
                    self.say(&XboardReply::Note(&outcome.to_string()))?;
                }
                self.keep_game(None)
            }
            _ => Ok(()),
        }
    }

    fn think(&mut self) -> GoJob {
        let TimeControl { moves, increment, .. } = self.xboard.control;
        let made = (self.moves_shown() / 2).saturating_sub(self.xboard.control_start / 2);
        let moves_to_go = (made as u32).checked_rem(moves).map(|made| moves - made);
        let clock = Clock { remaining: self.xboard.time_left, increment, moves_to_go };
        self.search_for(Purpose::Move, Limits { clock: Some(clock), ..Limits::default() }, None)
    }

    /// Pondering searches the game after the `expected` turn. If that is played, what it left in the
    /// transposition table brings the next search to the same depth at once.
    fn search_for(&mut self, purpose: Purpose, limits: Limits, expected: Option<Turn>) -> GoJob {
        let is_analysis = self.xboard.mode == Mode::Analyze;
        let limits = Limits { depth: self.xboard.depth.filter(|_| !is_analysis), ..limits };
        let reporting = match purpose {
            Purpose::Hint => Reporting::Silent,
            _ if is_analysis || self.xboard.posts => Reporting::Thinking { expected },
            _ => Reporting::Silent,
        };
        self.xboard.purpose = purpose;
        let end = End { bounded: !limits.infinite, infinite: limits.infinite, pondering: false };
        let mut job = self.job(Work::Search { limits, reporting }, end);
        expected.into_iter().for_each(|turn| job.game.push(turn));
        job
    }
}

fn has_same_men(one: &Setup, other: &Setup) -> bool {
    one.men == other.men && one.in_hand == other.in_hand
}

fn is_no_better_than_level(score: Score) -> bool {
    score.to_cp().map_or(matches!(score, Score::LossIn(_)), |number| number <= 0)
}
