//! Random nests in the shapes that real programs have.

use crate::dice::Dice;
use crate::kernel::{CLOSE, Item, Kernel, OPEN, Types};

const ARRAYS: [&str; 3] = ["a", "b", "c"];
const ELEMENTS: [&str; 3] = ["TA", "TB", "TC"];
pub const ITERATORS: [&str; 3] = ["i", "j", "k"];

pub fn types(dice: &Dice) -> Types {
    let same = ["double", "double", "float", "unsigned", "int", "unsigned char", "short", "unsigned long long"];
    let mixed = [
        ["unsigned char", "unsigned char", "int"],
        ["short", "signed char", "long"],
        ["unsigned short", "float", "float"],
        ["float", "int", "double"],
        ["int", "unsigned", "unsigned char"],
    ];
    Types(if dice.percent(70) { [dice.pick(&same); 3] } else { dice.pick(&mixed) })
}

/// How a kernel reaches an array.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Flat,
    Member,
    VariableRows,
    FixedRows,
    Global,
    RowPointers,
}

/// An enclosing loop: a value that is at least `least` and at most the size limit.
#[derive(Clone)]
pub struct Level {
    pub value: String,
    pub least: usize,
}

/// What the statements at some place can use.
#[derive(Clone, Default)]
struct Scope {
    levels: Vec<Level>,
    /// Scalars of `c`'s element type.
    scalars: Vec<String>,
    /// Elements that walking pointers or row pointers give, with their arrays.
    places: Vec<(usize, String)>,
    may_continue: bool,
}

pub struct Builder<'d> {
    pub dice: &'d Dice,
    pub kernel: Kernel,
    types: Types,
    layouts: [Layout; 3],
    /// How often, in percent, it reaches for something that is hard to analyse.
    pub wildness: usize,
    variables: usize,
    depth: usize,
}

/// A kernel with no clause yet, and the depth of its nest.
pub fn kernel(dice: &Dice, types: Types) -> (Kernel, usize) {
    use Layout::*;
    let layout = || dice.pick(&[Flat, Flat, Flat, Flat, Member, VariableRows, FixedRows, Global, Global, RowPointers]);
    let layouts = if dice.percent(60) { [layout(); 3] } else { [layout(), layout(), layout()] };
    let (depth, is_restrict) = (dice.pick(&[1, 1, 2, 2, 2, 2, 3, 3]), dice.percent(15));
    let kernel = Kernel {
        limit: [45, 21, 10][depth - 1],
        may_overlap: types.are_same() && !is_restrict,
        takes_negative: true,
        takes_short_rows: !layouts.contains(&VariableRows),
        ..Kernel::default()
    };
    let wildness = dice.pick(&[0, 0, 8, 8, 20, 40]);
    let mut builder = Builder { dice, kernel, types, layouts, wildness, variables: 0, depth };
    (0..3).for_each(|array| builder.parameter(array, if is_restrict { "restrict " } else { "" }));
    let scope =
        Scope { scalars: dice.percent(25).then(|| builder.outer_scalar()).into_iter().collect(), ..Scope::default() };
    let nests: Vec<Vec<Item>> = (0..dice.pick(&[1, 1, 1, 1, 1, 2])).map(|_| builder.looped(&scope)).collect();
    builder.kernel.nest = match &nests[..] {
        [only] if only.len() == 1 => only.clone(),
        _ => vec![Item::Block(String::new(), nests.concat(), String::new())],
    };
    builder.kernel.after.insert(0, "out:;".into());
    (builder.kernel, depth)
}

