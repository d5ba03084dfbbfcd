//! A generated nest with its pragma: a tree of lines, so that it can be printed twice and cut down.

use std::fmt::Write;

/// These enclose each access to `a`, `b` or `c`, which the untransformed twin reports to the harness.
pub const OPEN: [char; 3] = ['Ⓐ', 'Ⓑ', 'Ⓒ'];
/// Opens an element of `c` from which a helper goes on to the next two.
pub const OPEN_THREE: char = 'Ⓡ';
pub const CLOSE: char = '»';

#[derive(Clone)]
pub enum Item {
    Line(String),
    /// `head { items } tail`
    Block(String, Vec<Item>, String),
}

/// The element types of the arrays `a`, `b` and `c`, which a batch's kernels share.
#[derive(Clone, Copy)]
pub struct Types(pub [&'static str; 3]);

#[derive(Clone, Default)]
pub struct Kernel {
    /// Those after the sizes, each with its argument.
    pub parameters: Vec<(String, String)>,
    pub before: Vec<String>,
    pub clauses: Vec<String>,
    /// The statements under the pragma.
    pub nest: Vec<Item>,
    pub after: Vec<String>,
    /// The greatest size that keeps it inside the arrays.
    pub limit: usize,
    pub may_overlap: bool,
    pub takes_negative: bool,
    pub takes_short_rows: bool,
    /// Whether its clauses keep every dependence, where enumeration has shown that.
    pub is_legal: Option<bool>,
}

impl Types {
    pub fn is_float(self, array: usize) -> bool {
        matches!(self.0[array], "float" | "double")
    }

    /// Whether `a` and `b` can be views of `c`'s memory: they fit in it, and any bits are a value of theirs.
    pub fn may_overlap(self) -> bool {
        self.are_same() || self.0[..2].iter().all(|ty| ty.ends_with("char") || *ty == "short")
    }

    pub fn are_same(self) -> bool {
        self.0.iter().all(|ty| *ty == self.0[0])
    }
}

impl Kernel {
    /// The function `kernel_N`, which is compiled only if it is called.
    pub fn annotated(&self, index: usize) -> String {
        format!("static inline {}", unmarked(&self.function(&format!("kernel_{index}"), true)))
    }

    /// Its untransformed twin, and the two entry points `twin_N` and `transformed_N`.
    pub fn twin_and_entries(&self, index: usize) -> String {
        let mut text = noting_accesses(&self.function(&format!("plain_{index}"), false));
        let arguments: String = self.parameters.iter().map(|(_, argument)| format!(", {argument}")).collect();
        let base = if crate::clauses::may_stretch(&self.alone()) { "s->base % 64" } else { "s->base" };
        for (entry, function) in [("transformed", "kernel"), ("twin", "plain")] {
            let call = format!("{function}_{index}(s, s->n, s->m, s->p, s->lda, s->flag, {base}{arguments})");
            writeln!(text, "__attribute__((no_sanitize(\"address\", \"undefined\"))) static void {entry}_{index}(struct call *s) {{ {call}; }}").expect("a string grows");
        }
        text
    }

    /// Puts a pragma on the first loop inside the outermost, unless there is no clause.
    pub fn annotate_inner_loop(&mut self, clauses: &str) {
        let is_loop = |item: &Item| matches!(item, Item::Block(head, ..) if head.starts_with("for"));
        if let Some(Item::Block(_, body, _)) = self.nest.first_mut().filter(|_| !clauses.is_empty())
            && let Some(at) = body.iter().position(is_loop)
        {
            body.insert(at, Item::Line(format!("#pragma hlo {clauses}")));
        }
    }

    /// Conditions such as `i == 77`, which hold on entry to the nest and soon stop holding.
    pub fn first_values(&self) -> Vec<String> {
        let mentions = |name: &str| {
            let words = self.before.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
            words.filter(|word| *word == name).count()
        };
        let condition = |line: &String| {
            let (name, value) = line.strip_prefix("int ")?.strip_suffix(';')?.split_once(" = ")?;
            (value.parse::<i32>().is_ok() && mentions(name) == 1).then(|| format!("{name} == {value}"))
        };
        self.before.iter().filter_map(condition).collect()
    }

    pub fn alone(&self) -> String {
        unmarked(&self.function("kernel", true))
    }

    pub fn table_row(&self, index: usize) -> String {
        let [overlap, negative, short] = [self.may_overlap, self.takes_negative, self.takes_short_rows].map(u8::from);
        format!("{{twin_{index}, transformed_{index}, {}, {overlap}, {negative}, {short}}},\n", self.limit)
    }

    fn function(&self, name: &str, has_pragmas: bool) -> String {
        let parameters: String = self.parameters.iter().map(|(parameter, _)| format!(", {parameter}")).collect();
        let sizes = "struct call *s, int n, int m, int p, int lda, int flag, int base";
        let lines = |lines: &[String]| lines.iter().cloned().map(Item::Line).collect::<Vec<_>>();
        let pragma = Item::Line(format!("#pragma hlo {}", self.clauses.join(" ")));
        let body = [lines(&self.before), vec![pragma], self.nest.clone(), lines(&self.after)].concat();
        let mut text = String::new();
        Item::Block(format!("void {name}({sizes}{parameters})"), body, String::new()).print(0, has_pragmas, &mut text);
        text
    }

    /// Every kernel that lacks one clause, statement or enclosing construct of this one.
    pub fn smaller(&self) -> Vec<Kernel> {
        let clauses =
            (0..self.clauses.len()).filter(|_| self.clauses.len() > 1).map(|index| without(&self.clauses, index));
        let after = (0..self.after.len()).map(|index| Kernel { after: without(&self.after, index), ..self.clone() });
        let nests = smaller_items(&self.nest).into_iter().map(|nest| Kernel { nest, ..self.clone() });
        clauses.map(|clauses| Kernel { clauses, ..self.clone() }).chain(nests).chain(after).collect()
    }
}

fn without<T: Clone>(items: &[T], index: usize) -> Vec<T> {
    [&items[..index], &items[index + 1..]].concat()
}

fn smaller_items(items: &[Item]) -> Vec<Vec<Item>> {
    let mut found = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let with = |replacement: &[Item]| [&items[..index], replacement, &items[index + 1..]].concat();
        found.push(with(&[]));
        if let Item::Block(head, inner, tail) = item {
            found.extend(head.starts_with("if").then(|| with(inner)));
            found.extend(
                smaller_items(inner).into_iter().map(|inner| with(&[Item::Block(head.clone(), inner, tail.clone())])),
            );
        }
    }
    found
}

fn noting_accesses(text: &str) -> String {
    let text = text.replace(CLOSE, "))").replace(OPEN_THREE, "(*(TC *)touch(3 * sizeof(TC), &");
    let noted = ["TA", "TB", "TC"]
        .iter()
        .zip(OPEN)
        .fold(text, |text, (ty, open)| text.replace(open, &format!("(*({ty} *)touch(sizeof({ty}), &")));
    format!("__attribute__((no_sanitize(\"address\", \"alignment\", \"pointer-overflow\"))) {noted}")
}

fn unmarked(text: &str) -> String {
    text.replace(OPEN, "").replace([OPEN_THREE, CLOSE], "")
}

impl Item {
    fn print(&self, depth: usize, has_pragmas: bool, text: &mut String) {
        let indent = "    ".repeat(depth);
        match self {
            Item::Line(line) if line.starts_with('#') => text.extend(has_pragmas.then(|| format!("{line}\n"))),
            Item::Line(line) => text.push_str(&format!("{indent}{line}\n")),
            Item::Block(head, items, tail) => {
                text.push_str(&format!("{indent}{head} {{\n"));
                items.iter().for_each(|item| item.print(depth + 1, has_pragmas, text));
                text.push_str(&format!("{indent}}}{tail}\n"));
            }
        }
    }
}
