//! Reads a C compiler's command line: what is an input, and which stage each flag is for.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::process::Command;

/// Flags whose value may be the next word.
const WITH_VALUE: &str = "-o -x -I -D -U -L -l -MF -MT -MQ -MJ -include -imacros -isystem -iquote -idirafter -isysroot \
    -iprefix -iwithprefix -iwithprefixbefore -imultilib -include-pch -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm \
    -target -arch --param --sysroot -B -T -u -z -e -A -F -framework -aux-info -dumpbase -dumpbase-ext -dumpdir -wrapper \
    -specs -rpath -soname -install_name --serialize-diagnostics --config --output --language --include";
/// In these lists, a final `*` stands for any text.
const PREPROCESSING: &str = "-I* -D* -U* -isystem* -iquote* -idirafter* -include* -imacros* -iprefix* -iwithprefix* \
    -nostdinc -undef -H -Wp,* -Xpreprocessor --include*";
const DEPENDENCIES: &str = "-MD -MMD -MF* -MT* -MQ* -MP -Wp,-MD,* -Wp,-MMD,* -Wp,-MT,* -Wp,-MP";
/// With the flags that would change the form of the preprocessor's output.
const FINAL: &str = "-c -S -o* --output* -fsyntax-only -l* -L* -Wl,* -Wa,* -Xlinker -Xassembler -shared -pie -no-pie \
    -rdynamic -fuse-ld=* -T* -u -z -e -MJ* -framework -rpath -soname -install_name -save-temps* --save-temps* -v -P -C -CC \
    -dD -dM -dN -dI -dU -aux-info --serialize-diagnostics -run";
/// Nothing is compiled.
const NO_COMPILATION: &str = "-E -M -MM -### --version --help* -dumpversion -dumpmachine -print-* --print-*";
const INPUT_EXTENSIONS: &str = "c i h s S sx cc cpp cxx C m o lo obj a so dylib";
/// Programs that run the compiler named after them, and that only gain from doing so when it compiles.
const WRAPPERS: &str = "ccache sccache distcc icecc";
const MAX_RESPONSE_FILES: usize = 256;

pub struct CommandLine {
    /// The compiler, after any wrappers.
    pub program: Vec<OsString>,
    pub arguments: Vec<Argument>,
    pub has_response_file: bool,
}

/// A flag with its value, or an input.
pub struct Argument {
    pub words: Vec<OsString>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Preprocessing,
    Dependencies,
    /// Both stages, as for any flag that we don't know.
    Always,
    Final,
    NoCompilation,
    /// `-x`
    Language,
    Input(Language),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    PreprocessedC,
    /// Assembler, C++ and the like, which may need the preprocessor's flags.
    OtherSource,
    Object,
}

fn is_among(word: &OsStr, patterns: &str) -> bool {
    patterns.split_whitespace().any(|pattern| match pattern.strip_suffix('*') {
        Some(prefix) => word.as_bytes().starts_with(prefix.as_bytes()),
        None => word == pattern,
    })
}

fn is_named(program: &OsStr, names: &str) -> bool {
    Path::new(program).file_name().is_some_and(|name| is_among(name, names))
}

impl CommandLine {
    /// `words` is not empty. Response files are found from `directory`.
    pub fn parse(words: &[OsString], directory: &Path) -> CommandLine {
        let is_program = |word: &&OsString| {
            let is_input = Path::new(word).extension().is_some_and(|end| is_among(end, INPUT_EXTENSIONS));
            !is_input && !matches!(word.as_bytes(), [b'-' | b'@', ..])
        };
        let (program, rest) = words.split_at(1 + words[1..].iter().take_while(is_program).count());
        let has_response_file = rest.iter().any(|word| word.as_bytes().starts_with(b"@"));
        let mut rest = expand_response_files(rest, directory).into_iter();
        let (mut arguments, mut language) = (Vec::new(), None);
        while let Some(word) = rest.next() {
            let role = role_of(&word, language);
            let value = is_among(&word, WITH_VALUE).then(|| rest.next()).flatten();
            let argument = Argument { words: std::iter::once(word).chain(value).collect(), role };
            if role == Role::Language {
                language = match argument.value("-x").or(argument.value("--language")).map(OsStr::as_bytes) {
                    Some(b"none") | None => None,
                    Some(b"c") => Some(Language::C),
                    Some(b"cpp-output") => Some(Language::PreprocessedC),
                    Some(_) => Some(Language::OtherSource),
                };
            }
            arguments.push(argument);
        }
        CommandLine { program: program.into(), arguments, has_response_file }
    }

