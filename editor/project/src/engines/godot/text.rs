//! Godot's text format: `[headers]`, each followed by `key = value` pairs whose values may span lines.

use crate::engines::ReadError;

const DEEPEST: usize = 64;

/// A value, as far as animations need to tell values apart.
#[derive(Debug, PartialEq)]
pub(super) enum Value<'a> {
    /// A number, `true`, `null` and the like.
    Word(&'a str),
    /// A string, a string name or a node path.
    Text(String),
    /// An array, or the arguments of something like `PackedFloat32Array(0, 1)`.
    List(Vec<Value<'a>>),
    /// Another resource of the same file, by its id.
    SubResource(String),
    Dictionary(Vec<(Value<'a>, Value<'a>)>),
}

impl Value<'_> {
    /// A word or a text, also where it is wrapped as in `NodePath("Sword")`.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            Self::Text(text) => Some(text),
            Self::List(items) if items.len() == 1 => items[0].text(),
            Self::List(_) | Self::Dictionary(_) | Self::SubResource(_) => None,
        }
    }

    pub fn number(&self) -> Result<f64, ReadError> {
        self.text().and_then(|text| text.parse().ok()).ok_or_else(|| ReadError::damaged("a time is not a number"))
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Self, Self)] {
        if let Self::Dictionary(entries) = self { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(known, _)| known.text() == Some(key)).map(|(_, value)| value)
    }
}

/// A header with its attributes, and the pairs below it. Values stay as they are written until they are asked for.
pub(super) struct Block<'a> {
    pub tag: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    pub pairs: Vec<(&'a str, &'a str)>,
}

impl Block<'_> {
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| *known == key).map(|(_, value)| value.trim_matches('"'))
    }
}

/// Parses a value as it is written.
pub(super) fn value(written: &str) -> Result<Value<'_>, ReadError> {
    Cursor { whole: written, rest: written }.value(0).map_err(|_| ReadError::damaged("a value cannot be read"))
}

/// Calls `visit` with each block of a file.
pub(super) fn for_each_block<'a>(
    text: &'a str,
    mut visit: impl FnMut(Block<'a>) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let mut cursor = Cursor { whole: text, rest: text };
    while cursor.peek().is_some() {
        let mut block = cursor.header()?;
        while cursor.peek().is_some_and(|next| next != '[') {
            block.pairs.push(cursor.pair()?);
        }
        visit(block)?;
    }
    Ok(())
}

struct Cursor<'a> {
    whole: &'a str,
    rest: &'a str,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.+-#".contains(letter)
}

impl<'a> Cursor<'a> {
    fn fault(&self, what: &str) -> ReadError {
        let line = 1 + self.whole[..self.whole.len() - self.rest.len()].matches('\n').count();
        ReadError::damaged(format!("{what}, at line {line}"))
    }

