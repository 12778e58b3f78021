//! Every board and rule set that has been read. They are never freed, so reading one again must
//! give the first copy.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::board::{Board, Graph, Grid, Lines};
use crate::rules::{Definition, RuleSet};
use crate::system::locked;

type Registry<K, V> = LazyLock<Mutex<FxHashMap<K, V>>>;

pub(super) fn board(lines: &Lines) -> Board {
    static GRAPHS: Registry<Lines, &'static Graph> = LazyLock::new(Mutex::default);
    Grid::with_lines(lines).map(Board::Square).unwrap_or_else(|| {
        let mut graphs = locked(&GRAPHS);
        let graph = graphs.entry(lines.clone());
        Board::Other(graph.or_insert_with(|| Box::leak(Box::new(Graph::new(lines)))))
    })
}

impl RuleSet {
    /// The same game, but that a capture must be made, and to its end. Random play is sensible
    /// under it, and reaches only positions of this rule set.
    pub(crate) fn with_compulsory_capture(self) -> RuleSet {
        use crate::rules::{Capturing, Chaining};
        let Definition { name, base, lines, mut rules, mut start, .. } = self.0.clone();
        rules.capturing = Capturing::Compulsory;
        if rules.chaining == Chaining::MayStop {
            rules.chaining = Chaining::ToTheEnd;
        }
        start.state = start.state.after_huff(rules, None);
        let name = if rules == self.rules() { name } else { format!("{name}-compulsory") };
        rule_set(Definition { name, base, lines, rules, start, fingerprint: 0 }.sealed())
    }
}

pub(super) fn rule_set(definition: Definition) -> RuleSet {
    static RULE_SETS: Registry<(String, u64), RuleSet> = LazyLock::new(Mutex::default);
    let mut rule_sets = locked(&RULE_SETS);
    let entry = rule_sets.entry((definition.name.clone(), definition.fingerprint));
    *entry.or_insert_with(|| RuleSet(Box::leak(Box::new(definition))))
}
