//! Names for engines that call themselves the same.

use anyhow::{Result, bail};

use super::Player;

/// Two builds of one engine differ in their commands, two levels in their options, and two copies
/// only in their places. A name that the user chose stays.
pub(super) fn tell_apart(players: &mut [Player]) -> Result<()> {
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
