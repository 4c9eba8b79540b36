//! Places in a project, in words.

use combowright_project::editing::graph::{Node, TransitionKey};
use combowright_project::{Place, Project, Segment};
use egui::{Align2, Ui, vec2};

use crate::selection::Page;
use crate::theme::{self, BODY, DIM, GAP, ROW, TEXT};
use crate::widgets::{list_row, paint_line};

/// "second › Phases › Active end", without the asset.
pub fn path_words(project: &Project, place: &Place) -> String {
    let fields = project
        .document(&place.key)
        .and_then(|document| document.shape().trace(document.json(), &place.pointer))
        .map(|(fields, _)| fields)
        .unwrap_or_default();
    let (node, transition_key) = (Node::of(place), TransitionKey::of(place));
    let holder = transition_key
        .as_ref()
        .map(|transition_key| transition_key.place(&place.key))
        .or(node.as_ref().map(|node| node.place(&place.key)));
    let mut words: Vec<_> = node
        .iter()
        .map(|node| node.title().to_owned())
        .chain(transition_key.map(|transition_key| format!("Transition {}", transition_key.index + 1)))
        .collect();
    for (index, segment) in
        place.pointer.segments().iter().enumerate().skip(holder.map_or(0, |holder| holder.pointer.segments().len()))
    {
        match (fields.get(index).copied().flatten(), segment, words.last_mut()) {
            (Some(field), ..) => words.push(field.title.clone()),
            (None, Segment::Index(item), Some(list)) => *list = format!("{list} {}", item + 1),
            (None, segment, _) => words.extend(segment.key().map(String::from)),
        }
    }
    words.join(" › ")
}

/// Rows that each name a place, at most `shown` at a time, and the one that was clicked.
pub fn place_list<'a>(ui: &mut Ui, project: &Project, places: &'a [Place], shown: usize) -> Option<&'a Place> {
    let (mut clicked, height) = (None, ROW * places.len().min(shown) as f32);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("places").min_scrolled_height(height).max_height(height).show_rows(
        ui,
        ROW,
        places.len(),
        |ui, rows| {
            for place in &places[rows] {
                let (page, path) = (Page::of(place), path_words(project, place));
                let row = list_row(ui, &format!("{}: {path}", page.title()), false);
                let (left, width) = (row.rect.left_center() + vec2(GAP, 0.0), row.rect.width() - 2.0 * GAP);
                let asset = paint_line(
                    ui.painter(),
                    left,
                    Align2::LEFT_CENTER,
                    &format!("{}  {}", page.icon(), page.title()),
                    theme::regular(BODY),
                    TEXT,
                    width / 2.0,
                );
                paint_line(
                    ui.painter(),
                    asset.right_center() + vec2(GAP, 0.0),
                    Align2::LEFT_CENTER,
                    &path,
                    theme::regular(BODY),
                    DIM,
                    width - asset.width() - GAP,
                );
                clicked = clicked.or(row.clicked().then_some(place));
            }
        },
    );
    clicked
}
