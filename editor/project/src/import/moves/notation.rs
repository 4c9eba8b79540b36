//! The grammar of a cell of frame data, as players write it: `13(15)`, `2*3`, `3(5)3`, `24x2`, `20~[28]`, `i10, i15`.
//!
//! This module only takes a cell apart. What the parts mean depends on the column.

use unicode_normalization::UnicodeNormalization;

use crate::parse_number;

/// The most hits that one cell may list.
const MOST_TERMS: usize = 100;
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Frames,
    Seconds,
    Milliseconds,
}

impl Unit {
    /// The unit that a word in lower case names.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "f" | "fr" | "frame" | "frames" => Some(Self::Frames),
            "s" | "sec" | "secs" | "second" | "seconds" => Some(Self::Seconds),
            "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => Some(Self::Milliseconds),
            _ => None,
        }
    }
}

/// A number, with the unit that is written after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quantity {
    pub value: f64,
    pub unit: Option<Unit>,
}

/// One item of a cell's list: a number, or a range.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub first: Quantity,
    pub last: Option<Quantity>,
    /// The 5 of `3(5)3`, on the term that follows it.
    pub gap_before: Option<Quantity>,
}

/// What a comma between two digits is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comma {
    DecimalMark,
    Separator,
}

/// A word that changes what a cell's number stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Qualifier {
    /// `Total 45` or `45 total`.
    Total,
    /// `3 each` or `3 per hit`.
    EachHit,
}

/// A cell, taken apart.
#[derive(Debug, Default)]
pub(super) struct Notation {
    /// There is at least one. `24x2` gives two.
    pub terms: Vec<Term>,
    /// The mark between the first two terms.
    pub separator: Option<char>,
    /// Whether it has the `i` of `i15`, which marks the frame of impact.
    pub is_impact: bool,
    /// Whether it passes over the middle of a string, as `i10, ,i13` does.
    pub omits_hits: bool,
    pub qualifier: Option<Qualifier>,
    /// Other cases in brackets, marks of doubt and remarks.
    pub left_out: Vec<String>,
    /// Whether it has a sum, a stray comma or brackets round the whole.
    is_decorated: bool,
}

impl Notation {
    /// Takes a cell apart, or says why it cannot be read.
    pub fn parse(cell: &str, comma: Comma) -> Result<Self, String> {
        let text = simplified(cell);
        if is_date(&text) {
            return Err(format!("\"{cell}\" is a date. A spreadsheet may have made it from a range of frames."));
        }
        let inner = bracketed(&text).filter(|group| group.len() == text.len()).map(|group| &group[1..group.len() - 1]);
        let notation = Self { is_decorated: inner.is_some(), ..Self::default() };
        let text = inner.unwrap_or(&text);
        let mut parser = Parser { cell, text, rest: text, comma, gap: None, notation };
        parser.list()?;
        Ok(parser.notation)
    }

    pub fn first(&self) -> Term {
        self.terms[0]
    }

    /// Whether it is one number or one range, and nothing else.
    pub fn is_simple(&self) -> bool {
        self.terms.len() == 1 && self.left_out.is_empty() && self.qualifier.is_none() && !self.is_decorated
    }

    pub fn has_ranges(&self) -> bool {
        self.terms.iter().any(|term| term.last.is_some())
    }

    pub fn quantities(&self) -> impl Iterator<Item = Quantity> {
        self.terms.iter().flat_map(|term| [Some(term.first), term.last, term.gap_before]).flatten()
    }
}

/// Gives the marks that have several forms one each.
fn simplified(cell: &str) -> String {
    let text: String = cell.nfkc().flat_map(char::to_lowercase).collect();
    let words: Vec<_> = text.split_whitespace().collect();
    let text = words.join(" ").replace(['–', '—', '−', '‑'], "-").replace('×', "x");
    text.replace('〜', "~").replace(" to ", "~").replace("..", "~")
}