    /// The program, less its wrappers.
    pub fn compiler(&self) -> &[OsString] {
        let wrappers = self.program.iter().take_while(|word| is_named(word, WRAPPERS)).count();
        &self.program[wrappers.min(self.program.len() - 1)..]
    }

    /// The command that writes `file`, preprocessed, to standard output, and writes nothing else.
    pub fn preprocessor(&self, file: &Path) -> Command {
        let program = self.compiler();
        let mut command = Command::new(&program[0]);
        command.args(&program[1..]).args(self.words_for(&[Role::Preprocessing, Role::Always]));
        command.args(["-D__HLO_PP__=1", "-E", "-x", "c"]).arg(file);
        command
    }

    /// Whether a flag matches one of these patterns.
    pub fn has_flag(&self, patterns: &str) -> bool {
        self.arguments.iter().any(|argument| is_among(&argument.words[0], patterns))
    }

    /// The last one given.
    pub fn value(&self, flag: &str) -> Option<&OsStr> {
        self.values(flag).last()
    }

    pub fn values(&self, flag: &str) -> impl Iterator<Item = &OsStr> {
        self.arguments.iter().filter_map(move |argument| argument.value(flag))
    }

    pub fn words_for<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = &'a OsString> {
        self.arguments.iter().filter(|argument| roles.contains(&argument.role)).flat_map(|argument| &argument.words)
    }
}

impl Argument {
    /// Of `-o x`, `-ox` or `--output=x`.
    fn value(&self, flag: &str) -> Option<&OsStr> {
        match self.words[0].as_bytes().strip_prefix(flag.as_bytes())? {
            [] => self.words.get(1).map(OsString::as_os_str),
            [b'=', value @ ..] if flag.starts_with("--") => Some(OsStr::from_bytes(value)),
            value => Some(OsStr::from_bytes(value)),
        }
    }
}

fn role_of(word: &OsStr, language: Option<Language>) -> Role {
    if !matches!(word.as_bytes(), [b'-', _, ..]) {
        return Role::Input(language.unwrap_or(match Path::new(word).extension() {
            None if word == "-" => Language::C,
            Some(extension) if extension == "c" => Language::C,
            Some(extension) if extension == "i" => Language::PreprocessedC,
            Some(extension) if is_among(extension, "h s S sx cc cpp cxx C m") => Language::OtherSource,
            _ => Language::Object,
        }));
    }
    let roles = [
        ("-x* --language*", Role::Language),
        (NO_COMPILATION, Role::NoCompilation),
        (DEPENDENCIES, Role::Dependencies),
        (PREPROCESSING, Role::Preprocessing),
        (FINAL, Role::Final),
    ];
    roles.into_iter().find(|(patterns, _)| is_among(word, patterns)).map_or(Role::Always, |(_, role)| role)
}

/// `@file` stands for the words in the file. One that can't be read stays a word.
fn expand_response_files(words: &[OsString], directory: &Path) -> Vec<OsString> {
    let mut pending: Vec<_> = words.iter().rev().cloned().collect();
    let (mut expanded, mut files) = (Vec::new(), 0);
    while let Some(word) = pending.pop() {
        let name = word.as_bytes().strip_prefix(b"@").filter(|_| files < MAX_RESPONSE_FILES);
        match name.and_then(|name| std::fs::read(directory.join(OsStr::from_bytes(name))).ok()) {
            Some(text) => {
                files += 1;
                pending.extend(response_words(&text).into_iter().rev());
            }
            None => expanded.push(word),
        }
    }
    expanded
}

/// Unlike a shell's, a backslash escapes inside single quotes too.
pub fn response_words(text: &[u8]) -> Vec<OsString> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<Vec<u8>>, None);
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        if quote.is_none() && byte.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match byte {
            b'\\' => word.extend(bytes.next()),
            b'\'' | b'"' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => word.push(byte),
        }
    }
    words.into_iter().chain(word).map(OsString::from_vec).collect()
}
