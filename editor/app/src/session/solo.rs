//! Sharing the keys and the character between the preview and a move that is played on its own.

use combowright_project::editing::graph::{Graph, Node};
use combowright_project::{AssetKind, Key};
use combowright_runtime::Time;
use egui::Context;

use super::Session;
use crate::state::{Part, SelectedMark, SoloTransport, Transport};

/// After a stall, a move goes on by no more than this many seconds.
const LONGEST_FRAME: f32 = 0.25;

impl Session {
    pub fn solo(&mut self, ability: Key, transport: SoloTransport) {
        self.preview.is_playing = false;
        self.preview.give_focus_to_selection();
        self.selection.mark = None;
        self.selection.solo.apply(self.workspace.project(), ability, transport);
    }

    pub fn transport(&mut self, transport: Transport) {
        if !matches!(transport, Transport::Speed(_)) {
            self.selection.solo.yield_to_preview();
            self.selection.mark = None;
        }
        self.preview.apply(transport, &self.workspace);
    }

    pub fn select_mark(&mut self, mark: SelectedMark) {
        self.selection.part = Some(Part::Field(mark.place.clone()));
        self.selection.mark = Some(mark);
    }

    /// Lets a frame's time pass for the move, for as long as its timeline is the one that is shown.
    pub(super) fn tick_solo(&mut self, context: &Context) {
        if self.selection.solo.ability().is_none() {
            return;
        }
        if self.preview.is_live() || self.selection.solo.ability() != self.shown_ability().as_ref() {
            return self.selection.solo.reset();
        }
        let passed = f64::from(context.input(|input| input.stable_dt).min(LONGEST_FRAME)) * self.preview.speed;
        self.selection.solo.advance(self.workspace.project(), Time::from_seconds(passed));
        if self.selection.solo.is_playing {
            context.request_repaint();
        }
    }

    fn shown_ability(&self) -> Option<Key> {
        let subject = self.selection.subject.as_ref()?;
        let Some(graph) = Graph::new(self.workspace.project(), &subject.key) else { return Some(subject.key.clone()) };
        match Node::of(subject)? {
            Node::Entry => self.preview.opener(graph).cloned(),
            node => Some(AssetKind::Ability.key(&graph.combo.steps.get(node.id()?)?.ability)),
        }
    }
}
