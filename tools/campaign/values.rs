//! Random conditions and values.

use crate::nests::{Builder, Scope};

impl Builder<'_> {
    pub fn condition(&self, scope: &Scope) -> String {
        let (dice, level) = (self.dice, self.dice.pick(&scope.levels).value);
        let data = || self.element(dice.below(2), scope);
        match dice.below(if self.varies() { 15 } else { 9 }) {
            0 => "flag".into(),
            1 => format!("{} == 2", dice.pick(&["flag", "s->flag"])),
            2 => format!("{level} {} {}", dice.pick(&["<", ">=", "!=", "=="]), dice.pick(&["0", "3", "m", "p - 1"])),
            3 => format!("{level} % {} == 1", 2 + dice.below(2)),
            4 => format!("{level} <= {} && flag != 1", dice.pick(&scope.levels).value),
            5 => format!("p != 0 && n / p > {}", dice.below(3)),
            9 => format!("(unsigned)({level} - 2) < (unsigned)m"),
            10 => format!("{level} < 2 || {} < {}", data(), data()),
            11 => format!("!{}", data()),
            12 => format!("{} > 0 && {} <= 3", data(), data()),
            13 => format!("({level} & 3) != 0"),
            14 => format!("!({} >= {})", data(), self.own_element(2, scope)),
            _ => format!("{} > {}", data(), dice.pick(&["1", "2", "30"])),
        }
    }

    /// An expression that converts safely to the elements of `target`.
    pub fn value(&self, target: usize, scope: &Scope, depth: usize) -> String {
        self.value_as(self.types.is_float(target), scope, depth)
    }

    pub fn value_as(&self, is_float: bool, scope: &Scope, depth: usize) -> String {
        let dice = self.dice;
        let operand = || self.value_as(is_float, scope, depth - 1);
        if depth == 0 {
            return self.leaf(is_float, scope);
        }
        if self.varies() && dice.percent(70) {
            return self.rarer_operation(is_float, scope, depth);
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

    fn leaf(&self, is_float: bool, scope: &Scope) -> String {
        let dice = self.dice;
        let array = dice.pick(&[0, 0, 0, 0, 1, 1, 1, 2]);
        match dice.below(12) {
            0 => format!("(int){}", dice.pick(&scope.levels).value),
            1 => dice.pick(&["3", "flag", "(n * 3 + m)", "s->p"]).into(),
            2 | 3 if !scope.scalars.is_empty() && (is_float || !self.types.is_float(2)) => dice.pick(&scope.scalars),
            _ if self.types.is_float(array) && !is_float => format!("rounded({})", self.element(array, scope)),
            _ if array == 2 && dice.percent(50) => self.own_element(array, scope),
            _ => self.element(array, scope),
        }
    }

    /// In these, `X` and `Y` stand for operands of the result's kind, and `N` for an integer.
    fn rarer_operation(&self, is_float: bool, scope: &Scope, depth: usize) -> String {
        const ANY: &[&str] = &[
            "-(X)",
            "(X < Y ? X : Y)",
            "(X >= Y ? X : Y)",
            "(X < 0 ? -(X) : X)",
            "(X < Y)",
            "(X == Y)",
            "!(X)",
            "(X && Y)",
            "(X > 9 ? 9 : X < 1 ? 1 : X)",
            "(Y != 0 ? X / (Y) : X)",
            "(_Bool)(X)",
            "(X ?: Y)",
        ];
        const FLOATING: &[&str] = &[
            "(float)(X)",
            "(double)(X) * (Y)",
            "(X / (Y))",
            "sqrtf(X)",
            "fabsf(X)",
            "floor(X)",
            "fmax(X, 0.5)",
            "exp(X)",
            "copysign(2, N)",
            "(N * 0.25f)",
            "(double)(unsigned)(N)",
            "(float)(unsigned long long)(N)",
            "rounded(X)",
            "(X * -0.0)",
            "(X + 0.0f)",
            "(double)((long double)(X) / 3)",
        ];
        const INTEGER: &[&str] = &[
            "~(X)",
            "(X | Y)",
            "(X & Y)",
            "((unsigned)(X) << 3)",
            "((unsigned)(X) << (Y & 7))",
            "((X) >> (Y & 7))",
            "((X) >> flag)",
            "(unsigned char)(X)",
            "(signed char)(X)",
            "(short)(X)",
            "(unsigned short)(X)",
            "((X + Y + 1) >> 1)",
            "(int)((long long)(X) * (Y) >> 4)",
            "abs((short)(X) - (short)(Y))",
            "((X) / (flag + 2))",
            "((X) % (Y | 1))",
            "((X) / 4)",
            "((X) % 8)",
            "((X) * 0x9e3779b1u >> 24)",
            "((X) / 255u)",
            "((X) * 77 >> 8)",
            "clamp(X, 20)",
            "__builtin_popcount(X)",
            "(int)((short)(X) * 0.7f)",
            "((unsigned)(X) > (Y))",
        ];
        let form = self.dice.pick(self.dice.pick(&[ANY, if is_float { FLOATING } else { INTEGER }]));
        let [x, y, n] = [is_float, is_float, false].map(|kind| self.value_as(kind, scope, depth - 1));
        let operand = |letter| match letter {
            'X' => x.clone(),
            'Y' => y.clone(),
            'N' => n.clone(),
            _ => letter.to_string(),
        };
        form.chars().map(operand).collect()
    }
}
