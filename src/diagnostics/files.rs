//! The texts that diagnostics are shown on: the user's files, or the preprocessed input where those won't do.

use super::align;
use crate::source::Source;
use codespan_reporting::files::{self, Error};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

const BOM: &[u8] = b"\xef\xbb\xbf";

pub struct File {
    /// As the compiler spelt it.
    pub name: Rc<[u8]>,
    pub text: Rc<Text>,
}

pub struct Text {
    pub bytes: Vec<u8>,
    /// Valid UTF-8 with no control characters, and with the same offsets as `bytes`.
    shown: String,
    line_starts: Vec<usize>,
    tokens: OnceCell<Vec<Range<usize>>>,
    /// Numbers the lines, if this is the preprocessed input.
    markers: Option<Rc<Source>>,
}

/// A range of bytes in one of the files.
#[derive(Clone)]
pub struct Place {
    pub file: Rc<File>,
    pub range: Range<usize>,
}

/// Both count from 1, and the column counts characters.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Text {
    pub fn new(bytes: Vec<u8>, markers: Option<Rc<Source>>) -> Text {
        let mut shown = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            let mut characters = chunk.valid().chars().peekable();
            while let Some(character) = characters.next() {
                match character {
                    '\r' if characters.peek() != Some(&'\n') => shown.push('\n'),
                    _ if !character.is_control() || "\t\r\n".contains(character) => shown.push(character),
                    _ => shown.extend(std::iter::repeat_n(' ', character.len_utf8())),
                }
            }
            shown.extend(chunk.invalid().iter().map(|_| '?'));
        }
        let mut line_starts: Vec<_> = files::line_starts(&shown).collect();
        line_starts[0] = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
        Text { bytes, shown, line_starts, tokens: OnceCell::new(), markers }
    }

    pub fn is_original(&self) -> bool {
        self.markers.is_none()
    }

    pub fn tokens(&self) -> &[Range<usize>] {
        self.tokens.get_or_init(|| align::tokens(self.shown.as_bytes(), self.line_starts[0]..self.shown.len()))
    }

    /// The tokens of the line with this number, and of the lines that backslashes join to it.
    pub fn tokens_of_line(&self, number: usize) -> &[Range<usize>] {
        let is_continued =
            |index: usize| self.line_range(index).is_some_and(|line| self.shown[line].trim_end().ends_with('\\'));
        let Some(index) = number.checked_sub(1).filter(|&index| index < self.line_starts.len()) else { return &[] };
        let first = (0..index).rev().take_while(|&before| is_continued(before)).last().unwrap_or(index);
        let last = (index..).find(|&index| !is_continued(index)).unwrap_or(index);
        let tokens = self.tokens();
        let from = |line: usize| match self.line_starts.get(line) {
            Some(&start) => tokens.partition_point(|token| token.start < start),
            None => tokens.len(),
        };
        // A directive is one line, whichever of its parts the compiler numbers it by.
        let is_directive = tokens.get(from(first)).is_some_and(|token| self.bytes[token.start] == b'#');
        &tokens[from(if is_directive { first } else { index })..from(last + 1)]
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    fn line_range(&self, index: usize) -> Option<Range<usize>> {
        Some(*self.line_starts.get(index)?..self.line_starts.get(index + 1).copied().unwrap_or(self.shown.len()))
    }

    fn line_number(&self, index: usize) -> usize {
        self.markers.as_ref().map_or(index + 1, |source| source.locate(self.line_starts[index] as u32).line as usize)
    }

    pub fn position(&self, offset: usize) -> Position {
        let index = self.line_index(offset);
        let column = files::column_index(&self.shown, self.line_starts[index]..self.shown.len(), offset) + 1;
        Position { line: self.line_number(index), column }
    }
}

impl File {
    /// On one line, whatever the name holds.
    pub fn display_name(&self) -> String {
        String::from_utf8_lossy(&self.name).replace(char::is_control, "?")
    }
}

impl Place {
    pub fn start(&self) -> Position {
        self.file.text.position(self.range.start)
    }

    pub fn end(&self) -> Position {
        self.file.text.position(self.range.end)
    }

    /// Its text, after the indentation of its first line.
    pub fn indented_text(&self) -> String {
        let text = &self.file.text;
        let before = text.bytes[text.line_starts[text.line_index(self.range.start)]..].iter();
        let indentation: String = before.take_while(|byte| b" \t".contains(byte)).map(|&byte| byte as char).collect();
        indentation + &String::from_utf8_lossy(&text.shown.as_bytes()[self.range.clone()])
    }

    pub fn bytes(&self) -> &[u8] {
        &self.file.text.bytes[self.range.clone()]
    }
}

/// The files of one diagnostic, as codespan wants them.
pub struct Files<'a>(pub Vec<&'a File>);

impl<'a> files::Files<'a> for Files<'a> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&self, id: usize) -> Result<String, Error> {
        Ok(self.0[id].display_name())
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].text.shown)
    }

    fn line_index(&self, id: usize, offset: usize) -> Result<usize, Error> {
        Ok(self.0[id].text.line_index(offset))
    }

    fn line_number(&self, id: usize, index: usize) -> Result<usize, Error> {
        Ok(self.0[id].text.line_number(index))
    }

    fn line_range(&self, id: usize, index: usize) -> Result<Range<usize>, Error> {
        let text = &self.0[id].text;
        text.line_range(index).ok_or(Error::LineTooLarge { given: index, max: text.line_starts.len() - 1 })
    }
}
