//! The engines in a match.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::Limit;
use super::naming::tell_apart;
use super::program::ProgramFiles;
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
