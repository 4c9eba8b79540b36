//! The move list as one HTML page, with no script and nothing to fetch. Every text of the project is escaped.

use combowright_runtime::assets::{Direction, InputKind};
use html_escape::encode_quoted_attribute as escaped;

use super::{Card, Charge, Level, MoveData, MoveList, MoveString, Moveset, Press};
use crate::editing::graph::direction_words;
use crate::wording::{changed_lines, number, sentence_case};

const STYLE: &str = "
:root { color-scheme: light dark; --page: #fff; --text: #1a1d22; --dim: #5d6572; --line: #dde1e6; --key: #eef0f3; --good: #17794f; --card: #6245b8 }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #15171b; --text: #e3e6eb; --dim: #949ba6; --line: #2e333b; --key: #2d323a; --good: #42b888; --card: #b49cf5 }
}
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { max-width: 64rem; margin: 0 auto; padding: 1rem; background: var(--page); color: var(--text); font: 15px/1.4 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: .5rem 0 } h2 { margin: 2rem 0 .5rem; break-after: avoid } h3 { margin: 1.25rem 0 .25rem; break-after: avoid }
nav a { display: inline-block; margin: 0 .75rem .25rem 0; color: inherit }
ul { margin: 0; padding: 0; list-style: none }
small, .note { color: var(--dim) }
.move { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 5fr) minmax(0, 3fr); gap: .25rem 1rem; align-items: center; padding: .5rem 0; border-top: 1px solid var(--line); break-inside: avoid }
.opener { border-top: 2px solid var(--dim) }
.inputs { display: flex; flex-wrap: wrap; gap: .25rem .5rem; align-items: center }
.press { display: inline-flex; flex-wrap: wrap; gap: .15rem; align-items: center }
.earlier { opacity: .6 }
kbd { padding: 0 .5rem; border: 1px solid var(--dim); border-radius: 1rem; background: var(--key); font: 600 .8rem/1.5 system-ui, sans-serif }
svg { width: 1.3rem; height: 1.3rem; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
.bar { position: relative; height: 1.1rem; margin-top: .4rem; background: var(--line); border-radius: 3px }
.bar span { position: absolute; height: 100% }
.startup { background: #42b888 } .active { background: #ef5f6b } .recovery { background: #5b8def }
.bar .hit { top: -.3rem; width: .5rem; height: .5rem; margin-left: -.25rem; background: var(--text); transform: rotate(45deg) }
.legend span { padding: 0 .4rem; border-radius: 3px; color: #101318 }
.true { color: var(--good); font-weight: 600 }
.levels { grid-column: 1 / -1 }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)); gap: .5rem }
.cards li { padding: .6rem; border: 1px solid var(--card); border-radius: 6px; white-space: pre-line; break-inside: avoid }
.cards b { color: var(--card) }
@media screen and (max-width: 40rem) { .move { grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) } .name { grid-column: 1 / -1 } }
@media print { body { font-size: 10pt } nav { display: none } section + section { break-before: page } }
";

