//! Small pieces of wording that messages and panels share.

mod spelling;
pub(crate) mod timebase;

pub use spelling::{Spellings, nearest};

/// `max_hold` as "Max hold".
pub fn sentence_case(key: &str) -> String {
    capitalised(&key.replace('_', " "))
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The tag that a new input gets.
pub fn input_tag(input: &str) -> String {
    format!("Input.{}", capitalised(input))
}

/// A number with at most three decimals.
pub fn number(value: f64) -> String {
    // Adding 0 turns a negative zero into a plain one.
    if value.abs() < 1e12 { ((value * 1000.0).round() / 1000.0 + 0.0).to_string() } else { format!("{value:.2e}") }
}

/// A distance to the centimetre: "0.4 m".
pub fn metres(distance: f64) -> String {
    format!("{} m", number((distance * 100.0).round() / 100.0))
}

/// "1 error", "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ity"), noun.ends_with('s')) {
        (1, ..) => format!("1 {noun}"),
        (_, Some(stem), _) => format!("{count} {stem}ities"),
        (_, _, true) => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// Whether a tag is another, or a child of it. Case does not count.
pub fn is_under(tag: &str, parent: &str) -> bool {
    let mut parts = tag.split('.');
    parent.split('.').all(|wanted| parts.next().is_some_and(|part| same_tag(part, wanted)))
}

pub fn same_tag(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        return one.eq_ignore_ascii_case(other);
    }
    one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
}

/// The last part of a tag.
pub fn leaf(tag: &str) -> &str {
    tag.rsplit('.').next().unwrap_or(tag)
}

/// The lines of a later text that an earlier one lacks, such as those that an augment's next level changes.
pub fn changed_lines<'a>(earlier: &str, later: &'a str) -> Vec<&'a str> {
    later.lines().filter(|line| !earlier.lines().any(|known| known == *line)).collect()
}
