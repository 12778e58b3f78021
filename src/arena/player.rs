//! The engines in a match: how each is started, named and told from other builds.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, bail};

use super::Limit;
use crate::notation::pgn::one_line;
use crate::protocol::Dialect;
use crate::protocol::client::{Client, ClientError, EngineCommand, VARIANT_PATH};
use crate::rules::RuleSet;

/// An engine as the user describes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineConfig {
    /// `None` for this program.
    pub command: Option<EngineCommand>,
    pub name: Option<String>,
    pub options: Vec<(String, String)>,
    pub limit: Option<Limit>,
}

/// An engine that has been seen to start, and to take the rule set and its options.
pub(crate) struct Player {
    /// Unique in the match, and fit for a tag.
    pub name: String,
    pub(super) is_named_by_user: bool,
    /// Of its program, if that can be read.
    pub(super) checksum: Option<String>,
    pub limit: Limit,
    pub(super) margin: Duration,
    /// The command, unless it is this program, whose path says nothing.
    pub(super) given_command: Option<String>,
    command: EngineCommand,
    dialect: Dialect,
    pub(super) options: Vec<(String, String)>,
}

impl Player {
    /// Tries each engine once. `limit` is for those that have none of their own.
    pub fn prepare_all(
        configs: &[EngineConfig],
        variant: RuleSet,
        limit: Limit,
        margin: Option<Duration>,
    ) -> Result<Vec<Player>> {
        let players = configs.iter().map(|config| Player::prepare(config, variant, limit, margin));
        let mut players = players.collect::<Result<Vec<_>>>()?;
        tell_apart(&mut players)?;
        Ok(players)
    }

    fn prepare(
        config: &EngineConfig,
        variant: RuleSet,
        limit: Limit,
        margin: Option<Duration>,
    ) -> Result<Player> {
        let command = config.command.clone().map_or_else(EngineCommand::this_engine, Ok)?;
        let describe = |error| anyhow!("the engine {:?} {error}", command.to_string());
        let files = ProgramFiles::find(&command);
        let mut client = Client::start(&command).map_err(describe)?;
        let mut options = config.options.clone();
        // Tables that happen to lie on one machine must not decide a match.
        let is_table_path = |(name, _): &(String, String)| name.eq_ignore_ascii_case("TablePath");
        if client.option("TablePath").is_some() && !options.iter().any(is_table_path) {
            options.insert(0, ("TablePath".to_owned(), "<empty>".to_owned()));
        }
        configure(&mut client, variant, &options).map_err(describe)?;

        let names = [config.name.as_deref(), client.name(), Some(&command.to_string())];
        let name = names.into_iter().flatten().map(one_line).find(|name| !name.is_empty());
        let limit = config.limit.unwrap_or(limit);
        Ok(Player {
            name: name.unwrap_or_default(),
            is_named_by_user: config.name.is_some(),
            checksum: files.checksum(client.name().unwrap_or_default()).ok(),
            limit,
            margin: margin.unwrap_or(limit.default_margin()),
            given_command: config.command.as_ref().map(|command| one_line(&command.to_string())),
            dialect: client.dialect(),
            options,
            command,
        })
    }

    /// Starts one more process of this engine, ready to play.
    pub(super) fn launch(&self, variant: RuleSet) -> Result<Client> {
        let launched = Client::start_in(&self.command, self.dialect)
            .and_then(|mut client| configure(&mut client, variant, &self.options).map(|()| client));
        launched.map_err(|error| anyhow!("on starting again, the engine {:?} {error}", self.name))
    }

    /// Every option that the match sets, as `NAME=VALUE; NAME=VALUE`.
    pub(super) fn options_text(&self) -> String {
        let options = self.options.iter().map(|(name, value)| format!("{name}={value}"));
        options.collect::<Vec<_>>().join("; ")
    }
}

fn configure(
    client: &mut Client,
    variant: RuleSet,
    options: &[(String, String)],
) -> Result<(), ClientError> {
    let is_file = |(name, _): &&(String, String)| name.eq_ignore_ascii_case(VARIANT_PATH);
    client.set_variant(variant, options.iter().rfind(is_file).map(|(_, file)| file.as_str()))?;
    for (name, value) in options.iter().filter(|option| !is_file(option)) {
        client.set_option(name, value)?;
    }
    client.confirm_options()
}

