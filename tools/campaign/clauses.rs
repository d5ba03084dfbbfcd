//! Random clause sequences for a nest of a given depth.

use crate::dice::Dice;
use crate::nests::ITERATORS;

pub const REWRITES: &str = "kmul kdiv divmod branchless cse canon to_for to_while to_do_while combine decombine svect(2) \
    split_decls hoist_decls sink_decls remove_unused flow";

/// With `only`, just those that start with one of these words.
pub fn sequence(dice: &Dice, depth: usize, only: &[String]) -> Vec<String> {
    let mut names: Vec<String> = ITERATORS[..depth].iter().map(|name| name.to_string()).collect();
    let mut clauses = Vec::new();
    let length = dice.pick(&[1, 1, 1, 2, 2, 2, 3, 3, 4]);
    for _ in 0..10_000 {
        let mut new_names = names.clone();
        let next = clause(dice, depth, &mut new_names);
        if clauses.len() < length && (only.is_empty() || only.iter().any(|word| next.starts_with(word))) {
            clauses.push(next);
            names = new_names;
        }
        if clauses.len() == length {
            break;
        }
    }
    // These analyse the code that the earlier clauses have made.
    if only.is_empty() && dice.percent(15) {
        clauses.push(
            dice.pick(&["hoist", "hoist", "cse", "cse", "ivopts", "unswitch", "kdiv", "divmod", "combine"]).into(),
        );
        clauses.extend(dice.percent(30).then(|| clause(dice, depth, &mut names)));
    }
    // These part a loop from its header, so that the function as written misleads the later clauses.
    if only.is_empty() && dice.percent(5) {
        clauses.insert(0, dice.pick(&["to_while", "to_do_while"]).into());
    }
    clauses
}

fn clause(dice: &Dice, depth: usize, names: &mut Vec<String>) -> String {
    let (name, iterator) = (dice.pick(names), dice.pick(&ITERATORS[..depth]));
    let (on, alone) = if dice.percent(60) { (format!("{name}: "), format!("({name})")) } else { Default::default() };
    let (size, array) = (dice.pick(&[2, 2, 3, 4, 4, 5, 8]), dice.pick(&["a", "b", "c", "ga", "gc"]));
    match dice.below(56) {
        0..=2 => format!("unroll({on}{})", dice.pick(&[2, 2, 2, 3, 3, 4, 5])),
        3 => format!("unroll({on}full)"),
        4 | 5 => format!("peel({on}{})", dice.pick(&[1, 2, -1, -2])),
        6 => format!("unswitch{alone}"),
        7 => format!("specialize({})", dice.pick(&["flag == 1", "n == 8", "m > 2 && flag", "n % 4 == 0", "lda == 3"])),
        8 => format!("hoist{alone}"),
        9 | 10 => format!("ivopts{alone}"),
        11..=16 => {
            let tiled: Vec<&str> =
                ITERATORS[..depth].iter().copied().filter(|own| *own == iterator || dice.percent(60)).collect();
            names.extend(tiled.iter().map(|name| format!("{name}_tile")));
            let sizes: Vec<String> =
                tiled.iter().map(|name| format!("{name}: {}", dice.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 6, 8]))).collect();
            format!("tile({})", sizes.join(", "))
        }
        17..=20 if names.len() > 1 => {
            let mut order = dice.shuffled(names);
            order.truncate(dice.pick(&[2, 3, 4]));
            if dice.percent(40) { "interchange".into() } else { format!("interchange({})", order.join(", ")) }
        }
        21 | 22 => format!("reverse{alone}"),
        23 => "fuse".into(),
        24 | 25 => format!("distribute{alone}"),
        26..=28 if names.len() > 1 => format!("unroll_and_jam({on}{})", dice.pick(&[2, 2, 2, 3, 3, 4, 5, 7])),
        29 if depth > 1 => format!("skew({}: {}i)", ITERATORS[1 + dice.below(depth - 1)], dice.pick(&["", "2*", "-"])),
        30 => format!("{}({on}{})", dice.pick(&["shift", "shift_to", "scale"]), dice.pick(&[1, 2, 5])),
        31 => format!("{}{alone}", dice.pick(&["normalize", "narrow"])),
        32 if depth > 1 => format!(
            "nonsingular({})",
            dice.pick(&["[[0,1],[1,0]]", "[[1,1],[0,1]]", "[[2,1],[1,-1]]", "[[1,0,3],[1,2,0]]"])
        ),
        33 => format!("split({iterator} {})", dice.pick(&["< 3", ">= m", "== 2", "< n - 1"])),
        34 => format!("extend({on}{}, {})", dice.pick(&["0", "-2"]), dice.pick(&["n", "m + 3", "12"])),
        35 if depth > 1 => dice.pick(&["coalesce", "coalesce(2)"]).into(),
        36 => format!("promote{}", dice.pick(&["", "", "(c)"])),
        37 => "promote".into(),
        38 | 39 => format!("pack({array}: {name})"),
        40 => format!("prefetch({array}, {size})"),
        41 => format!("parallel{alone}"),
        42 => dice.pick(&["auto", "auto", "idiom"]).into(),
        43 | 44 => dice.pick(&REWRITES.split_whitespace().collect::<Vec<_>>()).into(),
        45 => "vectorize".into(),
        46 if depth == 3 => {
            let (rows, lanes) = (dice.pick(&[2, 5, 8]), dice.pick(&[4, 8, 24]));
            format!("unroll_and_jam(i: {rows}) vectorize(j: {lanes}) promote")
        }
        46 => format!("vectorize(i: {}) promote", dice.pick(&[8, 48, 160])),
        47 => format!("only(S{}) {}", dice.below(2), clause(dice, depth, names)),
        48 => {
            let (inputs, last) = (ITERATORS[..depth].join(","), ITERATORS[depth - 1]);
            let outputs = dice.shuffled(&ITERATORS[..depth]).join(", ");
            let lag = dice.pick(&["", " + 1", " - n", &format!(" + 2*{last}")]).to_owned();
            format!("schedule(\"S0[{inputs}] -> [{outputs}{lag}]\")")
        }
        49 => format!("fuse({name})"),
        50 => dice.pick(&["inline(mix)", "inline(blend)", "inline(clamp)", "to_nac_types", "flatten"]).into(),
        51 => "auto".into(),
        _ => format!("vectorize({on}{})", dice.pick(&[2, 4, 4, 8, 8, 16, 3, 5, 6, 10, 12])),
    }
}

/// Those of the clauses that name no loop, array or variable.
pub fn nameless(mut clauses: Vec<String>) -> Vec<String> {
    clauses.retain(|clause| {
        let arguments = clause.split_once('(').map_or("", |(_, arguments)| arguments);
        !arguments.replace("full", "").contains(char::is_alphabetic)
    });
    clauses
}

/// A loop that is stretched from 0 to the end of `int` is right, but takes seconds.
pub fn may_stretch(clauses: &str) -> bool {
    ["extend", "fuse", "schedule", "only"].iter().any(|clause| clauses.contains(clause))
}
