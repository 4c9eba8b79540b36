//! The menu of a timeline's mark.

use combowright_project::editing::timeline::{Bar, Mark};
use egui::Context;

use super::TimelineWidget;
use crate::actions;
use crate::widgets::{Choice, Choices};

impl TimelineWidget<'_> {
    /// The mark is selected as this opens, so Duplicate and Delete act on it.
    pub(super) fn open_menu(&self, context: &Context, mark: Mark) {
        let timeline = self.timeline;
        let Some((time, place)) = timeline.locate(mark) else { return };
        let name = timeline.name(mark);
        let timebase = self.project.timebase();
        let mut menu = Choices::new(context, format!("{name}: {}", timebase.words(time)));
        menu.add("Show in the inspector", Choice::Inspect(place));
        if let Some(playhead) = self.playhead.filter(|_| self.rows.is_large).map(|playhead| timebase.snap(playhead)) {
            menu.add("Put the playhead here", Choice::Seek(timeline.key.clone(), time));
            if let Some(edit) = timeline.moved(self.project, mark, playhead).filter(|_| playhead != time) {
                menu.add("Move it to the playhead", Choice::Edit(format!("Move {name}"), edit));
            }
        }
        match mark {
            Mark::Hit(_) | Mark::HitEnd(_) | Mark::Bar(Bar::Montage(_) | Bar::Cancel(_), _) => {
                menu.add("Duplicate it", Choice::Act(actions::DUPLICATE));
                menu.add("Delete it", Choice::Act(actions::DELETE));
            }
            Mark::Bar(Bar::Moving, _) => menu.add("Delete it", Choice::Act(actions::DELETE)),
            Mark::Fire(_) | Mark::Bar(Bar::Window | Bar::Transition(_), _) => {
                menu.add("Give it its default", Choice::Act(actions::DELETE));
            }
            _ => {}
        }
        menu.overrides = timeline.fields_of(mark);
        menu.open(context);
    }
}