/// Gives engines that call themselves the same a name each.
///
/// Two builds of one engine differ in their commands, two levels in their options, and two copies
/// only in their places. A name that the user chose stays.
fn tell_apart(players: &mut [Player]) -> Result<()> {
    rename(players, |_, player, namesakes| {
        let copies = namesakes.iter().filter(|other| other.given_command == player.given_command);
        player.given_command.clone().filter(|_| copies.count() == 1)
    });
    rename(players, |_, player, namesakes| {
        let is_common = |setting: &String| {
            namesakes
                .iter()
                .all(|other| settings(other).iter().any(|s| s.eq_ignore_ascii_case(setting)))
        };
        let own: Vec<_> = settings(player).into_iter().filter(|own| !is_common(own)).collect();
        (!own.is_empty()).then(|| format!("{} {}", player.name, own.join(" ")))
    });
    rename(players, |index, player, _| Some(format!("{} #{}", player.name, index + 1)));
    match players.iter().find(|player| namesakes(players, player).len() > 1) {
        Some(player) => bail!("two engines are named {:?}: give each its own --name", player.name),
        None => Ok(()),
    }
}

/// The options that hold, and the limit.
fn settings(player: &Player) -> Vec<String> {
    let options = &player.options;
    let holds = |index: usize| {
        !options[index + 1..].iter().any(|(later, _)| later.eq_ignore_ascii_case(&options[index].0))
    };
    let held = (0..options.len()).filter(|&index| holds(index)).map(|index| &options[index]);
    let texts = held.map(|(name, value)| format!("{name}={value}"));
    texts.chain([player.limit.to_string()]).collect()
}

/// The players that have its name, with itself.
fn namesakes<'a>(players: &'a [Player], player: &Player) -> Vec<&'a Player> {
    players.iter().filter(|other| other.name == player.name).collect()
}

fn rename(players: &mut [Player], new_name: impl Fn(usize, &Player, &[&Player]) -> Option<String>) {
    let names = players.iter().enumerate().map(|(index, player)| {
        let namesakes = namesakes(players, player);
        let is_unclear = !player.is_named_by_user && namesakes.len() > 1;
        is_unclear.then(|| new_name(index, player, &namesakes)).flatten()
    });
    for (name, player) in names.collect::<Vec<_>>().into_iter().zip(players) {
        if let Some(name) = name {
            player.name = name;
        }
    }
}

/// An argument may name gigabytes of tables.
const MAX_BYTES: u64 = 256 << 20;

/// The program, and the first of its arguments that is a file, as an interpreter's script is.
/// They tell one build of an engine from another that has the same command.
struct ProgramFiles(Vec<(PathBuf, Option<SystemTime>)>);

impl ProgramFiles {
    /// Call it before the engine is first run.
    fn find(command: &EngineCommand) -> ProgramFiles {
        let script = command.arguments.iter().map(PathBuf::from).find(|path| path.is_file());
        let files = locate(&command.program).into_iter().chain(script);
        ProgramFiles(files.map(|path| (path.clone(), modified(&path))).collect())
    }

    /// Call it after the engine has run: a file that this changed is a log, and is left out.
    fn checksum(&self, id_name: &str) -> io::Result<String> {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(id_name.as_bytes());
        for (path, _) in self.0.iter().filter(|(path, before)| modified(path) == *before) {
            let mut file = BufReader::new(File::open(path)?.take(MAX_BYTES));
            while let bytes @ [_, ..] = file.fill_buf()? {
                hasher.update(bytes);
                let length = bytes.len();
                file.consume(length);
            }
        }
        Ok(format!("{:08x}", hasher.finalize()))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn locate(program: &Path) -> Option<PathBuf> {
    let candidates: Vec<PathBuf> = match program.components().count() {
        1 => env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).collect(),
        _ => vec![program.to_owned()],
    };
    let spellings = |path: PathBuf| [path.clone(), path.with_extension(env::consts::EXE_EXTENSION)];
    candidates.into_iter().flat_map(spellings).find(|path| path.is_file())
}
