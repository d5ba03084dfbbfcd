//! Traces spans of the preprocessed input back to the user's files.

use super::align::{self, Alignment};
use super::files::{File, Place, Text};
use crate::source::directive::{self, Directive};
use crate::source::{Location, Source, Span};
use indexmap::IndexSet;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Origins {
    source: Rc<Source>,
    /// Where the preprocessor ran.
    directory: PathBuf,
    originals: HashMap<Rc<[u8]>, Option<Rc<File>>>,
    /// By the offset of a line of the input.
    alignments: HashMap<usize, Option<Rc<Alignment>>>,
    preprocessed: OnceCell<Rc<Text>>,
    inclusions: OnceCell<Inclusions>,
    definitions: Option<HashMap<Vec<u8>, Place>>,
}

struct Inclusions {
    /// From each offset on, the offset of the marker that entered the current file.
    entered_at: Vec<(u32, Option<u32>)>,
    user_files: IndexSet<Rc<[u8]>>,
}

impl Origins {
    pub fn new(source: Rc<Source>, directory: &Path) -> Origins {
        let (originals, alignments, preprocessed, inclusions, definitions) = Default::default();
        Origins { source, directory: directory.into(), originals, alignments, preprocessed, inclusions, definitions }
    }

    pub fn path(&self, name: &[u8]) -> PathBuf {
        self.directory.join(OsStr::from_bytes(name))
    }

    pub fn place(&mut self, span: Span) -> Place {
        self.original_place(span).unwrap_or_else(|| {
            let source = &self.source;
            let text =
                self.preprocessed.get_or_init(|| Rc::new(Text::new(source.bytes().into(), Some(source.clone()))));
            let file = File { name: source.locate(span.start).file, text: text.clone() };
            Place { file: Rc::new(file), range: span.range() }
        })
    }

