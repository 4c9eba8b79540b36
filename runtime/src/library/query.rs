//! The tests that transitions and ability sets make, compiled: of tags, of the input, of the prior ability.

use super::names::Names;
use crate::assets::{Condition, Direction, InputKind, Motion, TagQuery, TagTest};
use crate::{AttributeId, InputId, LabelId, TagId, Time};

#[derive(Debug, Default)]
pub(crate) struct Query {
    all: Vec<Test>,
    any: Vec<Test>,
    none: Vec<Test>,
}

#[derive(Debug)]
enum Test {
    Tag(TagId),
    Query(Query),
}

/// A tag that made a query fail, by being there or by not being there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Culprit {
    pub tag: TagId,
    pub present: bool,
}

impl Query {
    pub(super) fn compile(query: &TagQuery, names: &mut Names) -> Self {
        let mut tests = |tests: &[TagTest]| {
            let compile = |test: &TagTest| match test {
                TagTest::Tag(tag) => Test::Tag(names.intern(tag)),
                TagTest::Query(query) => Test::Query(Self::compile(query, names)),
            };
            tests.iter().map(compile).collect()
        };
        Self { all: tests(&query.all), any: tests(&query.any), none: tests(&query.none) }
    }

    /// Whether it passes, and a tag that decided that.
    pub fn test(&self, has: &dyn Fn(TagId) -> bool) -> (bool, Option<Culprit>) {
        let run = |test: &Test| match test {
            &Test::Tag(tag) => {
                let present = has(tag);
                (present, Some(Culprit { tag, present }))
            }
            Test::Query(query) => query.test(has),
        };
        let mut decided = None;
        for (tests, wanted) in [(&self.all, true), (&self.none, false)] {
            for (holds, culprit) in tests.iter().map(run) {
                if holds != wanted {
                    return (false, culprit);
                }
                decided = decided.or(culprit);
            }
        }
        match self.any.iter().map(run).find(|&(holds, _)| holds) {
            Some((_, culprit)) => (true, decided.or(culprit)),
            None => self.any.first().map_or((true, decided), run),
        }
    }
}

/// What a transition or an entry of an ability set asks of the player, apart from which input.
#[derive(Debug)]
pub(crate) struct Trigger {
    pub kind: InputKind,
    pub min_hold: Time,
    pub max_hold: Time,
    pub direction: Option<Direction>,
    pub chords: Vec<InputId>,
    pub motion: Option<Motion>,
    pub priority: i32,
}

impl Trigger {
    /// Whether any press of the input satisfies it.
    pub fn is_bare_press(&self) -> bool {
        self.kind == InputKind::Press && self.direction.is_none() && self.chords.is_empty() && self.motion.is_none()
    }
}

#[derive(Debug)]
pub(crate) enum ConditionDef {
    Hits(u32),
    Damage(f64),
    AttributeChange(AttributeId, std::ops::RangeInclusive<f64>),
    Events(TagId, u32),
    Timing(std::ops::Range<Time>),
    All(Vec<ConditionDef>),
    Any(Vec<ConditionDef>),
    Not(Box<ConditionDef>),
    Custom(LabelId),
}

impl ConditionDef {
    /// Offers each time into a window at which its answer may change.
    pub fn turning_points(&self, offer: &mut impl FnMut(Time)) {
        match self {
            Self::Timing(range) => [range.start, range.end].into_iter().for_each(offer),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.turning_points(offer)),
            Self::Not(part) => part.turning_points(offer),
            Self::Hits(_) | Self::Damage(_) | Self::AttributeChange(..) | Self::Events(..) | Self::Custom(_) => {}
        }
    }

    /// Compiles it, and adds the game's own conditions that it mentions to `custom`.
    pub(super) fn compile(condition: &Condition, names: &mut Names, custom: &mut Vec<LabelId>) -> Self {
        match condition {
            Condition::Hits { at_least, .. } => Self::Hits(*at_least),
            Condition::Damage { at_least, .. } => Self::Damage(*at_least),
            Condition::AttributeChange { attribute, at_least, at_most, .. } => Self::AttributeChange(
                names.intern(attribute),
                at_least.unwrap_or(f64::MIN)..=at_most.unwrap_or(f64::MAX),
            ),
            Condition::Events { event, at_least, .. } => Self::Events(names.intern(event), *at_least),
            Condition::Timing { from, to, .. } => Self::Timing(*from..*to),
            Condition::All { of, .. } => Self::All(of.iter().map(|part| Self::compile(part, names, custom)).collect()),
            Condition::Any { of, .. } => Self::Any(of.iter().map(|part| Self::compile(part, names, custom)).collect()),
            Condition::Not { condition, .. } => Self::Not(Box::new(Self::compile(condition, names, custom))),
            Condition::Custom { name, .. } => {
                let name = names.intern(name);
                custom.push(name);
                Self::Custom(name)
            }
        }
    }
}
