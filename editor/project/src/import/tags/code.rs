//! The gameplay tags that a game's C++ defines with `UE_DEFINE_GAMEPLAY_TAG` and its variants, or adds by hand.

use std::path::Path;

/// The macros take a variable, a tag, and for the `_COMMENT` one a comment.
const MACROS: [&str; 3] = ["UE_DEFINE_GAMEPLAY_TAG", "UE_DEFINE_GAMEPLAY_TAG_COMMENT", "UE_DEFINE_GAMEPLAY_TAG_STATIC"];

/// The tag manager's function takes a tag and a comment.
const FUNCTION: &str = "AddNativeGameplayTag";

/// One use of a macro or of the function.
pub(super) struct Definition {
    pub line: usize,
    /// None if it is not written out, as when another macro builds it.
    pub tag: Option<String>,
    pub comment: String,
}

pub(super) fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["cpp", "cc", "cxx", "h", "hpp", "inl"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(String),
    Mark(char),
}

/// The tokens of a source file, each with its line. Comments and the preprocessor's lines are left out.
struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    fn advance(&mut self, length: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.line += passed.matches('\n').count();
        self.rest = rest;
        passed
    }

    fn pass(&mut self, end: &str) -> &'a str {
        self.advance(self.rest.find(end).map_or(self.rest.len(), |index| index + end.len()))
    }

    /// Passes over a directive, with the lines that continue it. After `#if 0`, that is all up to its `#else` or `#endif`.
    fn pass_directive(&mut self) {
        let words = |line: &'a str| line.trim_start().strip_prefix('#').unwrap_or_default().split_whitespace();
        let mut line = self.pass("\n");
        let mut switched_off = usize::from(words(line).take(2).eq(["if", "0"]));
        while !self.rest.is_empty() && (switched_off > 0 || line.trim_end().ends_with('\\')) {
            line = self.pass("\n");
            match words(line).next() {
                Some("if" | "ifdef" | "ifndef") if switched_off > 0 => switched_off += 1,
                Some("endif") => switched_off = switched_off.saturating_sub(1),
                Some("else" | "elif") if switched_off == 1 => switched_off = 0,
                _ => {}
            }
        }
    }

    /// The text up to a closing quote, or to the end of the line if there is none.
    fn quoted(&mut self, quote: char) -> String {
        let mut text = String::new();
        let mut letters = self.rest[1..].chars();
        while let Some(letter) = letters.next().filter(|&letter| letter != quote && letter != '\n') {
            text.extend(if letter == '\\' { letters.next().map(super::ini::unescaped) } else { Some(letter) });
        }
        self.advance(self.rest.len() - letters.as_str().len());
        text
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        loop {
            match self.rest.chars().next()? {
                '/' if self.rest.starts_with("//") => _ = self.pass("\n"),
                '/' if self.rest.starts_with("/*") => _ = self.pass("*/"),
                '#' => self.pass_directive(),
                quote @ ('"' | '\'') => return Some(Token::Text(self.quoted(quote))),
                letter if is_in_word(letter) => {
                    let length = self.rest.find(|letter| !is_in_word(letter)).unwrap_or(self.rest.len());
                    return Some(Token::Word(self.advance(length)));
                }
                letter => {
                    self.advance(letter.len_utf8());
                    if !letter.is_whitespace() {
                        return Some(Token::Mark(letter));
                    }
                }
            }
        }
    }
}

/// The arguments of a call whose bracket has been opened. One that is not plain text, as in `TEXT("A" "B")`, is none.
fn arguments(tokens: &mut Tokens<'_>) -> Vec<Option<String>> {
    let mut arguments = Vec::new();
    let mut argument = Some(String::new());
    let mut depth = 0;
    for token in tokens {
        match token {
            Token::Mark(')' | ';') if depth == 0 => break,
            Token::Mark(',') if depth == 0 => arguments.push(argument.replace(String::new())),
            Token::Mark('(') => depth += 1,
            Token::Mark(')') => depth -= 1,
            Token::Word("TEXT" | "FName" | "FString" | "L") => {}
            Token::Text(text) => argument = argument.map(|start| start + &text),
            Token::Word(_) | Token::Mark(_) => argument = None,
        }
    }
    arguments.push(argument);
    arguments
}

pub(super) fn definitions(source: &str) -> Vec<Definition> {
    let mut definitions = Vec::new();
    if !source.contains(MACROS[0]) && !source.contains(FUNCTION) {
        return definitions;
    }
    let mut tokens = Tokens { rest: source, line: 1 };
    while let Some(token) = tokens.next() {
        let line = tokens.line;
        let arguments_before_tag = match token {
            Token::Word(word) if MACROS.contains(&word) => 1,
            Token::Word(FUNCTION) => 0,
            _ => continue,
        };
        if tokens.next() == Some(Token::Mark('(')) {
            let mut arguments = arguments(&mut tokens).into_iter().skip(arguments_before_tag);
            let tag = arguments.next().flatten();
            definitions.push(Definition { line, tag, comment: arguments.next().flatten().unwrap_or_default() });
        }
    }
    definitions
}