    /// Where the user wrote these very tokens, so that they can be replaced.
    pub fn editable_place(&mut self, span: Span) -> Option<Place> {
        fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
            align::tokens(text, 0..text.len()).into_iter().map(|token| &text[token])
        }
        let place = self.original_place(span)?;
        words(place.bytes()).eq(words(&self.source.bytes()[span.range()])).then_some(place)
    }

    /// The definition of the macro that a pragma comes from, and the line that includes its header.
    pub fn other_places(&mut self, span: Span) -> Vec<(Place, String)> {
        let definition = self.pragma_macro(span).map(|place| (place, "the pragma comes from this macro".into()));
        let inclusion = self.inclusion(span.start).map(|place| (place, "the header is included here".into()));
        definition.into_iter().chain(inclusion).collect()
    }

    /// The files that the input was made from, system headers aside.
    pub fn user_files(&self) -> impl Iterator<Item = &Rc<[u8]>> {
        self.inclusions().user_files.iter()
    }

    fn original_place(&mut self, span: Span) -> Option<Place> {
        let last = span.end.saturating_sub(1).max(span.start);
        let name = self.source.locate(span.start).file;
        let file = self.original(&name)?;
        let (first_line, last_line) = (self.alignment(span.start)?, self.alignment(last));
        let is_empty = span.start == span.end;
        let start = first_line.start(span.start as usize).or_else(|| first_line.end(span.start as usize))?;
        let end = match last_line.filter(|_| self.source.locate(last).file == name) {
            _ if is_empty => start,
            Some(last_line) => last_line.end(span.end as usize)?,
            None => first_line.end(span.end as usize)?,
        };
        Some(Place { file, range: start..end.max(start) })
    }

    fn original(&mut self, name: &Rc<[u8]>) -> Option<Rc<File>> {
        let path = self.path(name);
        let read = || {
            // A marker may name a pipe or a device.
            path.metadata().ok().filter(|file| file.is_file() && file.len() <= Source::SIZE_LIMIT as u64)?;
            Some(Rc::new(File { name: name.clone(), text: Rc::new(Text::new(std::fs::read(&path).ok()?, None)) }))
        };
        self.originals.entry(name.clone()).or_insert_with(read).clone()
    }

    fn alignment(&mut self, offset: u32) -> Option<Rc<Alignment>> {
        let start = self.source.line_start(offset) as usize;
        if !self.alignments.contains_key(&start) {
            let location = self.source.locate(offset);
            let alignment = self.original(&location.file).and_then(|file| {
                let written = (&file.text.bytes[..], file.text.tokens_of_line(location.line as usize));
                Alignment::new((self.source.bytes(), &self.expanded_tokens(start, &location)), written).map(Rc::new)
            });
            self.alignments.insert(start, alignment);
        }
        self.alignments[&start].clone()
    }

    /// One line of the user's becomes several where it holds a `_Pragma` or, with gcc, a system macro.
    fn expanded_tokens(&self, start: usize, location: &Location) -> Vec<Range<usize>> {
        let (source, bytes) = (&self.source, self.source.bytes());
        let line = |start: usize| start..memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |end| start + end);
        let is_code = |line: &Range<usize>| match bytes[line.clone()].trim_ascii() {
            text @ [b'#', ..] => !matches!(Directive::read(text), Directive::Marker { .. }),
            text => !text.is_empty(),
        };
        let is_part = |line: &Range<usize>| {
            let other = source.locate(line.start as u32);
            other.line == location.line && other.file == location.file
        };
        let previous = |next: &Range<usize>| Some(line(source.line_start(next.start.checked_sub(1)? as u32) as usize));
        let next = |previous: &Range<usize>| (previous.end < bytes.len()).then(|| line(previous.end + 1));
        let first = std::iter::successors(Some(line(start)), previous).filter(is_code).take_while(is_part).last();
        let parts = std::iter::successors(first, next).filter(is_code).take_while(is_part);
        parts.flat_map(|part| align::tokens(bytes, part)).collect()
    }

    fn inclusions(&self) -> &Inclusions {
        self.inclusions.get_or_init(|| {
            let bytes = self.source.bytes();
            let mut found = Inclusions { entered_at: vec![(0, None)], user_files: IndexSet::new() };
            let mut stack = Vec::new();
            for range in directive::lines(bytes) {
                let line = &bytes[range.clone()];
                let Directive::Marker { file: Some(_), .. } = Directive::read(line) else { continue };
                match line.rsplit(|&byte| byte == b'"').next().unwrap_or_default().trim_ascii() {
                    [b'1', ..] => stack.push(range.start as u32),
                    [b'2', ..] => drop(stack.pop()),
                    _ => {}
                }
                found.entered_at.push((range.end as u32, stack.last().copied()));
                let location = self.source.locate(range.end as u32 + 2);
                if !location.system && !location.file.starts_with(b"<") && !location.file.ends_with(b"//") {
                    found.user_files.insert(location.file);
                }
            }
            found
        })
    }

    fn inclusion(&mut self, offset: u32) -> Option<Place> {
        let entered_at = &self.inclusions().entered_at;
        let marker = entered_at[entered_at.partition_point(|(start, _)| *start <= offset) - 1].1?;
        let location = self.source.locate(marker);
        let file = self.original(&location.file)?;
        let tokens = file.text.tokens_of_line(location.line as usize);
        let range = tokens.first()?.start..tokens.last()?.end;
        file.text.bytes[tokens.get(1)?.clone()].starts_with(b"include").then_some(Place { file, range })
    }

    fn pragma_macro(&mut self, span: Span) -> Option<Place> {
        let line = &self.source.bytes()[self.source.line_start(span.start) as usize..];
        line.trim_ascii_start().strip_prefix(b"#pragma")?;
        let location = self.source.locate(span.start);
        let file = self.original(&location.file)?;
        let tokens = file.text.tokens_of_line(location.line as usize);
        tokens.first().filter(|token| file.text.bytes[token.start] != b'#')?;
        let definitions = self.definitions();
        let mut used = tokens.iter().filter_map(|token| definitions.get(&file.text.bytes[token.clone()]));
        used.find(|definition| leads_to_pragma(definition, definitions)).cloned()
    }

    /// Each macro's `#define`, in the user's files.
    fn definitions(&mut self) -> &HashMap<Vec<u8>, Place> {
        let definitions = self.definitions.take().unwrap_or_else(|| {
            let names: Vec<_> = self.user_files().cloned().collect();
            let mut definitions = HashMap::new();
            for file in names.iter().filter_map(|name| self.original(name)) {
                let text = &file.text;
                for [hash, keyword, name] in text.tokens().array_windows() {
                    if text.bytes[hash.start] != b'#' || text.bytes[keyword.clone()] != *b"define" {
                        continue;
                    }
                    let end =
                        text.tokens_of_line(text.position(hash.start).line).last().map_or(name.end, |last| last.end);
                    let place = Place { file: file.clone(), range: hash.start..end };
                    let known: &mut Place =
                        definitions.entry(text.bytes[name.clone()].to_vec()).or_insert(place.clone());
                    // Of the branches of an `#if`, the one that matters is the one that isn't empty.
                    if place.range.len() > known.range.len() {
                        *known = place;
                    }
                }
            }
            definitions
        });
        self.definitions.insert(definitions)
    }
}

fn leads_to_pragma(definition: &Place, definitions: &HashMap<Vec<u8>, Place>) -> bool {
    let mut words = IndexSet::new();
    let mut text = Some(definition.bytes());
    for next in 0.. {
        words.extend(
            text.iter().flat_map(|text| align::tokens(text, 0..text.len()).into_iter().map(|word| &text[word])),
        );
        let Some(word) = words.get_index(next) else { break };
        text = definitions.get(*word).map(Place::bytes);
    }
    words.contains(&b"_Pragma"[..])
}
