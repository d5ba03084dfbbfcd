//! Writes lines in place of a span of the input, with the line markers that keep messages and debuggers right.
//! Generated code is marked as a system header's (flag 3), so that it draws no warning.

use crate::source::{Location, Source, Span};
use crate::syntax::print::{Line, Origin};
use memchr::{memchr_iter, memmem};
use std::io::Write;

pub struct Writer<'s> {
    source: &'s Source,
    span: Span,
    text: Vec<u8>,
    /// Where the compiler will take the next line to be.
    next: Location,
}

impl<'s> Writer<'s> {
    pub fn new(source: &'s Source, span: Span) -> Writer<'s> {
        let mut writer = Writer { source, span, text: Vec::new(), next: source.locate(span.start) };
        if source.line_start(span.start) != span.start {
            writer.unmarked_line(b"");
        }
        writer
    }

    pub fn code(&mut self, lines: &[Line], margin: &[u8]) {
        let (first, last) = (self.source.locate(self.span.start), self.source.locate(self.span.end));
        // The latest line of the user's, for generated code to fall back on.
        let mut anchor = first.clone();
        let mut loud = (Span::NONE, false);
        for line in lines {
            if let Some(kept) = line.kept.filter(|kept| *kept != loud.0) {
                loud = (kept, self.prints_with_same_warnings(kept));
            }
            let system = !(line.kept.is_some() && loud.1);
            match line.origin {
                Origin::At(offset) => {
                    anchor = self.source.locate(offset);
                    self.move_to(Location { system, ..anchor.clone() });
                }
                Origin::Generated => {
                    let is_inside = self.next.file == first.file && (first.line..=last.line).contains(&self.next.line);
                    self.move_to(Location { system, ..if is_inside { &self.next } else { &anchor }.clone() });
                }
                Origin::Punctuation => {}
            }
            self.unmarked_line(&line.indented(margin));
        }
    }

    /// The tree has lost some of what silences warnings: system macros, `__extension__`, attributes and comments.
    fn prints_with_same_warnings(&self, span: Span) -> bool {
        let has = |text: &str| memmem::find(&self.source.bytes()[span.range()], text.as_bytes()).is_some();
        !self.source.touches_system(span) && !["__extension__", "__attribute", "[[", "/*", "//"].into_iter().any(has)
    }

    /// Whole lines that start at the line of `offset`.
    pub fn system_text(&mut self, text: &[u8], offset: u32) {
        self.move_to(Location { system: true, ..self.source.locate(offset) });
        self.unmarked_line(text.trim_ascii_end());
    }

    pub fn unmarked_line(&mut self, line: &[u8]) {
        self.text.extend(line);
        self.text.push(b'\n');
        // A raw string holds newlines of its own.
        self.next.line = self.next.line.saturating_add(1 + memchr_iter(b'\n', line).count() as u32);
    }

    /// Puts the input that follows back on its own line.
    pub fn finish(mut self) -> Vec<u8> {
        let mut after = self.source.locate(self.span.end);
        let rest = &self.source.bytes()[self.span.end as usize..];
        let ends_line = rest.starts_with(b"\n") || rest.starts_with(b"\r\n");
        after.line = after.line.saturating_add(ends_line.into());
        self.move_to(after);
        if ends_line {
            self.text.pop();
        }
        self.text
    }

    fn move_to(&mut self, wanted: Location) {
        if (Location { line: self.next.line.saturating_add(1), ..self.next.clone() }) == wanted {
            self.unmarked_line(b"");
        } else if self.next != wanted {
            self.marker(&wanted).expect("a vector takes any write");
            self.next = wanted;
        }
    }

    fn marker(&mut self, Location { file, line, system }: &Location) -> std::io::Result<()> {
        write!(self.text, "# {line} \"")?;
        for &byte in file.iter() {
            match byte {
                b'"' | b'\\' => self.text.extend([b'\\', byte]),
                ..b' ' => write!(self.text, "\\{byte:03o}")?,
                _ => self.text.push(byte),
            }
        }
        writeln!(self.text, "\"{}", if *system { " 3" } else { "" })
    }
}
