//! A spreadsheet's keys in the moves table: Enter, Tab, the arrows, and pasting a block.

use combowright_project::analysis::moves::{Column, Move, paste_block};
use egui::{Event, EventFilter, Id, Key, Modifiers, Ui};

use super::moves::cell_id;
use crate::actions;
use crate::state::{Command, Cx, Typing};

/// A place in the table as it is sorted and filtered.
#[derive(Clone, Copy, PartialEq)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

/// Where a key takes the focus.
#[derive(Clone, Copy)]
enum Way {
    Up,
    Down,
    Left,
    Right,
    /// To the right, and on into the next row.
    Next,
    Previous,
}

/// A key also matches with Shift held, so those that ask for it come first.
const KEYS: [(Modifiers, Key, Way); 8] = [
    (Modifiers::SHIFT, Key::Enter, Way::Up),
    (Modifiers::SHIFT, Key::Tab, Way::Previous),
    (Modifiers::NONE, Key::Enter, Way::Down),
    (Modifiers::NONE, Key::Tab, Way::Next),
    (Modifiers::NONE, Key::ArrowUp, Way::Up),
    (Modifiers::NONE, Key::ArrowDown, Way::Down),
    (Modifiers::NONE, Key::ArrowLeft, Way::Left),
    (Modifiers::NONE, Key::ArrowRight, Way::Right),
];

/// The rows and the columns that the table shows.
pub struct Grid<'a> {
    pub rows: &'a [&'a Move],
    pub columns: &'a [Column],
}

impl Grid<'_> {
    pub fn id(&self, cell: Cell) -> Id {
        cell_id(&self.rows[cell.row].key, &self.columns[cell.column])
    }

    /// Every cell, in reading order.
    fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> {
        (0..self.rows.len()).flat_map(move |row| (0..self.columns.len()).map(move |column| Cell { row, column }))
    }

    fn focused(&self, ui: &Ui) -> Option<Cell> {
        let focused = ui.memory(|memory| memory.focused())?;
        self.cells().find(|&cell| self.id(cell) == focused)
    }

    /// The nearest cell in a direction that takes a value.
    fn beside(&self, from: Cell, way: Way) -> Option<Cell> {
        let is_that_way = |cell: &Cell| match way {
            Way::Up => cell.column == from.column && cell.row < from.row,
            Way::Down => cell.column == from.column && cell.row > from.row,
            Way::Left => cell.row == from.row && cell.column < from.column,
            Way::Right => cell.row == from.row && cell.column > from.column,
            Way::Next => (cell.row, cell.column) > (from.row, from.column),
            Way::Previous => (cell.row, cell.column) < (from.row, from.column),
        };
        let mut cells =
            self.cells().filter(is_that_way).filter(|cell| self.rows[cell.row].can_change(&self.columns[cell.column]));
        if matches!(way, Way::Up | Way::Left | Way::Previous) { cells.next_back() } else { cells.next() }
    }

    /// Acts on the keys, before the cells are drawn. Gives the cell that the focus has moved to.
    pub fn take_keys(&self, ui: &Ui, cx: &mut Cx<'_>) -> Option<Cell> {
        if !ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { .. } | Event::Paste(_)))) {
            return None;
        }
        let from = self.focused(ui)?;
        self.take_block(ui, cx, from);
        let is_typed_in = cx.typing.as_ref().is_some_and(Typing::has_changes);
        if !is_typed_in {
            take_undo(ui, cx);
        } else if cx.typing.as_ref().and_then(Typing::error).is_some() {
            return None;
        }
        let mut at = from;
        for (modifiers, key, way) in KEYS {
            // Once something is typed, these move through the text.
            let is_for_text = is_typed_in && matches!(way, Way::Left | Way::Right);
            // With no cell to go to, Enter is left to confirm the text.
            let ends_typing = key == Key::Enter && self.beside(at, way).is_none();
            if is_for_text || ends_typing || ui.input(|input| input.modifiers.shift) != modifiers.shift {
                continue;
            }
            for _ in 0..ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) {
                at = self.beside(at, way).unwrap_or(at);
            }
        }
        if at == from {
            return None;
        }
        ui.memory_mut(|memory| memory.request_focus(self.id(at)));
        ui.ctx().request_repaint();
        Some(at)
    }

    /// Keeps egui from moving the focus by itself, after the cells are drawn.
    pub fn keep_keys(&self, ui: &Ui, shown: std::ops::Range<usize>) {
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: false };
        ui.memory_mut(|memory| {
            for row in shown {
                for column in 0..self.columns.len() {
                    memory.set_focus_lock_filter(self.id(Cell { row, column }), filter);
                }
            }
        });
    }

    /// Pastes several cells, with their top left at `from`. A single one is left to the field.
    fn take_block(&self, ui: &Ui, cx: &mut Cx<'_>, from: Cell) {
        let is_block =
            |event: &mut Event| matches!(event, Event::Paste(text) if text.trim_end().contains(['\t', '\n']));
        let Some(Event::Paste(text)) = ui.input_mut(|input| input.events.extract_if(.., is_block).next()) else {
            return;
        };
        let rows: Vec<_> = self.rows[from.row..].iter().map(|row| &row.key).collect();
        // The block takes the place of what was being typed.
        *cx.typing = None;
        match paste_block(cx.project, &rows, &self.columns[from.column..], &text) {
            Ok(edit) => cx.edit("Paste into the moves table", edit),
            Err(refusal) => cx.send(Command::ShowError(format!("Nothing was pasted. {}", refusal.0))),
        }
    }
}

/// A cell with nothing typed in it has nothing of its own to undo.
fn take_undo(ui: &Ui, cx: &mut Cx<'_>) {
    for action in [actions::REDO, actions::UNDO] {
        if action.keys().is_some_and(|keys| ui.input_mut(|input| input.consume_shortcut(&keys))) {
            cx.send(Command::Act(action));
        }
    }
}
