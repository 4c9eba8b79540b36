//! The tests that transitions and ability sets make, compiled: of tags, of the input, of the prior ability.

use super::names::Names;
use crate::assets::{Condition, Direction, InputKind, Motion, TagQuery, TagTest};
use crate::{AttributeId, InputId, LabelId, TagId, TagName, Time};

#[derive(Clone, Debug, Default)]
pub(crate) struct TagQueryDef {
    all: Vec<Test>,
    any: Vec<Test>,
    none: Vec<Test>,
}

#[derive(Clone, Debug)]
enum Test {
    Tag(TagId),
    /// A tag that no asset mentions, and that no ability therefore owns.
    Unknown,
    Query(TagQueryDef),
}

/// A tag that decided a query, by being there or by not being there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DecidingTag {
    pub tag: TagId,
    pub present: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct QueryResult {
    pub passes: bool,
    pub decided_by: Option<DecidingTag>,
}

impl Test {
    fn run(&self, has: &dyn Fn(TagId) -> bool) -> QueryResult {
        match *self {
            Self::Tag(tag) => {
                let present = has(tag);
                QueryResult { passes: present, decided_by: Some(DecidingTag { tag, present }) }
            }
            Self::Unknown => QueryResult { passes: false, decided_by: None },
            Self::Query(ref query) => query.test(has),
        }
    }
}

impl TagQueryDef {
    pub(super) fn compile(query: &TagQuery, names: &mut Names) -> Self {
        Self::with_ids(query, &mut |tag| Some(names.intern(tag)))
    }

    /// Compiles it with the ids that `id_of` gives.
    pub(super) fn with_ids(query: &TagQuery, id_of: &mut dyn FnMut(&TagName) -> Option<TagId>) -> Self {
        let mut tests = |tests: &[TagTest]| {
            let compile = |test: &TagTest| match test {
                TagTest::Tag(tag) => id_of(tag).map_or(Test::Unknown, Test::Tag),
                TagTest::Query(query) => Test::Query(Self::with_ids(query, id_of)),
            };
            tests.iter().map(compile).collect()
        };
        Self { all: tests(&query.all), any: tests(&query.any), none: tests(&query.none) }
    }

    /// Whether it asks nothing, and so always passes.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.any.is_empty() && self.none.is_empty()
    }

    /// Tests it. `has` says whether a tag, or a child of it, is present.
    pub fn test(&self, has: &dyn Fn(TagId) -> bool) -> QueryResult {
        let mut decided_by = None;
        for (tests, must_pass) in [(&self.all, true), (&self.none, false)] {
            for test in tests {
                let result = test.run(has);
                if result.passes != must_pass {
                    return QueryResult { passes: false, ..result };
                }
                decided_by = decided_by.or(result.decided_by);
            }
        }
        let Some(first_alternative) = self.any.first() else { return QueryResult { passes: true, decided_by } };
        match self.any.iter().map(|test| test.run(has)).find(|result| result.passes) {
            Some(passed) => QueryResult { passes: true, decided_by: decided_by.or(passed.decided_by) },
            None => first_alternative.run(has),
        }
    }
}

/// What a transition or an entry of an ability set asks of the player, apart from which input.
#[derive(Clone, Debug)]
pub(crate) struct Trigger {
    pub kind: InputKind,
    pub min_hold: Time,
    pub max_hold: Time,
    pub direction: Option<Direction>,
    pub chords: Vec<InputId>,
    pub motion: Option<Motion>,
    pub priority: i32,
}

/// A set of [`InputKind`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct InputKinds(u8);

impl InputKinds {
    #[inline]
    pub fn with(self, kind: InputKind) -> Self {
        Self(self.0 | 1 << kind as u8)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn has(self, kind: InputKind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }
}

/// A set of tags in one word. Tags share its bits, so it can only rule one out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TagFilter(u64);

impl TagFilter {
    pub fn of(tag: TagId) -> Self {
        Self(1 << (tag.index() % u64::BITS as usize))
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    #[inline]
    pub fn may_share_a_tag(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Trigger {
    /// Whether any press of the input satisfies it.
    pub fn is_bare_press(&self) -> bool {
        self.kind == InputKind::Press && self.direction.is_none() && self.chords.is_empty() && self.motion.is_none()
    }
}

#[derive(Clone, Debug)]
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
    pub fn visit_timing_bounds(&self, offer: &mut impl FnMut(Time)) {
        match self {
            Self::Timing(range) => {
                offer(range.start);
                offer(range.end);
            }
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.visit_timing_bounds(offer);
                }
            }
            Self::Not(part) => part.visit_timing_bounds(offer),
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
