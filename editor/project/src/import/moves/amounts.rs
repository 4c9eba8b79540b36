//! A row's damage, poise and costs.

use super::cells::{Cells, ParsedCell};
use super::conventions::is_comma_list;
use super::notation::{Comma, Notation, Qualifier};
use crate::import::Effect;
use crate::parse_number;
use crate::wording::{counted, number};

/// Reads the damage of each hit, or one number for all of them. `hit_count` is how many hits the row times.
pub(super) fn damage(cells: &mut Cells<'_>, column: usize, hit_count: usize) -> Vec<f64> {
    let Some(mut cell) = parse(cells, column, hit_count) else { return Vec::new() };
    let mut amounts = amounts_of(&cell.notation, hit_count);
    if let Some(breakdown) = breakdown(&cell.notation, hit_count) {
        amounts = breakdown;
        cell.notation.left_out.clear();
    }
    match amounts.as_slice() {
        [total] if hit_count > 1 => {
            cells.explain(&cell, &format!("{} in all, over {}", number(*total), counted(hit_count, "hit")));
        }
        [_] if is_one_number(&cell.notation) => {}
        [only] => cells.explain(&cell, &number(*only)),
        several => {
            let numbers: Vec<_> = several.iter().copied().map(number).collect();
            let rest = match hit_count {
                timed if timed < several.len() => ", which share the active frames where the row does not time them",
                timed if timed > several.len() => ", and nothing for the later ones",
                _ => "",
            };
            cells.explain(&cell, &format!("{} of {}{rest}", counted(several.len(), "hit"), super::listed(&numbers)));
        }
    }
    amounts
}

/// Reads one number. A list is added up.
pub(super) fn total(cells: &mut Cells<'_>, column: usize, hit_count: usize) -> Option<f64> {
    let cell = parse(cells, column, hit_count)?;
    let total = amounts_of(&cell.notation, hit_count).iter().sum();
    if !is_one_number(&cell.notation) {
        cells.explain(&cell, &format!("{} in all", number(total)));
    }
    Some(total)
}

fn is_one_number(notation: &Notation) -> bool {
    notation.is_simple() && !notation.has_ranges()
}

fn parse(cells: &mut Cells<'_>, column: usize, hit_count: usize) -> Option<ParsedCell> {
    /// Far above any game's numbers, and low enough to be added up and scaled.
    const LARGEST: f64 = 1e15;
    let text = cells.text(column);
    let may_group_with_points = cells.sheet.table.may_group_with_points;
    let could_be_thousands = text.find(',') == Some(1) && !is_comma_list(text) && parse_number(text).is_err();
    let is_list = hit_count > 1 || cells.conventions.list_columns.contains(&column);
    let comma = if is_list && !could_be_thousands { Comma::Separator } else { Comma::DecimalMark };
    let cell = cells.parse(column, comma)?;
    let cause = if may_group_with_points && parse_number(text).is_ok() && parse_number(&text.replace('.', ",")).is_err()
    {
        let whole = text.replace('.', "");
        format!(
            "\"{text}\" could be {whole} or a number with decimals. Type it without the point, or with fewer decimals."
        )
    } else if cell.notation.quantities().any(|quantity| quantity.unit.is_some()) {
        format!("\"{text}\" is a time, and not an amount.")
    } else if cell.notation.quantities().any(|quantity| quantity.value > LARGEST) {
        format!("\"{text}\" is too large.")
    } else {
        return Some(cell);
    };
    cells.report(Effect::Skipped, column, &cause);
    None
}

/// Lists a cell's numbers, one for each hit that it means.
fn amounts_of(notation: &Notation, hit_count: usize) -> Vec<f64> {
    let values: Vec<_> = notation.terms.iter().map(|term| term.first.value).collect();
    match (notation.separator, values.as_slice()) {
        (_, &[each]) if notation.qualifier == Some(Qualifier::EachHit) => vec![each; hit_count.max(1)],
        // Slashes part the hits where there are that many, and otherwise the strong and weak parts of one.
        (Some('/'), &[first, ..]) if values.len() != hit_count => vec![first],
        (Some('*'), &[each, count]) if is_repeat_count(each, count) => vec![each; count as usize],
        _ => values,
    }
}

/// Tells `40*2`, which is twice 40, from `300*270`, which is 300 and then 270.
fn is_repeat_count(each: f64, count: f64) -> bool {
    count.fract() == 0.0 && (2.0..10.0).contains(&count) && each >= 5.0 * count
}

/// The hits in the brackets of `700 (350*350)`, if they add up to the number before them.
fn breakdown(notation: &Notation, hit_count: usize) -> Option<Vec<f64>> {
    let ([total], [group]) = (notation.terms.as_slice(), notation.left_out.as_slice()) else { return None };
    let hits = amounts_of(&Notation::parse(&group.replace('+', ","), Comma::Separator).ok()?, hit_count);
    let adds_up = (hits.iter().sum::<f64>() - total.first.value).abs() < 1e-6;
    (hits.len() > 1 && adds_up).then_some(hits)
}
