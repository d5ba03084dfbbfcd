//! Declarations and function definitions: each declared name gets its symbol here.

use super::attribute::Said;
use super::declarator::{Parameters, adjusted};
use super::scope::{FunctionScope, Key};
use super::specifier::{Class, Typing};
use super::{Derivation, Extent, Parser, Shape, Specifiers};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::source::Span;
use crate::syntax::lexer::Kind;
use crate::syntax::*;
use std::ops::Range;

/// A declaration whose latest declarator waits for its initializer.
pub struct Declaring<'f> {
    specifiers: Specifiers,
    earlier: Vec<Declarator>,
    shape: Shape<'f>,
    /// `None` while its type is still to be inferred.
    symbol: Option<Symbol>,
}

pub struct FunctionStart<'f> {
    first_token: usize,
    symbol: Symbol,
    parameters: Parameters<'f>,
}

pub struct FunctionHead {
    span: Span,
    symbol: Symbol,
    text: Verbatim,
    parameters: Vec<Symbol>,
    prototyped: bool,
}

impl<'f> Parser<'f> {
    pub(super) fn declarator(
        &self,
        specifiers: Specifiers,
        earlier: Vec<Declarator>,
        mut shape: Shape<'f>,
        end_of_asm_label: Option<usize>,
    ) -> Declaring<'f> {
        shape.tokens.end = end_of_asm_label.unwrap_or(shape.tokens.end);
        let is_inferred = matches!(specifiers.typing, Typing::Inferred | Typing::IntOrInferred);
        let symbol = (!is_inferred).then(|| {
            let (ty, mut said) = self.derive(&specifiers, &shape);
            said.attributes.aliased |= end_of_asm_label.is_some();
            self.declare(&specifiers, &shape, ty, said)
        });
        Declaring { specifiers, earlier, shape, symbol }
    }

    pub(super) fn initialize(
        &self,
        so_far: Declaring,
        initializer: Option<Initializer>,
    ) -> (Specifiers, Vec<Declarator>) {
        let Declaring { specifiers, mut earlier, shape, symbol } = so_far;
        let symbol = symbol.unwrap_or_else(|| {
            let (stated, said) = self.derive(&specifiers, &shape);
            let ty = match &initializer {
                Some(Initializer::Expr(value)) if shape.derivations.is_empty() => match value.ty.decayed() {
                    ty if specifiers.typing == Typing::Inferred || ty == Type::int() => ty,
                    _ => Type::other(),
                },
                // With no initializer in sight, at file scope, it is still inferred.
                _ if self.extent == Extent::Head => Type::other(),
                _ => stated,
            };
            self.declare(&specifiers, &shape, ty.qualified(specifiers.base.qualifiers), said)
        });
        let tokens = self.with_attributes(shape.tokens);
        let text = self.verbatim(tokens.start.max(specifiers.tokens.end)..tokens.end);
        earlier.push(Declarator { symbol, text, initializer });
        (specifiers, earlier)
    }

    pub(super) fn declaration(&self, specifiers: Range<usize>, declarators: Vec<Declarator>) -> Declaration {
        Declaration { specifiers: self.verbatim(specifiers), declarators }
    }

    fn declare(&self, specifiers: &Specifiers, shape: &Shape, ty: Type, mut said: Said) -> Symbol {
        said.attributes.untyped = ty.kind == TypeKind::Other && specifiers.typing != Typing::Stated;
        let name = shape.name.expect("the grammar gives a declarator a name");
        let scopes = self.scopes.borrow();
        let (is_file_scope, in_head) = (scopes.is_file_scope(), scopes.functions.last().is_some_and(|f| !f.in_body));
        drop(scopes);
        let kind = match specifiers.class {
            Some(Class::Typedef) => SymbolKind::Typedef,
            _ if in_head => {
                let kind = SymbolKind::Variable(Storage::Parameter);
                return self.introduce(name, adjusted(ty, shape), kind, said.attributes);
            }
            _ if matches!(ty.kind, TypeKind::Function(_)) => SymbolKind::Function,
            _ if is_file_scope => SymbolKind::Variable(Storage::File),
            Some(Class::Extern) => SymbolKind::Variable(Storage::File),
            Some(Class::Static) => SymbolKind::Variable(Storage::StaticLocal),
            Some(Class::Register) => SymbolKind::Variable(Storage::Register),
            Some(Class::Auto) | None => SymbolKind::Variable(Storage::Automatic),
        };
        let is_defined_here =
            !matches!(self.tokens.kind(self.cursor.get()), Kind::Semicolon | Kind::Comma | Kind::Equals);
        if is_file_scope {
            // Under gnu89's rules, an `extern inline` body is only for inlining.
            let is_extern_inline = is_defined_here && specifiers.is_inline && specifiers.class == Some(Class::Extern);
            let is_gnu_inline = said.is_gnu_inline && specifiers.class != Some(Class::Static);
            if said.is_overloaded || is_gnu_inline || is_extern_inline {
                self.file.note_other_bodies(self.spelling(name));
            }
            return self.introduce(name, ty, kind, said.attributes);
        }
        let symbol = self.new_symbol(name, ty, kind, said.attributes);
        let symbol = match kind {
            SymbolKind::Function if is_defined_here || specifiers.class == Some(Class::Auto) => {
                self.nested_function(name, symbol)
            }
            SymbolKind::Function | SymbolKind::Variable(Storage::File) => self.file.linked(symbol),
            _ => {
                symbol
                    .address_taken
                    .set(said.attributes.cleanup || said.attributes.untyped || specifiers.typing == Typing::Unknown);
                symbol
            }
        };
        self.bind_declared(name, symbol)
    }

    /// A nested function's definition shares the symbol of its `auto` declaration.
    fn nested_function(&self, name: usize, new: Symbol) -> Symbol {
        let (key, scopes) = (Key::Ordinary(self.spelling(name)), self.scopes.borrow());
        scopes.symbol(key).filter(|earlier| scopes.is_in_innermost(key) && earlier.kind == new.kind).unwrap_or(new)
    }

    fn new_symbol(&self, name: usize, ty: Type, kind: SymbolKind, attributes: Attributes) -> Symbol {
        let is_lasting = matches!(kind, SymbolKind::Variable(Storage::File | Storage::StaticLocal));
        let is_private = is_lasting && self.file.outline.thread_private.contains(self.spelling(name));
        let thread_local = attributes.thread_local || is_private;
        let attributes = Attributes { system: self.item.is_system, thread_local, ..attributes };
        Symbol::new(self.spelling(name), ty, kind, self.tokens.span(name..name + 1), attributes)
    }

    /// Declares a name in the innermost scope. At file scope, all its declarations share a symbol.
    pub(super) fn introduce(&self, name: usize, ty: Type, kind: SymbolKind, attributes: Attributes) -> Symbol {
        let symbol = self.new_symbol(name, ty, kind, attributes);
        let is_file_scope = self.scopes.borrow().is_file_scope();
        let shared = match self.extent {
            Extent::Whole if is_file_scope => self.file.symbol(&symbol.name),
            Extent::Head if is_file_scope => {
                self.file.add_declaration(&symbol);
                None
            }
            _ => None,
        };
        self.bind_declared(name, shared.unwrap_or(symbol))
    }

    fn bind_declared(&self, name: usize, symbol: Symbol) -> Symbol {
        self.bind(name, &symbol);
        self.name_hole(name, &symbol);
        symbol
    }

    /// Declares the function, and enters the scope of its parameters.
    pub(super) fn begin_function(&self, (specifiers, shape): (Specifiers, Shape<'f>)) -> FunctionStart<'f> {
        let (ty, said) = self.derive(&specifiers, &shape);
        let symbol = self.declare(&specifiers, &shape, ty, said);
        let parameters = match shape.derivations.into_iter().next() {
            Some(Derivation::Function(parameters)) => parameters,
            _ => {
                self.fail(|| self.not_a_function(shape.tokens.end - 1));
                Parameters::default()
            }
        };
        self.enter_scope();
        self.scopes.borrow_mut().functions.push(FunctionScope::default());
        for (key, meaning) in &parameters.scope {
            self.scopes.borrow_mut().bind(*key, meaning.clone());
        }
        for parameter in &parameters.declared {
            if let Some(name) = parameter.name {
                self.name_hole(name, &parameter.symbol);
            }
        }
        FunctionStart { first_token: specifiers.tokens.start, symbol, parameters }
    }

    /// What follows this declarator could only follow a function's.
    fn not_a_function(&self, name: usize) -> Skip {
        let next = self.cursor.get();
        if name + 1 == next && self.tokens.kind(next) == Kind::Name {
            return self.unknown_type(name);
        }
        Diagnostic::new(Code::SyntaxError, format!("expected `;` before `{}`", self.spelling(next)))
            .label(self.tokens.span(next..next + 1), "unexpected here")
    }

    /// Runs at the body's brace, after any old-style declarations of parameters.
    pub(super) fn function_head(&self, start: FunctionStart) -> FunctionHead {
        let Parameters { declared, names, is_prototype, is_variadic, .. } = start.parameters;
        let old_style = names.into_iter().map(|name| {
            let is_declared = self.scopes.borrow().is_in_innermost(Key::Ordinary(self.spelling(name)));
            match is_declared.then(|| self.resolve(name)).flatten() {
                Some(symbol) => self.bind_declared(name, symbol),
                None => {
                    self.introduce(name, Type::int(), SymbolKind::Variable(Storage::Parameter), Attributes::default())
                }
            }
        });
        let parameters = declared.into_iter().map(|parameter| parameter.symbol).chain(old_style).collect();
        if let Some(function) = self.scopes.borrow_mut().functions.last_mut() {
            function.in_body = true;
        }
        let tokens = start.first_token..self.cursor.get();
        let (span, text) = (self.tokens.span(tokens.clone()), self.verbatim(tokens));
        FunctionHead { span, symbol: start.symbol, text, parameters, prototyped: is_prototype && !is_variadic }
    }

    pub(super) fn function(&self, head: FunctionHead, body: Stmt) -> Function {
        let FunctionHead { span, symbol, text, parameters, prototyped } = head;
        self.scopes.borrow_mut().functions.pop();
        self.leaving_scope(Function { symbol, head: text, parameters, prototyped, span: span.to(body.span), body })
    }
}
