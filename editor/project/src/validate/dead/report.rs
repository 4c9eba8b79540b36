//! The warning for a dead transition: why it never fires, and what to change.

use combowright_runtime::{Phase, Time};

use super::{Cause, Finding};
use crate::editing::graph::{Graph, Label, TransitionKey};
use crate::validate::exits::Exit;
use crate::validate::{Checker, Code, Fix};
use crate::wording::capitalised;
use crate::{Edit, Place};

/// The part of the warning that depends on its cause.
struct Explanation {
    /// The field that the warning points at.
    field: Place,
    reason: String,
    fix: Option<Fix>,
}

impl Checker<'_> {
    pub(super) fn report_dead(&mut self, graph: Graph<'_>, transition_key: &TransitionKey, finding: &Finding<'_, '_>) {
        let place = transition_key.place(graph.key);
        let explanation = match &finding.cause {
            Cause::Tags { phases, sooner } => self.explain_tags(&place, phases, *sooner),
            Cause::TargetTags => Explanation {
                field: place.at("target_tags"),
                reason: "no target can pass its test of the target's tags, which contradicts itself.".into(),
                fix: None,
            },
            Cause::Condition => Explanation {
                field: place.at("requires"),
                reason: "what it requires can never hold.".into(),
                fix: None,
            },
            Cause::LeftEarlier { rival } => self.explain_left_earlier(&place, &finding.source.exits[*rival]),
            Cause::Outranked { rivals } => self.explain_outranked(&place, finding, rivals),
        };
        let to = &finding.exit.transition.to;
        let message = format!("The transition to \"{to}\" can never fire: {}", explanation.reason);
        self.report(Code::DeadTransition, explanation.field, message).fix = explanation.fix;
    }

    fn explain_tags(&self, place: &Place, phases: &[Phase], sooner: Option<Time>) -> Explanation {
        let names: Vec<_> = phases.iter().map(|phase| capitalised(phase.word())).collect();
        let lies = if names.is_empty() { "has no phase".into() } else { format!("lies in {}", names.join(" and ")) };
        let open_sooner = |time| Fix {
            label: format!("Open its window at {}", self.project.timebase().words(time)),
            edit: Edit::set(place.at("window").at("open"), time),
        };
        Explanation {
            field: place.at("tags"),
            reason: format!("its tag test and its ability's tag gates cannot hold in its window, which {lies}."),
            fix: sooner.map(open_sooner),
        }
    }

    fn explain_left_earlier(&self, place: &Place, rival: &Exit<'_>) -> Explanation {
        let reason = format!(
            "{} always goes first, since it fires by itself at {}. Make that one fire later, or open this one's window sooner.",
            self.rival_name(rival),
            self.project.timebase().words(rival.sure_times().start)
        );
        Explanation { field: place.at("priority"), reason, fix: Some(removal(place)) }
    }

    fn explain_outranked(&self, place: &Place, finding: &Finding<'_, '_>, rivals: &[usize]) -> Explanation {
        let Finding { source, exit, .. } = finding;
        let rivals: Vec<_> = rivals.iter().map(|&rival| &source.exits[rival]).collect();
        let names: Vec<_> = rivals.iter().map(|rival| self.rival_name(rival)).collect();
        let priority = exit.transition.priority;
        let highest = rivals.iter().map(|rival| rival.transition.priority).max().unwrap_or(priority);
        let subject = if rivals.len() == 1 { "It matches" } else { "One of them matches" };
        let why = if highest > priority {
            format!("wins by priority, {highest} against {priority}")
        } else {
            format!("wins the tie at priority {priority} by standing earlier in the list")
        };
        // Going first helps only a transition that asks for more. Any other would shut its rival out in turn.
        let asks_for_more = !rivals.iter().any(|rival| source.would_shut_out(exit, rival));
        let (advice, fix) = match highest.checked_add(1).filter(|_| asks_for_more) {
            Some(raised) => {
                let label = format!("Raise its priority to {raised}");
                let advice = format!("{label}, so that it goes first when its own tests pass.");
                (advice, Fix { label, edit: Edit::set(place.at("priority"), raised) })
            }
            None => ("Give this one another input or a test of its own, or remove it.".into(), removal(place)),
        };
        let reason =
            format!("{} always goes first. {subject} whenever this one does, and {why}. {advice}", names.join(" or "));
        Explanation { field: place.at("priority"), reason, fix: Some(fix) }
    }

    /// Names a transition as the graph shows it: `transition 1 of Handshake (light to "cross")`.
    fn rival_name(&self, rival: &Exit<'_>) -> String {
        let (_, transition_key) = TransitionKey::of_event(rival.resolved.reference(), self.library);
        let input = Label::of(rival.transition, self.project.timebase()).input();
        format!(
            "transition {} of {} ({input} to \"{}\")",
            transition_key.index + 1,
            transition_key.from.title(),
            rival.transition.to
        )
    }
}

fn removal(place: &Place) -> Fix {
    Fix { label: "Remove it".into(), edit: Edit::Remove(place.clone()) }
}
