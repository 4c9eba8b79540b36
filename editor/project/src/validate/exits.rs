//! The ways out of a playing ability, as the runtime resolves them, and the tags that could be there when one is tried.
//!
//! The rules for dead transitions and instant cycles reason about every game, and not about one run. So any tag that a
//! game could add counts as possibly there.

use std::ops::Range;

use combowright_runtime::assets::{Ability, Combo, InputKind, TagQuery, TagTest, Transition};
use combowright_runtime::{Library, ResolvedTransition, TagId, TagName, Time, TransitionSource, builtin};

/// With more tags than this to try in every combination, a test is taken to be passable.
const MOST_TAGS: usize = 8;

/// Says whether someone has a tag, or a child of it.
pub(super) type HasTag<'a> = &'a dyn Fn(TagId) -> bool;

/// A transition as it leaves one ability.
pub(super) struct Exit<'a> {
    pub library: &'a Library,
    pub resolved: ResolvedTransition<'a>,
    pub transition: &'a Transition,
    /// The ability that it activates, unless it leads to an end.
    pub target: Option<&'a Ability>,
    /// The character's tags that its query and its target's gates mention.
    pub character_tags: Vec<TagId>,
    /// The opponent's tags that it mentions.
    pub target_tags: Vec<TagId>,
}

impl<'a> Exit<'a> {
    /// Pairs each of a combo's resolved transitions with what was authored.
    pub fn list(library: &'a Library, combo: &'a Combo, resolved: Vec<ResolvedTransition<'a>>) -> Vec<Self> {
        resolved.into_iter().filter_map(|resolved| Self::new(library, combo, resolved)).collect()
    }

    fn new(library: &'a Library, combo: &'a Combo, resolved: ResolvedTransition<'a>) -> Option<Self> {
        let reference = resolved.reference();
        let listed = match reference.from {
            TransitionSource::Step(step) => &combo.steps.get(library.name(step))?.transitions,
            TransitionSource::AnyStep => &combo.any_step,
            _ => &combo.entry,
        };
        let transition = listed.get(reference.index)?;
        let target = resolved.target().and_then(|target| library.bundle().abilities.get(library.name(target)));
        let mut character_tags = mentioned_tags(library, &transition.tags);
        if let Some(target) = target {
            character_tags.extend(tag_ids(library, &target.tags.required));
            character_tags.extend(tag_ids(library, &target.tags.blocked));
        }
        // Only the runtime sets the phase tags, so they are never in doubt.
        character_tags.retain(|&tag| library.id(builtin::PHASE).is_none_or(|phase| !library.tag_is(tag, phase)));
        Some(Self {
            library,
            resolved,
            transition,
            target: target.map(|target| &**target),
            character_tags,
            target_tags: mentioned_tags(library, &transition.target_tags),
        })
    }

    pub fn is_auto(&self) -> bool {
        self.transition.kind == InputKind::Auto
    }

    /// Whether it is an `auto` transition that is tried once, as its window closes.
    pub fn is_tried_at_close(&self) -> bool {
        self.is_auto() && self.resolved.earliest_fire() == self.resolved.window().end
    }

    /// Whether it asks anything of the character's tags.
    pub fn tests_tags(&self) -> bool {
        let has_gates = |target: &Ability| !target.tags.required.is_empty() || !target.tags.blocked.is_empty();
        self.transition.tags != TagQuery::default() || self.target.is_some_and(has_gates)
    }

    /// The times at which it is tried however a wind-up goes. It is empty if its window is.
    pub fn sure_times(&self) -> Range<Time> {
        let window = self.resolved.window();
        if window.is_empty() || !self.is_auto() {
            window
        } else if self.is_tried_at_close() {
            window.end..window.end + Time::FLICK
        } else {
            self.resolved.earliest_fire()..window.end
        }
    }

    /// The times at which it may be tried. A held wind-up keeps a window open without end.
    pub fn possible_times(&self) -> Range<Time> {
        let sure = self.sure_times();
        if self.resolved.is_held_open() { sure.start..Time::NEVER } else { sure }
    }

    /// Whether its tag query and its target's tag gates can pass. `ending` are the tags that the playing ability owns,
    /// which the gates do not see.
    pub fn can_pass(&self, has: HasTag<'_>, ending: &[TagId]) -> bool {
        let keeps = |wanted| has(wanted) && !ending.iter().any(|&owned| self.library.tag_is(owned, wanted));
        self.resolved.tags_pass(has) && self.resolved.tag_gates_pass(has, &keeps)
    }

    /// Whether some tags that the game could add, beside the `certain` ones, let it pass.
    pub fn can_pass_with(&self, certain: &[TagId], ending: &[TagId]) -> bool {
        any_tag_set(self.library, certain, self.character_tags.clone(), |has| self.can_pass(has, ending))
    }

    /// Whether any opponent could pass its `target_tags`.
    pub fn can_pass_target_tags(&self) -> bool {
        any_tag_set(self.library, &[], self.target_tags.clone(), |has| self.resolved.target_tags_pass(has))
    }
}

pub(super) fn tag_ids<'a>(library: &'a Library, tags: &'a [TagName]) -> impl Iterator<Item = TagId> + 'a {
    tags.iter().filter_map(|tag| library.id(tag))
}

fn mentioned_tags(library: &Library, query: &TagQuery) -> Vec<TagId> {
    query_tags(query).into_iter().filter_map(|tag| library.id(tag)).collect()
}

/// Every tag in a query, however deep.
fn query_tags(query: &TagQuery) -> Vec<&TagName> {
    let mut tags = Vec::new();
    for test in query.all.iter().chain(&query.any).chain(&query.none) {
        match test {
            TagTest::Tag(tag) => tags.push(tag),
            TagTest::Query(inner) => tags.extend(query_tags(inner)),
            _ => {}
        }
    }
    tags
}

/// Whether a test passes for the `certain` tags together with some choice of the `possible` ones.
pub(super) fn any_tag_set(
    library: &Library,
    certain: &[TagId],
    possible: Vec<TagId>,
    test: impl Fn(HasTag<'_>) -> bool,
) -> bool {
    let mut distinct = Vec::new();
    for tag in possible {
        if !distinct.contains(&tag) {
            distinct.push(tag);
        }
        if distinct.len() > MOST_TAGS {
            return true;
        }
    }
    (0..1_u32 << distinct.len()).any(|choice| {
        let is_chosen = |index: &usize| choice >> index & 1 == 1;
        let chosen = || (0..distinct.len()).filter(is_chosen).map(|index| distinct[index]);
        test(&|wanted| chosen().chain(certain.iter().copied()).any(|tag| library.tag_is(tag, wanted)))
    })
}
