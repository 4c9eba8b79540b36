//! Transitions that no input can ever fire.
//!
//! It reasons about every game and not about one run, so whatever it cannot be sure of counts as possible: any tag
//! that the game may add, any cost or cooldown, and a place kept through a dodge or a movement cancel.

use combowright_runtime::assets::{Ability, Control, Fire, InputKind, Mutation, Phases, TagQuery, TagTest, Transition};
use combowright_runtime::{Phase, TagName, Time, builtin};

use super::{Checker, Code};
use crate::Edit;
use crate::editing::graph::{Graph, Label, Node, Wire};
use crate::editing::timeline::phase_at;
use crate::wording::{is_under, leaf};

/// With more tags than this to try in every combination, a transition is taken to be alive.
const MOST_TAGS: usize = 8;

/// What holds for the whole project.
#[derive(Clone, Copy)]
pub(super) struct Circumstances {
    pub can_dodge_offset: bool,
    has_cooldown_augments: bool,
    has_chord_grace: bool,
}

/// An ability from which transitions lead, with all that leave it, in order.
struct Source<'a> {
    ability: &'a Ability,
    window: (Time, Time),
    /// Those that it may have while these transitions are live.
    phases: Vec<&'a Phases>,
    /// Whether it may have none, whatever those say.
    may_lack_phase: bool,
    tags: &'a [TagName],
    is_wind_up: bool,
    candidates: Vec<(Wire, &'a Transition)>,
}

/// What is certain at one moment of a window.
#[derive(Clone, Copy, PartialEq)]
struct Situation<'a> {
    phase: Option<&'static str>,
    tags: &'a [TagName],
}

enum Cause<'a> {
    Tags { phases: Vec<&'static str>, sooner: Option<Time> },
    Shadowed(&'a (Wire, &'a Transition)),
}

fn phase_tag_at(phases: &Phases, time: Time) -> Option<&'static str> {
    match phase_at(phases.boundaries(), time).filter(|_| phases.is_set())? {
        Phase::Startup => Some(builtin::STARTUP),
        Phase::Active => Some(builtin::ACTIVE),
        Phase::Recovery => Some(builtin::RECOVERY),
        _ => None,
    }
}

fn passes(query: &TagQuery, has: &dyn Fn(&str) -> bool) -> bool {
    let holds = |test: &TagTest| match test {
        TagTest::Tag(tag) => has(tag),
        TagTest::Query(query) => passes(query, has),
        _ => true,
    };
    query.all.iter().all(holds)
        && (query.any.is_empty() || query.any.iter().any(holds))
        && !query.none.iter().any(holds)
}

fn mentions<'a>(query: &'a TagQuery, found: &mut Vec<&'a str>) {
    for test in query.all.iter().chain(&query.any).chain(&query.none) {
        match test {
            TagTest::Tag(tag) => found.push(tag),
            TagTest::Query(query) => mentions(query, found),
            _ => {}
        }
    }
}

/// Whether a test passes for some set of the tags that the game could add.
fn is_possible(situation: Situation<'_>, mut unknown: Vec<&str>, test: impl Fn(&dyn Fn(&str) -> bool) -> bool) -> bool {
    unknown.retain(|tag| !is_under(tag, builtin::PHASE));
    unknown.sort_unstable();
    unknown.dedup();
    unknown.len() > MOST_TAGS
        || (0..1_u32 << unknown.len()).any(|held| {
            let added = || unknown.iter().enumerate().filter(|(index, _)| held >> index & 1 == 1).map(|(_, tag)| *tag);
            test(&|wanted| {
                added()
                    .chain(situation.phase)
                    .chain(situation.tags.iter().map(|tag| tag.as_str()))
                    .any(|tag| is_under(tag, wanted))
            })
        })
}

impl<'a> Source<'a> {
    fn bounds(&self, transition: &Transition) -> (Time, Time) {
        let latest =
            || self.candidates.iter().filter_map(|(_, other)| other.window.close).fold(self.window.1, Time::max);
        let is_steps = self.candidates.iter().any(|(wire, _)| wire.from != Node::Entry);
        let close = transition.window.close.unwrap_or_else(|| match transition.kind {
            _ if self.is_wind_up => Time::NEVER,
            InputKind::Auto if is_steps && Self::waits(transition, self.window.1) => latest(),
            _ => self.window.1,
        });
        (transition.window.open.unwrap_or(self.window.0), close)
    }

    fn waits(transition: &Transition, close: Time) -> bool {
        transition.fire == Fire::WindowClose || matches!(transition.fire, Fire::At(time) if time >= close)
    }

