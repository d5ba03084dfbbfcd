//! Moves a chunk to and from memory: whole if its elements are consecutive, by shuffles if they run backwards or a
//! few apart, and otherwise one by one. A load stays between the first and the last element; a store fills no gap.

use super::lanes::{Lanes, bytes_of, element_of, mask_type, named};
use crate::algebra::Poly;
use crate::nest::{Place, Step};
use crate::source::{Compiler, Target};
use crate::syntax::build as c;
use crate::syntax::*;

/// With more elements than this from one lane to the next, shuffles cost more than they save.
const LONGEST_STRIDE: i128 = 4;

impl Lanes {
    /// How many elements it is from one lane's to the next's. In an array of structs, that is so only if the test holds.
    fn stride(&self, place: &Place, element: &Type) -> Option<(i128, Option<Expr>)> {
        let moving =
            place.path.iter().position(|step| matches!(step, Step::Index(index) if index.mentions(&self.var)))?;
        let part = |path: &[Step]| Place { root: place.root.clone(), path: path.to_vec() };
        let (Step::Index(index), inner) = (&place.path[moving], &place.path[moving + 1..]) else { return None };
        let slope =
            index.slope(&self.var).filter(|_| !part(&[&place.path[..moving], inner].concat()).mentions(&self.var))?;
        if inner.is_empty() {
            return Some((slope, None));
        }
        let item = part(&place.path[..=moving]).to_c();
        let size = match item.ty.as_record() {
            Some(record) => record.0.fields.get()?.iter().map(|field| field.ty.size()).sum::<Option<u64>>()?,
            None => item.ty.size()?,
        };
        let count = size / u64::from(bytes_of(element));
        let is_dense = c::eq(c::size_of(item.clone()), c::mul(c::int(count as i64), c::size_of_type(&named(element))));
        Some((slope * i128::from(count), item.ty.as_record().map(|_| is_dense)))
    }

    /// The chunk's elements as one lvalue, if they are consecutive in memory.
    pub(super) fn in_memory(&self, place: &Place, element: &Type) -> Option<Expr> {
        matches!(self.stride(place, element), Some((1, None)))
            .then(|| self.at_address(c::address_of(place.to_c()), element))
    }

    pub(super) fn at_address(&self, address: Expr, element: &Type) -> Expr {
        c::deref(c::cast(self.vector_type(element).pointer(), address))
    }

    fn place_at(&self, place: &Place, at: &Poly) -> Expr {
        place.map(&|index| self.at_element(index, at)).to_c()
    }

    /// The elements that run down from the first lane's, as one lvalue with the last lane's first.
    fn backwards(&self, place: &Place, element: &Type) -> Option<Expr> {
        (self.can_shuffle() && matches!(self.stride(place, element), Some((-1, None))))
            .then(|| self.at_address(c::address_of(self.place_at(place, &(&self.chunk - 1))), element))
    }

    pub(super) fn can_shuffle(&self) -> bool {
        match Target::current().compiler {
            Compiler::Gcc => true,
            Compiler::Clang => self.known_chunk().is_some(),
            Compiler::Tcc | Compiler::Unknown => false,
        }
    }

    /// In each position, the element that `source` picks from the two vectors laid end to end.
    pub(super) fn shuffle(
        &self,
        pair: [Expr; 2],
        ty: &Type,
        source: impl Fn(&Poly) -> Poly,
        code: &mut Vec<Stmt>,
    ) -> Expr {
        self.has_shuffles.set(self.has_shuffles.get() || bytes_of(ty) < self.lane_bytes);
        let (function, positions) = match (Target::current().compiler, self.known_chunk()) {
            (Compiler::Clang, Some(count)) => {
                ("__builtin_shufflevector", (0..count).map(|at| source(&i128::from(at).into()).to_c()).collect())
            }
            _ => ("__builtin_shuffle", vec![self.assemble(&mask_type(ty), |at| source(at).to_c(), code)]),
        };
        c::builtin(function, Type::other(), [pair.into(), positions].concat())
    }

    fn reversed(&self, vector: Expr, ty: &Type, code: &mut Vec<Stmt>) -> Expr {
        self.shuffle([vector.clone(), vector], ty, |at| &self.chunk - 1 - at, code)
    }

    /// Merges `stride` whole vectors. The last ones are moved back, to end at the last lane's element.
    fn deinterleaved(&self, place: &Place, ty: &Type, stride: i128, code: &mut Vec<Stmt>) -> Expr {
        let start = |piece: i128| (&self.chunk * piece).lesser(&((&self.chunk - 1) * (stride - 1)));
        let first = c::cast(
            TypeName::of(&Type::void().qualified(CONSTANT)).expect("void has a name").pointer(),
            c::address_of(place.to_c()),
        );
        let first = c::cast(TypeName::of(&ty.qualified(CONSTANT)).expect("lanes are arithmetic").pointer(), first);
        (1..stride).fold(self.at_address(first.clone(), ty), |merged, piece| {
            let next = self.at_address(c::add(first.clone(), start(piece).to_c()), ty);
            let source = |at: &Poly| {
                let (offset, from) = (at * stride, &self.chunk * piece);
                let earlier = if piece == 1 { Poly::select(&offset.lt(&from), &offset, at) } else { at.clone() };
                let is_here = offset.ge(&from) & offset.lt(&from + &self.chunk);
                Poly::select(&is_here, &(&self.chunk + &offset - start(piece)), &earlier)
            };
            self.shuffle([merged, next], ty, source, code)
        })
    }

    /// The chunk's elements, all of which exist.
    pub(super) fn load(&self, place: &Place, ty: &Type, code: &mut Vec<Stmt>) -> Expr {
        if let Some(whole) = self.in_memory(place, ty) {
            return whole;
        }
        if let Some(whole) = self.backwards(place, ty) {
            return self.reversed(whole, ty, code);
        }
        let gather = |code: &mut Vec<Stmt>| self.assemble(ty, |at| self.place_at(place, at), code);
        match self.stride(place, ty).filter(|_| self.can_shuffle() && self.fewest >= 4) {
            Some((stride @ 1..=LONGEST_STRIDE, is_dense)) => {
                let shuffled = self.deinterleaved(place, ty, stride, code);
                is_dense.map_or(shuffled.clone(), |is_dense| c::conditional(is_dense, shuffled, gather(code)))
            }
            _ => gather(code),
        }
    }

    pub fn load_into(&self, vector: Expr, place: &Place, ty: &Type) -> Vec<Stmt> {
        let mut code = Vec::new();
        let value = self.load(place, ty, &mut code);
        code.push(c::set(vector, value));
        code
    }

    /// `vector` is a variable.
    pub fn store_from(&self, vector: Expr, place: &Place, ty: &Type) -> Vec<Stmt> {
        let mut code = Vec::new();
        let store = match (self.in_memory(place, ty), self.backwards(place, ty)) {
            (Some(whole), _) => c::set(whole, vector),
            (_, Some(whole)) => c::set(whole, self.reversed(vector, ty, &mut code)),
            _ => self.each_element(true, |at| c::set(self.place_at(place, at), element_of(&vector, at))),
        };
        code.push(store);
        code
    }
}

const CONSTANT: Qualifiers = Qualifiers { constant: true, volatile: false, restrict: false };