pub(super) fn html(list: &MoveList) -> String {
    let title = escaped(if list.name.is_empty() { "Move list" } else { &list.name });
    let links: String =
        (1..).zip(&list.movesets).map(|(n, it)| format!("<a href=\"#moveset-{n}\">{}</a>\n", heading(it))).collect();
    let mut sections: String = (1..).zip(&list.movesets).map(|(n, it)| moveset(n, it)).collect();
    if !list.other_augments.is_empty() {
        sections += &format!("<section>\n<h2>Other augments</h2>\n{}</section>\n", cards(&list.other_augments));
    }
    format!(
        "<!DOCTYPE html>
<html lang=\"en\">
<head>
<meta charset=\"utf-8\">
<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">
<title>{title}</title>
<style>{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
<p class=\"note legend\"><span class=\"startup\">Startup</span> <span class=\"active\">Active</span> <span class=\"recovery\">Recovery</span> \
A diamond is a hit. Times are in frames, at {} a second. An arrow up is forward. Damage is before augments, attributes and armour.</p>
<nav>
{links}</nav>
{sections}</body>
</html>
",
        number(list.frame_rate)
    )
}

fn heading(moveset: &Moveset) -> String {
    let weapon = moveset.weapon.as_ref().map(|weapon| format!(": {}", escaped(&weapon.name))).unwrap_or_default();
    format!("{}{weapon}", escaped(&moveset.character.name))
}

fn moveset(number: usize, moveset: &Moveset) -> String {
    // One scale for all of its bars, so that a slow move looks slow.
    let moves =
        moveset.strings.iter().map(|it| &it.played).chain(moveset.charges.iter().filter_map(|it| it.played.as_ref()));
    let longest = moves.map(|played| played.total).fold(1.0, f64::max);
    let mut html = format!("<section id=\"moveset-{number}\">\n<h2>{}</h2>\n", heading(moveset));
    if !moveset.strings.is_empty() {
        html += &format!("<ul>\n{}</ul>\n", moveset.strings.iter().map(|it| string(it, longest)).collect::<String>());
    }
    if !moveset.charges.is_empty() {
        let charges: String = moveset.charges.iter().map(|it| charge(it, longest)).collect();
        html += &format!("<h3>Charge attacks</h3>\n<ul>\n{charges}</ul>\n");
    }
    if !moveset.augments.is_empty() {
        html += &format!("<h3>Augments</h3>\n{}", cards(&moveset.augments));
    }
    html + "</section>\n"
}

fn string(string: &MoveString, longest: f64) -> String {
    let last = string.inputs.len() - 1;
    let mut inputs: Vec<_> = string.inputs.iter().enumerate().map(|(index, it)| press(it, index < last)).collect();
    if string.from_any_step {
        inputs.insert(last, "<small>at any step</small>".into());
    }
    let mut remarks = string.remarks.clone();
    remarks.extend(string.rejoins.then(|| "continues as listed for this move".into()));
    let link = match string.link_advantage {
        Some(frames) if frames > 0.0 => format!("<br><small class=\"true\">True combo, {}</small>", signed(frames)),
        _ => String::new(),
    };
    let class = if last == 0 { "move opener" } else { "move" };
    let played = &string.played;
    let cells = cells(&inputs.concat(), played, &remarks, &link, longest);
    format!("<li class=\"{class}\">{cells}{}</li>\n", levels(&played.charge_levels))
}

fn charge(charge: &Charge, longest: f64) -> String {
    let hold =
        Press { kind: InputKind::Hold, input: Some(charge.input.clone()), directions: Vec::new(), chords: Vec::new() };
    let hold = press(&hold, false);
    let cells = match &charge.played {
        Some(played) => cells(&hold, played, &[format!("hand: {}", charge.hand)], "", longest),
        None => format!("<div class=\"inputs\">{hold}</div>"),
    };
    format!("<li class=\"move\">{cells}{}</li>\n", levels(&charge.levels))
}

/// A move's three cells: its inputs and name, its frame bar, and its numbers. `inputs` and `link` are HTML already.
fn cells(inputs: &str, played: &MoveData, remarks: &[String], link: &str, longest: f64) -> String {
    let remarks =
        if remarks.is_empty() { String::new() } else { format!(" <small>{}</small>", escaped(&remarks.join(", "))) };
    let name = escaped(&played.ability.name);
    let damage = played.damage.map_or("No damage".into(), |damage| format!("<b>{}</b> damage", number(damage)));
    let advantage = played.advantage.map(|frames| format!("{} on hit", signed(frames)));
    let on_block = played.advantage_on_block.map(|frames| format!("{} on block", signed(frames)));
    let costs = played.cost.iter().map(|(attribute, amount)| format!("{} {}", number(*amount), escaped(attribute)));
    let details: Vec<_> =
        advantage.into_iter().chain(on_block).chain(costs).map(|words| words.replacen(' ', "&nbsp;", 2)).collect();
    let details = if details.is_empty() { String::new() } else { format!("<br><small>{}</small>", details.join(", ")) };
    let bar = frame_bar(played, longest);
    format!(
        "<div class=\"name\"><div class=\"inputs\">{inputs}</div><b>{name}</b>{remarks}</div><div>{bar}</div><div>{damage}{details}{link}</div>"
    )
}

fn frame_bar(played: &MoveData, longest: f64) -> String {
    let share =
        |frames: f64| format!("{:.1}%", (100.0 * frames / played.total.max(f64::MIN_POSITIVE)).clamp(0.0, 100.0));
    let active_from = played.startup.unwrap_or_default();
    // With no phases, Recovery runs from the last hit to the end.
    let recovery_from =
        played.active.map_or(played.total - played.recovery.unwrap_or_default(), |active| active_from + active);
    let phases = [
        ("startup", 0.0, played.startup),
        ("active", active_from, played.active),
        ("recovery", recovery_from, played.recovery),
    ];
    let mut marks = String::new();
    let mut words = Vec::new();
    for (name, from, frames) in phases.into_iter().filter_map(|(name, from, frames)| Some((name, from, frames?))) {
        let width = share(frames.min(played.total - from));
        marks += &format!("<span class=\"{name}\" style=\"left:{};width:{width}\"></span>", share(from));
        words.push(format!("{} {name}", number(frames)));
    }
    marks.extend(played.hits.iter().map(|&at| format!("<span class=\"hit\" style=\"left:{}\"></span>", share(at))));
    if words.len() < phases.len() {
        words.push(format!("{} in all", number(played.total)));
    }
    format!(
        "<div class=\"bar\" style=\"width:{:.1}%\">{marks}</div><small>{}</small>",
        100.0 * played.total / longest,
        words.join(", ")
    )
}

fn levels(levels: &[Level]) -> String {
    let level = |(n, level): (usize, &Level)| {
        let damage = level.damage.map_or(format!("×{} damage", number(level.multiplier)), |damage| {
            format!("<b>{}</b> damage", number(damage))
        });
        format!("<li>Level {n}: hold {} frames, {damage}</li>", number(level.hold))
    };
    if levels.is_empty() {
        String::new()
    } else {
        format!("<ul class=\"levels\">{}</ul>", (1..).zip(levels).map(level).collect::<String>())
    }
}

fn press(press: &Press, is_earlier: bool) -> String {
    let key = |name: &String| format!("<kbd>{}</kbd>", escaped(&sentence_case(name)));
    let how = match (press.kind, &press.input) {
        (InputKind::Auto, _) => "<small>then</small>",
        (_, None) => "<small>start</small>",
        (InputKind::Hold, _) => "<small>hold</small>",
        (InputKind::Release, _) => "<small>release</small>",
        _ => "",
    };
    let arrows: String = press.directions.iter().map(|&direction| arrow(direction)).collect();
    let keys: Vec<_> = press.chords.iter().chain(&press.input).map(key).collect();
    format!("<span class=\"press{}\">{arrows}{how}{}</span>", if is_earlier { " earlier" } else { "" }, keys.join("+"))
}

/// The stick, seen from above with the character facing up the page.
fn arrow(direction: Direction) -> String {
    use Direction::*;
    let clockwise = [Forward, ForwardRight, Right, BackRight, Back, BackLeft, Left, ForwardLeft];
    let shape = match clockwise.iter().position(|&other| other == direction) {
        Some(eighths) => format!("<path d=\"M12 20V4M6 10l6-6 6 6\" transform=\"rotate({} 12 12)\"/>", 45 * eighths),
        None => "<circle cx=\"12\" cy=\"12\" r=\"3\"/>".into(),
    };
    format!("<svg viewBox=\"0 0 24 24\" role=\"img\" aria-label=\"{}\">{shape}</svg>", direction_words(direction))
}

fn cards(cards: &[Card]) -> String {
    let card = |card: &Card| {
        let changed = changed_lines(&card.text, &card.next_level);
        let next = if changed.is_empty() {
            String::new()
        } else {
            format!("\n<small>Next level: {}</small>", escaped(&changed.join("\n")))
        };
        format!("<li><b>{}</b>\n{}{next}</li>", escaped(&card.augment.name), escaped(&card.text))
    };
    format!("<ul class=\"cards\">{}</ul>\n", cards.iter().map(card).collect::<String>())
}

fn signed(frames: f64) -> String {
    format!("{}{}", if frames > 0.0 { "+" } else { "" }, number(frames))
}