    /// The first and the last moment at which it can match.
    fn span(&self, transition: &Transition) -> (Time, Time) {
        let (open, close) = self.bounds(transition);
        match (transition.kind, transition.fire) {
            (InputKind::Auto, _) if self.is_wind_up => (open, close),
            (InputKind::Auto, _) if Self::waits(transition, transition.window.close.unwrap_or(self.window.1)) => {
                (close, close)
            }
            (InputKind::Auto, Fire::At(time)) => (open.max(time), close - Time::FLICK),
            _ => (open, close - Time::FLICK),
        }
    }

    fn situations(&self, (first, last): (Time, Time), is_kept: bool) -> Vec<Situation<'a>> {
        let moments = |phases: &'a Phases| {
            phases
                .boundaries()
                .into_iter()
                .filter(move |time| (first..=last).contains(time))
                .chain([first])
                .map(move |time| phase_tag_at(phases, time))
        };
        let phases = self.phases.iter().flat_map(|phases| moments(phases)).chain(self.may_lack_phase.then_some(None));
        phases
            .map(|phase| Situation { phase, tags: self.tags })
            .chain(is_kept.then_some(Situation { phase: None, tags: &[] }))
            .collect()
    }
}

impl<'a> Checker<'a> {
    /// Before the abilities have been looked at.
    pub(super) fn circumstances(&self) -> Circumstances {
        let changes_cooldown = |mutation: &Mutation| matches!(mutation, Mutation::Property { target, .. } if is_under(target, builtin::COOLDOWN));
        Circumstances {
            can_dodge_offset: false,
            has_cooldown_augments: self
                .project
                .augments()
                .any(|(_, augment)| augment.mutations.iter().any(changes_cooldown)),
            has_chord_grace: self.project.settings().chord_grace > Time::ZERO,
        }
    }

