//! A searchable list that drops from a button.

use combowright_project::schema::NameKind;
use combowright_project::wording::leaf;
use egui::{Align2, Id, Modifiers, Rect, Response, Sense, TextEdit, Ui, pos2, vec2};

use super::names::MOST_TAGS;
use super::offer::AugmentOffer;
use super::{Named, dim, list_row, paint_line};
use crate::theme::{self, BODY, CORNER, DIM, GAP, ROW, SMALL, TEXT, icon};

/// This is one choice in a picker.
pub struct Entry<T> {
    pub title: String,
    /// Shown at the right.
    pub remark: String,
    pub help: String,
    /// Its place, while the list is a tree.
    pub tree_position: Option<TreePosition>,
    /// If it is an augment, what resting on it shows.
    pub offer: Option<AugmentOffer>,
    pub value: T,
}

/// This is an entry's place in a tree of tags.
pub struct TreePosition {
    pub depth: usize,
    /// If it has children: whether they are shown, and the search that changes that.
    pub fold: Option<(bool, String)>,
}

impl<T> Entry<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Entry<U> {
        Entry {
            title: self.title,
            remark: self.remark,
            help: self.help,
            tree_position: self.tree_position,
            offer: self.offer,
            value: change(self.value),
        }
    }

    pub fn new(title: impl Into<String>, value: T) -> Self {
        Self {
            title: title.into(),
            remark: String::new(),
            help: String::new(),
            tree_position: None,
            offer: None,
            value,
        }
    }

    pub fn help(self, help: &str) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn matches(&self, search: &str) -> bool {
        let title = self.title.to_lowercase();
        search.to_lowercase().split_whitespace().all(|word| title.contains(word))
    }
}

/// This is what has been typed into an open picker, and which row is highlighted.
#[derive(Clone, Default)]
struct Search {
    text: String,
    cursor: usize,
}

/// A picker is a list of choices that can be searched by typing.
#[derive(Clone)]
pub struct Picker {
    id: Id,
    /// In the empty search field.
    hint: String,
    /// In place of an empty list.
    empty_hint: String,
}

impl Picker {
    pub fn new(id: impl std::hash::Hash) -> Self {
        Self { id: Id::new(id).with("picker"), hint: "Type to search".into(), empty_hint: "Nothing matches.".into() }
    }

    /// For a name that can be declared by typing it. `under` is the parent of its tags, and `help` says what it is for.
    pub fn of_names(self, kind: NameKind, under: Option<&str>, help: &str) -> Self {
        let noun = match under.filter(|_| kind == NameKind::Tag) {
            Some(parent) => leaf(parent).to_lowercase(),
            None if kind == NameKind::Node => return self,
            None => kind.word().into(),
        };
        let empty_hint = format!("{help}\nType a name for a new {noun}.").trim_start().into();
        Self { hint: format!("Choose the {noun}, or name a new one"), empty_hint, ..self }
    }

    pub fn open(&self, context: &egui::Context) {
        context.memory_mut(|memory| memory.open_popup(self.id));
        context.data_mut(|data| data.remove::<Search>(self.id));
        context.request_repaint();
    }

