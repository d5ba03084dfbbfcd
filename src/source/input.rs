//! The input's bytes, with an index of its line markers and macros that is built on first use.

use super::directive::{self, Directive};
use super::{Compiler, Span, Target, detect};
use memchr::{memchr_iter, memmem};
use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

pub struct Source {
    bytes: Vec<u8>,
    index: OnceCell<Index>,
    target: OnceCell<Target>,
}

/// A place in the user's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: Rc<[u8]>,
    pub line: u32,
    /// In a system header or, with gcc, in a token from one of its macros.
    pub system: bool,
}

struct Index {
    compiler: Compiler,
    newlines: Vec<u32>,
    /// Each with the offset of the line that it numbers. The first is for input that has none.
    markers: Vec<(u32, Location)>,
    /// The lines that define or undefine each macro.
    macros: HashMap<Box<[u8]>, Vec<Span>>,
}

impl Source {
    /// The most bytes that an input may have, so that offsets fit in a [`Span`]. Whoever reads input checks it.
    pub const SIZE_LIMIT: usize = 1 << 30;

    pub fn new(bytes: Vec<u8>) -> Source {
        Source { bytes, index: OnceCell::new(), target: OnceCell::new() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn text(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes[span.range()])
    }

    /// False only if the input has no pragma of ours.
    pub fn may_have_pragmas(&self) -> bool {
        memmem::find_iter(&self.bytes, b"hlo").any(|at| {
            let before = self.bytes[..at].trim_ascii_end();
            let opens_operator = |before: &[u8]| matches!(before.trim_ascii_end(), [.., b'(' | b'L']);
            before.ends_with(b"pragma") || before.strip_suffix(b"\"").is_some_and(opens_operator)
        })
    }

    pub fn locate(&self, offset: u32) -> Location {
        let Index { markers, newlines, .. } = self.index();
        let (start, marker) = &markers[markers.partition_point(|(start, _)| *start <= offset) - 1];
        let lines_before = |offset: u32| newlines.partition_point(|&newline| newline < offset) as u32;
        Location { line: marker.line.saturating_add(lines_before(offset) - lines_before(*start)), ..marker.clone() }
    }

    /// The offset at which the line that holds `offset` starts.
    pub fn line_start(&self, offset: u32) -> u32 {
        let newlines = &self.index().newlines;
        newlines[..newlines.partition_point(|&newline| newline < offset)].last().map_or(0, |newline| newline + 1)
    }

    /// Whether any of the span comes from a system header or one of its macros.
    pub fn touches_system(&self, span: Span) -> bool {
        let markers = &self.index().markers;
        let first = markers.partition_point(|(start, _)| *start <= span.start) - 1;
        markers[first..].iter().take_while(|(start, _)| *start < span.end).any(|(_, marker)| marker.system)
    }

    /// The body of the object-like macro that is in force at `offset`, if the input was made with `-dD`.
    pub fn macro_at(&self, name: &str, offset: u32) -> Option<&[u8]> {
        let lines = self.index().macros.get(name.as_bytes())?;
        let line = lines[..lines.partition_point(|line| line.start < offset)].last()?;
        if let Directive::Macro { body, .. } = Directive::read(&self.bytes[line.range()]) { body } else { None }
    }

    /// Whether the input defines such a macro anywhere.
    pub fn has_macro(&self, name: &str) -> bool {
        self.index().macros.contains_key(name.as_bytes())
    }

    pub fn target(&self) -> Target {
        *self.target.get_or_init(|| detect::target(self, self.index().compiler))
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.bytes))
    }
}

impl Index {
    fn new(bytes: &[u8]) -> Index {
        let newlines: Vec<u32> = memchr_iter(b'\n', bytes).map(|at| at as u32).collect();
        let lines = directive::lines(bytes);
        let compiler = detect::compiler(lines.iter().map(|line| Directive::read(&bytes[line.clone()])));
        let mut current = Location { file: b"<stdin>"[..].into(), line: 1, system: false };
        let mut markers = vec![(0, current.clone())];
        let mut macros: HashMap<_, Vec<_>> = HashMap::new();
        let mut files: HashMap<&[u8], Rc<[u8]>> = HashMap::new();
        for range in lines {
            match Directive::read(&bytes[range.clone()]) {
                Directive::Marker { line, file, system } => {
                    current.line = line;
                    if let Some(file) = file {
                        // tcc neither escapes names nor flags system headers.
                        let is_tcc = compiler == Compiler::Tcc;
                        let name = || if is_tcc { file.into() } else { directive::unescape(file).into() };
                        current.file = files.entry(file).or_insert_with(name).clone();
                        current.system = system || (is_tcc && detect::is_system_path(file));
                    }
                    let ending = if bytes.get(range.end) == Some(&b'\r') { 2 } else { 1 };
                    markers.push((range.end as u32 + ending, current.clone()));
                }
                Directive::Macro { name, .. } => {
                    macros.entry(name.into()).or_default().push(Span::new(range.start, range.end));
                }
                Directive::Pragma(_) | Directive::Other => {}
            }
        }
        Index { compiler, newlines, markers, macros }
    }
}
