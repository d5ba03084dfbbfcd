//! The small patterns that real loop bodies are made of: scratch variables, helpers, searches, macros.

use crate::kernel::{OPEN, OPEN_THREE};
use crate::nests::{Builder, Scope};

impl Builder<'_> {
    pub fn pattern(&mut self, scope: &Scope) -> String {
        let dice = self.dice;
        let [x, y] = [1, 1].map(|depth| self.value(2, scope, depth));
        let (own, other) = (self.own_element(2, scope), self.element(2, scope));
        let (test, store) = (self.condition(scope), self.store(scope));
        let (level, t) = (dice.pick(&scope.levels).value, self.fresh("t"));
        let mut scratch = |declaration: String| {
            let is_outer = dice.percent(50);
            self.kernel.before.extend(is_outer.then(|| declaration.clone()));
            if is_outer { String::new() } else { declaration }
        };
        let three = |element: &str| {
            format!(
                "&{}, {}",
                element.replacen(OPEN[2], &OPEN_THREE.to_string(), 1),
                dice.pick(&["3", "flag", "flag + 1"])
            )
        };
        match dice.below(36) {
            0 => format!("{} {t} = {own}; {own} = {other}; {other} = {t};", scratch(format!("TC {t};"))),
            1 => format!(
                "{} for (int l = 0; l < 3; l++) {t}[l] = {x} + l; {own} = {t}[{}] - {t}[2];",
                scratch(format!("TC {t}[3] = {{1, 2}};")),
                dice.pick(&["0", "1", "flag"])
            ),
            2 => format!(
                "{} {t}[0] = {x}; if ({test}) {t}[1] = {y}; {own} = {t}[0] + {t}[1];",
                scratch(format!("TC {t}[2] = {{0}};"))
            ),
            3 => format!(
                "{} {t}.x = {x}; {t}.y += {y}; {own} = {t}.x - {t}.y;",
                scratch(format!("TC_pair {t} = {{1}};"))
            ),
            4 => format!("{} halve({x}, &{t}, &{other}); {own} += {t};", scratch(format!("TC {t};"))),
            5 => format!("{} {t} = paired({x}, {y}); {own} = {t}.x + {t}.y;", scratch(format!("TC_pair {t};"))),
            6 => format!("add_to(&{own}, {x});"),
            7 => format!("sort_two(&{own}, &{other});"),
            8 => format!("memmove(&{own}, &{other}, sizeof(TC));"),
            9 => format!("if ({test}) memset(&{own}, 0, sizeof(TC));"),
            10 => {
                let (best, place) = (self.live("TC", "best", "0"), self.live("long", "place", "-1"));
                format!(
                    "TC {t} = {x}; if ({t} {} {best}) {{ {best} = {t}; {place} = {level}; }}",
                    dice.pick(&[">", ">=", "<"])
                )
            }
            11 => {
                let count = self.live(dice.pick(&["int", "unsigned char", "long"]), "count", "0");
                dice.pick(&[
                    format!("if ({test}) {count}++;"),
                    format!("{count} += {test};"),
                    format!("{count} |= {test};"),
                ])
            }
            12 => {
                let count = self.live("int", "count", "0");
                let test = if dice.percent(50) { format!("if ({test}) ") } else { String::new() };
                // The count would run past the end of a declared row, which is undefined.
                let next = if self.rows(2).is_some() { format!("({count}++ & 1)") } else { format!("{count}++") };
                format!("{test}{} = {x};", self.access(2, None, &next))
            }
            13 => format!("if ({test}) {} = {x};", self.live("TC", "last", "4")),
            14 => format!("{}++;", self.access(2, None, &format!("{} & 7", self.value_as(false, scope, 0)))),
            15 => format!("{} = {own} = {x};", self.live("TC", "last", "4")),
            16 => format!("{own} = {x}, {other} -= {y};"),
            17 => format!("do {{ if ({test}) break; {store} }} while (0);"),
            18 => format!("if ({test}) goto {t}; {{ {store} }} {t}:;"),
            19 => format!("{own} = ({{ TC {t} = {x}, other = {y}; {t} > other ? {t} : other; }});"),
            20 => format!("TC {t} = {x}; if ({t} > 9) {t} = 9; else if ({t} < 1) {t} = 1; {own} = {t};"),
            21 => format!("{{ TC *{t} = &{own}; *{t} += {x}; *{t} -= 1; }}"),
            22 => format!(
                "{{ int {t} = 0; while ({t} < {} && {test}) {t}++; {own} += {t}; }}",
                dice.pick(&["3", "flag", "m"])
            ),
            23 => format!(
                "switch ((int){level} % 3) {{ case 0: {store} {} case 1: {own} = {x}; }}",
                dice.pick(&["break;", ""])
            ),
            24 => format!("{own}{};", dice.pick(&["++", "--", " /= 3"])),
            25 => {
                let previous = self.live("TC", "previous", "0");
                format!("TC {t} = {x}; {own} = {t} - {previous}; {previous} = {t};")
            }
            26 => format!(
                "{} ? (void)0 : __assert_fail(\"\", \"\", 0, \"\"); {store}",
                dice.pick(&["lda > 2".into(), format!("{level} < 99")])
            ),
            27 | 28 => {
                self.kernel.before.push(format!("TC {t}[64] = {{1, 2}};"));
                self.kernel.after.push(format!("for (int l = 0; l < 64; l++) keep({t}[l]);"));
                let (own_level, read) =
                    (&scope.levels[scope.levels.len() - 1].value, dice.pick(&["3", "flag", "63", &level]));
                format!("{t}[{own_level}] = {}; {own} += {t}[{read}] * 3;", dice.pick(&[&*x, &*x, "0"]))
            }
            29 => format!("add_to_each({}, {x});", three(&other)),
            30 => format!("{own} = total_of({});", three(&other)),
            31 => format!("{own} += first_above({}, {x});", three(&other)),
            32 => format!(
                "{} {t}.value = {level}; {own} = {t}.bytes[0];",
                scratch(format!("union {{ TC value; unsigned char bytes[8]; }} {t};"))
            ),
            33 => format!(
                "{} {t}.low = {level}; {t}.high += {t}.low; {own} += {t}.high;",
                scratch(format!("struct {{ unsigned low : 2, high : 5; }} {t} = {{0}};"))
            ),
            34 => format!("static TC {t}; {t} = {x}; {own} -= {t};"),
            _ => format!("({test}) && ({own} = {x});"),
        }
    }
}