    /// A button that looks like a field. `placeholder` shows while there is no value.
    pub fn button(ui: &mut Ui, name: &str, value: &str, placeholder: &str, width: f32) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::click());
        if ui.is_rect_visible(rect) {
            ui.painter().rect_filled(
                rect,
                CORNER,
                if response.hovered() || response.has_focus() { theme::HOVER } else { theme::CONTROL },
            );
            let (text, color) = if value.is_empty() { (placeholder, DIM) } else { (value, TEXT) };
            let room = width - 2.0 * GAP - 12.0;
            // The end of a tag says more than its start.
            let mut tails = std::iter::once(text.to_owned())
                .chain(text.match_indices('.').map(|(dot, _)| format!("…{}", &text[dot + 1..])));
            let fits = |tail: &String| !super::line(ui.painter(), tail, theme::regular(BODY), color, room).elided;
            let text = tails.clone().find(fits).or(tails.next_back()).unwrap_or_default();
            paint_line(
                ui.painter(),
                rect.left_center() + vec2(GAP, 0.0),
                Align2::LEFT_CENTER,
                &text,
                theme::regular(BODY),
                color,
                room,
            );
            ui.painter().text(
                rect.right_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                icon::ARROW_DOWN_S_LINE,
                theme::regular(SMALL),
                DIM,
            );
        }
        response.named(name)
    }

    /// Opens when `button` is clicked. `entries` gives those that fit a search.
    pub fn under<T>(self, button: &Response, entries: impl FnOnce(&str) -> Vec<Entry<T>>) -> Option<T> {
        if button.clicked() && button.ctx.memory(|memory| memory.is_popup_open(self.id)) {
            button.ctx.memory_mut(egui::Memory::close_popup);
        } else if button.clicked() {
            self.open(&button.ctx);
        }
        self.at(&button.ctx, button.rect, entries)
    }

    /// A fixed list under a button.
    pub fn choose<T>(self, button: &Response, entries: impl IntoIterator<Item = Entry<T>>) -> Option<T> {
        self.under(button, |search| {
            let mut entries: Vec<_> = entries.into_iter().filter(|entry| entry.matches(search)).collect();
            // Typing "slash" means slash, and not backslash.
            entries.sort_by_key(|entry| entry.title != search);
            entries
        })
    }

    /// Shows the list below `anchor`, while it is open.
    pub fn at<T>(
        self,
        context: &egui::Context,
        anchor: Rect,
        entries: impl FnOnce(&str) -> Vec<Entry<T>>,
    ) -> Option<T> {
        if !context.memory(|memory| memory.is_popup_open(self.id)) {
            return None;
        }
        let known: Option<Search> = context.data(|data| data.get_temp(self.id));
        let is_new = known.is_none();
        let mut search = known.unwrap_or_default();
        let mut picked = None;
        let key = |key| context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let keys = Keys { down: key(egui::Key::ArrowDown), up: key(egui::Key::ArrowUp), enter: key(egui::Key::Enter) };
        let escape = key(egui::Key::Escape);
        let fits_below = anchor.bottom() + 340.0 < context.screen_rect().bottom();
        let (pivot, corner) = if fits_below {
            (Align2::LEFT_TOP, anchor.left_bottom() + vec2(0.0, 2.0))
        } else {
            (Align2::LEFT_BOTTOM, anchor.left_top())
        };
        let area =
            egui::Area::new(self.id).order(egui::Order::Foreground).pivot(pivot).fixed_pos(corner).fade_in(false).show(
                context,
                |ui| {
                    egui::Frame::menu(ui.style()).show(ui, |ui| {
                        ui.set_width((anchor.width() - 12.0).max(290.0));
                        picked = self.contents(ui, &mut search, keys, entries);
                    });
                },
            );
        let pressed = context.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        let is_dismissed =
            !is_new && pressed.is_some_and(|at| !area.response.rect.contains(at) && !anchor.contains(at));
        context.data_mut(|data| data.insert_temp(self.id, search));
        if picked.is_some() || escape || is_dismissed {
            context.memory_mut(|memory| {
                memory.close_popup();
                memory.surrender_focus(self.id.with("search"));
            });
        }
        picked
    }

    /// Shows the search field and the list, and gives the entry that was picked.
    fn contents<T>(
        &self,
        ui: &mut Ui,
        search: &mut Search,
        keys: Keys,
        entries: impl FnOnce(&str) -> Vec<Entry<T>>,
    ) -> Option<T> {
        let Keys { down, up, enter } = keys;
        self.take_early_typing(ui, search);
        let field = TextEdit::singleline(&mut search.text)
            .id(self.id.with("search"))
            .hint_text(dim(&self.hint))
            .margin(vec2(GAP, 4.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field).named("Search");
        field.request_focus();
        let mut entries = entries(search.text.trim());
        search.cursor = if field.changed() {
            0
        } else {
            (search.cursor + usize::from(down)).saturating_sub(usize::from(up)).min(entries.len().saturating_sub(1))
        };
        if entries.is_empty() {
            ui.label(dim(&self.empty_hint));
        }
        if entries.len() >= MOST_TAGS {
            ui.label(dim("There may be more: type to narrow it down.").size(SMALL));
        }
        let clicked = list(ui, &entries, search, down || up || field.changed());
        clicked
            .or((enter && !entries.is_empty()).then_some(search.cursor))
            .map(|index| entries.swap_remove(index).value)
    }

    /// It takes a frame or two for the field to get the focus, and a quick typist has begun by then.
    fn take_early_typing(&self, ui: &Ui, search: &mut Search) {
        if !(ui.is_enabled() && ui.memory(|memory| memory.has_focus(self.id.with("search")))) {
            ui.input_mut(|input| {
                input.events.retain(|event| {
                    if let egui::Event::Text(text) = event {
                        search.text.push_str(text);
                        false
                    } else {
                        true
                    }
                })
            });
            ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(self.id.with("search")));
        }
    }
}