    /// The next letter that is neither a space nor in a comment.
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with(';') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
        self.rest.chars().next()
    }

    fn eat(&mut self, letter: char) -> bool {
        let is_next = self.peek() == Some(letter);
        if is_next {
            self.advance(letter.len_utf8());
        }
        is_next
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length);
        self.rest = rest;
        passed
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        self.advance(self.rest.find(|letter| !is_in_word(letter)).unwrap_or(self.rest.len()))
    }

    /// What stands between the quotes that come next.
    fn quoted(&mut self) -> Result<&'a str, ReadError> {
        let mut bytes = self.rest.bytes().enumerate().skip(1);
        while let Some((index, byte)) = bytes.next() {
            match byte {
                b'"' => return Ok(&self.advance(index + 1)[1..index]),
                b'\\' => _ = bytes.next(),
                _ => {}
            }
        }
        Err(self.fault("a quote is not closed"))
    }

    /// Passes over the bracket that comes next, and all up to the one that closes it.
    fn pass_brackets(&mut self) -> Result<(), ReadError> {
        let (opening, closing) = match self.rest.bytes().next() {
            Some(b'(') => (b'(', b')'),
            Some(b'[') => (b'[', b']'),
            _ => (b'{', b'}'),
        };
        let mut depth = 0_usize;
        while let Some(index) = memchr::memchr3(opening, closing, b'"', self.rest.as_bytes()) {
            self.advance(index);
            if self.rest.starts_with('"') {
                self.quoted()?;
            } else if self.advance(1).as_bytes() == [opening] {
                depth += 1;
            } else if depth <= 1 {
                return Ok(());
            } else {
                depth -= 1;
            }
        }
        Err(self.fault("a bracket is not closed"))
    }

    /// Passes over a value, and gives it as it is written.
    fn written_value(&mut self) -> Result<&'a str, ReadError> {
        self.peek();
        let start = self.rest;
        self.rest = self.rest.trim_start_matches(['&', '^', '@']);
        if self.rest.starts_with('"') {
            self.quoted()?;
        } else if self.rest.starts_with(['[', '{']) {
            self.pass_brackets()?;
        } else if self.word().is_empty() {
            return Err(self.fault("a value is missing"));
        } else {
            // As in `Array[int]([1, 2])`.
            while self.rest.starts_with(['[', '(']) {
                self.pass_brackets()?;
            }
        }
        Ok(&start[..start.len() - self.rest.len()])
    }

    fn pair(&mut self) -> Result<(&'a str, &'a str), ReadError> {
        let key = if self.peek() == Some('"') {
            self.quoted()?
        } else {
            self.advance(self.rest.find(['=', '\n']).unwrap_or(self.rest.len())).trim_end()
        };
        if self.rest.starts_with('\n') || !self.eat('=') {
            return Err(self.fault("a key has no value"));
        }
        Ok((key, self.written_value()?))
    }

    fn header(&mut self) -> Result<Block<'a>, ReadError> {
        if !self.eat('[') {
            return Err(self.fault("a header is missing"));
        }
        let mut block = Block { tag: self.word(), attributes: Vec::new(), pairs: Vec::new() };
        while !self.eat(']') {
            block.attributes.push(self.pair()?);
        }
        Ok(block)
    }

    fn value(&mut self, depth: usize) -> Result<Value<'a>, ReadError> {
        self.peek();
        self.rest = self.rest.trim_start_matches(['&', '^', '@']);
        if depth > DEEPEST {
            return Err(self.fault("values are nested too deeply"));
        }
        if self.rest.starts_with('"') {
            return Ok(Value::Text(unescaped(self.quoted()?)));
        }
        if self.eat('[') {
            return self.items(']', depth).map(Value::List);
        }
        if self.eat('{') {
            let mut items = self.items('}', depth)?.into_iter();
            return Ok(Value::Dictionary(std::iter::from_fn(|| items.next().zip(items.next())).collect()));
        }
        let word = self.word();
        if word.is_empty() {
            return Err(self.fault("a value is missing"));
        }
        let has_type = self.rest.starts_with('[');
        if has_type {
            self.pass_brackets()?;
        }
        if !self.eat('(') {
            return Ok(Value::Word(word));
        }
        let mut arguments = self.items(')', depth)?;
        if word == "SubResource" {
            return Ok(Value::SubResource(arguments.first().and_then(Value::text).unwrap_or_default().into()));
        }
        // `Array[int]([1, 2])` is only its argument.
        if has_type && let Some(inner) = arguments.pop() {
            return Ok(inner);
        }
        Ok(Value::List(arguments))
    }

    /// The values up to a closing bracket, with commas or colons between them.
    fn items(&mut self, closing: char, depth: usize) -> Result<Vec<Value<'a>>, ReadError> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            items.push(self.value(depth + 1)?);
            if !self.eat(',') {
                self.eat(':');
            }
        }
        Ok(items)
    }
}

fn unescaped(written: &str) -> String {
    let mut text = String::new();
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            text.push(letter);
            continue;
        }
        match letters.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('u') => {
                let digits: String = letters.by_ref().take(4).collect();
                let escaped = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
                text.push(escaped.unwrap_or(char::REPLACEMENT_CHARACTER));
            }
            Some(other) => text.push(other),
            None => {}
        }
    }
    text
}
