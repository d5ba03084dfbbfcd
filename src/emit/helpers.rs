//! Copies the helpers that new code uses out of `macros.h`: each once, before the first item that needs it.

use crate::source::Source;
use crate::source::directive::split_word;
use crate::syntax::Name;
use crate::syntax::lexer::{Kind, Lexer};
use itertools::Itertools;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

const PREFIX: &str = "hlo_";

/// One definition, without its comment. It comes after those that it uses.
struct Chunk {
    name: String,
    text: String,
}

static CHUNKS: LazyLock<Vec<Chunk>> = LazyLock::new(|| chunks(include_str!("../../lib-macros/macros.h")));

fn chunks(header: &str) -> Vec<Chunk> {
    let mut is_continued = false;
    let mut code = header.lines().filter(|line| {
        let is_directive = is_continued || line.starts_with('#');
        is_continued = is_directive && line.ends_with('\\');
        !is_directive
    });
    let mut chunks: Vec<Chunk> = Vec::new();
    for paragraph in code.join("\n").split("\n\n") {
        let is_new = |name: &&str| chunks.iter().all(|chunk| chunk.name != **name);
        if let Some(name) = helper_names(paragraph).find(is_new) {
            let start = Lexer::new(paragraph.as_bytes()).next().map_or(0, |token| token.span.start as usize);
            chunks.push(Chunk { name: name.into(), text: paragraph[start..].trim_end().into() });
        }
    }
    chunks
}

fn helper_names(code: &str) -> impl Iterator<Item = &str> {
    Lexer::new(code.as_bytes()).names().filter(|name| name.starts_with(PREFIX))
}

pub struct Helpers<'s> {
    source: &'s Source,
    /// The first offset at which each chunk is needed.
    needed: BTreeMap<usize, u32>,
    /// The words of the input that start like a helper's name.
    taken: OnceCell<HashSet<&'s [u8]>>,
}

impl<'s> Helpers<'s> {
    pub fn new(source: &'s Source) -> Helpers<'s> {
        Helpers { source, needed: BTreeMap::new(), taken: OnceCell::new() }
    }

    /// Has a helper defined by `offset`, and gives the name to use it by.
    pub fn require(&mut self, name: &str, offset: u32) -> Name {
        let index = CHUNKS.iter().position(|chunk| chunk.name == name).expect("macros.h has every helper");
        if self.needed.get(&index).is_none_or(|first| offset < *first) {
            self.needed.insert(index, offset);
            for used in helper_names(&CHUNKS[index].text) {
                self.require(used, offset);
            }
        }
        self.spelling(name).into()
    }

    fn spelling(&self, name: &str) -> String {
        let bytes = self.source.bytes();
        let starts = || memchr::memmem::find_iter(bytes, PREFIX);
        let longest = |at: usize| &bytes[at..bytes.len().min(at + 64)];
        let taken = self.taken.get_or_init(|| starts().map(|at| split_word(longest(at)).0).collect());
        // A renamed local gets a bare number, so this suffix differs from that too.
        let mut candidates = [name.to_owned()].into_iter().chain((1..).map(|suffix| format!("{name}_v{suffix}")));
        candidates.find(|candidate| !taken.contains(candidate.as_bytes())).expect("the input has finitely many words")
    }

    /// The text to insert at each offset.
    pub fn definitions(&self) -> BTreeMap<u32, Vec<u8>> {
        let mut definitions: BTreeMap<u32, Vec<u8>> = BTreeMap::new();
        for (&index, &offset) in &self.needed {
            let (chunk, text) = (&CHUNKS[index].text, definitions.entry(offset).or_default());
            let mut copied = 0;
            for name in
                Lexer::new(chunk.as_bytes()).filter(|token| token.kind == Kind::Name).map(|token| token.span.range())
            {
                // clang preprocesses our output again, so a macro of the user's would replace a helper's variable.
                let spelling = match &chunk[name.clone()] {
                    word if word.starts_with(PREFIX) => self.spelling(word),
                    word if !word.starts_with('_') && self.source.has_macro(word) => format!("{word}_in_helper"),
                    _ => continue,
                };
                text.extend([&chunk[copied..name.start], &spelling].concat().bytes());
                copied = name.end;
            }
            text.extend([&chunk[copied..], "\n"].concat().bytes());
        }
        definitions
    }
}