/// The keys that a picker's list heard in this frame.
#[derive(Clone, Copy)]
struct Keys {
    down: bool,
    up: bool,
    enter: bool,
}

fn list<T>(ui: &mut Ui, entries: &[Entry<T>], search: &mut Search, follows_cursor: bool) -> Option<usize> {
    const SHOWN: usize = 11;
    let cursor = search.cursor;

    ui.spacing_mut().item_spacing.y = 0.0;
    let height = ROW * entries.len().min(SHOWN) as f32;
    let mut area = egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
    if follows_cursor {
        area = area.vertical_scroll_offset(ROW * cursor.saturating_sub(SHOWN - 2) as f32);
    }
    let mut clicked = None;
    area.show_rows(ui, ROW, entries.len(), |ui, rows| {
        let is_pointed_at = ui.rect_contains_pointer(ui.clip_rect());
        for (index, entry) in rows.clone().zip(&entries[rows]) {
            let mut row = list_row(ui, &format!("Choose {}", entry.title), index == cursor);
            let mut inner = row.rect.shrink2(vec2(GAP, 0.0));
            let mut title = entry.title.as_str();
            if let Some(TreePosition { depth, fold }) = &entry.tree_position {
                inner.min.x += 14.0 * (depth + 1) as f32;
                title = if *depth > 0 { leaf(title) } else { title };
                if let Some((is_open, toggled)) = fold {
                    let caret = ui
                        .interact(row.rect.with_max_x(inner.left()), row.id.with("fold"), Sense::click())
                        .named(&format!("Unfold {}", entry.title));
                    let mark = if *is_open { icon::ARROW_DOWN_S_LINE } else { icon::ARROW_RIGHT_S_LINE };
                    ui.painter().text(
                        inner.left_center() - vec2(2.0, 0.0),
                        Align2::RIGHT_CENTER,
                        mark,
                        theme::regular(BODY),
                        if caret.hovered() { TEXT } else { DIM },
                    );
                    if caret.clicked() {
                        search.text.clone_from(toggled);
                    }
                }
            }
            let remark = paint_line(
                ui.painter(),
                inner.right_center(),
                Align2::RIGHT_CENTER,
                &entry.remark,
                theme::regular(SMALL),
                DIM,
                inner.width() / 2.0,
            );
            paint_line(
                ui.painter(),
                pos2(inner.left(), inner.center().y),
                Align2::LEFT_CENTER,
                title,
                theme::regular(BODY),
                TEXT,
                remark.left() - inner.left() - theme::GAP,
            );
            if let Some(offer) = entry.offer.as_ref().filter(|_| row.hovered() || (index == cursor && !is_pointed_at)) {
                offer.point_at(ui.ctx(), row.rect);
            }
            if !entry.help.is_empty() {
                row = row.on_hover_text(&entry.help);
            }
            clicked = clicked.or(row.clicked().then_some(index));
        }
    });
    clicked
}
