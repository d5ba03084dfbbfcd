//! How a kernel's three arrays are passed, and random accesses to them.

use crate::dice::Dice;
use crate::kernel::{CLOSE, OPEN};
use crate::nests::{Builder, Level, Scope};

const ARRAYS: [&str; 3] = ["a", "b", "c"];
pub const ELEMENTS: [&str; 3] = ["TA", "TB", "TC"];

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// A pointer parameter, with the spelling of the element in row `R` and column `C` of array `P`, of type `T`.
    Flat(&'static str),
    Member,
    /// A struct with the pointer and the stride, passed by value.
    View,
    /// Two elements in each struct.
    Pairs,
    VariableRows,
    FixedRows,
    Global,
    RowPointers,
}

const ROW_MAJOR: &str = "P[(R) * lda + C]";
const OTHER_SPELLINGS: [&str; 12] = [
    "P[(C) * lda + R]",
    "*(P + (R) * lda + (C))",
    "P[(size_t)(R) * lda + C]",
    "P[(unsigned)(R) * (unsigned)lda + C]",
    "P[(R) * s->lda + C]",
    "P[p + 2 + (R) * lda + C]",
    "P[(R) * 13 + C]",
    "P[((R) * lda + C) * 2 + 1]",
    "P[(R) * (R + 1) / 2 + C]",
    "(P + 48 * lda)[(long)(C) - (long)(R) * lda]",
    "((T *)((char *)P + (R) * (lda * sizeof(T))))[C]",
    "P[offset_of(R, C, lda)]",
];

impl Layout {
    pub fn random(dice: &Dice) -> Layout {
        use Layout::*;
        match dice.below(10) {
            0..=2 => Flat(ROW_MAJOR),
            3 | 4 => Flat(dice.pick(&OTHER_SPELLINGS)),
            _ => dice.pick(&[Member, View, Pairs, VariableRows, FixedRows, Global, Global, RowPointers]),
        }
    }
}