    /// `roots` are the abilities that open the combo, by name.
    pub(super) fn dead_transitions(
        &mut self,
        graph: Graph<'a>,
        roots: &[(&str, &'a Ability)],
        circumstances: Circumstances,
    ) {
        let (project, combo) = (self.project, graph.combo);
        let list = |node: Node| {
            node.transitions(combo)
                .iter()
                .enumerate()
                .map(move |(index, transition)| (Wire { from: node.clone(), index }, transition))
        };
        let openers = roots.iter().map(|&(name, ability)| {
            // An opener may also be playing as a step, with that step's phases.
            let steps = std::iter::once_with(move || {
                project.combos().flat_map(|(_, combo)| combo.steps.values()).filter(move |step| *step.ability == *name)
            })
            .filter(|_| combo.entry.iter().any(|transition| self.asks_tags(graph, transition)));
            Source {
                ability,
                window: ability.window_bounds(&ability.combo.window),
                phases: steps.flatten().map(|step| &step.phases).chain([&ability.phases]).collect(),
                may_lack_phase: true,
                tags: &[],
                is_wind_up: false,
                candidates: list(Node::Entry).collect(),
            }
        });
        let steps = combo.steps.iter().filter_map(|(id, step)| {
            let ability = &**project.ability(&step.ability)?;
            let phases = vec![if step.phases.is_set() { &step.phases } else { &ability.phases }];
            Some(Source {
                ability,
                window: ability.window_bounds(&step.window),
                phases,
                may_lack_phase: false,
                tags: &step.tags,
                is_wind_up: step.charge.is_some(),
                candidates: list(Node::Step(id.clone())).chain(list(Node::AnyStep)).collect(),
            })
        });
        let sources: Vec<_> = openers.chain(steps).collect();
        // One that leaves several abilities is dead only if it is from every one.
        let mut causes = std::collections::BTreeMap::new();
        for (source, index) in
            sources.iter().flat_map(|source| (0..source.candidates.len()).map(move |index| (source, index)))
        {
            let cause = self.cause(graph, source, index, circumstances);
            let known = causes.entry(&source.candidates[index].0).or_insert(None);
            if known.as_ref().is_none_or(Option::is_some) {
                *known = Some(cause);
            }
        }
        let dead: Vec<_> = causes.into_iter().filter_map(|(wire, cause)| Some((wire, cause??))).collect();
        if dead.is_empty() || self.is_only_driven(roots) {
            return;
        }
        dead.into_iter().for_each(|(wire, cause)| self.report_dead(graph, wire, cause, circumstances));
    }

    /// The game may ask for any transition of a character that it drives.
    fn is_only_driven(&self, roots: &[(&str, &Ability)]) -> bool {
        let characters = || self.project.characters().map(|(_, character)| character);
        let holders: Vec<_> = characters()
            .filter(|character| {
                character.abilities.iter().any(|entry| roots.iter().any(|(name, _)| *entry.ability == **name))
            })
            .collect();
        let holders = if holders.is_empty() { characters().collect() } else { holders };
        !holders.is_empty() && holders.iter().all(|character| character.control == Control::Driven)
    }

    fn target(&self, graph: Graph<'a>, transition: &Transition) -> Option<&'a Ability> {
        Some(self.project.ability(&graph.combo.steps.get(&transition.to)?.ability)?)
    }

    fn asked<'t>(&self, graph: Graph<'a>, transition: &'t Transition) -> Vec<&'t str>
    where
        'a: 't,
    {
        let mut tags: Vec<&str> = self
            .target(graph, transition)
            .iter()
            .flat_map(|target| target.tags.required.iter().chain(&target.tags.blocked))
            .map(|tag| tag.as_str())
            .collect();
        mentions(&transition.tags, &mut tags);
        tags
    }

    fn asks_tags(&self, graph: Graph<'a>, transition: &Transition) -> bool {
        !self.asked(graph, transition).is_empty()
    }

    /// Its tag query and its target's tag gates. A gate does not see the tags of `ending`.
    fn admits(
        &self,
        graph: Graph<'a>,
        transition: &Transition,
        ending: &[TagName],
        has: &dyn Fn(&str) -> bool,
    ) -> bool {
        let blocks = |tag: &TagName| has(tag) && !ending.iter().any(|owned| is_under(owned, tag));
        passes(&transition.tags, has)
            && self.target(graph, transition).is_none_or(|target| {
                target.tags.required.iter().all(|tag| has(tag)) && !target.tags.blocked.iter().any(blocks)
            })
    }

    fn cause<'s>(
        &self,
        graph: Graph<'a>,
        source: &'s Source<'a>,
        index: usize,
        circumstances: Circumstances,
    ) -> Option<Cause<'s>> {
        let own = source.candidates[index].1;
        let ((open, close), span) = (source.bounds(own), source.span(own));
        if close <= open {
            return None;
        }
        let is_kept =
            own.kind != InputKind::Auto && (circumstances.can_dodge_offset || source.ability.move_cancel.is_some());
        let owned = &source.ability.tags.owned;
        let can_hold =
            |situation| is_possible(situation, self.asked(graph, own), |has| self.admits(graph, own, owned, has));
        if self.asks_tags(graph, own) && !source.situations(span, is_kept).into_iter().any(can_hold) {
            let mut phases: Vec<_> =
                source.situations(span, false).iter().filter_map(|situation| situation.phase.map(leaf)).collect();
            phases.sort_by_key(|phase| ["Startup", "Active", "Recovery"].iter().position(|known| known == phase));
            phases.dedup();
            let starts = source
                .phases
                .iter()
                .flat_map(|phases| phases.boundaries())
                .chain([Time::ZERO])
                .filter(|&time| time < open && span.0 == open);
            return Some(Cause::Tags {
                phases,
                sooner: starts.filter(|&time| source.situations((time, time), false).into_iter().any(can_hold)).max(),
            });
        }
        let shadows = |&(place, (_, other)): &(usize, &(Wire, &Transition))| {
            let outranks = (other.priority, index) > (own.priority, place);
            let (theirs, same_target) = (
                source.span(other),
                graph.combo.steps.get(&other.to).map(|step| &step.ability)
                    == graph.combo.steps.get(&own.to).map(|step| &step.ability),
            );
            let is_live = || {
                (graph.combo.ends.contains_key(&other.to) || self.target(graph, other).is_some())
                    && source.bounds(other).0 < source.bounds(other).1
            };
            let is_free = || {
                self.target(graph, other).is_none_or(|target| {
                    target.cost.values().all(|&cost| cost <= 0.0)
                        && target.cooldown <= Time::ZERO
                        && target.tags.cancelled_by.is_empty()
                        && (target.slots.is_empty() || !circumstances.has_cooldown_augments)
                })
            };
            let is_plain = other.requires.is_none() && other.target_tags == TagQuery::default();
            if other.kind == InputKind::Auto
                && !is_kept
                && !source.is_wind_up
                && (theirs.0 < span.0 || (theirs.0 == span.0 && outranks && (theirs.0 < theirs.1 || span.0 == span.1)))
            {
                // It fires first, unless something is queued.
                let can_queue = source
                    .candidates
                    .iter()
                    .any(|(_, queues)| queues.kind != InputKind::Auto && queues.fire != Fire::Immediate)
                    || source.ability.combo.defaults.len() > usize::from(source.may_lack_phase);
                let can_fail = |situation| {
                    is_possible(situation, self.asked(graph, other), |has| !self.admits(graph, other, &[], has))
                };

                if !can_queue
                    && is_plain
                    && is_live()
                    && is_free()
                    && !source.situations((theirs.0, theirs.0), false).into_iter().any(can_fail)
                {
                    return true;
                }
            }
            let is_alike = (other.requires.is_none()
                || (other.requires == own.requires && source.bounds(other).0 == open))
                && (other.target_tags == TagQuery::default() || other.target_tags == own.target_tags);
            let slips_past = |situation| {
                is_possible(situation, [self.asked(graph, own), self.asked(graph, other)].concat(), |has| {
                    self.admits(graph, own, owned, has)
                        && !if same_target { passes(&other.tags, has) } else { self.admits(graph, other, &[], has) }
                })
            };
            outranks
                && theirs.0 <= span.0
                && span.1 <= theirs.1
                && takes_input_of(other, own, circumstances)
                && is_alike
                && is_live()
                && (same_target || is_free())
                && !(source.is_wind_up && own.kind == InputKind::Auto)
                && !source.situations(span, is_kept).into_iter().any(slips_past)
        };
        source
            .candidates
            .iter()
            .enumerate()
            .filter(|&(place, _)| place != index)
            .find(shadows)
            .map(|(_, shadow)| Cause::Shadowed(shadow))
    }

    fn report_dead(&mut self, graph: Graph<'_>, wire: &Wire, cause: Cause<'_>, circumstances: Circumstances) {
        let (place, timebase) = (wire.place(graph.key), self.project.timebase());
        let Some(own) = wire.transition(graph.combo) else { return };
        match cause {
            Cause::Tags { phases, sooner } => {
                let lies =
                    if phases.is_empty() { "has no phase".into() } else { format!("lies in {}", phases.join(" and ")) };
                let message = format!(
                    "The transition to \"{}\" can never fire: its tag test and its ability's tag gates cannot hold in its window, which {lies}.",
                    own.to
                );
                self.report(Code::DeadTransition, place.at("tags"), message).fix(
                    format!("Open its window at {}", timebase.in_frames(sooner.unwrap_or_default())),
                    sooner.map(|time| Edit::set(place.at("window").at("open"), time)),
                );
            }
            Cause::Shadowed((winner, other)) => {
                let message = format!(
                    "The transition to \"{}\" can never fire: transition {} of {} ({} to \"{}\") always goes first.",
                    own.to,
                    winner.index + 1,
                    winner.from.title(),
                    Label::of(other, timebase).input(),
                    other.to
                );
                // Raising it helps if it asks for more than the other, which would otherwise be the one shadowed.
                let asks_more = own.kind == other.kind
                    && own.kind != InputKind::Auto
                    && (!takes_input_of(own, other, circumstances)
                        || adds(&own.tags, &other.tags)
                        || adds(&own.target_tags, &other.target_tags)
                        || adds(&own.requires, &other.requires)
                        || adds(&own.window, &other.window));
                let (label, edit) = match other.priority.checked_add(1).filter(|_| asks_more) {
                    Some(priority) => {
                        (format!("Raise its priority to {priority}"), Edit::set(place.at("priority"), priority))
                    }
                    None => ("Remove it".into(), Edit::Remove(place.clone())),
                };
                self.report(Code::DeadTransition, place.at("priority"), message).fix(label, edit);
            }
        }
    }
}

/// Whether every input that satisfies `narrow` also satisfies `wide`.
fn takes_input_of(wide: &Transition, narrow: &Transition, circumstances: Circumstances) -> bool {
    let holds = match wide.kind {
        InputKind::Release => {
            wide.min_hold <= narrow.min_hold
                && wide.max_hold.unwrap_or(Time::NEVER) >= narrow.max_hold.unwrap_or(Time::NEVER)
        }
        InputKind::Hold => wide.min_hold <= narrow.min_hold,
        _ => true,
    };
    // Within the chord grace, a chord goes before a press alone.
    let chords = wide.chords.iter().all(|chord| narrow.chords.contains(chord))
        && !(circumstances.has_chord_grace && wide.chords.is_empty() && !narrow.chords.is_empty());
    let direction = wide.direction.is_none_or(|wide| narrow.direction.is_some_and(|narrow| wide.accepts(narrow)));
    wide.kind == narrow.kind
        && (wide.kind == InputKind::Auto
            || (wide.input == narrow.input
                && holds
                && chords
                && direction
                && (wide.motion.is_none() || wide.motion == narrow.motion)))
}

/// Whether one transition asks for something that the other does not.
fn adds<T: PartialEq + Default>(own: &T, other: &T) -> bool {
    own != other && *own != T::default()
}
