//! Cycles of transitions that could fire forever within one instant.

use combowright_runtime::Time;
use combowright_runtime::assets::{Ability, Fire, InputKind, Transition, Window};
use petgraph::graphmap::DiGraphMap;

use super::{Checker, Code};
use crate::editing::graph::{Node, Wire};
use crate::{Key, Place};

/// A combo and one of its steps.
type Step<'a> = (&'a Key, &'a str);

/// Whether a transition can fire in the instant that its step is entered, and use nothing up. A press or a release is
/// used up, so a cycle of those ends when the buffer is empty.
fn is_instant(transition: &Transition, ability: &Ability, window: &Window) -> bool {
    let (open, close) = ability.window_bounds(window);
    let is_open =
        transition.window.open.unwrap_or(open) <= Time::ZERO && transition.window.close.unwrap_or(close) > Time::ZERO;
    let fires = transition.fire == Fire::Immediate || matches!(transition.fire, Fire::At(time) if time <= Time::ZERO);
    is_open && fires && matches!(transition.kind, InputKind::Auto | InputKind::Hold)
}

impl Checker<'_> {
    /// Whether a combo in scope has a transition that could be part of one.
    pub(super) fn could_cycle(&self) -> bool {
        let combos =
            self.assets().filter_map(
                |(_, document)| if let crate::Asset::Combo(combo) = &document.asset { Some(combo) } else { None },
            );
        combos.flat_map(|combo| Wire::all(combo)).any(|(_, transition)| {
            matches!(transition.kind, InputKind::Auto | InputKind::Hold) && transition.fire != Fire::WindowClose
        })
    }

    pub(super) fn cycles(&mut self) {
        self.rules = super::Rules::Cycles;
        let project = self.project;
        let mut graph = DiGraphMap::<Step<'_>, Place>::new();
        for (key, combo) in project.combos() {
            for (id, step) in &combo.steps {
                // A cooldown stops a cycle at its second turn.
                let Some(ability) = project.ability(&step.ability).filter(|ability| ability.cooldown <= Time::ZERO)
                else {
                    continue;
                };
                let own = [Node::Step(id.clone()), Node::AnyStep].map(|from| (key, &**combo, from, &step.window));
                let opened = ability.combo.defaults.iter().filter_map(|name| {
                    Some((project.entry(&crate::AssetKind::Combo.key(name))?.0, project.combo(name)?))
                });
                for (to, holder, from, window) in own
                    .into_iter()
                    .chain(opened.map(|(other, combo)| (other, &**combo, Node::Entry, &ability.combo.window)))
                {
                    for (index, transition) in from
                        .transitions(holder)
                        .iter()
                        .enumerate()
                        .filter(|(_, transition)| is_instant(transition, ability, window))
                    {
                        graph.add_edge((key, id), (to, &transition.to), Wire { from: from.clone(), index }.place(to));
                    }
                }
            }
        }
        for mut cycle in petgraph::algo::kosaraju_scc(&graph) {
            cycle.sort();
            if let Some((.., place)) = graph.edges(cycle[0]).find(|(_, to, _)| cycle.contains(to)) {
                let steps = cycle.iter().map(|(_, step)| format!("\"{step}\"")).collect::<Vec<_>>().join(", ");
                let message = format!(
                    "The cycle through {steps} takes no time, and could fire forever. Open one of its windows later, or give one of its transitions a fire time."
                );
                self.report(Code::InstantCycle, place.clone(), message);
            }
        }
    }
}
