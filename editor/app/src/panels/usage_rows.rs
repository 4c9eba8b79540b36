//! The rows that say where an augment, a property or an event is used. The augment map and the inspector share them.

use combowright_project::analysis::augments::usage::{Role, Topic, Usage};
use combowright_project::wording::leaf;
use combowright_project::{AssetKind, Place};
use egui::{Align2, Ui, vec2};

use crate::state::{Command, Cx, Page};
use crate::theme::{self, BODY, DIM, GAP, PADDING, ROW, SMALL, TEXT};
use crate::widgets::{list_row, paint_line};
use crate::wording::path_words;

/// The width of the words for a role.
const ROLE: f32 = 88.0;

pub enum Row<'a> {
    Heading(&'a str),
    Subject(&'a Usage),
    Place(&'a Usage, Role, &'a Place),
}

impl<'a> Row<'a> {
    pub fn all_of(usage: &'a Usage) -> impl Iterator<Item = Self> {
        let places = usage.places.iter().map(move |(role, place)| Self::Place(usage, *role, place));
        [Self::Subject(usage)].into_iter().chain(places)
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx<'_>, row: &Row<'_>) {
    let (response, parts) = match *row {
        Row::Heading(title) => {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
            let at = rect.left_bottom() - vec2(0.0, 3.0);
            ui.painter().text(at, Align2::LEFT_BOTTOM, title.to_uppercase(), theme::strong(SMALL), DIM);
            return;
        }
        Row::Subject(usage) => {
            let title = if usage.topic == Topic::Augment { &usage.name } else { leaf(&usage.name) };
            let color = if usage.topic == Topic::Event { theme::WARNING } else { theme::NUMBER };
            let remark = usage.remark().unwrap_or_default().to_owned();
            let parts =
                vec![(0.0, title.to_owned(), theme::strong(BODY), color), (0.0, remark, theme::regular(SMALL), DIM)];
            (list_row(ui, &format!("Usage of {title}"), false), parts)
        }
        Row::Place(usage, role, place) => {
            let page = Page::of(place);
            let path = path_words(cx.project, place);
            let name = format!("{}: {} {}", leaf(&usage.name), role.word(), page.title());
            let parts = vec![
                (PADDING, role.word().into(), theme::regular(SMALL), DIM),
                (PADDING + ROLE, format!("{}  {}", page.icon(), page.title()), theme::regular(BODY), TEXT),
                (0.0, path, theme::regular(SMALL), DIM),
            ];
            (list_row(ui, &name, false), parts)
        }
    };
    let rect = response.rect.shrink2(vec2(GAP, 0.0));
    let mut x = rect.left();
    for (indent, text, font, color) in parts {
        let at = egui::pos2(x.max(rect.left() + indent), rect.center().y);
        x = paint_line(ui.painter(), at, Align2::LEFT_CENTER, &text, font, color, rect.right() - at.x).right() + GAP;
    }
    match *row {
        _ if !response.clicked() => {}
        Row::Place(_, _, place) => cx.send(Command::Reveal(place.clone())),
        Row::Subject(usage) if usage.topic == Topic::Augment => {
            cx.send(Command::Reveal(AssetKind::Augment.key(&usage.name).root()));
        }
        _ => {}
    }
}