/// Whether it is three numbers with a year among them, like 7/9/2024.
fn is_date(text: &str) -> bool {
    let parts: Vec<_> = text.split(['/', '-']).collect();
    let is_year = |part: &&str| part.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    parts.len() == 3 && parts.iter().filter(|part| is_year(part)).count() == 1
}

/// The group in brackets with which a text begins, brackets included.
fn bracketed(text: &str) -> Option<&str> {
    let (open, close) = BRACKETS.into_iter().find(|&(open, _)| text.starts_with(open))?;
    let mut depth = 0;
    for (index, letter) in text.char_indices() {
        depth += i32::from(letter == open) - i32::from(letter == close);
        if depth == 0 {
            return Some(&text[..=index]);
        }
    }
    None
}

fn starts_with_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit())
}

struct Parser<'a> {
    /// The cell as it was written, for messages.
    cell: &'a str,
    text: &'a str,
    /// The part of `text` that has not been read.
    rest: &'a str,
    comma: Comma,
    /// A gap that waits for the term after it.
    gap: Option<Quantity>,
    notation: Notation,
}

impl Parser<'_> {
    fn unreadable(&self) -> String {
        format!("\"{}\" is not a number, nor frame data in a known notation.", self.cell)
    }

    /// Reads a mark, if it comes next.
    fn eat(&mut self, mark: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn is_before_number(&self, mark: &str) -> bool {
        self.rest.trim_start().strip_prefix(mark).is_some_and(|after| starts_with_number(after.trim_start()))
    }

    /// Reads a mark, if it comes next and a number follows it.
    fn eat_before_number(&mut self, mark: &str) -> bool {
        self.is_before_number(mark) && self.eat(mark)
    }

    fn list(&mut self) -> Result<(), String> {
        if self.eat("total") {
            self.eat(":");
            self.notation.qualifier = Some(Qualifier::Total);
        }
        // A leading comma marks a move that goes on from another.
        self.notation.is_decorated |= self.eat(",");
        self.term()?;
        while self.separator() {
            self.term()?;
        }
        self.remark()
    }

    /// Reads what stands between two terms, and says whether another follows.
    fn separator(&mut self) -> bool {
        let after = self.rest.trim_start_matches([',', ';', '*', '/', ' ']);
        let marks = self.rest[..self.rest.len() - after.len()].trim();
        self.rest = after;
        self.notation.is_decorated |= !marks.is_empty();
        self.notation.omits_hits |= marks.matches(',').count() > 1;
        self.notation.separator = self.notation.separator.or(marks.chars().next());
        let is_separated = !marks.is_empty() || self.gap.is_some();
        self.is_before_number("i") || (is_separated && starts_with_number(self.rest))
    }

    fn term(&mut self) -> Result<(), String> {
        self.prefix()?;
        let mut term = Term { gap_before: self.gap.take(), first: self.sum()?, last: None };
        let mut repeats = 1;
        while self.gap.is_none() {
            if term.last.is_none() && ["~", "-", "~i"].into_iter().any(|mark| self.eat_before_number(mark)) {
                let last = self.quantity()?;
                // A unit after a range is that of both its ends.
                term.first.unit = term.first.unit.or(last.unit);
                term.last = Some(last);
            } else if self.eat_before_number("x") {
                repeats = self.count()?;
            } else if !self.aside() {
                break;
            }
        }
        if self.notation.terms.len() + repeats > MOST_TERMS {
            return Err(format!("\"{}\" lists more than {MOST_TERMS} hits.", self.cell));
        }
        self.notation.terms.push(term);
        self.notation.terms.extend(std::iter::repeat_n(Term { gap_before: None, ..term }, repeats - 1));
        Ok(())
    }

    /// Reads what may stand before a number: `i` for impact, `r` for recovery, `t` for total, or a sign.
    fn prefix(&mut self) -> Result<(), String> {
        if self.is_before_number("-") {
            return Err("It is below zero.".into());
        } else if self.eat_before_number("i") {
            self.notation.is_impact = true;
            self.comma = Comma::Separator;
        } else if self.eat_before_number("t") {
            self.notation.qualifier = Some(Qualifier::Total);
        } else if let Some(mark) = ["~", "≈", "r"].into_iter().find(|mark| self.is_before_number(mark)) {
            self.eat(mark);
            self.notation.is_decorated = true;
        } else if let Some(mark) = ["+", "f", "frame", "frames"].into_iter().find(|mark| self.is_before_number(mark)) {
            self.eat(mark);
        }
        Ok(())
    }

    /// Reads a mark of doubt or a group in brackets, and says whether there was one.
    fn aside(&mut self) -> bool {
        let next = self.rest.trim_start();
        let mark = ["?", "~", "+"].into_iter().find(|mark| next.starts_with(mark));
        let Some(aside) = bracketed(next).or(mark) else { return false };
        self.rest = &next[aside.len()..];
        let number_inside =
            aside.strip_prefix('(').and_then(|inner| inner.trim_end_matches(')').trim().parse::<u16>().ok());
        match number_inside {
            Some(gap) if starts_with_number(self.rest.trim_start()) => {
                self.gap = Some(Quantity { value: gap.into(), unit: None });
            }
            _ => self.notation.left_out.push(aside.into()),
        }
        true
    }

    /// Reads a number, or several with `+` between.
    fn sum(&mut self) -> Result<Quantity, String> {
        let mut sum = self.quantity()?;
        while self.eat_before_number("+") {
            let next = self.quantity()?;
            if sum.unit.zip(next.unit).is_some_and(|(one, other)| one != other) {
                return Err(self.unreadable());
            }
            sum = Quantity { value: sum.value + next.value, unit: sum.unit.or(next.unit) };
            self.notation.is_decorated = true;
        }
        Ok(sum)
    }

    /// Reads how many times a term is repeated.
    fn count(&mut self) -> Result<usize, String> {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        self.notation.is_decorated = true;
        let count = text[..text.len() - self.rest.len()].parse::<u16>().ok().filter(|&count| count > 0);
        count.map(usize::from).ok_or_else(|| self.unreadable())
    }

    fn quantity(&mut self) -> Result<Quantity, String> {
        self.rest = self.rest.trim_start();
        if !starts_with_number(self.rest) {
            return Err(self.unreadable());
        }
        let length = self.number_length();
        let value = parse_number(&self.rest[..length])?;
        self.rest = &self.rest[length..];
        self.eat("%");
        let next = self.rest.trim_start();
        let after_word = next.trim_start_matches(char::is_alphabetic);
        let unit = Unit::named(&next[..next.len() - after_word.len()]);
        if unit.is_some() {
            self.rest = after_word;
        }
        Ok(Quantity { value, unit })
    }

    /// Measures the number that comes next. Digits with several commas among them are a list.
    fn number_length(&mut self) -> usize {
        // Spreadsheets save very small and very large numbers with an exponent.
        if self.rest.parse::<f64>().is_ok() {
            return self.rest.len();
        }
        let after = self.rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || ".,".contains(letter));
        let digits = self.rest[..self.rest.len() - after.len()].trim_end_matches(',');
        if digits.matches(',').count() > 1 {
            self.comma = Comma::Separator;
        }
        match self.comma {
            Comma::DecimalMark => digits.len(),
            Comma::Separator => digits.find(',').unwrap_or(digits.len()),
        }
    }

    /// Reads the words after the last term, as in `12 after landing`.
    fn remark(&mut self) -> Result<(), String> {
        let before = &self.text[..self.text.len() - self.rest.len()];
        let stands_apart = before.ends_with([' ', ')', ']', '+', ',']) || self.rest == "xn";
        match self.rest {
            "" => {}
            "total" => self.notation.qualifier = Some(Qualifier::Total),
            "each" | "per hit" => self.notation.qualifier = Some(Qualifier::EachHit),
            words if stands_apart && words.starts_with(char::is_alphabetic) => {
                self.notation.left_out.push(words.into())
            }
            _ => return Err(self.unreadable()),
        }
        Ok(())
    }
}
