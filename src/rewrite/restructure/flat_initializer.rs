//! The initializer of an array of several dimensions, as that of its elements in one row.

use crate::sema::constant::int_value;
use crate::syntax::build as c;
use crate::syntax::*;
use std::collections::BTreeMap;

/// A longer run of zeros is passed over by a designator.
const MOST_PADDING: i64 = 32;

/// What the initializer does that can't be followed, to come after "the initializer of A".
type Cause = &'static str;

/// The flat initializer, and how many rows it reaches. Only the first of `lengths` may be missing.
pub fn flat_initializer(
    nested: &Initializer,
    lengths: &[Option<Expr>],
    element: &Type,
) -> Result<(Initializer, i64), Cause> {
    let value =
        |length: &Expr| int_value(length).and_then(|length| i64::try_from(length).ok()).filter(|length| *length > 0);
    let mut spans = vec![1];
    for length in lengths[1..].iter().rev() {
        let span = length.as_ref().and_then(value).and_then(|length| length.checked_mul(spans[0]));
        spans.insert(0, span.ok_or("fills rows whose length is 0 or depends on the target")?);
    }
    spans.insert(0, lengths[0].as_ref().and_then(value).map_or(i64::MAX, |rows| rows.saturating_mul(spans[0])));
    let mut placer = Placer { spans, element, values: BTreeMap::new(), reach: 0 };
    placer.array(nested, 0, 0)?;
    let is_scalar = element.is_arithmetic() || element.is_pointer() || element.kind == TypeKind::Enum;
    let zero = Initializer::Expr(c::int(0));
    let zero = (Vec::new(), if is_scalar { zero } else { Initializer::List(vec![(Vec::new(), zero)]) });
    let (mut items, mut next) = (Vec::new(), 0);
    for (at, value) in placer.values {
        let is_far = at - next > MOST_PADDING;
        items.extend((next..at).take_while(|_| !is_far).map(|_| zero.clone()));
        items.push((Vec::from_iter(is_far.then(|| Designator::Index(c::int(at), None))), value));
        next = at + 1;
    }
    items.extend(items.is_empty().then_some(zero));
    let row = placer.spans[1];
    Ok((Initializer::List(items), (placer.reach + row - 1) / row))
}

struct Placer<'a> {
    /// How many elements the whole array has, then a row at each level, and last 1.
    spans: Vec<i64>,
    element: &'a Type,
    values: BTreeMap<i64, Initializer>,
    /// The end of all that has been initialized.
    reach: i64,
}

impl Placer<'_> {
    /// Initializes the row at `level` that starts at `start`.
    fn array(&mut self, initializer: &Initializer, level: usize, start: i64) -> Result<(), Cause> {
        let Initializer::List(items) = initializer else { return Err("isn't a list") };
        let end = start.saturating_add(self.spans[level]);
        let mut next = start;
        for (designators, item) in items {
            // With no designator, the item is for the largest row that starts here.
            let mut own = level + 1;
            if designators.is_empty() {
                own = (own..self.spans.len()).find(|inner| (next - start) % self.spans[*inner] == 0).unwrap_or(own);
            } else {
                own = level + designators.len();
                next = self.position(designators, level)?.checked_add(start).ok_or("has a designator out of range")?;
            }
            if next >= end {
                return Err("has more items than the array has room for");
            }
            let own = self.level_of(item, own)?;
            self.item(item, own, next)?;
            next += self.spans[own];
            self.reach = self.reach.max(next);
        }
        Ok(())
    }

    fn position(&self, designators: &[Designator], level: usize) -> Result<i64, Cause> {
        let offsets = designators.iter().enumerate().map(|(depth, designator)| {
            let Designator::Index(index, None) = designator else { return None };
            int_value(index)?
                .checked_mul((*self.spans.get(level + depth + 1)?).into())
                .filter(|offset| (0..1 << 48).contains(offset))
        });
        let position = offsets.sum::<Option<i128>>().and_then(|position| position.try_into().ok());
        position.ok_or("has a designator for a range or a member, or one that depends on the target")
    }

    /// The level that `item` initializes, where braces for the row at `level` may have been left out.
    fn level_of(&self, item: &Initializer, level: usize) -> Result<usize, Cause> {
        let last = self.spans.len() - 1;
        let is_aggregate =
            self.element.is_array() || self.element.as_record().is_some() || self.element.kind == TypeKind::Other;
        match item {
            Initializer::List(_) => Ok(level),
            Initializer::Expr(text) if self.is_text(text) && level < last => Ok(last - 1),
            Initializer::Expr(value)
                if is_aggregate && (value.ty.as_record().is_none() || value.ty.kind != self.element.kind) =>
            {
                Err("leaves out the braces of an element")
            }
            Initializer::Expr(_) => Ok(last),
        }
    }

    fn is_text(&self, value: &Expr) -> bool {
        value.ty.is_array() && matches!(value.kind, ExprKind::Literal(_)) && self.element.as_int().is_some()
    }

    fn item(&mut self, item: &Initializer, level: usize, start: i64) -> Result<(), Cause> {
        let (span, last) = (self.spans[level], self.spans.len() - 1);
        let overridden: Vec<i64> = self.values.range(start..start + span).map(|(at, _)| *at).collect();
        overridden.iter().for_each(|at| _ = self.values.remove(at));
        match item {
            _ if level == last => _ = self.values.insert(start, item.clone()),
            Initializer::List(items) => match &items[..] {
                [(designators, text @ Initializer::Expr(value))]
                    if designators.is_empty() && level + 1 == last && self.is_text(value) =>
                {
                    self.item(text, level, start)?;
                }
                _ => self.array(item, level, start)?,
            },
            Initializer::Expr(text) => {
                let characters = characters(text).ok_or("has a wide string, or one with a universal character name")?;
                self.values.extend((start..start + span).zip(characters.into_iter().map(Initializer::Expr)));
            }
        }
        Ok(())
    }
}

/// A plain string literal's characters, as character constants with the same escapes.
fn characters(string: &Expr) -> Option<Vec<Expr>> {
    let ExprKind::Literal(Literal { text, .. }) = &string.kind else { return None };
    let (mut rest, mut is_inside, mut found) = (&text[..], false, Vec::new());
    while let [first, after @ ..] = rest {
        let run = |skip: usize, most: usize, test: fn(&u8) -> bool| {
            1 + skip + after[skip..].iter().take(most).take_while(|byte| test(byte)).count()
        };
        let length = match (first, after.first()) {
            (b'\\', Some(b'u' | b'U') | None) => return None,
            (b'\\', Some(b'x')) => run(1, usize::MAX, u8::is_ascii_hexdigit),
            (b'\\', Some(b'0'..=b'7')) => run(0, 3, |byte| (b'0'..=b'7').contains(byte)),
            (b'\\', _) => 2,
            _ => 1,
        };
        match (first, is_inside) {
            (b'"', _) => is_inside = !is_inside,
            (b' ', false) => {}
            (_, false) => return None,
            (b'\'' | 128.., true) => found.push(format!("'\\{first:o}'").into_bytes()),
            _ => found.push([b"'", &rest[..length], b"'"].concat()),
        }
        rest = &rest[length..];
    }
    Some(found.iter().map(|text| c::literal(text, Type::int(), None)).collect())
}
