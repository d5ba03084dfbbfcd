//! Random loop headers: the many ways in which C counts.

use crate::nests::{Builder, Level};

/// In these, `N` stands for a size, which is from -2 to the kernel's limit.
const RARER_ENDS: [&str; 10] = [
    "((unsigned char)(N + 250) > 5 ? 7 : 3)",
    "((unsigned)N - 2u < 6u ? 5 : 2)",
    "order[(unsigned char)(N + 258)]",
    "order[N + 2]",
    "((signed char)(N * 16) + 128) / 32",
    "(N + 3) / 2",
    "(N & ~3)",
    "abs(N - 3)",
    "clamp(N, 8)",
    "(flag ? N : 4)",
];

pub struct Header {
    pub before: Option<String>,
    pub head: String,
    /// The step, where it ends the body.
    pub last: Option<String>,
    pub tail: String,
    pub level: Level,
}

impl Builder<'_> {
    pub fn header(&mut self, name: &str, outer: &[Level]) -> Header {
        let dice = self.dice;
        if let Some(header) = self.varies().then(|| self.rarer_header(name, outer)).flatten() {
            return header;
        }
        let (ty, is_outside) = self.iterator(name);
        let is_signed = !ty.starts_with("unsigned") && ty != "size_t";
        let size = ["n", "m", "p"][if dice.percent(85) { outer.len() } else { dice.below(3) }];
        let mut least = dice.pick(&[0, 0, 0, 1, 1, 2]);
        let (mut first, mut end) = (least.to_string(), size.to_string());
        match (dice.below(20), outer.last()) {
            (0 | 1, Some(enclosing)) => end = format!("(int){}{}", enclosing.value, dice.pick(&["", " + 1"])),
            (2 | 3, Some(enclosing)) => (first, least) = (enclosing.value.clone(), enclosing.least),
            (4 | 5 | 9, _) => end = (3 + dice.below(self.kernel.limit - 2)).to_string(),
            (6, _) => end = format!("s->{size}"),
            (7, _) => end = format!("({size} < 6 ? {size} : 6)"),
            (8, _) if is_signed => end = format!("{size} - 1"),
            (10 | 11, _) if self.varies() => end = dice.pick(&RARER_ENDS).replace('N', size),
            _ => {}
        }
        let start = if is_outside { name.to_string() } else { format!("{ty} {name}") };
        let mut level = Level { value: name.into(), least };
        let (mut before, mut last, mut tail) = (None, None, String::new());
        let is_plain = first == "0" && end == size;
        let head = match dice.below(if self.wild() { 32 } else { 24 }) {
            0 | 1 if is_signed => format!("for ({start} = {first}; {name} <= {end} - 1; ++{name})"),
            2 | 3 => format!("for ({start} = {first}; {name} < {end}; {name} += {})", 2 + dice.below(2)),
            4 | 5 if is_signed => format!("for ({start} = {end} - 1; {name} >= (int){first}; {name}--)"),
            6 => format!("for ({start} = {first}; {name} + 1 < {end}; {name} = {name} + 1)"),
            7 if ty == "int" && is_plain => {
                level.value = format!("({name} - base)");
                format!("for ({start} = base; {name} < base + {end}; {name}++)")
            }
            24 | 25 if is_plain => {
                self.kernel.takes_negative = false;
                format!("for ({start} = 0; {name} != {end}; {name}++)")
            }
            26 | 27 if is_plain => format!("for ({start} = {end}; {name}-- > 0;)"),
            28 | 29 => {
                (before, last) = (Some(format!("{start} = {first};")), Some(format!("{name}++;")));
                format!("while ({name} < {end})")
            }
            30 if first.len() == 1 && outer.is_empty() => {
                (before, tail) = (Some(format!("{start} = {first};")), format!(" while (++{name} < {end});"));
                "do".into()
            }
            31 => format!("for ({start} = {first}; {name} < {end} && {name} < 7; {name} += flag + 1)"),
            _ => format!("for ({start} = {first}; {name} < {end}; {name}++)"),
        };
        self.kernel.takes_negative &= is_signed;
        Header { before, head, last, tail, level }
    }

    /// In these, `I` stands for the iterator and `N` for the size; each comes with the iteration's number.
    fn rarer_header(&mut self, name: &str, outer: &[Level]) -> Option<Header> {
        const FORMS: [(&str, &str); 9] = [
            ("for (int *I = order, *I_end = order + N; I != I_end; I++)", "(int)(I - order)"),
            ("for (const int *I = order; I < order + N; I += 2)", "(I - order)"),
            ("for (int *I = order + N; I > order; --I)", "(I - order)"),
            ("for (unsigned I = N - 1; I < N; I--)", "I"),
            ("for (int I = 0, I_left = N; I_left > 0; I++, I_left--)", "I"),
            ("for (int I = -3; I < N - 3; I++)", "(I + 3)"),
            ("for (int I = 1; I < N; I *= 2)", "I"),
            ("for (long I = 0; 2 * I < N; I++)", "I"),
            ("for (int I = N; I > 0; I -= 3)", "I"),
        ];
        let (head, value) = self.dice.percent(40).then(|| self.dice.pick(&FORMS))?;
        self.kernel.takes_negative &= !head.contains("order") && !head.contains("unsigned");
        let spelt = |form: &str| form.replace('I', name).replace('N', ["n", "m", "p"][outer.len()]);
        let level = Level { value: spelt(value), least: 0 };
        Some(Header { before: None, head: spelt(head), last: None, tail: String::new(), level })
    }

    /// Its type, and whether it is declared before the nest, where its last value is seen.
    fn iterator(&mut self, name: &str) -> (&'static str, bool) {
        const TYPES: [&str; 7] = ["int", "long", "size_t", "unsigned", "short", "unsigned char", "long long"];
        let declaration = |ty: &str| format!("{ty} {name} = 77;");
        if let Some(ty) = TYPES.into_iter().find(|ty| self.kernel.before.contains(&declaration(ty))) {
            return (ty, true);
        }
        let ty = if self.dice.percent(65) { "int" } else { self.dice.pick(&TYPES) };
        let is_outside = self.dice.percent(30);
        if is_outside {
            self.kernel.before.push(declaration(ty));
            self.kernel.after.extend(self.dice.percent(70).then(|| format!("keep({name});")));
        }
        (ty, is_outside)
    }
}
