//! The augment map: where each augment is equipped or granted, and who writes and reads each property and event.

use combowright_project::analysis::augments::usage::{Topic, Usage, usages};
use egui::{TextEdit, Ui, vec2};

use crate::panels::usage_rows::{self, Row};
use crate::state::Cx;
use crate::theme::{GAP, ROW};
use crate::widgets::{Named, dim, empty_hint};

#[derive(Default)]
pub struct AugmentMap {
    search: String,
    /// The project's revision, and its usages then.
    cached: Option<(u64, Vec<Usage>)>,
}

impl AugmentMap {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let revision = cx.workspace.revision();
        self.cached.take_if(|(at, _)| *at != revision);
        let (_, usages) = self.cached.get_or_insert_with(|| (revision, usages(cx.project)));
        if usages.is_empty() {
            return empty_hint(ui, "Make an augment, and this shows where it is used.");
        }
        let field = TextEdit::singleline(&mut self.search).hint_text(dim("Search augments, properties and events"));
        ui.add(field.margin(vec2(GAP, 4.0)).desired_width(300.0)).named("Search the map");
        let search = self.search.to_lowercase();
        let is_wanted = |usage: &&Usage| {
            let names = usage.places.iter().map(|(_, place)| &*place.key.id).chain([usage.name.as_str()]);
            names.into_iter().any(|name| name.to_lowercase().contains(search.trim()))
        };
        let mut rows = Vec::new();
        for (topic, title) in [(Topic::Augment, "Augments"), (Topic::Property, "Properties"), (Topic::Event, "Events")]
        {
            let of_topic: Vec<_> = usages.iter().filter(|usage| usage.topic == topic).filter(is_wanted).collect();
            rows.extend((!of_topic.is_empty()).then_some(Row::Heading(title)));
            rows.extend(of_topic.into_iter().flat_map(Row::all_of));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                usage_rows::show(ui, cx, row);
            }
        });
    }
}
