//! Random nests in the shapes that real programs have.

use crate::arrays::{ELEMENTS, Layout};
use crate::dice::Dice;
use crate::kernel::{Item, Kernel, Types};

pub const ITERATORS: [&str; 3] = ["i", "j", "k"];

pub fn types(dice: &Dice) -> Types {
    let same = ["double", "double", "float", "unsigned", "int", "unsigned char", "short", "unsigned long long"];
    let rare = ["char", "signed char", "unsigned short", "long", "_Bool"];
    let mixed = [
        ["double", "float", "float"],
        ["unsigned", "long long", "float"],
        ["_Bool", "unsigned char", "short"],
        ["long", "unsigned short", "unsigned"],
        ["unsigned char", "unsigned char", "int"],
        ["short", "signed char", "long"],
        ["unsigned short", "float", "float"],
        ["float", "int", "double"],
        ["int", "unsigned", "unsigned char"],
    ];
    Types(match dice.below(10) {
        0..=5 => [dice.pick(&same); 3],
        6 => [dice.pick(&rare); 3],
        _ => dice.pick(&mixed),
    })
}

/// An enclosing loop: a value that is at least `least` and at most the size limit.
#[derive(Clone)]
pub struct Level {
    pub value: String,
    pub least: usize,
}

/// What the statements at some place can use.
#[derive(Clone, Default)]
pub struct Scope {
    pub levels: Vec<Level>,
    /// Scalars of `c`'s element type.
    pub scalars: Vec<String>,
    /// Elements that walking pointers or row pointers give, with their arrays.
    pub places: Vec<(usize, String)>,
    pub may_continue: bool,
}

pub struct Builder<'d> {
    pub dice: &'d Dice,
    pub kernel: Kernel,
    pub types: Types,
    pub layouts: [Layout; 3],
    /// How often, in percent, it reaches for something that is hard to analyse.
    pub wildness: usize,
    /// How often, in percent, it spells something in a less usual way that should still be accepted.
    variety: usize,
    variables: usize,
    pub depth: usize,
}

/// A kernel with no clause yet, and the depth of its nest.
pub fn kernel(dice: &Dice, types: Types) -> (Kernel, usize) {
    let layout = || Layout::random(dice);
    let layouts = if dice.percent(60) { [layout(); 3] } else { [layout(), layout(), layout()] };
    let (depth, is_restrict) = (dice.pick(&[1, 1, 2, 2, 2, 2, 3, 3]), dice.percent(15));
    let kernel = Kernel {
        limit: [45, 21, 10][depth - 1],
        may_overlap: types.may_overlap() && !is_restrict,
        takes_negative: true,
        takes_short_rows: !layouts.contains(&Layout::VariableRows),
        ..Kernel::default()
    };
    let (wildness, variety) = (dice.pick(&[0, 0, 8, 8, 20, 40]), dice.pick(&[0, 15, 35, 60]));
    let mut builder = Builder { dice, kernel, types, layouts, wildness, variety, variables: 0, depth };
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

    pub fn varies(&self) -> bool {
        self.dice.percent(self.variety)
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.variables += 1;
        format!("{stem}{}", self.variables)
    }

    /// A variable that is declared before the nest and read after it.
    pub fn live(&mut self, ty: &str, stem: &str, value: &str) -> String {
        let name = self.fresh(stem);
        self.kernel.before.push(format!("{ty} {name} = {value};"));
        self.kernel.after.push(format!("keep({name});"));
        name
    }

    fn outer_scalar(&mut self) -> String {
        if self.varies() { self.dice.pick(&["s->total", "shared"]).into() } else { self.live("TC", "total", "1") }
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
            let ty = self.dice.pick(&["int", "int", "unsigned", "size_t", "unsigned char"]);
            let counter = self.live(ty, "at", "2");
            last.push(Item::Line(format!("{counter}{};", self.dice.pick(&["++", " += 2", " += flag"]))));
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
        } else if let Some((base, length)) = self.rows(array).filter(|_| self.dice.percent(25)) {
            let (row, start) = (self.fresh("row"), self.dice.pick(&[&own, &own, "0"]));
            items.push(Item::Line(format!("{} *{row} = {base}[{start}];", ELEMENTS[array])));
            let offset = self.dice.pick(&[String::new(), format!("{length} + "), format!("({own}) * {length} + ")]);
            scope.places.push((array, format!("{row}[{offset}#]")));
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
}
