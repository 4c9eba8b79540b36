//! A transition in a few words.

use combowright_runtime::assets::{
    AbilitySetEntry, Condition, Direction, Fire, InputKind, TagQuery, TagTest, Transition,
};
use combowright_runtime::{InputName, Time};

use crate::wording::{leaf, number};
use crate::{Timebase, in_units};

/// What the player does, and what else is worth knowing.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The stick's directions, in order.
    pub directions: Vec<Direction>,
    /// The buttons: the chords, then the input.
    pub keys: Vec<String>,
    pub remarks: Vec<String>,
    /// What it may grant, which the remarks tell in full: "+fury".
    pub grants: Vec<String>,
}

impl Label {
    pub fn of(transition: &Transition, timebase: Timebase) -> Self {
        let Transition { kind, input, min_hold, max_hold, .. } = transition;
        let input = input.as_deref().unwrap_or("No input");
        let mut label = Self { directions: Vec::new(), keys: Vec::new(), remarks: Vec::new(), grants: Vec::new() };
        if *kind != InputKind::Auto {
            label
                .directions
                .extend(transition.motion.iter().flat_map(|motion| &motion.directions).chain(&transition.direction));
            label.keys.extend(transition.chords.iter().map(ToString::to_string));
        }
        label.keys.push(match kind {
            InputKind::Auto => "Auto".into(),
            InputKind::Hold => format!("Hold {input}"),
            InputKind::Release => format!("Release {input}"),
            _ => input.into(),
        });
        let hold_words = |time| if timebase.is_for_json() { in_units(time) } else { timebase.words(time) };
        let remarks = &mut label.remarks;
        if matches!(kind, InputKind::Hold | InputKind::Release) && *min_hold > Time::ZERO {
            remarks.push(format!("after {}", hold_words(*min_hold)));
        }
        remarks
            .extend(max_hold.filter(|_| *kind == InputKind::Release).map(|max| format!("under {}", hold_words(max))));
        remarks.extend(transition.requires.iter().map(condition_words));
        remarks.extend(query_words(&transition.tags).map(|words| format!("if {words}")));
        remarks.extend(query_words(&transition.target_tags).map(|words| format!("target {words}")));
        match transition.fire {
            Fire::WindowClose => remarks.push("at close".into()),
            Fire::At(time) => remarks.push(format!("fires at {}", timebase.words(time))),
            _ => {}
        }
        if transition.priority != 0 {
            remarks.push(format!("priority {}", transition.priority));
        }
        for grant in &transition.grants {
            let augments =
                grant.augments.iter().map(|granted| format!("+{}", granted.augment)).collect::<Vec<_>>().join(" ");
            remarks.push(
                grant
                    .condition
                    .as_ref()
                    .map_or(augments.clone(), |condition| format!("{}: {augments}", condition_words(condition))),
            );
            label.grants.push(augments);
        }
        label
    }

    /// The label of an entry of an ability set, on the input that has its tag.
    pub fn of_entry(entry: &AbilitySetEntry, input: &InputName, timebase: Timebase) -> Self {
        let mut transition = Transition::default();
        transition.input = Some(input.clone());
        transition.kind = entry.kind;
        transition.min_hold = entry.min_hold;
        transition.max_hold = entry.max_hold;
        transition.direction = entry.direction;
        transition.chords.clone_from(&entry.chords);
        transition.motion.clone_from(&entry.motion);
        Self::of(&transition, timebase)
    }

    /// "Forward + Heavy".
    pub fn input(&self) -> String {
        let directions =
            self.directions.iter().map(|&direction| crate::wording::capitalised(direction_words(direction)));
        directions.chain(self.keys.iter().cloned()).collect::<Vec<_>>().join(" + ")
    }
}

pub fn direction_words(direction: Direction) -> &'static str {
    match direction {
        Direction::Forward => "forward",
        Direction::Back => "back",
        Direction::Left => "left",
        Direction::Right => "right",
        Direction::ForwardLeft => "forward-left",
        Direction::ForwardRight => "forward-right",
        Direction::BackLeft => "back-left",
        Direction::BackRight => "back-right",
        _ => "neutral",
    }
}

fn condition_words(condition: &Condition) -> String {
    let joined = |of: &[Condition], word| of.iter().map(condition_words).collect::<Vec<_>>().join(word);
    match condition {
        Condition::Hits { at_least: 1, .. } => "on hit".into(),
        Condition::Hits { at_least, .. } => format!("on {at_least} hits"),
        Condition::Damage { at_least, .. } => format!("on {} damage", number(*at_least)),
        Condition::AttributeChange { attribute, .. } => format!("on {attribute} change"),
        Condition::Events { event, .. } => format!("on {}", leaf(event)),
        Condition::Timing { .. } => "tight timing".into(),
        Condition::All { of, .. } => joined(of, " and "),
        Condition::Any { of, .. } => joined(of, " or "),
        Condition::Not { condition, .. } => format!("not {}", condition_words(condition)),
        Condition::Custom { name, .. } => format!("if {name}"),
        _ => "on a condition".into(),
    }
}

fn query_words(query: &TagQuery) -> Option<String> {
    let words = |test: &TagTest| match test {
        TagTest::Tag(tag) => Some(leaf(tag).to_owned()),
        TagTest::Query(query) => query_words(query).map(|words| format!("({words})")),
        _ => None,
    };
    let any = Some(query.any.iter().filter_map(words).collect::<Vec<_>>().join(" or ")).filter(|any| !any.is_empty());
    let none = query.none.iter().filter_map(words).map(|words| format!("not {words}"));
    Some(query.all.iter().filter_map(words).chain(any).chain(none).collect::<Vec<_>>().join(" and "))
        .filter(|all| !all.is_empty())
}
