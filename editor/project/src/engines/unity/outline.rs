//! The block YAML that Unity writes, read a line at a time.
//!
//! A clip may hold hundreds of megabytes of curves, under tags that YAML libraries refuse. So only the keys that are
//! asked for are kept, and all that is indented below another key is passed over unparsed.

use std::io::{BufRead, Read};

use crate::engines::ReadError;

/// The rest of a longer line is dropped. Only arrays of bytes are that long.
const LONGEST_LINE: u64 = 16 << 10;
const MOST_ENTRIES: usize = 200_000;
const DEEPEST: usize = 16;

/// The key of an item of a list.
const ITEM: &str = "-";

/// A key with its value as written, or with the entries below it.
#[derive(Default)]
pub(super) struct Entry {
    key: &'static str,
    value: String,
    children: Vec<Entry>,
}

impl Entry {
    pub fn all(&self, key: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.key == key)
    }

    pub fn get(&self, key: &'static str) -> Option<&Self> {
        self.all(key).next()
    }

    /// The items of the list under a key.
    pub fn items(&self, key: &'static str) -> impl Iterator<Item = &Self> {
        self.all(key).flat_map(|list| list.all(ITEM))
    }

    /// The text under a key, or nothing.
    pub fn text(&self, key: &'static str) -> String {
        self.get(key).map(|entry| unquoted(&entry.value)).unwrap_or_default()
    }

    pub fn number(&self, key: &'static str) -> Result<Option<f64>, ReadError> {
        let parse =
            |entry: &Self| entry.value.parse().map_err(|_| ReadError::damaged(format!("{key} is not a number")));
        self.get(key).map(parse).transpose()
    }
}

fn unquoted(value: &str) -> String {
    if let Some(inner) = value.strip_prefix('\'') {
        return inner.strip_suffix('\'').unwrap_or(inner).replace("''", "'");
    }
    let Some(inner) = value.strip_prefix('"') else { return value.into() };
    // Unity writes all that is not ASCII as escapes, and a letter past U+FFFF as two of them.
    let mut units = Vec::new();
    let mut letters = inner.chars();
    while let Some(letter) = letters.next().filter(|&letter| letter != '"') {
        let code = if letter == '\\' { escaped(&mut letters) } else { letter.into() };
        match char::from_u32(code) {
            Some(letter) => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    String::from_utf16_lossy(&units)
}

/// The code that the escape after a backslash stands for.
fn escaped(letters: &mut std::str::Chars<'_>) -> u32 {
    let digits = match letters.next() {
        Some('x') => 2,
        Some('u') => 4,
        Some('U') => 8,
        Some('n') => return '\n'.into(),
        Some('r') => return '\r'.into(),
        Some('t') => return '\t'.into(),
        other => return other.unwrap_or('\\').into(),
    };
    u32::from_str_radix(&letters.take(digits).collect::<String>(), 16).unwrap_or(char::REPLACEMENT_CHARACTER.into())
}

/// The entries that are still open, each with its indent, from the whole file down.
struct Outline {
    wanted: &'static [&'static str],
    root: Entry,
    open: Vec<(usize, Entry)>,
    /// The indent of the key whose lines are being passed over.
    passing_over: Option<usize>,
    entry_count: usize,
}

impl Outline {
    fn close_from(&mut self, indent: usize) {
        while let Some((_, entry)) = self.open.pop_if(|(open, _)| *open >= indent) {
            self.open.last_mut().map_or(&mut self.root, |(_, parent)| parent).children.push(entry);
        }
    }

    fn begin(&mut self, indent: usize, key: &'static str, value: &str) -> Result<(), ReadError> {
        self.entry_count += 1;
        if self.entry_count > MOST_ENTRIES || self.open.len() == DEEPEST {
            return Err(ReadError::too_many_notifies());
        }
        self.open.push((indent, Entry { key, value: value.into(), children: Vec::new() }));
        Ok(())
    }

    fn add_line(&mut self, line: &[u8]) -> Result<(), ReadError> {
        if line.starts_with(b"<<<<<<<") {
            return Err(ReadError::damaged("it has a merge conflict"));
        }
        let content = line.trim_ascii();
        let is_item = content == b"-" || content.starts_with(b"- ");
        // A list's dashes stand level with its key, and are below it all the same.
        let mut indent = line.len() - line.trim_ascii_start().len() + usize::from(is_item);
        if content.is_empty() || self.passing_over.is_some_and(|key_indent| indent > key_indent) {
            return Ok(());
        }
        self.passing_over = None;
        self.close_from(indent);
        let (text, ..) = encoding_rs::UTF_8.decode(content);
        if let Some((_, entry)) = self.open.last_mut().filter(|(_, entry)| !entry.value.is_empty()) {
            // A long text is folded over several lines.
            if entry.value.len() < LONGEST_LINE as usize {
                entry.value.extend([" ", &text]);
            }
            return Ok(());
        }
        let mut text = &*text;
        if is_item {
            self.begin(indent, ITEM, "")?;
            text = text[1..].trim_start();
            indent += 1;
        }
        let (key, value) = text.split_once(':').unwrap_or_default();
        match self.wanted.iter().find(|&&wanted| wanted == key) {
            Some(key) => self.begin(indent, key, value.trim())?,
            None if text.is_empty() => {}
            None => self.passing_over = Some(indent),
        }
        Ok(())
    }
}

/// The size of the whole lines at the start of some text that are below a key at an indent.
fn size_of_lines_below(text: &[u8], indent: usize) -> usize {
    let mut size = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        let is_below = match text[size..end].split_at_checked(indent) {
            Some((margin, [b' ', ..] | [b'-', b' ', ..])) => margin.iter().all(|&byte| byte == b' '),
            _ => false,
        };
        if !is_below {
            break;
        }
        size = end + 1;
    }
    size
}

/// The entries with one of the wanted keys, as far as all above them have one too.
pub(super) fn read(mut reader: impl BufRead, wanted: &'static [&'static str]) -> Result<Entry, ReadError> {
    let mut outline = Outline { wanted, root: Entry::default(), open: Vec::new(), passing_over: None, entry_count: 0 };
    let mut line = Vec::new();
    while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        outline.add_line(&line)?;
        line.clear();
        // Curves are nearly all of a clip, so their lines are not even copied.
        if let Some(indent) = outline.passing_over {
            let size = size_of_lines_below(reader.fill_buf()?, indent);
            reader.consume(size);
        }
    }
    outline.close_from(0);
    Ok(outline.root)
}
