//! Random assignments, branches and jumps.

use crate::kernel::Item;
use crate::nests::{Builder, Scope};

impl Builder<'_> {
    pub fn statement(&mut self, scope: &mut Scope) -> Item {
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
        if self.varies() && dice.percent(60) {
            return Item::Line(self.pattern(scope));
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

    pub fn store(&self, scope: &Scope) -> String {
        let dice = self.dice;
        let array = dice.pick(&[2, 2, 2, 2, 2, 2, 1, 0]);
        if !scope.scalars.is_empty() && dice.percent(55) {
            let (sum, term) =
                (dice.pick(&scope.scalars), self.value(2, &Scope { scalars: Vec::new(), ..scope.clone() }, 1));
            return match dice.below(10) {
                0 => format!("if ({term} > {sum}) {sum} = {term};"),
                1 => format!("{sum} = {sum} / 2 + {term};"),
                2 if self.varies() => format!("{sum} = least({sum}, {term});"),
                3 if self.varies() => format!("{sum} = {term} + {sum};"),
                _ => format!("{sum} {} {term};", self.update(2, &["+=", "+=", "-="])),
            };
        }
        let target = if dice.percent(75) { self.own_element(array, scope) } else { self.element(array, scope) };
        format!("{target} {} {};", self.update(array, &["=", "=", "+=", "+=", "-="]), self.value(array, scope, 2))
    }

    fn update(&self, array: usize, usual: &[&'static str]) -> &'static str {
        match (self.varies() && self.dice.percent(50), self.types.is_float(array)) {
            (false, _) => self.dice.pick(usual),
            (true, true) => self.dice.pick(&["*=", "/="]),
            (true, false) => self.dice.pick(&["*=", "|=", "&=", "^="]),
        }
    }
}
