//! Finding items in Rust source that rustfmt has laid out.

use anyhow::{Context, Result};
use regex::Regex;

/// Any doc comment and attributes, as a pattern's first group.
pub const DOCS: &str = r"((?:[ ]*(?:///|#\[).*\n)*)";

/// The text from the end of an opening line, such as `enum Pool {`, to the brace that closes it, with its doc comment.
pub fn item<'a>(source: &'a str, opening: &str) -> Result<(&'a str, &'a str)> {
    let pattern = Regex::new(&format!(r"(?m)^{DOCS}([ ]*){opening} \{{\n"))?;
    let found = pattern.captures(source).with_context(|| format!("the source has no `{opening}`"))?;
    let (_, [docs, indent]) = found.extract();
    let rest = &source[found.get_match().end()..];
    let end = rest.find(&format!("\n{indent}}}")).with_context(|| format!("`{opening}` does not end"))?;
    Ok((docs, &rest[..=end]))
}

/// A Rust doc comment as a line of C#, or nothing if it is empty.
pub fn summary(docs: &str, indent: &str) -> String {
    let lines: Vec<_> = docs.lines().filter_map(|line| line.trim().strip_prefix("/// ")).collect();
    if lines.is_empty() {
        return String::new();
    }
    let text = lines.join(" ").replace('&', "&amp;").replace('<', "&lt;").replace("CW_NEVER", "`Flicks.Never`");
    let mut marked = String::new();
    for (index, part) in without_links(&text).split('`').enumerate() {
        marked += &if index % 2 == 1 { format!("<c>{part}</c>") } else { part.into() };
    }
    format!("{indent}/// <summary>{marked}</summary>\n")
}

/// Leaves the words of each link such as ``[`Actor`](crate::Actor)``.
fn without_links(text: &str) -> String {
    let mut parts = text.split("](");
    let first = parts.next().unwrap_or_default().to_owned();
    let plain = parts.fold(first, |plain, part| plain + part.split_once(')').map_or(part, |(_, rest)| rest));
    plain.replace(['[', ']'], "")
}
