//! What a timeline shows besides the move: a variant's overrides, and where the marks stood in an older version.

use combowright_project::editing::graph::{Graph, Node};
use combowright_project::editing::timeline::{Mark, Part, Timeline};
use egui::{Painter, Shape, pos2};

use super::{Axis, TimelineWidget};
use crate::state::OldVersion;
use crate::theme::{CANVAS, CHANGED, OVERRIDE};

impl TimelineWidget<'_> {
    /// Puts a dot on each mark that a variant overrides.
    pub(super) fn paint_overrides(&self, painter: &Painter, axis: Axis) {
        for mark in self.timeline.marks().into_iter().filter(|mark| !matches!(mark, Mark::Bar(_, Part::Whole))) {
            if self.timeline.locate(mark).is_some_and(|(_, place)| self.project.is_overridden(&place))
                && let Some(grip) = self.grip(axis, mark)
            {
                painter.circle(grip.center(), 3.6 * self.rows.scale, OVERRIDE, (1.2 * self.rows.scale, CANVAS));
            }
        }
    }

    /// Draws a ghost of each mark that has moved, with a dashed line to where it is now.
    pub(super) fn paint_ghosts(&self, painter: &Painter, axis: Axis) {
        let Some(old) = self.old.and_then(|old| self.old_timeline(old)) else { return };
        for mark in self.timeline.marks().into_iter().filter(|mark| !matches!(mark, Mark::Bar(_, Part::Whole))) {
            let moved = old.time(mark).zip(self.timeline.time(mark)).filter(|(was, now)| was != now);
            let Some(((was, now), grip)) = moved.zip(self.grip(axis, mark)) else { continue };
            let x = axis.x_of(was).min(axis.x.max);
            painter.vline(x, grip.y_range().expand(self.rows.scale), (2.0 * self.rows.scale, CHANGED));
            let line = [pos2(x, grip.bottom()), pos2(axis.x_of(now), grip.bottom())];
            painter.extend(Shape::dashed_line(&line, (1.0, CHANGED), 3.0, 2.0));
        }
    }

    fn old_timeline(&self, old: &OldVersion) -> Option<Timeline> {
        let Some(step) = self.step() else {
            return Timeline::of_ability(&old.project, &old.library, &self.timeline.key, None);
        };
        Timeline::of_node(Graph::new(&old.project, &step.key)?, &old.library, &Node::of(&step)?, None, None)
    }
}