impl Builder<'_> {
    pub fn wild(&self) -> bool {
        self.dice.percent(self.wildness)
    }

    fn parameter(&mut self, array: usize, restrict: &str) {
        let (name, ty) = (ARRAYS[array], ELEMENTS[array]);
        let (parameter, argument) = match self.layouts[array] {
            Layout::Flat => (format!("{ty} *{restrict}{name}"), format!("s->{name}")),
            Layout::VariableRows => (format!("{ty} {name}[{restrict}][lda]"), format!("(void *)s->{name}")),
            Layout::FixedRows => (format!("{ty} (*{restrict}{name})[COLUMNS]"), format!("(void *)s->{name}")),
            Layout::RowPointers => (format!("{ty} **{name}"), format!("s->{name}_rows")),
            Layout::Member | Layout::Global => return,
        };
        self.kernel.parameters.push((parameter, argument));
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.variables += 1;
        format!("{stem}{}", self.variables)
    }

    fn outer_scalar(&mut self) -> String {
        let name = self.fresh("total");
        self.kernel.before.push(format!("TC {name} = 1;"));
        self.kernel.after.push(format!("keep({name});"));
        name
    }

    /// An array as something that takes one subscript, if it is flat.
    fn flat(&self, array: usize) -> Option<String> {
        match self.layouts[array] {
            Layout::Flat => Some(ARRAYS[array].into()),
            Layout::Member => Some(format!("s->{}", ARRAYS[array])),
            _ => None,
        }
    }

    /// A loop, with the statements that it needs before it.
    fn looped(&mut self, outer: &Scope) -> Vec<Item> {
        let header = self.header(ITERATORS[outer.levels.len()], &outer.levels);
        let mut scope = Scope { may_continue: header.last.is_none(), ..outer.clone() };
        scope.levels.push(header.level.clone());
        let mut before: Vec<Item> = header.before.into_iter().map(Item::Line).collect();
        let mut last: Vec<Item> = header.last.into_iter().map(Item::Line).collect();
        let array = self.dice.below(3);
        if let Some(base) = self.flat(array).filter(|_| self.wild()) {
            let (walker, by) = (self.fresh("q"), self.dice.pick(&["1", "1", "2", "lda"]));
            let is_innermost = scope.levels.len() == self.depth;
            let place = if by == "lda" && !is_innermost { format!("{walker}[1]") } else { format!("*{walker}") };
            match self.dice.percent(50) && by != "lda" {
                true => self.kernel.before.push(format!("{} *{walker} = {base};", ELEMENTS[array])),
                false => before.push(Item::Line(format!("{} *{walker} = {base} + 1;", ELEMENTS[array]))),
            }
            last.push(Item::Line(format!("{walker} += {by};")));
            scope.places.push((array, place));
        } else if let Some(base) = self.flat(array).filter(|_| self.wild()) {
            let counter = self.fresh("at");
            self.kernel.before.push(format!("int {counter} = 2;"));
            self.kernel.after.push(format!("keep({counter});"));
            last.push(Item::Line(format!("{counter}{};", self.dice.pick(&["++", " += 2"]))));
            scope.places.push((array, format!("{base}[{counter}]")));
        }
        let body = [self.body(scope), last].concat();
        before.push(Item::Block(header.head, body, header.tail));
        before
    }

    fn body(&mut self, mut scope: Scope) -> Vec<Item> {
        let mut items = Vec::new();
        if scope.levels.len() == self.depth {
            (0..self.dice.pick(&[1, 1, 1, 2, 2, 3])).for_each(|_| items.push(self.statement(&mut scope)));
            return items;
        }
        let (array, own) = (self.dice.below(3), scope.levels[scope.levels.len() - 1].value.clone());
        if let Some(base) = self.flat(array).filter(|_| self.dice.percent(15)) {
            let row = self.fresh("row");
            items.push(Item::Line(format!("{} *{row} = {base} + {own} * lda;", ELEMENTS[array])));
            scope.places.push((array, format!("{row}[#]")));
        }
        let accumulator = self.dice.percent(25).then(|| self.fresh("sum"));
        if let Some(sum) = &accumulator {
            let is_outer = self.dice.percent(40);
            self.kernel.before.extend(is_outer.then(|| format!("TC {sum} = 3;")));
            self.kernel.after.extend((is_outer && self.dice.percent(50)).then(|| format!("keep({sum});")));
            let start = if self.dice.percent(70) { "0".into() } else { self.element(2, &scope) };
            items.push(Item::Line(format!("{}{sum} = {start};", if is_outer { "" } else { "TC " })));
            scope.scalars.push(sum.clone());
        }
        if self.dice.percent(15) {
            items.push(self.statement(&mut scope));
        }
        (0..self.dice.pick(&[1, 1, 1, 1, 1, 1, 2])).for_each(|_| items.extend(self.looped(&scope)));
        match accumulator {
            Some(sum) => items.push(Item::Line(format!("{} = {sum};", self.own_element(2, &scope)))),
            None if self.dice.percent(10) => items.push(self.statement(&mut scope)),
            None => {}
        }
        items
    }

    fn statement(&mut self, scope: &mut Scope) -> Item {
        let (dice, level) = (self.dice, self.dice.pick(&scope.levels).value);
        if self.wild() && dice.percent(50) {
            let jump =
                dice.pick(&["break", "goto out", "return", if scope.may_continue { "continue" } else { "break" }]);
            return Item::Line(match dice.below(6) {
                0 => format!("emit({level});"),
                1 => format!("port = port * 3 + {level};"),
                2 => format!("if ({level} == 5) {};", dice.pick(&["s->n -= s->n > 0", "m -= m > 0", "flag = !flag"])),
                3 => format!(
                    "switch (flag) {{ case 0: {} break; case 2: {} default: ; }}",
                    self.store(scope),
                    self.store(scope)
                ),
                _ => format!("if ({}) {jump};", self.condition(scope)),
            });
        }
        if dice.percent(12) {
            let (name, value) = (self.fresh("t"), self.value(2, scope, 1));
            scope.scalars.push(name.clone());
            if dice.percent(60) {
                return Item::Line(format!("TC {name} = {value}; {}", self.store(scope)));
            }
            self.kernel.before.push(format!("TC {name} = 2;"));
            self.kernel.after.push(format!("keep({name});"));
            return Item::Line(format!("{name} = {value}; {}", self.store(scope)));
        }
        if dice.percent(15) {
            let otherwise = if dice.percent(40) { format!(" else {}", self.store(scope)) } else { String::new() };
            return Item::Block(
                format!("if ({})", self.condition(scope)),
                vec![Item::Line(self.store(scope))],
                otherwise,
            );
        }
        Item::Line(self.store(scope))
    }

    fn store(&self, scope: &Scope) -> String {
        let dice = self.dice;
        let array = dice.pick(&[2, 2, 2, 2, 2, 2, 1, 0]);
        if !scope.scalars.is_empty() && dice.percent(55) {
            let (sum, term) =
                (dice.pick(&scope.scalars), self.value(2, &Scope { scalars: Vec::new(), ..scope.clone() }, 1));
            return match dice.below(10) {
                0 => format!("if ({term} > {sum}) {sum} = {term};"),
                1 => format!("{sum} = {sum} / 2 + {term};"),
                _ => format!("{sum} {} {term};", dice.pick(&["+=", "+=", "-="])),
            };
        }
        let target = if dice.percent(75) { self.own_element(array, scope) } else { self.element(array, scope) };
        format!("{target} {} {};", dice.pick(&["=", "=", "+=", "+=", "-="]), self.value(array, scope, 2))
    }

    fn condition(&self, scope: &Scope) -> String {
        let (dice, level) = (self.dice, self.dice.pick(&scope.levels).value);
        match dice.below(9) {
            0 => "flag".into(),
            1 => format!("{} == 2", dice.pick(&["flag", "s->flag"])),
            2 => format!("{level} {} {}", dice.pick(&["<", ">=", "!=", "=="]), dice.pick(&["0", "3", "m", "p - 1"])),
            3 => format!("{level} % {} == 1", 2 + dice.below(2)),
            4 => format!("{level} <= {} && flag != 1", dice.pick(&scope.levels).value),
            5 => format!("p != 0 && n / p > {}", dice.below(3)),
            _ => format!("{} > {}", self.element(dice.below(2), scope), dice.pick(&["1", "2", "30"])),
        }
    }

    /// An expression that converts safely to the elements of `target`.
    fn value(&self, target: usize, scope: &Scope, depth: usize) -> String {
        let (dice, is_float) = (self.dice, self.types.is_float(target));
        let operand = || self.value(target, scope, depth - 1);
        if depth == 0 {
            let array = dice.pick(&[0, 0, 0, 0, 1, 1, 1, 2]);
            return match dice.below(12) {
                0 => format!("(int){}", dice.pick(&scope.levels).value),
                1 => dice.pick(&["3", "flag", "(n * 3 + m)", "s->p"]).into(),
                2 | 3 if !scope.scalars.is_empty() && (is_float || !self.types.is_float(2)) => {
                    dice.pick(&scope.scalars)
                }
                _ if self.types.is_float(array) && !is_float => "7".into(),
                _ if array == 2 && dice.percent(50) => self.own_element(array, scope),
                _ => self.element(array, scope),
            };
        }
        match (dice.below(16), is_float) {
            (0, true) => format!("blend({}, {})", operand(), operand()),
            (0, false) => format!("(int)(mix({}, {}) & 255)", operand(), operand()),
            (1, true) => format!("{}({})", dice.pick(&["fabs", "fabs", "sqrt", "sqrt", "log"]), operand()),
            (1, false) => format!("({} {})", operand(), dice.pick(&[">> 1", "& 15", "/ 3", "% 5", "^ 9"])),
            (2, _) => format!("({} ? {} : {})", self.condition(scope), operand(), operand()),
            (3..=5, true) => format!("{} * {}", operand(), dice.pick(&["0.5f", "0.3"])),
            (6..=8, _) if depth == 1 => format!("{} * {}", operand(), operand()),
            (9..=12, _) => format!("({} {} {})", operand(), dice.pick(&["+", "-"]), operand()),
            _ => operand(),
        }
    }

    /// The element that belongs to the outer two iterations.
    fn own_element(&self, array: usize, scope: &Scope) -> String {
        match &scope.levels[..] {
            [only] => self.access(array, None, &only.value),
            [row, column, ..] => self.access(array, Some(&row.value), &column.value),
            [] => self.access(array, None, "0"),
        }
    }

    fn element(&self, array: usize, scope: &Scope) -> String {
        let dice = self.dice;
        if let Some((_, place)) = scope.places.iter().rfind(|(own, _)| *own == array).filter(|_| dice.percent(80)) {
            return format!(
                "{}{}{CLOSE}",
                OPEN[array],
                place.replace('#', &self.subscript(&scope.levels[scope.levels.len() - 1], scope))
            );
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
        match dice.below(if self.wild() { 26 } else { 20 }) {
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
            _ => value.clone(),
        }
    }

    fn access(&self, array: usize, row: Option<&str>, column: &str) -> String {
        let name = ARRAYS[array];
        let place = match (self.flat(array), row) {
            (Some(base), Some(row)) => {
                format!("{base}[({row}) * {} + {column}]", if array == 0 && self.depth == 3 { "m" } else { "lda" })
            }
            (Some(base), None) => format!("{base}[{column}]"),
            (None, _) => format!(
                "{}{name}[{}][{column}]",
                if self.layouts[array] == Layout::Global { "g" } else { "" },
                row.unwrap_or("1")
            ),
        };
        format!("{}{place}{CLOSE}", OPEN[array])
    }
}
