//! Takes bytes through the parser, the printer and the emitter. The fuzz targets share it.

use hlo_pp::emit::Output;
use hlo_pp::source::Source;
use hlo_pp::syntax::{TopLevel, Unit};
use std::rc::Rc;

pub fn unit(bytes: &[u8]) -> Unit {
    let source = Source::new(bytes.into());
    source.target().make_current();
    Unit::new(Rc::new(source))
}

/// The input with every item printed anew, and the errors of the items that don't parse.
pub fn reprint(bytes: &[u8]) -> (Vec<u8>, Vec<String>) {
    let unit = unit(bytes);
    let (mut output, mut errors) = (Output::new(&unit), Vec::new());
    for (index, item) in unit.items().iter().enumerate() {
        match unit.parse(index).as_deref() {
            Ok(TopLevel::Function { function, .. }) => {
                output.replace_function(item.pragmas.iter().fold(item.span, |all, pragma| all.to(*pragma)), function);
            }
            Ok(TopLevel::Declaration(stmt)) => {
                let region = stmt.pragmas.iter().fold(stmt.span, |all, pragma| all.to(pragma.span));
                output.replace(region, std::slice::from_ref(stmt));
            }
            Err(error) => errors.push(error.message.clone()),
        }
    }
    unit.stray_pragmas().into_iter().for_each(|pragma| output.remove(pragma));
    (output.finish(), errors)
}