impl Builder<'_> {
    pub fn parameter(&mut self, array: usize, restrict: &str) {
        let (name, ty) = (ARRAYS[array], ELEMENTS[array]);
        let (parameter, argument) = match self.layouts[array] {
            Layout::Flat(_) => (format!("{ty} *{restrict}{name}"), format!("s->{name}")),
            Layout::View => (format!("{ty}_view {name}"), format!("({ty}_view){{s->{name}, s->lda}}")),
            Layout::Pairs => (format!("{ty}_pair *{restrict}{name}"), format!("(void *)s->{name}")),
            Layout::VariableRows => (format!("{ty} {name}[{restrict}][lda]"), format!("(void *)s->{name}")),
            Layout::FixedRows => (format!("{ty} (*{restrict}{name})[COLUMNS]"), format!("(void *)s->{name}")),
            Layout::RowPointers => (format!("{ty} **{name}"), format!("s->{name}_rows")),
            Layout::Member | Layout::Global => return,
        };
        self.kernel.parameters.push((parameter, argument));
    }

    /// An array as something that takes one subscript, if it is flat.
    pub fn flat(&self, array: usize) -> Option<String> {
        let name = ARRAYS[array];
        match self.layouts[array] {
            Layout::Flat(_) => Some(name.into()),
            Layout::Member => Some(format!("s->{name}")),
            Layout::View => Some(format!("{name}.data")),
            _ => None,
        }
    }

    /// An array of two dimensions, and the length of its rows.
    pub fn rows(&self, array: usize) -> Option<(String, &'static str)> {
        match self.layouts[array] {
            Layout::Global => Some((format!("g{}", ARRAYS[array]), "COLUMNS")),
            Layout::FixedRows => Some((ARRAYS[array].into(), "COLUMNS")),
            Layout::VariableRows => Some((ARRAYS[array].into(), "lda")),
            _ => None,
        }
    }

    /// The element that belongs to the outer two iterations.
    pub fn own_element(&self, array: usize, scope: &Scope) -> String {
        match &scope.levels[..] {
            [only] => self.access(array, None, &only.value),
            [row, column, ..] => self.access(array, Some(&row.value), &column.value),
            [] => self.access(array, None, "0"),
        }
    }

    pub fn element(&self, array: usize, scope: &Scope) -> String {
        let dice = self.dice;
        if let Some((_, place)) = scope.places.iter().rfind(|(own, _)| *own == array).filter(|_| dice.percent(80)) {
            let column = self.subscript(&scope.levels[scope.levels.len() - 1], scope);
            return format!("{}{}{CLOSE}", OPEN[array], place.replace('#', &column));
        }
        let levels = if dice.percent(60) { scope.levels.clone() } else { dice.shuffled(&scope.levels) };
        let picked = &levels[if levels.len() > 2 { dice.below(2) } else { 0 }..];
        match picked {
            [row, .., column] if dice.percent(80) => {
                self.access(array, Some(&self.subscript(row, scope)), &self.subscript(column, scope))
            }
            [row] if dice.percent(10) => self.access(array, Some(&self.subscript(row, scope)), "2"),
            _ => self.access(array, None, &self.subscript(&dice.pick(&levels), scope)),
        }
    }

    fn subscript(&self, level: &Level, scope: &Scope) -> String {
        let (dice, value) = (self.dice, &level.value);
        match dice.below(if self.wild() { 34 } else { 20 }) {
            0 | 1 => format!("{value} + 1"),
            2 | 3 if level.least > 0 => format!("{value} - 1"),
            4 => format!("{value} + 2"),
            5 => format!("2 * {value}"),
            6 => format!("{value} + {}", dice.pick(&scope.levels).value),
            7 => dice.pick(&["0", "3", "flag"]).into(),
            20 => format!("order[{value}]"),
            21 => format!("clamp((int){value} - 2, 9)"),
            22 => format!("{value} / 2"),
            23 => format!("({value} + 1) % 4"),
            24 => format!("{} - {value}", self.kernel.limit + 1),
            25 => format!("{value} * flag"),
            26 => format!("({value} ^ 1)"),
            27 => format!("({value} & 3)"),
            28 => format!("({value} * (lda * 300) >> 16)"),
            29 => format!("{value} {} (flag + 2)", dice.pick(&["/", "%"])),
            30 => format!("({value} > 0 ? {value} - 1 : 0)"),
            31 => format!("abs((int){value} - 3)"),
            32 => format!("(unsigned char)({value} + 250) % 16"),
            33 => format!("(unsigned char)order[{value}]"),
            _ => value.clone(),
        }
    }

    pub fn access(&self, array: usize, row: Option<&str>, column: &str) -> String {
        let name = ARRAYS[array];
        let spelling = match (self.layouts[array], row) {
            (Layout::Flat(_) | Layout::Member | Layout::View, None) => "P[C]",
            (Layout::Flat(ROW_MAJOR) | Layout::Member, _) if array == 0 && self.depth == 3 => "P[(R) * m + C]",
            (Layout::Flat(spelling), _) => spelling,
            (Layout::Member, _) => ROW_MAJOR,
            (Layout::View, _) => "P[(R) * N.stride + C]",
            (Layout::Pairs, None) => self.dice.pick(&["N[C].x", "N[C].y"]),
            (Layout::Pairs, _) => self.dice.pick(&["N[(R) * lda + C].x", "N[(R) * lda + C].y"]),
            (Layout::Global, _) => "gN[R][C]",
            _ => "N[R][C]",
        };
        let part = |letter| match letter {
            'P' => self.flat(array).unwrap_or_default(),
            'N' => name.into(),
            'T' => ELEMENTS[array].into(),
            'R' => row.unwrap_or("1").into(),
            'C' => column.into(),
            _ => letter.to_string(),
        };
        format!("{}{}{CLOSE}", OPEN[array], spelling.chars().map(part).collect::<String>())
    }
}
