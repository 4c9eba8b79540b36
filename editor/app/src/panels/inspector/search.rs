//! Finding a field of a form by its name.

use combowright_project::Place;
use combowright_project::schema::{Field, Shape};
use egui::{Context, Id, Key, Ui, vec2};

use crate::theme::{GAP, icon};
use crate::widgets::{Named, dim};

/// How many records deep a field is looked for.
const DEEPEST: usize = 3;

/// What is typed in a form's search, in lower case.
#[derive(Default)]
pub struct FieldSearch(String);

/// The frame in which the search was asked for.
#[derive(Clone, Copy)]
struct AskedIn(u64);

/// Puts the cursor in the search of the first form that the next frame shows.
pub fn find_field(context: &Context) {
    let asked = AskedIn(context.cumulative_pass_nr());
    context.data_mut(|data| data.insert_temp(Id::NULL, Some(asked)));
    context.request_repaint();
}

impl FieldSearch {
    /// Shows the search of the form at a place. It is empty each time that the form comes into view.
    pub fn show(ui: &mut Ui, place: &Place, is_new: bool) -> Self {
        let id = Id::new(("field search", place));
        let mut text: String = ui.data(|data| data.get_temp(id)).filter(|_| !is_new).unwrap_or_default();
        let hint = dim(format!("{} Find a field", icon::SEARCH_LINE));
        let field = egui::TextEdit::singleline(&mut text).id(id).hint_text(hint).margin(vec2(GAP, 3.0));
        let response = ui.add(field.desired_width(f32::INFINITY)).named("Search the fields");
        let asked = ui.data_mut(|data| data.remove_temp::<Option<AskedIn>>(Id::NULL)).flatten();
        if asked.is_some_and(|AskedIn(pass)| pass + 1 == ui.ctx().cumulative_pass_nr()) {
            response.request_focus();
            response.scroll_to_me(Some(egui::Align::Center));
        }
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
            text.clear();
        }
        let search = Self(text.trim().to_lowercase());
        ui.data_mut(|data| data.insert_temp(id, text));
        search
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether every word is in a field's name, or in the name of one that it could hold. `outer` names what holds it.
    pub fn finds(&self, field: &Field, outer: &str) -> bool {
        self.finds_within(field, outer, DEEPEST)
    }

    fn finds_within(&self, field: &Field, outer: &str, depth: usize) -> bool {
        let name = format!("{outer} {} {}", field.title, field.key).to_lowercase();
        let mut shape = field.shape.inner();
        while let Shape::List(item) | Shape::Map(_, item) = shape {
            shape = item.inner();
        }
        let records = match shape {
            Shape::Record(definition) if depth > 0 => definition.records(),
            _ => &[],
        };
        let mut inner = records.iter().flat_map(|record| record.fields.iter().chain(&record.actions));
        self.0.split_whitespace().all(|word| name.contains(word))
            || inner.any(|field| self.finds_within(field, &name, depth - 1))
    }
}
