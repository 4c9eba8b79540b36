//! Where a timeline's rows stand on the screen.

use combowright_project::editing::timeline::{Bar, Timeline};
use combowright_runtime::assets::{Ability, Fire, Transition, Window};
use egui::Rangef;

/// These are the screen ranges of a timeline's rows.
#[derive(Clone, Debug)]
pub struct Rows {
    pub x: Rangef,
    pub scale: f32,
    pub is_large: bool,
    pub hits: Rangef,
    pub phases: Rangef,
    pub ranges: Vec<(Bar, Rangef)>,
    pub ruler: Rangef,
}

/// Whether a transition has timing of its own to show.
pub fn has_own_timing(transition: &Transition) -> bool {
    transition.window != Window::default() || matches!(transition.fire, Fire::At(_))
}

impl Rows {
    /// The rows inside a node. The node adds those of its transitions.
    pub fn small(ability: &Ability, x: Rangef, top: f32, scale: f32) -> Self {
        let mut y = top;
        let mut row = |gap: f32, height: f32| {
            let top = y + gap * scale;
            y += (gap + height) * scale;
            Rangef::new(top, y)
        };
        let hits = row(0.0, 10.0);
        let phases = row(0.0, 18.0);
        let mut ranges = vec![(Bar::Window, row(4.0, 8.0))];
        ranges.extend((0..ability.montage.windows.len()).map(|index| (Bar::Montage(index), row(3.0, 11.0))));
        ranges.extend((0..ability.cancels.len()).map(|index| (Bar::Cancel(index), row(3.0, 11.0))));
        Self { x, scale, is_large: false, hits, phases, ranges, ruler: row(2.0, 17.0) }
    }

    pub fn large(timeline: &Timeline, x: Rangef, top: f32) -> Self {
        let mut y = top;
        let mut row = |gap: f32, height: f32| {
            let top = y + gap;
            y += gap + height;
            Rangef::new(top, y)
        };
        let ruler = row(0.0, 18.0);
        let hits = row(0.0, 14.0);
        let phases = row(1.0, 24.0);
        Self {
            x,
            scale: 1.0,
            is_large: true,
            hits,
            phases,
            ranges: timeline.bars().map(|range| (range, row(5.0, 13.0))).collect(),
            ruler,
        }
    }

    pub fn of(&self, range: Bar) -> Option<Rangef> {
        self.ranges.iter().find(|(known, _)| *known == range).map(|&(_, y)| y)
    }

    pub fn bottom(&self) -> f32 {
        self.ranges.iter().map(|(_, y)| y.max).fold(self.ruler.max.max(self.phases.max), f32::max)
    }
}
