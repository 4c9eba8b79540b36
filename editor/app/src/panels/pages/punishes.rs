//! The moves table's columns against an opponent: which of its attacks punish each move.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use combowright_project::Key;
use combowright_project::analysis::Opponent;
use combowright_project::analysis::moves::{Punish, Punishes, Sparring};
use egui::{Align2, Sense, Ui, vec2};

use crate::state::Cx;
use crate::theme::{self, BODY, DIM, GAP, ROW, SMALL};
use crate::widgets::{Named, opponent_picker, paint_line};

const TITLES: [(&str, &str); 2] = [
    ("Punished on hit", "The opponent's attacks that land before the move is over, after it has been hit by it."),
    ("Punished on block", "The opponent's attacks that land before the move is over, after it has blocked it."),
];
/// The time that one frame may spend on fights. The rows that are left follow in the next.
const BUDGET: Duration = Duration::from_millis(8);

/// The chosen opponent, and its answers to the moves that have been in view.
#[derive(Default)]
pub struct PunishColumns {
    opponent: Option<Opponent>,
    cache: Option<Cache>,
    spent: Duration,
}

struct Cache {
    /// The project's revision, the previewed character and the opponent.
    made_for: (u64, String, Opponent),
    sparring: Sparring,
    moves: BTreeMap<Key, Option<Punishes>>,
}

impl PunishColumns {
    /// The picker. It is shown once in each frame, before the cells.
    pub fn choose_opponent(&mut self, ui: &mut Ui, cx: &Cx<'_>) {
        let character = cx.preview.character().unwrap_or_default();
        ui.label(crate::widgets::dim("Punishes"));
        opponent_picker(ui, cx, "punishes", character, &mut self.opponent);
        self.spent = Duration::ZERO;
        let wanted = self.opponent.clone().map(|opponent| (cx.workspace.revision(), character.to_owned(), opponent));
        if self.cache.as_ref().map(|cache| &cache.made_for) != wanted.as_ref() {
            self.cache = wanted.and_then(|made_for| {
                let sparring = Sparring::new(cx.workspace.library(), Some(character), &made_for.2)?;
                Some(Cache { made_for, sparring, moves: BTreeMap::new() })
            });
        }
    }

    /// How many columns there are.
    pub fn count(&self) -> usize {
        if self.cache.is_some() { TITLES.len() } else { 0 }
    }

    pub fn headings(&self, ui: &mut Ui, width: f32) {
        for (title, help) in &TITLES[..self.count()] {
            text(ui, title, theme::strong(SMALL + 0.5), DIM, width).on_hover_text(*help);
        }
    }

    pub fn cells(&mut self, ui: &mut Ui, cx: &Cx<'_>, key: &Key, width: f32) {
        let Some(Cache { sparring, moves, .. }) = &mut self.cache else { return };
        if !moves.contains_key(key) && self.spent < BUDGET {
            let start = Instant::now();
            moves.insert(key.clone(), sparring.punishes(&key.id));
            self.spent += start.elapsed();
        }
        let punishes = moves.get(key);
        if punishes.is_none() {
            ui.ctx().request_repaint();
        }
        let punishes = punishes.and_then(Option::as_ref);
        let lists = [punishes.map(|it| &it.on_hit), punishes.and_then(|it| it.on_block.as_ref())];
        for ((title, _), list) in TITLES.into_iter().zip(lists) {
            let (words, color) = match list {
                None => (String::new(), DIM),
                Some(_) if punishes.is_some_and(|it| !it.reaches) => ("Out of reach".into(), DIM),
                Some(list) if list.is_empty() => ("Safe".into(), theme::GOOD),
                Some(list) => (in_words(cx, list), theme::WARNING),
            };
            let cell = text(ui, &words, theme::regular(BODY), color, width);
            if !words.is_empty() {
                cell.named(&format!("{title}, {}: {words}", key.id)).on_hover_text(words);
            }
        }
    }
}

/// As in "pound by 3f, swipe by 1f".
fn in_words(cx: &Cx<'_>, punishes: &[Punish]) -> String {
    let words = |punish: &Punish| format!("{} by {}", punish.ability, cx.timebase().words(punish.margin));
    punishes.iter().map(words).collect::<Vec<_>>().join(", ")
}

fn text(ui: &mut Ui, text: &str, font: egui::FontId, color: egui::Color32, width: f32) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    paint_line(ui.painter(), rect.left_center() + vec2(GAP, 0.0), Align2::LEFT_CENTER, text, font, color, width - GAP);
    response
}
